"""Deciding about a ball in the air that is passing him, or dropping over him: a cross, a corner or a lob."""

import math

from cleansheet.football.ball import POSITION
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import area, flights, meeting, players
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import PATH_STEP, Flight
from cleansheet.runtime.intent import Report
from cleansheet.runtime.meeting import CLEAR_OF_POST, COMES, SAFE, SAVES, STAYS
from cleansheet.runtime.mind import Mind
from cleansheet.runtime.perception import Belief
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import HOP, JUMP, PUNCH
from cleansheet.synthesis import facing

# All are assumed.
_GOING_OUT = 0.3  # s before it crosses the goal line within which a ball that is no shot is left to go
_HORIZON = 3.0  # s ahead that he looks

_LEAP = (-0.2, 0.1)  # m below and above the top of his jump within which his arms take a ball
_IN_HAND = 0.15  # s that he would like to have to spare
_AT_LEISURE = 0.5  # s in hand with which he need not sprint to a jump
_LOWEST_HOP = -1.25  # m below that top, down to which he takes it with a hop instead
_SECOND_BEST = 0.2  # m from the top that a hop is as bad as
_LATENESS = 5.0  # The same, for each second that he is short of time.
_PUNCHING = 0.15  # m higher that he goes for a shot, with his fists
_ADJUSTING = 0.3  # m that his last stride and his arms make up
_CUT_SHORT = 0.12  # s of the step into a jump that he can leave out
_HOPE = 0.5  # s too late with which he sets off, for each second until he would have to jump,
_MOST_HOPE = 0.4  # up to this many
_OUTJUMPED = 0.15  # s by which another player must be there before him, for him to leave a ball
_DRIFT = (3.6, 4.6)  # m/s along the ground that he keeps in a jump, and in a hop
_OVER_HIM = 2.35  # m above which a shot that passes him is a lob
_DROPPING = 5.0  # m/s at which it must then be coming down
_CHALLENGE = 1.5  # m from the ball within which an opponent makes him punch

_STANDING = 2.25  # m up to which he takes a ball on his feet
_ARM_OUT = 0.45  # m in front of him
_STEP_AND_REACH = 1.3  # m to the side
_GETTING_SET = 0.5  # s
_WINDING_UP = 0.8  # s before the ball at which he chooses that save
_PASSING = 4.0  # m/s under which he walks to a ball and picks it up instead


@kernel
def leap(
    mind: Mind,
    belief: Belief,
    flight: Flight,
    report: Report,
    header: Header,
    settings: Settings,
    time: float,
    shot: bool,
) -> bool:
    """Run and jump for a high ball: to catch it at the top, or to punch it. Returns whether he does."""
    here = vec.of(report.place)
    over_him = flights.at_depth(flight, here[2] + _ARM_OUT)[1][1] > _OVER_HIM * settings.size
    if (
        shot
        and not (mind.coming and mind.committed)
        and not (over_him and (here[2] > 2.0 * SAFE or mind.coming))
    ):
        return False
    kind, wait, in_hand = _best_leap(
        flight, report, header, settings, time, _uncontested(mind, flight, time), shot
    )
    if kind < 0:
        return False
    (ball, coming), place = meeting.ball_at(flight, time + wait), _under(header, kind, flight, time + wait)
    distance, jump = trig.hypot(place[0] - here[0], place[2] - here[2]), header.techniques[kind]
    drift = _DRIFT[int(kind == HOP)]
    hurrying = distance > drift * wait and wait - meeting.LOOK > jump.moment - _CUT_SHORT
    if wait > jump.moment or hurrying:  # He times his run so as to be moving as he jumps.
        haste = max(2.5 * distance / wait, 3.0) if in_hand > _AT_LEISURE else settings.sprint
        meeting.run(mind, place, haste)
        return True
    x, _, z = vec.toward(here, (place[0], here[1], place[2]), drift * wait)
    carried = min(z - here[2], 0.0) * (jump.flight[1] - jump.moment + 0.1) / wait
    risky = (
        ball[1] > jump.ball[1] + _LEAP[1]
        or ball[2] + carried < SAFE
        or vec.length(coming) > settings.handling
    )
    challenged = False
    for other in mind.players.others[: mind.players.count]:
        apart = vec.sub(vec.step(vec.of(other.position), vec.of(other.velocity), wait), ball)
        challenged |= other.opponent and trig.hypot(apart[0], apart[2]) < _CHALLENGE
    flights.shifted(mind.intent.flight, flight, vec.ZERO)
    kind = PUNCH if kind == JUMP and (risky or challenged) else kind
    meeting.perform(mind, belief, kind, (x, place[1], z), time + wait)
    return True


