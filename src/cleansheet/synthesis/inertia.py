"""Inertialization: cut straight to the new motion, and let the difference from the old one die away."""

from typing import Annotated

from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, assign
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.body import BodyField

_GONE = 10.0  # half-lives after which a millionth of an offset is left


class Inertializer(Record):
    pose: BodyField
    """The last frame that it made."""
    before: BodyField
    """The one before that."""
    last_dt: float
    """Seconds between those two."""
    entry: BodyField
    """At a cut, the new motion's pose that stands in for the last frame. The caller writes it."""
    cutting: bool
    half_life: float
    left: float
    """Seconds until the offsets are gone."""
    offsets: Annotated[Floats, h.BODY + 1, 2, 3]
    """Springs: the rotation vector that is added to each joint's local rotation, and last the hips' shift."""


@kernel
def start(state: Inertializer, pose: Floats) -> None:
    assign(state.pose, pose)
    assign(state.before, pose)
    state.last_dt = 1.0


@kernel
def cut(state: Inertializer, half_life: float) -> None:
    """The next frame is of a new motion, whose present pose is in `entry`."""
    state.cutting, state.half_life, state.left = True, half_life, _GONE * half_life


@kernel
def blend(state: Inertializer, source: Floats, dt: float) -> None:
    """Make `state.pose` for the frame `dt` seconds on: `source`, plus what is left of the offsets."""
    if state.cutting:  # Give the new motion the pose and the velocity of the old.
        for row in range(h.BODY + 1):
            had = vec.scale(_difference(state.pose, state.before, row), 1.0 / state.last_dt)
            vec.put(state.offsets[row], 0, _difference(state.pose, state.entry, row))
            vec.put(state.offsets[row], 1, vec.step(had, _difference(source, state.entry, row), -1.0 / dt))
    assign(state.before, state.pose)
    state.cutting, state.last_dt, state.left = False, dt, state.left - dt
    if state.left <= 0.0:
        assign(state.pose, source)
        return
    half_life = state.half_life
    moved = springs.follow(state.offsets[h.BODY], vec.ZERO, half_life, dt)
    for joint in range(h.BODY):
        place = body.position(source, joint)
        offset = vec.add(place, moved) if joint == h.HIPS else body.seen_from(source, h.PARENTS[joint], place)
        turn = quat.from_rotvec(springs.follow(state.offsets[joint], vec.ZERO, half_life, dt))
        local = quat.normalise(quat.mul(turn, body.local_rotation(source, joint)))
        body.attach(state.pose, joint, offset, local)


@kernel
def _difference(a: Floats, b: Floats, row: int) -> Vec:
    if row == h.BODY:
        return vec.sub(body.position(a, h.HIPS), body.position(b, h.HIPS))
    return quat.to_rotvec(quat.mul(body.local_rotation(a, row), quat.inverse(body.local_rotation(b, row))))
