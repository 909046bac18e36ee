"""Measurements over time from text: TRC, and CSV of points or of inertial sensors."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike
from cleansheet.formats.capture.lab_exports import plain
from cleansheet.formats.capture.measurements import Points, Readings
from cleansheet.formats.spreadsheets import Row, cell_number, read_cells
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion.mass import GRAVITY

LEAST_CONFIDENCE = 0.3  # A detector's guesses at hidden joints mostly score less.

_FASTEST_TURN = 35.0  # rad/s, the range of most gyroscopes: larger readings are degrees
_LONGEST = 20  # times the rows that a file has: a clock that jumps further is broken
_EMPTY = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
_CLOCKS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "ns": 1e-9}
_TIME = re.compile(rf"(?:t|time|timestamp|seconds)[\W_]*({'|'.join(_CLOCKS)})?\W*")
_FRAME = re.compile(r"(frame|fnum|sample|packet)[\W_]*(number|no|index|id|counter)?\W*")
_LABELS = {"joint", "keypoint", "landmark", "marker", "name", "sensor", "segment"}
_UNIT = re.compile(r"\s*[(\[](.*)[)\]]$|[ _](mm|cm|m)$")
_UNIT_CELL = re.compile(r"\D*|\D+/s.?2")
_KINDS = {"g": "gyroscope|gyro|gyr|g", "a": "accelerometer|accel|acc|a", "m": "magnetometer|mag|m"}
_SENSOR = re.compile(rf"(|.*?[\W_])({'|'.join(_KINDS.values())})[\W_]*([xyz])", re.IGNORECASE)
_POINT = re.compile(r"(.*?)[\W_]*(x|y|z|confidence|conf|score|visibility|likelihood)", re.IGNORECASE)
_AXIS_FIRST = re.compile(r"([xyz])[\W_]+(.+)", re.IGNORECASE)


def read_trc(path: PathLike, *, fps: float | None = None) -> Points:
    rows = read_cells(path)
    top = next((i for i, (_, cells) in enumerate(rows) if _FRAME.fullmatch(cells[0].casefold())), None)
    if top is None:
        raise InputError(f"{path} has no line of Frame#, Time and the markers' names. Export it as TRC.")
    stated = {
        key.casefold(): value
        for (_, keys), (_, values) in pairwise(rows[:top])
        for key, value in zip(keys, values, strict=False)
    }
    names = [name for name in rows[top][1][2:] if name]
    header = ["Frame#", "Time", *(f"{name} {axis}" for name in names for axis in "XYZ")]
    body = [row for row in rows[top + 1 :] if row[1][0] and not row[1][0].upper().startswith("X")]
    table = _numbers(body, header, range(len(header)), path)
    rate = cell_number(stated.get("datarate", "")) if fps is None else fps
    frames, rate = _frames(table[:, 1 if rate is None else 0], rate, body, path)
    positions = np.full((frames[-1] + 1, len(names), 3), np.nan)
    positions[frames] = table[:, 2:].reshape(len(table), len(names), 3)
    return Points(tuple(names), positions, fps=rate, units=stated.get("units"))


def read_csv(path: PathLike, *, fps: float | None = None) -> Points | Readings:
    """Points or sensors, as the header says: a row for each frame, or for each frame and name."""
    stated = plain(read_cells(path), path)
    rows, fps = _with_units(stated.rows), stated.fps if fps is None else fps
    options = [([_heading(cell) for cell in cells], i) for i, (_, cells) in enumerate(rows[:50])]
    headings, top = max(options, key=lambda option: sum(map(bool, option[0])), default=([], 0))
    found = {place: heading for place, heading in enumerate(headings) if heading}
    if len(found) < 3:
        raise InputError(
            f"{path} has no header that names its columns. Name them like time, left_knee_x, left_knee_y, "
            "left_knee_z for points, or time, pelvis_gyr_x, ... pelvis_acc_z for sensors."
        )
    inertial = sum(len(channel) == 2 for _, channel, _ in found.values()) > len(found) / 2
    found = {place: heading for place, heading in found.items() if (len(heading[1]) == 2) == inertial}
    columns, rate = _columns(rows[top:], found, fps, path)
    units = {channel[0] if inertial else channel: unit for _, channel, unit in found.values()}
    names = tuple(dict.fromkeys(name for name, channel in columns if channel != "c"))

    def triples(kind: str) -> Floats:
        for name in names:
            if missing := [kind + axis for axis in "xyz" if (name, kind + axis) not in columns]:
                raise InputError(f"{path}: {name or 'the header'} has no column {missing[0]}. Add it.")
        return np.transpose([[columns[name, kind + axis] for axis in "xyz"] for name in names], (2, 0, 1))

    if not inertial:
        positions = triples("")
        for index, name in enumerate(names):
            if (name, "c") in columns:
                positions[columns[name, "c"] < LEAST_CONFIDENCE, index] = np.nan
        return Points(names, positions, fps=rate, units=units.get("x") or stated.units)
    turning, force = triples("g"), triples("a")
    if re.search("deg|°|dps", units["g"]) or (
        "rad" not in units["g"] and np.mean(np.abs(turning) > _FASTEST_TURN) > 1e-3
    ):
        turning = np.radians(turning)
    if np.mean(np.linalg.norm(force, axis=2) > 0.5 * GRAVITY) < 0.1:
        force = force * GRAVITY
    return Readings(names, turning, force, triples("m") if "m" in units else None, fps=rate)


def _with_units(rows: list[Row]) -> list[Row]:
    """With a row of units, if there is one, moved into the headings above it."""
    for index, ((line, names), (_, units)) in enumerate(pairwise(rows[:50])):
        units = [unit.strip("()[]") for unit in units]
        if (
            sum(map(bool, map(_heading, names))) >= 3
            and all(map(_UNIT_CELL.fullmatch, units))
            and not any(map(_heading, units))
        ):
            merged = [
                f"{name} ({unit})" if unit else name for name, unit in zip_longest(names, units, fillvalue="")
            ]
            return [(line, merged), *rows[index + 2 :]]
    return rows


def _heading(cell: str) -> tuple[str, str, str] | None:
    """A column's point or sensor, its channel (x, c for confidence, gx, ax, mx, ...) and its unit."""
    unit = (match[1] or match[2]).casefold() if (match := _UNIT.search(cell)) else ""
    cell = _UNIT.sub("", cell)
    if match := _SENSOR.fullmatch(cell):
        return match[1][:-1].strip(), (match[2][0] + match[3]).lower(), unit
    if match := _AXIS_FIRST.fullmatch(cell):
        return match[2], match[1].lower(), unit
    if (match := _POINT.fullmatch(cell)) and not re.fullmatch(r"(\w*[ _])?index", cell.casefold()):
        return match[1], match[2].lower() if len(match[2]) == 1 else "c", unit
    return None


