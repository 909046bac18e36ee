"""Fitting a reference save to a ball: the least edit that brings the hands to it, and what that costs.

The least bent save wins, so the zones of the goal are not drawn by anyone: they follow from what each
save can reach. All is in the frame of the keeper's set position.
"""

import math
from typing import Annotated

import numpy as np

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, assign, clear, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion.kinematics import neighbours
from cleansheet.motion.mass import GRAVITY
from cleansheet.runtime import flights
from cleansheet.runtime.asset import (
    ACROSS,
    ANGLE,
    CENTRE,
    EDITS,
    HANG,
    POCKET,
    SHOULDER,
    SPEED,
    SPRING,
    TRACK_SAMPLES,
    UP,
    Move,
    Zone,
)
from cleansheet.runtime.flights import Flight

USUAL = np.array([0.14, 0.12, 0.07, 0.4, 0.3, 0.045])
"""How much of each part of an edit costs 1. A dive may differ from another by about this, unnoticed."""
HURRY = 1.1
"""The most by which a professional's wind-up outpaces the reference."""
LANDING_SHARE = 0.7
"""Of the reference's time from the ball to the ground, the least that he needs to land."""

# Each of these costs 1 too.
_ARMS = 0.09  # m that the arms make up
_LONG_ARMS = 0.05  # The same in flight, where they should be at full length.
_HURRIED = 0.2  # of the wind-up's rate
_LATE = 0.06  # s
_SHORT = 0.03  # m by which the hands fall short

_DEPTH_STIFFNESS = 2.0  # how unwilling he is to meet the ball nearer or further than the reference did
_MOST_DEPTH = 0.2  # m by which he does
_SLOWEST = 0.75  # rate of a wind-up that has already begun
_LEAST_FLIGHT = 0.75  # share of the reference's
_SECOND_THOUGHTS = 2.5  # `USUAL` edits by which a whole wind-up can change the one that he began with
_HOPELESS = 0.3  # m short from which not even one hand gets there
_BEATEN = 300.0  # the cost of that
_IN_VAIN = 0.08  # The share of its usual cost that missing the ball then has, beside being late.
_WRONG_HEIGHT = 0.13  # m by which such a save is too high or too low, at a cost of 1
_STAYING_UP = 3.0  # Falling short costs this many times more if he did not even dive.


class Fit(Record):
    """One move, bent toward one ball."""

    edit: Annotated[Floats, EDITS]
    cost: float
    """Infinite if the ball never comes his way."""
    arrival: float
    """Seconds until the ball is met."""
    depth: float
    """The z at which it is met."""
    rate: float
    """How fast the wind-up plays."""
    wait: float
    """Seconds before he starts."""
    short: float
    """Metres by which two hands fall short."""
    progress: float
    """The share of the wind-up that has been made."""
    centre: Vector
    """Where that puts the centre of mass."""


class Problem(Record):
    """What every move is fitted to."""

    flight: Flight
    elapsed: float
    """Seconds since it started."""
    fastest: float
    """The most by which he can hurry a wind-up."""
    begun: Fit
    """Of the save that he has begun, with its progress now. It is all zero at rest."""


class _Bounds(Record):
    low: Annotated[Floats, EDITS]
    high: Annotated[Floats, EDITS]
    free: Annotated[Flags, EDITS]
    slopes: Annotated[Floats, EDITS, 2]


@kernel
def fit_move(fit: Fit, move: Move, problem: Problem, forward: float) -> None:
    """Fill in `fit`, for a keeper who goes `forward` metres further toward the field than the move does."""
    clear(fit)
    depth = _meeting_depth(move.zone, problem.flight, forward)
    time, (x, y, _), _ = flights.at_depth(problem.flight, depth + forward)
    fit.arrival, fit.depth, fit.progress = time - problem.elapsed, depth + forward, problem.begun.progress
    fit.cost = math.inf
    if 0.0 < fit.arrival < math.inf:
        _fit(move, fit, (x, y, depth), min(problem.fastest, move.zone.fastest), problem.begun)


@kernel
def launch(zone: Zone, edit: Floats) -> tuple[Vec, Vec]:
    """How far the edit moves the centre of mass at the take-off, and its velocity then."""
    turn, velocity = quat.about(vec.Z, edit[ANGLE]), vec.of(zone.velocity)
    lever = vec.sub(vec.of(zone.start), vec.of(zone.pivot))
    moved = vec.add(vec.sub(quat.rotate(turn, lever), lever), (edit[ACROSS], edit[UP], 0.0))
    velocity = quat.rotate(turn, vec.step(velocity, vec.unit(velocity), edit[SPEED]))
    return moved, vec.step(velocity, vec.Y, edit[SPRING])


