"""Deciding: from a `Belief` to an `Intent`. He stands, steps across, saves, blocks, or fetches the ball.

`decide` says when a save is called for. The engine then makes an `Offer`, which `weigh` accepts or not.
"""

import math

from cleansheet.football.collisions import OVER_THE_LINE
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import Record, Vector, assign, clear, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import flights, net, positioning
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.intent import (
    BLOCK,
    BUSY,
    FETCH,
    ON_FEET,
    PICK_UP,
    SAVE,
    SAVING,
    STAND,
    STEP,
    Intent,
    Report,
)
from cleansheet.runtime.perception import GUESSED, NOTHING, Belief, Scene
from cleansheet.runtime.settings import Settings, knows_the_shot
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

FREE, ON_THE_LINE, ON_A_SPOT = range(3)
"""Posts: where he has been told to stand."""

UPFIELD: Vec = (0.0, 0.11, 25.0)
"""Where he expects the next shot from, while the ball is out of play or in his hands."""

_LEAVES = 0.5  # m by which he must think that a ball will miss, to leave it
_HOPELESS = 2.0  # The same for the thesis's keeper, who tries for a wide ball and falls short.
_RESTLESS = 0.12  # m by which his spot must move before he does
_RECONSIDER = 0.1  # s between second thoughts while he steps
_CLOSE_RANGE = 0.42  # s: with less time than this he may use a leg
_TOO_FAR = 0.25  # m by which his hands must then fall short
_SHINS = 0.15  # m in front of him that a leg meets a ball
_IN_PLAY = 0.15  # m in front of the line that a ball must stop, to be picked up safely
_LOOSE = 7.0  # m/s under which a ball can be fetched. A faster one may be a shot that he has misread.
_AT_REST = 0.015  # m from where it will stop
_CHASE = 8.0  # s after which he gives up on a loose ball
_DIVING_AT = 20.0  # m/s of the ball that he imagines, when he is told to dive


class Mind(Record):
    intent: Intent
    version: int
    """Of the belief that he thought about last."""
    reconsider: float
    """When he thinks again, even with no new reading."""
    phase: int
    """The engine's, a tick ago."""
    watching: bool
    """Whether the ball is going nowhere near the goal, so that he only keeps his angle to it."""
    meeting: float
    """When the save that he waits to make would meet the ball."""
    chase_ends: float
    post: int
    spot: Vector
    """For `ON_A_SPOT`, a point."""
    penalty_ends: float
    """Until then he keeps to the middle of his line."""
    told_to_dive: bool
    target: Vector


@kernel
def start(mind: Mind, place: Place) -> None:
    vec.store(mind.intent.place, place)
    mind.watching, mind.reconsider, mind.chase_ends = True, math.inf, math.inf


