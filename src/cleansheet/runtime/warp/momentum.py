"""The last word on all of him: whatever a blend asks, he falls when aloft, and goes only so fast."""

import math

from cleansheet.editing.self_collision import axis_of
from cleansheet.geometry import trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.motion.shape import PARTS
from cleansheet.runtime.asset import BodyModel
from cleansheet.runtime.warp.limb_rate_limits import Trail

_STUDS = 0.025  # m above the turf within which he still has a hold on it
_FASTEST = 5.4  # m/s of his hips, unless he is running
_PULLING_UP = 9.0  # m/s² at which he comes down to that
_FEET = (PARTS.index("left_foot"), PARTS.index("right_foot"))


@kernel
def is_aloft(pose: Floats, model: BodyModel) -> bool:
    for foot in _FEET:
        if _height(pose, model, foot) < _STUDS:
            return False
    return _clearance(pose, model) >= _STUDS


@kernel
def drop(pose: Floats, trail: Trail, model: BodyModel, dt: float) -> float:
    """How far up to move a body that was aloft a tick ago, for it to have fallen freely since."""
    now = body.centre_of_mass(pose, model.masses)[1]
    last = body.centre_of_mass(trail.shown, model.masses)[1]
    before = body.centre_of_mass(trail.earlier, model.masses)[1]
    shift, clearance = 2.0 * last - before - GRAVITY * dt * dt - now, _clearance(pose, model)
    return 0.0 if clearance < _STUDS else max(shift, -clearance)


@kernel
def check(pose: Floats, trail: Trail, dt: float) -> Vec:
    """The move along the ground that keeps his hips from going too fast."""
    last = body.position(trail.shown, h.HIPS)
    x, y, z = vec.sub(body.position(pose, h.HIPS), last)
    most = max(
        _FASTEST * dt, vec.distance(last, body.position(trail.earlier, h.HIPS)) - _PULLING_UP * dt * dt
    )
    excess = trig.hypot(x, z) - math.sqrt(max(most * most - y * y, 0.0))
    return vec.scale(vec.unit((x, 0.0, z)), -excess) if excess > 0.0 else vec.ZERO


@kernel
def _clearance(pose: Floats, model: BodyModel) -> float:
    lowest = math.inf
    for part in range(len(PARTS)):
        lowest = min(lowest, _height(pose, model, part))
    return lowest


@kernel
def _height(pose: Floats, model: BodyModel, part: int) -> float:
    start, end = axis_of(pose, model.capsules, part)
    return float(min(start[1], end[1]) - model.capsules.radii[part])
