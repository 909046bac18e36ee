"""The pitch and the goal as plain meshes in pitch coordinates, all bound to joint 0."""

import itertools
import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.football.goal import LINE_BACK, POST_RADIUS, Goal
from cleansheet.football.shot import PENALTY_SPOT
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import Surface, loft, rod, sphere
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import rigid_mesh

# Metres, from the Laws of the Game.
_GOAL_AREA, PENALTY_AREA, _ARC, HALF_PITCH = 5.5, 16.5, 9.15, 34.0
_CORNER_ARC, _HALFWAY = 1.0, 52.5

_LINE = -LINE_BACK  # m: every line is as wide as the goal line
_PAINT_HEIGHT = 0.003  # m above the grass, so that the two never flicker
_STRIPE = 1.375  # m: four stripes to the goal area
_GRASS_REACH = 88.0  # m beyond the action, which is as good as the horizon
_MOST_STRIPES = 2000  # A longer way than they cover gets wider ones.
_NET_GAP, _CORD_RADIUS, _STAY_RADIUS = 0.14, 0.0035, 0.014  # m

_GRASSES = (
    Material(name="Grass", color=(0.075, 0.235, 0.045, 1.0), roughness=1.0),
    Material(name="GrassStripes", color=(0.098, 0.285, 0.055, 1.0), roughness=1.0),
)
_PAINT = Material(name="Markings", color=(0.8, 0.83, 0.78, 1.0), roughness=1.0)
_FRAME = Material(name="Frame", color=(0.9, 0.9, 0.9, 1.0), roughness=0.35)
_NET = Material(name="Net", color=(0.6, 0.63, 0.62, 1.0), roughness=1.0)


def grass(low: ArrayLike = (0.0, 0.0), high: ArrayLike = (0.0, 0.0)) -> tuple[Mesh, ...]:
    """The ground round the area from `low` to `high` (x and z), mown in stripes parallel to the goal line."""
    (left, back), (right, front) = np.subtract(low, _GRASS_REACH), np.add(high, _GRASS_REACH)
    width = _STRIPE * math.ceil((front - back) / (_STRIPE * _MOST_STRIPES))
    pairs = np.arange(math.floor(0.5 * back / width), math.ceil(0.5 * front / width))
    return tuple(
        rigid_mesh([_patch(left, right, z, z + width, 0.0) for z in (2 * pairs + first) * width], material)
        for first, material in enumerate(_GRASSES)
    )


@lru_cache(maxsize=4)
def goal_meshes(goal: Goal) -> tuple[Mesh, ...]:
    """The markings, the frame and the net."""
    frame = [_pole(start, end, POST_RADIUS, 20) for start, end in goal.frame]
    frame += [sphere(corner, POST_RADIUS, sides=20) for corner in goal.frame[2]]
    return rigid_mesh(_markings(goal), _PAINT), rigid_mesh(frame, _FRAME), rigid_mesh(_net(goal), _NET)


def quad(corners: ArrayLike) -> Surface:
    """Four `corners`, anticlockwise from the front."""
    return np.array(corners), np.array([(0, 1, 2), (0, 2, 3)])


def _markings(goal: Goal) -> list[Surface]:
    lines = [_patch(-HALF_PITCH, HALF_PITCH, LINE_BACK, 0.0)]
    for side in (-1.0, 1.0):
        middle = side * (HALF_PITCH - 0.5 * _LINE)
        lines.append(_patch(middle - 0.5 * _LINE, middle + 0.5 * _LINE, 0.0, _HALFWAY))
        points, faces = _arc(0.0, _CORNER_ARC - _LINE, _CORNER_ARC, 0.25 * np.pi, -0.25 * side * np.pi)
        lines.append((points + np.array([side * HALF_PITCH, 0.0, 0.0]), faces))
    for depth in (_GOAL_AREA, PENALTY_AREA):
        side = 0.5 * goal.width + depth
        lines.append(_patch(-side, side, depth - _LINE, depth))
        lines += [_patch(x, x + _LINE, 0.0, depth - _LINE) for x in (-side, side - _LINE)]
    sweep = np.arccos((PENALTY_AREA - PENALTY_SPOT[2]) / _ARC)
    return [
        *lines,
        _arc(goal.penalty_spot, 0.0, _LINE, np.pi),
        _arc(PENALTY_SPOT[2], _ARC - _LINE, _ARC, sweep),
    ]


def _patch(left: float, right: float, back: float, front: float, height: float = _PAINT_HEIGHT) -> Surface:
    corners = [(left, height, back), (left, height, front), (right, height, front), (right, height, back)]
    return quad(corners)


def _arc(z: float, inner: float, outer: float, sweep: float, middle: float = 0.0) -> Surface:
    """A band round (0, 0, z), `sweep` radians to either side of the heading `middle`."""
    angles = middle + np.linspace(-sweep, sweep, 33)
    spokes = np.stack([np.sin(angles), np.zeros_like(angles), np.cos(angles)], axis=1)
    points, faces = loft(np.stack([outer * spokes, inner * spokes]) + np.array([0.0, _PAINT_HEIGHT, z]))
    return points, faces[:-2]  # The last two would close the ring.


def _net(goal: Goal) -> list[Surface]:
    """Cords over the back, roof and sides of the net's box, and a stay along each of its free edges."""
    low, high = goal.net
    parts = []
    for normal, level in ((2, low[2]), (1, high[1]), (0, low[0]), (0, high[0])):
        for along, across in itertools.permutations({0, 1, 2} - {normal}):
            count = max(round((high[across] - low[across]) / _NET_GAP), 1)
            for step, place in enumerate(np.linspace(low[across], high[across], count + 1)):
                ends = np.array([low, high])
                ends[:, normal], ends[:, across] = level, place
                stay = step == 0 or (step == count and along == 2)
                radius, sides = (_STAY_RADIUS, 6) if stay else (_CORD_RADIUS, 3)
                parts.append(_pole(ends[0], ends[1], radius, sides))
    return parts


def _pole(start: Floats, end: Floats, radius: float, sides: int) -> Surface:
    return rod(start, end, [(0.0, radius), (1.0, radius)], sides=sides)
