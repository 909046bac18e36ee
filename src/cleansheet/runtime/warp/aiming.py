"""Where and when the hands meet the ball in a save, and whether they catch it or parry."""

import math

import numpy as np

from cleansheet.geometry import vec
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
from cleansheet.runtime.parry import parry
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.warp import dive as dives
from cleansheet.runtime.warp import grips, hands, planning
from cleansheet.runtime.warp.dive import Dive
from cleansheet.runtime.warp.hands import Hands
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_NEARER = (
    0.0,
    0.12,
    0.24,
)  # m closer to his body that he lets the ball come, if he cannot reach it otherwise
_IN_REACH = 0.012  # m by which a hand may fall short
_AFTERTHOUGHT = 0.45  # s after the moment of a save within which his hands still go for the ball
_BEYOND_HIM = 0.4  # m short from which the save's own arms are as good an attempt as any
_STOOPING = 0.8  # s that he allows himself to pick a ball up
_SQUEEZE = 0.015  # m by which the hands close on a ball that will not come to them
_SIDES = 1.45  # rad from the back of that ball round to each palm
_NO_HAND = -1
_ERRORS = np.dtype((np.float64, (2, 3)))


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
def aim(both: Hands, asset: Asset, settings: Settings, dive: Dive, intent: Intent, time: float) -> None:
    """Aim the hands at the intent's flight, in a `dive` that goes on from the intent's start."""
    meeting, wait = scratch(_Meeting), intent.start - time
    if not _meet(meeting, asset, dive, intent.flight, time, wait):
        return
    if dive.time + meeting.left - wait > dive.contact + _AFTERTHOUGHT:
        return
    shortfalls, centre, incoming = (
        (meeting.short_left, meeting.short_right),
        vec.of(meeting.centre),
        vec.of(meeting.incoming),
    )
    if min(shortfalls) > _BEYOND_HIM:
        hands.let_go(both)
        return
    lone, turned = _NO_HAND, vec.ZERO
    if max(shortfalls) >= _IN_REACH or meeting.speed > settings.handling:
        lone, turned = parry(meeting.pose, centre, incoming, shortfalls, settings.height)
    pockets = asset.header.model.pockets
    grips.aim(
        both.aim, meeting.pose, centre, incoming, lone, turned, intent.hand_errors, grips.CATCHING, pockets
    )
    hands.time_reach(both, meeting.pose, centre, meeting.left)


@kernel
def scoop(dive: Dive, both: Hands, asset: Asset, settings: Settings, ball: Vec, place: Place) -> bool:
    """Fill in `dive`, and aim the hands, to pick up a still `ball`. Returns whether he has a move for it."""
    # To the planner it is a ball that rolls to him, and arrives when he has bent down.
    flight, coming = scratch(Flight), facing.turned((0.0, 0.0, -30.0), place[1])
    flights.straight(flight, 0.0, ball, coming, _STOOPING)
    if not planning.choose(dive, asset, settings, flight, 0.0, place):
        return False
    pose, errors, left = scratch(body.BODY_DTYPE), scratch(_ERRORS), _STOOPING - dive.fit.wait
    dives.pose_at(dive, asset, left, pose)
    for side in range(2):
        vec.put(errors, side, facing.turned((-h.OUTWARD[side] * _SQUEEZE, 0.0, 0.0), place[1]))
    behind = vec.step(vec.unit(coming), vec.Y, 0.3)
    grips.aim(both.aim, pose, ball, behind, _NO_HAND, vec.ZERO, errors, _SIDES, asset.header.model.pockets)
    hands.time_reach(both, pose, ball, left)
    return True


@kernel
def _meet(best: _Meeting, asset: Asset, dive: Dive, flight: Flight, now: float, wait: float) -> bool:
    """Fill in where he meets the ball, with both hands if he can. Returns whether he does at all."""
    local, meeting, after = scratch(Flight), scratch(_Meeting), scratch(body.BODY_DTYPE)
    place, found = vec.of(dive.place), False
    flights.seen_from(local, flight, place)
    for nearer in _NEARER:
        time, centre, velocity = flights.at_depth(local, dive.fit.depth - nearer)
        centre, velocity = facing.to_world(place, centre), facing.turned(velocity, place[1])
        meeting.left, meeting.speed = time - (now - flight.start), vec.length(velocity)
        if not 0.0 < meeting.left < math.inf or (found and centre[2] < 0.0):
            continue
        moment = dive.time + meeting.left - wait
        dives.pose_at(dive, asset, moment, meeting.pose)
        dives.pose_at(dive, asset, moment + PATH_STEP, after)
        carried = vec.sub(body.point(after, h.CHEST, body.seen_from(meeting.pose, h.CHEST, centre)), centre)
        incoming = vec.step(velocity, carried, -1.0 / PATH_STEP)
        left, right = grips.shortfalls(meeting.pose, asset.header.model, centre, incoming)
        vec.store(meeting.centre, centre)
        vec.store(meeting.incoming, incoming)
        meeting.short_left, meeting.short_right, both = left, right, max(left, right) < _IN_REACH
        if both or not found or min(left, right) < min(best.short_left, best.short_right) - _IN_REACH:
            found = True
            assign(best, meeting)
        if both:
            break
    return found
