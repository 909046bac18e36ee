"""Which move to make for a ball, when to start it, and where on the ball's path to meet it.

Once he has begun this is motion matching: he can go on with any move, from any moment of it that is like
the state that he is in.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated.moves import (
    CENTRE,
    HANDS,
    LEFT_SHOULDER,
    PHASES,
    RIGHT_SHOULDER,
    VELOCITY,
    Moves,
)
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.runtime.intent import REFLEX_SAVE
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_DEPTHS = (0.58, 0.48, 0.38, 0.27, 0.16, 0.05)  # m in front of the set position at which he may meet a ball
_TIMINGS = (0.9, 0.95, 1.0, 1.05, 1.1)  # shares of a move's own time to the ball
_SKIPS = (0.0, -0.045, -0.105, -0.195)  # s by which he may put a move's clock back: whole ticks
_SETTLED = 0.3  # s before the ball from which a sound plan keeps its depth
_LUNGE_TIME = 0.46  # s before the ball that a reflex save begins, if he has them
_LUNGE = 0.36, 0.2, 0.38  # m that it takes a shoulder across, up and down in that time, as measured
_FAR, _HIGH = 3.4, 2.3  # arm lengths to the side and up, from which a ball is taken at full stretch
_EASILY = 0.15  # m to spare, with which he takes such a ball as far in front as he can


class _Costs(NamedTuple):
    """What costs 1, unless it is itself a cost. All are a fit to the drill and to open play."""

    reach: float = 0.15
    """Metres from where the move has its hands."""
    timing: float = 0.035
    """Seconds from the move's own moment."""
    aim: float = 0.43
    """Metres from the move's own ball."""
    two_hands: float = 1.03
    """Arm lengths from a shoulder to a ball that is caught."""
    one_hand: float = 1.19
    long_arms: float = 1.1
    """The least of those for a far high ball."""
    two_long_arms: float = 1.14
    """And the most."""
    cramped: float = 0.006
    short_of_catch: float = 0.005
    short_of_touch: float = 0.0057
    hopeless: float = 0.6
    """Metres short, beyond which the look of the attempt is all that counts."""
    place: float = 0.05
    """Metres between a point of his body and the same in a move."""
    velocity: float = 0.1
    change: float = 17.0
    """The cost of leaving a move that has begun."""
    dither: float = 7.7
    """And how much that goes up with each change that he has made."""
    unlike: float = 9.0
    """The most by which another may suit his state worse."""
    astray: float = 24.0
    """And the most by which it may be unlike his state at all."""
    committed: float = 0.75
    """The share of a move's time to the ball from which it is too late to go over to it."""
    drift: float = 0.23
    """Seconds for which a velocity that is not the move's goes on, before feedback has dealt with it."""
    carried: float = 0.64
    """The share of his distance from a move's course that is still there at the ball."""


_COSTS = _Costs()
SOUND = 60.0
"""The cost under which a plan will touch the ball."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Times are the match's."""

    move: int
    place: Place
    """The frame that it is made in."""
    start: float
    """When the move's clock is at zero."""
    meeting: float
    depth: float
    """Metres in front of `place` at which he meets the ball."""
    cost: float

    @property
    def standing(self) -> bool:
        """Whether it is a reflex save, which is no move of the table."""
        return self.move == REFLEX_SAVE


def choose(
    moves: Moves,
    path: Floats,
    path_start: float,
    place: Place,
    *,
    earliest: float,
    size: float,
    handicaps: Floats,
) -> Plan | None:
    """The best plan from the set position that starts at `earliest` or later, if the ball comes.

    `handicaps` are added to the cost of each move.
    """
    meetings = _meetings(path, path_start, place, [size * depth for depth in _DEPTHS], earliest)
    if not len(meetings):
        return None
    return _plan(meetings, place, *_best_start(moves.table, meetings, earliest, handicaps, _COSTS))


def steer(
    moves: Moves,
    path: Floats,
    path_start: float,
    begun: Plan,
    state: Floats,
    *,
    time: float,
    size: float,
    handicaps: Floats,
    changes: int = 0,
) -> Plan:
    """The best way to go on from `state`, as `moves.state_of`. `handicaps` are as for `choose`.

    He has already changed his mind so many times as `changes`.
    """
    ahead = state[CENTRE, 2] - moves.expected(begun.move, time - begun.start)[CENTRE, 2]
    depths = [max(size * depth + ahead, size * _DEPTHS[-1]) for depth in _DEPTHS]
    if begun.meeting - time < _SETTLED and begun.cost < SOUND:
        depths = [begun.depth]
    meetings = _meetings(path, path_start, begun.place, depths, time)
    if not len(meetings):
        return begun
    costs = _COSTS._replace(change=_COSTS.change + changes * _COSTS.dither)
    best = _best_change(moves.table, meetings, state, time, begun.move, begun.start, handicaps, costs)
    return _plan(meetings, begun.place, *best)


