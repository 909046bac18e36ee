"""Foot locking for motion that is made a frame at a time, when its future is unknown.

`feet.lock_feet` does the same for a finished clip.
"""

import math
from typing import Annotated

from cleansheet.editing import ik
from cleansheet.geometry import quat, springs, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_RELEASE = 0.07  # s, the half-life of a correction once the foot has lifted
_DROP = 1.2  # m/s at which a toe that should be planted comes down
_COMING_DOWN = 0.12  # m above the ground under which it does. A higher one still goes with the motion.
_TEAR = 0.012  # m by which a leg may fall short before the foot lifts early
_CLEARANCE, _BRISK = 0.017, 0.45  # m that a toe moving at this many m/s is kept above the ground
_STRAIGHT, _SPARE = 0.975, 0.008  # share of a leg's length at which the heel rises, and m more after that
_HEEL_LEVER = 0.12  # m that the ankle rises per radian about the toe
_MOST_UP, _MOST_DOWN = math.radians(33.0), math.radians(48.0)  # of the ankle


class FootLock(Record):
    """What the lock remembers of each foot."""

    corrections: Annotated[Floats, 2, 2, 3]
    """A spring: how far the toe is from where the motion has it, and how fast that changes."""
    toes: Annotated[Floats, 2, 3]
    """Where it was put last."""
    torn: Annotated[Flags, 2]
    """Whether the leg has pulled it off its spot."""


@kernel
def start(lock: FootLock, pose: Floats) -> None:
    for side in range(2):
        vec.put(lock.toes, side, body.position(pose, h.TOE[side]))


@kernel
def pin_feet(pose: Floats, lock: FootLock, planted: Flags, heights: Floats, dt: float) -> None:
    """Hold each `planted` toe where it was, at its standing height, and let the others go smoothly."""
    for side in range(2):
        spring, toe = lock.corrections[side], body.position(pose, h.TOE[side])
        last, offset = vec.at(lock.toes, side), vec.at(spring, 0)
        if not planted[side]:
            lock.torn[side] = False
        if planted[side] and not lock.torn[side] and last[1] < heights[side] + _COMING_DOWN:
            spot = last[0], max(heights[side], last[1] - _DROP * dt), last[2]
            lock.torn[side] = place_toe(pose, side, spot) > _TEAR
            moved = vec.sub(body.position(pose, h.TOE[side]), toe)
            vec.put(spring, 0, moved)
            vec.put(spring, 1, vec.scale(vec.sub(moved, offset), 1.0 / dt))
        else:
            x, y, z = vec.add(toe, springs.follow(spring, vec.ZERO, _RELEASE, dt))
            speed = trig.hypot(x - last[0], z - last[2]) / dt
            place_toe(pose, side, (x, max(y, heights[side] + _CLEARANCE * vec.smoothstep(speed / _BRISK)), z))
        vec.put(lock.toes, side, body.position(pose, h.TOE[side]))


@kernel
def keep_a_foot_down(pose: Floats, planted: Flags, heights: Floats) -> None:
    """Let a body that should be standing down, if a blend has lifted both of its feet."""
    gap = min(pose[h.TOE[0], 5] - heights[0], pose[h.TOE[1], 5] - heights[1]) - _CLEARANCE
    if gap > 0.0 and (planted[0] or planted[1]):
        body.shift(pose, (0.0, -gap, 0.0))


@kernel
def place_toe(pose: Floats, side: int, spot: Vec) -> float:
    """Bring a toe to `spot`, raising the heel if the leg is too short or the ankle too bent.

    Returns the distance left.
    """
    thigh, foot, toe = h.THIGH[side], h.FOOT[side], h.TOE[side]
    if vec.length(vec.sub(spot, body.position(pose, toe))) < 1e-6:
        return 0.0
    hip, most_up = body.position(pose, thigh), max(_MOST_UP, _ankle(pose, side))
    # A knee that is pulled straight snaps, so the heel gives first, and then the toe falls short.
    longest = max(
        vec.length(vec.sub(body.position(pose, foot), hip)), _STRAIGHT * ik.limb_length(pose, thigh)
    )
    short = _reach(pose, side, spot, longest)
    bend = _ankle(pose, side)
    heel = max(min(short / _HEEL_LEVER, bend + _MOST_DOWN), bend - most_up)
    if heel > 1e-3:
        flat = body.rotation(pose, toe)
        body.turn(pose, foot, quat.about(quat.rotate(body.rotation(pose, foot), vec.X), heel))
        body.orient(pose, toe, flat)
        short = _reach(pose, side, spot, longest + _SPARE)
    return short


@kernel
def _reach(pose: Floats, side: int, spot: Vec, longest: float) -> float:
    hip, toe = body.position(pose, h.THIGH[side]), body.position(pose, h.TOE[side])
    leg = vec.sub(vec.add(body.position(pose, h.FOOT[side]), vec.sub(spot, toe)), hip)
    ik.place(pose, h.THIGH[side], vec.step(hip, vec.unit(leg), min(vec.length(leg), longest)))
    return vec.length(vec.sub(spot, body.position(pose, h.TOE[side])))


@kernel
def _ankle(pose: Floats, side: int) -> float:
    """How far the foot is drawn up toward the shin, in radians."""
    return trig.asin(quat.rotate(body.local_rotation(pose, h.FOOT[side]), vec.Z)[1])
