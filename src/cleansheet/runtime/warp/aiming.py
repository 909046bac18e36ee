"""Where and when the hands meet the ball in a save, and whether they catch it or parry."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.body import BodyField
from cleansheet.runtime import flights
from cleansheet.runtime.asset import Asset
from cleansheet.runtime.flights import PATH_STEP, Flight
from cleansheet.runtime.intent import Intent
from cleansheet.runtime.parry import IN_REACH, parry
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.warp import dive as dives
from cleansheet.runtime.warp import grips, hands, planning, trailing_leg
from cleansheet.runtime.warp import reflex as reflexes
from cleansheet.runtime.warp.dive import Dive
from cleansheet.runtime.warp.hands import Hands
from cleansheet.runtime.warp.reflex import Reflex
from cleansheet.runtime.warp.trailing_leg import TrailingLeg
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_NEARER = (0.0, 0.12, 0.24)  # m closer that he lets the ball come, if he cannot reach it otherwise
_AFTERTHOUGHT = 0.45  # s after the moment of a save within which his hands still go for the ball
_BEYOND_HIM = 0.4  # m short from which the save's own arms are as good an attempt as any
_IN_VAIN = 1.6  # m short from which he does not even throw out a hand
_LONGEST_REFLEX = 0.7  # s until the ball, beyond which there is time for something better
_AT_THE_LEGS = 0.15  # m in front of his place that a ball passes the legs of a dive
_STOOPING = 0.8  # s that he allows himself to pick a ball up
_SQUEEZE = 0.015  # m by which the hands close on a ball that will not come to them
_SIDES = 1.45  # rad from the back of that ball round to each palm
_NO_HAND = -1


class _Meeting(Record):
    left: float
    """Seconds from now."""
    pose: BodyField
    """His body then."""
    centre: Vector
    incoming: Vector
    """The ball's velocity, less that of his hands."""
    speed: float
    """The ball's own."""
    short_left: float
    short_right: float


@kernel
def aim(both: Hands, asset: Asset, settings: Settings, dive: Dive, intent: Intent, time: float) -> bool:
    """Aim the hands at the intent's flight, in a `dive` that goes on from the intent's start.

    Returns False if the ball is beyond them.
    """
    meeting, wait = scratch(_Meeting), intent.start - time
    if not _meet(meeting, asset, dive, intent.flight, time, wait):
        return True
    if dive.time + meeting.left - wait > dive.contact + _AFTERTHOUGHT:
        return True
    return _reach_for(both, meeting, asset, settings, intent, _BEYOND_HIM, dive.guessed and not intent.guess)


@kernel
def trail_leg(leg: TrailingLeg, asset: Asset, dive: Dive, intent: Intent, time: float) -> None:
    """Aim the top leg at a ball that his hands have gone past."""
    local, pose, place = scratch(Flight), scratch(body.BODY_DTYPE), vec.of(dive.place)
    flights.seen_from(local, intent.flight, place)
    arrival, ball, _ = flights.at_depth(local, _AT_THE_LEGS)
    left = arrival - (time - intent.flight.start)
    if 0.0 < left < math.inf and asset.moves[dive.move].steps:  # In a collapse that leg holds him up.
        dives.pose_at(dive, asset, dive.time + left - (intent.start - time), pose)
        trailing_leg.aim(leg, pose, 1 - asset.moves[dive.move].side, facing.to_world(place, ball), left)


@kernel
def start_reflex(reflex: Reflex, asset: Asset, settings: Settings, intent: Intent, time: float) -> float:
    """Fill in `reflex` for the intent's flight. Returns the seconds until the ball is met."""
    local, size = scratch(Flight), asset.header.model.size
    flights.seen_from(local, intent.flight, vec.of(intent.place))
    ball = flights.at_depth(local, reflexes.DEPTH * size)[1]
    reflexes.start(reflex, vec.of(intent.place), ball, size, settings.athleticism)
    reflexes.aim(reflex, ball, 0.0)
    return steer_reflex(reflex, asset, intent.flight, time)


@kernel
def steer_reflex(reflex: Reflex, asset: Asset, flight: Flight, time: float) -> float:
    """Send his body toward a new `flight`. Returns the seconds until it is met, or infinity for never."""
    local = scratch(Flight)
    flights.seen_from(local, flight, vec.of(reflex.place))
    arrival, ball, _ = flights.at_depth(local, reflexes.DEPTH * asset.header.model.size)
    left = arrival - (time - flight.start)
    if not 0.0 < left < _LONGEST_REFLEX:
        return math.inf
    reflexes.aim(reflex, ball, left)
    return left


@kernel
def try_reflex(asset: Asset, settings: Settings, intent: Intent, time: float) -> float:
    """The metres by which the nearer hand would fall short, in a reflex save that began now."""
    reflex, meeting = scratch(Reflex), scratch(_Meeting)
    start_reflex(reflex, asset, settings, intent, time)
    if not _meet_at_once(meeting, asset, reflex, intent.flight, time) or meeting.left > _LONGEST_REFLEX:
        return math.inf
    return min(meeting.short_left, meeting.short_right) - IN_REACH


@kernel
def aim_reflex(
    both: Hands, asset: Asset, settings: Settings, reflex: Reflex, intent: Intent, time: float
) -> None:
    """Throw the hands at the intent's flight. One goes out even for a ball that is some way beyond it."""
    meeting = scratch(_Meeting)
    if _meet_at_once(meeting, asset, reflex, intent.flight, time):
        _reach_for(both, meeting, asset, settings, intent, _IN_VAIN, False)


