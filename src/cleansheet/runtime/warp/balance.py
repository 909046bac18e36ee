"""Whether he is past balance: too fast, too low or too far over to stay on his feet."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import Asset
from cleansheet.runtime.warp import dive as dives
from cleansheet.runtime.warp.dive import Dive
from cleansheet.synthesis import facing

# All are assumed, for legs of the built-in size.
BRAKING = 7.0  # m/s² at which studs stop him
_CHECKED = 2.3  # m/s sideways that a step or two can take up
_CROSSING = 2.9  # and that a cross-step can
_DRIFTING = 1.7  # m/s sideways under which he has no need to fall
_LOWEST = 0.57  # m, the height of his hips
_MOST_ROLL = math.tan(math.radians(36.0))  # of his trunk
_GLANCE = 1.0 / 60.0  # s


@kernel
def kept(pose: Floats, velocity: Vec, heading: float, size: float, wary: bool) -> bool:
    """Whether a keeper in `pose`, who set off facing `heading` and whose hips go at `velocity`, can stop.

    One who is `wary` knows that he may be wrong, and is ready to cross his feet.
    """
    across, hips = facing.turned(velocity, -heading)[0], body.position(pose, h.HIPS)
    leading = facing.turned(vec.sub(body.position(pose, h.TOE[int(across < 0.0)]), hips), -heading)[0]
    most = _CHECKED if leading * across > 0.0 else _DRIFTING  # Only a foot ahead of him can brake.
    most = _CROSSING if wary else most
    return _upright(pose, heading, size) and abs(across) < most * math.sqrt(size)


@kernel
def kept_at(dive: Dive, asset: Asset, time: float) -> bool:
    """Whether at this `time` of a dive he is still upright, and hardly going sideways."""
    pose, before, heading = scratch(body.BODY_DTYPE), scratch(body.BODY_DTYPE), dive.place[1]
    dives.pose_at(dive, asset, time, pose)
    dives.pose_at(dive, asset, max(time - _GLANCE, 0.0), before)
    travel = facing.turned(vec.sub(body.position(pose, h.HIPS), body.position(before, h.HIPS)), -heading)
    return _upright(pose, heading, asset.header.model.size) and abs(travel[0]) < _DRIFTING * _GLANCE


@kernel
def _upright(pose: Floats, heading: float, size: float) -> bool:
    hips = body.position(pose, h.HIPS)
    across, up, _ = facing.turned(vec.sub(body.position(pose, h.NECK), hips), -heading)
    return hips[1] > _LOWEST * size and abs(across) < _MOST_ROLL * up