def _columns(
    rows: list[Row], found: dict[int, tuple[str, str, str]], fps: float | None, path: PathLike
) -> tuple[dict[tuple[str, str], Floats], float]:
    """Each name and channel's value at every frame, and the frame rate. The first row is the header."""
    line, header = rows[0]
    keys = [cell.casefold() for cell in header]
    body = [row for row in rows[1:] if row[1] != header]
    spelt = _first_spellings(name for name, _, _ in found.values())
    found = {place: (spelt[name], channel, unit) for place, (name, channel, unit) in found.items()}
    if len({heading[:2] for heading in found.values()}) < len(found):
        twice = next(p for p in found if sum(other[:2] == found[p][:2] for other in found.values()) > 1)
        raise InputError(f"{path}, line {line}: two columns are called {header[twice]}. Delete one.")
    times = [(i, _CLOCKS[match[1] or "s"]) for i, key in enumerate(keys) if (match := _TIME.fullmatch(key))]
    counters = [(i, 1.0) for i, key in enumerate(keys) if _FRAME.fullmatch(key)]
    if fps is None and not times:
        raise InputError(f"{path}, line {line}: there is no time column. Add one, or give --fps.")
    clocks = (times if fps is None else counters + times)[:1]
    table = _numbers(body, header, [*found, *(place for place, _ in clocks)], path)
    clock = table[:, -1] * clocks[0][1] if clocks else np.arange(len(body), dtype=np.float64)
    labels = np.full(len(body), "")
    if not any(name for name, _, _ in found.values()):
        place = next((i for i, key in enumerate(keys) if key in _LABELS), None)
        if place is None or not clocks:
            raise InputError(f"{path}, line {line}: add a time column and a joint or sensor column.")
        order = np.argsort(clock, kind="stable")
        table, clock, body = table[order], clock[order], [body[i] for i in order]
        written = ["".join(cells[place : place + 1]) for _, cells in body]
        spelt = _first_spellings(dict.fromkeys(written))
        labels = np.array([spelt[label] for label in written])
    new = (np.diff(clock, prepend=-np.inf) != 0.0) | (labels == "")
    frames, rate = _frames(clock[new], fps, [row for row, keep in zip(body, new, strict=True) if keep], path)
    frames = frames[np.cumsum(new) - 1]
    columns = {}
    for label in dict.fromkeys(labels.tolist()):
        mine = np.flatnonzero(labels == label)
        if (again := mine[1:][np.diff(frames[mine]) == 0]).size:
            raise InputError(
                f"{path}, line {body[again[0]][0]}: {label} comes twice at one time. Keep one person."
            )
        for (name, channel, _), values in zip(found.values(), table[mine].T, strict=False):
            column = columns[label or name, channel] = np.full(frames[-1] + 1, np.nan)
            column[frames[mine]] = values
    return columns, rate


