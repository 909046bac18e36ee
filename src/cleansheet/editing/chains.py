"""The classic solvers for one chain of any skeleton: two bones, aiming, and cyclic coordinate descent.

Each returns the new pose and what is left to go. They know no anatomy: `ik` has a humanoid's limbs.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError
from cleansheet.geometry import quat, vec
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec
from cleansheet.motion.clip import Pose
from cleansheet.motion.skeleton import checked

_KINK = 0.3  # rad by which a chain that is stuck in line with its target is bent


def two_bone(pose: Pose, end: str, target: ArrayLike, *, pole: ArrayLike | None = None) -> tuple[Pose, float]:
    """Bring `end` to `target` by turning the two joints above it. Returns the metres left.

    The middle joint points toward the world position `pole`, or else as nearly as can be the way it did.
    """
    joints = _lineage(pose, end)[-3:]
    if len(joints) < 3:
        raise InputError(f"{end!r} has fewer than two joints above it. Name the last joint of a limb.")
    goal, (start, middle, tip) = _vector("target", target), _places(pose, joints)
    upper, lower, line = vec.sub(middle, start), vec.sub(tip, middle), vec.unit(vec.sub(goal, start))
    a, b = vec.length(upper), vec.length(lower)
    span = vec.clamp(math.dist(goal, start), abs(a - b), a + b)
    line = line if any(line) else vec.unit(vec.sub(tip, start))
    hints = [quat.rotate(quat.between(vec.sub(tip, start), line), upper), vec.perpendicular(line)]
    if pole is not None:
        hints.insert(0, vec.sub(_vector("pole", pole), start))
    across = (vec.reject(hint, line) for hint in hints)
    out = vec.unit(next((way for way in across if vec.length(way) > 1e-7), vec.ZERO))
    along = (a * a - b * b + span * span) / max(2.0 * span, 1e-12)
    new_upper = vec.step(vec.scale(line, along), out, math.sqrt(max(a * a - along * along, 0.0)))
    # Turning the old plane of the bones onto the new one leaves the middle joint a hinge.
    turn = quat.align(upper, vec.cross(upper, lower), new_upper, vec.cross(out, line))
    pose = _turned(pose, joints[0], turn)
    new_lower = vec.sub(vec.scale(line, span), new_upper)
    pose = _turned(pose, joints[1], quat.between(quat.rotate(turn, lower), new_lower))
    return pose, math.dist(goal, _places(pose, joints)[2])


def aim(
    pose: Pose, joint: str, target: ArrayLike, *, axis: ArrayLike = vec.Z, limit: float = math.pi
) -> tuple[Pose, float]:
    """Point `axis` of a joint's frame at `target`, turning by at most `limit`. Returns the radians left."""
    index = pose.skeleton.index(joint)
    positions, rotations = pose.world_transforms()
    line = vec.sub(_vector("target", target), vec.at(positions, index))
    turn = quat.between(quat.rotate(quat.at(rotations, index), _vector("axis", axis)), line)
    left = max(vec.length(quat.to_rotvec(turn)) - limit, 0.0)
    return _turned(pose, index, quat.limit(turn, float(limit))), left


def ccd(
    pose: Pose, start: str, end: str, target: ArrayLike, *, tolerance: float = 1e-4, iterations: int = 200
) -> tuple[Pose, float]:
    """Bring `end` to `target` by turning each joint up to `start` in turn. Returns the metres left."""
    joints, first = _lineage(pose, end), pose.skeleton.index(start)
    if first not in joints[:-1]:
        raise InputError(f"{end!r} does not hang from {start!r}. Name the two ends of one chain.")
    joints, goal = joints[joints.index(first) :], _vector("target", target)
    left = math.dist(goal, _places(pose, joints)[-1])
    for _ in range(iterations):
        if left <= tolerance:
            break
        *pivots, tip = _places(pose, joints)
        for joint, pivot in reversed(list(zip(joints, pivots, strict=False))):
            turn = quat.between(vec.sub(tip, pivot), vec.sub(goal, pivot))
            pose, tip = _turned(pose, joint, turn), vec.add(pivot, quat.rotate(turn, vec.sub(tip, pivot)))
        before, left = left, math.dist(goal, tip)
        if before - left < 1e-3 * tolerance:
            if len(joints) < 3 or math.dist(goal, pivots[0]) >= math.dist(tip, pivots[0]):
                break
            pose = _turned(pose, joints[-2], quat.about(vec.perpendicular(vec.sub(tip, pivots[0])), _KINK))
            left = math.dist(goal, _places(pose, joints)[-1])
    return pose, left


def _lineage(pose: Pose, end: str) -> list[int]:
    joints = [pose.skeleton.index(end)]
    while (parent := int(pose.skeleton.parents[joints[0]])) >= 0:
        joints.insert(0, parent)
    return joints


def _vector(name: str, values: ArrayLike) -> Vec:
    x, y, z = checked(name, values, (3,)).tolist()
    return x, y, z


def _places(pose: Pose, joints: list[int]) -> list[Vec]:
    positions = pose.world_positions()
    return [vec.at(positions, joint) for joint in joints]


def _turned(pose: Pose, joint: int, by: Quat) -> Pose:
    """`pose` with a joint turned by a world rotation."""
    world, rotations = quat.at(pose.world_transforms()[1], joint), np.array(pose.rotations)
    local = quat.mul(quat.inverse(world), quat.mul(by, world))
    rotations[joint] = quat.normalise(quat.mul(quat.at(rotations, joint), local))
    return Pose(pose.skeleton, pose.translations, rotations)