@kernel
def _best_leap(
    flight: Flight, report: Report, header: Header, settings: Settings, time: float, within: float, shot: bool
) -> tuple[int, float, float]:
    """A jump, a hop for a lower ball, or -1; the seconds until it meets the ball; and those in hand."""
    here, velocity, sprint = vec.of(report.place), vec.of(report.velocity), settings.sprint
    out_at = math.inf if shot else flight.start + flights.at_depth(flight, 0.0)[0]
    lowest, best = math.inf, (-1, 0.0, 0.0)
    for index in range(flight.count):
        ball, left = vec.at(flight.path[index], POSITION), flight.start + index * PATH_STEP - time
        if ball[2] < 0.0 or left > within or time + left > out_at - _GOING_OUT:
            break
        above = ball[1] - header.techniques[JUMP].ball[1]
        kind, cost = (JUMP, abs(above)) if above > _LEAP[0] else (HOP, _SECOND_BEST - 0.1 * above)
        lead = header.techniques[kind].moment - _CUT_SHORT
        if not _LOWEST_HOP < above < _LEAP[1] + _PUNCHING * shot or cost >= lowest or left < lead - 0.01:
            continue
        x, _, z = place = _under(header, kind, flight, time + left)
        hemmed_in = trig.hypot(abs(x) - 0.5 * settings.width, z) < CLEAR_OF_POST
        if hemmed_in or area.room(settings, ball) < SAFE or (kind == HOP and (shot or z < 2.0 * SAFE)):
            continue
        in_hand = left - players.run_time(here, velocity, place, _ADJUSTING, sprint)
        run_up = players.run_time(here, velocity, place, _DRIFT[int(kind == HOP)] * lead + _ADJUSTING, sprint)
        in_hand = min(in_hand, left - lead - run_up) if run_up else in_hand
        cost += _LATENESS * max(_IN_HAND - in_hand, 0.0)
        # The further off it is, the less sure he is of it, and the more he gives himself the benefit.
        if in_hand >= -min(0.03 + _HOPE * (left - lead), _MOST_HOPE) and cost < lowest:
            lowest, best = cost, (kind, left, in_hand)
    return best


@kernel
def _uncontested(mind: Mind, flight: Flight, time: float) -> float:
    """The seconds for which no other player can get to the ball."""
    left = 0.0 if mind.players.count else _HORIZON
    while left < _HORIZON and not meeting.playable(mind, flight, time, left, -_OUTJUMPED):
        left += 0.5 * meeting.LOOK
    return left


@kernel
def _under(header: Header, kind: int, flight: Flight, time: float) -> Vec:
    """The place from which a jump meets the ball at `time`. He faces it, but never his own goal."""
    ball, coming = meeting.ball_at(flight, time)
    return meeting.place_for(header, kind, ball, vec.clamp(trig.atan2(-coming[0], -coming[2]), -1.7, 1.7))


@kernel
def cut_out(
    mind: Mind, belief: Belief, flight: Flight, report: Report, settings: Settings, time: float, spare: float
) -> int:
    """Get into the way of a lower ball that is passing, and take it as he would a shot."""
    here, velocity = vec.of(report.place), vec.of(report.velocity)
    out_at, best, wait = flight.start + flights.at_depth(flight, 0.0)[0], math.inf, 0.0
    for index in range(0, flight.count, 2):
        left = flight.start + index * PATH_STEP - time
        ball, coming = meeting.ball_at(flight, time + left)
        if left > _HORIZON or time + left > out_at - _GOING_OUT or vec.length(coming) < _PASSING:
            break
        distance = trig.hypot(ball[0] - here[0], ball[2] - here[2])
        if ball[1] > _STANDING * settings.size or distance >= best or area.room(settings, ball) < SAFE:
            continue
        reach = _STEP_AND_REACH * settings.size
        at_hand = left > 0.0 and distance < reach + SAFE * (spare < 0.0)
        if (
            at_hand
            or players.run_time(here, velocity, ball, reach, settings.sprint) + _GETTING_SET + spare <= left
        ):
            best, wait = distance, left
    if best == math.inf or meeting.beaten_to_it(mind, flight, time, wait, spare):
        return STAYS
    ball, coming = meeting.ball_at(flight, time + wait)
    heading = trig.atan2(-coming[0], -coming[2])
    if abs(heading) > 2.2:  # It is going away from his goal.
        return STAYS
    if wait > _WINDING_UP or (best > _STEP_AND_REACH and wait > _GETTING_SET):
        x, heading, z = facing.aligning((0.0, 0.0, _ARM_OUT), (ball[0], heading, ball[2]))
        meeting.run(mind, (x, heading, max(z, CLEAR_OF_POST)), settings.sprint)
        return COMES
    intent = mind.intent
    flights.shifted(intent.flight, flight, vec.ZERO)
    assign(intent.hand_errors, belief.hand_errors)
    assign(intent.place, report.stopping_place)
    intent.guess = False
    return SAVES


@kernel
def retreat(mind: Mind, flight: Flight, report: Report, settings: Settings, time: float) -> bool:
    """Get back to his line under a lob that may just dip in, until it is time to jump."""
    arrival, (x, y, _), coming = flights.at_depth(flight, _ARM_OUT)
    dropping = y > _OVER_HIM * settings.size and coming[1] < -_DROPPING
    if not dropping or flight.start + arrival - time < _GETTING_SET:
        return False
    most = max(0.5 * settings.width - CLEAR_OF_POST, 0.0)
    meeting.run(mind, (vec.clamp(x, -most, most), report.place[1], 0.1), settings.sprint)
    return True
