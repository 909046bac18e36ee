"""Writing motion as a file or as a picture, whichever its name asks for.

The renderer is imported only for a picture, so that writing a GLB does not wait for it.
"""

from collections.abc import Sequence

from cleansheet.files import PathLike
from cleansheet.formats.writing import write
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.render.output_paths import is_picture


def export(
    clips: Sequence[Clip], path: PathLike, *, character: Character | None = None, keep_takes: bool = False
) -> None:
    """A picture is of the first of `clips`."""
    if is_picture(path):
        from cleansheet.render.output import write_picture

        write_picture(clips[0], path, character=character)
    else:
        write(clips, path, character=character, keep_takes=keep_takes)
