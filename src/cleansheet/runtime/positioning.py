"""Where a keeper stands, and which balls are his business. A place is `(x, heading, z)`."""

import math

from cleansheet.football.ball import POSITION
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import exposure, flights
from cleansheet.runtime.flights import PATH_STEP, Flight
from cleansheet.runtime.settings import Settings
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_ON_THE_SPOT = 0.3  # m from the penalty spot within which the ball is on it
_BYLINE = 0.5  # m: a ball that is nearer the goal line is taken to be this far out
_CLEAR_OF_POST = 0.75  # m that he keeps from a post that he stands by
_OPEN_STANCE = (
    0.35  # share of the way that he turns back to the field for a cross, to be free to go either way
)
_INSIDE_POST = 0.3  # m short of a post or the bar that he aims for, when the ball is going outside it
_ARM_OUT = 0.45  # m in front of him that he meets a ball
_STRETCH = 2.3  # m up to which he does so without a great leap
_TIME_TO_STEP = 1.2  # s in hand from which he steps across before a save
_GETTING_SET = 0.3  # s that he leaves himself for that


@uncounted_kernel
def is_penalty(ball: Vec, penalty_spot: float) -> bool:
    return trig.hypot(ball[0], ball[2] - penalty_spot) < _ON_THE_SPOT


@uncounted_kernel
def set_position(ball: Vec, settings: Settings) -> Place:
    """Facing the ball, where he concedes least (see `exposure`). For a penalty, on the goal line."""
    if is_penalty(ball, settings.penalty_spot):
        return vec.ZERO
    ball = ball[0], 0.0, max(ball[2], _BYLINE)
    foot, heading, distance = bisector(ball, settings.width)
    x, z = exposure.least(ball, (foot, heading, 0.0), distance, settings)
    heading = trig.atan2(ball[0] - x, max(ball[2] - z, 0.1 * distance))
    return x, heading * (1.0 - _OPEN_STANCE * exposure.on_the_wing(ball)), z


@kernel
def on_the_line(ball: Vec, width: float) -> Place:
    """Facing the ball, where the line that halves its angle meets the goal line."""
    foot, heading, _ = bisector(ball, width)
    most = max(0.5 * width - _CLEAR_OF_POST, 0.0)
    return vec.clamp(foot, -most, most), heading, 0.0


@kernel
def quickest(ball: Vec, size: float) -> float:
    """Seconds from a professional's first movement to a ball there, for legs of this `size`.

    A line fitted to the built-in saves, which take 0.36 s to the chest and 0.88 s to a ball 2.6 m away.
    """
    return math.sqrt(size) * (0.35 + 0.2 * trig.hypot(ball[0] / size, 1.1 * (ball[1] / size - 1.25)))


@kernel
def steps_first(flight: Flight, time: float, place: Place, size: float, stepping: bool) -> Place:
    """Where to step to before the save, which is `place` if there is no time.

    He gets across behind the ball, and back under one that is dropping over him.
    """
    for index in range(flight.count):
        x, y, z = centre = vec.at(flight.path[index], POSITION)
        ball = facing.to_local(place, centre)
        if (ball[2] < _ARM_OUT * size and y < _STRETCH * size) or z < _ARM_OUT * size:
            needed = quickest(ball, size)
            if ball[2] >= -_ARM_OUT:
                needed = needed + _GETTING_SET if stepping else _TIME_TO_STEP
            if flight.start + index * PATH_STEP - time < needed:
                break
            x, heading, z = facing.aligning((0.0, 0.0, _ARM_OUT * size), (x, place[1], z))
            return x, heading, max(z, min(place[2], 0.2))
    return place


@kernel
def miss(flight: Flight, width: float, height: float) -> tuple[float, Vec]:
    """By how much a flight misses the goal: negative if it is on target, and infinite if it never gets there.

    And the shift that brings it inside the frame, with which he covers his goal and falls short of the ball.
    """
    time, (x, y, _), velocity = flights.at_depth(flight, 0.0)
    if math.isinf(time) or velocity[2] > 0.0:
        return math.inf, vec.ZERO
    wide, high = abs(x) - 0.5 * width, y - height
    inward = -math.copysign(wide + _INSIDE_POST, x) if wide > 0.0 else 0.0
    return max(wide, high), (inward, -high - _INSIDE_POST if high > 0.0 else 0.0, 0.0)


@kernel
def bisector(ball: Vec, width: float) -> tuple[float, float, float]:
    """Of the line that halves the ball's angle: its x on the goal line, its heading and its length."""
    x, z, half = ball[0], max(ball[2], _BYLINE), 0.5 * width
    left, right = trig.hypot(x + half, z), trig.hypot(x - half, z)
    foot = half * (left - right) / (left + right)
    return foot, trig.atan2(x - foot, z), trig.hypot(x - foot, z)
