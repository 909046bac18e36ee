"""Choosing a save for a flight: which move, bent how, and started when."""

import math

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import flights, goal_frame
from cleansheet.runtime.asset import Asset, Move
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.warp import dive as dives
from cleansheet.runtime.warp import zones
from cleansheet.runtime.warp.dive import Dive
from cleansheet.runtime.warp.zones import Fit, Problem
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_FORWARD = (0.0, 0.15, 0.3, 0.5, 0.75)  # m by which a dive may go forward of a post or the line, in turn
_VEER = 0.08  # m more, at each second thought
_BEFORE_THE_LINE = 0.1  # m in front of the goal line that he must meet the ball
_POST_GAP = 0.06  # m that he must clear a post by
_GLANCES = 14  # poses of a dive that are checked against the posts
_UNCOMMITTED = 0.2  # share of the wind-up within which he can still go the other way
_STILL_SET = 0.6  # The same, before which a standing catch can be given up.
_COMMITTED = 0.8  # The same, after which only the hands can still be redirected.
_STICKING = 3.0  # The cost by which another save must be better, once one has begun.
_SWITCH = (0.03, 0.08)  # m between two saves' centres of mass that cost as much as a usual edit, and the most
_DROPPING = 0.07  # m more for a guess that turns out lower: he need only push less.
_MOST_JOLT = 1.2  # m/s by which their sideways speeds may differ
_REDIRECT = 2.6  # m by which a whole wind-up could move the point that he goes for
_BLIND = 0.3  # The share of that across the goal for a guess. He has thrown his weight, but not his height.


@kernel
def choose(dive: Dive, asset: Asset, settings: Settings, flight: Flight, time: float, place: Place) -> bool:
    """Fill in `dive` with the best save from `place`. Returns False if the ball never comes his way."""
    problem, fit = scratch(Problem), scratch(Fit)
    pose_problem(problem, flight, time, place, settings.athleticism)
    index = best_move(fit, asset, problem)
    if index < 0:
        return False
    for forward in _FORWARD:
        if _send(dive, asset, settings, problem, index, place, forward):
            break
    return True


@kernel
def steer(dive: Dive, asset: Asset, settings: Settings, flight: Flight, time: float, begun: Dive) -> bool:
    """Fill in `dive` with a save that takes over from one that has `begun`, at the same point of its wind-up.

    Returns False if it is too late for that.
    """
    progress, place, first = dives.progress(begun), vec.of(begun.place), asset.moves[begun.move]
    if progress >= _COMMITTED:
        return False
    problem, fit = scratch(Problem), scratch(Fit)
    pose_problem(problem, flight, time, place, settings.athleticism)
    assign(problem.begun, begun.fit)
    problem.begun.progress = progress
    room = _REDIRECT * asset.header.model.size * (1.0 - progress)
    centre, best, lowest = facing.to_local(place, vec.of(begun.centre)), -1, math.inf
    for index, move in enumerate(asset.moves):
        # Soon only a like move will do, and it must have him where he already is.
        dropping = _DROPPING * (begun.guessed and move.ball[1] < first.ball[1])
        across = (move.ball[0] - first.ball[0]) / (_BLIND if begun.guessed else 1.0)
        far = trig.hypot(across, move.ball[1] - first.ball[1]) > room + dropping
        if progress > _UNCOMMITTED and (far or not _begin_alike(move, first)):
            continue
        zones.fit_move(fit, move, problem, 0.0)
        apart, cost = vec.distance(vec.of(fit.centre), centre), fit.cost
        if index != begun.move:
            jolt = abs(zones.drift(move.zone, fit, progress) - zones.drift(first.zone, begun.fit, progress))
            most = _SWITCH[1] + dropping if jolt < _MOST_JOLT else 0.0
            cost += _STICKING + (apart / _SWITCH[0]) ** 2 if apart < most else math.inf
        if cost < lowest:
            best, lowest = index, cost
    dive.move = -1
    for forward in (begun.forward, begun.forward + _VEER):
        if best < 0 or _send(dive, asset, settings, problem, best, place, forward):
            break
    if dive.move < 0:
        return False
    dive.guessed = begun.guessed
    if not first.steps and not first.goes_down and progress < _STILL_SET:
        # He has hardly moved for a ball that seemed to be coming straight at him, and can start again.
        fresh = scratch(Dive)
        found = choose(fresh, asset, settings, flight, time, place)
        if found and not fresh.fit.wait and fresh.fit.cost < 0.5 * dive.fit.cost - 10.0:
            assign(dive, fresh)
    return True


@kernel
def pose_problem(problem: Problem, flight: Flight, time: float, place: Place, athleticism: float) -> None:
    flights.seen_from(problem.flight, flight, place)
    problem.elapsed, problem.fastest = time - flight.start, zones.HURRY * athleticism


@kernel
def best_move(best: Fit, asset: Asset, problem: Problem) -> int:
    """The index of the move that costs least, whose fit is left in `best`; -1 for none."""
    fit, found, best.cost = scratch(Fit), -1, math.inf
    for index, move in enumerate(asset.moves):
        zones.fit_move(fit, move, problem, 0.0)
        if fit.cost < best.cost:
            found = index
            assign(best, fit)
    return found


@kernel
def _begin_alike(a: Move, b: Move) -> bool:
    return a.direction == b.direction and a.steps == b.steps and a.goes_down == b.goes_down


@kernel
def _send(
    dive: Dive, asset: Asset, settings: Settings, problem: Problem, index: int, place: Place, forward: float
) -> bool:
    """Make `dive` the move sent `forward`, if he can meet the ball so. Returns whether to look no further."""
    fit = scratch(Fit)
    zones.fit_move(fit, asset.moves[index], problem, forward)
    if math.isinf(fit.cost):
        return True
    dives.reconstruct(dive, asset, index, fit, place, forward)
    meeting = facing.to_world(place, flights.at_depth(problem.flight, fit.depth)[1])
    return meeting[2] > _BEFORE_THE_LINE and _stays_in_front(dive, asset, settings)


@kernel
def _stays_in_front(dive: Dive, asset: Asset, settings: Settings) -> bool:
    """Whether he keeps clear of the posts, and would not carry the ball over the line."""
    pose, span = scratch(body.BODY_DTYPE), min(dive.duration - dive.take_off, 1.0)
    for glance in range(_GLANCES):
        time = dive.take_off + span * glance / (_GLANCES - 1)
        dives.pose_at(dive, asset, time, pose)
        behind = body.position(pose, h.HAND[0])[2] + body.position(pose, h.HAND[1])[2] < 0.0
        if behind and time > dive.contact:
            return False
        if not goal_frame.clears(pose, asset.header.model.capsules, settings.frame, _POST_GAP):
            return False
    return True
