"""Trunk, arms and legs as one surface, in jersey, shorts and socks.

Lengths are metres on the standard skeleton at rest. Each table lists cross-sections, with the
material that leads up to them. Sections close together make a hem.
"""

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.figure.cage import Cage, Loop, ease, outline, tube
from cleansheet.keeper.figure.kit import JERSEY, NAVY, PATTERN, SKIN, WHITE
from cleansheet.keeper.figure.shell import Region, Shell, painted, polygon, shell

# Material, height, half width, front, back, squareness, and the slope down toward the front.
_TRUNK = (
    (NAVY, 0.960, 0.184, 0.092, -0.122, 2.5, 0.0),
    (NAVY, 1.010, 0.178, 0.100, -0.126, 2.5, 0.0),
    (NAVY, 1.050, 0.166, 0.099, -0.113, 2.4, 0.05),
    (PATTERN, 1.036, 0.181, 0.112, -0.129, 2.4, 0.05),
    (PATTERN, 1.050, 0.179, 0.112, -0.127, 2.4, 0.05),
    (JERSEY, 1.105, 0.167, 0.110, -0.110, 2.4, 0.03),
    (JERSEY, 1.170, 0.155, 0.107, -0.096, 2.4, 0.0),
    (JERSEY, 1.245, 0.158, 0.111, -0.099, 2.4, 0.0),
    (JERSEY, 1.320, 0.170, 0.118, -0.111, 2.5, 0.0),
    (JERSEY, 1.385, 0.181, 0.133, -0.121, 2.6, 0.0),
    (JERSEY, 1.445, 0.188, 0.136, -0.126, 2.7, 0.0),
    (JERSEY, 1.500, 0.192, 0.118, -0.123, 2.7, 0.04),
    (JERSEY, 1.548, 0.188, 0.090, -0.109, 2.7, 0.1),
    (JERSEY, 1.586, 0.165, 0.064, -0.092, 2.5, 0.18),
    (JERSEY, 1.610, 0.106, 0.058, -0.084, 2.1, 0.3),
    (JERSEY, 1.620, 0.075, 0.057, -0.078, 2.0, 0.38),
    (NAVY, 1.625, 0.071, 0.056, -0.077, 2.0, 0.38),
    (NAVY, 1.638, 0.065, 0.053, -0.073, 2.0, 0.38),
    (NAVY, 1.632, 0.058, 0.046, -0.066, 2.0, 0.38),
    (SKIN, 1.644, 0.056, 0.047, -0.064, 2.0, 0.38),
    (SKIN, 1.680, 0.054, 0.055, -0.060, 2.0, 0.36),
    (SKIN, 1.720, 0.055, 0.055, -0.060, 2.0, 0.36),
    (SKIN, 1.760, 0.045, 0.045, -0.050, 2.0, 0.2),
)
_ARMHOLE = range(10, 14)  # The sections of the trunk that the arms grow from.
_CROTCH = ((0.0, 0.905, -0.07), (0.0, 0.89, -0.005), (0.0, 0.905, 0.06))

