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
from cleansheet.keeper.warp.bounds import (
    ACROSS,
    ANGLE,
    HANG,
    SPEED,
    SPRING,
    UP,
    USUAL,
    edit_bounds,
    fastest_wind_up,
    hardest_landing,
)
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
PROGRESS = 12
"""The share of the wind-up that has been made."""
NOW = 13
"""The first of three: where that puts the centre of mass."""
COLUMNS = 16
AT_REST = np.zeros(COLUMNS)

LANDING_SHARE = 0.7
"""Of the reference's time from the ball to the ground, the least that he needs to land."""

_SAMPLES = 24
# Tracks: the centre of mass, where the ball belongs, and two shoulders.
_CENTRE, _POCKET, _SHOULDER = range(3)
_TIMES = ("take_off", "contact", "flight")
_LIMITS = ("reach", "fastest", "hardest_landing", "landing_height")
_ZONE = np.dtype(
    [
        *((name, np.float64) for name in (*_TIMES, *_LIMITS, "launched", "goes_down", "handicap")),
        *((name, np.float64, (3,)) for name in ("pivot", "start", "velocity")),
        ("bounds", np.float64, (2, 6)),
        ("tracks", np.float64, (4, _SAMPLES, 3)),
    ]
)

_ARMS = 0.09  # m that the arms make up for the cost of one `USUAL` edit
_COMFORT = 0.86  # share of his full reach at which he likes to meet the ball
_DEPTH_STIFFNESS = 1.2  # how unwilling he is to meet it nearer or further than the reference did
_MOST_DEPTH = 0.2  # m
_SLOWEST = 0.75  # rate of a wind-up that has already begun
_HURRY, _LATE, _SHORT = 0.2, 0.06, 0.03  # rate, s and m that cost as much as one `USUAL` edit
_LEAST_FLIGHT = 0.75  # share of the reference's
_SECOND_THOUGHTS = 2.5  # `USUAL` edits by which a whole wind-up can change the one that he began with
_HOPELESS, _BEATEN = 0.3, 300.0  # m short from which not even one hand gets there, and the cost of that
_STAYING_UP = 3.0  # Falling short costs this many times more if he did not even dive.
_FILLING = 40.0  # The cost by which a built-in save must beat one of the user's.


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
        elif launched or (physical and (move.lunges or math.isinf(move.leaves[0]))):
            pivot = take_off[list(h.TOE), 4:].mean(axis=0)
        else:
            pivot = start
        zone["take_off"], zone["contact"], zone["launched"] = max(move.take_off, 0.05), move.contact, launched
        zone["flight"], zone["goes_down"] = move.landing - move.take_off, move.goes_down
        zone["landing_height"] = move.centres[move.frame(move.landing), 1]
        zone["reach"], zone["handicap"] = reach, _FILLING * (mixed and not move.from_clips)
        zone["pivot"], zone["start"], zone["velocity"] = pivot, start, move.launch_velocity()
        zone["fastest"], zone["hardest_landing"] = fastest_wind_up(move), hardest_landing(move)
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
def fit_all(zones: Zones, path: Floats, step: float, elapsed: float, fastest: float, begun: Floats) -> Floats:
    """(moves, COLUMNS): the least edit that brings each move to the ball, and what it costs.

    `path` is the ball's, in the keeper's frame, and began `elapsed` seconds ago. `fastest` is the most that
    he can hurry a wind-up. `begun` is the fit of the save that he has begun, or `AT_REST`.
    """
    fits = np.zeros((len(zones), COLUMNS))
    for index in range(len(zones)):
        zone, fit = zones[index], fits[index]
        depth = _meeting_depth(zone, path, step)
        time, ball, _ = crossing(path, step, depth)
        fit[ARRIVAL], fit[DEPTH], fit[PROGRESS], fit[COST] = time - elapsed, depth, begun[PROGRESS], math.inf
        if 0.0 < fit[ARRIVAL] < math.inf:
            _fit(zone, fit, ball, min(fastest, zone["fastest"]), begun)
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
    if zone["launched"] and air > 0.0 and time > zone["take_off"]:
        centre = vec.step(vec.step(_vec(zone["start"]), velocity, air), vec.Y, -0.5 * GRAVITY * air * air)
    return vec.add(vec.step(centre, moved, part), quat.rotate(quat.about(vec.Z, part * edit[ANGLE]), lever))


