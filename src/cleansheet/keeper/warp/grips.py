"""Where the hands go on a ball: to catch it, to parry it, and to carry it.

A *grip* is (2, 2, 3): for each hand, the ball's centre and the way that the palm faces, both in the
chest's frame, so that the hands travel with the body.
"""

import math

from cleansheet.editing import ground, ik
from cleansheet.editing.crowding import Capsules, overlap
from cleansheet.football.ball import RADIUS
from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import nearest_point
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.warp.arms import arm_locals, blend_arm, cup
from cleansheet.keeper.warp.momentum import last_bend
from cleansheet.keeper.warp.room import way_out
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, PARTS

Arms = tuple[Floats, Floats, Capsules]
"""A `Build`'s pockets, floors and capsules."""

CENTRE, FACING = range(2)
_LAST, _TRAVEL = 2, 3  # Rows of a carry, after a spring's two: where the ball was, and how it last moved.

CATCHING, _CARRYING = math.radians(50.0), math.radians(80.0)  # from the back of the ball round to each palm
_LOWEST_PALM, _LOWEST_BALL = 0.075, 0.135  # m
_IN_FRONT = 0.3  # m from the spine
_GIVE = 0.9  # m/s at which the hands yield to a caught ball
_UNLOCKED, _FOLDED = 0.99, 0.5  # shares of an arm's length: the furthest wrist, and the nearest ball
_SLIDE, _NUDGE = 0.35, 0.012  # m: the furthest that a hand slides, and that a held ball is moved at a time
_DRAW_IN = 0.3  # m/s
_GATHER = 0.11  # s, the half-life of bringing it to where it is carried
_MOST_JOLT = 160.0  # m/s²
_CUSHION = 0.03  # s: the ball takes at least this long to halve its height above the turf
_CHEST, _HEAD, _FOREARM, _PALM, _FINGERS, _THIGH = (
    PARTS.index(part) for part in ("chest", "head", "left_forearm", "left_palm", "left_fingers", "left_thigh")
)
_OBSTACLES = (
    _CHEST,
    *(PARTS.index(part) for part in ("pelvis", "belly", "head", "left_thigh", "right_thigh")),
)


@kernel
def shortfalls(pose: Floats, centre: Vec, incoming: Vec, arms: Arms) -> tuple[float, float]:
    """How far each hand would be from catching a ball at `centre`. This moves the arms of `pose`."""
    left, right = 0.0, 0.0
    for side in range(2):
        left, right = (
            right,
            _lay_on(pose, side, centre, _around(pose, side, incoming, CATCHING), arms, vec.ZERO),
        )
    return left, right


@kernel
def aim(
    grip: Floats,
    pose: Floats,
    centre: Vec,
    incoming: Vec,
    lone: int,
    facing: Vec,
    errors: Floats,
    spread: float,
    pockets: Floats,
) -> None:
    """The grip that catches a ball at `centre`, or parries it with the `lone` hand turned to `facing`."""
    back = quat.inverse(body.rotation(pose, h.CHEST))
    for side in range(2):
        target, palm = vec.add(centre, vec.at(errors, side)), _around(pose, side, incoming, spread)
        if side == lone:
            palm = facing
        elif lone >= 0:  # The other hand follows, clear of the one that matters, if it can get near.
            hand, arm = h.HAND[side], h.ARM[side]
            far = vec.smoothstep(
                5.0
                * (vec.length(vec.sub(target, body.position(pose, arm))) / ik.limb_length(pose, arm) - 1.1)
            )
            own = quat.rotate(body.rotation(pose, hand), PALM_NORMAL)
            target = vec.lerp(
                vec.step(target, palm, -0.08), body.point(pose, hand, vec.at(pockets, side)), far
            )
            palm = vec.unit(vec.lerp(palm, own, far))
        x, y, z = body.seen_from(pose, h.CHEST, target)
        # He meets a ball in front of his chest and his face, however late it is.
        over_him = (1.0 - vec.smoothstep((abs(x) - 0.2) / 0.3)) * (1.0 - vec.smoothstep((y - 0.45) / 0.2))
        vec.put(grip[side], CENTRE, (x, y, max(z, _IN_FRONT * over_him)))
        vec.put(grip[side], FACING, quat.rotate(back, palm))


@kernel
def correct(grip: Floats, pose: Floats, wanted: Floats, planned: Floats, most: float) -> None:
    """Move the grip of `pose` by at most `most` metres toward one that is `wanted` for the body `planned`."""
    turn = quat.mul(quat.inverse(body.rotation(pose, h.CHEST)), body.rotation(planned, h.CHEST))
    for side in range(2):
        centre = body.seen_from(pose, h.CHEST, body.point(planned, h.CHEST, vec.at(wanted[side], CENTRE)))
        facing = quat.rotate(turn, vec.at(wanted[side], FACING))
        for row, goal, limit in ((CENTRE, centre, most), (FACING, facing, 2.0 * most)):
            change = vec.sub(goal, vec.at(grip[side], row))
            moved = vec.step(vec.at(grip[side], row), vec.unit(change), min(vec.length(change), limit))
            vec.put(grip[side], row, moved)


