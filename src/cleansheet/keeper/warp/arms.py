"""Putting a palm on the ball: two-bone inverse kinematics with an elbow hint, and a wrist that aims."""

import math

from cleansheet.editing import ik
from cleansheet.editing.crowding import Capsules, clear_elbow
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.warp.momentum import swivel_from
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL

_MOST_TWIST, _MOST_BEND, _MOST_TILT = math.radians(82.0), math.radians(66.0), math.radians(22.0)
_ELBOW = (0.6, -0.8, 0.0)  # Where the left elbow points when the arm is straight ahead: down and out.
_TUCK, _FLARE = 0.9, 0.8
_HANDSHAKE = 0.3  # The forearm's liking for no twist, which decides when the palm could be turned either way.


@kernel
def cup(
    pose: Floats, side: int, centre: Vec, facing: Vec, pocket: Vec, shape: Capsules, floor: float, bend: Vec
) -> float:
    """Lay a palm on the ball at `centre`, turned toward `facing` as far as the wrist allows.

    `pocket` is where a ball on that palm lies in the hand's frame, and `floor` the elbow's least height.
    The elbow goes on from pointing along `bend`, unless that is zero.
    Returns the distance by which the hand falls short.
    """
    arm, hand = h.ARM[side], h.HAND[side]
    chest = body.rotation(pose, h.CHEST)
    line = vec.unit(quat.rotate(quat.inverse(chest), vec.sub(centre, body.position(pose, arm))))
    # The hint is carried round with the arm, so that it is never in line with it and the elbow cannot flip.
    # Standing over a low ball, the elbows go between the knees.
    hips, level = body.position(pose, h.HIPS)[1], 1.0 - abs(quat.rotate(chest, vec.X)[1])
    tuck = vec.smoothstep((hips + 0.15 - centre[1]) / 0.3) * vec.smoothstep(hips / 0.2 - 1.3) * level
    elbow = h.OUTWARD[side] * _ELBOW[0] * (1.0 - _TUCK * tuck), _ELBOW[1], _ELBOW[2]
    hint = quat.rotate(quat.mul(chest, quat.between(vec.Z, line)), elbow)
    # It turns away from the turf well before he lands on it.
    height = body.position(pose, arm)[1]
    hint = hint[0], max(hint[1], min(0.4 - 1.5 * height, 0.0)), hint[2]
    prone = vec.smoothstep(-2.0 * quat.rotate(chest, vec.Z)[1] - 0.6) * vec.smoothstep(2.0 - height / 0.35)
    hint = vec.step(hint, quat.rotate(chest, vec.X), h.OUTWARD[side] * _FLARE * prone)
    # Fingers point up for a high ball, and down for a low one.
    fingers = vec.scale(quat.rotate(chest, vec.Y), vec.clamp(2.5 * line[1] + 0.8, -0.4, 1.0))
    wrist = vec.step(vec.step(centre, facing, pocket[1]), quat.rotate(chest, line), -0.5 * abs(pocket[0]))
    for attempt in range(3):
        ik.reach(pose, arm, wrist)
        # It turns from where it was first, so that it clears things on the side where it already is.
        ik.swing(pose, arm, ik.swivel_angle(pose, arm, hint))
        swivel_from(pose, arm, bend)
        if attempt:  # The first only finds roughly where the wrist goes.
            clear_elbow(pose, shape, side)
            ik.swivel_above(pose, arm, floor)
            swivel_from(pose, arm, bend)
        _aim_hand(pose, side, facing, fingers)
        wrist = vec.sub(centre, quat.rotate(body.rotation(pose, hand), pocket))
    return ik.place(pose, arm, wrist)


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
def _aim_hand(pose: Floats, side: int, facing: Vec, fingers: Vec) -> None:
    """Twist the forearm and bend the wrist to turn a palm toward `facing`, then tilt it toward `fingers`."""
    forearm = h.FOREARM[side]
    plain = quat.mul(body.rotation(pose, forearm - 1), _untwisted(body.local_rotation(pose, forearm)))
    wanted = quat.rotate(quat.inverse(plain), facing)
    twist = math.atan2(-wanted[2], max(-wanted[1], 0.0) + _HANDSHAKE * wanted[0] ** 2 + 0.05)
    half = quat.about(vec.X, 0.5 * vec.clamp(twist, -_MOST_TWIST, _MOST_TWIST))
    bend = quat.about(vec.Z, vec.clamp(math.asin(vec.clamp(wanted[0], -1.0, 1.0)), -_MOST_BEND, _MOST_BEND))
    hand = quat.mul(plain, quat.mul(quat.mul(half, half), bend))
    tilt = _MOST_TILT * h.OUTWARD[side] * quat.rotate(quat.inverse(hand), fingers)[2]
    body.orient(pose, forearm, quat.mul(plain, half))  # The skin needs the twist shared.
    body.orient(pose, forearm + 1, quat.mul(hand, quat.about(PALM_NORMAL, tilt)))
