"""The kernels that Python calls with an asset's bytes. Each is compiled as a whole program."""

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.geometry.records import Bytes, assign, table
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import game_ball, match, starting, step
from cleansheet.runtime.asset import opened
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.match import MatchState
from cleansheet.runtime.referee import UNDECIDED
from cleansheet.runtime.state import Output, State
from cleansheet.runtime.warp import dive, engine
from cleansheet.runtime.warp.dive import Dive

ONE_FRAME, UNTIL_DECIDED, UNTIL_STANDING = range(3)
SETTLE = 0.4  # s for which a whole shot shows him on his feet
LONGEST = 30.0  # s after which a keeper who cannot get up is not waited for
_FRAME = Output.dtype.itemsize

Summary = tuple[float, float, bool, int, int, int]
"""What Python needs of a step at once: the time, his grip, whether he holds the ball, his activity, how
many events there were, and the version of his choice. Reading the records would take as long as the step.
"""


@uncounted_kernel
def set_for(memory: Bytes, state: State, ball: Vec) -> None:
    starting.set_for(opened(memory), state, ball)


@uncounted_kernel
def step_with_game(memory: Bytes, state: State, given: Input) -> Summary:
    """`step.step`. Before his first tick he is put where he would stand for the game's ball."""
    asset = opened(memory)
    if state.ticks == 0:
        starting.set_for(asset, state, game_ball.to_goal(state.settings, vec.of(given.ball)))
    step.step(asset, state, given)
    return summary(state)


@uncounted_kernel
def play_match(
    memory: Bytes, played: MatchState, given: Input, dt: float, until: int, room: Bytes
) -> tuple[Summary, int]:
    """`match.step` for one frame of `dt`, or for many, as `record` plays them. Also returns how many.

    Each frame's output is copied into `room`, as far as that goes.
    """
    asset, state, frames, standing = opened(memory), played.keeper, 0, 0
    tape, given.dt = table(room, 0, (len(room) // _FRAME,), Output), dt
    while True:
        match.step(asset, played, given)
        if frames < len(tape):
            assign(tape[frames], state.output)
        frames, standing = frames + 1, standing + 1 if state.report.standing else 0
        if until == ONE_FRAME:
            break
        seen_out = standing >= round(SETTLE / dt) or frames + 1 >= round(LONGEST / dt)
        if played.referee.outcome != UNDECIDED and (until == UNTIL_DECIDED or seen_out):
            break
    return summary(state), frames


@uncounted_kernel
def summary(state: State) -> Summary:
    shown, report = state.output, state.report
    return shown.time, shown.grip, shown.held, report.activity, state.events.count, report.choice.version


@uncounted_kernel
def tick(memory: Bytes, state: State) -> None:
    step.tick(opened(memory), state)


@uncounted_kernel
def close_hands(memory: Bytes, state: State) -> bool:
    return engine.close_hands(opened(memory), state)


@uncounted_kernel
def dive_poses(memory: Bytes, planned: Dive, times: Floats, poses: Floats) -> None:
    """Fill in the body at each of `times` in a save."""
    for index, time in enumerate(times):
        dive.pose_at(planned, opened(memory), time, poses[index])