@kernel
def decide(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> bool:
    """Bring the intent up to date. Returns whether he wants an offer for its flight."""
    intent, was, mind.phase = mind.intent, mind.phase, report.phase
    if report.phase != ON_FEET:
        return report.phase == SAVING and _second_thoughts(mind, belief, settings)
    if was != ON_FEET or (intent.action in (SAVE, BLOCK) and time > mind.meeting):
        _resolve(intent, STAND, vec.of(report.place))
        intent.ordered, mind.version = False, 0 if was == BUSY else mind.version
    if mind.told_to_dive:
        _imagine_ball(mind, vec.of(report.stopping_place), header.model.size, time)
        return True
    if intent.ordered:
        return False
    if belief.kind == NOTHING:
        _resolve(intent, STAND, vec.of(intent.place))
        mind.watching, mind.version, mind.reconsider, mind.chase_ends = True, 0, math.inf, math.inf
    elif belief.version != mind.version or time >= mind.reconsider:
        mind.version, mind.reconsider = belief.version, math.inf
        if _go_for_it(intent, belief, settings):
            mind.watching, mind.chase_ends = False, math.inf
            return _face(mind, report, header, time)
        mind.watching = not _fetch(mind, belief, scene, report, header, time)
        if mind.watching:
            _resolve(intent, STAND, vec.of(intent.place))
            mind.watching = positioning.miss(belief.flight, settings.width, settings.height)[0] > _HOPELESS
    if mind.watching:
        spot = station(mind, vec.of(belief.ball), settings, time)
        if spot == vec.ZERO or vec.distance(spot, vec.of(intent.place)) > _RESTLESS:
            vec.store(intent.place, spot)
    return False


@uncounted_kernel
def weigh(mind: Mind, report: Report, header: Header, time: float) -> None:
    """Take the engine's offer, unless a step closer or a leg would do better."""
    intent, offer, size = mind.intent, report.offer, header.model.size
    place = vec.of(intent.place)
    if report.phase == SAVING or (intent.ordered and offer.possible):
        intent.start, mind.meeting = time, time + offer.arrival
        _resolve(intent, SAVE, place)
        return
    if not offer.possible:
        intent.ordered = False
        _resolve(intent, STEP, place)
        return
    local = scratch(Flight)
    flights.seen_from(local, intent.flight, place)
    ball = flights.at_depth(local, 0.4)[1]
    spare = max(offer.wait, offer.arrival - positioning.quickest(ball, size) - _RECONSIDER)
    if offer.awkward and not intent.guess and spare >= _RECONSIDER and abs(ball[0]) >= 2.0 * _RESTLESS:
        x, _, z = facing.to_world(place, (vec.clamp(ball[0], -1.0, 1.0), 0.0, 0.0))
        _resolve(intent, STEP, (x, place[1], z))
        mind.reconsider = time + 0.5 * _RECONSIDER
        return
    ball, reach = flights.at_depth(local, _SHINS)[1], header.ability.block_across
    in_reach = reach[0] <= abs(ball[0]) <= reach[1] and ball[1] <= header.ability.block_height
    vec.store(intent.point, ball)
    intent.start, mind.meeting = time + offer.wait, time + offer.arrival
    blocks = in_reach and offer.arrival <= _CLOSE_RANGE and offer.short >= _TOO_FAR
    _resolve(intent, BLOCK if blocks else SAVE, place)


@uncounted_kernel
def steer_clear(mind: Mind, report: Report, settings: Settings) -> None:
    """Find the way to the intent's place."""
    here, there = vec.of(report.place), vec.of(mind.intent.place)
    vec.store(mind.intent.waypoint, net.way_round(here, there, settings.frame[1, 0, 0]))


@kernel
def station(mind: Mind, ball: Vec, settings: Settings, time: float) -> Place:
    """Where to stand with no shot to save."""
    if time < mind.penalty_ends:
        return vec.ZERO
    if ball[2] < OVER_THE_LINE:
        ball = UPFIELD
    if mind.post == ON_A_SPOT:
        x, _, z = vec.of(mind.spot)
        return x, trig.atan2(ball[0] - x, ball[2] - z), z
    if mind.post == ON_THE_LINE:
        return positioning.on_the_line(ball, settings.width)
    return positioning.set_position(ball, settings.width, settings.penalty_spot)


@kernel
def _resolve(intent: Intent, action: int, place: Place) -> None:
    intent.version += action != intent.action or action in (SAVE, BLOCK)
    intent.action = action
    vec.store(intent.place, place)


@kernel
def _go_for_it(intent: Intent, belief: Belief, settings: Settings) -> bool:
    """Whether the flight that he believes in is worth trying for. If so, it becomes the intent's."""
    by, inside = positioning.miss(belief.flight, settings.width, settings.height)
    if by > (_HOPELESS if knows_the_shot(settings) else _LEAVES):
        return False
    flights.shifted(intent.flight, belief.flight, inside)
    assign(intent.hand_errors, belief.hand_errors)
    intent.guess = belief.kind == GUESSED
    if intent.guess:
        clear(intent.hand_errors)
    return True


@kernel
def _second_thoughts(mind: Mind, belief: Belief, settings: Settings) -> bool:
    """In a save, each new reading of a ball that is still a threat may steer it."""
    if belief.kind != NOTHING and belief.version == mind.version:
        return False
    threat = belief.kind != NOTHING and _go_for_it(mind.intent, belief, settings)
    if threat:
        mind.version = belief.version
    elif not mind.intent.ordered:
        _resolve(mind.intent, STAND, vec.of(mind.intent.place))
    return threat


@kernel
def _face(mind: Mind, report: Report, header: Header, time: float) -> bool:
    """With time in hand he steps across first. Returns whether it is time for the save instead."""
    intent, place, ability = mind.intent, vec.of(report.stopping_place), header.ability
    stepping = intent.action == STEP
    spot = positioning.steps_first(intent.flight, time + ability.slowness, place, header.model.size, stepping)
    if vec.distance(spot, place) > ability.least_step:
        _resolve(intent, STEP, spot)
        mind.reconsider = time + _RECONSIDER
        return False
    vec.store(intent.place, place)
    return True


@kernel
def _fetch(mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, time: float) -> bool:
    """Walk up behind a loose ball, and pick it up when it stops. Returns whether it is his to go for."""
    intent, depth = mind.intent, header.ability.pick_up_depth
    ball, rest, (x, heading, z) = (
        vec.of(belief.ball),
        flights.resting_place(belief.flight),
        vec.of(report.place),
    )
    if not belief.played or vec.length(vec.of(belief.estimate.velocity)) > _LOOSE:
        mind.chase_ends, mind.reconsider = math.inf, time + _RECONSIDER
        return False
    distance = trig.hypot(rest[0] - x, rest[2] - z)
    allowed = mind.post == FREE and scene.may_handle and time >= mind.penalty_ends
    his = distance < header.ability.fetch_range and trig.hypot(ball[0] - x, ball[2] - z) < scene.rival
    mind.reconsider = time + _RECONSIDER
    if not allowed or not his or rest[2] < _IN_PLAY or time > mind.chase_ends:
        return False
    mind.chase_ends = min(mind.chase_ends, time + _CHASE)
    if distance > 2.0 * depth:
        heading = trig.atan2(rest[0] - x, rest[2] - z)
    spot = facing.aligning((0.0, 0.0, depth), (rest[0], heading, rest[2]))
    vec.store(intent.point, rest)
    if vec.distance(spot, vec.of(intent.place)) > 0.5 * _RESTLESS:
        _resolve(intent, FETCH, spot)
    else:
        there = report.arrived and vec.distance(rest, ball) < _AT_REST
        _resolve(intent, PICK_UP if there else FETCH, vec.of(intent.place))
    return True


@kernel
def _imagine_ball(mind: Mind, place: Place, size: float, time: float) -> None:
    """For a dive that was ordered: a ball that will be at the target just as he can be."""
    intent, (x, y, _) = mind.intent, facing.to_local(place, vec.of(mind.target))
    local = vec.clamp(x, -4.0 * size, 4.0 * size), vec.clamp(y, 0.11, 3.0 * size), 0.4 * size
    coming = facing.turned((0.0, 0.0, -_DIVING_AT), place[1])
    flights.straight(
        intent.flight, time, facing.to_world(place, local), coming, positioning.quickest(local, size)
    )
    clear(intent.hand_errors)
    vec.store(intent.place, place)
    intent.guess, intent.ordered, mind.told_to_dive, mind.watching, mind.version = (
        False,
        True,
        False,
        False,
        0,
    )