# Material, distance from the centre line, height of the middle, half height, half depth.
_ARM = (
    (JERSEY, 0.222, 1.523, 0.069, 0.067),
    (JERSEY, 0.268, 1.529, 0.062, 0.064),
    (JERSEY, 0.325, 1.530, 0.054, 0.059),
    (JERSEY, 0.385, 1.528, 0.053, 0.061),
    (JERSEY, 0.445, 1.529, 0.048, 0.053),
    (JERSEY, 0.483, 1.530, 0.045, 0.046),
    (JERSEY, 0.510, 1.530, 0.046, 0.045),
    (JERSEY, 0.540, 1.530, 0.047, 0.047),
    (JERSEY, 0.585, 1.530, 0.047, 0.050),
    (JERSEY, 0.650, 1.530, 0.039, 0.043),
    (JERSEY, 0.712, 1.530, 0.031, 0.034),
    (JERSEY, 0.760, 1.530, 0.021, 0.024),
)
_SHOULDER_SOCKET = (
    (0.13, 1.51, 0.066, 0.066),
    (0.17, 1.51, 0.073, 0.072),
    (0.215, 1.524, 0.059, 0.059),
    (0.245, 1.53, 0.030, 0.030),
)
_SHOULDER_BALL = (
    (0.155, 1.53, 0.025, 0.025),
    (0.185, 1.53, 0.052, 0.054),
    (0.255, 1.529, 0.058, 0.061),
    (0.34, 1.53, 0.046, 0.051),
)
# Material, height, distance of the middle from the centre line, half width, front, back.
_LEG = (
    (NAVY, 0.878, 0.101, 0.093, 0.098, -0.110),
    (NAVY, 0.810, 0.102, 0.093, 0.101, -0.098),
    (NAVY, 0.750, 0.102, 0.091, 0.100, -0.094),
    (NAVY, 0.708, 0.101, 0.089, 0.097, -0.091),
    (NAVY, 0.694, 0.101, 0.089, 0.097, -0.091),
    (NAVY, 0.716, 0.099, 0.074, 0.085, -0.075),
    (SKIN, 0.680, 0.098, 0.074, 0.085, -0.072),
    (SKIN, 0.612, 0.092, 0.066, 0.074, -0.060),
    (SKIN, 0.570, 0.094, 0.054, 0.059, -0.053),
    (SKIN, 0.535, 0.095, 0.054, 0.066, -0.050),
    (SKIN, 0.500, 0.095, 0.050, 0.052, -0.052),
    (SKIN, 0.466, 0.095, 0.050, 0.048, -0.058),
    (NAVY, 0.472, 0.095, 0.056, 0.054, -0.063),
    (NAVY, 0.445, 0.095, 0.059, 0.054, -0.072),
    (JERSEY, 0.425, 0.095, 0.059, 0.052, -0.076),
    (JERSEY, 0.370, 0.095, 0.064, 0.058, -0.083),
    (JERSEY, 0.295, 0.095, 0.055, 0.055, -0.066),
    (JERSEY, 0.215, 0.095, 0.042, 0.048, -0.046),
    (JERSEY, 0.155, 0.095, 0.034, 0.036, -0.040),
    (JERSEY, 0.105, 0.095, 0.034, 0.042, -0.044),
    (JERSEY, 0.060, 0.095, 0.028, 0.040, -0.040),
)
# Bands of colour: material, start and end. Those on the chest are heights at the centre line.
# The darker yoke and sleeves hide the creases of a raised shoulder.
_CHEVRONS = ((PATTERN, 1.366, 2.0), (NAVY, 1.346, 1.366))
_STRIPES = ((1.29, 1.33), (1.245, 1.267), (1.205, 1.215))
_CUFFS = ((PATTERN, 0.29, 0.59), (WHITE, 0.59, 0.604), (NAVY, 0.604, 1.0))
# The figure 1, one unit high: its stem and its flag.
_ONE = (
    ((-0.08, 0.0), (0.13, 0.0), (0.13, 1.0), (-0.08, 1.0)),
    ((-0.27, 0.68), (-0.05, 0.76), (-0.05, 1.0), (-0.27, 0.85)),
)


def body() -> Shell:
    cage = Cage()
    rings = [cage.add(_section(16, y, 0.0, *rest)) for _, y, *rest in _TRUNK]
    for index in range(1, len(rings)):
        gaps = (3, 4, 11, 12) if index in _ARMHOLE[1:] else ()
        cage.bridge(rings[index - 1], rings[index], _TRUNK[index][0], gaps=gaps)
    cage.close(rings[-1], SKIN)
    crotch = cage.add(_CROTCH)
    for side in (1, -1):
        flip = np.array([side, 1.0, 1.0])
        hip = [rings[0][side * index] for index in range(9)]
        cage.grow(hip + crotch, [(row[0], flip * _section(12, *row[1:])) for row in _LEG])
        cage.grow(_armhole(rings, side), [(row[0], flip * _sleeve(*row[1:])) for row in _ARM])
    return _decorated(_creased(cage.smoothed()))


def shoulder() -> tuple[Shell, Shell]:
    """A socket and a ball just under the left sleeve, which show when a twist would pinch it thin."""
    socket, ball = (
        tube([(PATTERN, _sleeve(*row)) for row in rows]) for rows in (_SHOULDER_SOCKET, _SHOULDER_BALL)
    )
    return socket, ball


def _section(
    sides: int,
    y: float,
    x: float,
    half: float,
    front: float,
    back: float,
    squareness: float = 2.1,
    slope: float = 0.0,
) -> Floats:
    u, v = outline(sides, squareness=squareness)
    z = 0.5 * (front + back) + 0.5 * (front - back) * v
    return np.stack([x + half * u, y - slope * z, z], axis=1)