def reach_standing(
    moves: Moves, path: Floats, path_start: float, place: Place, state: Floats, *, time: float, size: float
) -> Plan | None:
    """A reflex save from `state`, if the ball comes. Its cost is the metres by which a hand falls short."""
    meetings = _meetings(path, path_start, place, [size * depth for depth in _DEPTHS[1:]], time)
    if not len(meetings):
        return None
    row, short = _best_reach(meetings, state, time, moves.arm, size, _COSTS)
    start = max(time, meetings[row, 0] - _LUNGE_TIME * math.sqrt(size))
    return _plan(meetings, place, REFLEX_SAVE, row, start, short)


def shortfall(moves: Moves, plan: Plan, ball: Vec) -> float:
    """The metres by which a move's hand falls short of `ball`, which is in the plan's frame."""
    shoulders = moves.expected(plan.move, plan.meeting - plan.start)[[LEFT_SHOULDER, RIGHT_SHOULDER]]
    return float(np.linalg.norm(shoulders - ball, axis=1).min() - _COSTS.one_hand * moves.arm)


def _meetings(path: Floats, start: float, place: Place, depths: list[float], earliest: float) -> Floats:
    """(n, 4): when the ball gets to each depth, and where it then is in the frame of `place`."""
    return _crossings(path, start, place, np.array(depths), earliest)


def _plan(meetings: Floats, place: Place, move: int, row: int, start: float, cost: float) -> Plan:
    meeting, _, _, depth = meetings[row].tolist()
    return Plan(move=move, place=place, start=start, meeting=meeting, depth=depth, cost=cost)


_Table = tuple[Floats, Floats, Floats, float]
_Best = tuple[int, int, float, float]
"""A move, its row of the meetings, its start and its cost."""


@kernel
def _crossings(path: Floats, start: float, place: Place, depths: Floats, earliest: float) -> Floats:
    local, found, count = np.empty(path.shape), np.empty((len(depths), 4)), 0
    facing.path_to_local(local, path, place)
    for depth in depths:
        time, ball, _ = crossing(local, PATH_STEP, depth)
        if earliest < start + time < math.inf:
            found[count, 0] = start + time
            found[count, 1], found[count, 2], found[count, 3] = ball
            count += 1
    return found[:count]


@uncounted_kernel
def _best_start(table: _Table, meetings: Floats, earliest: float, handicaps: Floats, costs: _Costs) -> _Best:
    best, contacts, balls = (0, 0, earliest, math.inf), table[1], table[2]
    likeliest = _nearest(balls, vec.of(meetings[0, 1:]))  # It comes first, so the rest are soon ruled out.
    for turn in range(len(balls)):
        move = (likeliest + turn) % len(balls)
        for row, (time, x, y, z) in enumerate(meetings):
            for share in _TIMINGS:
                start = max(time - share * contacts[move], earliest)
                cost = handicaps[move] + _cost(
                    table, move, time - start, (x, y, z), best[3] - handicaps[move], costs
                )
                if cost < best[3]:
                    best = move, row, start, cost
                if start == earliest:
                    break
    return best


@kernel
def _nearest(points: Floats, to: Vec) -> int:
    nearest = 0
    for index in range(len(points)):
        if vec.distance(vec.at(points, index), to) < vec.distance(vec.at(points, nearest), to):
            nearest = index
    return nearest


