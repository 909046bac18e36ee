"""The top leg in a dive: it differs a little each time, and is left behind for a ball that his hands pass."""

import math

from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import random
from cleansheet.runtime.random import Generator

# All are assumed.
_SCATTER = 0.05  # m along each axis by which the foot is elsewhere from one dive to the next
_IN_THE_AIR = (0.15, 0.45)  # m, the heights of that foot between which it gets its freedom
_THRUST = 0.22  # s in which a professional's leg goes out
_STAY = 0.08  # s that it waits after the ball
_RETURN = 0.3  # s in which it comes back
_BOOT = 0.2  # m beyond the ankle within which a ball is worth trying for
_SHIN = 0.15  # m above the ankle at which he would like to meet it
_OUTWARD = (0.08, 0.76)  # The sines of the least and the most that the leg can open, clear of the other.
_FORWARD = (0.1, 0.62)  # The same, toward the field.


class TrailingLeg(Record):
    habit: Vector
    """How far the foot is from where the reference has it, in the hips' frame."""
    ball: Vector
    left: float
    """Seconds until the ball is there."""
    progress: float
    """Of the leg toward it, from 0 to 1."""
    quickness: float


@kernel
def start(leg: TrailingLeg, dice: Generator, size: float, quickness: float) -> None:
    leg.quickness, leg.progress = quickness, 0.0
    vec.store(leg.habit, vec.scale(vec.toward(vec.ZERO, random.normal(dice), 2.0), _SCATTER * size))


@kernel
def aim(leg: TrailingLeg, pose: Floats, side: int, ball: Vec, left: float) -> None:
    """Go for a `ball` in `left` seconds, if the leg of `pose`, the body then, can get there."""
    hip = body.position(pose, h.THIGH[side])
    below = body.seen_from(pose, h.HIPS, ball)[1] < -_SHIN
    reached = below and vec.distance(ball, hip) < ik.limb_length(pose, h.THIGH[side]) + _BOOT
    leg.left = left if reached else -math.inf
    if reached:
        vec.store(leg.ball, ball)


@kernel
def move(leg: TrailingLeg, pose: Floats, planted: Flags, side: int, dt: float) -> None:
    """Lay one tick of it on the leg of this `side`, unless he is standing on that."""
    leg.left -= dt
    going = -_STAY < leg.left < _THRUST + _STAY and not planted[side]
    leg.progress = vec.clamp(
        leg.progress + (dt * leg.quickness / _THRUST if going else -dt / _RETURN), 0.0, 1.0
    )
    hip, ankle = body.position(pose, h.THIGH[side]), body.position(pose, h.FOOT[side])
    free = vec.smoothstep((ankle[1] - _IN_THE_AIR[0]) / (_IN_THE_AIR[1] - _IN_THE_AIR[0]))
    if planted[side] or not (free or leg.progress):
        return
    ankle = vec.step(ankle, quat.rotate(body.rotation(pose, h.HIPS), vec.of(leg.habit)), free)
    length, pelvis = ik.limb_length(pose, h.THIGH[side]), body.rotation(pose, h.HIPS)
    out = quat.rotate(quat.inverse(pelvis), vec.sub(vec.of(leg.ball), hip))
    x, _, z = vec.unit(out)
    x = h.OUTWARD[side] * vec.clamp(h.OUTWARD[side] * x, _OUTWARD[0], _OUTWARD[1])
    z = vec.clamp(z, _FORWARD[0], _FORWARD[1])
    way = quat.rotate(pelvis, (x, -math.sqrt(1.0 - x * x - z * z), z))
    blocking = vec.step(hip, way, vec.clamp(vec.length(out) + _SHIN, 0.8 * length, 0.96 * length))
    longest = max(0.97 * length, vec.distance(hip, body.position(pose, h.FOOT[side])))
    ankle = vec.lerp(ankle, blocking, vec.smoothstep(leg.progress))
    ik.reach(pose, h.THIGH[side], vec.toward(hip, ankle, longest))
