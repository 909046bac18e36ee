"""Reading a pose out of the asset's clips."""

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.records import Flags
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.kinematics import neighbours
from cleansheet.runtime.asset import Asset, Key, Track

PLANTED = np.dtype((np.uint8, (2,)))
"""For `records.scratch`: whether each foot is planted."""


@kernel
def sample(pose: Floats, planted: Flags, asset: Asset, track: Track, time: float) -> tuple[Vec, bool]:
    """Fill in the body and its planted feet at `time`. Returns its centre of mass, and if it flies."""
    first, second, share = neighbours(time * track.fps, track.count)
    a, b, offsets = (
        asset.keys[track.first + first],
        asset.keys[track.first + second],
        asset.header.model.offsets,
    )
    for joint in range(h.BODY):
        offset = _between(a.root, b.root, share) if joint == h.HIPS else vec.at(offsets, joint)
        body.attach(pose, joint, offset, _rotation(a, b, joint, share))
    nearest = b if share >= 0.5 else a
    planted[0], planted[1] = nearest.planted[0], nearest.planted[1]
    return _between(a.centre, b.centre, share), nearest.airborne


@kernel
def _between(a: NDArray[np.float32], b: NDArray[np.float32], share: float) -> Vec:
    return vec.lerp(
        (np.float64(a[0]), np.float64(a[1]), np.float64(a[2])),
        (np.float64(b[0]), np.float64(b[1]), np.float64(b[2])),
        share,
    )


@kernel
def _rotation(a: Key, b: Key, joint: int, share: float) -> Quat:
    """Keys are so close, and their signs so chosen, that the chord between them is as good as the arc."""
    p, q, rest = a.rotations[joint], b.rotations[joint], 1.0 - share
    x, y, z = rest * p[0] + share * q[0], rest * p[1] + share * q[1], rest * p[2] + share * q[2]
    return quat.normalise((x, y, z, rest * p[3] + share * q[3]))
