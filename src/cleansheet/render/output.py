"""Writing a motion as a picture, a film or a web page."""

import io
from pathlib import Path

from numpy.typing import ArrayLike

from cleansheet import files
from cleansheet.errors import require_number
from cleansheet.football.goal import Goal
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.render import video
from cleansheet.render.output_paths import PICTURE_SUFFIXES, check_export
from cleansheet.render.replay import replay_page
from cleansheet.render.scene import stage
from cleansheet.render.sheet import sheet_of


def write_picture(
    clip: Clip,
    path: files.PathLike,
    *,
    character: Character | None = None,
    ball: ArrayLike | None = None,
    ball_rotations: ArrayLike | None = None,
    goal: Goal | None = None,
    times: ArrayLike | None = None,
    title: str = "",
    view: str | None = None,
    speed: float = 1.0,
    progress: video.Progress | None = None,
) -> None:
    """Draw `clip` as a `.png` contact sheet, a `.gif`, an `.mp4` or an `.html` replay. No display is needed.

    `ball` is (frames, 3) positions and `ball_rotations` (frames, 4). With no `character`, a standard
    skeleton wears the built-in keeper and any other a mannequin. `view` is one of `camera.VIEWS`.
    `times` picks a sheet's stills, and the other formats show the whole clip. `speed` and `progress`
    are for films: 0.5 is slow motion.
    """
    check_export(path, suffixes=PICTURE_SUFFIXES)
    speed = require_number("speed", speed, low=0.01, high=100.0)
    scene = stage(clip, character=character, ball=ball, ball_rotations=ball_rotations, goal=goal)
    suffix = Path(path).suffix.lower()
    if suffix == ".png":
        buffer = io.BytesIO()
        sheet_of(scene, times=times, view=view or "front", title=title).save(buffer, "PNG")
        data = buffer.getvalue()
    elif suffix == ".html":
        data = replay_page(scene, view=view or "broadcast", title=title).encode()
    else:
        encode = video.gif if suffix == ".gif" else video.mp4
        data = encode(scene, view=view or "broadcast", speed=speed, title=title, progress=progress)
    files.write_bytes(path, data)