@kernel
def drift(zone: Zone, fit: Fit, progress: float) -> float:
    """The velocity of the centre of mass along x, at this share of the wind-up."""
    time, step = progress * zone.take_off, zone.contact / TRACK_SAMPLES
    travel = _edited(zone, fit.edit, CENTRE, time + step)[0] - _edited(zone, fit.edit, CENTRE, time)[0]
    return fit.rate * travel / step


@kernel
def flight_time(zone: Zone, moved: Vec, velocity: Vec) -> float:
    """Until the centre of mass is as low as when the reference landed."""
    drop = zone.start[1] + moved[1] - zone.landing_height
    return max((velocity[1] + math.sqrt(max(velocity[1] ** 2 + 2.0 * GRAVITY * drop, 0.0))) / GRAVITY, 0.08)


@kernel
def _meeting_depth(zone: Zone, flight: Flight, forward: float) -> float:
    """The z at which the ball passes nearest to where this save wants it."""
    pocket = vec.at(zone.tracks[POCKET], TRACK_SAMPLES - 1)
    _, ball, velocity = flights.at_depth(flight, pocket[2] + forward)
    slope = vec.scale((velocity[0], velocity[1], 0.0), 1.0 / min(velocity[2], -0.1))
    nearer = vec.dot(vec.sub(pocket, ball), slope) / (vec.dot(slope, slope) + _DEPTH_STIFFNESS)
    return max(pocket[2] + vec.clamp(nearer, -_MOST_DEPTH, 0.5 * _MOST_DEPTH), 0.15)


@kernel
def _edited(zone: Zone, edit: Floats, track: int, time: float) -> Vec:
    """Where the edit puts a tracked point, at `time` on the clip's clock."""
    a, b, share = neighbours(time / zone.contact * (TRACK_SAMPLES - 1), TRACK_SAMPLES)
    tracks = zone.tracks
    centre = vec.lerp(vec.at(tracks[CENTRE], a), vec.at(tracks[CENTRE], b), share)
    lever = vec.sub(vec.lerp(vec.at(tracks[track], a), vec.at(tracks[track], b), share), centre)
    moved, velocity = launch(zone, edit)
    part, air = vec.smoothstep(time / zone.take_off), time - zone.take_off + edit[HANG]
    if zone.launched and air > 0.0 and time > zone.take_off:
        centre = vec.step(vec.step(vec.of(zone.start), velocity, air), vec.Y, -0.5 * GRAVITY * air * air)
    return vec.add(vec.step(centre, moved, part), quat.rotate(quat.about(vec.Z, part * edit[ANGLE]), lever))


@kernel
def _fit(move: Move, fit: Fit, ball: Vec, fastest: float, begun: Fit) -> None:
    zone, progress, bounds = move.zone, begun.progress, scratch(_Bounds)
    low, high = bounds.low, bounds.high
    assign(low, zone.bounds[0])
    assign(high, zone.bounds[1])
    wind_up, in_air = (1.0 - progress) * zone.take_off, max(zone.contact - zone.take_off, 0.0)
    spare = fit.arrival - wind_up / fastest - in_air
    high[HANG] = vec.clamp(spare, low[HANG], high[HANG])
    if progress > 0.0:
        # He cannot stop and wait now, so time that he has too much of is spent in the air.
        low[HANG] = vec.clamp(fit.arrival - wind_up / _SLOWEST - in_air, low[HANG], high[HANG])
        for part in range(HANG):  # The less of the push that is left, the less it can change.
            kept = vec.clamp(begun.edit[part], low[part], high[part])
            room = _SECOND_THOUGHTS * USUAL[part] * (1.0 - progress)
            low[part], high[part] = max(low[part], kept - room), min(high[part], kept + room)
    late = max(high[HANG] - spare, 0.0)
    cost = _bend(move, fit, bounds, ball, max(zone.contact - late, progress * zone.take_off), late)
    if late > 0.0 and fit.short > _HOPELESS:
        # No edit makes up the time. He makes a quick save of the right kind, and is seen to fall short.
        short, low[HANG], high[HANG] = fit.short, 0.0, 0.0
        cost = _BEATEN + _IN_VAIN * _bend(move, fit, bounds, ball, zone.contact, 0.0)
        cost += ((ball[1] - move.ball[1]) / _WRONG_HEIGHT) ** 2
        fit.short = short

    needed = wind_up / max(fit.arrival - in_air - fit.edit[HANG], 1e-3)
    fit.rate = vec.clamp(needed, _SLOWEST if progress > 0.0 else 1.0, fastest)
    fit.wait = max(fit.arrival - in_air - fit.edit[HANG] - wind_up / fit.rate, 0.0)
    cost += (late / _LATE) ** 2 + ((fit.rate - 1.0) / _HURRIED) ** 2 + zone.handicap
    fit.cost = cost + (fit.wait / _LATE) ** 2 * (progress > 0.0)
    vec.store(fit.centre, _edited(zone, fit.edit, CENTRE, progress * zone.take_off))


