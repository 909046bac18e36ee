"""Files from the browser, read by the same code as those on disk."""

import contextlib
import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from cleansheet import files
from cleansheet.errors import InputError
from cleansheet.formats import load_character
from cleansheet.keeper.clips import ClipSet, load_clips
from cleansheet.motion.character import Character

_MOST_UNPACKED, _MOST_FILES = 512 << 20, 1000  # bytes and files in a zip


def character_from(name: str, content: bytes) -> Character:
    with _folder() as folder:
        return load_character(_put(folder, name, content))


def clips_from(name: str, content: bytes) -> ClipSet:
    """From one motion file, or a zip of a folder of them."""
    with _folder() as folder:
        clips = folder / _plain_name(name)
        clips.mkdir()
        for inner, data in _unzipped(name, content) if name.lower().endswith(".zip") else [(name, content)]:
            _put(clips, inner, data)
        return load_clips(clips)


@contextlib.contextmanager
def _folder() -> Iterator[Path]:
    """A temporary one, whose name is kept out of messages."""
    with tempfile.TemporaryDirectory(prefix="cleansheet-") as folder:
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from error


def _plain_name(name: str) -> str:
    """Without its folders, however they are written, and short enough for any file system."""
    last = PureWindowsPath(name.replace("\0", "")).name.strip(". ")
    return last.encode(errors="replace")[-200:].decode(errors="ignore") or "upload"


def _put(folder: Path, name: str, content: bytes) -> Path:
    path = folder / _plain_name(name)
    if path.exists():
        raise InputError(f"There are two files called {path.name}. Rename one.")
    files.write_bytes(path, content)
    return path


def _unzipped(name: str, content: bytes) -> list[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [
                entry
                for entry in archive.infolist()
                if not entry.is_dir() and not PureWindowsPath(entry.filename).name.startswith(".")
            ]
            if len(entries) > _MOST_FILES or sum(entry.file_size for entry in entries) > _MOST_UNPACKED:
                raise InputError(
                    f"{name} holds over {_MOST_FILES} files or {_MOST_UNPACKED >> 20} MB. Zip fewer clips."
                )
            return [(entry.filename, archive.read(entry)) for entry in entries]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise InputError(f"{name} is damaged, locked or not a zip file. Zip the folder again.") from error
