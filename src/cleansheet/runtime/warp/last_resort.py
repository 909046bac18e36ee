"""The last word on a limb: whatever has moved it in this tick, it may neither jump nor pass through him."""

from cleansheet.editing import ground, ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import BodyModel
from cleansheet.runtime.warp.limb_obstacles import AXES, LIMBS, intrusion
from cleansheet.runtime.warp.limb_rate_limits import Trail

_MOST_JUMP = 0.094  # m by which a joint's step may change in a tick of 1/60 s: 340 m/s²
_JUMPING = 10.0  # How much worse a metre beyond that is than a metre inside something.
_TURF = 4.0  # The same, for a metre in the turf,
_GIVE = 0.015  # which yields by this many metres.
_TIGHTEST = 0.29  # share of its length that a limb spans when it is folded by 146 degrees
_RETREATS = (
    (0.1, 0.8),
    (0.25, 0.8),
    (0.5, 0.8),
    (0.75, 0.6),
    (0.92, 0.7),
    (1.0, 0.8),
    (1.0, 0.3),
    (1.0, -0.4),
)
"""Tried in turn: the share of the way back to coasting, and of its last turn that a coasting bone makes."""


@kernel
def restrain(pose: Floats, trail: Trail, model: BodyModel, frame: Floats, holding: bool) -> None:
    """Take each limb that does either back toward where it was going, as far as need be.

    Arms that are `holding` the ball are only kept from jumping.
    """
    axes, shape = scratch(AXES), model.capsules
    body.place_capsules(pose, shape.joints, shape.ends, axes)
    for index, limb in enumerate(LIMBS):
        last, solid = limb + (2 if limb in h.ARM else 3), not (holding and limb in h.ARM)
        least = _jump(pose, trail, limb, last) + solid * intrusion(axes, index, shape.radii, frame)
        if least == 0.0:
            continue
        asked, trial = scratch(body.BODY_DTYPE), scratch(body.BODY_DTYPE)
        assign(asked, pose)
        assign(trial, pose)
        for share, momentum in _RETREATS:
            for joint in range(limb, last + 1):
                _toward_coasting(trial, asked, trail, joint, joint == limb, share, momentum)
            body.place_capsules(trial, shape.joints, shape.ends, axes)
            fault = _jump(trial, trail, limb, last) + solid * intrusion(axes, index, shape.radii, frame)
            fault += _TURF * max(_sunk(trial, model, limb) - max(_sunk(asked, model, limb), _GIVE), 0.0)
            fault += _overbent(trial, limb)
            if fault < least:
                least = fault
                assign(pose, trial)
            if fault == 0.0:
                break
        body.place_capsules(pose, shape.joints, shape.ends, axes)


@kernel
def _overbent(pose: Floats, limb: int) -> float:
    """By how much a limb is folded too tightly, or the wrong way."""
    upper = vec.sub(body.position(pose, limb + 1), body.position(pose, limb))
    backward = -vec.dot(upper, ik.bend_direction(pose, limb))
    span = vec.distance(body.position(pose, limb + 2), body.position(pose, limb))
    return _JUMPING * max(_TIGHTEST * ik.limb_length(pose, limb) - span, backward, 0.0)


@kernel
def _sunk(pose: Floats, model: BodyModel, limb: int) -> float:
    return max(ground.depth(pose, model.floors, limb + 1), ground.end_depth(pose, model.floors, limb))


@kernel
def _jump(pose: Floats, trail: Trail, limb: int, last: int) -> float:
    worst = 0.0
    for joint in range(limb + 1, last + 1):
        coasting = vec.lerp(body.position(trail.earlier, joint), body.position(trail.shown, joint), 2.0)
        worst = max(worst, vec.distance(body.position(pose, joint), coasting))
    return _JUMPING * max(worst - _MOST_JUMP, 0.0)


@kernel
def _toward_coasting(
    pose: Floats, asked: Floats, trail: Trail, joint: int, free: bool, share: float, momentum: float
) -> None:
    """A `free` bone coasts in the world, and any other on its parent, so that a hinge stays one."""
    if free:
        was, before, wanted = (
            body.rotation(trail.shown, joint),
            body.rotation(trail.earlier, joint),
            body.rotation(asked, joint),
        )
    else:
        was, before = body.local_rotation(trail.shown, joint), body.local_rotation(trail.earlier, joint)
        wanted = body.local_rotation(asked, joint)
    turn = quat.from_rotvec(vec.scale(quat.to_rotvec(quat.mul(was, quat.inverse(before))), momentum))
    eased = quat.slerp(wanted, quat.mul(turn, was), share)
    body.orient(pose, joint, eased if free else quat.mul(body.rotation(pose, joint - 1), eased))
