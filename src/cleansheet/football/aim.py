"""Finding the kick that takes the ball to a target, by Newton's method on the ball's own flight."""

import math

from cleansheet.football.ball import AIR, GRAVITY, POSITION, VELOCITY, Ball, fly
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec

Slopes = tuple[Vec, Vec, Vec]  # How the arrival point moves with each component of the kick.

STEP = 1.0 / 40.0  # s: flights at this step and at any finer one agree to well under a millimetre.
ROUGH_STEP = 1.0 / 6.0  # s, for slopes: an error in them slows the search but does not move its answer.
MISS = 1e-5  # m: near enough.
SPEED_ERROR = 1e-4  # m/s: near enough.
NUDGE = 1e-4  # m/s, for finite differences.
TYPICAL_DRAG = 0.25  # For the first guess only.
MAX_TRIES = 40


@kernel
def kick_for_time(origin: Vec, target: Vec, spin: Vec, time: float) -> Vec:
    """The velocity that brings the ball to `target` after `time`; NaN if none is found."""
    gap = vec.sub(target, origin)
    loss = AIR * TYPICAL_DRAG * vec.length(gap) + 1e-9
    guess = vec.step(vec.scale(gap, (math.exp(loss) - 1.0) / (loss * time)), vec.Y, 0.5 * GRAVITY * time)
    return _refine((origin, guess, spin), target, time)[0]


@kernel
def kick_for_speed(origin: Vec, target: Vec, spin: Vec, speed: float) -> tuple[Vec, float]:
    """The flatter kick at `speed` that reaches `target`, and its flight time.

    If that is too slow, gives the slowest kick that does reach. The speed needed falls as the flight
    time grows and then rises again, so this searches the falling side, from a time that is too short.
    """
    distance = vec.length(vec.sub(target, origin))
    time = 2.0 * distance / (speed + math.sqrt(speed * speed + 2.0 * GRAVITY * distance))
    low, high = time, math.inf
    velocity = kick_for_time(origin, target, spin, time)
    for _ in range(MAX_TRIES):
        velocity, per_second = _refine((origin, velocity, spin), target, time)
        needed, slope = vec.length(velocity), vec.dot(vec.unit(velocity), per_second)
        if not abs(needed - speed) > SPEED_ERROR or high - low < 1e-5 * time:
            break
        low, high = (time, high) if needed > speed and slope < 0.0 else (low, time)
        # Newton's step is taken on 1 / speed, which is nearly proportional to the time.
        better = min(time + (speed - needed) * needed / (speed * slope), 1.5 * time)
        if not (slope < 0.0 and low < better < high):
            better = 0.5 * (low + high)
        velocity, time = vec.step(velocity, per_second, time * (1.0 - time / better)), better
    return velocity, time


@kernel
def arrival(ball: Ball, time: float, step: float) -> tuple[Ball, float, float]:
    """The ball after `time` in the air with no turf in the way, and its least y and z before then."""
    steps = max(math.ceil(time / step), 1)
    lowest = deepest = math.inf
    for _ in range(steps):
        lowest, deepest = min(lowest, ball[POSITION][1]), min(deepest, ball[POSITION][2])
        ball = fly(ball, time / steps)
    return ball, lowest, deepest


@kernel
def _refine(kick: Ball, target: Vec, time: float) -> tuple[Vec, Vec]:
    """From a guess, the velocity that arrives after `time`, and its change per second more of flight."""
    origin, velocity, spin = kick
    end = arrival(kick, time, STEP)[0]
    for _ in range(MAX_TRIES):
        slopes = _slopes((origin, velocity, spin), time)
        miss = vec.sub(target, end[POSITION])
        change = _solve(slopes, miss)
        for _halving in range(8):
            end = arrival((origin, vec.add(velocity, change), spin), time, STEP)[0]
            if vec.length(vec.sub(target, end[POSITION])) < max(vec.length(miss), MISS):
                break
            change = vec.scale(change, 0.5)
        else:
            break
        velocity = vec.add(velocity, change)
        if vec.length(vec.sub(target, end[POSITION])) < MISS:
            return velocity, _solve(slopes, vec.scale(end[VELOCITY], -1.0))
    return (math.nan, math.nan, math.nan), vec.ZERO


@kernel
def _slopes(kick: Ball, time: float) -> Slopes:
    end = arrival(kick, time, ROUGH_STEP)[0][POSITION]
    return _slope(kick, end, time, vec.X), _slope(kick, end, time, vec.Y), _slope(kick, end, time, vec.Z)


@kernel
def _slope(kick: Ball, end: Vec, time: float, axis: Vec) -> Vec:
    origin, velocity, spin = kick
    nudged = arrival((origin, vec.step(velocity, axis, NUDGE), spin), time, ROUGH_STEP)[0]
    return vec.scale(vec.sub(nudged[POSITION], end), 1.0 / NUDGE)


@kernel
def _solve(columns: Slopes, wanted: Vec) -> Vec:
    """Cramer's rule."""
    a, b, c = columns
    volumes = (
        vec.dot(wanted, vec.cross(b, c)),
        vec.dot(wanted, vec.cross(c, a)),
        vec.dot(wanted, vec.cross(a, b)),
    )
    return vec.scale(volumes, 1.0 / vec.dot(a, vec.cross(b, c)))
