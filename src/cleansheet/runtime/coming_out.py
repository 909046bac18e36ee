"""Deciding whether to leave his place for a cross, a lob or a loose ball. He comes only if he is there first.

Each kind of ball is a search along its flight for a point that he can get to in time.
"""

import math

from cleansheet.football.ball import POSITION
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import area, distribution, flights, meeting, players, positioning
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import PATH_STEP, Flight
from cleansheet.runtime.intent import PERFORM, Report
from cleansheet.runtime.mind import Mind
from cleansheet.runtime.perception import SEEN, Belief, Scene
from cleansheet.runtime.players import NO_ONE, PLAYING_DISTANCE
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import HOP, JUMP, KICK, MIRRORED, PUNCH, SMOTHER
from cleansheet.synthesis import facing

STAYS, COMES, SAVES = range(3)
"""What he decides. For the last he wants an offer."""

# All are assumed.
_SPARE = 0.05  # s that he wants in hand before he sets off
_COMMITTED = 0.15  # s too late with which he goes on, once he has
_ON_TARGET = 0.4  # m within which a ball that misses the goal might not
_GOING_OUT = 0.3  # s before it crosses the goal line within which any other is left to go
_HEADER = 2.2  # m up to which another player would beat his hands to a ball
_HORIZON = 3.0  # s ahead that he looks

_LEAP = (-0.2, 0.1)  # m below and above the top of his jump within which his arms take a ball
_AT_LEISURE = 0.5  # s in hand with which he need not sprint to a jump
_LOWEST_HOP = -1.25  # m below that top, down to which he takes it with a hop instead
_SECOND_BEST = 0.2  # m from the top that a hop is as bad as
_PUNCHING = 0.15  # m higher that he goes for a shot, with his fists
_ADJUSTING = 0.25  # m that his last stride and his arms make up
_HOPE = 0.2  # s too late with which he sets off, for each second that the ball is away
_DRIFT = 4.0  # m/s along the ground that he keeps in the air
_OVER_HIM = 2.35  # m above which a shot that passes him is a lob
_DROPPING = 5.0  # m/s at which it must then be coming down
_CHALLENGE = 1.5  # m from the ball within which an opponent makes him punch
_SAFE = 0.45  # m in front of the line at which he must meet a ball, and come down, to hold it
_CLEAR_OF_POST = 0.6  # m

_EDGING = 0.15  # of his area's depth that he comes out while he is unsure
_EDGING_FOR = 0.5  # of it, by which such a ball must be inside

_STANDING = 2.25  # m up to which he takes a ball on his feet
_ARM_OUT = 0.45  # m in front of him
_STEP_AND_REACH = 1.3  # m to the side
_GETTING_SET = 0.5  # s
_WINDING_UP = 0.8  # s before the ball at which he chooses that save
_PASSING = 4.0  # m/s under which he walks to a ball and picks it up instead

_LONGEST_RACE = 4.0  # s
_ON_THE_GROUND = 0.4  # m
_SMOTHERED = 9.5  # m/s above which a ball is a shot
_PRESSED = 1.3  # s after him within which an opponent would be there, for him to go down at all
_LUNGE = 0.4  # m by which he can stretch for a ball
_CLEARANCE = 40.0  # m that he kicks a ball that he may not handle
_LAST_STRIDE = 0.42  # s of that kick's run-up