@kernel
def _fit(zone: Zone, fit: Floats, ball: Vec, fastest: float, begun: Floats) -> None:
    progress = begun[PROGRESS]
    wind_up, in_air = (1.0 - progress) * zone["take_off"], max(zone["contact"] - zone["take_off"], 0.0)
    spare = fit[ARRIVAL] - wind_up / fastest - in_air
    bounds = zone["bounds"].copy()
    bounds[1, HANG] = vec.clamp(spare, bounds[0, HANG], bounds[1, HANG])
    if progress > 0.0:
        # He cannot stop and wait now, so time that he has too much of is spent in the air.
        early = fit[ARRIVAL] - wind_up / _SLOWEST - in_air
        bounds[0, HANG] = vec.clamp(early, bounds[0, HANG], bounds[1, HANG])
        for part in range(HANG):  # The less of the push that is left, the less it can change.
            low, high = bounds[0, part], bounds[1, part]
            kept, room = vec.clamp(begun[part], low, high), _SECOND_THOUGHTS * USUAL[part] * (1.0 - progress)
            bounds[0, part], bounds[1, part] = max(low, kept - room), min(high, kept + room)
    late = max(bounds[1, HANG] - spare, 0.0)
    cost = _bend(zone, fit, bounds, ball, max(zone["contact"] - late, progress * zone["take_off"]), late)
    if late > 0.0 and fit[SHORT] > _HOPELESS:
        # No edit makes up the time. He makes the save that would have been right, and is seen to be late.
        short, bounds[0, HANG], bounds[1, HANG] = fit[SHORT], 0.0, 0.0
        cost = _BEATEN + 0.25 * _bend(zone, fit, bounds, ball, zone["contact"], 0.0) + (late / _LATE) ** 2
        fit[SHORT] = short
    else:
        cost += (late / _LATE) ** 2

    needed = wind_up / max(fit[ARRIVAL] - in_air - fit[HANG], 1e-3)
    fit[RATE] = vec.clamp(needed, _SLOWEST if progress > 0.0 else 1.0, fastest)
    fit[WAIT] = max(fit[ARRIVAL] - in_air - fit[HANG] - wind_up / fit[RATE], 0.0)
    cost += ((fit[RATE] - 1.0) / _HURRY) ** 2 + zone["handicap"] + (fit[WAIT] / _LATE) ** 2 * (progress > 0.0)
    fit[COST] = cost
    fit[NOW], fit[NOW + 1], fit[NOW + 2] = _edited(zone, fit, _CENTRE, progress * zone["take_off"])


@kernel
def _bend(zone: Zone, fit: Floats, bounds: Floats, ball: Vec, time: float, late: float) -> float:
    """Fill in the edit and the shortfall for a ball met at `time` of the clip, and return the cost."""
    _least_edit(zone, fit, bounds, ball, time)
    restraint = 1.0 - 0.6 * vec.smoothstep(late / 0.3)  # Straining does little for a ball that comes so soon.
    for _ in range(8):
        for part in range(len(USUAL)):
            fit[part] = vec.clamp(restraint * fit[part], bounds[0, part], bounds[1, part])
        if not zone["launched"] or _lands_well(zone, fit):
            break
        restraint = 0.85
    fit[SHORT] = 0.0
    for side in range(2):
        distance = vec.length(vec.sub(ball, _edited(zone, fit, _SHOULDER + side, time)))
        fit[SHORT] = max(fit[SHORT], distance - zone["reach"])
    cost = (vec.length(vec.sub(ball, _edited(zone, fit, _POCKET, time))) / _ARMS) ** 2
    cost += (fit[SHORT] / _SHORT) ** 2 * (1.0 if zone["goes_down"] else _STAYING_UP)
    for part in range(len(USUAL)):
        cost += (fit[part] / USUAL[part]) ** 2
    return float(cost)


@kernel
def _lands_well(zone: Zone, edit: Floats) -> bool:
    """Whether he has the time to turn for the landing, and does not come down too hard."""
    moved, velocity = launch(zone, edit)
    flight, in_air = flight_time(zone, moved, velocity), zone["contact"] - zone["take_off"]
    needed = max(
        in_air + edit[HANG] + LANDING_SHARE * (zone["flight"] - in_air), _LEAST_FLIGHT * zone["flight"]
    )
    speed = vec.length(vec.step(velocity, vec.Y, -GRAVITY * flight))
    return bool(flight >= needed and speed <= zone["hardest_landing"])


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
