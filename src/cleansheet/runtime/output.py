"""The frame that the host shows. The keeper keeps his own tick, and a frame falls between two of them."""

from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.geometry import quat, vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import assign
from cleansheet.motion import body
from cleansheet.runtime.state import State, now

SAME_TIME = 1e-9  # s


@kernel
def remember(state: State) -> None:
    """Keep the present, before a tick."""
    host, contact = state.host, state.contact
    assign(host.earlier, state.pose)
    assign(host.earlier_ball, contact.ball[POSITION])
    assign(host.earlier_rotation, contact.rotation[0])
    host.earlier_held = contact.secure


@kernel
def share_of_tick(state: State, time: float) -> float:
    """How far through his last tick `time` is."""
    return 1.0 - (now(state) - time) / state.settings.tick


@uncounted_kernel
def fill(state: State) -> None:
    """Fill in `state.output` at the host's time, in the goal's space."""
    host, contact, output = state.host, state.contact, state.output
    output.time, output.grip, output.held = host.time, contact.grip, contact.secure
    output.activity = state.report.activity
    assign(output.ball_velocity, contact.ball[VELOCITY])
    if now(state) <= host.time + SAME_TIME:
        assign(output.body, state.pose)
        assign(output.ball, contact.ball[POSITION])
        assign(output.ball_rotation, contact.rotation[0])
        return
    share, was, turn = share_of_tick(state, host.time), host.earlier_rotation, output.ball_rotation
    body.blend(output.body, host.earlier, state.pose, share)
    vec.store(output.ball, vec.lerp(vec.of(host.earlier_ball), vec.at(contact.ball, POSITION), share))
    turn[0], turn[1], turn[2], turn[3] = quat.slerp(
        (was[0], was[1], was[2], was[3]), quat.at(contact.rotation, 0), share
    )
    output.held = contact.secure and host.earlier_held
