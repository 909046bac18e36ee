"""From columns of positions and Euler angles to translations and quaternions."""

import math
from collections.abc import Sequence

import numpy as np

from cleansheet.geometry.arrays import Floats, Ints, seal
from cleansheet.geometry.jit import kernel

MOVE, TURN, IGNORED = 0, 3, 6
"""A channel's kind is `MOVE` or `TURN` plus its axis (0 to 2), or `IGNORED`."""

Channel = tuple[int, int]
"""A column and its kind."""

# Taylor series, highest power first. Up to a quarter turn their error is below 1e-15.
_SINE = tuple((-1.0) ** n / math.factorial(2 * n + 1) for n in range(9, -1, -1))
_COSINE = tuple((-1.0) ** n / math.factorial(2 * n) for n in range(10, -1, -1))


def poses(rows: Floats, channels: Sequence[Sequence[Channel]], offsets: Floats) -> tuple[Floats, Floats]:
    """Translations (frames, joints, 3) and rotations (frames, joints, 4) from `rows` (frames, columns).

    A joint's turns are in degrees and multiply in the order listed. Its moves replace its offset.
    """
    flat = np.array([channel for joint in channels for channel in joint], np.int64).reshape(-1, 2)
    ends = np.cumsum([len(joint) for joint in channels])
    size = (len(rows), len(offsets))
    translations, rotations = np.empty((*size, 3)), np.empty((*size, 4))
    _fill(np.ascontiguousarray(rows), flat, ends, np.array(offsets), translations, rotations)
    return seal(translations), seal(rotations)


@kernel
def _half_angles(degrees: Floats, sines: Floats, cosines: Floats) -> None:
    """Sines and cosines of half of each angle, wrapped to ±180°.

    Unlike calls to `math.sin`, this loop is vectorised, and it would otherwise be half of a file's load time.
    """
    for i in range(len(degrees)):
        x = (degrees[i] - 360.0 * np.rint(degrees[i] / 360.0)) * (math.pi / 360.0)
        sine, cosine = 0.0, 0.0
        for term in _SINE:
            sine = sine * (x * x) + term
        for term in _COSINE:
            cosine = cosine * (x * x) + term
        sines[i], cosines[i] = sine * x, cosine


@kernel
def _fill(rows: Floats, channels: Ints, ends: Ints, offsets: Floats, moves: Floats, turns: Floats) -> None:
    sines, cosines = np.empty(rows.shape[1]), np.empty(rows.shape[1])
    for frame in range(len(rows)):
        _half_angles(rows[frame], sines, cosines)
        first = 0
        for joint in range(len(ends)):
            for axis in range(3):
                moves[frame, joint, axis] = offsets[joint, axis]
            x, y, z, w = 0.0, 0.0, 0.0, 1.0
            for channel in range(first, ends[joint]):
                column, kind = np.uint64(channels[np.uint64(channel), 0]), channels[np.uint64(channel), 1]
                s, c = sines[column], cosines[column]
                if kind == TURN:
                    x, y, z, w = c * x + s * w, c * y + s * z, c * z - s * y, c * w - s * x
                elif kind == TURN + 1:
                    x, y, z, w = c * x - s * z, c * y + s * w, c * z + s * x, c * w - s * y
                elif kind == TURN + 2:
                    x, y, z, w = c * x + s * y, c * y - s * x, c * z + s * w, c * w - s * z
                elif kind < TURN:
                    moves[frame, joint, kind] = rows[frame, column]
            first = ends[joint]
            if frame:  # Angles wrap, so keep each quaternion on the side of the one before.
                was = frame - 1
                along = x * turns[was, joint, 0] + y * turns[was, joint, 1] + z * turns[was, joint, 2]
                if along + w * turns[was, joint, 3] < 0.0:
                    x, y, z, w = -x, -y, -z, -w
            turns[frame, joint, 0], turns[frame, joint, 1] = x, y
            turns[frame, joint, 2], turns[frame, joint, 3] = z, w
