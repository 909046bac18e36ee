"""The warp engine's state machine: which motion gives his pose, and how one gives way to the next."""

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import THESIS, Asset
from cleansheet.runtime.intent import STAND
from cleansheet.runtime.state import State, Warp, now
from cleansheet.runtime.warp import balance, bearing, block, dive, get_up, hands, reflex, trailing_leg
from cleansheet.runtime.warp.sampling import sample
from cleansheet.synthesis import facing, inertia, procedural_steps

STEPS, DIVE, BLOCK, RISE, REFLEX = range(5)

# The half-life of each cut, in seconds.
_INTO_BLOCK = 0.05
_INTO_DIVE = 0.07
_DIVE_TO_DIVE = 0.06
_INTO_RISE = 0.11
_INTO_STEPS = 0.14

_PUSHING_OFF = 0.06  # s before the take-off from which there is no way back
_GATHERING = 0.25  # s after the ball at which he gives up a standing catch that he has not made


@kernel
def play(asset: Asset, state: State) -> None:
    """Take any transition that is open, and make `state.pose` a tick on: the motion, inertialized."""
    warp, dt = state.warp, state.settings.tick
    half_life = _transition(asset, state)
    warp.braking -= dt
    if warp.playing != STEPS:
        warp.idle = 0.0
    bearing.follow(
        warp.bearing, state.belief, state.mind.intent, warp.hands.holding, warp.idle, now(state), dt
    )
    if warp.playing == RISE and not warp.hands.holding and not warp.bearing.sulking:
        get_up.turn_toward(warp.rise, asset, warp.source, warp.planted, vec.of(state.belief.ball), dt)
    if half_life:
        advance(asset, warp, 0.0, warp.inertializer.entry)
        inertia.cut(warp.inertializer, half_life)
    advance(asset, warp, dt, warp.source)
    inertia.blend(warp.inertializer, warp.source, dt)
    assign(state.pose, warp.inertializer.pose)
    if warp.playing == DIVE:
        warp.committed |= asset.header.engine == THESIS or not _balanced(asset, warp)


@kernel
def advance(asset: Asset, warp: Warp, dt: float, pose: Floats) -> None:
    """Move the motion on by `dt`, which may be zero, and fill in `pose` and the planted feet."""
    if warp.playing == DIVE:
        dive.advance(warp.dive, asset, dt, pose, warp.planted)
        move = asset.moves[warp.dive.move]
        if move.goes_down and move.direction and asset.header.engine != THESIS:
            trailing_leg.move(warp.trailing_leg, pose, warp.planted, 1 - move.side, dt)
    elif warp.playing == BLOCK:
        block.advance(warp.block, asset, dt, pose, warp.planted)
    elif warp.playing == REFLEX:
        reflex.advance(warp.reflex, asset, dt, pose, warp.planted)
    elif warp.playing == RISE:
        get_up.advance(warp.rise, asset, dt, pose, warp.planted)
    else:
        warp.idle += dt
        bearing.stand(warp.bearing, asset, warp.idle, pose, warp.planted)
        procedural_steps.step(pose, warp.planted, warp.steps, dt)
        bearing.split_step(warp.bearing, pose, warp.planted)


@kernel
def _transition(asset: Asset, state: State) -> float:
    """Returns the half-life of the cut that it made, or zero."""
    warp, intent, time, dt = state.warp, state.mind.intent, now(state), state.settings.tick
    playing = warp.playing
    if warp.waiting == BLOCK:
        block.start(warp.block, vec.of(intent.place), vec.of(intent.point), state.settings.athleticism)
        warp.playing, warp.waiting = BLOCK, STEPS
        return _INTO_BLOCK
    if warp.waiting == REFLEX:
        warp.playing, warp.waiting = REFLEX, STEPS
        return _INTO_BLOCK
    if warp.waiting == DIVE and intent.start < time + dt:
        if playing != DIVE:
            warp.committed = False
            trailing_leg.start(
                warp.trailing_leg, state.dice, asset.header.model.size, state.settings.athleticism
            )
        assign(warp.dive, warp.planned)
        warp.dive.time += time - intent.start
        warp.playing, warp.waiting = DIVE, STEPS
        return _DIVE_TO_DIVE if playing == DIVE else _INTO_DIVE
    if playing == DIVE and intent.action == STAND and _gives_up(asset, warp):
        _stand(asset, warp, state.pose)
        _brake(warp)
        hands.give_up(warp.hands)
        return _INTO_STEPS
    if not _is_over(warp, dt):
        return 0.0
    if playing == DIVE and asset.moves[warp.dive.move].ends_down:
        sliding = _hips_velocity(warp)
        get_up.start(
            warp.rise, asset, state.settings, state.pose, sliding, warp.hands.holding, warp.bearing.sulking
        )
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
    if warp.playing == REFLEX:
        return warp.reflex.time + dt > warp.reflex.duration
    return warp.playing == RISE and warp.rise.time + dt > warp.rise.duration


@kernel
def _balanced(asset: Asset, warp: Warp) -> bool:
    """Whether he could still stay on his feet."""
    playing = warp.dive
    pushed = asset.moves[playing.move].zone.flight > 0.0 and playing.time > playing.take_off - _PUSHING_OFF
    size = asset.header.model.size
    return not pushed and balance.kept(
        warp.inertializer.pose, _hips_velocity(warp), playing.place[1], size, playing.guessed
    )


@kernel
def _gives_up(asset: Asset, warp: Warp) -> bool:
    """Whether a save that he no longer means can end now. A standing catch that he has made plays out."""
    playing, move = warp.dive, asset.moves[warp.dive.move]
    if not warp.committed:
        return move.goes_down or move.zone.launched or hands.finished(warp.hands)
    waited = playing.time > playing.contact + _GATHERING and warp.planted[0] and warp.planted[1]
    return waited and not move.goes_down and not warp.hands.holding and asset.header.engine != THESIS


@kernel
def _brake(warp: Warp) -> None:
    """His steps take up the speed that he has, and he can do nothing else until they have."""
    velocity = _hips_velocity(warp)
    vec.store(warp.steps.velocity, velocity)
    warp.braking = vec.length(velocity) / balance.BRAKING


@kernel
def _hips_velocity(warp: Warp) -> Vec:
    """Along the ground."""
    shown = warp.inertializer
    travel = vec.sub(body.position(shown.pose, h.HIPS), body.position(shown.before, h.HIPS))
    return vec.scale(vec.reject(travel, vec.Y), 1.0 / shown.last_dt)


@kernel
def _stand(asset: Asset, warp: Warp, pose: Floats) -> None:
    """Go into the set position with his hips and his feet where they are."""
    rest = scratch(body.BODY_DTYPE)
    sample(rest, warp.planted, asset, asset.header.set_position, 0.0)
    place = facing.aligning(vec.reject(body.position(rest, h.HIPS), vec.Y), facing.place_of(pose))
    procedural_steps.start(warp.steps, place, warp.steps.speed)
    procedural_steps.keep_feet(warp.steps, rest, pose)
    warp.playing, warp.idle = STEPS, 0.0