def _sleeve(x: float, y: float, half_height: float, half_depth: float) -> Floats:
    u, v = outline(10)
    return np.stack([np.full_like(u, x), y + half_height * v, half_depth * u], axis=1)


def _armhole(rings: list[Loop], side: int) -> Loop:
    front, back = ([rings[index][side * column] for index in _ARMHOLE] for column in (3, 5))
    return [*front, rings[_ARMHOLE[-1]][side * 4], *back[::-1], rings[_ARMHOLE[0]][side * 4]]


def _creased(part: Shell) -> Shell:
    """Muscle under the cloth and slack in it, too fine for the cage."""
    x, y, z = np.abs(part.points[:, 0]), part.points[:, 1], part.points[:, 2]
    trunk, front = ease(x, 0.21, 0.18), ease(z, 0.0, 0.06)
    back = ease(z, 0.0, -0.06)

    def near(values: Floats, middle: float, width: float) -> Floats:
        return np.asarray(np.exp(-(((values - middle) / width) ** 2)))

    lift = (
        0.008 * front * near(x, 0.085, 0.06) * near(y, 1.42, 0.045)  # chest
        + 0.007 * back * near(x, 0.09, 0.05) * near(y, 1.45, 0.07)  # shoulder blades
        - 0.007 * back * near(x, 0.0, 0.03) * near(y, 1.3, 0.17)  # spine
        + 0.004 * trunk * near(y, 1.14, 0.07) * np.sin(85.0 * y + 26.0 * x + 9.0 * z)  # waist
        + 0.0015 * near(x, 0.52, 0.09) * np.sin(100.0 * x + 40.0 * y + 25.0 * z)  # elbows
        + 0.004 * near(y, 0.79, 0.07) * np.sin(45.0 * y - 62.0 * x + 45.0 * z)  # shorts
        + 0.004 * front * near(x, 0.095, 0.025) * near(y, 0.545, 0.025)  # kneecaps
    )
    return shell((part.points + lift[:, None] * part.normals, part.faces), part.materials)


def _decorated(part: Shell) -> Shell:
    designs: list[tuple[int, int, Region]] = [
        *((colour, JERSEY, _chevron(low, high)) for colour, low, high in _CHEVRONS),
        *((PATTERN, JERSEY, _chevron(low, high, back=0.0)) for low, high in _STRIPES),
        *((colour, JERSEY, _cuff(start, end)) for colour, start, end in _CUFFS),
        (NAVY, JERSEY, lambda x, y, z: [y - 0.135 + 0.15 * z]),  # the boots' collars
        (WHITE, JERSEY, lambda x, y, z: [y - 0.41, 0.395 - y]),
        (JERSEY, NAVY, lambda x, y, z: [z - 0.012, -0.012 - z, 0.15 - abs(x), y - 1.06, 0.6 - y]),
        *((NAVY, JERSEY, stroke) for stroke in _number(-0.012, 1.14, 0.25, facing=-1.0)),
        *((WHITE, PATTERN, stroke) for stroke in _number(0.004, 1.425, 0.085, facing=1.0)),
        *((WHITE, NAVY, stroke) for stroke in _number(0.125, 0.735, 0.07, facing=1.0)),
    ]
    for colour, cloth, region in designs:
        part = painted(part, colour, region, over=cloth)
    return part


def _chevron(low: float, high: float, *, back: float = -1.0) -> Region:
    def region(x: Floats, y: Floats, z: Floats) -> list[Floats]:
        level = y - 0.07 + 0.36 * np.maximum(0.19 - abs(x), 0.0) * ease(z, -0.08, 0.06)
        return [low - level, level - high, abs(x) - 0.3, back - z]

    return region


def _cuff(start: float, end: float) -> Region:
    return lambda x, y, z: [start - abs(x), abs(x) - end]


def _number(left: float, foot: float, height: float, *, facing: float) -> list[Region]:
    def region(stroke: ArrayLike) -> Region:
        return lambda x, y, z: [
            *polygon(facing * (x - left) / height, (y - foot) / height, stroke),
            -facing * z,
        ]

    return [region(stroke) for stroke in _ONE]