@kernel
def take(
    grip: Floats, carry: Floats, pose: Floats, centre: Vec, incoming: Vec, arms: Arms, trail: Floats
) -> None:
    """Close on a ball at `centre`, and start the state `carry` (4, 3) for `carry_on`."""
    back = quat.inverse(body.rotation(pose, h.CHEST))
    vec.put(carry, 1, quat.rotate(back, vec.scale(vec.unit(incoming), _GIVE)))
    carry[_TRAVEL] = math.nan
    for side in range(2):
        hand, arm = h.HAND[side], h.ARM[side]
        # He takes it short of where an elbow would lock.
        wrist = vec.sub(centre, quat.rotate(body.rotation(pose, hand), vec.at(arms[0], side)))
        out = vec.sub(wrist, body.position(pose, arm))
        centre = vec.step(
            centre, vec.unit(out), min(_UNLOCKED * ik.limb_length(pose, arm) - vec.length(out), 0.0)
        )
        vec.put(
            grip[side], FACING, quat.rotate(quat.mul(back, body.rotation(pose, h.HAND[side])), PALM_NORMAL)
        )
    _hold_at(grip, carry, pose, centre, arms, trail)


@kernel
def carry_on(
    grip: Floats, carry: Floats, pose: Floats, arms: Arms, trail: Floats, reach: float, dt: float
) -> None:
    """One tick of holding the ball."""
    _bring_in(grip, carry, pose, arms, reach, dt)
    apply(pose, grip, 1.0, arms, trail, False)
    _make_room(grip, carry, pose, arms, trail)


@kernel
def _bring_in(grip: Floats, carry: Floats, pose: Floats, arms: Arms, reach: float, dt: float) -> None:
    """Move a held ball toward where the clip has its hands, or toward the chest if they are apart."""
    pockets, _, (joints, ends, radii) = arms
    left = body.point(pose, h.HAND[0], (pockets[0, 0], 0.0, 0.0))
    right = body.point(pose, h.HAND[1], (pockets[1, 0], 0.0, 0.0))
    shoulders = vec.lerp(body.position(pose, h.ARM[0]), body.position(pose, h.ARM[1]), 0.5)
    # Lying on his front there is no room at his chest, and he keeps the ball beyond his head.
    prone = vec.smoothstep(-2.0 * quat.rotate(body.rotation(pose, h.CHEST), vec.Z)[1] - 0.6)
    prone *= vec.smoothstep(2.2 - shoulders[1] / (0.45 * reach))
    hug = vec.lerp((0.0, -0.02, radii[_CHEST] + RADIUS + 0.05), (0.0, 1.1 * reach, 0.15), prone)
    apart = max(vec.smoothstep((vec.length(vec.sub(left, right)) / reach - 0.7) / 0.5), prone)
    x, y, z = vec.lerp(body.seen_from(pose, h.CHEST, vec.lerp(left, right, 0.5)), hug, apart)
    # Off his feet he keeps it up at his chest, where a knee that he draws in cannot meet his arms.
    y += max(hug[1] - y, 0.0) * (1.0 - prone) * vec.smoothstep(3.0 - pose[h.HIPS, 5] / (0.35 * reach))
    # A ball that was caught at full stretch comes in gently, or the elbows would snap.
    stretch = vec.length(vec.sub(body.point(pose, h.CHEST, vec.at(carry, 0)), shoulders))
    furthest = max(1.05 * reach, stretch - _DRAW_IN * dt)
    centre = body.point(pose, h.CHEST, springs.follow(carry, (x, y, max(z, 0.15)), _GATHER, dt))
    last = vec.at(carry, _LAST)
    if not math.isnan(carry[_TRAVEL, 0]):  # The arms soak up a jolt of the chest.
        coasting = vec.add(last, vec.at(carry, _TRAVEL))
        jolt = vec.sub(centre, coasting)
        centre = vec.step(coasting, vec.unit(jolt), min(vec.length(jolt), _MOST_JOLT * dt * dt))
    lowest = _LOWEST_BALL + (last[1] - _LOWEST_BALL) * 0.5 ** (dt / _CUSHION)
    for _ in range(2):
        out = vec.sub(centre, shoulders)
        centre = vec.step(shoulders, vec.unit(out), min(vec.length(out), furthest))
        for arm in h.ARM:
            out = vec.sub(centre, body.position(pose, arm))
            centre = vec.step(centre, vec.unit(out), max(_FOLDED * reach - vec.length(out), 0.0))
        for part in _OBSTACLES:
            start = body.point(pose, joints[part], vec.at(ends[part], 0))
            end = body.point(pose, joints[part], vec.at(ends[part], 1))
            out = vec.sub(centre, nearest_point(centre, start, end))
            centre = vec.step(centre, vec.unit(out), max(radii[part] + RADIUS + 0.02 - vec.length(out), 0.0))
        centre = centre[0], max(centre[1], lowest), centre[2]
    vec.put(carry, 0, body.seen_from(pose, h.CHEST, centre))
    vec.put(carry, _TRAVEL, vec.sub(centre, last))
    vec.put(carry, _LAST, centre)
    back = quat.inverse(body.rotation(pose, h.CHEST))
    for side in range(2):
        # The lower hand slides behind the ball well before the ball comes down on the turf.
        wanted = _below(_around(pose, side, vec.sub(shoulders, centre), _CARRYING), centre[1] + 0.2)
        turned = vec.lerp(vec.at(grip[side], FACING), quat.rotate(back, wanted), min(8.0 * dt, 1.0))
        vec.put(grip[side], CENTRE, vec.at(carry, 0))
        vec.put(grip[side], FACING, vec.unit(turned))


