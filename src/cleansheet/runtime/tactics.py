"""Deciding: from a `Belief` to an `Intent`.

In order: an errand (`distribution`), a ball that he can get to first (`coming_out`), a dribbler
(`one_on_one`), a shot (`saving`), a ball to fetch, and his place. While he is down it is `second_saves`.
"""

import math

from cleansheet.football.collisions import OVER_THE_LINE
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import (
    area,
    coming_out,
    distribution,
    flights,
    meeting,
    net,
    one_on_one,
    positioning,
    saving,
    second_saves,
)
from cleansheet.runtime.asset import PHYSICS, Header
from cleansheet.runtime.intent import (
    BLOCK,
    FETCH,
    ON_FEET,
    PICK_UP,
    REFLEX,
    RUN,
    SAVE,
    SAVING,
    STAND,
    STEP,
    Report,
)
from cleansheet.runtime.mind import RECONSIDER, RESTLESS, Mind, resolve
from cleansheet.runtime.perception import GUESSED, NOTHING, SEEN, Belief, Scene
from cleansheet.runtime.settings import Settings
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

FREE, ON_THE_LINE, ON_A_SPOT = range(3)
"""Posts: where he has been told to stand."""

UPFIELD: Vec = (0.0, 0.11, 25.0)
"""Where he expects the next shot from, while the ball is out of play or in his hands."""

_IN_PLAY = 0.15  # m in front of the line that a ball must stop, to be picked up safely
_LOOSE = 7.0  # m/s under which a ball can be fetched. A faster one may be a shot that he has misread.
_AT_REST = 0.015  # m from where it will stop
_OVERHEAD = 2.3  # m
_GONE = 3.0  # s for which he leaves alone a ball that he has sent
_WITH_THE_BALL = 1.0  # m inside his area that he keeps while he holds it
_LEG_OUT = 0.4  # s before a ball that he may not handle at which he puts out a leg
_CHASE = 8.0  # s after which he gives up on a loose ball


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
    free = mind.post == FREE and time >= mind.penalty_ends and time > mind.sent_at + _GONE
    mind.may_come = settings.sprint > 0.0 and not mind.holding and (free or time < mind.rushing_until)
    if report.phase != ON_FEET:
        meeting.keep_aiming(mind, belief, scene, settings, time)
        if report.down and not intent.ordered:
            second_saves.decide(mind, belief, scene, report, header, settings, time)
            return False
        if intent.action == PICK_UP and vec.length(vec.of(belief.estimate.velocity)) < _LOOSE:
            return False
        if mind.coming:
            return coming_out.keep_going(mind, belief, time) and report.phase == SAVING
        return report.phase == SAVING and saving.second_thoughts(mind, belief, report, settings, time)
    if was != ON_FEET or (intent.action in (SAVE, BLOCK, REFLEX) and time > mind.meeting):
        resolve(intent, STAND, vec.of(report.place))
        intent.ordered, mind.version = False, 0 if was != ON_FEET else mind.version
        mind.coming, mind.next_look = False, 0.0
    if mind.told_to_dive:
        saving.imagine_ball(mind, vec.of(report.stopping_place), header.model.size, time)
        return True
    if intent.ordered:
        return False
    if mind.sending and distribution.decide(mind, belief, scene, report, header, settings, time):
        return False
    was_away, verdict = (
        mind.coming or mind.duelling,
        _away(mind, belief, scene, report, header, settings, time),
    )
    if verdict != meeting.STAYS:
        mind.watching = False
        return verdict == meeting.SAVES
    if was_away or intent.action == RUN:
        resolve(intent, STAND, vec.of(report.stopping_place))
        mind.watching, mind.version = True, 0
    if belief.kind == NOTHING:
        resolve(intent, STAND, vec.of(intent.place))
        mind.watching, mind.version, mind.reconsider, mind.chase_ends = True, 0, math.inf, math.inf
    elif belief.version != mind.version or time >= mind.reconsider:
        mind.version, mind.reconsider = belief.version, math.inf
        if saving.go_for_it(intent, belief, settings):
            mind.watching, mind.chase_ends = False, math.inf
            return saving.face(mind, report, header, time)
        mind.watching = not _fetch(mind, belief, scene, report, header, settings, time)
        if mind.watching:
            resolve(intent, STAND, vec.of(intent.place))
            mind.watching = (
                positioning.miss(belief.flight, settings.width, settings.height)[0] > saving.HOPELESS
            )
    if mind.watching:
        spot = station(mind, _next_played(belief, time), settings, time)
        if mind.holding:
            spot = area.kept_inside(settings, spot, _WITH_THE_BALL)
        if spot == vec.ZERO or vec.distance(spot, vec.of(intent.place)) > RESTLESS:
            vec.store(intent.place, spot)
    return False