@uncounted_kernel
def _best_change(
    table: _Table,
    meetings: Floats,
    state: Floats,
    now: float,
    own: int,
    begun: float,
    handicaps: Floats,
    costs: _Costs,
) -> _Best:
    tracks, contacts = table[0], table[1]
    best, usual = (own, 0, begun, math.inf), _unlike(tracks[own], (now - begun) / contacts[own], state, costs)
    for turn in range(len(tracks)):
        move = (own + turn) % len(tracks)
        for skip in _SKIPS:
            start, stays = min(begun - skip, now), turn == 0 and skip == 0.0
            phase = (now - start) / contacts[move]
            if not stays and (phase > costs.committed or costs.change + handicaps[move] > best[3]):
                continue
            unlike = _unlike(tracks[move], phase, state, costs)
            worse = unlike - usual
            handicap = 0.0 if stays else costs.change + handicaps[move] + max(worse, 0.0)
            if worse > costs.unlike or handicap > best[3] or (unlike > costs.astray and not stays):
                continue
            off = vec.sub(vec.at(state, CENTRE), _at(tracks[move], phase, CENTRE))
            drift = vec.sub(vec.at(state, VELOCITY), _at(tracks[move], phase, VELOCITY))
            for row, (time, x, y, z) in enumerate(meetings):
                left = min((time - now) / costs.drift, 1.0)
                stray = vec.step(
                    vec.scale(off, 1.0 - left * (1.0 - costs.carried)), drift, left * costs.drift
                )
                cost = _cost(table, move, time - start, vec.sub((x, y, z), stray), best[3] - handicap, costs)
                if handicap + cost < best[3]:
                    best = move, row, start, handicap + cost
    return best


@uncounted_kernel
def _best_reach(
    meetings: Floats, state: Floats, now: float, arm: float, size: float, costs: _Costs
) -> tuple[int, float]:
    """The row of the meetings for a reflex save, and the metres by which a hand falls short of it."""
    best, least = (0, math.inf), math.inf
    for row, (time, x, y, z) in enumerate(meetings):
        share, short = size * min((time - now) / _LUNGE_TIME, 1.0) ** 1.4, math.inf
        for shoulder in (LEFT_SHOULDER, RIGHT_SHOULDER):
            gap = vec.sub((x, y, z), vec.at(state, shoulder))
            way = vec.unit(gap)
            gain = math.hypot(_LUNGE[0] * way[0], _LUNGE[1 + int(way[1] < 0.0)] * way[1])
            short = min(short, vec.length(gap) - costs.one_hand * arm - share * gain)
        if max(short, -_EASILY) < max(best[1], -_EASILY):
            best = row, short
        least = min(least, short)
    return best[0], least


@kernel
def _cost(table: _Table, move: int, clock: float, ball: Vec, most: float, costs: _Costs) -> float:
    """Of meeting `ball` so many seconds into a move, unless it is over `most`."""
    tracks, contacts, balls, arm = table
    aim = ((ball[0] - balls[move, 0]) ** 2 + (ball[1] - balls[move, 1]) ** 2) / costs.aim**2
    if aim >= most:
        return math.inf
    phase = clock / contacts[move]
    aim += min(abs(clock - contacts[move]) / costs.timing, 4.0)
    aim += min(vec.distance(ball, _at(tracks[move], phase, HANDS)) / costs.reach, 6.0) ** 2
    if aim >= most:
        return math.inf
    left = vec.distance(ball, _at(tracks[move], phase, LEFT_SHOULDER))
    right = vec.distance(ball, _at(tracks[move], phase, RIGHT_SHOULDER))
    short = max(min(left, right) - costs.one_hand * arm, 0.0)
    stretched = ball[1] > _HIGH * arm and abs(ball[0]) > _FAR * arm
    least, furthest = (costs.long_arms, costs.two_long_arms) if stretched else (0.0, costs.two_hands)
    return float(
        aim
        + vec.clamp(max(left, right) - furthest * arm, 0.0, 0.1) / costs.short_of_catch
        + max(least * arm - min(left, right), 0.0) / costs.cramped
        + min(short, costs.hopeless) / costs.short_of_touch
    )


@kernel
def _unlike(tracks: Floats, phase: float, state: Floats, costs: _Costs) -> float:
    total = 0.0
    for track in range(len(state)):
        if track != HANDS:
            scale = costs.velocity if track == VELOCITY else costs.place * (2.0 if track < HANDS else 1.0)
            off = vec.sub(vec.at(state, track), _at(tracks, phase, track))
            total += vec.dot(off, off) / scale**2
    return total


@kernel
def _at(tracks: Floats, phase: float, track: int) -> Vec:
    place = vec.clamp(phase / PHASES[1], 0.0, len(PHASES) - 1.001)
    first, share = int(place), place % 1.0
    return (
        (1.0 - share) * tracks[first, track, 0] + share * tracks[first + 1, track, 0],
        (1.0 - share) * tracks[first, track, 1] + share * tracks[first + 1, track, 1],
        (1.0 - share) * tracks[first, track, 2] + share * tracks[first + 1, track, 2],
    )
