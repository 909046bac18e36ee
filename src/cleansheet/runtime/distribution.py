"""Deciding how to send the ball, on an order: where to do it from, which way to face, and when to begin."""

from cleansheet.football.ball import VELOCITY
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import area, launching, meeting, players, techniques
from cleansheet.runtime.asset import Header
from cleansheet.runtime.intent import Report
from cleansheet.runtime.mind import Mind
from cleansheet.runtime.perception import Belief, Scene
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import KICK, PUNT
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_ROOM = 3.0  # m inside his area from which he begins, so that the ball has left him by its edge
_OUT_IN_FRONT = 1.0  # m from his line, clear of the posts
_JOG = 4.0  # m/s
_THERE = 0.3  # m from the place where he is to begin
_FACING = 0.25  # rad from its heading
_SETTLING = 0.7  # s that he allows to stop and turn there
_KICKABLE = 0.22  # m, the greatest height of the ball's centre
_IN_PLAY = 0.3  # m in front of the line
_HORIZON = 4.0  # s ahead that he looks for a time to kick
_ROUND_THE_BALL = 0.8  # m that he keeps from it on his way behind it
_RESTING = 0.15  # m/s


@kernel
def decide(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> bool:
    """Get on with the errand that he was given. Returns whether he is doing so."""
    if mind.holding == (mind.errand == KICK):  # The ball has been taken from him, or he has had to catch it.
        mind.sending = False
        return False
    if mind.errand == KICK:
        if time >= mind.next_look:
            mind.next_look = time + meeting.LOOK
            mind.coming = _go_to_kick(mind, belief, scene, report, header, settings, time)
        return mind.coming or not mind.sending
    x, _, z = area.kept_inside(settings, vec.of(report.stopping_place), _ROOM)
    spot = x, 0.0, max(z, _OUT_IN_FRONT)
    place = x, heading_for(header, mind.errand, spot, vec.of(mind.target)), spot[2]
    if _is_at(report, place, 1.0):
        origin = facing.to_world(place, vec.of(header.techniques[mind.errand].ball))
        send(
            mind,
            belief,
            header,
            settings,
            mind.errand,
            place,
            origin,
            time,
            header.techniques[mind.errand].moment,
        )
    else:
        meeting.run(mind, place, _JOG)
    return True


@kernel
def heading_for(header: Header, kind: int, origin: Vec, target: Vec) -> float:
    """That of the frame in which his hand or boot goes toward `target`."""
    (x, _, z), (across, _, ahead) = vec.sub(target, origin), vec.of(header.techniques[kind].velocity)
    return facing.wrapped(trig.atan2(x, z) - trig.atan2(across, ahead))


@kernel
def pace_for(header: Header, settings: Settings, kind: int, origin: Vec, target: Vec) -> float:
    """How fast the swing must play for his hand or boot to give the ball its speed."""
    speed = vec.length(launching.solve(header, settings, kind, origin, target)[0][VELOCITY])
    own = vec.length(vec.of(header.techniques[kind].velocity))
    return speed / (own * launching.OFF_THE_BOOT if kind >= PUNT else own)


@kernel
def send(
    mind: Mind,
    belief: Belief,
    header: Header,
    settings: Settings,
    kind: int,
    place: Place,
    origin: Vec,
    time: float,
    run_up: float,
) -> None:
    """Begin the last `run_up` seconds of a technique that sends the ball from `origin` to `mind.target`."""
    pace = pace_for(header, settings, kind, origin, vec.of(mind.target))
    meeting.perform(mind, belief, kind, place, time + techniques.lead(run_up, pace))
    mind.intent.pace, mind.sending, mind.sent_at = pace, False, mind.intent.moment
    vec.store(mind.intent.point, vec.of(mind.target))


@kernel
def _go_to_kick(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> bool:
    """Get behind the ball, and run up so as to meet it. Returns False if it will be over the line first."""
    flight, here, target = mind.intent.flight, vec.of(report.place), vec.of(mind.target)
    meeting.expect(flight, belief, scene, settings, time)
    run_up = header.techniques[KICK].moment
    wait = run_up
    while wait < _HORIZON:
        ball, velocity = meeting.ball_at(flight, time + wait)
        if ball[2] < _IN_PLAY and velocity[2] < 0.0:
            return False
        place = meeting.place_for(header, KICK, ball, heading_for(header, KICK, ball, target))
        low, resting = ball[1] < _KICKABLE, vec.length(velocity) < _RESTING
        if low and wait == run_up and _is_at(report, place, 1.0 + 0.5 * vec.length(velocity)):
            send(mind, belief, header, settings, KICK, place, ball, time, run_up)
            return True
        needed = players.run_time(here, vec.ZERO, place, _THERE, _JOG)
        if resting or (low and run_up + needed + _SETTLING * (needed > 0.0) <= wait):
            break
        wait += meeting.LOOK
    meeting.run(mind, _round(here, place, ball) if resting else place, _JOG)
    return True


@kernel
def _is_at(report: Report, place: Place, slack: float) -> bool:
    x, turn, z = vec.sub(place, vec.of(report.place))
    return trig.hypot(x, z) < slack * _THERE and abs(facing.wrapped(turn)) < slack * _FACING


@kernel
def _round(here: Place, place: Place, ball: Vec) -> Place:
    """`place`, or a spot beside a `ball` that lies in the way to it."""
    path, to_ball = vec.reject(vec.sub(place, here), vec.Y), vec.reject(vec.sub(ball, here), vec.Y)
    way = vec.unit(path)
    aside = vec.reject(to_ball, way)
    if not 0.0 < vec.dot(to_ball, way) < vec.length(path) or vec.length(aside) > 0.8 * _ROUND_THE_BALL:
        return place
    out = vec.unit(vec.step(vec.scale(aside, -1.0), vec.cross(vec.Y, way), 1e-3))
    x, _, z = vec.step(vec.step(ball, out, 1.3 * _ROUND_THE_BALL), way, 0.3 * _ROUND_THE_BALL)
    return x, place[1], z
