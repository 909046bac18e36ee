"""What a game can tell him to do."""

from cleansheet.football.ball import POSITION
from cleansheet.football.shot import MAX_DISTANCE
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import game_ball, launching, perception, tactics, techniques
from cleansheet.runtime.asset import PHYSICS, Header
from cleansheet.runtime.intent import ON_FEET
from cleansheet.runtime.state import State

ORDERS = ("play", "stay", "go", "penalty", "dive", "shot", "rush", "roll", "throw", "punt", "kick")
PLAY, STAY, GO, PENALTY, DIVE, SHOT, RUSH, ROLL, THROW, PUNT, KICK = range(len(ORDERS))
NEED_A_POINT = (GO, DIVE, ROLL, THROW, PUNT, KICK)

REFUSALS = (
    "",
    "There is no such order.",
    "That needs a point, or a time of 0 to 60 s, in finite numbers.",
    "That place is off the pitch. He goes no further than 120 m, and not behind his line.",
    "He is not on his feet, or has already gone for the ball.",
    "He has the ball in his hands.",
    "He does not have the ball in his hands.",
    "Another player has the ball, or it is out of play or more than 40 m from his goal.",
    "Only the warp engine can do that.",
    "That place is beyond him. He sends the ball as far toward it as he can.",
)
(
    OBEYED,
    UNKNOWN,
    NO_NUMBER,
    OFF_THE_PITCH,
    NOT_ON_FEET,
    HOLDING,
    NOT_HOLDING,
    NOT_HIS_BALL,
    OTHER_ENGINE,
    BEYOND_HIM,
) = range(len(REFUSALS))
"""The last is no refusal: he obeys."""

_CHARGE = 6.0  # s after which he gives up a rush
_FURTHEST_BALL = 40.0  # m
_AFTER_THE_KICK = 0.5  # s for which he keeps to his line


@uncounted_kernel
def obey(header: Header, state: State, order: int, to: Vec, after: float) -> int:
    """`to` is in the game's space. Returns `OBEYED`, `BEYOND_HIM`, or why he cannot: then nothing changes."""
    mind, point = state.mind, game_ball.to_goal(state.settings, to)
    if not 0 <= order < len(ORDERS):
        return UNKNOWN
    if not game_ball.in_range(to) or not 0.0 <= after <= game_ball.LONGEST_STEP:
        return NO_NUMBER
    if order in NEED_A_POINT and (
        max(abs(point[0]), abs(point[2])) > MAX_DISTANCE or (order != DIVE and point[2] < -1e-6)
    ):
        return OFF_THE_PITCH
    if order >= RUSH:
        return _go_for_the_ball(header, state, order, point)
    if order == DIVE:
        if state.contact.held:
            return HOLDING
        if state.report.phase != ON_FEET or mind.told_to_dive:
            return NOT_ON_FEET
        mind.told_to_dive, mind.sending = True, False
        vec.store(mind.target, point)
    elif order == PENALTY:
        face_penalty(state, state.host.time + after)
    elif order == SHOT:
        perception.expect_shot(state.belief, state.host.time + after)
    else:
        mind.post = (
            tactics.FREE if order == PLAY else tactics.ON_THE_LINE if order == STAY else tactics.ON_A_SPOT
        )
        vec.store(mind.spot, point)
        mind.penalty_ends, mind.version, mind.sending, mind.rushing_until = 0.0, 0, False, 0.0
        perception.stop_guessing(state.belief)
    return OBEYED


@kernel
def face_penalty(state: State, kick: float) -> None:
    """He gets on his line for a kick at that time, and may guess."""
    state.mind.penalty_ends, state.mind.version = kick + _AFTER_THE_KICK, 0
    state.mind.sending, state.mind.rushing_until = False, 0.0
    perception.face_penalty(state.belief, state.settings, state.dice, kick)


@kernel
def _go_for_the_ball(header: Header, state: State, order: int, point: Vec) -> int:
    """Rush at it, or send it to `point`."""
    mind, held, time = state.mind, state.contact.held, state.host.time
    if not state.settings.sprint or (header.engine == PHYSICS and order not in (ROLL, THROW)):
        return OTHER_ENGINE
    if held and order in (RUSH, KICK):
        return HOLDING
    if time < mind.sent_at:
        return NOT_ON_FEET
    if not held and order not in (RUSH, KICK):
        return NOT_HOLDING
    ball, taken = vec.at(state.contact.ball, POSITION) if held else vec.of(state.host.ball), False
    for other in mind.players.others[: mind.players.count]:
        taken |= other.has_ball and order == KICK
    if not held and (taken or ball[2] < 0.0 or vec.length(ball) > _FURTHEST_BALL):
        return NOT_HIS_BALL
    mind.penalty_ends, mind.next_look, mind.sending = 0.0, 0.0, order != RUSH
    mind.rushing_until = time + _CHARGE * (order == RUSH)
    perception.stop_guessing(state.belief)
    if order == RUSH:
        return OBEYED
    mind.errand = techniques.ROLL + order - ROLL
    vec.store(mind.target, point)
    origin = ball[0], header.techniques[mind.errand].ball[1], ball[2]
    return OBEYED if launching.solve(header, state.settings, mind.errand, origin, point)[1] else BEYOND_HIM
