"""Reports go to standard output, and progress to standard error."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

_Item = TypeVar("_Item")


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
