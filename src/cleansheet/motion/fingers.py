"""Finger poses for a standard skeleton: ready for a ball, and closed on one."""

from functools import lru_cache

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, standard_shape
from cleansheet.motion.skeleton import Skeleton

PAD = 0.016
"""Metres from a finger's bone to the gripping face of its glove, on the built-in keeper."""

_BALL_RADIUS = 0.11  # m: a size 5 football
# Degrees for each of `FINGERS`: its fan toward the thumb, and the bend at each joint of a ready hand.
_FAN = (10.0, 7.0, 1.0, -5.0, -9.0)
_READY = ((10.0, 5.0, 8.0), (8.0, 13.0, 9.0), (9.0, 15.0, 10.0), (11.0, 16.0, 10.0), (12.0, 16.0, 11.0))
_BENDS = np.radians(np.arange(-45.0, 70.0, 0.5))
_CLOSURE = (0.94, 1.0, 1.0)  # The knuckle stops just short, which leaves the next joint something to bend.


def finger_rotations(standard: Skeleton, grip: float) -> Floats:
    """Local rotations (30, 4) of the finger joints of a standard skeleton.

    At `grip` 0 the hand is spread and slightly cupped. At 1 its glove lies on a football that
    touches the middle of the palm.
    """
    if len(standard) != len(h.ROLES):
        raise InputError(f"Fingers need a standard skeleton of {len(h.ROLES)} joints, not {len(standard)}.")
    ready, closed = _poses(standard)
    return quaternions.slerp(ready, closed, require_number("grip", grip, low=0.0, high=1.0))


@lru_cache(maxsize=8)
def _poses(standard: Skeleton) -> Floats:
    palms = standard_shape(standard).palms
    sizes = palms[:, 1] / standard_shape(h.standard_skeleton()).palms[:, 1]
    fingers = []
    for side, finger in np.ndindex(2, len(h.FINGERS)):
        first = h.BODY + 15 * side + 3 * finger
        bones = np.array([*standard.offsets[first + 1 : first + 3], standard.tips[first + 2]])
        ball = palms[side] + _BALL_RADIUS * np.array(PALM_NORMAL) - standard.offsets[first]
        fan = quaternions.from_rotvec((0.0, -h.OUTWARD[side] * np.radians(_FAN[finger]), 0.0))
        reach = _BALL_RADIUS + PAD * float(sizes[side])
        fingers.append([_curl(bones, fan, ball, reach, most) for most in (_READY[finger], (90.0,) * 3)])
    return frozen(np.concatenate(fingers, axis=1))


def _curl(bones: Floats, fan: Floats, ball: Floats, reach: float, most: tuple[float, ...]) -> Floats:
    """Bend each joint in turn by `most` degrees, or until the rest of the finger is `reach` from `ball`."""
    turns = []
    for joint, bone in enumerate(bones):
        hinge = unit(np.cross(bone, PALM_NORMAL))
        first = fan if joint == 0 else quaternions.identity()
        trials = quaternions.multiply(first, quaternions.from_rotvec(_BENDS[:, None] * hinge))
        beyond = np.cumsum(np.repeat(bones[joint:] / 4.0, 4, axis=0), axis=0)
        gaps = np.linalg.norm(quaternions.rotate(trials[:, None], beyond) - ball, axis=2).min(axis=1)
        touching = _BENDS[max(np.logical_and.accumulate(gaps >= reach).sum() - 1, 0)]
        bend = min(touching, _CLOSURE[joint] * touching, np.radians(most[joint]))
        turns.append(quaternions.multiply(first, quaternions.from_rotvec(bend * hinge)))
        ball = quaternions.rotate(quaternions.inverse(turns[-1]), ball) - bone
    return np.array(turns)
