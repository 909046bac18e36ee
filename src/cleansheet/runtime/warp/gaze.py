"""Look-at: the neck and the head turn toward the ball, and the trunk if they cannot turn so far."""

import math

from cleansheet.geometry import quat, springs, trig, vec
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
_EASY_TURN = math.radians(35.0)  # that the head makes alone
_TRUNK_TURN = math.radians(35.0)  # that the trunk adds
_TRUNK_LAG = 0.1  # s, a half-life


@kernel
def turn_trunk(pose: Floats, spring: Floats, target: Vec, weight: float, dt: float) -> None:
    """Twist the back toward a `target` that is well to one side. `spring` is as for `look_at`."""
    x, _, z = body.seen_from(pose, h.CHEST, target)
    angle = math.copysign(vec.clamp(trig.atan2(abs(x), z) - _EASY_TURN, 0.0, _TRUNK_TURN), x)
    twist = springs.follow(spring, (weight * angle * vec.smoothstep(2.0 * abs(x)), 0.0, 0.0), _TRUNK_LAG, dt)[
        0
    ]
    if abs(twist) > 1e-4:
        for joint in (h.SPINE, h.SPINE1, h.CHEST):
            body.turn(pose, joint, quat.about(quat.rotate(body.rotation(pose, joint), vec.Y), twist / 3.0))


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
