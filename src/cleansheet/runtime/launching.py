"""How fast, and at what angle, a ball must leave him to get to a place."""

import math

from cleansheet.football.ball import POSITION, RADIUS, VELOCITY, Ball, coast, fly, rolling_spin
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime.asset import PHYSICS, Header
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import KICK, PUNT, ROLL, THROW

OFF_THE_BOOT = 1.3  # times the boot's speed, assumed: an elastic blow from a foot of 2 kg

_FASTEST = (13.0, 24.0, 30.0, 30.0)  # m/s of a professional's roll, throw, punt and kick, assumed
_SLOWEST = 3.0  # m/s
_PUNT_ANGLE = math.radians(42.0)  # Linthorne and Patel 2011
_KICK_ANGLE = math.radians(30.0)  # assumed
_PASS = 20.0  # m up to which he kicks along the ground
ARRIVES_AT = 2.5  # m/s at which a ball along the ground gets to its place
_STEP = 1.0 / 20.0  # s
_MOST_STEPS = 200
_HALVINGS = 11  # which leave about 1 cm/s


@kernel
def solve(header: Header, settings: Settings, kind: int, origin: Vec, target: Vec) -> tuple[Ball, bool]:
    """The ball as it leaves `origin`, and whether it gets to `target`. If not, it is the best that he can do.

    A ball in the air first lands there, and one along the ground passes it at a walk's pace or so.
    """
    x, _, z = vec.sub(target, origin)
    distance, way = trig.hypot(x, z), vec.unit((x, 0.0, z + 1e-9))
    angle = _angle(header, kind, distance)
    most = _FASTEST[kind] * math.sqrt(settings.athleticism * min(settings.size, 1.0))
    if header.engine == PHYSICS:  # His swing cannot be hurried.
        most = vec.length(vec.of(header.techniques[kind].velocity))
    if _range(_leaving(origin, way, angle, most), way) < distance:
        return _leaving(origin, way, angle, most), False
    return _leaving(origin, way, angle, speed_for(origin, way, angle, distance, most)), True


@kernel
def speed_for(origin: Vec, way: Vec, angle: float, distance: float, most: float) -> float:
    """The speed, up to `most`, that takes a ball so far. At an `angle` of zero it rolls."""
    low, high = _SLOWEST, most
    for _ in range(_HALVINGS):
        speed = 0.5 * (low + high)
        low, high = (
            (speed, high) if _range(_leaving(origin, way, angle, speed), way) < distance else (low, speed)
        )
    return high


@kernel
def _angle(header: Header, kind: int, distance: float) -> float:
    if kind == THROW:  # It goes the way that his hand does.
        x, y, z = vec.of(header.techniques[THROW].velocity)
        return trig.atan2(y, trig.hypot(x, z))
    if kind == ROLL or (kind == KICK and distance <= _PASS):
        return 0.0
    return _PUNT_ANGLE if kind == PUNT else _KICK_ANGLE


@kernel
def _leaving(origin: Vec, way: Vec, angle: float, speed: float) -> Ball:
    velocity = vec.step(vec.scale(way, speed * math.cos(angle)), vec.Y, speed * math.sin(angle))
    return (
        (origin[0], max(origin[1], RADIUS), origin[2]),
        velocity,
        vec.ZERO if angle else rolling_spin(velocity),
    )


@kernel
def _range(ball: Ball, way: Vec) -> float:
    origin, rolls = ball[POSITION], ball[VELOCITY][1] == 0.0
    for _ in range(_MOST_STEPS):
        last, ball = ball, coast(ball, _STEP) if rolls else fly(ball, _STEP)
        before, after = last[POSITION][1] - RADIUS, ball[POSITION][1] - RADIUS
        if rolls:
            before, after = (
                vec.dot(last[VELOCITY], way) - ARRIVES_AT,
                vec.dot(ball[VELOCITY], way) - ARRIVES_AT,
            )
        if after < 0.0:
            return vec.dot(
                vec.sub(vec.lerp(last[POSITION], ball[POSITION], before / (before - after)), origin), way
            )
    return vec.dot(vec.sub(ball[POSITION], origin), way)
