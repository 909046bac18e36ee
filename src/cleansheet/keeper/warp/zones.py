"""Which save to make. Each is bent toward the ball as little as will do, and the least bent wins.

The zones of the goal are thus not drawn by anyone: they follow from what each save can reach.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleansheet.football.flight import crossing
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.warp.bounds import ACROSS, ANGLE, HANG, SPEED, SPRING, UP, USUAL, edit_bounds
from cleansheet.keeper.warp.moves import Move
from cleansheet.motion import humanoid as h
from cleansheet.motion.kinematics import neighbours
from cleansheet.motion.mass import GRAVITY

Zones = NDArray[np.void]
Zone = Any  # One record of them, inside a kernel.

# Columns of a fit, after the six of its edit.
COST = 6
ARRIVAL = 7
"""Seconds until the ball is met."""
DEPTH = 8
"""The z at which it is met."""
RATE = 9
"""How fast the wind-up plays."""
WAIT = 10
"""Seconds before he starts."""
SHORT = 11
"""Metres by which two hands fall short."""

LANDING_SHARE = 0.7
"""Of the reference's time from the ball to the ground, the least that he needs to land."""

_SAMPLES = 24
_CENTRE, _POCKET, _SHOULDER = range(
    3
)  # Tracks: the centre of mass, where the ball belongs, and two shoulders.
_ZONE = np.dtype(
    [
        *(
            (name, np.float64)
            for name in ("take_off", "contact", "launched", "flight", "landing_height", "reach", "handicap")
        ),
        *((name, np.float64, (3,)) for name in ("pivot", "start", "velocity")),
        ("bounds", np.float64, (2, 6)),
        ("tracks", np.float64, (4, _SAMPLES, 3)),
    ]
)

_ARMS = 0.09  # m that the arms make up for the cost of one `USUAL` edit
_COMFORT = 0.86  # share of his full reach at which he likes to meet the ball
_DEPTH_STIFFNESS, _MOST_DEPTH = (
    1.2,
    0.2,
)  # how unwilling he is to meet it nearer or further, and by how many m
_SLOWEST = 0.75  # rate of a wind-up that has already begun
_HURRY, _LATE, _SHORT = 0.2, 0.06, 0.03  # rate, s and m that cost as much as one `USUAL` edit
_CUT_SHORT = 0.22  # share of the flight; to lose much more would hurry the landing
_HARDEST_LANDING = 4.9  # m/s of the centre of mass
_FILLING = 12.0  # The cost by which a built-in save must beat one of the user's.


def zones_of(moves: Sequence[Move], build: Build, *, physical: bool) -> Zones:
    """One record for each move, of all that `fit_all` needs."""
    zones = np.zeros(len(moves), _ZONE)
    mixed = any(move.from_clips for move in moves)
    reach = 0.97 * build.arm + 1.1 * abs(build.pockets[0, 0])
    for zone, move in zip(zones, moves, strict=True):
        launched = move.launched and physical
        take_off = move.bodies[move.frame(move.take_off)]
        start = move.centres[move.frame(move.take_off)]
        if launched and move.stride:
            pivot = take_off[h.TOE[move.side], 4:]
        elif launched or (physical and math.isinf(move.leaves[0])):
            pivot = take_off[list(h.TOE), 4:].mean(axis=0)
        else:
            pivot = start
        zone["take_off"], zone["contact"], zone["launched"] = max(move.take_off, 0.05), move.contact, launched
        zone["flight"] = move.landing - move.take_off
        zone["landing_height"] = move.centres[move.frame(move.landing), 1]
        zone["reach"], zone["handicap"] = reach, _FILLING * (mixed and not move.from_clips)
        zone["pivot"], zone["start"], zone["velocity"] = pivot, start, move.launch_velocity()
        zone["bounds"], zone["tracks"] = edit_bounds(move, build, physical=physical), _tracks(move, reach)
    return zones


