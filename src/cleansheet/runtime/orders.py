"""What a game can tell him to do."""

from cleansheet.football.shot import MAX_DISTANCE
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import game_ball, perception, tactics
from cleansheet.runtime.intent import ON_FEET
from cleansheet.runtime.state import State

ORDERS = ("play", "stay", "go", "penalty", "dive", "shot")
PLAY, STAY, GO, PENALTY, DIVE, SHOT = range(len(ORDERS))

REFUSALS = (
    "",
    "There is no such order.",
    "That needs a point, or a time of 0 to 60 s, in finite numbers.",
    "That place is off the pitch. He goes no further than 120 m, and not behind his line.",
    "He is not on his feet, or has already gone for the ball.",
    "He has the ball in his hands.",
)
OBEYED, UNKNOWN, NO_NUMBER, OFF_THE_PITCH, NOT_ON_FEET, HOLDING = range(len(REFUSALS))

_AFTER_THE_KICK = 0.5  # s for which he keeps to his line


@uncounted_kernel
def obey(state: State, order: int, to: Vec, after: float) -> int:
    """`to` is in the game's space. Returns `OBEYED`, or why he cannot: then nothing has changed."""
    mind, point = state.mind, game_ball.to_goal(state.settings, to)
    if not 0 <= order < len(ORDERS):
        return UNKNOWN
    if not game_ball.in_range(to) or not 0.0 <= after <= game_ball.LONGEST_STEP:
        return NO_NUMBER
    if order in (GO, DIVE) and (
        max(abs(point[0]), abs(point[2])) > MAX_DISTANCE or (order == GO and point[2] < -1e-6)
    ):
        return OFF_THE_PITCH
    if order == DIVE:
        if state.contact.held:
            return HOLDING
        if state.report.phase != ON_FEET or mind.told_to_dive:
            return NOT_ON_FEET
        mind.told_to_dive = True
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
        mind.penalty_ends, mind.version = 0.0, 0
        perception.stop_guessing(state.belief)
    return OBEYED


@kernel
def face_penalty(state: State, kick: float) -> None:
    """He gets on his line for a kick at that time, and may guess."""
    state.mind.penalty_ends, state.mind.version = kick + _AFTER_THE_KICK, 0
    perception.face_penalty(state.belief, state.settings, state.dice, kick)
