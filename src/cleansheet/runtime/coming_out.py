"""Deciding whether to leave his place for a cross, a lob or a loose ball. He comes only if he is there first.

Each kind of ball is a search along its flight for a point that he can get to in time. `claiming` has those
for a ball in the air.
"""

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import scratch
from cleansheet.runtime import area, claiming, distribution, flights, meeting, players, positioning
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.intent import PERFORM, Report
from cleansheet.runtime.meeting import CLEAR_OF_POST, COMES, SAFE, STAYS
from cleansheet.runtime.mind import Mind
from cleansheet.runtime.perception import SEEN, Belief, Scene
from cleansheet.runtime.players import NO_ONE, PLAYING_DISTANCE
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import KICK, MIRRORED, SMOTHER
from cleansheet.synthesis import facing

# All are assumed.
_SPARE = 0.05  # s that he wants in hand before he sets off
_COMMITTED = 0.15  # s too late with which he goes on, once he has
_ON_TARGET = 0.4  # m within which a ball that misses the goal might not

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
    handles = played and scene.may_handle
    verdict = COMES
    if not (
        (handles and claiming.leap(mind, belief, flight, report, header, settings, time, shot))
        or race(mind, belief, scene, flight, report, header, settings, time, spare)
    ):
        verdict = STAYS
        if handles and not shot:
            verdict = claiming.cut_out(mind, belief, flight, report, settings, time, spare)
        if verdict == STAYS and rushing and not shot:
            (x, _, z), verdict = vec.of(belief.ball), COMES
            heading = trig.atan2(x - report.place[0], z - report.place[2])
            meeting.run(mind, (x, heading, max(z, CLEAR_OF_POST)), settings.sprint)
    mind.committed = verdict != STAYS
    if verdict == STAYS and shot and claiming.retreat(mind, flight, report, settings, time):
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
        if ball[2] < SAFE or area.room(settings, ball) < -settings.area:
            if coming[2] < 0.0 and ball[2] < SAFE:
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
            if not pressed or meeting.beaten_to_it(mind, flight, time, wait, spare):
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
