"""Limbs that have weight and take up room.

The clip and the reach say where a limb should be, and both can change their minds from one tick to the
next. The limb itself goes there as fast as muscle can take it, and round whatever is in the way. It is
left alone wherever it can keep up. A *trail* (4, rows, 3) is what the arms and legs remember.
"""

import math

import numpy as np

from cleansheet.editing import ground, ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.warp.room import LIMBS, Room, pushes
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

# Rows of a trail.
_NOW, _BEFORE = 0, 2  # two each: the middle joint and the end
_LAG = 4  # how far the end is from where it should be
_BEND = 5  # the way that the middle joint points, as the trunk sees it
_TURN = 6  # the rotation vector of the hand or the toes
_SLACK = 7
_MIDDLE, _END = range(2)

# All for a tick of 1/60 s.
_MOST_JOLT = 0.075  # m by which a joint's step may change: 270 m/s²
_SNATCH = 0.09  # The same, as the hands close on a ball.
_MOST_SWIVEL, _MOST_TURN = (
    0.2,
    0.35,
)  # rad of an elbow or a knee about the limb's line, and of a wrist or toes
_CATCH_UP = (0.18, 0.008)  # share of its lag that a hand or a foot makes up, and m more
_STRAIGHTENING = 0.25  # the least share of its slack that an arm keeps
_SETTLED = 0.001  # m


def new_trail(pose: Floats) -> Floats:
    """Of limbs at rest in `pose`."""
    trail = np.zeros((len(LIMBS), _SLACK + 1, 3))
    remember(trail, pose)
    remember(trail, pose)
    return trail


@kernel
def remember(trail: Floats, pose: Floats) -> None:
    """Note the limbs as they were shown, before the next tick."""
    for index, limb in enumerate(LIMBS):
        rows = trail[index]
        for joint in (_MIDDLE, _END):
            vec.put(rows, _BEFORE + joint, vec.at(rows, _NOW + joint))
            vec.put(rows, _NOW + joint, body.position(pose, limb + 1 + joint))
        rows[_SLACK, 0] = _slack(pose, limb)
        back = quat.inverse(body.rotation(pose, h.PARENTS[limb]))
        vec.put(rows, _BEND, quat.rotate(back, ik.bend_direction(pose, limb)))
        vec.put(rows, _TURN, quat.to_rotvec(body.local_rotation(pose, _tip(limb))))


@kernel
def last_bend(trail: Floats, pose: Floats, index: int) -> Vec:
    """The way that an elbow or a knee pointed a tick ago, carried along with the trunk."""
    return quat.rotate(body.rotation(pose, h.PARENTS[LIMBS[index]]), vec.at(trail[index], _BEND))


@kernel
def swivel_from(pose: Floats, limb: int, bend: Vec) -> bool:
    """Swing a limb back to within a tick's turn of `bend`, unless that is zero. Returns whether it had to."""
    angle = ik.swivel_angle(pose, limb, bend)
    if abs(angle) > _MOST_SWIVEL:
        ik.swing(pose, limb, angle - math.copysign(_MOST_SWIVEL, angle))
    return abs(angle) > _MOST_SWIVEL


@kernel
def follow(trail: Floats, pose: Floats, room: Room, planted: Bools, holding: bool) -> None:
    """Replace the limbs of `pose` by the nearest that real ones can get to in this tick.

    A `planted` foot is not pushed about by a free one, and hands that are `holding` stay on the ball.
    """
    (joints, ends, _), floors, _ = room
    capsules = np.empty_like(ends)
    body.place_capsules(pose, joints, ends, capsules)
    for index in (2, 3, 0, 1):  # Legs first, since the arms must go round them.
        rows, limb, side, leg = trail[index], LIMBS[index], index % 2, index > 1
        wanted, flat = body.position(pose, limb + 2), body.rotation(pose, limb + 2)
        held, stands = holding and not leg, leg and planted[side] and not planted[1 - side]
        moved = not held and _keep_going(rows, pose, limb, last_bend(trail, pose, index))
        for _ in range(1 if held else 4):
            if moved and leg:
                body.orient(pose, limb + 2, flat)
            if moved:
                body.place_capsules(pose, joints, ends, capsules)
            push = (vec.ZERO, vec.ZERO) if stands else pushes(pose, capsules, index, room)
            if not _give_way(rows, pose, limb, push, floors, held):
                break
            moved = True
        if moved and leg:
            body.orient(pose, limb + 2, flat)
            ground.raise_leg(pose, floors, side)
        elif moved and not held:
            ground.raise_arm(pose, floors, side)
        vec.put(rows, _LAG, vec.sub(body.position(pose, limb + 2), wanted))
        if leg and _turn_from(pose, _tip(limb), vec.at(rows, _TURN)):
            # The foot rises while its toes tuck under.
            sunk = max(ground.depth(pose, floors, _tip(limb)), 0.0)
            ik.place(pose, limb, vec.step(body.position(pose, limb + 2), vec.Y, sunk))


