"""From a reading of the ball to a plan: which save, bent how, started when, and where the hands meet it."""

import math
from dataclasses import dataclass

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.engine import PATH_STEP
from cleansheet.keeper.posts import frame_overlaps
from cleansheet.keeper.warp import zones
from cleansheet.keeper.warp.dive import Dive
from cleansheet.keeper.warp.hands import Hands
from cleansheet.keeper.warp.library import Library
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

HURRY = 1.1
"""The most by which a professional's wind-up outpaces the reference."""

_FORWARD = (0.0, 0.15, 0.3, 0.5, 0.75)  # m by which a dive may go forward of a post or the line, in turn
_VEER = 0.08  # m more, at each second thought
_BEFORE_THE_LINE = 0.1  # m
_POST_GAP = 0.06  # m
_UNCOMMITTED = 0.2  # share of the wind-up within which he can still go the other way
_STICKING = 3.0  # The cost by which another save must be better, once one has begun.
_SWITCH = (0.03, 0.08)  # m between two saves' centres of mass that cost as much as a usual edit, and the most
_REDIRECT = 2.6  # m by which a whole wind-up could move the point that he goes for
_BLIND = 0.3  # The share of that for a guess, into which he throws all his weight.
# He lets the ball come this many m closer to his body, if he cannot reach it otherwise.
_NEARER = (0.0, 0.12, 0.24)
_IN_REACH = 0.012  # m
_UNDER_THE_BAR, _TIPPING_DISTANCE = 0.3, 1.2  # m below the bar and from the line, to tip a ball over
_PARRY, _TIP = 0.35, 0.75  # tangents of the angle by which the palm is turned from the ball


@dataclass(frozen=True)
class Meeting:
    """Where and when the hands can meet the ball."""

    left: float
    """Seconds from now."""
    pose: Floats
    """His body then."""
    centre: Vec
    incoming: Vec
    """The ball's velocity, less that of his hands."""
    speed: float
    """The ball's own."""
    shortfalls: tuple[float, float]

    @property
    def two_handed(self) -> bool:
        return max(self.shortfalls) < _IN_REACH

    def parry(self, goal: Goal) -> tuple[int, Vec]:
        """The hand to parry with and the way to turn its palm: over the bar, or else away from the goal."""
        against = vec.scale(vec.unit(self.incoming), -1.0)
        x, y, z = self.centre
        if y > goal.height - _UNDER_THE_BAR and z < _TIPPING_DISTANCE:
            away, tilt = vec.Y, _TIP
        else:
            away, tilt = (math.copysign(1.0, x), 0.25, 0.0), _PARRY
        reach = [
            short + 0.1 * math.dist(self.centre, self.pose[arm, 4:])
            for short, arm in zip(self.shortfalls, h.ARM, strict=True)
        ]
        return int(reach[1] < reach[0]), vec.unit(
            vec.step(against, vec.unit(vec.reject(away, against)), tilt)
        )


def choose(
    library: Library,
    path: Floats,
    elapsed: float,
    place: Place,
    goal: Goal,
    *,
    fastest: float,
    begun: Dive | None,
) -> Dive | None:
    """The best save from `place` for a ball on `path`, or None if it never comes his way.

    Once a save has `begun` he keeps its side, and the new one takes over at the same point of the wind-up.
    """
    local = seen_from(place, path)
    state = zones.AT_REST
    if begun:
        state = begun.fit.copy()
        state[zones.PROGRESS] = begun.progress
    fits = zones.fit_all(library.zones, local, PATH_STEP, elapsed, fastest, state)
    costs = fits[:, zones.COST] + (_switching(library, fits, begun) if begun else 0.0)
    index = int(costs.argmin())
    if math.isinf(costs[index]):
        return None
    move, zone, fit = library.moves[index], library.zones[index : index + 1], fits[index]
    dive = None
    for forward in _FORWARD if begun is None else (begun.forward, begun.forward + _VEER):
        if forward:
            shifted = local - ((0.0, 0.0, forward), vec.ZERO)
            refit = zones.fit_all(zone, shifted, PATH_STEP, elapsed, fastest, state)[0]
            if math.isinf(refit[zones.COST]):
                break
            fit = refit
            fit[zones.DEPTH] += forward
        dive = Dive(move, zone[0], fit, place, forward=forward, physical=library.physical)
        meeting = facing.to_world(place, crossing(local, PATH_STEP, fit[zones.DEPTH])[1])
        if meeting[2] > _BEFORE_THE_LINE and _stays_in_front(dive, library, goal):
            break
    return dive


def meet(dive: Dive, wait: float, path: Floats, elapsed: float, hands: Hands) -> Meeting | None:
    """Where he meets the ball in a `dive` that goes on in `wait` seconds: with both hands, if he can."""
    local, best = seen_from(dive.place, path), None
    for nearer in _NEARER:
        time, centre, velocity = crossing(local, PATH_STEP, dive.fit[zones.DEPTH] - nearer)
        centre, velocity = facing.to_world(dive.place, centre), facing.turned(velocity, dive.place[1])
        if not elapsed < time < math.inf or (best and centre[2] < 0.0):
            continue
        moment = dive.time + time - elapsed - wait
        pose, after = dive.poses(np.array((moment, moment + PATH_STEP)))
        carried = vec.sub(body.point(after, h.CHEST, body.seen_from(pose, h.CHEST, centre)), centre)
        incoming = vec.step(velocity, carried, -1.0 / PATH_STEP)
        shortfalls = hands.shortfalls(pose, centre, incoming)
        meeting = Meeting(time - elapsed, pose, centre, incoming, vec.length(velocity), shortfalls)
        if meeting.two_handed:
            return meeting
        if best is None or min(meeting.shortfalls) < min(best.shortfalls) - _IN_REACH:
            best = meeting
    return best


@kernel
def seen_from(place: Place, path: Floats) -> Floats:
    """A ball's path in the frame of `place`."""
    local = np.empty_like(path)
    for index in range(len(path)):
        vec.put(local[index], 0, facing.to_local(place, vec.at(path[index], 0)))
        vec.put(local[index], 1, facing.turned(vec.at(path[index], 1), -place[1]))
    return local


def _switching(library: Library, fits: Floats, begun: Dive) -> Floats:
    """The cost of changing to each move. Soon only a like one will do, that has him where he already is."""
    now = facing.to_local(begun.place, begun.centre)
    apart = np.linalg.norm(fits[:, zones.NOW : zones.NOW + 3] - now, axis=1)
    costs = np.where(apart < _SWITCH[1], _STICKING + (apart / _SWITCH[0]) ** 2, math.inf)
    if begun.progress > _UNCOMMITTED:
        room = _REDIRECT * library.build.size * (1.0 - begun.progress) * (_BLIND if begun.guessed else 1.0)
        for index, move in enumerate(library.moves):
            far = math.dist(move.reference.ball[:2], begun.move.reference.ball[:2]) > room
            if far or move.family != begun.move.family:
                costs[index] = math.inf
    costs[library.moves.index(begun.move)] = 0.0
    return costs


def _stays_in_front(dive: Dive, library: Library, goal: Goal) -> bool:
    """Whether he keeps clear of the posts, and would not carry the ball over the line."""
    times = np.linspace(dive.take_off, min(dive.duration, dive.take_off + 1.0), 14)
    poses = dive.poses(times)
    hands = poses[times > dive.contact][:, list(h.HAND), 6].mean(axis=1)
    return bool(
        hands.min(initial=0.0) >= 0.0 and frame_overlaps(poses, library.build.shape, goal).max() < -_POST_GAP
    )
