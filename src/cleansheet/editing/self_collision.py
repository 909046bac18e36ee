"""Keeping the limbs of a body (see `motion.body`) out of one another, a frame at a time."""

from typing import Annotated

import numpy as np

from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record
from cleansheet.geometry.segments import box_gap, separation
from cleansheet.geometry.sweeps import Ends
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS, Shape

_GIVE = 0.015  # m by which flesh yields
_BOOT = 0.02  # m by which a boot, which does not, stands out from the foot's capsule
_CORE = 0.06  # m
_KNEELING = 0.15  # m by which one knee is above the other, beyond its ankle's height
_GROUNDED = 0.2  # m below which a foot cannot be pushed down
_MOST_SWIVEL, _MOST_TIP = 0.5, 0.12  # rad
_HEAD, _ARM = PARTS.index("head"), PARTS.index("left_arm")
_FOREARM, _THIGH, _SHIN, _FOOT = (
    PARTS.index(f"left_{part}") for part in ("forearm", "thigh", "shin", "foot")
)
_TRUNK = tuple(
    PARTS.index(part) for part in ("pelvis", "belly", "chest", "head", "left_thigh", "right_thigh")
)


class Capsules(Record):
    """A `Shape`, as kernels take it."""

    joints: Annotated[Ints, len(PARTS)]
    ends: Annotated[Floats, len(PARTS), 2, 3]
    radii: Annotated[Floats, len(PARTS)]
    reaches: Annotated[Floats, len(PARTS)]
    """How far from its joint any of a capsule is."""


def capsules_of(shape: Shape) -> Capsules:
    reaches = np.linalg.norm(shape.ends, axis=-1).max(axis=1) + shape.radii
    return Capsules.new(joints=shape.joints, ends=shape.ends, radii=shape.radii, reaches=reaches)


@kernel
def axis_of(pose: Floats, shape: Capsules, part: int) -> Ends:
    """The world ends of one capsule."""
    joint, ends = shape.joints[part], shape.ends[part]
    return body.point(pose, joint, vec.at(ends, 0)), body.point(pose, joint, vec.at(ends, 1))


@kernel
def overlap(pose: Floats, shape: Capsules, part: int, other: int) -> Vec:
    """The least move that takes `part` out of `other`; zero if they are apart."""
    gap = vec.sub(body.position(pose, shape.joints[part]), body.position(pose, shape.joints[other]))
    if vec.dot(gap, gap) > (shape.reaches[part] + shape.reaches[other] + _BOOT) ** 2:
        return vec.ZERO
    return _overlap(shape, part, other, axis_of(pose, shape, part), axis_of(pose, shape, other))


@kernel
def _overlap(shape: Capsules, part: int, other: int, axis: Ends, other_axis: Ends) -> Vec:
    (start, end), (other_start, other_end) = axis, other_axis
    booted = _FOOT <= part <= _FOOT + 1 or _FOOT <= other <= _FOOT + 1
    touching = shape.radii[part] + shape.radii[other] + (_BOOT if booted else -_GIVE)
    if box_gap(start, end, other_start, other_end) > touching * touching:
        return vec.ZERO
    apart = separation(start, end, other_start, other_end)
    depth = max(touching - vec.length(apart), 0.0)
    # Where the two axes cross there is no telling which way is out, so the push fades and cannot flip.
    return vec.scale(apart, depth / max(vec.length(apart), _CORE))


