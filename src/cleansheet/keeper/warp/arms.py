"""Putting a palm on the ball: two-bone inverse kinematics with an elbow hint, and a wrist that aims."""

import math

from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL

_MOST_TWIST, _MOST_BEND = math.radians(88.0), math.radians(72.0)
_ELBOW = (0.6, -0.8, 0.0)  # Where the left elbow points when the arm is straight ahead: down and out.
_FINGERS_UP = 0.55  # How much the fingers point up for a high ball, and down for a low one.


@kernel
def cup(pose: Floats, side: int, centre: Vec, facing: Vec, pocket: Vec, floor: float) -> float:
    """Lay a palm on the ball at `centre`, turned toward `facing` as far as the wrist allows.

    `pocket` is where a ball on that palm lies in the hand's frame, and `floor` the elbow's least height.
    Returns the distance by which the hand falls short.
    """
    arm, hand, out = h.ARM[side], h.HAND[side], h.OUTWARD[side]
    chest = body.rotation(pose, h.CHEST)
    line = vec.unit(quat.rotate(quat.inverse(chest), vec.sub(centre, body.position(pose, arm))))
    # The hint is carried round with the arm, so that it is never in line with it and the elbow cannot flip.
    hint = quat.rotate(quat.mul(chest, quat.between(vec.Z, line)), (out * _ELBOW[0], _ELBOW[1], _ELBOW[2]))
    lean = vec.scale(quat.rotate(chest, vec.Y), _FINGERS_UP * vec.clamp(2.5 * line[1] + 0.8, -0.4, 1.0))
    wrist, left = vec.step(centre, facing, pocket[1]), 0.0
    for attempt in range(3):
        ik.reach(pose, arm, wrist)
        ik.swivel(pose, arm, ik.swivel_angle(pose, arm, hint))
        ik.swivel_above(pose, arm, floor)
        forearm = vec.unit(vec.sub(body.position(pose, hand), body.position(pose, arm + 1)))
        _aim_hand(pose, side, quat.align(PALM_NORMAL, (out, 0.0, 0.0), facing, vec.add(forearm, lean)))
        wrist = vec.sub(centre, quat.rotate(body.rotation(pose, hand), pocket))
        if attempt == 2:
            left = ik.place(pose, arm, wrist)
    return left


@kernel
def blend_arm(pose: Floats, side: int, locals_before: tuple[Quat, Quat, Quat], weight: float) -> None:
    """Take an arm back toward the local rotations that it had, until `weight` of the change is left."""
    now = arm_locals(pose, side)
    for bone in range(3):
        joint, before, after = h.ARM[side] + bone, locals_before[bone], now[bone]
        local = quat.slerp(before, after, weight)
        if bone:  # Twist and bend are blended apart, or the elbow would fold sideways on the way.
            twists = quat.twist_angle(before, vec.X), quat.twist_angle(after, vec.X)
            swing = quat.slerp(_untwisted(before), _untwisted(after), weight)
            local = quat.mul(swing, quat.about(vec.X, twists[0] + weight * (twists[1] - twists[0])))
        body.orient(pose, joint, quat.mul(body.rotation(pose, joint - 1), local))


@kernel
def arm_locals(pose: Floats, side: int) -> tuple[Quat, Quat, Quat]:
    arm = h.ARM[side]
    return (
        body.local_rotation(pose, arm),
        body.local_rotation(pose, arm + 1),
        body.local_rotation(pose, arm + 2),
    )


@kernel
def _untwisted(q: Quat) -> Quat:
    return quat.mul(q, quat.about(vec.X, -quat.twist_angle(q, vec.X)))


@kernel
def _aim_hand(pose: Floats, side: int, world: Quat) -> None:
    """Turn a hand toward a world rotation. The forearm takes half of the twist, as the skin needs."""
    forearm = h.FOREARM[side]
    plain = quat.mul(body.rotation(pose, forearm - 1), _untwisted(body.local_rotation(pose, forearm)))
    wanted = quat.mul(quat.inverse(plain), world)
    half = quat.about(vec.X, 0.5 * vec.clamp(quat.twist_angle(wanted, vec.X), -_MOST_TWIST, _MOST_TWIST))
    body.orient(pose, forearm, quat.mul(plain, half))
    bend = quat.limit(_untwisted(wanted), _MOST_BEND)
    body.orient(pose, forearm + 1, quat.mul(quat.mul(plain, bend), quat.mul(half, half)))