@kernel
def attainable(trail: Floats, pose: Floats) -> bool:
    """Whether the arms could be as in `pose` in the tick that is under way."""
    for side in range(2):
        for joint in (_MIDDLE, _END):
            off = vec.sub(body.position(pose, h.FOREARM[side] + joint), _coasting(trail[side], joint))
            if vec.length(off) > _SNATCH:
                return False
    return True


@kernel
def _keep_going(rows: Floats, pose: Floats, limb: int, bend: Vec) -> bool:
    """Leave a limb some of its lag, and turn it no faster than it can. Returns whether that moved it."""
    lag = _beyond(vec.scale(vec.at(rows, _LAG), 1.0 - _CATCH_UP[0]), _CATCH_UP[1])
    if lag != vec.ZERO:
        ik.reach(pose, limb, vec.add(body.position(pose, limb + 2), lag))
    moved = lag != vec.ZERO
    if limb in h.ARM:
        short = _STRAIGHTENING * rows[_SLACK, 0] - _slack(pose, limb)
        if short > 0.2 * _SETTLED:  # An elbow slows before it locks.
            ik.reach(pose, limb, vec.step(body.position(pose, limb + 2), ik.line(pose, limb), -short))
            moved = True
        moved |= _turn_from(pose, _tip(limb), vec.at(rows, _TURN))
    return swivel_from(pose, limb, bend) or moved


@kernel
def _slack(pose: Floats, limb: int) -> float:
    """How much further a limb would reach if it were straight."""
    return ik.limb_length(pose, limb) - vec.length(
        vec.sub(body.position(pose, limb + 2), body.position(pose, limb))
    )


@kernel
def _turn_from(pose: Floats, joint: int, last: Vec) -> bool:
    """Turn a joint back to within a tick of the rotation vector `last`. Returns whether it had to."""
    turn = quat.to_rotvec(body.local_rotation(pose, joint))
    excess = _beyond(vec.sub(turn, last), _MOST_TURN)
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
    rows: Floats, pose: Floats, limb: int, push: tuple[Vec, Vec], floors: Floats, held: bool
) -> bool:
    """Move a limb as it is pushed, and toward where it was coasting. Returns whether it had to move."""
    root, was = body.position(pose, limb), (body.position(pose, limb + 1), body.position(pose, limb + 2))
    upper, lower = vec.length(vec.sub(was[_MIDDLE], root)), vec.length(vec.sub(was[_END], was[_MIDDLE]))
    middle, end = vec.add(was[_MIDDLE], push[_MIDDLE]), vec.add(was[_END], push[_END])
    # It brakes a tick before the turf would stop it dead.
    fall, height = rows[_NOW + _END, 1] - was[_END][1], -ground.depth(pose, floors, limb + 2)
    end = vec.step(end, vec.Y, max(0.5 * (fall - height - _MOST_JOLT), 0.0))
    for _ in range(4):
        middle = vec.sub(middle, _beyond(vec.sub(middle, _coasting(rows, _MIDDLE)), _MOST_JOLT))
        end = vec.sub(end, _beyond(vec.sub(end, _coasting(rows, _END)), _MOST_JOLT))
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
def _coasting(rows: Floats, joint: int) -> Vec:
    return vec.lerp(vec.at(rows, _BEFORE + joint), vec.at(rows, _NOW + joint), 2.0)


@kernel
def _beyond(v: Vec, allowed: float) -> Vec:
    """The part of `v` that is longer than `allowed`."""
    size = vec.length(v)
    return vec.scale(v, 1.0 - allowed / size) if size > allowed else vec.ZERO