def _first_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each name, the first that differs from it only in case, spaces or underscores."""
    first: dict[str, str] = {}
    return {name: first.setdefault(re.sub(r"[\s_-]+", " ", name.casefold()), name) for name in names}


def _numbers(body: list[Row], header: list[str], places: Sequence[int], path: PathLike) -> Floats:
    if not body:
        raise InputError(f"{path} has a header but no rows. Export it again with its frames.")
    table = np.empty((len(body), len(places)))
    for row, (line, cells) in zip(table, body, strict=True):
        if len(cells) > len(header):
            raise InputError(
                f"{path}, line {line}: there are {len(cells)} cells for {len(header)} columns. Name every "
                "column, and with decimal commas put semicolons between the cells."
            )
        words = [cells[place] if place < len(cells) else "" for place in places]
        values = [math.nan if word.lower() in _EMPTY else cell_number(word) for word in words]
        if None in values:
            bad = values.index(None)
            raise InputError(
                f"{path}, line {line}: {header[places[bad]]} is {words[bad][:40]!r}, which is not a number. "
                "Correct it or empty the cell."
            )
        row[:] = values
    return table


def _frames(clock: Floats, fps: float | None, body: list[Row], path: PathLike) -> tuple[Ints, float]:
    """The frame of each row, with room for rows that were dropped, and the rate if `fps` is not given."""
    if np.isnan(clock).any():
        line = body[int(np.isnan(clock).argmax())][0]
        raise InputError(f"{path}, line {line}: the time is empty. Fill it in or delete the row.")
    ticks = np.diff(clock)
    if not len(ticks):
        raise InputError(f"{path} has only one frame. Export the whole trial.")
    usual = np.median(ticks[ticks > 0.0]) if (ticks > 0.0).any() else 0.0
    if (wrong := ~((ticks > 0.0) & (ticks <= usual * _LONGEST * len(clock)))).any():
        raise InputError(
            f"{path}, line {body[int(wrong.argmax()) + 1][0]}: the time does not follow from the row before. "
            "Sort the rows by time, and delete any that repeat or stray."
        )
    # Times that were rounded make single ticks uneven, so the usual one is a mean.
    steps = np.maximum(np.round(ticks / ticks[ticks < 1.5 * usual].mean()), 1).astype(np.int64)
    if fps is None:
        fps = float(steps.sum() / ticks.sum())
        fps = float(round(fps)) if abs(fps - round(fps)) < 1e-3 * fps / max(ticks.sum(), 0.1) else fps
        if fps < 5.0:
            raise InputError(
                f"{path} has {fps:.3g} frames a second. If its times are not seconds, call the column "
                "time (ms), or give --fps."
            )
    return np.concatenate(([0], np.cumsum(steps))), fps
