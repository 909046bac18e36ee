"""Deciding while he is down: to block another shot from there, to dive on the loose ball, or to spring up."""

import math

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import scratch
from cleansheet.runtime import coming_out, flights, meeting, one_on_one, saving
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.intent import KNEELING, RUN, SCRAMBLE, STAND, Report
from cleansheet.runtime.mind import Mind, resolve
from cleansheet.runtime.perception import SEEN, Belief, Scene
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import MIRRORED, SPREAD
from cleansheet.synthesis import facing

# All are assumed.
_NO_TIME = 0.55  # s until a shot, within which he cannot get up and dive
_STRUCK = 4.0  # m/s under which a ball is one that he has spilled, and goes after
_LOW = 1.3  # m up to which he then spreads himself from his knees
_SLIDE = 0.6  # m across that he can go as he does
_OFF_CENTRE = 0.25  # m from his middle at which he would like the ball
_FROM_THE_KNEES = 0.24  # s that it takes


@kernel
def decide(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> None:
    intent = mind.intent
    if belief.kind == SEEN and belief.version != mind.version:
        mind.version = belief.version
        if saving.go_for_it(intent, belief, settings):
            if report.down == KNEELING and _spreads(mind, belief, report, time):
                return
            resolve(intent, SCRAMBLE, vec.of(report.place))
        elif intent.action == SCRAMBLE:
            resolve(intent, STAND, vec.of(report.place))
    if report.down == KNEELING and mind.may_come and time >= mind.next_look:
        flight, mind.next_look = scratch(Flight), time + meeting.LOOK
        meeting.expect(flight, belief, scene, settings, time)
        if not coming_out.race(mind, belief, scene, flight, report, header, settings, time, 0.0):
            across, _, ahead = facing.to_local(vec.of(report.place), vec.of(belief.ball))
            if abs(across) > 0.5 * ahead and one_on_one.is_on(mind, belief, scene, settings):
                resolve(intent, SCRAMBLE, vec.of(report.place))  # The dribbler has gone round him.
        elif intent.action == RUN:
            resolve(intent, SCRAMBLE, vec.of(report.place))


@kernel
def _spreads(mind: Mind, belief: Belief, report: Report, time: float) -> bool:
    """Slide across into a spread, if the intent's flight is low and upon him. Returns whether he does."""
    flight, local = mind.intent.flight, scratch(Flight)
    coming = meeting.ball_at(flight, time)[1]
    if vec.length(coming) < _STRUCK:
        return False
    place = report.place[0], trig.atan2(-coming[0], -coming[2]), report.place[2]
    flights.seen_from(local, flight, place)
    arrival, (x, y, _), _ = flights.at_depth(local, 0.0)
    if not 0.0 < flight.start + arrival - time < _NO_TIME or y > _LOW or time < mind.intent.moment + _NO_TIME:
        return False
    across = math.copysign(vec.clamp(abs(x) - _OFF_CENTRE, 0.0, _SLIDE), x)
    spot = facing.to_world(place, (across, 0.0, -0.2))
    meeting.perform(
        mind, belief, SPREAD + MIRRORED * (x < 0.0), (spot[0], place[1], spot[2]), time + _FROM_THE_KNEES
    )
    return True
