"""The last word on a limb: whatever has moved it in this tick, none of its joints may jump."""

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.warp.limb_obstacles import LIMBS
from cleansheet.runtime.warp.limb_rate_limits import Trail

_MOST_JUMP = 0.094  # m by which a joint's step may change in a tick of 1/60 s: 340 m/s²
_MOMENTUM = 0.8  # The share of its last turn that a bone which is left to itself makes again.
_SHARES = (0.1, 0.25, 0.45, 0.7, 1.0)  # of the way back to that, tried in turn


@kernel
def restrain(pose: Floats, trail: Trail) -> None:
    """Take each limb that jumps back toward where its momentum would have it, as far as need be."""
    for limb in LIMBS:
        last = limb + (2 if limb in h.ARM else 3)
        if _jump(pose, trail, limb, last) <= _MOST_JUMP:
            continue
        asked = scratch(body.BODY_DTYPE)
        assign(asked, pose)
        for share in _SHARES:
            for joint in range(limb, last + 1):
                _toward_coasting(pose, asked, trail, joint, joint == limb, share)
            if _jump(pose, trail, limb, last) <= _MOST_JUMP:
                break


@kernel
def _jump(pose: Floats, trail: Trail, limb: int, last: int) -> float:
    worst = 0.0
    for joint in range(limb + 1, last + 1):
        coasting = vec.lerp(body.position(trail.earlier, joint), body.position(trail.shown, joint), 2.0)
        worst = max(worst, vec.distance(body.position(pose, joint), coasting))
    return worst


@kernel
def _toward_coasting(pose: Floats, asked: Floats, trail: Trail, joint: int, free: bool, share: float) -> None:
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
    turn = quat.from_rotvec(vec.scale(quat.to_rotvec(quat.mul(was, quat.inverse(before))), _MOMENTUM))
    eased = quat.slerp(wanted, quat.mul(turn, was), share)
    body.orient(pose, joint, eased if free else quat.mul(body.rotation(pose, joint - 1), eased))
