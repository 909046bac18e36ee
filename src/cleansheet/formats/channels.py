"""From columns of positions and Euler angles to translations and quaternions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel

MOVE, TURN, IGNORED = 0, 3, 6
"""A channel's kind is `MOVE` or `TURN` plus its axis (0 to 2), or `IGNORED`."""

Channel = tuple[int, int]
"""A column and its kind."""

_BATCH = 8  # Numbers in the widest vector register.
# Taylor series, highest power first. Up to a quarter turn their error is below 1e-11.
_SINE = tuple((-1.0) ** n / math.factorial(2 * n + 1) for n in range(7, -1, -1))
_COSINE = tuple((-1.0) ** n / math.factorial(2 * n) for n in range(8, -1, -1))


def translations(
    rows: Floats, channels: Sequence[Sequence[Channel]], offsets: Floats, size: float = 1.0
) -> Floats:
    """(frames, joints, 3) from `rows` (frames, columns), times `size`. A joint's moves replace its offset."""
    moves = [(at, 3 * joint + kind) for joint, own in enumerate(channels) for at, kind in own if kind < TURN]
    out, layout = np.empty((len(rows), len(offsets), 3)), np.array(moves, np.uint64).reshape(-1, 2)
    _move(np.ascontiguousarray(rows), layout, size * offsets.ravel(), size, out.reshape(len(rows), -1))
    return out


def rotations(rows: Floats, channels: Sequence[Sequence[Channel]]) -> Floats:
    """(frames, joints, 4). A joint's turns are degrees about different axes, and multiply as listed."""
    turns: list[int] = []
    for listed in channels:
        columns = {kind - TURN: column for column, kind in listed if TURN <= kind < IGNORED}
        if len(columns) < 3:
            columns |= {axis: -1 for axis in range(3) if axis not in columns}
        turns += *columns.values(), *columns
    out, layout = np.empty((len(rows), len(channels), 4)), np.array(turns, np.int64).reshape(-1, 6).T.copy()
    _turn(np.ascontiguousarray(rows), layout[:3], layout[3:], out.reshape(len(rows), -1))
    return out


@kernel
def _move(rows: Floats, moves: NDArray[np.uint64], offsets: Floats, size: float, out: Floats) -> None:
    """Each row of `moves` is a column of `rows`, and the column of `out` that it fills."""
    for frame in range(len(rows)):
        for column in range(len(offsets)):
            out[frame, column] = offsets[column]
        for move in range(len(moves)):
            out[frame, moves[move, 1]] = size * rows[frame, moves[move, 0]]


@kernel
def _half_angle(degrees: float) -> tuple[float, float]:
    """The sine and cosine of half of an angle, wrapped to ±180°. Unlike `math.sin`, this is vectorised."""
    x = (degrees - 360.0 * np.rint(degrees * (1.0 / 360.0))) * (math.pi / 360.0)
    sine, cosine = _SINE[0], _COSINE[0]
    for term in range(1, len(_SINE)):
        sine = _multiply_add(sine, x * x, _SINE[term])
    for term in range(1, len(_COSINE)):
        cosine = _multiply_add(cosine, x * x, _COSINE[term])
    return sine * x, cosine


@intrinsic  # type: ignore[untyped-decorator]
def _multiply_add(context: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, as one instruction on a processor that has it."""

    def fuse(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[:2], flags=["contract"])
        return builder.fadd(product, arguments[2], flags=["contract"])

    return a(a, b, c), fuse


@kernel
def _turn(rows: Floats, columns: Ints, axes: Ints, out: Floats) -> None:
    """`columns` (3, joints) says where each joint's angles are, or -1, and `axes` what they turn about.

    Each step is a plain loop over the joints, padded to a round number, so that the compiler vectorises it.
    """
    joints = axes.shape[1]
    room = -(-joints // _BATCH) * _BATCH
    angles, last, order = np.zeros(3 * room + 1), np.zeros(4 * room), np.zeros((3, room), np.int64)
    sines, cosines = np.empty(3 * room), np.empty(3 * room)
    slots = np.full(rows.shape[1], 3 * room, np.uint64)  # What is no angle goes to a spare place.
    for joint in range(joints):
        for turn in range(3):
            if columns[turn, joint] >= 0:
                slots[columns[turn, joint]] = turn * room + joint
        order[0, joint], order[1, joint] = axes[0, joint], axes[1, joint]
        order[2, joint] = 1 if (axes[0, joint] + 1) % 3 == axes[1, joint] else -1
    for frame in range(len(rows)):
        for column in range(len(slots)):
            angles[slots[column]] = rows[frame, column]
        for slot in range(3 * room):
            sines[slot], cosines[slot] = _half_angle(angles[slot])
        for joint in range(room):
            sa, sb, sine = sines[joint], sines[room + joint], sines[2 * room + joint]
            ca, cb, cosine = cosines[joint], cosines[room + joint], cosines[2 * room + joint]
            # The product of three turns about different axes. `hand` is 1 if they go x, y, z in a circle.
            first, second, hand = order[0, joint], order[1, joint], float(order[2, joint])
            cc, cs, sc, ss, handed = ca * cb, ca * sb, sa * cb, sa * sb, hand * sine
            i, j = sc * cosine + cs * handed, cs * cosine - sc * handed
            k, w = cc * sine + ss * hand * cosine, cc * cosine - ss * handed
            x = i if first == 0 else j if second == 0 else k
            y = i if first == 1 else j if second == 1 else k
            z = i if first == 2 else j if second == 2 else k
            # Angles wrap, so keep each quaternion on the side of the one before.
            at = 4 * joint
            side = (
                -1.0 if x * last[at] + y * last[at + 1] + z * last[at + 2] + w * last[at + 3] < 0.0 else 1.0
            )
            last[at], last[at + 1], last[at + 2], last[at + 3] = side * x, side * y, side * z, side * w
        for place in range(4 * joints):
            out[frame, place] = last[place]
