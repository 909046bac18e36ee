"""Look-at: the neck and the head turn toward the ball."""

import math

from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_HEAD_SHARE = 0.75  # The eyes do the rest.
_NECK_SHARE = 0.45  # of the head's turn
_MOST_TURN = math.radians(40.0)  # away from the clip's own pose
_MOST_BEND = math.radians(52.0)  # against the chest
_MOST_TWIST = math.radians(70.0)  # the same
_LAG = 0.06  # s, a half-life


@kernel
def look_at(pose: Floats, spring: Floats, target: Vec, weight: float, dt: float) -> None:
    """Turn neck and head toward `target`. `spring` (2, 3) keeps the turn smooth from frame to frame."""
    head = body.rotation(pose, h.HEAD)
    toward = vec.unit(quat.rotate(quat.inverse(head), vec.sub(target, body.position(pose, h.HEAD))))
    # He gives up on a ball that is behind him, where either way round would do.
    weight *= _HEAD_SHARE * vec.smoothstep((toward[2] + 0.5) / 0.6)
    wanted = quat.to_rotvec(quat.between(vec.Z, toward)) if weight > 0.0 else vec.ZERO
    wanted = vec.scale(vec.toward(vec.ZERO, wanted, _MOST_TURN / _HEAD_SHARE), weight)
    chest = body.rotation(pose, h.CHEST)
    turned = quat.mul(
        quat.inverse(chest), quat.mul(head, quat.from_rotvec(springs.follow(spring, wanted, _LAG, dt)))
    )
    twist = quat.twist_angle(turned, vec.Y)
    bend = quat.limit(quat.swing_of(turned, vec.Y), _MOST_BEND)
    world = quat.mul(quat.mul(chest, bend), quat.about(vec.Y, vec.clamp(twist, -_MOST_TWIST, _MOST_TWIST)))
    body.turn(
        pose,
        h.NECK,
        quat.from_rotvec(vec.scale(quat.to_rotvec(quat.mul(world, quat.inverse(head))), _NECK_SHARE)),
    )
    body.orient(pose, h.HEAD, world)
