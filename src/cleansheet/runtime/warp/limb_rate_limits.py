"""Limit each limb's acceleration and turning, and slide it round the body and the posts.

The clip and the reach say where a limb should be, and both can change their minds from one tick to the
next. The limb itself goes there as fast as muscle can take it, and is left alone wherever it can keep up.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from cleansheet.editing import ground, ik
from cleansheet.editing.self_collision import axis_of
from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.records import Flags, Record, Vector, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.body import BodyField
from cleansheet.motion.shape import PARTS
from cleansheet.runtime.asset import BodyModel
from cleansheet.runtime.warp.limb_obstacles import AXES, LIMBS, pushes

_MIDDLE, _END = range(2)

# All for a tick of 1/60 s.
_MOST_JOLT = 0.075  # m by which a joint's step may change: 270 m/s²
SNATCH = 0.09  # The same, as the hands close on a ball.
_MOST_SWIVEL = 0.2  # rad of an elbow or a knee about the limb's line
_MOST_SLOPE = math.tan(_MOST_SWIVEL)
_MOST_TURN = 0.35  # rad of a wrist or the toes
_SURELY_WITHIN = math.cos(0.25 * _MOST_TURN)  # the w of half that turn
_CATCH_UP = (0.18, 0.008)  # share of its lag that a hand or a foot makes up, and m more
_STRAIGHTENING = 0.25  # the least share of its slack that an arm keeps
_SETTLED = 0.001  # m of correction that are not worth making


class Limb(Record):
    """An arm or a leg as it was last shown."""

    now: Annotated[Floats, 2, 3]
    """Its middle joint and its end."""
    before: Annotated[Floats, 2, 3]
    """The same, a tick earlier."""
    lag: Vector
    """How far the end is from where it should be."""
    bend: Vector
    """The way that the middle joint points, in the trunk's frame."""
    turn: Annotated[Floats, 1, 4]
    """The local rotation of the hand or the toes."""
    slack: float
    """How much further it would reach if it were straight."""


class Trail(Record):
    limbs: Annotated[Sequence[Limb], len(LIMBS)]
    shown: BodyField
    earlier: BodyField
    """All of him, as he was last shown and a tick before."""


@kernel
def remember(trail: Trail, pose: Floats) -> None:
    """Note the limbs as they were shown, before the next tick. Twice over, it leaves them at rest."""
    assign(trail.earlier, trail.shown)
    assign(trail.shown, pose)
    for index, limb in enumerate(LIMBS):
        shown = trail.limbs[index]
        for joint in (_MIDDLE, _END):
            vec.put(shown.before, joint, vec.at(shown.now, joint))
            vec.put(shown.now, joint, body.position(pose, limb + 1 + joint))
        shown.slack = _slack(pose, limb)
        back = quat.inverse(body.rotation(pose, h.PARENTS[limb]))
        vec.store(shown.bend, quat.rotate(back, ik.bend_direction(pose, limb)))
        quat.put(shown.turn, 0, body.local_rotation(pose, _tip(limb)))


@kernel
def last_bend(trail: Trail, pose: Floats, index: int) -> Vec:
    """The way that an elbow or a knee pointed a tick ago, carried along with the trunk."""
    return quat.rotate(body.rotation(pose, h.PARENTS[LIMBS[index]]), vec.of(trail.limbs[index].bend))


@kernel
def swivel_from(pose: Floats, limb: int, bend: Vec) -> bool:
    """Swing a limb back to within a tick's turn of `bend`, unless that is zero. Returns whether it had to."""
    sine, cosine = ik.swivel_toward(pose, limb, bend)
    if abs(sine) <= _MOST_SLOPE * cosine:
        return False
    angle = trig.atan2(sine, cosine)
    ik.swing(pose, limb, angle - math.copysign(_MOST_SWIVEL, angle))
    return True


@kernel
def follow(
    trail: Trail, pose: Floats, model: BodyModel, frame: Floats, planted: Flags, holding: bool
) -> None:
    """Replace the limbs of `pose` by the nearest that real ones can get to in this tick.

    A `planted` foot is not pushed about by a free one, and hands that are `holding` stay on the ball.
    """
    shape, floors, capsules = model.capsules, model.floors, scratch(AXES)
    body.place_capsules(pose, shape.joints, shape.ends, capsules)
    for index in (2, 3, 0, 1):  # Legs first, since the arms must go round them.
        shown, limb, side, leg = trail.limbs[index], LIMBS[index], index % 2, index > 1
        wanted, flat = body.position(pose, limb + 2), body.rotation(pose, limb + 2)
        held, stands = holding and not leg, leg and planted[side] > planted[1 - side]
        moved = not held and _keep_going(shown, pose, limb, last_bend(trail, pose, index))
        for _ in range(1 if held else 4):
            if moved and leg:
                body.orient(pose, limb + 2, flat)
            for part in range(len(PARTS) if moved else 0):
                if limb <= shape.joints[part] <= limb + 2:
                    for end, point in enumerate(axis_of(pose, shape, part)):
                        vec.put(capsules[part], end, point)
            push = (vec.ZERO, vec.ZERO) if stands else pushes(pose, capsules, index, shape.radii, frame)
            if not _give_way(shown, pose, limb, push, floors, held):
                break
            moved = True
        if moved and leg:
            body.orient(pose, limb + 2, flat)
            ground.raise_leg(pose, floors, side)
        elif moved and not held:
            ground.raise_arm(pose, floors, side)
        vec.store(shown.lag, vec.sub(body.position(pose, limb + 2), wanted))
        if leg and _turn_from(pose, _tip(limb), quat.at(shown.turn, 0)):
            # The foot rises while its toes tuck under.
            sunk = max(ground.depth(pose, floors, _tip(limb)), 0.0)
            ik.place(pose, limb, vec.step(body.position(pose, limb + 2), vec.Y, sunk))


