"""Tables of markers as Vicon Nexus, OptiTrack Motive and Qualisys export them, with tall headers."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from cleansheet.errors import InputError
from cleansheet.files import PathLike
from cleansheet.formats.spreadsheets import Row, cell_number

_HEADER_ROWS = 50  # within which a header begins
_AXES = re.compile(r"x(\d*),y\1,z\1")
_UNITS = {"meters": "m", "centimeters": "cm", "millimeters": "mm"}
_MOTIVE_TYPES = ("marker", "bone marker", "rigid body marker")  # Measured ones first, then those it infers.


class Plain(NamedTuple):
    """A table with a header of one row, and what its export said apart from that."""

    rows: list[Row]
    fps: float | None = None
    units: str | None = None


def plain(rows: list[Row], path: PathLike) -> Plain:
    """`rows` with a heading such as `LKNE X` for each marker's column. Any other table is left as it is."""
    sections = [index for index, (_, cells) in enumerate(rows) if cells == ["Trajectories"]]
    if sections:
        return _nexus(rows[sections[0] + 1 :], path)
    stated = {cells[0]: cells[1:] for _, cells in rows[:_HEADER_ROWS]}
    if any(cells[:2] == ["Frame", "Sub Frame"] for _, cells in rows[:_HEADER_ROWS]) and any(
        section in stated for section in ("Devices", "Joints", "Model Outputs", "Segments")
    ):
        raise InputError(f"{path} has no Trajectories. Export it from Nexus again, with those ticked.")
    if "Format Version" in stated:
        return _motive(rows, dict(pairwise(stated["Format Version"])), path)
    if "MARKER_NAMES" in stated:
        return _qualisys(rows, stated)
    return Plain(rows if (axes := _axis_row(rows)) is None else _merged(rows, axes, rows[axes - 1][1]))


def _nexus(rows: list[Row], path: PathLike) -> Plain:
    """The rate, names, axes and units, and then frames until the title of another section."""
    if (axes := _axis_row(rows)) is None:
        raise InputError(f"{path}: its Trajectories have no row of X, Y and Z. Export it again.")
    section = takewhile(lambda row: not re.fullmatch(r"[A-Za-z ]+", ",".join(row[1])), rows[axes:])
    return Plain(_merged([*rows[:axes], *section], axes, rows[axes - 1][1]), cell_number(rows[0][1][0]))


def _motive(rows: list[Row], settings: dict[str, str], path: PathLike) -> Plain:
    """A row of settings, and then rows of each column's type, name, ID, quantity and axis."""
    axes = _axis_row(rows)
    for kind in _MOTIVE_TYPES:
        for (_, types), (_, names) in pairwise(rows[: axes or 0]):
            kept = [n if t.casefold() == kind else "-" for t, n in zip(types, names, strict=False)]
            if axes and set(kept) - {"-"}:
                units = settings.get("Length Units", "")
                return Plain(_merged(rows, axes, kept), units=_UNITS.get(units.casefold()))
    raise InputError(f"{path} holds no markers. Export it from Motive with Markers on, or export a BVH.")


def _qualisys(rows: list[Row], stated: dict[str, list[str]]) -> Plain:
    """Rows of a key and its values. The header of columns, and those of frame and time, are optional."""
    fps = cell_number("".join(stated.get("FREQUENCY", ())))
    start = next((i for i, (_, cells) in enumerate(rows) if cell_number(cells[0]) is not None), len(rows))
    line, above = rows[start - 1]
    if above[-1].endswith((" Z", " Type")):
        return Plain(rows[start - 1 :], fps, "mm")
    header = [f"{name} {axis}" for name in stated["MARKER_NAMES"] for axis in "XYZ"]
    clocks = ["Frame", "Time"] if any(len(cells) == len(header) + 2 for _, cells in rows[start:]) else []
    return Plain([(line, clocks + header), *rows[start:]], fps, "mm")


def _axis_row(rows: list[Row]) -> int | None:
    """Which row has X, Y and Z several times, under the names that they belong to."""
    return next(
        (i for i, (_, cells) in enumerate(rows[:_HEADER_ROWS]) if i and len(_triples(cells)) > 1), None
    )


def _triples(cells: list[str]) -> list[int]:
    return [i for i in range(len(cells) - 2) if _AXES.fullmatch(",".join(cells[i : i + 3]).casefold())]


def _merged(rows: list[Row], axes: int, names: list[str]) -> list[Row]:
    """From the row `axes` on, with `names` in its headings. A name that is `-` or repeats is left out."""
    line, cells = rows[axes]
    starts, names = _triples(cells), names + [""] * len(cells)
    header = [cell or name for cell, name in zip(cells[: starts[0]], names, strict=False)]
    header += [""] * (len(cells) - len(header))
    for start in starts:
        name = next(filter(None, names[start : start + 3]), "-")
        if name != "-" and f"{name} X" not in header:
            header[start : start + 3] = (f"{name} {axis}" for axis in "XYZ")
    return [(line, header), *rows[axes + 1 :]]
