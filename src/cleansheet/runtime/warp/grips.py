"""Where the hands go on a ball: to catch it, to parry it, and to carry it."""

import math
from typing import Annotated

import numpy as np

from cleansheet.editing import ground, ik
from cleansheet.editing.self_collision import axis_of, overlap
from cleansheet.football.ball import RADIUS
from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector, assign, scratch
from cleansheet.geometry.segments import nearest_point
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, PARTS
from cleansheet.runtime.asset import BodyModel
from cleansheet.runtime.warp.arms import arm_locals, blend_arm, cup
from cleansheet.runtime.warp.limb_obstacles import way_out
from cleansheet.runtime.warp.limb_rate_limits import Trail, last_bend

ERRORS = np.dtype((np.float64, (2, 3)))
"""For `records.scratch`: by how much each hand misses its target."""
CATCHING = math.radians(50.0)  # from the back of the ball round to each palm
_CARRYING = math.radians(80.0)  # the same, once he has it
_LOWEST_PALM = 0.075  # m above the turf
_LOWEST_BALL = 0.135  # m, of a held ball's centre
_IN_FRONT = 0.3  # m from the spine
_NOT_UNDER_HIM = 0.46  # The same, for an arm that is between him and the turf.
_OUT_OF_THE_WAY = 0.16  # m further back that a hand keeps, if the other is to turn the ball toward it
_GIVE = 0.9  # m/s at which the hands yield to a caught ball
_UNLOCKED = 0.99  # share of an arm's length: the furthest wrist
_FOLDED = 0.5  # and the nearest ball
_SLIDE = 0.35  # m: the furthest that a hand slides along the turf
_ROOM = RADIUS + 0.02  # m between a held ball's centre and his body
_NUDGE = 0.012  # m that a held ball is moved at a time
_DRAW_IN = 0.3  # m/s at which a ball at full stretch comes in
_GATHER = 0.11  # s, the half-life of bringing it to where it is carried
_MOST_JOLT = 160.0  # m/s² of a held ball
_CUSHION = 0.03  # s: the ball takes at least this long to halve its height above the turf
_CHEST, _HEAD, _FOREARM, _PALM, _FINGERS, _THIGH = (
    PARTS.index(part) for part in ("chest", "head", "left_forearm", "left_palm", "left_fingers", "left_thigh")
)
_OBSTACLES = (
    _CHEST,
    *(PARTS.index(part) for part in ("pelvis", "belly", "head", "left_thigh", "right_thigh")),
)


class Grip(Record):
    """For each hand, in the chest's frame, so that the hands travel with the body."""

    centres: Annotated[Floats, 2, 3]
    """Of the ball."""
    facings: Annotated[Floats, 2, 3]
    """The way that the palm faces."""
    wrists: Annotated[Floats, 2, 3]
    """From the ball to the wrist a moment ago, while he holds it. Otherwise it is zero."""


class Carry(Record):
    """A held ball."""

    spring: Annotated[Floats, 2, 3]
    """Its centre and its velocity, in the chest's frame."""
    last: Vector
    """Where it was a tick ago."""
    travel: Vector
    """How far it moved in that tick."""


@kernel
def shortfalls(pose: Floats, model: BodyModel, centre: Vec, incoming: Vec) -> tuple[float, float]:
    """How far each hand would be from catching a ball at `centre`, if the body were `pose`."""
    trial = scratch(body.BODY_DTYPE)
    assign(trial, pose)
    left = _lay_on(trial, model, 0, centre, _around(trial, 0, incoming, CATCHING), vec.ZERO, vec.ZERO)
    return left, _lay_on(trial, model, 1, centre, _around(trial, 1, incoming, CATCHING), vec.ZERO, vec.ZERO)


