"""Contact sheets: a motion as a grid of stills."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from cleansheet.errors import require_number
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import checked
from cleansheet.render.camera import still_or_following
from cleansheet.render.picture import at_rest, picture
from cleansheet.render.scene import Scene, stage

TILE = (440, 330)  # pixels

_STILLS, _MAX_STILLS = 12, 400
_MAX_LETTERS = 300  # More than fit across any picture.
_GUTTER, _HEADER = 4, 40  # pixels
_PAPER, _INK = (18, 22, 28), (240, 242, 245)
_MARGIN = 0.07  # of the figure's size
_STILL_CAMERA = 1.5  # One camera serves every tile unless it would have to see this many times more.


def contact_sheet(
    clip: Clip,
    *,
    character: Character | None = None,
    ball: ArrayLike | None = None,
    goal: Goal | None = None,
    times: ArrayLike | None = None,
    columns: int = 4,
    view: str = "front",
    title: str = "",
) -> Image.Image:
    """Stills of `clip` at `times` (twelve even ones by default), all at one scale.

    `ball` is (frames, 3) positions. With no `character`, a standard skeleton wears the built-in
    keeper and any other a mannequin. With no `goal` the grass is bare. `view` is one of `camera.VIEWS`.
    """
    scene = stage(clip, character=character, ball=ball, goal=goal)
    return sheet_of(scene, times=times, columns=columns, view=view, title=title)


def sheet_of(
    scene: Scene, *, times: ArrayLike | None, columns: int = 4, view: str, title: str
) -> Image.Image:
    columns = int(require_number("columns", columns, low=1))
    moments = _moments(scene.clip, times)
    stills = scene.at(moments, fps=1.0)
    subjects, size = stills.subjects()
    cameras, _ = still_or_following(
        subjects, view, aspect=TILE[0] / TILE[1], margin=_MARGIN * size, slack=_STILL_CAMERA
    )
    ground = at_rest(stills.ground())
    tiles = [picture([*stills.placed(index), *ground], camera, TILE) for index, camera in enumerate(cameras)]
    for tile, time in zip(tiles, moments, strict=True):
        caption(tile, f"{time:.2f} s")
    return _lay_out(tiles, min(columns, len(tiles)), title)


def still(scene: Scene, size: tuple[int, int], *, view: str = "broadcast") -> Image.Image:
    """The scene's first frame, `size` pixels wide and high, with the whole goal in view if it has one."""
    (subject, *_), extent = scene.subjects()
    if scene.goal is not None:
        subject = np.concatenate([subject, np.reshape(scene.goal.frame, (-1, 3))])
    (camera,), _ = still_or_following(
        [subject], view, aspect=size[0] / size[1], margin=_MARGIN * extent, slack=_STILL_CAMERA
    )
    return picture(
        [*scene.placed(0), *at_rest(scene.ground())], camera, size, samples=2, backdrop=scene.backdrop
    )


def caption(image: Image.Image, text: str) -> None:
    """Write `text`, if there is any, on one line in the top left corner."""
    if line := _one_line(text):
        size = max(15, image.height // 30)
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
        right = 1.4 * size + pen.textlength(line, font)
        pen.rounded_rectangle((0.4 * size, 0.4 * size, right, 1.9 * size), size // 3, _PAPER)
        pen.text((0.9 * size, 1.15 * size), line, _INK, font, anchor="lm")


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_MAX_LETTERS]


def _moments(clip: Clip, times: ArrayLike | None) -> Floats:
    if times is None:
        return np.linspace(0.0, clip.duration, min(_STILLS, len(clip)))
    count = require_number("The number of stills", np.size(times), low=1, high=_MAX_STILLS)
    return np.clip(checked("times", times, (int(count),)), 0.0, clip.duration)


def _lay_out(tiles: list[Image.Image], columns: int, title: str) -> Image.Image:
    across, down = TILE[0] + _GUTTER, TILE[1] + _GUTTER
    top = _HEADER if title else _GUTTER
    sheet = Image.new("RGB", (_GUTTER + columns * across, top + -(-len(tiles) // columns) * down), _PAPER)
    ImageDraw.Draw(sheet).text(
        (12, _HEADER / 2), _one_line(title), _INK, ImageFont.load_default(20), anchor="lm"
    )
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (_GUTTER + index % columns * across, top + index // columns * down))
    return sheet
