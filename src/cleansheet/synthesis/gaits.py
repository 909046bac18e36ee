"""How a person walks, runs and back-pedals: the timing of the steps, and how the body is carried over them.

The figures are assumed, for legs of the built-in keeper's length. `procedural_steps` puts the feet down.
"""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.records import assign, scratch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

LEG = 0.905  # m from hip to ankle, for which the figures are given


class Gait(NamedTuple):
    step: float
    """Seconds from one foot's lifting to the other's."""
    swing: float
    """Seconds for which a foot is in the air. If that is longer than a step, he runs."""
    hips: float
    """Their mean height."""
    bob: float
    """How far they go above that."""
    top: float
    """The share of a step at which they are highest."""
    lift: float
    """Of a swinging toe."""
    heel: float
    """Radians by which that foot points down."""
    pitch: float
    """Radians by which he leans forward."""
    arms: float
    """Radians that each swings forward and back."""
    elbow: float
    """Radians of bend."""


_SPEEDS = (0.0, 2.6, 4.5, 7.0)  # m/s of the first rows
_WALK, _BACKPEDAL = range(len(_SPEEDS), len(_SPEEDS) + 2)
_GAITS = frozen(
    [
        Gait(0.23, 0.25, 0.94, 0.010, 0.20, 0.08, 0.4, 0.20, 0.35, 1.35),
        Gait(0.29, 0.34, 0.96, 0.024, 0.08, 0.16, 0.9, 0.14, 0.50, 1.45),
        Gait(0.27, 0.36, 0.955, 0.023, 0.15, 0.28, 1.2, 0.17, 0.72, 1.50),
        Gait(0.225, 0.32, 0.945, 0.015, 0.21, 0.34, 1.4, 0.22, 0.95, 1.50),
        Gait(0.48, 0.41, 0.995, 0.017, 0.42, 0.05, 0.45, 0.03, 0.30, 0.40),
        Gait(0.21, 0.23, 0.94, 0.010, 0.10, 0.09, 0.35, 0.28, -0.35, 1.40),
    ]
)
_COLUMNS = len(Gait._fields)
_ROW = np.dtype((np.float64, (_COLUMNS,)))
_HIP_SWING = 0.13  # rad that the pelvis turns with the legs, for each radian of the arms' swing
_CHEST_SWING = 0.3  # The same of the chest, the other way.
_MOST_TWIST = 0.55  # rad by which the chest stays turned toward the way that he faces
_MOST_GLANCE = 0.7  # and the head, beyond that
_ARMS_BACK = 0.12  # rad behind the trunk about which the arms swing
_ARMS_OUT = 0.33  # rad
_PELVIS = 0.12  # rad that it tips forward under the back, which lets a thigh trail further
_KNEE = 0.6  # rad: any bend, so that each leg knows which way to fold


@kernel
def at(speed: float, walking: float, backward: float) -> Gait:
    """The gait for `speed`, blended toward a walk and a back-pedal by those shares."""
    row, below = scratch(_ROW), 0
    while below < len(_SPEEDS) - 2 and speed > _SPEEDS[below + 1]:
        below += 1
    share = min((speed - _SPEEDS[below]) / (_SPEEDS[below + 1] - _SPEEDS[below]), 1.0)
    for column in range(_COLUMNS):
        value = _GAITS[below, column] + share * (_GAITS[below + 1, column] - _GAITS[below, column])
        value += walking * (_GAITS[_WALK, column] - value)
        row[column] = value + backward * (_GAITS[_BACKPEDAL, column] - value)
    return Gait(row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8], row[9])


@kernel
def carry(
    pose: Floats, gait: Gait, turn: float, swing: float, height: float, weight: float, arms: float
) -> None:
    """Blend a body that faces +Z toward the gait's, whose hips are at `height` and turned by `turn`.

    `swing` runs from -1 to 1 as the left leg comes forward. The `arms` take that share of the blend. The
    legs are left for the feet to place.
    """
    before = scratch(body.BODY_DTYPE)
    assign(before, pose)
    x, y, z = body.position(before, h.HIPS)
    for joint in range(h.BODY):
        offset = x, y + weight * (height - y), z
        if joint != h.HIPS:
            offset = body.seen_from(before, h.PARENTS[joint], body.position(before, joint))
        share = weight * arms if h.SHOULDER[0] <= joint < h.THIGH[0] else weight
        local = quat.slerp(body.local_rotation(before, joint), _local(joint, gait, turn, swing), share)
        body.attach(
            pose, joint, offset, quat.mul(quat.about(vec.Y, turn), local) if joint == h.HIPS else local
        )


@kernel
def twist(joint: int, turn: float) -> float:
    """A joint's part in his hips' `turn`, and in keeping his chest and his head toward what he faces."""
    back = -math.sin(turn) * 1.5  # Running straight away from that, he looks where he is going.
    chest = vec.clamp(back, -_MOST_TWIST, _MOST_TWIST)
    if joint <= h.CHEST:
        return turn if joint == h.HIPS else chest / 3.0
    return 0.5 * vec.clamp(back - chest, -_MOST_GLANCE, _MOST_GLANCE) if joint <= h.HEAD else 0.0


@kernel
def _local(joint: int, gait: Gait, turn: float, swing: float) -> Quat:
    swung = gait.arms * swing
    if joint == h.HIPS:
        return quat.mul(quat.about(vec.Y, -_HIP_SWING * swung), quat.about(vec.X, gait.pitch + _PELVIS))
    if joint <= h.CHEST:
        return quat.from_rotvec((0.03 - _PELVIS / 3.0, twist(joint, turn) + _CHEST_SWING * swung / 3.0, 0.0))
    if joint <= h.HEAD:
        glance = twist(joint, turn) - 0.5 * (_CHEST_SWING - _HIP_SWING) * swung
        return quat.from_rotvec((-0.5 * gait.pitch, glance, 0.0))
    if joint in h.THIGH or joint in h.SHIN:
        return quat.about(vec.X, _KNEE if joint in h.SHIN else -0.5 * _KNEE - gait.pitch)
    out = h.OUTWARD[int(joint >= h.SHOULDER[1])]
    forward = -out * swung
    if joint in h.ARM:
        hanging = quat.about(vec.Z, out * (_ARMS_OUT - 0.5 * math.pi))
        inward = quat.about(vec.Y, -out * 0.2 * max(forward, 0.0))
        return quat.mul(quat.mul(inward, quat.about(vec.X, _ARMS_BACK - forward)), hanging)
    if joint in h.FOREARM:
        return quat.about(vec.Y, -out * (gait.elbow + 0.35 * forward))
    return quat.IDENTITY
