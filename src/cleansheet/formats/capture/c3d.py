"""Optical markers from C3D."""

import struct

import numpy as np

from cleansheet.errors import InputError
from cleansheet.extras import import_extra
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats.capture.measurements import Points

_BLOCK, _SIGNATURE = 512, 0x50
_INTEL, _MIPS = 84, 86  # The kinds of processor that wrote a file. MIPS alone is big-endian.


def read_c3d(path: PathLike, *, fps: float | None = None) -> Points:
    _check_whole(read_bytes(path), path)
    ezc3d = import_extra("ezc3d", "Reading C3D", extra="capture")
    try:
        file = ezc3d.c3d(str(path))
        point, samples = file["parameters"]["POINT"], file["data"]["points"]
        labels = [name for key in point if key.startswith("LABELS") for name in point[key]["value"]]
        rate, units = file["header"]["points"]["frame_rate"], point["UNITS"]["value"]
    except (OSError, RuntimeError, ValueError, LookupError, MemoryError) as error:
        raise InputError(f"{path} is a damaged C3D file ({error}). Export it again.") from error
    if not samples.size:
        raise InputError(f"{path} holds no markers. Export it again with its trajectories.")
    positions = np.transpose(samples[:3], (2, 1, 0))
    names = (*labels, *[""] * positions.shape[1])[: positions.shape[1]]
    return Points(names, positions, fps=rate if fps is None else fps, units=next(iter(units), None))


def _check_whole(data: bytes, path: PathLike) -> None:
    """The library trusts the header, and reads on past the end of a file that was cut short."""
    if len(data) < 2 * _BLOCK or data[1] != _SIGNATURE or not 0 < data[0] * _BLOCK <= len(data):
        raise InputError(f"{path} is not a C3D file. Export the trial as C3D or TRC.")
    processor = data[(data[0] - 1) * _BLOCK + 3]
    layout = (">" if processor == _MIPS else "<") + "5H2hH"
    points, analog, first, last, _, *scale, start = struct.unpack_from(layout, data, 2)
    floats = scale[processor == _INTEL] < 0  # The scale's sign, which Intel keeps in its second word.
    needed = (start - 1) * _BLOCK + (last - first + 1) * (4 * points + analog) * (4 if floats else 2)
    if len(data) < needed:
        raise InputError(f"{path} is cut short, at {len(data)} of {needed} bytes. Copy or export it again.")