@kernel
def part_legs(pose: Floats, shape: Capsules, planted: Flags) -> None:
    """Move the feet that are free until the legs no longer overlap."""
    if planted[0] and planted[1]:
        return
    for left in (_FOOT, _SHIN, _THIGH):
        axis = axis_of(pose, shape, left)
        for right in (_FOOT + 1, _SHIN + 1, _THIGH + 1):
            if left == _THIGH and right == _THIGH + 1:
                continue
            push = _overlap(shape, left, right, axis, axis_of(pose, shape, right))
            if push == vec.ZERO:
                continue
            ways = _way(pose, 0, push, planted), _way(pose, 1, vec.scale(push, -1.0), planted)
            gain = vec.dot(vec.sub(ways[0], ways[1]), push) / vec.dot(push, push)
            for side in range(2):
                if ways[side] != vec.ZERO:
                    ankle = vec.step(body.position(pose, h.FOOT[side]), ways[side], 1.0 / max(gain, 0.7))
                    ik.place(pose, h.THIGH[side], ankle)
            axis = axis_of(pose, shape, left)


@kernel
def clear_elbow(pose: Floats, shape: Capsules, side: int) -> None:
    """Swing an elbow out of the trunk and the thighs. The hand stays as it is."""
    arm, forearm, push = h.ARM[side], axis_of(pose, shape, _FOREARM + side), vec.ZERO
    middle = vec.lerp(forearm[0], forearm[1], 0.5)
    reach = vec.distance(middle, forearm[0]) + shape.radii[_FOREARM + side]
    for other in _TRUNK:
        gap = vec.sub(middle, body.position(pose, shape.joints[other]))
        if vec.dot(gap, gap) < (reach + shape.reaches[other]) ** 2:
            push = vec.add(
                push, _overlap(shape, _FOREARM + side, other, forearm, axis_of(pose, shape, other))
            )
    _swivel_along(pose, arm, push)


@kernel
def clear_knees(pose: Floats, shape: Capsules) -> None:
    """Open the knees for forearms that reach down between them. The feet stay as they are."""
    for side in range(2):
        # On one knee the other is under his shoulder. Opened, it would snap back as the arm went over it.
        raised = pose[h.SHIN[side], 5] - pose[h.SHIN[1 - side], 5] - pose[h.FOOT[side], 5]
        free = 1.0 - vec.smoothstep(raised / _KNEELING)
        for _ in range(2):  # Twice, since a swivel is not quite in the direction of the push.
            push = overlap(pose, shape, _THIGH + side, _FOREARM + side)
            if push == vec.ZERO:
                break
            outward = h.OUTWARD[side] * vec.dot(
                vec.unit(push), quat.rotate(body.rotation(pose, h.HIPS), vec.X)
            )
            _swivel_along(pose, h.THIGH[side], vec.scale(push, free * vec.smoothstep(outward / 0.3)))


@kernel
def clear_head(pose: Floats, shape: Capsules) -> None:
    """Tip the head out of the way of arms that reach past it."""
    push = vec.add(overlap(pose, shape, _HEAD, _ARM), overlap(pose, shape, _HEAD, _ARM + 1))
    if push != vec.ZERO:
        lever = vec.sub(body.point(pose, h.HEAD, vec.at(shape.ends[_HEAD], 1)), body.position(pose, h.NECK))
        turn = vec.scale(vec.cross(lever, push), 1.0 / vec.dot(lever, lever))
        body.turn(pose, h.NECK, quat.limit(quat.from_rotvec(turn), _MOST_TIP))


@kernel
def _swivel_along(pose: Floats, limb: int, push: Vec) -> None:
    if push != vec.ZERO:
        upper = vec.sub(body.position(pose, limb + 1), body.position(pose, limb))
        swing = vec.cross(ik.line(pose, limb), upper)
        angle = 1.5 * vec.dot(swing, push) / (vec.dot(swing, swing) + 0.005)
        ik.swivel(pose, limb, vec.clamp(angle, -_MOST_SWIVEL, _MOST_SWIVEL))


@kernel
def _way(pose: Floats, side: int, push: Vec, planted: Flags) -> Vec:
    """As much of `push` as a foot can follow."""
    if planted[side]:
        return vec.ZERO
    aloft = vec.smoothstep(body.position(pose, h.FOOT[side])[1] / _GROUNDED - 0.5)
    return push[0], max(push[1], aloft * push[1]), push[2]