@kernel
def _make_room(grip: Floats, carry: Floats, pose: Floats, arms: Arms, trail: Floats) -> None:
    """Move a held ball on, if his forearms are in his thighs, or his hands in his face or the turf."""
    for _ in range(5):
        push, fingers = vec.ZERO, vec.ZERO
        for side in range(2):
            push = vec.add(push, overlap(pose, arms[2], _FOREARM + side, _THIGH + side))
            sunk = max(
                ground.depth(pose, arms[1], h.HAND[side]) - arms[1][h.HAND[side], 3],
                -pose[h.FOREARM[side], 5],
            )
            for part in (_PALM, _FINGERS):
                fingers = vec.add(fingers, overlap(pose, arms[2], part + side, _HEAD))
            fingers = vec.step(fingers, vec.Y, max(sunk, 0.0))
        if push == vec.ZERO and fingers == vec.ZERO:
            return
        away = vec.unit(vec.reject(quat.rotate(body.rotation(pose, h.HIPS), vec.Z), vec.Y))
        push = vec.step(vec.scale(push, 0.5), away, 0.6 * vec.length(push))
        push = vec.step(push, fingers, 0.7)
        centre = vec.step(vec.at(carry, _LAST), vec.unit(push), min(vec.length(push), _NUDGE))
        _hold_at(grip, carry, pose, centre, arms, trail)


@kernel
def _hold_at(grip: Floats, carry: Floats, pose: Floats, centre: Vec, arms: Arms, trail: Floats) -> None:
    vec.put(carry, _LAST, centre)
    for rows in (carry, grip[0], grip[1]):
        vec.put(rows, CENTRE, body.seen_from(pose, h.CHEST, centre))
    apply(pose, grip, 1.0, arms, trail, False)


@kernel
def apply(pose: Floats, grip: Floats, weight: float, arms: Arms, trail: Floats, open_hands: bool) -> None:
    """Blend the arms of `pose` onto a grip by `weight`."""
    for side in range(2):
        x, y, z = body.point(pose, h.CHEST, vec.at(grip[side], CENTRE))
        # A hand that meets the turf slides out along it, or he would come down on his own arm.
        centre = vec.step((x, max(y, RADIUS), z), way_out(pose, side), vec.clamp(RADIUS - y, 0.0, _SLIDE))
        facing = quat.rotate(body.rotation(pose, h.CHEST), vec.unit(vec.at(grip[side], FACING)))
        before = arm_locals(pose, side)
        bend = last_bend(trail, pose, side) if weight == 1.0 else vec.ZERO
        _lay_on(pose, side, centre, facing, arms, bend)
        if weight < 1.0:
            blend_arm(pose, side, before, weight)
        if open_hands:
            ground.raise_arm(pose, arms[1], side)


@kernel
def _lay_on(pose: Floats, side: int, centre: Vec, facing: Vec, arms: Arms, bend: Vec) -> float:
    pockets, floors, shape = arms
    facing = _below(facing, (centre[1] - _LOWEST_PALM) / RADIUS)
    return cup(pose, side, centre, facing, vec.at(pockets, side), shape, floors[h.FOREARM[side], 3], bend)


@kernel
def _around(pose: Floats, side: int, behind: Vec, angle: float) -> Vec:
    """The way that a palm faces when it is `angle` round from the side of the ball toward `behind`."""
    behind = vec.unit(behind)
    across = vec.unit(vec.reject(quat.rotate(body.rotation(pose, h.CHEST), vec.X), behind))
    return vec.step(vec.scale(behind, -math.cos(angle)), across, -h.OUTWARD[side] * math.sin(angle))


@kernel
def _below(facing: Vec, most: float) -> Vec:
    """`facing`, slid round the ball until its upward part is at most `most`: a palm under it lies on turf."""
    if facing[1] <= most:
        return facing
    return vec.step((0.0, most, 0.0), vec.unit((facing[0], 0.0, facing[2])), math.sqrt(1.0 - most * most))
