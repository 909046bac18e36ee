"""Inertialization: cut straight to the new motion, and let the difference from the old one die away.

The state is an array (BODY + 1, 2, 3): for each joint an offset to its local rotation and that
offset's velocity, and in the last row the same for the hips' position.
"""

import numpy as np

from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

OFFSET, VELOCITY = range(2)


def new_offsets() -> Floats:
    return np.zeros((h.BODY + 1, 2, 3))


@kernel
def cut(
    offsets: Floats,
    old_before: Floats,
    old: Floats,
    before_dt: float,
    new: Floats,
    new_after: Floats,
    dt: float,
) -> None:
    """Set `offsets` so that the `new` body has the pose and the velocity of the `old` one.

    The old motion was at `old_before` a time `before_dt` earlier, and the new is at `new_after` `dt` later.
    """
    for row in range(h.BODY + 1):
        had = vec.scale(_difference(old, old_before, row), 1.0 / before_dt)
        vec.put(offsets[row], OFFSET, _difference(old, new, row))
        vec.put(offsets[row], VELOCITY, vec.step(had, _difference(new_after, new, row), -1.0 / dt))


@kernel
def blend(pose: Floats, source: Floats, offsets: Floats, half_life: float, dt: float) -> None:
    """Let `offsets` decay for `dt`, and fill `pose` with the body `source` plus what is left of them."""
    moved = springs.follow(offsets[h.BODY], vec.ZERO, half_life, dt)
    for joint in range(h.BODY):
        place = body.position(source, joint)
        offset = vec.add(place, moved) if joint == h.HIPS else body.seen_from(source, h.PARENTS[joint], place)
        turn = quat.from_rotvec(springs.follow(offsets[joint], vec.ZERO, half_life, dt))
        body.attach(pose, joint, offset, quat.normalise(quat.mul(turn, body.local_rotation(source, joint))))


@kernel
def _difference(a: Floats, b: Floats, row: int) -> Vec:
    if row == h.BODY:
        return vec.sub(body.position(a, h.HIPS), body.position(b, h.HIPS))
    return quat.to_rotvec(quat.mul(body.local_rotation(a, row), quat.inverse(body.local_rotation(b, row))))
