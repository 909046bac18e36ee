"""Reading and writing files with plain errors and no half-written output."""

import codecs
import contextlib
import io
import os
import shutil
import stat
import tomllib
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cleansheet.errors import InputError

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 2 << 30
_MAX_TOML_BYTES = 1 << 20
_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# What word processors and web pages make of quotes and spaces.
_TYPOGRAPHY = {0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'", 0xA0: " "}


def read_bytes(path: PathLike, *, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's contents, refused if it is longer than `limit` bytes."""
    file = Path(path)
    try:
        if not file.exists():
            raise InputError(f"{file}: no such file. Check the path.")
        if not file.is_file():
            raise InputError(f"{file} is not a file. Name a file instead.")
        if (size := file.stat().st_size) > limit:
            raise InputError(f"{file} is {size >> 20} MB and the limit is {limit >> 20} MB. Split it.")
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error


def decode_text(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with `\\n` line ends."""
    import chardet

    data = data.removeprefix(codecs.BOM_UTF8)
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8", errors="replace").read()


def read_text(path: PathLike, *, limit: int = MAX_FILE_BYTES) -> str:
    """A text file's contents, with `\\n` line ends."""
    return decode_text(read_bytes(path, limit=limit))


def read_toml(path: PathLike, cure: str) -> dict[str, Any]:
    """A small TOML file, even with curly quotes or in a code fence. `cure` ends a refusal."""
    text = read_text(path, limit=_MAX_TOML_BYTES)
    try:
        with contextlib.suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        lines = text.translate(_TYPOGRAPHY).split("\n")
        return tomllib.loads("\n".join("" if line.startswith("```") else line for line in lines))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not TOML: {error}. {cure}") from error


def check_writable(path: PathLike) -> None:
    """Refuse an output path now, before the work that would fill it."""
    with _replacement(Path(path)):
        pass


def check_folder(folder: PathLike, names: Sequence[str]) -> None:
    """Refuse a folder that files of these `names` cannot be written to, and create nothing."""
    path = Path(folder)
    try:
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}. Choose another place.") from error
    if not nearest.is_dir():
        raise InputError(f"Cannot write to {path}: {nearest} is a file. Name a folder.")
    for name in names if nearest == path else names[:1]:
        check_writable(nearest / name)


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file whole or not at all. An existing one survives a failure, and keeps its permissions.

    A symbolic link stays, and the file that it points to is written.
    """
    with _replacement(Path(path)) as (temporary, target):
        temporary.write_bytes(data)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)


@contextlib.contextmanager
def _replacement(file: Path) -> Iterator[tuple[Path, Path]]:
    """An empty file that lasts for the block, and the real path of `file`, which it is beside."""
    target = Path(os.path.realpath(file))
    temporary = target.parent / f".cleansheet-{uuid.uuid4().hex}.tmp"
    try:
        permissions = 0o666
        with contextlib.suppress(FileNotFoundError):
            mode, permissions = target.stat().st_mode, 0o600  # Private until it has the old file's.
            if not stat.S_ISREG(mode):
                kind = "a folder. Name a file inside it" if stat.S_ISDIR(mode) else "no file. Name one"
                raise InputError(f"Cannot write {file}: it is {kind}.")
        temporary.touch(permissions)
        yield temporary, target
    except OSError as error:
        raise _unwritable(file, target.parent, error) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _unwritable(file: Path, folder: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return InputError(f"Cannot write {file}: there is no folder {folder}. Create it first.")
    return InputError(f"Cannot write {file}: {error.strerror}. Choose another place.")
