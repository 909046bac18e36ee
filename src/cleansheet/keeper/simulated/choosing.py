"""Which move to make for a ball, when to start it, and where on the ball's path to meet it."""

import math
from dataclasses import dataclass

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated.moves import HANDS, LEFT_SHOULDER, PHASES, RIGHT_SHOULDER, Moves
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_DEPTHS = (0.58, 0.5, 0.42, 0.33, 0.24, 0.19)  # m in front of the set position at which he may meet a ball
_EARLIEST, _LATEST, _TIMINGS = 0.9, 1.1, 9  # shares of a move's own time to the ball
_ONE_HAND, _TWO_HANDS = 1.17, 1.04  # arm lengths from a shoulder to a ball that is parried, and caught
# What each of these costs is 1.
_USUAL_REACH = 0.13  # m from where the move has its hands
_USUAL_TIMING = 0.04  # s from its own moment
_USUAL_AIM = 0.35  # m from its own ball
_SHORT_OF_CATCH, _SHORT_OF_TOUCH = 0.02, 0.004  # m
_HOPELESS = 0.2  # m short, beyond which the look of the attempt is all that counts
_CHANGE_OF_MIND = 1.5  # the cost of leaving a move that has begun
_STEERING, _COMMITTED = 1.8, 0.72  # m by which a move can be changed at first, and the share of it when none


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Times are the match's."""

    move: int
    place: Place
    """The frame that it is made in."""
    start: float
    meeting: float


def choose(
    moves: Moves,
    path: Floats,
    path_start: float,
    place: Place,
    *,
    earliest: float,
    arm: float,
    size: float,
    begun: Plan | None = None,
    steering: bool = True,
    stray: Vec = vec.ZERO,
) -> Plan | None:
    """The best plan that starts no sooner than `earliest`, or None if the ball never comes his way.

    One that has `begun` keeps its start, and can only turn into a like move, if he is `steering`.
    `stray` is by how much a rehearsal of it missed its own tracks, in the frame of `place`.
    """
    local = np.empty_like(path)
    facing.path_to_local(local, path, place)
    found = [
        crossing(local, PATH_STEP, max(depth * size + stray[2], _DEPTHS[-1] * size)) for depth in _DEPTHS
    ]
    meetings = [
        (path_start + t, *vec.sub(ball, stray))
        for t, ball, _ in found
        if earliest < path_start + t < math.inf
    ]
    if not meetings:
        return None
    handicaps, start = np.zeros(len(moves.moves)), earliest
    if begun:
        handicaps, start = _changing(moves, begun, earliest - begun.start, size * steering), begun.start
    move, meeting, clock = _best(
        moves.tracks, moves.contacts, moves.balls, handicaps, np.array(meetings), start, bool(begun), arm
    )
    return Plan(move=move, place=place, start=meeting - clock, meeting=meeting)


def _changing(moves: Moves, begun: Plan, clock: float, size: float) -> Floats:
    """The cost of turning into each move. One of another family would trip him."""
    room = _STEERING * size * (1.0 - clock / (_COMMITTED * moves.contacts[begun.move]))
    near = np.linalg.norm(moves.balls - moves.balls[begun.move], axis=1) <= room
    costs = np.where(near & (moves.families == moves.families[begun.move]), _CHANGE_OF_MIND, math.inf)
    costs[begun.move] = 0.0
    return costs


@kernel
def _best(
    tracks: Floats,
    contacts: Floats,
    balls: Floats,
    handicaps: Floats,
    meetings: Floats,
    start: float,
    begun: bool,
    arm: float,
) -> tuple[int, float, float]:
    """The cheapest move, its time of meeting from `meetings` (time, x, y, z), and its own clock then."""
    lowest, best = math.inf, (0, 0.0, 0.0)
    for move in range(len(tracks)):
        for time, x, y, z in meetings:
            aim = (math.hypot(x - balls[move, 0], y - balls[move, 1]) / _USUAL_AIM) ** 2 + handicaps[move]
            if aim >= lowest:
                continue
            for timing in range(_TIMINGS):
                share = _EARLIEST + timing * (_LATEST - _EARLIEST) / (_TIMINGS - 1)
                late = begun or share * contacts[move] >= time - start
                clock = time - start if late else share * contacts[move]
                cost = aim + _reach_cost(tracks[move], clock / contacts[move], (x, y, z), arm)
                cost += min(abs(clock - contacts[move]) / _USUAL_TIMING, 4.0)
                if cost < lowest:
                    lowest, best = cost, (move, time, clock)
                if late:
                    break
    return best


@kernel
def _reach_cost(tracks: Floats, phase: float, ball: Vec, arm: float) -> float:
    place = min(phase / PHASES[1], len(PHASES) - 1.001)
    before, after = tracks[int(place)], tracks[int(place) + 1]

    def distance(track: int) -> float:
        return vec.length(vec.sub(ball, vec.lerp(vec.at(before, track), vec.at(after, track), place % 1.0)))

    left, right, hands = distance(LEFT_SHOULDER), distance(RIGHT_SHOULDER), distance(HANDS)
    return (
        min(hands / _USUAL_REACH, 6.0) ** 2
        + vec.clamp(max(left, right) - _TWO_HANDS * arm, 0.0, 0.1) / _SHORT_OF_CATCH
        + vec.clamp(min(left, right) - _ONE_HAND * arm, 0.0, _HOPELESS) / _SHORT_OF_TOUCH
    )