@kernel
def scoop(dive: Dive, both: Hands, asset: Asset, settings: Settings, ball: Vec, place: Place) -> bool:
    """Fill in `dive`, and aim the hands, to pick up a still `ball`. Returns whether he has a move for it."""
    # To the planner it is a ball that rolls to him, and arrives when he has bent down.
    flight, coming = scratch(Flight), facing.turned((0.0, 0.0, -30.0), place[1])
    flights.straight(flight, 0.0, ball, coming, _STOOPING)
    if not planning.choose(dive, asset, settings, flight, 0.0, place):
        return False
    pose, errors, left = scratch(body.BODY_DTYPE), scratch(grips.ERRORS), _STOOPING - dive.fit.wait
    dives.pose_at(dive, asset, left, pose)
    for side in range(2):
        vec.put(errors, side, facing.turned((-h.OUTWARD[side] * _SQUEEZE, 0.0, 0.0), place[1]))
    behind = vec.step(vec.unit(coming), vec.Y, 0.3)
    grips.aim(both.aim, pose, ball, behind, _NO_HAND, vec.ZERO, errors, _SIDES, asset.header.model.pockets)
    hands.time_reach(both, pose, ball, left, False)
    return True


@kernel
def _reach_for(
    both: Hands,
    meeting: _Meeting,
    asset: Asset,
    settings: Settings,
    intent: Intent,
    beyond: float,
    blind: bool,
) -> bool:
    """Catch or parry. Returns False, and lets the hands be, if both fall short by more than `beyond`."""
    shortfalls = meeting.short_left, meeting.short_right
    centre, incoming = vec.of(meeting.centre), vec.of(meeting.incoming)
    if min(shortfalls) > beyond:
        hands.let_go(both)
        return False
    lone, turned = _NO_HAND, vec.ZERO
    if max(shortfalls) >= IN_REACH or meeting.speed > settings.handling:
        lone, turned = parry(meeting.pose, centre, incoming, shortfalls, settings.height)
    pockets = asset.header.model.pockets
    grips.aim(
        both.aim, meeting.pose, centre, incoming, lone, turned, intent.hand_errors, grips.CATCHING, pockets
    )
    hands.time_reach(both, meeting.pose, centre, meeting.left, blind)
    return True


@kernel
def _meet(best: _Meeting, asset: Asset, dive: Dive, flight: Flight, now: float, wait: float) -> bool:
    """Fill in where he meets the ball, with both hands if he can. Returns whether he does at all."""
    local, meeting, after = scratch(Flight), scratch(_Meeting), scratch(body.BODY_DTYPE)
    flights.seen_from(local, flight, vec.of(dive.place))
    for nearer in _NEARER:
        if _passes(meeting, best, local, vec.of(dive.place), dive.fit.depth - nearer, now):
            moment = dive.time + meeting.left - wait
            dives.pose_at(dive, asset, moment, meeting.pose)
            dives.pose_at(dive, asset, moment + PATH_STEP, after)
            if _measure(meeting, best, asset, after):
                break
    return best.left > 0.0


@kernel
def _meet_at_once(best: _Meeting, asset: Asset, reflex: Reflex, flight: Flight, now: float) -> bool:
    """As `_meet`, in a reflex save."""
    local, meeting, after = scratch(Flight), scratch(_Meeting), scratch(body.BODY_DTYPE)
    flights.seen_from(local, flight, vec.of(reflex.place))
    for nearer in _NEARER:
        depth = reflexes.DEPTH * asset.header.model.size - 0.6 * nearer
        if _passes(meeting, best, local, vec.of(reflex.place), depth, now):
            reflexes.pose_after(reflex, asset, meeting.left, meeting.pose)
            reflexes.pose_after(reflex, asset, meeting.left + PATH_STEP, after)
            if _measure(meeting, best, asset, after):
                break
    return best.left > 0.0


@kernel
def _passes(meeting: _Meeting, best: _Meeting, local: Flight, place: Place, depth: float, now: float) -> bool:
    """Fill in the ball as it gets to `depth` in front of `place`. Returns whether he could meet it there."""
    time, centre, velocity = flights.at_depth(local, depth)
    meeting.left, meeting.speed = time - (now - local.start), vec.length(velocity)
    vec.store(meeting.centre, facing.to_world(place, centre))
    vec.store(meeting.incoming, facing.turned(velocity, place[1]))
    return 0.0 < meeting.left < math.inf and not (best.left > 0.0 and meeting.centre[2] < 0.0)


@kernel
def _measure(meeting: _Meeting, best: _Meeting, asset: Asset, after: Floats) -> bool:
    """Keep `meeting` if it is the `best` so far. `after` is his body a step later.

    Returns whether both hands get there.
    """
    centre = vec.of(meeting.centre)
    carried = vec.sub(body.point(after, h.CHEST, body.seen_from(meeting.pose, h.CHEST, centre)), centre)
    incoming = vec.step(vec.of(meeting.incoming), carried, -1.0 / PATH_STEP)
    vec.store(meeting.incoming, incoming)
    left, right = grips.shortfalls(meeting.pose, asset.header.model, centre, incoming)
    meeting.short_left, meeting.short_right, both = left, right, max(left, right) < IN_REACH
    if both or best.left <= 0.0 or min(left, right) < min(best.short_left, best.short_right) - IN_REACH:
        assign(best, meeting)
    return both
