"""From columns of positions and Euler angles to translations and quaternions."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel

MOVE, TURN, IGNORED = 0, 3, 6
"""A channel's kind is `MOVE` or `TURN` plus its axis (0 to 2), or `IGNORED`."""

Channel = tuple[int, int]
"""A column and its kind."""

# Taylor series, highest power first. Up to a quarter turn their error is below 1e-11.
_SINE = tuple((-1.0) ** n / math.factorial(2 * n + 1) for n in range(7, -1, -1))
_COSINE = tuple((-1.0) ** n / math.factorial(2 * n) for n in range(8, -1, -1))


def poses(rows: Floats, channels: Sequence[Sequence[Channel]], offsets: Floats) -> tuple[Floats, Floats]:
    """Translations (frames, joints, 3) and rotations (frames, joints, 4) from `rows` (frames, columns).

    A joint's turns are in degrees, about different axes, and multiply in the order listed. Its moves
    replace its offset.
    """
    turns, moves = [], []
    for joint, listed in enumerate(channels):
        columns = {kind - TURN: column for column, kind in listed if TURN <= kind < IGNORED}
        columns |= {axis: rows.shape[1] for axis in range(3) if axis not in columns}  # An angle of zero.
        turns.append([*columns.values(), *columns])
        moves += [(column, 3 * joint + kind) for column, kind in listed if kind < TURN]
    translations, rotations = np.empty((len(rows), len(offsets), 3)), np.empty((len(rows), len(offsets), 4))
    translations[:] = offsets
    sources, targets = np.array(moves, np.int64).reshape(-1, 2).T
    translations.reshape(len(rows), -1)[:, targets] = rows[:, sources]
    _fill(np.ascontiguousarray(rows), np.array(turns, np.uint64), rotations)
    return translations, rotations


@kernel
def _half_angles(degrees: Floats, sines: Floats, cosines: Floats) -> None:
    """Sines and cosines of half of each angle, wrapped to ±180°.

    Unlike calls to `math.sin`, this loop is vectorised, and it would otherwise be half of a file's load time.
    """
    for i in range(len(degrees)):
        x = (degrees[i] - 360.0 * np.rint(degrees[i] * (1.0 / 360.0))) * (math.pi / 360.0)
        sine, cosine = 0.0, 0.0
        for term in range(len(_SINE)):
            sine = sine * (x * x) + _SINE[term]
        for term in range(len(_COSINE)):
            cosine = cosine * (x * x) + _COSINE[term]
        sines[i], cosines[i] = sine * x, cosine


@kernel
def _fill(rows: Floats, joints: NDArray[np.uint64], out: Floats) -> None:
    """Each row of `joints` is three columns, then their axes."""
    sines, cosines = np.zeros(rows.shape[1] + 1), np.ones(rows.shape[1] + 1)
    hands = np.array([1.0 if (row[3] + 1) % 3 == row[4] else -1.0 for row in joints])
    last = np.zeros((len(joints), 4))
    for frame in range(len(rows)):
        _half_angles(rows[frame], sines, cosines)
        for joint in range(len(joints)):
            a, b, c = joints[joint, 0], joints[joint, 1], joints[joint, 2]
            # The product of three turns about different axes. `hands` is 1 if they go x, y, z in a circle.
            cc, cs = cosines[a] * cosines[b], cosines[a] * sines[b]
            sc, ss = sines[a] * cosines[b], sines[a] * sines[b]
            cosine, sine, handed = cosines[c], sines[c], hands[joint] * sines[c]
            i, j = sc * cosine + cs * handed, cs * cosine - sc * handed
            k, w = cc * sine + ss * hands[joint] * cosine, cc * cosine - ss * handed
            # Angles wrap, so keep each quaternion on the side of the one before.
            if i * last[joint, 0] + j * last[joint, 1] + k * last[joint, 2] + w * last[joint, 3] < 0.0:
                i, j, k, w = -i, -j, -k, -w
            last[joint, 0], last[joint, 1], last[joint, 2], last[joint, 3] = i, j, k, w
            out[frame, joint, joints[joint, 3]], out[frame, joint, joints[joint, 4]] = i, j
            out[frame, joint, joints[joint, 5]], out[frame, joint, 3] = k, w
