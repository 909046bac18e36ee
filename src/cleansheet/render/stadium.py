"""A backdrop for the goal: boards and a stand of seats behind the net."""

from functools import cache

import numpy as np

from cleansheet.geometry.surfaces import Surface
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import rigid_mesh
from cleansheet.render.scenery import quad

_HALF_WIDTH = 42.0  # m
BOARDS_Z = -5.5  # m: all else is behind them
_BOARD_HEIGHT, _BOARD_WIDTH = 0.9, 6.0  # m
_STAND_Z, _WALL, _ROWS, _RISE, _TREAD = -8.0, 1.1, 16, 0.42, 0.8  # m, but for the count of rows
_SEAT_PITCH, _SEATS_TO_AN_AISLE = 0.5, 24

_BOARDS = Material(name="Boards", color=(0.015, 0.13, 0.2, 1.0), roughness=1.0)
_TRIM = Material(name="BoardTrim", color=(0.2, 0.38, 0.46, 1.0), roughness=1.0)
_CONCRETE = Material(name="Terrace", color=(0.04, 0.058, 0.1, 1.0), roughness=1.0)
_SEATS = Material(name="Seats", color=(0.045, 0.1, 0.23, 1.0), roughness=1.0)


@cache
def stadium() -> tuple[Mesh, ...]:
    whole = (-_HALF_WIDTH, _HALF_WIDTH)
    boards = [_panel(whole, (0.0, _BOARD_HEIGHT), BOARDS_Z)]
    trim = [_panel(whole, (_BOARD_HEIGHT, _BOARD_HEIGHT + 0.05), BOARDS_Z)]
    for start in np.arange(*whole, _BOARD_WIDTH):
        for x in start + 0.5 * _BOARD_WIDTH + np.array([-0.75, -0.3, 0.15]):
            trim.append(_panel((x, x + 0.24), (0.22, 0.68), BOARDS_Z + 0.02, lean=0.3))
    concrete, seats = [_panel(whole, (0.0, _WALL), _STAND_Z)], []
    for row in range(_ROWS):
        y, z = _WALL + row * _RISE, _STAND_Z - (row + 1) * _TREAD
        concrete += [_panel(whole, (y, y), z + _TREAD, depth=_TREAD), _panel(whole, (y, y + _RISE), z)]
        for number, x in enumerate(np.arange(*whole, _SEAT_PITCH)):
            if number % _SEATS_TO_AN_AISLE > 1:
                seats.append(_panel((x, x + 0.42), (y + 0.1, y + 0.42), z + 0.2, depth=0.08))
    parts = ((boards, _BOARDS), (trim, _TRIM), (concrete, _CONCRETE), (seats, _SEATS))
    return tuple(rigid_mesh(surfaces, material) for surfaces, material in parts)


def _panel(
    x: tuple[float, float], y: tuple[float, float], z: float, *, lean: float = 0.0, depth: float = 0.0
) -> Surface:
    """A quad that faces the pitch, its top edge `lean` to the right and `depth` further back."""
    corners = [
        (x[0], y[0], z),
        (x[1], y[0], z),
        (x[1] + lean, y[1], z - depth),
        (x[0] + lean, y[1], z - depth),
    ]
    return quad(corners)
