"""The last step before a jump: whichever foot is better placed goes down where he will push off it."""

import math

from cleansheet.editing.foot_lock import FootLock, place_toe
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, clear
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_LOOKING_AHEAD = 0.05  # s of a foot's own travel that count toward being well placed
_NEAR_ENOUGH = 0.1  # m from its spot within which a foot that stands need not step
_PUSH = 0.08  # s, the least for which it stands before he leaves it
_LIFT = 0.04  # m


class TakeOff(Record):
    side: int
    left: float
    """Seconds until the foot is down."""
    spot: Vector
    toe: Vector
    velocity: Vector
    """Those two are of the foot on its way there."""


@kernel
def start(
    step: TakeOff,
    spots: tuple[Vec, Vec],
    pose: Floats,
    before: Floats,
    planted: Flags,
    lead: float,
    dt: float,
) -> int:
    """Returns the side. `spots` are those of each toe, if he leaves it in `lead` seconds."""
    least = math.inf
    for side in range(2):
        toe = body.position(pose, h.TOE[side])
        velocity = vec.scale(vec.sub(toe, body.position(before, h.TOE[side])), 1.0 / dt)
        away = vec.distance(vec.step(toe, velocity, _LOOKING_AHEAD), spots[side])
        if away < least:
            least, step.side = away, side
            step.left = 0.0 if planted[side] and away < _NEAR_ENOUGH else max(lead - _PUSH, 4.0 * dt)
            vec.store(step.spot, spots[side])
            vec.store(step.toe, toe)
            vec.store(step.velocity, velocity)
    return step.side


@kernel
def plant(step: TakeOff, pose: Floats, lock: FootLock, planted: Flags, dt: float) -> None:
    """Lead the foot along a cubic that ends at rest on the spot."""
    if step.left <= 0.5 * dt:
        return
    toe, velocity, share = vec.of(step.toe), vec.of(step.velocity), min(dt / step.left, 1.0)
    away, carried = vec.sub(vec.of(step.spot), toe), vec.scale(velocity, step.left)
    toe = vec.step(vec.step(toe, away, vec.smoothstep(share)), carried, share * (1.0 - share) ** 2)
    slope = vec.step(vec.scale(away, 6.0 * share), carried, 1.0 - 3.0 * share)
    vec.store(step.velocity, vec.scale(slope, (1.0 - share) / step.left))
    vec.store(step.toe, toe)
    step.left -= dt
    lift = min(_LIFT, 0.5 * step.left)
    place_toe(pose, step.side, (toe[0], max(toe[1], step.spot[1] + lift), toe[2]))
    clear(lock.corrections[step.side])
    planted[step.side] = False
