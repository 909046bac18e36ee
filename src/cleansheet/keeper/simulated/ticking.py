"""The runtime's part of a simulated tick, in few calls. Python is slow to read its records."""

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.runtime import handling, step, tactics
from cleansheet.runtime.asset import Header
from cleansheet.runtime.intent import RUN, STAND, STEP
from cleansheet.runtime.state import State, now
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_SHOT = 7.0  # m/s toward the goal line
_SETS_FOR = 0.5  # s before a kick that he has been told of
_NEAR_ENOUGH = 0.1  # m by which a ball may lie off the place where he picks one up


@uncounted_kernel
def think(header: Header, state: State) -> tuple[bool, int, bool, int]:
    """Whether he wants an offer, his intent's version, whether he holds the ball, and its blows on him."""
    return step.think(header, state), state.mind.intent.version, state.contact.held, state.contact.blow_count


@uncounted_kernel
def head_for(state: State) -> Place:
    """With a shot coming he is better off set where he is, than in mid-step on the way to a better place."""
    intent, report, estimate = state.mind.intent, state.report, state.belief.estimate
    tactics.steer_clear(state.mind, report, state.settings)
    coming = (
        estimate.velocity[2] < -_SHOT and estimate.position[2] > report.place[2] and not state.scene.carried
    )
    due = 0.0 <= state.belief.shot_at - now(state) < _SETS_FOR and state.mind.penalty_ends < now(state)
    stops = (coming or (due and intent.action == STAND)) and intent.action not in (STEP, RUN)
    return vec.of(report.stopping_place if stops else intent.waypoint)


@uncounted_kernel
def describe(
    header: Header,
    state: State,
    places: tuple[Place, Place, Place],
    phase: int,
    standing: bool,
    settled: bool,
) -> None:
    """Write his report. The `places` are where he is, where he could stop, and his goal."""
    report, depth = state.report, (0.0, 0.0, header.ability.pick_up_depth)
    vec.store(report.place, places[0])
    vec.store(report.stopping_place, places[1])
    x, _, z = vec.sub(facing.to_world(places[0], depth), facing.to_world(places[2], depth))
    report.arrived = trig.hypot(x, z) < _NEAR_ENOUGH * header.model.size
    report.phase, report.standing, report.set = phase, standing, settled


@uncounted_kernel
def moved(header: Header, state: State, one_handed: bool) -> bool:
    """As `step.moved`. Returns whether his palms have yet to close on a ball that he holds."""
    step.moved(header, state)
    if one_handed:
        handling.carry_to(state, handling.on_his_palm(header, state))
    return state.contact.held and not state.contact.secure
