"""Putting a palm on the ball: two-bone inverse kinematics with an elbow hint, and a wrist that aims."""

import math

from cleansheet.editing import ik
from cleansheet.editing.self_collision import clear_elbow
from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL
from cleansheet.runtime.asset import BodyModel
from cleansheet.runtime.warp.limb_rate_limits import swivel_from

_MOST_TWIST = math.radians(82.0)  # of the forearm
_MOST_BEND = math.sin(math.radians(66.0))  # of the wrist, toward the palm or the back of the hand
_MOST_TILT = math.radians(22.0)  # of the wrist, toward the thumb or away
_ELBOW = (0.6, -0.8, 0.0)  # Where the left elbow points when the arm is straight ahead: down and out.
_TUCK = 0.9  # share by which the elbows come in over a low ball
_FLARE = 0.8  # how far they go out when he lies on his front
_NEAR_ENOUGH = 0.01  # m that the wrist may still have to go, with no need to aim the palm again
_HANDSHAKE = 0.3  # The forearm's liking for no twist, which decides when the palm could be turned either way.


@kernel
def cup(pose: Floats, model: BodyModel, side: int, centre: Vec, facing: Vec, bend: Vec, guess: Vec) -> float:
    """Lay a palm on the ball at `centre`, turned toward `facing` as far as the wrist allows.

    The elbow goes on from pointing along `bend`, and the wrist starts at `guess` from the ball. Either may be
    zero, for unknown.
    Returns the distance by which the hand falls short.
    """
    arm, hand, pocket = h.ARM[side], h.HAND[side], vec.at(model.pockets, side)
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
    wrist = wrist if guess == vec.ZERO else vec.add(centre, guess)
    for attempt in range(int(guess != vec.ZERO), 3):
        if attempt > 1 and vec.distance(wrist, body.position(pose, hand)) < _NEAR_ENOUGH:
            break
        ik.reach(pose, arm, wrist)
        # It turns from where it was first, so that it clears things on the side where it already is.
        sine, cosine = ik.swivel_toward(pose, arm, hint)
        body.turn(pose, arm, quat.toward(ik.line(pose, arm), sine, cosine))
        swivel_from(pose, arm, bend)
        if attempt:  # The first only finds roughly where the wrist goes.
            elbow = body.position(pose, arm + 1)
            clear_elbow(pose, model.capsules, side)
            ik.swivel_above(pose, arm, model.floors[h.FOREARM[side], 3])
            if body.position(pose, arm + 1) != elbow:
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
            swing = quat.slerp(quat.swing_of(before, vec.X), quat.swing_of(after, vec.X), weight)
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
def _aim_hand(pose: Floats, side: int, facing: Vec, fingers: Vec) -> None:
    """Twist the forearm and bend the wrist to turn a palm toward `facing`, then tilt it toward `fingers`."""
    forearm = h.FOREARM[side]
    plain = quat.mul(
        body.rotation(pose, forearm - 1), quat.swing_of(body.local_rotation(pose, forearm), vec.X)
    )
    wanted = quat.rotate(quat.inverse(plain), facing)
    twist = trig.atan2(-wanted[2], max(-wanted[1], 0.0) + _HANDSHAKE * wanted[0] ** 2 + 0.05)
    half = quat.about(vec.X, 0.5 * vec.clamp(twist, -_MOST_TWIST, _MOST_TWIST))
    sine = vec.clamp(wanted[0], -_MOST_BEND, _MOST_BEND)
    bend = quat.toward(vec.Z, sine, math.sqrt(1.0 - sine * sine))
    hand = quat.mul(plain, quat.mul(quat.mul(half, half), bend))
    tilt = _MOST_TILT * h.OUTWARD[side] * quat.rotate(quat.inverse(hand), fingers)[2]
    # The skin needs the twist shared. The wrist lies on the forearm's axis, and so stays where it is.
    quat.put(pose, forearm, quat.normalise(quat.mul(plain, half)))
    quat.put(pose, forearm + 1, quat.normalise(quat.mul(hand, quat.about(PALM_NORMAL, tilt))))
