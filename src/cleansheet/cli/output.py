"""Reports go to standard output, and progress to standard error."""

import contextlib
import json
import logging
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from cleansheet.messages import printable

if TYPE_CHECKING:
    from rich.console import Console

_Item = TypeVar("_Item")
_KERNELS_A_LINE = 60  # about five seconds


def console(*, stderr: bool = False) -> "Console":
    """It takes no text for markup, since names come from the user's files."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def progress(items: Iterable[_Item], description: str, *, total: int | None = None) -> Iterator[_Item]:
    """`items`, with a progress bar if standard error is a terminal."""
    from rich.progress import track

    errors = console(stderr=True)
    yield from track(
        items, description, total, console=errors, transient=True, disable=not errors.is_terminal
    )


@contextlib.contextmanager
def counting(description: str, total: int | None) -> Iterator[Callable[[int], object] | None]:
    """A function that moves a progress bar on by so many, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.advance(task, done)


@contextlib.contextmanager
def reporting_compilation() -> Iterator[None]:
    """Say on standard error that kernels are being compiled, which only a first run waits for."""
    log, handler = logging.getLogger("cleansheet.compiling"), _Compiling()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


class _Compiling(logging.Handler):
    """A line for every so many kernels. A few take no time worth telling of."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1
        if self.count == _KERNELS_A_LINE:
            print("Compiling. This is done once, and takes about a minute.", file=sys.stderr)
        if self.count % _KERNELS_A_LINE == 0:
            print(f"  {self.count} kernels so far, now {record.getMessage()}", file=sys.stderr, flush=True)


def print_rows(rows: Sequence[tuple[str, str]]) -> None:
    """Labels and values in two columns."""
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        for number, line in enumerate(value.split("\n")):
            print(printable(f"{'' if number else label:{width}}  {line}"))


def print_json(report: Any) -> None:
    """One object of strict JSON: a number that is not finite becomes null."""
    print(json.dumps(_plain(report), indent=2))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
