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
_BENDS_FOR = 1.0  # s for which he expects a bend to go on, once the ball has touched the turf
_ALOFT = RADIUS + 0.02  # m
_SLOW = 5.0  # m/s added to a speed, so that the force of the air grows about as its power of 1.5
_MOST_BEND = 40.0  # m/s². One that speeds the ball up would otherwise grow without end.


class Flight(Record):
    start: float
    """The time of the first point."""
    count: int
    path: Annotated[Floats, _POINTS, 2, 3]
    """Position and velocity every `PATH_STEP`. Only the first `count` mean anything."""


@kernel
def trace(flight: Flight, time: float, ball: Ball, bend: Vec) -> None:
    """The flight of `ball` from `time`, with an acceleration `bend` beyond that of gravity and the air."""
    flight.start, landed = time, False
    for index in range(_POINTS):
        (x, y, z), velocity, _ = ball
        vec.put(flight.path[index], POSITION, (x, max(y, RADIUS), z))
        vec.put(flight.path[index], VELOCITY, velocity)
        flight.count = index + 1
        if z < _LONG_GONE or (velocity == vec.ZERO and y <= RADIUS):
            break
        ball, bend = curl(ball, bend, PATH_STEP)
        landed |= ball[VELOCITY][1] >= velocity[1] and y < 2.0 * _ALOFT
        if landed and index * PATH_STEP > _BENDS_FOR:
            bend = vec.ZERO


@kernel
def curl(ball: Ball, bend: Vec, dt: float) -> tuple[Ball, Vec]:
    """The ball and its bend a short step on. A bend is the air's, and turns and fades with the flight."""
    before, (position, velocity, spin) = ball[VELOCITY], coast(ball, dt)
    if bend == vec.ZERO:
        return (position, velocity, spin), bend
    if position[1] < _ALOFT:
        push = vec.reject(bend, vec.Y)
        return (vec.step(position, push, 0.5 * dt * dt), vec.step(velocity, push, dt), spin), bend
    position, velocity = vec.step(position, bend, 0.5 * dt * dt), vec.step(velocity, bend, dt)
    was, speed = vec.length(before) + _SLOW, vec.length(velocity) + _SLOW
    turn = vec.cross(before, velocity)[1] / (before[0] ** 2 + before[2] ** 2 + _SLOW)
    bend = vec.scale(vec.step(bend, vec.cross(vec.Y, bend), turn), (speed / was) ** 2)
    return (position, velocity, spin), vec.toward(vec.ZERO, bend, _MOST_BEND)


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
