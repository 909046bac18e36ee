"""One pose of a standard skeleton, held in world space and edited in place by kernels.

A *body* is a (BODY, 7) array: each joint's world rotation, then its world position. Edits to it are
a few dozen operations, which is what a frame of inverse kinematics needs.
"""

from typing import Annotated

import numpy as np

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen, seal
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.kinematics import neighbours

BodyField = Annotated[Floats, h.BODY, 7]
"""A body, as a record's field."""
BODY_DTYPE = np.dtype((np.float64, (h.BODY, 7)))
"""The same, for `records.scratch`."""

# Every joint's descendants follow it directly. This is where they end.
_SUBTREE_END = frozen([22, 14, 14, 14, 6, 6, *[10] * 4, *[14] * 4, *[18] * 4, *[22] * 4], np.int64)


def bodies_of(clip: Clip) -> Floats:
    """(frames, BODY, 7), writable, from a clip on a standard skeleton."""
    positions, rotations = clip.world_transforms()
    return np.concatenate((rotations[:, : h.BODY], positions[:, : h.BODY]), axis=-1)


def with_bodies(clip: Clip, bodies: Floats) -> Clip:
    """`clip` with its body joints replaced by edited `bodies`. Fingers are kept."""
    rotations = clip.rotations.copy()
    _all_to_local(bodies, rotations)
    return Clip.from_root(clip.skeleton, bodies[:, h.HIPS, 4:], seal(rotations), fps=clip.fps, name=clip.name)


@kernel
def position(body: Floats, joint: int) -> Vec:
    return body[joint, 4], body[joint, 5], body[joint, 6]


@kernel
def rotation(body: Floats, joint: int) -> Quat:
    return quat.at(body, joint)


@kernel
def local_rotation(body: Floats, joint: int) -> Quat:
    above = quat.inverse(rotation(body, h.PARENTS[joint])) if joint != h.HIPS else quat.IDENTITY
    return quat.mul(above, rotation(body, joint))


@kernel
def point(body: Floats, joint: int, local: Vec) -> Vec:
    """Where a point fixed in a joint's frame is in the world."""
    return vec.add(position(body, joint), quat.rotate(rotation(body, joint), local))


@kernel
def seen_from(body: Floats, joint: int, world: Vec) -> Vec:
    """The inverse of `point`."""
    return quat.rotate(quat.inverse(rotation(body, joint)), vec.sub(world, position(body, joint)))


@kernel
def attach(body: Floats, joint: int, offset: Vec, local: Quat) -> None:
    """Set a joint from its offset and rotation in its parent's frame."""
    if joint != h.HIPS:
        offset = point(body, h.PARENTS[joint], offset)
        local = quat.mul(rotation(body, h.PARENTS[joint]), local)
    quat.put(body, joint, local)
    body[joint, 4], body[joint, 5], body[joint, 6] = offset


@kernel
def sample(body: Floats, translations: Floats, rotations: Floats, frame: float) -> None:
    """Fill `body` from a clip's arrays at a fractional frame."""
    a, b, share = neighbours(frame, len(rotations))
    from_offsets, to_offsets, from_turns, to_turns = (
        translations[a],
        translations[b],
        rotations[a],
        rotations[b],
    )
    for joint in range(h.BODY):
        offset = vec.lerp(vec.at(from_offsets, joint), vec.at(to_offsets, joint), share)
        attach(body, joint, offset, quat.slerp(quat.at(from_turns, joint), quat.at(to_turns, joint), share))


@kernel
def blend(body: Floats, before: Floats, after: Floats, share: float) -> None:
    """Fill in `body` a `share` of the way from `before` to `after`, with its bones at their lengths."""
    for joint in range(h.BODY):
        place = position(after, joint)
        if joint == h.HIPS:
            offset = vec.lerp(position(before, joint), place, share)
        else:
            offset = seen_from(after, h.PARENTS[joint], place)
        turn = quat.slerp(local_rotation(before, joint), local_rotation(after, joint), share)
        attach(body, joint, offset, turn)


@kernel
def to_local(body: Floats, rotations: Floats) -> None:
    """Write the body's local rotations into the first rows of `rotations`."""
    for joint in range(h.BODY):
        quat.put(rotations, joint, quat.normalise(local_rotation(body, joint)))


@kernel
def shift(body: Floats, by: Vec) -> None:
    for joint in range(h.BODY):
        for axis in range(3):
            body[joint, 4 + axis] += by[axis]


@kernel
def turn(body: Floats, joint: int, by: Quat) -> None:
    """Turn a joint and all that hangs from it by a world rotation."""
    pivot = position(body, joint)
    quat.put(body, joint, quat.mul(by, rotation(body, joint)))
    for part in range(joint + 1, _SUBTREE_END[joint]):
        quat.put(body, part, quat.mul(by, rotation(body, part)))
        moved = vec.add(pivot, quat.rotate(by, vec.sub(position(body, part), pivot)))
        body[part, 4], body[part, 5], body[part, 6] = moved


@kernel
def orient(body: Floats, joint: int, world: Quat) -> None:
    """Give a joint this world rotation, carrying its descendants along."""
    if _SUBTREE_END[joint] == joint + 1:
        quat.put(body, joint, quat.normalise(world))
    else:
        turn(body, joint, quat.normalise(quat.mul(world, quat.inverse(rotation(body, joint)))))


@kernel
def centre_of_mass(body: Floats, masses: Floats) -> Vec:
    """`masses` is the table from `mass.segment_masses`."""
    centre = vec.ZERO
    for joint in range(h.BODY):
        centre = vec.step(centre, point(body, joint, vec.at(masses, joint)), masses[joint, 3])
    return centre


@kernel
def place_capsules(body: Floats, joints: Ints, ends: Floats, out: Floats) -> None:
    """Write the world ends (parts, 2, 3) of a `Shape`'s capsules into `out`."""
    for part in range(len(joints)):
        for end in range(2):
            local = (ends[part, end, 0], ends[part, end, 1], ends[part, end, 2])
            out[part, end, 0], out[part, end, 1], out[part, end, 2] = point(body, joints[part], local)


@kernel
def all_capsules(bodies: Floats, joints: Ints, ends: Floats) -> Floats:
    """(frames, parts, 2, 3)."""
    out = np.empty((len(bodies), len(joints), 2, 3))
    for frame in range(len(bodies)):
        place_capsules(bodies[frame], joints, ends, out[frame])
    return out


@kernel
def all_centres(bodies: Floats, masses: Floats) -> Floats:
    """(frames, 3): the centre of mass."""
    out = np.empty((len(bodies), 3))
    for frame in range(len(bodies)):
        vec.put(out, frame, centre_of_mass(bodies[frame], masses))
    return out


@kernel
def _all_to_local(bodies: Floats, rotations: Floats) -> None:
    for frame in range(len(bodies)):
        to_local(bodies[frame], rotations[frame])