@kernel
def attainable(trail: Trail, pose: Floats, snatch: float) -> bool:
    """Whether the arms could be as in `pose` in the tick that is under way, by a jump of `snatch` m."""
    for side in range(2):
        for joint in (_MIDDLE, _END):
            off = vec.sub(body.position(pose, h.FOREARM[side] + joint), _coasting(trail.limbs[side], joint))
            if vec.length(off) > snatch:
                return False
    return True


@kernel
def _keep_going(shown: Limb, pose: Floats, limb: int, bend: Vec) -> bool:
    """Leave a limb some of its lag, and turn it no faster than it can. Returns whether that moved it."""
    lag = _beyond(vec.scale(vec.of(shown.lag), 1.0 - _CATCH_UP[0]), _CATCH_UP[1])
    if lag != vec.ZERO:
        ik.reach(pose, limb, vec.add(body.position(pose, limb + 2), lag))
    moved = lag != vec.ZERO
    if limb in h.ARM:
        short = _STRAIGHTENING * shown.slack - _slack(pose, limb)
        if short > 0.2 * _SETTLED:  # An elbow slows before it locks.
            ik.reach(pose, limb, vec.step(body.position(pose, limb + 2), ik.line(pose, limb), -short))
            moved = True
        moved |= _turn_from(pose, _tip(limb), quat.at(shown.turn, 0))
    return swivel_from(pose, limb, bend) or moved


@kernel
def _slack(pose: Floats, limb: int) -> float:
    return ik.limb_length(pose, limb) - vec.length(
        vec.sub(body.position(pose, limb + 2), body.position(pose, limb))
    )


@kernel
def _turn_from(pose: Floats, joint: int, last: Quat) -> bool:
    """Turn a joint back to within a tick of the local rotation `last`. Returns whether it had to."""
    local = body.local_rotation(pose, joint)
    if abs(quat.mul(local, quat.inverse(last))[3]) > _SURELY_WITHIN:
        return False
    turn = quat.to_rotvec(local)
    excess = _beyond(vec.sub(turn, quat.to_rotvec(last)), _MOST_TURN)
    if excess != vec.ZERO:
        local = quat.from_rotvec(vec.sub(turn, excess))
        body.orient(pose, joint, quat.mul(body.rotation(pose, joint - 1), local))
    return excess != vec.ZERO


@kernel
def _tip(limb: int) -> int:
    """The hand, or the toes."""
    return limb + (2 if limb in h.ARM else 3)


@kernel
def _give_way(
    shown: Limb, pose: Floats, limb: int, push: tuple[Vec, Vec], floors: Floats, held: bool
) -> bool:
    """Move a limb as it is pushed, and toward where it was coasting. Returns whether it had to move."""
    root, was = body.position(pose, limb), (body.position(pose, limb + 1), body.position(pose, limb + 2))
    upper, lower = vec.length(vec.sub(was[_MIDDLE], root)), vec.length(vec.sub(was[_END], was[_MIDDLE]))
    middle, end = vec.add(was[_MIDDLE], push[_MIDDLE]), vec.add(was[_END], push[_END])
    # It brakes a tick before the turf would stop it dead.
    fall, height = shown.now[_END, 1] - was[_END][1], -ground.depth(pose, floors, limb + 2)
    end = vec.step(end, vec.Y, max(0.5 * (fall - height - _MOST_JOLT), 0.0))
    for _ in range(4):
        middle = vec.sub(middle, _beyond(vec.sub(middle, _coasting(shown, _MIDDLE)), _MOST_JOLT))
        end = vec.sub(end, _beyond(vec.sub(end, _coasting(shown, _END)), _MOST_JOLT))
        if vec.length(vec.sub(middle, was[_MIDDLE])) + vec.length(vec.sub(end, was[_END])) < _SETTLED:
            return False
        bone = vec.sub(end, middle)
        middle = vec.step(middle, vec.unit(bone), 0.5 * (vec.length(bone) - lower))
        middle = vec.step(root, vec.unit(vec.sub(middle, root)), upper)
        end = vec.step(middle, vec.unit(vec.sub(end, middle)), lower)
    if not held:
        ik.reach(pose, limb, end)
    # A nearly straight limb gains little by swivelling, and would spin to get it.
    spoke = vec.step(
        vec.reject(vec.sub(middle, root), ik.line(pose, limb)), ik.bend_direction(pose, limb), 0.03
    )
    angle = vec.clamp(ik.swivel_angle(pose, limb, spoke), -_MOST_SWIVEL, _MOST_SWIVEL)
    if held:
        ik.swivel(pose, limb, angle)
    else:
        ik.swing(pose, limb, angle)
    return True


@kernel
def _coasting(shown: Limb, joint: int) -> Vec:
    return vec.lerp(vec.at(shown.before, joint), vec.at(shown.now, joint), 2.0)


@kernel
def _beyond(v: Vec, allowed: float) -> Vec:
    """The part of `v` that is longer than `allowed`."""
    return vec.scale(v, 1.0 - allowed / vec.length(v)) if vec.dot(v, v) > allowed * allowed else vec.ZERO
