"""Keeping a body (see `motion.body`) out of the ground."""

import numpy as np

from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import standing_toe_heights
from cleansheet.motion.shape import PARTS, Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton

_HAND_WIDTH = 0.25  # of its length, from the middle to either edge
_GIVE = 0.015  # m that flesh and turf yield under a lying body


def floors(standard: Skeleton, shape: Shape) -> Floats:
    """(BODY, 4): each joint's tip (zero if it has none), and the least height of joint and tip."""
    skeleton = h.without_fingers(standard)
    radius = dict(zip(PARTS, shape.radii.tolist(), strict=True))
    table = np.zeros((h.BODY, 4))
    table[:, :3] = skeleton.tips
    table[h.HEAD, :3] *= 0.5
    table[[h.HIPS, h.SPINE, h.SPINE1, h.CHEST], 3] = radius["belly"] - _GIVE
    table[h.HEAD, 3] = radius["head"] - _GIVE
    for joints, part in ((h.ARM, "arm"), (h.FOREARM, "forearm"), (h.THIGH, "thigh"), (h.SHIN, "shin")):
        table[list(joints), 3] = radius[f"left_{part}"] - 0.5 * _GIVE
    table[list(h.HAND), 3] = 0.7 * radius["left_palm"]
    table[list(h.FOOT), 3] = radius["left_foot"]
    table[list(h.TOE), 3] = np.maximum(standing_toe_heights(skeleton), 0.0)
    return seal(table)


def keep_above_ground(clip: Clip, *, shape: Shape | None = None) -> Clip:
    """`clip`, on a standard skeleton, with limbs and trunk raised wherever they sink below y = 0."""
    bodies = body.bodies_of(clip)
    _raise_all(bodies, floors(clip.skeleton, shape or standard_shape(clip.skeleton)))
    return body.with_bodies(clip, bodies)


@kernel
def depth(pose: Floats, table: Floats, joint: int) -> float:
    """How far the joint or its tip is below its floor; negative if both are clear."""
    tip = vec.at(table, joint)
    drop = 0.0 if tip == vec.ZERO else min(quat.rotate(body.rotation(pose, joint), tip)[1], 0.0)
    return float(table[joint, 3] - body.position(pose, joint)[1] - drop)


@kernel
def raise_trunk(pose: Floats, table: Floats) -> None:
    sunk = 0.0
    for joint in (h.HIPS, h.SPINE, h.SPINE1, h.CHEST, h.HEAD, h.ARM[0], h.ARM[1], h.THIGH[0], h.THIGH[1]):
        sunk = max(sunk, depth(pose, table, joint))
    if sunk > 0.0:
        body.shift(pose, (0.0, sunk, 0.0))


@kernel
def raise_leg(pose: Floats, table: Floats, side: int) -> None:
    """Lift the foot and the knee to the ground, and bend the toes against it."""
    _raise_limb(pose, table, h.THIGH[side])
    toe = h.TOE[side]
    sunk = depth(pose, table, toe)
    if sunk > 0.0:
        ik.lift(pose, toe, vec.sub(body.point(pose, toe, vec.at(table, toe)), body.position(pose, toe)), sunk)


@kernel
def raise_arm(pose: Floats, table: Floats, side: int) -> None:
    """Lift the hand and the elbow to the ground."""
    _raise_limb(pose, table, h.ARM[side])


@kernel
def raise_body(pose: Floats, table: Floats) -> None:
    """Raise the trunk and the limbs, and then all of him for any limb that has no room to give way."""
    raise_trunk(pose, table)
    for side in range(2):
        raise_leg(pose, table, side)
        raise_arm(pose, table, side)
    sunk = 0.0
    for limb in (h.ARM[0], h.ARM[1], h.THIGH[0], h.THIGH[1]):
        sunk = max(sunk, end_depth(pose, table, limb) - _GIVE)
    if sunk > 0.0:
        body.shift(pose, (0.0, sunk, 0.0))


@kernel
def _raise_limb(pose: Floats, table: Floats, limb: int) -> None:
    sunk = end_depth(pose, table, limb)
    if sunk > 0.0:
        ik.place(pose, limb, vec.step(body.position(pose, limb + 2), vec.Y, sunk))
    sunk = depth(pose, table, limb + 1)
    if sunk > 0.0:
        ik.lift(pose, limb, vec.sub(body.position(pose, limb + 1), body.position(pose, limb)), sunk)


@kernel
def end_depth(pose: Floats, table: Floats, limb: int) -> float:
    """`depth` of the hand, or of the foot as far as the toe's joint."""
    sunk = depth(pose, table, limb + 2)
    if limb >= h.THIGH[0]:
        return max(sunk, table[limb + 3, 3] - body.position(pose, limb + 3)[1])
    # Thumb and little finger spread to either side of the middle of the hand.
    middle = body.point(pose, limb + 2, vec.scale(vec.at(table, limb + 2), 0.7))
    on_edge = abs(quat.rotate(body.rotation(pose, limb + 2), vec.Z)[1])
    return max(sunk, table[limb + 2, 3] + _HAND_WIDTH * on_edge * abs(table[limb + 2, 0]) - middle[1])


@kernel
def _raise_all(bodies: Floats, table: Floats) -> None:
    for frame in range(len(bodies)):
        raise_body(bodies[frame], table)
