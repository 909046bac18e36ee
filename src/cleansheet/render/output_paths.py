"""Which kinds of file motion can be written to, and checking a path before the work that fills it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cleansheet.errors import InputError
from cleansheet.extras import import_extra, needs
from cleansheet.files import PathLike, check_writable
from cleansheet.formats.writing import WRITABLE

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
        require_encoder()
    check_writable(file)
    if file.exists() and any(other and other.exists() and file.samefile(other) for other in inputs):
        raise InputError(f"{path} is an input, and would be overwritten. Choose another name or folder.")


def require_encoder() -> None:
    try:
        import_extra("imageio_ffmpeg", "An .mp4", extra="video").get_ffmpeg_exe()
    except RuntimeError as error:  # The library is there, but not its ffmpeg.
        raise InputError(needs("An .mp4", "video")) from error
