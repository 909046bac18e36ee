"""A ball's expected flight, as a record."""

from typing import Annotated

from cleansheet.football.ball import POSITION, RADIUS, ROLLING_DRAG, VELOCITY, Ball, coast
from cleansheet.football.flight import crossing
from cleansheet.geometry import trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record
from cleansheet.geometry.vec import Vec
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

PATH_STEP = 1.0 / 60.0  # s between the points of a flight
_POINTS = 241  # Four seconds: longer than any shot takes.
_LONG_GONE = -3.0  # m: the z behind which a ball is of no more interest
_BENDS_FOR = 1.0  # s for which he expects a bend to go on


class Flight(Record):
    start: float
    """The time of the first point."""
    count: int
    path: Annotated[Floats, _POINTS, 2, 3]
    """Position and velocity every `PATH_STEP`. Only the first `count` mean anything."""


@kernel
def trace(flight: Flight, time: float, ball: Ball, bend: Vec) -> None:
    """The flight of `ball` from `time`, with an acceleration `bend` beyond that of gravity and the air."""
    flight.start = time
    for index in range(_POINTS):
        elapsed = index * PATH_STEP
        bending = min(elapsed, _BENDS_FOR)
        x, y, z = vec.step(ball[POSITION], bend, bending * (elapsed - 0.5 * bending))
        vec.put(flight.path[index], POSITION, (x, max(y, RADIUS), z))
        vec.put(flight.path[index], VELOCITY, vec.step(ball[VELOCITY], bend, bending))
        flight.count = index + 1
        if z < _LONG_GONE or (ball[VELOCITY] == vec.ZERO and y <= RADIUS):
            break
        ball = coast(ball, PATH_STEP)


@kernel
def straight(flight: Flight, time: float, point: Vec, velocity: Vec, arrival: float) -> None:
    """A made-up flight from `time`, that goes straight through `point` after `arrival` seconds."""
    flight.start, flight.count = time, max(min(int(arrival / PATH_STEP) + 12, _POINTS), 2)
    for index in range(flight.count):
        vec.put(flight.path[index], POSITION, vec.step(point, velocity, index * PATH_STEP - arrival))
        vec.put(flight.path[index], VELOCITY, velocity)


@kernel
def shifted(target: Flight, flight: Flight, by: Vec) -> None:
    """Copy `flight` into `target`, moved `by` a vector."""
    target.start, target.count = flight.start, flight.count
    for index in range(flight.count):
        vec.put(target.path[index], POSITION, vec.add(vec.at(flight.path[index], POSITION), by))
        vec.put(target.path[index], VELOCITY, vec.at(flight.path[index], VELOCITY))


@kernel
def seen_from(local: Flight, flight: Flight, place: Place) -> None:
    """Copy `flight` into `local`, in the frame of `place`."""
    local.start, local.count = flight.start, flight.count
    facing.path_to_local(local.path, flight.path[: flight.count], place)


@kernel
def at_depth(flight: Flight, z: float) -> tuple[float, Vec, Vec]:
    """Seconds after its start, position and velocity as it reaches the plane at `z`. Infinite for never."""
    return crossing(flight.path[: flight.count], PATH_STEP, z)


@kernel
def resting_place(flight: Flight) -> Vec:
    """Where the ball will stop, if it rolls on from the end of its flight."""
    last = flight.path[flight.count - 1]
    level = vec.reject(vec.at(last, VELOCITY), vec.Y)
    x, _, z = vec.step(vec.at(last, POSITION), level, trig.hypot(level[0], level[2]) / (2.0 * ROLLING_DRAG))
    return x, RADIUS, z
