"""Optical markers from C3D."""

import contextlib
import struct
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cleansheet.errors import InputError
from cleansheet.extras import import_extra
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats.capture.measurements import Points
from cleansheet.geometry.arrays import Floats

_BLOCK, _SIGNATURE = 512, 0x50
_INTEL, _MIPS = 84, 86  # The kinds of processor that wrote a file. MIPS alone is big-endian.
_LAST_FRAME = 0xFFFF  # The header's frame numbers have 16 bits.


class _Layout(NamedTuple):
    start: int
    """The byte at which the frames begin."""
    frame: int
    """Bytes in a frame."""
    first: int
    """The first frame's number."""


def read_c3d(path: PathLike, *, fps: float | None = None) -> Points:
    data = read_bytes(path)
    layout = _layout(data, path)
    point, rate, positions = _parse(data, path)
    if not positions.size:
        raise InputError(f"{path} holds no markers. Export it again with its trajectories.")
    held = (len(data) - layout.start) // layout.frame
    if held > len(positions) and layout.first + held > _LAST_FRAME + 1:
        positions = _read_on(data, layout, positions, path)
    labels = [name for key in point if key.startswith("LABELS") for name in point[key]["value"]]
    names = (*labels, *[""] * positions.shape[1])[: positions.shape[1]]
    units = next(iter(point["UNITS"]["value"]), None)
    return Points(names, positions, fps=rate if fps is None else fps, units=units)


def _layout(data: bytes, path: PathLike) -> _Layout:
    """The library trusts the header, and reads on past the end of a file that was cut short."""
    if len(data) < 2 * _BLOCK or data[1] != _SIGNATURE or not 0 < data[0] * _BLOCK <= len(data):
        raise InputError(f"{path} is not a C3D file. Export the trial as C3D or TRC.")
    processor = data[(data[0] - 1) * _BLOCK + 3]
    fields = (">" if processor == _MIPS else "<") + "5H2hH"
    points, analog, first, last, _, *scale, block = struct.unpack_from(fields, data, 2)
    floats = scale[processor == _INTEL] < 0  # The scale's sign, which Intel keeps in its second word.
    layout = _Layout((block - 1) * _BLOCK, (4 * points + analog) * (4 if floats else 2), first)
    if len(data) < (needed := layout.start + (last - first + 1) * layout.frame):
        raise InputError(f"{path} is cut short, at {len(data)} of {needed} bytes. Copy or export it again.")
    return layout


def _parse(data: bytes, path: PathLike) -> tuple[Any, float, Floats]:
    """The POINT parameters, the frame rate and the positions (frames, points, 3) in a C3D file's bytes."""
    ezc3d = import_extra("ezc3d", "Reading C3D", extra="capture")
    # The library opens only a path, and on Windows only one in ASCII. A user's own folder may not be.
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        (copy := Path(folder, "trial.c3d")).write_bytes(data)
        if not folder.isascii():
            stack.enter_context(contextlib.chdir(folder))
        try:
            file = ezc3d.c3d(str(copy) if folder.isascii() else copy.name)
            positions = np.transpose(file["data"]["points"][:3], (2, 1, 0))
            return file["parameters"]["POINT"], file["header"]["points"]["frame_rate"], positions
        except (OSError, RuntimeError, ValueError, LookupError, MemoryError) as error:
            raise InputError(f"{path} is a damaged C3D file ({error}). Export it again.") from error


def _read_on(data: bytes, layout: _Layout, counted: Floats, path: PathLike) -> Floats:
    """All frames of a trial too long for its header to count. The rest are read under that header in turn."""
    head, size, parts = data[: layout.start], len(counted) * layout.frame, [counted]
    for start in range(layout.start + size, len(data), size):
        frames = data[start : start + size]
        parts.append(_parse(head + frames.ljust(size, b"\0"), path)[2][: len(frames) // layout.frame])
    positions = np.concatenate(parts)
    used = np.flatnonzero(np.nan_to_num(positions).any(axis=(1, 2)))  # Zeros pad the file's last block.
    return positions[: used.max(initial=len(counted) - 1) + 1]
