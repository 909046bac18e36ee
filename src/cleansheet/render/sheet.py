"""Contact sheets: a motion as a grid of stills."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from cleansheet.errors import InputError, require_number
from cleansheet.football.ball_mesh import RADIUS, ball_meshes
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.figure.character import can_wear_figure, figure
from cleansheet.motion.character import Character, skin
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.skeleton import Skeleton, checked
from cleansheet.render.camera import Camera, framing
from cleansheet.render.mannequin import mannequin
from cleansheet.render.picture import Placed, at_rest, picture
from cleansheet.render.scenery import scenery

VIEWS = {
    "front": (0.0, 0.14, 1.0),
    "side": (1.0, 0.14, 0.06),
    "above": (0.0, 1.0, 0.12),
    "three-quarter": (0.7, 0.26, 1.0),
}
"""The direction from the action to the camera."""
TILE = (440, 330)  # pixels

_STILLS, _MAX_STILLS = 12, 400
_GUTTER, _HEADER = 4, 40  # pixels
_PAPER, _INK = (18, 22, 28), (240, 242, 245)
_MARGIN = 0.07  # of the figure's size
_BALL_NEAR = 0.3  # A ball this close to the figure, as a share of its size, is kept in the picture.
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
    keeper and any other a mannequin. With no `goal` the grass is bare. `view` is one of `VIEWS`.
    """
    if view not in VIEWS:
        raise InputError(f"There is no view {view!r}. Choose from {', '.join(VIEWS)}.")
    columns = int(require_number("columns", columns, low=1))
    moments = _moments(clip, times)
    stills = retime(clip, moments, fps=1.0)
    figures = _figures(stills, character or _stand_in(clip.skeleton))
    balls = None
    if ball is not None:
        path = checked("ball", ball, (len(clip), 3))
        balls = np.stack([np.interp(moments, clip.times, axis) for axis in path.T], axis=1)
    ground = at_rest(scenery(goal))
    tiles = []
    for index, camera in enumerate(_cameras(figures, balls, view)):
        props = [] if balls is None else at_rest(ball_meshes(), balls[index])
        tiles.append(picture([*figures[index], *props, *ground], camera, TILE))
    return _lay_out(tiles, [f"{time:.2f} s" for time in moments], min(columns, len(tiles)), title)


def _moments(clip: Clip, times: ArrayLike | None) -> Floats:
    if times is None:
        return np.linspace(0.0, clip.duration, min(_STILLS, len(clip)))
    count = require_number("The number of stills", np.size(times), low=1, high=_MAX_STILLS)
    return np.clip(checked("times", times, (int(count),)), 0.0, clip.duration)


def _stand_in(skeleton: Skeleton) -> Character:
    return figure(skeleton) if can_wear_figure(skeleton) else mannequin(skeleton)


def _figures(stills: Clip, character: Character) -> list[list[Placed]]:
    figures = []
    for index in range(len(stills)):
        scales = None if stills.scales is None else stills.scales[index]
        posed = skin(character, stills.pose(index), scales=scales)
        figures.append([(mesh, *shape) for mesh, shape in zip(character.meshes, posed, strict=True)])
    return figures


def _cameras(figures: list[list[Placed]], balls: Floats | None, view: str) -> list[Camera]:
    """A camera that stands still if the action is compact, and otherwise follows it."""
    subjects = [np.concatenate([points[::7] for _, points, _ in figure]) for figure in figures]
    size = max(float(np.ptp(points, axis=0).max()) for points in subjects) or 1.0
    for index, points in enumerate(subjects):
        extras = [points.mean(axis=0) * (1.0, 0.0, 1.0)]  # The ground below, to judge his height by.
        if balls is not None and np.linalg.norm(points - balls[index], axis=1).min() < _BALL_NEAR * size:
            extras += [balls[index] - RADIUS, balls[index] + RADIUS]
        subjects[index] = np.concatenate([points, extras])
    whole, *each = (
        framing(points, VIEWS[view], aspect=TILE[0] / TILE[1], margin=_MARGIN * size)
        for points in (np.concatenate(subjects), *subjects)
    )
    widest = max(each, key=Camera.radius)
    if whole.radius() < _STILL_CAMERA * widest.radius():
        return [whole] * len(each)
    return [replace(camera, eye=camera.target + widest.eye - widest.target) for camera in each]


def _lay_out(tiles: list[Image.Image], labels: list[str], columns: int, title: str) -> Image.Image:
    across, down = TILE[0] + _GUTTER, TILE[1] + _GUTTER
    top = _HEADER if title else _GUTTER
    sheet = Image.new("RGB", (_GUTTER + columns * across, top + -(-len(tiles) // columns) * down), _PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
    pen.text((12, _HEADER / 2), " ".join(title.split()), _INK, ImageFont.load_default(20), anchor="lm")
    for index, (tile, label) in enumerate(zip(tiles, labels, strict=True)):
        x, y = _GUTTER + index % columns * across, top + index // columns * down
        sheet.paste(tile, (x, y))
        pen.rounded_rectangle((x + 6, y + 6, x + 20 + pen.textlength(label, font), y + 28), 5, _PAPER)
        pen.text((x + 13, y + 17), label, _INK, font, anchor="lm")
    return sheet
