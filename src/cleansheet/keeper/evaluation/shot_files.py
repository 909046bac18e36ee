"""A user's own shots, from a table."""

import math
import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.files import PathLike
from cleansheet.football.attempt import Attempt, Deflection
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.formats.spreadsheets import Column, Rows, read_table
from cleansheet.geometry.vec import ZERO, Vec


def _optional(name: str, unit: str, *aliases: str) -> Column:
    return Column(name, unit=unit, aliases=aliases, required=False)


_COLUMNS = (
    _optional("x", "m", "target x"),
    _optional("y", "m", "target y", "height"),
    _optional("speed", "m/s", "ball speed", "shot speed"),
    _optional("time", "s", "flight time"),
    *(_optional(f"from_{a}", "m", f"origin {a}", f"start {a}") for a in "xyz"),
    *(_optional(f"spin_{a}", "rad/s") for a in "xyz"),
    *(_optional(f"velocity_{a}", "m/s", f"v{a}") for a in "xyz"),
    _optional("knuckle", ""),
    _optional("deflection_time", "s"),
    *(_optional(f"deflection_{a}", "m/s") for a in "xyz"),
    Column("kind", aliases=("type", "label", "name"), text=True, required=False),
    _optional("distance", "m", "shot distance"),
)
_EASILY_MISNAMED = (
    ("speed|velocity|pace", ("speed", "velocity", "time"), "Put it under speed, in m/s, km/h or mph."),
    ("spin|curl", ("spin",), "Put it under spin_x, spin_y and spin_z, in rad/s."),
    ("dist|origin|from", ("from", "distance"), "Put where the ball starts under from_x, from_y and from_z."),
)


def read_shots(path: PathLike, *, time: float | None = None, goal: Goal | None = None) -> tuple[Attempt, ...]:
    """A shot from each row: a target `x` and `y`, or a velocity.

    `time` is for rows with no pace given, and the penalty spot of `goal` for those with no start.
    """
    spot = (goal or Goal()).penalty_ball
    rows, attempts = read_table(path, _COLUMNS), []
    for index, line in enumerate(rows.lines):
        cells = {name: float(values[index]) for name, values in rows.numbers.items()}
        try:
            given = {name: value for name, value in cells.items() if not math.isnan(value)}
            attempts.append(Attempt(_shot(given, time, spot), rows.texts["kind"][index], _deflection(given)))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    _warn_of_unread_columns(path, rows)
    return tuple(attempts)


def columns_of(attempt: Attempt) -> dict[str, Any]:
    """The cells from which `read_shots` makes the same attempt."""
    shot, touch = attempt.shot, attempt.deflection
    vectors = {"from": shot.position, "velocity": shot.velocity, "spin": shot.spin}
    return {
        **{f"{name}_{a}": v for name, vector in vectors.items() for a, v in zip("xyz", vector, strict=True)},
        "knuckle": shot.knuckle,
        "deflection_time": touch and touch.time,
        **{f"deflection_{a}": touch and touch.velocity[axis] for axis, a in enumerate("xyz")},
    }


def _warn_of_unread_columns(path: PathLike, rows: Rows) -> None:
    """Other columns are the user's business, but `Pace` must not be passed over in silence."""
    read = [name for name, values in rows.numbers.items() if np.isfinite(values).any()]
    for words, names, cure in _EASILY_MISNAMED:
        if not any(name.startswith(names) for name in read):
            for heading in filter(re.compile(words, re.IGNORECASE).search, rows.unread):
                message = f"{path}: the column {heading[:40]!r} was not read. {cure}"
                warnings.warn(message, InputWarning, stacklevel=3)


def _shot(cells: Mapping[str, float], time: float | None, spot: Vec) -> Shot:
    origin, spin = _origin(cells, spot), _vector(cells, "spin", ZERO)
    seed: Any = cells.get("knuckle")
    knuckle = int(seed) if seed is not None and seed.is_integer() else seed
    if any(f"velocity_{a}" in cells for a in "xyz"):
        return Shot(origin, _vector(cells, "velocity", None), spin, knuckle)
    if "x" not in cells or "y" not in cells:
        raise InputError("A shot needs its target, in columns named x and y. Fill them in or delete the row.")
    speed = cells.get("speed")
    time = cells.get("time", time if speed is None else None)
    height = RADIUS if 0.0 <= cells["y"] < RADIUS else cells["y"]  # People write 0 for a ball on the turf.
    return Shot.at(cells["x"], height, time=time, speed=speed, origin=origin, spin=spin, knuckle=knuckle)


def _origin(cells: Mapping[str, float], spot: Vec) -> Vec:
    """`distance`, along the ground from the middle of the goal line, stands in for `from_z`."""
    x, y, z = _vector(cells, "from", spot)
    if "from_z" in cells or "distance" not in cells:
        return x, y, z
    if cells["distance"] <= abs(x):
        raise InputError("The distance is from the middle of the goal, and must exceed from_x. Correct it.")
    return x, y, math.sqrt(cells["distance"] ** 2 - x**2)


def _deflection(cells: Mapping[str, float]) -> Deflection | None:
    if not any(name.startswith("deflection") for name in cells):
        return None
    if "deflection_time" not in cells:
        raise InputError("A deflection needs its deflection_time. Fill it in.")
    return Deflection(cells["deflection_time"], _vector(cells, "deflection", None))


def _vector(cells: Mapping[str, float], name: str, default: Vec | None) -> Vec:
    names = [f"{name}_{a}" for a in "xyz"]
    if default is None and (missing := [one for one in names if one not in cells]):
        raise InputError(f"{missing[0]} is empty. Give all of {', '.join(names)}, or none.")
    x, y, z = (cells.get(one, usual) for one, usual in zip(names, default or ZERO, strict=True))
    return x, y, z
