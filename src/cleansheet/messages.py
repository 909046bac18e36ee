"""Text that is fit to show: complaints that name their file, and names that are only text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cleansheet.errors import InputError
from cleansheet.files import PathLike


@contextmanager
def about(path: PathLike) -> Iterator[None]:
    """Name the file in any complaint that does not name it already."""
    try:
        yield
    except InputError as error:
        if Path(path).name in str(error):
            raise
        raise InputError(f"{path}: {error}") from error


def printable(text: str) -> str:
    """A name from a file cannot smuggle terminal codes in."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
