"""The warp engine's state machine: which motion gives his pose, and how one gives way to the next."""

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import Asset
from cleansheet.runtime.state import State, Warp, now
from cleansheet.runtime.warp import block, dive, get_up
from cleansheet.runtime.warp.sampling import sample
from cleansheet.synthesis import facing, inertia, procedural_steps

STEPS, DIVE, BLOCK, RISE = range(4)

# The half-life of each cut, in seconds.
_INTO_BLOCK = 0.05
_INTO_DIVE = 0.07
_DIVE_TO_DIVE = 0.06
_INTO_RISE = 0.16
_INTO_STEPS = 0.14


@kernel
def play(asset: Asset, state: State) -> None:
    """Take any transition that is open, and make `state.pose` a tick on: the motion, inertialized."""
    warp, dt = state.warp, state.settings.tick
    half_life = _transition(asset, state)
    if half_life:
        advance(asset, warp, 0.0, warp.inertializer.entry)
        inertia.cut(warp.inertializer, half_life)
    advance(asset, warp, dt, warp.source)
    inertia.blend(warp.inertializer, warp.source, dt)
    assign(state.pose, warp.inertializer.pose)


@kernel
def advance(asset: Asset, warp: Warp, dt: float, pose: Floats) -> None:
    """Move the motion on by `dt`, which may be zero, and fill in `pose` and the planted feet."""
    if warp.playing == DIVE:
        dive.advance(warp.dive, asset, dt, pose, warp.planted)
    elif warp.playing == BLOCK:
        block.advance(warp.block, asset, dt, pose, warp.planted)
    elif warp.playing == RISE:
        get_up.advance(warp.rise, asset, dt, pose, warp.planted)
    else:
        loop = asset.header.set_position
        warp.idle += dt
        sample(pose, warp.planted, asset, loop, warp.idle % loop.duration)
        procedural_steps.step(pose, warp.planted, warp.steps, dt)


@kernel
def _transition(asset: Asset, state: State) -> float:
    """Returns the half-life of the cut that it made, or zero."""
    warp, intent, time, dt = state.warp, state.mind.intent, now(state), state.settings.tick
    playing = warp.playing
    if warp.waiting == BLOCK:
        block.start(warp.block, vec.of(intent.place), vec.of(intent.point), state.settings.athleticism)
        warp.playing, warp.waiting = BLOCK, STEPS
        return _INTO_BLOCK
    if warp.waiting == DIVE and intent.start < time + dt:
        assign(warp.dive, warp.planned)
        warp.dive.time += time - intent.start
        warp.playing, warp.waiting = DIVE, STEPS
        return _DIVE_TO_DIVE if playing == DIVE else _INTO_DIVE
    if not _is_over(warp, dt):
        return 0.0
    if playing == DIVE and asset.moves[warp.dive.move].ends_down:
        get_up.start(warp.rise, asset, state.settings.frame, state.pose, warp.hands.holding)
        warp.playing = RISE
        return _INTO_RISE
    _stand(asset, warp, state.pose)
    return _INTO_STEPS


@kernel
def _is_over(warp: Warp, dt: float) -> bool:
    if warp.playing == DIVE:
        return warp.dive.time + dt > warp.dive.duration
    if warp.playing == BLOCK:
        return warp.block.time + dt > warp.block.duration
    return warp.playing == RISE and warp.rise.time + dt > warp.rise.duration


@kernel
def _stand(asset: Asset, warp: Warp, pose: Floats) -> None:
    """Go into the set position with his hips and his feet where they are."""
    rest = scratch(body.BODY_DTYPE)
    sample(rest, warp.planted, asset, asset.header.set_position, 0.0)
    place = facing.aligning(vec.reject(body.position(rest, h.HIPS), vec.Y), facing.place_of(pose))
    procedural_steps.start(warp.steps, place, warp.steps.speed)
    procedural_steps.keep_feet(warp.steps, rest, pose)
    warp.playing, warp.idle = STEPS, 0.0