@kernel
def aim(
    grip: Grip,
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
            in_the_way = vec.smoothstep(-4.0 * vec.dot(vec.reject(palm, vec.unit(incoming)), facing))
            target = vec.step(target, vec.unit(incoming), _OUT_OF_THE_WAY * in_the_way)
            target = vec.lerp(
                vec.step(target, palm, -0.08 - 0.06 * in_the_way),
                body.point(pose, hand, vec.at(pockets, side)),
                far,
            )
            palm = vec.unit(vec.lerp(palm, own, far))
        x, y, z = body.seen_from(pose, h.CHEST, target)
        # He meets a ball in front of his chest and his face, however late it is.
        over_him = (1.0 - vec.smoothstep((abs(x) - 0.2) / 0.3)) * (1.0 - vec.smoothstep((y - 0.45) / 0.2))
        nearest = _IN_FRONT - 0.5 * _OUT_OF_THE_WAY * (lone >= 0 and side != lone)
        # He must not come down on his own forearm.
        under = vec.smoothstep(2.0 - body.position(pose, h.ARM[side])[1] / 0.25) * vec.smoothstep(
            1.0 - y / 0.3
        )
        vec.put(grip.centres, side, (x, y, max(z, nearest * over_him, _NOT_UNDER_HIM * under)))
        vec.put(grip.facings, side, quat.rotate(back, palm))


@kernel
def correct(grip: Grip, pose: Floats, wanted: Grip, planned: Floats, most: float) -> None:
    """Move the grip of `pose` by at most `most` metres toward one that is `wanted` for the body `planned`."""
    turn = quat.mul(quat.inverse(body.rotation(pose, h.CHEST)), body.rotation(planned, h.CHEST))
    for side in range(2):
        centre = body.seen_from(pose, h.CHEST, body.point(planned, h.CHEST, vec.at(wanted.centres, side)))
        facing = quat.rotate(turn, vec.at(wanted.facings, side))
        vec.put(grip.centres, side, vec.toward(vec.at(grip.centres, side), centre, most))
        vec.put(grip.facings, side, vec.toward(vec.at(grip.facings, side), facing, 2.0 * most))


@kernel
def take(
    grip: Grip, carry: Carry, pose: Floats, centre: Vec, incoming: Vec, model: BodyModel, trail: Trail
) -> None:
    """Close on a ball at `centre`, and start `carry`."""
    back = quat.inverse(body.rotation(pose, h.CHEST))
    vec.put(carry.spring, 1, quat.rotate(back, vec.scale(vec.unit(incoming), _GIVE)))
    for side in range(2):
        hand, arm = h.HAND[side], h.ARM[side]
        # He takes it short of where an elbow would lock.
        wrist = vec.sub(centre, quat.rotate(body.rotation(pose, hand), vec.at(model.pockets, side)))
        out = vec.sub(wrist, body.position(pose, arm))
        centre = vec.step(
            centre, vec.unit(out), min(_UNLOCKED * ik.limb_length(pose, arm) - vec.length(out), 0.0)
        )
        vec.put(
            grip.facings, side, quat.rotate(quat.mul(back, body.rotation(pose, h.HAND[side])), PALM_NORMAL)
        )
    _hold_at(grip, carry, pose, centre, model, trail)
    _make_room(grip, carry, pose, model, trail)
    # It goes on as the hands were going, and with half of their snatch, which could not stop in one tick.
    travel = vec.ZERO
    for side in range(2):
        two_ticks = vec.sub(body.position(pose, h.HAND[side]), vec.at(trail.limbs[side].before, 1))
        travel = vec.step(travel, two_ticks, 0.25)
    vec.store(carry.travel, travel)


@kernel
def carry_on(grip: Grip, carry: Carry, pose: Floats, model: BodyModel, trail: Trail, dt: float) -> None:
    """One tick of holding the ball."""
    _bring_in(grip, carry, pose, model, dt)
    apply(pose, grip, 1.0, model, trail, False)
    _make_room(grip, carry, pose, model, trail)


@kernel
def _bring_in(grip: Grip, carry: Carry, pose: Floats, model: BodyModel, dt: float) -> None:
    """Move a held ball toward where the clip has its hands, or toward the chest if they are apart."""
    pockets, radii, reach = model.pockets, model.capsules.radii, model.arm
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
    stretch = vec.length(vec.sub(body.point(pose, h.CHEST, vec.at(carry.spring, 0)), shoulders))
    furthest = max(1.05 * reach, stretch - _DRAW_IN * dt)
    centre = body.point(pose, h.CHEST, springs.follow(carry.spring, (x, y, max(z, 0.15)), _GATHER, dt))
    last = vec.of(carry.last)
    coasting = vec.add(last, vec.of(carry.travel))
    centre = vec.toward(coasting, centre, _MOST_JOLT * dt * dt)  # The arms soak up a jolt of the chest.
    lowest = _LOWEST_BALL + (last[1] - _LOWEST_BALL) * math.exp(-math.log(2.0) * dt / _CUSHION)
    for _ in range(2):
        before, centre = centre, vec.toward(shoulders, centre, furthest)
        for arm in h.ARM:
            centre = _clear_of(centre, body.position(pose, arm), _FOLDED * reach)
        for part in _OBSTACLES:
            joint = body.position(pose, model.capsules.joints[part])
            if vec.distance(centre, joint) < model.capsules.reaches[part] + _ROOM:
                start, end = axis_of(pose, model.capsules, part)
                centre = _clear_of(centre, nearest_point(centre, start, end), radii[part] + _ROOM)
        centre = centre[0], max(centre[1], lowest), centre[2]
        if centre == before:
            break
    vec.put(carry.spring, 0, body.seen_from(pose, h.CHEST, centre))
    vec.store(carry.travel, vec.sub(centre, last))
    vec.store(carry.last, centre)
    back = quat.inverse(body.rotation(pose, h.CHEST))
    for side in range(2):
        # The lower hand slides behind the ball well before the ball comes down on the turf.
        wanted = _below(_around(pose, side, vec.sub(shoulders, centre), _CARRYING), centre[1] + 0.2)
        turned = vec.lerp(vec.at(grip.facings, side), quat.rotate(back, wanted), min(8.0 * dt, 1.0))
        vec.put(grip.centres, side, vec.at(carry.spring, 0))
        vec.put(grip.facings, side, vec.unit(turned))


@kernel
def _clear_of(centre: Vec, point: Vec, least: float) -> Vec:
    """`centre`, moved until it is at least that far from `point`."""
    out = vec.sub(centre, point)
    return centre if vec.dot(out, out) >= least * least else vec.step(point, vec.unit(out), least)


@kernel
def _make_room(grip: Grip, carry: Carry, pose: Floats, model: BodyModel, trail: Trail) -> None:
    """Move a held ball on, if his forearms are in his thighs, or his hands in his face or the turf."""
    for _ in range(5):
        push, fingers = vec.ZERO, vec.ZERO
        for side in range(2):
            push = vec.add(push, overlap(pose, model.capsules, _FOREARM + side, _THIGH + side))
            sunk = max(
                ground.end_depth(pose, model.floors, h.ARM[side]) - model.floors[h.HAND[side], 3],
                -pose[h.FOREARM[side], 5],
            )
            for part in (_PALM, _FINGERS):
                fingers = vec.add(fingers, overlap(pose, model.capsules, part + side, _HEAD))
            fingers = vec.step(fingers, vec.Y, max(sunk, 0.0))
        if push == vec.ZERO and fingers == vec.ZERO:
            return
        away = vec.unit(vec.reject(quat.rotate(body.rotation(pose, h.HIPS), vec.Z), vec.Y))
        push = vec.step(vec.scale(push, 0.5), away, 0.6 * vec.length(push))
        push = vec.step(push, fingers, 0.7)
        centre = vec.step(vec.of(carry.last), vec.unit(push), min(vec.length(push), _NUDGE))
        _hold_at(grip, carry, pose, centre, model, trail)


@kernel
def _hold_at(grip: Grip, carry: Carry, pose: Floats, centre: Vec, model: BodyModel, trail: Trail) -> None:
    vec.store(carry.last, centre)
    on_chest = body.seen_from(pose, h.CHEST, centre)
    vec.put(carry.spring, 0, on_chest)
    for side in range(2):
        vec.put(grip.centres, side, on_chest)
    apply(pose, grip, 1.0, model, trail, False)


@kernel
def apply(pose: Floats, grip: Grip, weight: float, model: BodyModel, trail: Trail, open_hands: bool) -> None:
    """Blend the arms of `pose` onto a grip by `weight`."""
    for side in range(2):
        x, y, z = body.point(pose, h.CHEST, vec.at(grip.centres, side))
        # A hand that meets the turf slides out along it, or he would come down on his own arm.
        centre = (
            vec.step((x, RADIUS, z), way_out(pose, side), min(RADIUS - y, _SLIDE))
            if y < RADIUS
            else (x, y, z)
        )
        facing = quat.rotate(body.rotation(pose, h.CHEST), vec.unit(vec.at(grip.facings, side)))
        before = arm_locals(pose, side)
        bend = last_bend(trail, pose, side) if weight == 1.0 else vec.ZERO
        chest = body.rotation(pose, h.CHEST)
        guess = vec.ZERO if open_hands else quat.rotate(chest, vec.at(grip.wrists, side))
        _lay_on(pose, model, side, centre, facing, bend, guess)
        wrist = quat.rotate(quat.inverse(chest), vec.sub(body.position(pose, h.HAND[side]), centre))
        vec.put(grip.wrists, side, vec.ZERO if open_hands else wrist)
        if weight < 1.0:
            # The top arm keeps longer to the clip's way over his head, or it would cut across his eyes.
            on_top = vec.smoothstep(5.0 * (pose[h.ARM[side], 5] - pose[h.ARM[1 - side], 5]))
            blend_arm(pose, side, before, weight + on_top * (weight**3 - weight))
        if open_hands:
            ground.raise_arm(pose, model.floors, side)


@kernel
def _lay_on(
    pose: Floats, model: BodyModel, side: int, centre: Vec, facing: Vec, bend: Vec, guess: Vec
) -> float:
    facing = _below(facing, (centre[1] - _LOWEST_PALM) / RADIUS)
    return cup(pose, model, side, centre, facing, bend, guess)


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
