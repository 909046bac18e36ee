"""The stands round the pitch, with their boards, floodlights and crowd, for the game and the pictures."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import Surface
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import rigid_mesh
from cleansheet.render import scenery, textures

BOARDS_Z = -5.5  # m: the stand behind the goal is all behind them
# Metres. A stand is modelled facing +Z with its boards at z = 0, and then turned into place.
_STANDS = (
    ((0.0, 0.0, BOARDS_Z), 0.0),
    ((0.0, 0.0, 70.0), 180.0),
    ((-37.0, 0.0, 32.25), 90.0),
    ((37.0, 0.0, 32.25), -90.0),
)
_HALF = 40.0
_BOARD_HEIGHT, _WALKWAY, _WALL = 0.8, 4.5, 1.15
_ROWS, _RISE, _TREAD, _SEAT = 13, 0.34, 0.8, 0.5
_FASCIA = 0.55
_MASTS, _MAST_HEIGHT, _GLARE = (-9.5, 9.5, -30.0, 30.0), 9.3, 3.6


@cache
def stands() -> tuple[Mesh, ...]:
    back, top = -_WALKWAY - _ROWS * _TREAD, _WALL + _ROWS * _RISE + 0.75
    terrace = [
        _wall(0.0, _WALL, -_WALKWAY),
        _wall(_WALL, top, -_WALKWAY, top_z=back - 2.5),
        _wall(top, top + _FASCIA, back - 2.5),
    ]
    roof = [_wall(top, top + _FASCIA, back)]
    roof += [_wall(top, _MAST_HEIGHT, back - 0.1, x=(x - 0.09, x + 0.09)) for x in _MASTS]
    trim = [_wall(top + 0.2, top + 0.27, back + 0.05)]
    low, high = _MAST_HEIGHT - _GLARE, _MAST_HEIGHT + _GLARE
    lamps = [_wall(low, high, back + 0.2, x=(x - _GLARE, x + _GLARE)) for x in _MASTS]
    repeats = _HALF / (16 * _BOARD_HEIGHT)
    return (
        _in_every_stand(terrace, Material(name="Terrace", color=(0.008, 0.011, 0.024, 1.0))),
        _in_every_stand(roof, Material(name="Roof", color=(0.016, 0.022, 0.05, 1.0))),
        _in_every_stand(trim, Material(name="Trim", color=(0.15, 0.75, 0.45, 1.0))),
        _in_every_stand(
            [_wall(0.0, _BOARD_HEIGHT, 0.0)],
            painted("Boards", textures.boards()),
            _window(0.25 - repeats, 0.25 + repeats, 0.0, 1.0),
        ),
        _in_every_stand(
            lamps, painted("Lamps", textures.floodlight(), "BLEND"), _window(0.0, 1.0, 0.0, 1.0) * len(lamps)
        ),
    )


@cache
def crowds() -> tuple[Mesh, ...]:
    """Alternate rows, so that they can jump out of step."""
    rng, people = np.random.default_rng(0), painted("Crowd", textures.crowd(), "MASK")
    repeats, halves = 2.0 * _HALF / (_SEAT * textures.CROWD_SEATS), []
    for first in range(2):
        rows, uvs = [], []
        for row in range(first, _ROWS, 2):
            seat = _WALL + row * _RISE - 0.25
            rows.append(_wall(seat, seat + 2.0 * _SEAT, -_WALKWAY - 0.05 - row * _TREAD))
            left, strip = rng.random(), row % textures.CROWD_ROWS
            uvs += _window(
                left, left + repeats, strip / textures.CROWD_ROWS, (strip + 0.97) / textures.CROWD_ROWS
            )
        halves.append(_in_every_stand(rows, people, uvs))
    return tuple(halves)


def painted(name: str, picture: bytes, alpha_mode: str = "OPAQUE") -> Material:
    white = (1.0, 1.0, 1.0, 1.0)
    return Material(
        name=name, color=white, textures={"color": picture}, alpha_mode=alpha_mode, double_sided=True
    )


def _wall(
    low: float, high: float, z: float, *, top_z: float | None = None, x: tuple[float, float] = (-_HALF, _HALF)
) -> Surface:
    far = z if top_z is None else top_z
    return scenery.quad([(x[0], low, z), (x[1], low, z), (x[1], high, far), (x[0], high, far)])


def _window(left: float, right: float, top: float, bottom: float) -> list[tuple[float, float]]:
    """The part of a picture that a `_wall` shows."""
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _in_every_stand(parts: Sequence[Surface], material: Material, uvs: ArrayLike | None = None) -> Mesh:
    def placed(points: Floats, place: ArrayLike, degrees: float) -> Floats:
        return np.add(
            quaternions.rotate(quaternions.from_rotvec((0.0, math.radians(degrees), 0.0)), points), place
        )

    mesh = rigid_mesh(
        [(placed(points, *stand), faces) for stand in _STANDS for points, faces in parts], material
    )
    return replace(mesh, uvs=None if uvs is None else np.tile(uvs, (len(_STANDS), 1)))
