"""Reading BVH."""

import warnings
from pathlib import Path

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats import channels, detect, limits, table
from cleansheet.formats.asset import Asset
from cleansheet.formats.bvh.header import Header, read_header
from cleansheet.formats.space import Units
from cleansheet.geometry.arrays import Floats

_USUAL_RATES = (24, 25, 30, 48, 50, 60, 72, 90, 100, 120, 240, 15, 12, 24 / 1.001, 30 / 1.001, 60 / 1.001)


def read_bvh(
    path: PathLike, *, units: Units | None = None, up: str | None = None, fps: float | None = None
) -> Asset:
    """A BVH file's skeleton and motion. `fps` replaces the file's rate and keeps every frame."""
    text = table.as_utf8(read_bytes(path))
    header = read_header(text, path)
    rows, motion = _rows(text, header, path), None
    if len(rows):
        rate = fps or _rate(header, len(rows), path)
        layout, offsets = header.channels, header.skeleton.offsets
        motion = detect.Motion(
            lambda frames, size: channels.translations(rows[frames], layout, offsets, size),
            channels.rotations(rows, layout),
            rate,
            Path(path).stem,
        )
    if header.own:
        units, up = "cm" if units is None else units, "y" if up is None else up
    return detect.interpret(header.skeleton, motion, units=units, up=up)


def _rows(text: bytes, header: Header, source: PathLike) -> Floats:
    """The complete rows, (frames, columns)."""
    joints, width = len(header.skeleton), sum(map(len, header.channels))
    most = min(limits.FRAMES.most, limits.JOINT_FRAMES.most // joints)
    found = table.scan(text, header.end, source, most_rows=most)
    frames = len(found.counts)
    limits.check_motion(frames, joints, source)
    cut = found.cut
    if not cut and frames > 1 and found.counts[-1] < width:
        frames, cut = frames - 1, True
    if len(wrong := np.flatnonzero(found.counts[:frames] != width)):
        raise InputError(
            f"{source}, line {found.line(wrong[0])}: the row has {found.counts[wrong[0]]} numbers "
            f"but the joints have {width} channels. Correct the row, or export the file again."
        )
    if not frames and header.frames and width:
        raise InputError(
            f"{source} is cut short: none of its {header.frames} frames is there. Export it again."
        )
    if frames != header.frames or cut:
        tail = " Its last row is cut short, and is left out." if cut else ""
        _warn(f"{source} says that it has {header.frames} frames but has {frames} complete rows.{tail}")
    rows = found.values[: frames * width].reshape(frames, width)
    scales = [column for joint in header.channels for column, kind in joint if kind == channels.IGNORED]
    if scales and not np.allclose(rows[:, scales], 1.0, atol=1e-3):
        _warn(f"{source} scales its joints. The scale channels are left out.")
    return rows


def _rate(header: Header, frames: int, source: PathLike) -> float:
    """Frames a second. A frame time that is a usual rate's, rounded or cut off, means that rate."""
    time, digit = header.frame_time, 10.0**-header.time_decimals
    if not 1e-6 <= time <= 1e3:
        if frames == 1:
            return 30.0
        raise InputError(f"{source} has a Frame Time of {time:g} seconds. Correct it, or give --fps.")
    for rate in _USUAL_RATES:
        if -0.5 * digit <= 1.0 / rate - time < digit and abs(rate * time - 1.0) < 0.021:
            return rate
    return round(1.0 / time, 9)


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