@kernel
def _bend(move: Move, fit: Fit, bounds: _Bounds, ball: Vec, time: float, late: float) -> float:
    """Fill in the edit and the shortfall for a ball met at `time` of the clip, and return the cost."""
    zone, edit = move.zone, fit.edit
    arms = _LONG_ARMS if zone.launched and move.goes_down and not late else _ARMS
    _least_edit(zone, edit, bounds, ball, time, arms)
    restraint = 1.0 - 0.6 * vec.smoothstep(late / 0.3)  # Straining does little for a ball that comes so soon.
    for _ in range(8):
        for part in range(EDITS):
            edit[part] = vec.clamp(restraint * edit[part], bounds.low[part], bounds.high[part])
        if not zone.launched or _lands_well(zone, edit):
            break
        restraint = 0.85
    fit.short = 0.0
    for side in range(2):
        fit.short = max(
            fit.short, vec.distance(ball, _edited(zone, edit, SHOULDER + side, time)) - zone.reach
        )
    cost = (vec.distance(ball, _edited(zone, edit, POCKET, time)) / arms) ** 2
    cost += (fit.short / _SHORT) ** 2 * (1.0 if move.goes_down else _STAYING_UP)
    for part in range(EDITS):
        cost += (edit[part] / USUAL[part]) ** 2
    return cost


@kernel
def _lands_well(zone: Zone, edit: Floats) -> bool:
    """Whether he has the time to turn for the landing, and does not come down too hard."""
    moved, velocity = launch(zone, edit)
    flight, in_air = flight_time(zone, moved, velocity), zone.contact - zone.take_off
    needed = max(in_air + edit[HANG] + LANDING_SHARE * (zone.flight - in_air), _LEAST_FLIGHT * zone.flight)
    speed = vec.length(vec.step(velocity, vec.Y, -GRAVITY * flight))
    return bool(flight >= needed and speed <= zone.hardest_landing)


@kernel
def _least_edit(zone: Zone, edit: Floats, bounds: _Bounds, ball: Vec, time: float, arms: float) -> None:
    """Gauss-Newton for the smallest edit within `bounds` that brings the pocket to the ball, in x and y."""
    slopes, free = bounds.slopes, bounds.free
    for part in range(EDITS):
        edit[part] = vec.clamp(0.0, bounds.low[part], bounds.high[part])
        free[part] = bounds.low[part] < bounds.high[part]
    for _ in range(4):
        pocket = _edited(zone, edit, POCKET, time)
        miss_x, miss_y, _ = vec.sub(ball, pocket)
        xx, xy, yy = arms**2, 0.0, arms**2
        for part in range(EDITS):
            if free[part]:
                edit[part] += 1e-4
                x, y, _ = vec.scale(vec.sub(_edited(zone, edit, POCKET, time), pocket), 1e4)
                edit[part] -= 1e-4
                slopes[part, 0], slopes[part, 1], weight = x, y, USUAL[part] ** 2
                xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
                miss_x, miss_y = miss_x + x * edit[part], miss_y + y * edit[part]
        determinant = xx * yy - xy * xy
        pull_x, pull_y = (yy * miss_x - xy * miss_y) / determinant, (xx * miss_y - xy * miss_x) / determinant
        for part in range(EDITS):
            if free[part]:
                wanted = USUAL[part] ** 2 * (slopes[part, 0] * pull_x + slopes[part, 1] * pull_y)
                edit[part] = vec.clamp(wanted, bounds.low[part], bounds.high[part])
                free[part] = edit[part] == wanted