@kernel
def keep_the_laws(mind: Mind, scene: Scene, report: Report, settings: Settings, time: float) -> None:
    """Where he may not use his hands, a save becomes a step into the ball's way, and then a leg."""
    intent, place = mind.intent, vec.of(mind.intent.place)
    if intent.action not in (SAVE, REFLEX) or intent.ordered or report.phase != ON_FEET:
        return
    if scene.may_handle and area.room(settings, place) >= 0.0:
        return
    if mind.meeting - time < _LEG_OUT:
        resolve(intent, BLOCK, place)
    else:
        x, _, z = facing.to_world(place, (intent.point[0], 0.0, 0.0))
        resolve(intent, STEP, (x, place[1], z))
        mind.reconsider = time + 0.5 * RECONSIDER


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
    return positioning.set_position(ball, settings)


@kernel
def _next_played(belief: Belief, time: float) -> Vec:
    """Where the ball is; or if it is flying over everyone's head, where it will come down."""
    ball, flight = vec.of(belief.ball), belief.flight
    if belief.kind == SEEN and ball[1] > _OVERHEAD:
        for index in range(max(int((time - flight.start) / flights.PATH_STEP), 0), flight.count, 3):
            ball = vec.at(flight.path[index], 0)
            if ball[1] < _OVERHEAD:
                break
    return ball


@kernel
def _away(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> int:
    """Come for the ball, or close a dribbler down. Returns one of `meeting`'s verdicts."""
    may_come = mind.may_come and belief.kind != GUESSED
    mind.duelling = may_come and one_on_one.is_on(mind, belief, scene, settings)
    claims = may_come and header.engine != PHYSICS  # That body cannot leap or smother on the run.
    if claims and (belief.played or mind.duelling or time < mind.rushing_until):
        verdict = coming_out.decide(mind, belief, scene, report, header, settings, time)
        if verdict != meeting.STAYS:
            return verdict
    mind.coming = False
    if not mind.duelling:
        return meeting.STAYS
    one_on_one.decide(mind, belief, scene, report, header, settings, time)
    return meeting.COMES


@kernel
def _fetch(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> bool:
    """Walk up behind a loose ball, and pick it up when it stops. Returns whether it is his to go for."""
    intent, depth = mind.intent, header.ability.pick_up_depth
    ball, rest, (x, heading, z) = (
        vec.of(belief.ball),
        flights.resting_place(belief.flight),
        vec.of(report.place),
    )
    if not belief.played or vec.length(vec.of(belief.estimate.velocity)) > _LOOSE:
        mind.chase_ends, mind.reconsider = math.inf, time + RECONSIDER
        return False
    distance = trig.hypot(rest[0] - x, rest[2] - z)
    allowed = mind.post == FREE and scene.may_handle and time >= max(mind.penalty_ends, mind.sent_at + _GONE)
    allowed = allowed and area.room(settings, rest) > 0.0
    his = distance < header.ability.fetch_range and trig.hypot(ball[0] - x, ball[2] - z) < scene.rival
    mind.reconsider = time + RECONSIDER
    if not allowed or not his or rest[2] < _IN_PLAY or time > mind.chase_ends:
        return False
    mind.chase_ends = min(mind.chase_ends, time + _CHASE)
    if distance > 2.0 * depth:
        heading = trig.atan2(rest[0] - x, rest[2] - z)
    spot = facing.aligning((0.0, 0.0, depth), (rest[0], heading, rest[2]))
    vec.store(intent.point, rest)
    if vec.distance(spot, vec.of(intent.place)) > 0.5 * RESTLESS:
        resolve(intent, FETCH, spot)
    else:
        there = report.arrived and vec.distance(rest, ball) < _AT_REST
        resolve(intent, PICK_UP if there else FETCH, vec.of(intent.place))
    return True
