"""Writing motion as a file or as a picture, whichever its name asks for.

The renderer is imported only for a picture, so that writing a GLB does not wait for it.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cleansheet.errors import InputError
from cleansheet.files import PathLike, check_writable
from cleansheet.formats.writing import WRITABLE, write
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip

PICTURE_SUFFIXES = (".png", ".gif", ".mp4", ".html")
EXPORT_SUFFIXES = (*WRITABLE, *PICTURE_SUFFIXES)


def is_picture(path: PathLike) -> bool:
    return Path(path).suffix.lower() in PICTURE_SUFFIXES


def check_export(
    path: PathLike, *, inputs: Iterable[Path | None] = (), suffixes: Sequence[str] = EXPORT_SUFFIXES
) -> None:
    """Refuse now a path that has none of `suffixes`, cannot be written, or is one of `inputs`."""
    file = Path(path)
    if file.suffix.lower() not in suffixes:
        endings = f"one of {', '.join(suffixes)}" if len(suffixes) > 1 else suffixes[0]
        raise InputError(f"Cannot write {path}: end its name in {endings}.")
    if file.suffix.lower() == ".mp4":
        from cleansheet.render.video import require_encoder

        require_encoder()
    check_writable(file)
    if file.exists() and any(other and other.exists() and file.samefile(other) for other in inputs):
        raise InputError(f"{path} is an input, and would be overwritten. Choose another name or folder.")


def export(clips: Sequence[Clip], path: PathLike, *, character: Character | None = None) -> None:
    """A picture is of the first of `clips`."""
    if is_picture(path):
        from cleansheet.render.output import write_picture

        write_picture(clips[0], path, character=character)
    else:
        write(clips, path, character=character)