@kernel
def decide(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> int:
    if time < mind.next_look and (belief.version == mind.looked_at or belief.kind != SEEN):
        return COMES if mind.coming else STAYS
    mind.next_look, mind.looked_at = time + meeting.LOOK, belief.version
    flight, spare, rushing = (
        scratch(Flight),
        -_COMMITTED if mind.coming and mind.committed else _SPARE,
        time < mind.rushing_until,
    )
    meeting.expect(flight, belief, scene, settings, time)
    played = belief.kind == SEEN and belief.played
    shot = played and positioning.miss(flight, settings.width, settings.height)[0] < _ON_TARGET
    verdict = COMES
    if not (
        (
            played
            and scene.may_handle
            and _leap(mind, belief, flight, report, header, settings, time, spare, shot)
        )
        or race(mind, belief, scene, flight, report, header, settings, time, spare)
    ):
        verdict = STAYS
        if played and scene.may_handle and not shot:
            verdict = _cut_out(mind, belief, flight, report, settings, time, spare)
        if verdict == STAYS and rushing and not shot:
            (x, _, z), verdict = vec.of(belief.ball), COMES
            heading = trig.atan2(x - report.place[0], z - report.place[2])
            meeting.run(mind, (x, heading, max(z, _CLEAR_OF_POST)), settings.sprint)
    mind.committed = verdict != STAYS
    if verdict == STAYS and played and not shot and _edge_out(mind, flight, report, settings, time):
        verdict = COMES
    if verdict == STAYS and shot and _retreat(mind, flight, report, settings, time):
        verdict = COMES
    mind.coming = verdict != STAYS and mind.intent.action != PERFORM
    return verdict


@kernel
def keep_going(mind: Mind, belief: Belief, time: float) -> bool:
    """In a save for a ball that is no shot, each new reading steers it. Returns whether there is one."""
    mind.coming = time <= mind.meeting and belief.kind == SEEN
    if not mind.coming or belief.version == mind.looked_at:
        return False
    mind.looked_at = belief.version
    flights.shifted(mind.intent.flight, belief.flight, vec.ZERO)
    return True


@kernel
def race(
    mind: Mind,
    belief: Belief,
    scene: Scene,
    flight: Flight,
    report: Report,
    header: Header,
    settings: Settings,
    time: float,
    spare: float,
) -> bool:
    """Run for a ball on the ground that an opponent wants: to smother it, or if he may not, to clear it."""
    here, velocity, rushing = vec.of(report.place), vec.of(report.velocity), time < mind.rushing_until
    if mind.players.attacker == NO_ONE and not rushing:
        return False
    for step in range(2, int(_LONGEST_RACE / meeting.LOOK)):
        wait = step * meeting.LOOK
        ball, coming = meeting.ball_at(flight, time + wait)
        if ball[2] < _SAFE or area.room(settings, ball) < -settings.area:
            if coming[2] < 0.0 and ball[2] < _SAFE:
                return False
            continue
        kind = SMOTHER if scene.may_handle and area.room(settings, ball) > _LUNGE else KICK
        technique = header.techniques[kind]
        lead = technique.moment if kind == SMOTHER else _LAST_STRIDE
        reach = technique.ball[2] * (1.0 if kind == SMOTHER else 0.6) + _LUNGE
        needed = players.run_time(here, velocity, ball, reach, settings.sprint)
        if ball[1] > _ON_THE_GROUND or vec.length(coming) > _SMOTHERED or needed + lead > wait:
            continue
        if not rushing:
            pressed = players.soonest(mind.players, ball, PLAYING_DISTANCE, True) < wait + _PRESSED
            if not pressed or _beaten_to_it(mind, flight, time, wait, spare):
                return False
        heading = trig.atan2(ball[0] - here[0], ball[2] - here[2])
        if wait > lead + 1.5 * meeting.LOOK:
            meeting.run(mind, (ball[0], heading, ball[2]), settings.sprint)
            return True
        flights.shifted(mind.intent.flight, flight, vec.ZERO)
        if kind == SMOTHER:
            kind += MIRRORED * (facing.turned(coming, -heading)[0] < 0.0)
            meeting.perform(mind, belief, kind, meeting.place_for(header, kind, ball, heading), time + wait)
        else:
            upfield = facing.turned((0.0, 0.0, _CLEARANCE), vec.clamp(heading, -1.3, 1.3))
            vec.store(mind.target, vec.add(ball, upfield))
            place = meeting.place_for(
                header, KICK, ball, distribution.heading_for(header, KICK, vec.ZERO, upfield)
            )
            distribution.send(mind, belief, header, settings, KICK, place, ball, time, lead)
            mind.intent.moment = time + wait
        return True
    return False


@kernel
def _leap(
    mind: Mind,
    belief: Belief,
    flight: Flight,
    report: Report,
    header: Header,
    settings: Settings,
    time: float,
    spare: float,
    shot: bool,
) -> bool:
    """Run and jump for a high ball: to catch it at the top, or to punch it."""
    here = vec.of(report.place)
    over_him = flights.at_depth(flight, here[2] + _ARM_OUT)[1][1] > _OVER_HIM * settings.size
    if shot and spare > 0.0 and not (over_him and (here[2] > 2.0 * _SAFE or mind.coming)):
        return False
    kind, wait, in_hand = _best_leap(flight, report, header, settings, time, spare, shot)
    if kind < 0 or _beaten_to_it(mind, flight, time, wait, -_COMMITTED):
        return False
    (ball, coming), place = meeting.ball_at(flight, time + wait), _under(header, kind, flight, time + wait)
    distance, jump = trig.hypot(place[0] - here[0], place[2] - here[2]), header.techniques[kind]
    if wait > jump.moment:  # He times his run so as to be moving as he jumps.
        meeting.run(
            mind, place, max(2.5 * distance / wait, 3.0) if in_hand > _AT_LEISURE else settings.sprint
        )
        return True
    x, _, z = vec.toward(here, (place[0], here[1], place[2]), _DRIFT * wait)
    carried = min(z - here[2], 0.0) * (jump.flight[1] - jump.moment + 0.1) / wait
    risky = (
        ball[1] > jump.ball[1] + _LEAP[1]
        or ball[2] + carried < _SAFE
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
    flight: Flight, report: Report, header: Header, settings: Settings, time: float, spare: float, shot: bool
) -> tuple[int, float, float]:
    """A jump, a hop for a lower ball, or -1; the seconds until it meets the ball; and those in hand."""
    here, velocity, sprint = vec.of(report.place), vec.of(report.velocity), settings.sprint
    out_at = math.inf if shot else flight.start + flights.at_depth(flight, 0.0)[0]
    lowest, best = math.inf, (-1, 0.0, 0.0)
    for index in range(flight.count):
        ball, left = vec.at(flight.path[index], POSITION), flight.start + index * PATH_STEP - time
        if ball[2] < 0.0 or left > _HORIZON or time + left > out_at - _GOING_OUT:
            break
        above = ball[1] - header.techniques[JUMP].ball[1]
        kind, cost = (JUMP, abs(above)) if above > _LEAP[0] else (HOP, _SECOND_BEST - 0.1 * above)
        lead = header.techniques[kind].moment
        if (
            not _LOWEST_HOP < above < _LEAP[1] + _PUNCHING * shot
            or cost >= lowest
            or left < lead - 2.5 * meeting.LOOK
        ):
            continue
        x, _, z = place = _under(header, kind, flight, time + left)
        hemmed_in = trig.hypot(abs(x) - 0.5 * settings.width, z) < _CLEAR_OF_POST
        if hemmed_in or area.room(settings, ball) < _SAFE or (kind == HOP and (shot or z < 2.0 * _SAFE)):
            continue
        lead = min(lead, left)
        in_hand = left - players.run_time(here, velocity, place, _ADJUSTING, sprint)
        run_up = players.run_time(here, velocity, place, _DRIFT * lead + _ADJUSTING, sprint)
        in_hand = min(in_hand, left - lead - run_up) if run_up else in_hand
        cost += 3.0 * max(2.0 * _SPARE - in_hand, 0.0)
        # The further off it is, the less sure he is of it, and the more he gives himself the benefit.
        if in_hand >= max(spare, 0.0) - (_HOPE - spare) * (left - lead) and cost < lowest:
            lowest, best = cost, (kind, left, in_hand)
    return best


@kernel
def _under(header: Header, kind: int, flight: Flight, time: float) -> Vec:
    """The place from which a jump meets the ball at `time`. He faces it, but never his own goal."""
    ball, coming = meeting.ball_at(flight, time)
    return meeting.place_for(header, kind, ball, vec.clamp(trig.atan2(-coming[0], -coming[2]), -1.7, 1.7))


@kernel
def _cut_out(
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
        if ball[1] > _STANDING * settings.size or distance >= best or area.room(settings, ball) < _SAFE:
            continue
        reach = _STEP_AND_REACH * settings.size
        at_hand = left > 0.0 and distance < reach + _SAFE * (spare < 0.0)
        if (
            at_hand
            or players.run_time(here, velocity, ball, reach, settings.sprint) + _GETTING_SET + spare <= left
        ):
            best, wait = distance, left
    if best == math.inf or _beaten_to_it(mind, flight, time, wait, spare):
        return STAYS
    ball, coming = meeting.ball_at(flight, time + wait)
    heading = trig.atan2(-coming[0], -coming[2])
    if abs(heading) > 2.2:  # It is going away from his goal.
        return STAYS
    if wait > _WINDING_UP or (best > _STEP_AND_REACH and wait > _GETTING_SET):
        x, heading, z = facing.aligning((0.0, 0.0, _ARM_OUT), (ball[0], heading, ball[2]))
        meeting.run(mind, (x, heading, max(z, _CLEAR_OF_POST)), settings.sprint)
        return COMES
    intent = mind.intent
    flights.shifted(intent.flight, flight, vec.ZERO)
    assign(intent.hand_errors, belief.hand_errors)
    assign(intent.place, report.stopping_place)
    intent.guess = False
    return SAVES


@kernel
def _edge_out(mind: Mind, flight: Flight, report: Report, settings: Settings, time: float) -> bool:
    """While a high ball may yet prove to be his, he goes a little way toward where it will come down."""
    left, over = 0.0, False
    while left < _HORIZON:
        ball = meeting.ball_at(flight, time + left)[0]
        if over and ball[1] < _HEADER:
            near = area.room(settings, ball) > _EDGING_FOR * settings.area and ball[2] > _SAFE
            if left < _GETTING_SET or not near:
                return False
            (x, _, z), half = meeting.ball_at(flight, time)[0], 0.5 * settings.width
            heading = trig.atan2(x - report.place[0], z - report.place[2])
            depth = vec.clamp(ball[2] - _ARM_OUT, 2.0 * _SAFE, _EDGING * settings.area)
            meeting.run(mind, (vec.clamp(ball[0], -half, half), heading, depth), settings.sprint)
            return True
        left, over = left + meeting.LOOK, ball[1] >= _HEADER
    return False


@kernel
def _retreat(mind: Mind, flight: Flight, report: Report, settings: Settings, time: float) -> bool:
    """Get back to his line under a lob that may just dip in, until it is time to jump."""
    arrival, (x, y, _), coming = flights.at_depth(flight, _ARM_OUT)
    dropping = y > _OVER_HIM * settings.size and coming[1] < -_DROPPING
    if not dropping or flight.start + arrival - time < _GETTING_SET:
        return False
    most = max(0.5 * settings.width - _CLEAR_OF_POST, 0.0)
    meeting.run(mind, (vec.clamp(x, -most, most), report.place[1], 0.1), settings.sprint)
    return True


@kernel
def _beaten_to_it(mind: Mind, flight: Flight, time: float, wait: float, spare: float) -> bool:
    """Whether another player can play the ball within `wait` seconds, or `spare` more where he meets it."""
    if not mind.players.count:
        return False
    left = wait
    while left > 0.0:
        ball = meeting.ball_at(flight, time + left)[0]
        margin = spare * left / wait
        if ball[1] < _HEADER and players.soonest(mind.players, ball, PLAYING_DISTANCE, False) < left + margin:
            return True
        left -= 1.5 * meeting.LOOK
    return False
