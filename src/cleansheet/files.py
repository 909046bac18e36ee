"""Reading and writing files with plain errors and no half-written output."""

import codecs
import contextlib
import os
import stat
import tomllib
import uuid
from pathlib import Path
from typing import Any

from cleansheet.errors import InputError

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 2 << 30
_MAX_TOML_BYTES = 1 << 20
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
    """Text however an editor saved it: UTF-8 or UTF-16 (marked or not) or Windows-1252, any line ends."""
    head = data[:200]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif head.count(0) > len(head) // 3:
        little_endian = head[1::2].count(0) > head[::2].count(0)
        text = data.decode("utf-16-le" if little_endian else "utf-16-be", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
    file = Path(path)
    try:
        if stat.S_ISDIR(file.stat().st_mode):
            raise InputError(f"Cannot write {file}: it is a folder. Name a file inside it.")
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _unwritable(file, error) from error
    _write_beside(file, b"").unlink()


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file whole or not at all: an existing one survives a failure."""
    file = Path(path)
    temporary = _write_beside(file, data)
    try:
        temporary.replace(file)
    except OSError as error:
        temporary.unlink()
        raise _unwritable(file, error) from error


def _write_beside(file: Path, data: bytes) -> Path:
    temporary = file.parent / f".cleansheet-{uuid.uuid4().hex}.tmp"
    try:
        temporary.write_bytes(data)
    except OSError as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise _unwritable(file, error) from error
    return temporary


def _unwritable(file: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return InputError(f"Cannot write {file}: there is no folder {file.parent}. Create it first.")
    return InputError(f"Cannot write {file}: {error.strerror}. Choose another place.")
