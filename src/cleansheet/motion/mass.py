"""Where a standard skeleton's mass is."""

from functools import lru_cache

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

GRAVITY = 9.81  # m/s²

# Men, after de Leva (1996): share of body mass, and the centre's place from the upper end.
_HEAD = (0.0694, 0.500)
_TRUNK = (0.4346, 0.514)
_LIMBS = (
    (h.ARM, 0.0271, 0.577),
    (h.FOREARM, 0.0162, 0.457),
    (h.THIGH, 0.1416, 0.410),
    (h.SHIN, 0.0433, 0.446),
)
_HAND = (0.0061, 0.790)  # wrist to knuckle
_FOOT = (0.0137, 0.442)  # heel to toe tip


@lru_cache(maxsize=8)
def segment_masses(standard: Skeleton) -> Floats:
    """(BODY, 4): the centre of each joint's mass in its own frame, and its share of the body.

    The trunk is taken as a line from the neck to between the hips, so its mass sits at those two ends.
    """
    body = h.without_fingers(standard)
    table = np.zeros((h.BODY, 4))
    table[h.HIPS] = *body.offsets[list(h.THIGH)].mean(axis=0), _TRUNK[0] * _TRUNK[1]
    table[h.CHEST] = *body.offsets[h.NECK], _TRUNK[0] * (1.0 - _TRUNK[1])
    table[h.HEAD] = *(body.tips[h.HEAD] - _HEAD[1] * (body.tips[h.HEAD] + body.offsets[h.HEAD])), _HEAD[0]
    for side in (0, 1):
        for joints, share, centre in _LIMBS:
            table[joints[side]] = *(centre * body.offsets[joints[side] + 1]), share
        table[h.HAND[side]] = *(_HAND[1] * 0.5 * body.tips[h.HAND[side]]), _HAND[0]
        table[h.FOOT[side]] = *(_FOOT[1] * body.offsets[h.TOE[side]]), _FOOT[0]
    table[:, 3] /= table[:, 3].sum()
    return seal(table)


def standard_centre_of_mass(clip: Clip) -> Floats:
    """(frames, 3) for a clip on a standard skeleton."""
    table = segment_masses(clip.skeleton)
    positions, rotations = clip.world_transforms()
    centres = positions[:, : h.BODY] + quaternions.rotate(rotations[:, : h.BODY], table[:, :3])
    return np.asarray(table[:, 3] @ centres)