def _tracks(move: Move, reach: float) -> Floats:
    frames = [move.frame(time) for time in np.linspace(0.0, move.contact, _SAMPLES)]
    chest, shoulders = move.bodies[frames, h.CHEST, :4], move.bodies[frames][:, list(h.ARM), 4:]
    middle = shoulders.mean(axis=1)
    out = quaternions.rotate(quaternions.inverse(chest[-1]), np.subtract(move.reference.ball, middle[-1]))
    out *= min(1.0, _COMFORT * reach / max(float(np.linalg.norm(out)), 1e-6))
    return np.stack(
        [move.centres[frames], middle + quaternions.rotate(chest, out), *shoulders.swapaxes(0, 1)]
    )


@kernel
def fit_all(
    zones: Zones, path: Floats, step: float, elapsed: float, progress: float, fastest: float
) -> Floats:
    """(moves, SHORT + 1): the least edit that brings each move to the ball, and what it costs.

    `path` is the ball's, in the keeper's frame, and began `elapsed` seconds ago. `progress` is the share
    of his wind-up that he has already made, and `fastest` the most that he can hurry the rest.
    """
    fits = np.zeros((len(zones), SHORT + 1))
    for index in range(len(zones)):
        zone, fit = zones[index], fits[index]
        depth = _meeting_depth(zone, path, step)
        time, ball, _ = crossing(path, step, depth)
        fit[ARRIVAL], fit[DEPTH], fit[COST] = time - elapsed, depth, math.inf
        if 0.0 < fit[ARRIVAL] < math.inf:
            _fit(zone, fit, ball, progress, fastest)
    return fits


@kernel
def launch(zone: Zone, edit: Floats) -> tuple[Vec, Vec]:
    """How far the edit moves the centre of mass at the take-off, and its velocity then."""
    turn, velocity = quat.about(vec.Z, edit[ANGLE]), _vec(zone["velocity"])
    lever = vec.sub(_vec(zone["start"]), _vec(zone["pivot"]))
    moved = vec.add(vec.sub(quat.rotate(turn, lever), lever), (edit[ACROSS], edit[UP], 0.0))
    velocity = quat.rotate(turn, vec.step(velocity, vec.unit(velocity), edit[SPEED]))
    return moved, vec.step(velocity, vec.Y, edit[SPRING])


@kernel
def flight_time(zone: Zone, moved: Vec, velocity: Vec) -> float:
    """Until the centre of mass is as low as when the reference landed."""
    drop = zone["start"][1] + moved[1] - zone["landing_height"]
    return max((velocity[1] + math.sqrt(max(velocity[1] ** 2 + 2.0 * GRAVITY * drop, 0.0))) / GRAVITY, 0.08)


@kernel
def _vec(values: Floats) -> Vec:
    return values[0], values[1], values[2]


@kernel
def _meeting_depth(zone: Zone, path: Floats, step: float) -> float:
    """The z at which the ball passes nearest to where this save wants it."""
    pocket = vec.at(zone["tracks"][_POCKET], _SAMPLES - 1)
    _, ball, velocity = crossing(path, step, pocket[2])
    slope = vec.scale((velocity[0], velocity[1], 0.0), 1.0 / min(velocity[2], -0.1))
    nearer = vec.dot(vec.sub(pocket, ball), slope) / (vec.dot(slope, slope) + _DEPTH_STIFFNESS)
    return max(pocket[2] + vec.clamp(nearer, -_MOST_DEPTH, 0.5 * _MOST_DEPTH), 0.15)


@kernel
def _edited(zone: Zone, edit: Floats, track: int, time: float) -> Vec:
    """Where the edit puts a tracked point, at `time` on the clip's clock."""
    a, b, share = neighbours(time / zone["contact"] * (_SAMPLES - 1), _SAMPLES)
    tracks = zone["tracks"]
    centre = vec.lerp(vec.at(tracks[_CENTRE], a), vec.at(tracks[_CENTRE], b), share)
    lever = vec.sub(vec.lerp(vec.at(tracks[track], a), vec.at(tracks[track], b), share), centre)
    moved, velocity = launch(zone, edit)
    part, air = vec.smoothstep(time / zone["take_off"]), time - zone["take_off"] + edit[HANG]
    if zone["launched"] and air > 0.0:
        centre = vec.step(vec.step(_vec(zone["start"]), velocity, air), vec.Y, -0.5 * GRAVITY * air * air)
    return vec.add(vec.step(centre, moved, part), quat.rotate(quat.about(vec.Z, part * edit[ANGLE]), lever))


