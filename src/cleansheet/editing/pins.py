"""Foot locking for motion that is made a frame at a time, when its future is unknown.

`feet.lock_feet` does the same for a finished clip.
"""

import math

import numpy as np

from cleansheet.editing import ik
from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

# Rows of one foot's state: the toe's correction, its velocity, where the toe was put, and whether the
# leg has pulled it off its spot.
_OFFSET, _VELOCITY, _LAST, _TORN = range(4)

_RELEASE = 0.07  # s, the half-life of a correction once the foot has lifted
_DROP = 1.2  # m/s at which a toe that should be planted comes down
_TEAR = 0.012  # m by which a leg may fall short before the foot lifts early
_CLEARANCE, _BRISK = 0.017, 0.45  # m that a toe moving at this many m/s is kept above the ground
_STRAIGHT, _SPARE = 0.975, 0.008  # share of a leg's length at which the heel rises, and m more after that
_HEEL_LEVER = 0.12  # m that the ankle rises per radian about the toe
_MOST_UP, _MOST_DOWN = math.radians(33.0), math.radians(48.0)  # of the ankle


def new_pins(pose: Floats) -> Floats:
    """The state for `pin_feet`, starting from `pose`."""
    pins = np.zeros((2, 4, 3))
    pins[:, _LAST] = pose[list(h.TOE), 4:]
    return pins


@kernel
def pin_feet(pose: Floats, pins: Floats, planted: Bools, heights: Floats, dt: float) -> None:
    """Hold each `planted` toe where it was, at its standing height, and let the others go smoothly."""
    for side in range(2):
        pin, toe = pins[side], body.position(pose, h.TOE[side])
        last, offset = vec.at(pin, _LAST), vec.at(pin, _OFFSET)
        if not planted[side]:
            pin[_TORN, 0] = 0.0
        if planted[side] and not pin[_TORN, 0]:
            spot = last[0], max(heights[side], last[1] - _DROP * dt), last[2]
            pin[_TORN, 0] = place_toe(pose, side, spot) > _TEAR
            moved = vec.sub(body.position(pose, h.TOE[side]), toe)
            vec.put(pin, _OFFSET, moved)
            vec.put(pin, _VELOCITY, vec.scale(vec.sub(moved, offset), 1.0 / dt))
        else:
            x, y, z = vec.add(toe, springs.follow(pin, vec.ZERO, _RELEASE, dt))
            speed = math.hypot(x - last[0], z - last[2]) / dt
            place_toe(pose, side, (x, max(y, heights[side] + _CLEARANCE * vec.smoothstep(speed / _BRISK)), z))
        vec.put(pin, _LAST, body.position(pose, h.TOE[side]))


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
    return math.asin(vec.clamp(quat.rotate(body.local_rotation(pose, h.FOOT[side]), vec.Z)[1], -1.0, 1.0))
