"""What became of a shot. Only the ball's collisions decide it."""

import math

from cleansheet.football import obstacles
from cleansheet.football.ball import POSITION, VELOCITY, Ball, coast, read
from cleansheet.football.collisions import OVER_THE_LINE, Hit
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import events
from cleansheet.runtime.contact import FIRST_HAND
from cleansheet.runtime.intent import FETCH, PICK_UP
from cleansheet.runtime.state import State, now

OUTCOMES = (None, "caught", "parried", "blocked", "goal", "woodwork", "wide")
UNDECIDED, CAUGHT, PARRIED, BLOCKED, GOAL, WOODWORK, WIDE = range(len(OUTCOMES))

_LONGEST_SHOT = 15.0  # s after which a ball that has not gone in is not going to
_SOUNDS = 0.5  # m/s; a gentler touch of turf or net is no event
_AT_REST = 0.05  # m/s
_CLEAR = 1.5  # m from his hips and from the goal line, beyond which a ball that is going away stays away
_SEEING = 0.3  # s after his reaction time by which he has made up his mind about a rebound
_SECOND_ATTEMPT = 1.0  # s after his first touch beyond which a ball that he gathers was a rebound
_LOOK_AHEAD = 120  # steps of 1/60 s in which a spinning ball would turn back


class Referee(Record):
    """Follows one shot."""

    outcome: int
    """Set once nothing can change it. Play is then dead, and no more goals are given."""
    so_far: int
    """The outcome if nothing more happens."""
    kicked_at: float
    contact_time: float
    """When he first touched the ball, or NaN."""
    last_hit: float
    """When it last met him or the frame."""


@kernel
def start(referee: Referee, time: float) -> None:
    referee.outcome, referee.so_far, referee.contact_time = UNDECIDED, WIDE, math.nan
    referee.kicked_at = referee.last_hit = time


@kernel
def judge(referee: Referee, state: State, kicked: bool) -> None:
    """Take note of the tick's hits, and settle the shot if it is over."""
    contact = state.contact
    for hit in contact.hits[: contact.hit_count]:
        _note(referee, state, hit)
    if referee.outcome != UNDECIDED:
        return
    ball = read(contact.ball)
    x, y, z = ball[POSITION]
    rebound = now(state) > referee.contact_time + _SECOND_ATTEMPT
    if contact.held and not rebound:
        referee.so_far = CAUGHT
    if contact.held and z < OVER_THE_LINE:
        inside = abs(x) < 0.5 * state.settings.width and y < state.settings.height
        referee.outcome = GOAL if inside else referee.so_far
        events.add(
            state.events,
            events.GOAL if inside else events.OUT,
            now(state),
            ball[POSITION],
            0.0,
            events.NO_PART,
        )
    elif kicked and (now(state) > referee.kicked_at + _LONGEST_SHOT or _is_dead(referee, state, ball)):
        referee.outcome = referee.so_far


@kernel
def is_fetching(state: State) -> bool:
    going = state.mind.intent.action in (FETCH, PICK_UP) or state.mind.coming
    return (going and not state.contact.held) or is_sent_for(state)


@kernel
def is_sent_for(state: State) -> bool:
    """Whether he is on his way to rush at the ball or to kick it, on an order."""
    mind = state.mind
    going = mind.sending or now(state) < max(mind.sent_at + state.settings.tick, mind.rushing_until)
    return going and not state.contact.held


@kernel
def _note(referee: Referee, state: State, hit: Hit) -> None:
    live, kind = referee.outcome == UNDECIDED, -1
    if hit.what >= 0 or hit.what == obstacles.FRAME:
        referee.last_hit = hit.time
    if hit.what >= 0 and live:
        referee.contact_time = hit.time if math.isnan(referee.contact_time) else referee.contact_time
        referee.so_far = PARRIED if hit.what >= FIRST_HAND or referee.so_far == PARRIED else BLOCKED
    elif hit.what == obstacles.FRAME:
        kind, referee.so_far = events.WOODWORK, WOODWORK if referee.so_far == WIDE else referee.so_far
    elif hit.what == obstacles.GOAL and live:
        kind, referee.outcome = events.GOAL, GOAL
    elif hit.what == obstacles.OUT and live:
        kind, referee.outcome = events.OUT, referee.so_far
    elif hit.what in (obstacles.GROUND, obstacles.NET) and hit.closing >= _SOUNDS:
        kind = events.BOUNCE if hit.what == obstacles.GROUND else events.NET
    if kind >= 0:
        events.add(state.events, kind, hit.time, vec.of(hit.centre), hit.closing, events.NO_PART)


@kernel
def _is_dead(referee: Referee, state: State, ball: Ball) -> bool:
    """He must be on his feet, and the ball in his hands, at rest, or on its way out after a touch."""
    if not state.report.standing:
        return False
    if state.contact.held:
        return True
    if now(state) < referee.last_hit + state.settings.reaction + _SEEING:
        return False
    if referee.so_far == WIDE:  # Nothing has touched it, so it is live until it is his or no one's.
        return vec.length(ball[VELOCITY]) < _AT_REST and not is_fetching(state)
    if vec.length(ball[VELOCITY]) < _AT_REST:
        return True
    if ball[POSITION][2] < _CLEAR or vec.distance(ball[POSITION], body.position(state.pose, h.HIPS)) < _CLEAR:
        return False
    for _ in range(_LOOK_AHEAD):
        if ball[VELOCITY][2] < -_AT_REST:
            return False
        ball = coast(ball, 1.0 / 60.0)
    return True