@kernel
def _fit(zone: Zone, fit: Floats, ball: Vec, progress: float, fastest: float) -> None:
    wind_up, in_air = (1.0 - progress) * zone["take_off"], max(zone["contact"] - zone["take_off"], 0.0)
    spare = fit[ARRIVAL] - wind_up / fastest - in_air
    bounds = zone["bounds"].copy()
    bounds[1, HANG] = vec.clamp(spare, bounds[0, HANG], bounds[1, HANG])
    if progress > 0.0:  # He cannot stop and wait now, so time that he has too much of is spent in the air.
        early = fit[ARRIVAL] - wind_up / _SLOWEST - in_air
        bounds[0, HANG] = vec.clamp(early, bounds[0, HANG], bounds[1, HANG])
    late = max(bounds[1, HANG] - spare, 0.0)
    time = max(zone["contact"] - late, progress * zone["take_off"])
    _least_edit(zone, fit, bounds, ball, time)

    needed = wind_up / max(fit[ARRIVAL] - in_air - fit[HANG], 1e-3)
    fit[RATE] = vec.clamp(needed, _SLOWEST if progress > 0.0 else 1.0, fastest)
    fit[WAIT] = max(fit[ARRIVAL] - in_air - fit[HANG] - wind_up / fit[RATE], 0.0)
    for side in range(2):
        distance = vec.length(vec.sub(ball, _edited(zone, fit, _SHOULDER + side, time)))
        fit[SHORT] = max(fit[SHORT], distance - zone["reach"])
    cost = (vec.length(vec.sub(ball, _edited(zone, fit, _POCKET, time))) / _ARMS) ** 2 + (
        fit[SHORT] / _SHORT
    ) ** 2
    cost += ((fit[RATE] - 1.0) / _HURRY) ** 2 + (late / _LATE) ** 2 + zone["handicap"]
    for part in range(len(USUAL)):
        cost += (fit[part] / USUAL[part]) ** 2
    if progress > 0.0:
        cost += (fit[WAIT] / _LATE) ** 2
    if zone["launched"]:
        moved, velocity = launch(zone, fit)
        flight = flight_time(zone, moved, velocity)
        landing_speed = vec.length(vec.step(velocity, vec.Y, -GRAVITY * flight))
        cost += (
            max(in_air + fit[HANG] + LANDING_SHARE * (zone["flight"] - in_air) - flight, 0.0) / _LATE
        ) ** 2
        cost += (max(1.0 - flight / zone["flight"], 0.0) / _CUT_SHORT) ** 4
        cost += (max(landing_speed - _HARDEST_LANDING, 0.0) / 0.2) ** 2
    fit[COST] = cost


@kernel
def _least_edit(zone: Zone, edit: Floats, bounds: Floats, ball: Vec, time: float) -> None:
    """Gauss-Newton for the smallest edit within `bounds` that brings the pocket to the ball, in x and y."""
    parts = len(USUAL)
    slopes, free = np.empty((parts, 2)), bounds[0] < bounds[1]
    for part in range(parts):
        edit[part] = vec.clamp(0.0, bounds[0, part], bounds[1, part])
    for _ in range(4):
        pocket = _edited(zone, edit, _POCKET, time)
        miss_x, miss_y, _ = vec.sub(ball, pocket)
        xx, xy, yy = _ARMS**2, 0.0, _ARMS**2
        for part in range(parts):
            if free[part]:
                edit[part] += 1e-4
                x, y, _ = vec.scale(vec.sub(_edited(zone, edit, _POCKET, time), pocket), 1e4)
                edit[part] -= 1e-4
                slopes[part, 0], slopes[part, 1], weight = x, y, USUAL[part] ** 2
                xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
                miss_x, miss_y = miss_x + x * edit[part], miss_y + y * edit[part]
        determinant = xx * yy - xy * xy
        pull_x, pull_y = (yy * miss_x - xy * miss_y) / determinant, (xx * miss_y - xy * miss_x) / determinant
        for part in range(parts):
            if free[part]:
                wanted = USUAL[part] ** 2 * (slopes[part, 0] * pull_x + slopes[part, 1] * pull_y)
                edit[part] = vec.clamp(wanted, bounds[0, part], bounds[1, part])
                free[part] = edit[part] == wanted
