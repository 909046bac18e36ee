"""The warp engine's state machine: which motion gives his pose, and how one gives way to the next."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import meeting
from cleansheet.runtime.asset import THESIS, Asset
from cleansheet.runtime.intent import KNEELING, LYING, SCRAMBLE, STAND, UP
from cleansheet.runtime.state import State, Warp, now
from cleansheet.runtime.techniques import HOP, JUMP, MIRRORED, PUNCH, SMOTHER, SPREAD
from cleansheet.runtime.warp import (
    balance,
    bearing,
    block,
    dive,
    get_up,
    hands,
    performing,
    reflex,
    take_off,
    trailing_leg,
)
from cleansheet.runtime.warp.sampling import sample
from cleansheet.synthesis import facing, inertia, procedural_steps, steps

STEPS, DIVE, BLOCK, RISE, REFLEX, TECHNIQUE = range(6)

# The half-life of each cut, in seconds.
_INTO_BLOCK = 0.05
_INTO_DIVE = 0.07
_DIVE_TO_DIVE = 0.06
_INTO_TECHNIQUE = 0.08
_FROM_THE_KNEES = 0.11
_FROM_A_RUN = 0.022  # for each m/s
_TURNING = 0.05  # for each radian that he must turn out of one
_INTO_RISE = 0.11
_INTO_STEPS = 0.14

_BESIDE = 0.08  # m from under his hips at which he plants the foot that he jumps off
_BEHIND = 0.06  # s of his travel by which it is behind them as he leaves it
_SLIDING = 2.0  # m/s from which he slides into a spread or a smother
_CROSSED = 0.25  # m out of place, from which a foot steps out as a run ends
_IN_THE_WAY = 0.07  # The same, for the foot that the other sweeps toward in a collapse.
_SPRINGING = 0.3  # s that he takes to get from his knees to his feet
_HALF_UP = 0.5  # m, the least height of his hips from which he can
_KNEES = 0.3  # m, and from which he can spread himself or dive on a ball
_SPENT = 0.15  # s after a spread or a smother from which he can go for a second ball
_PUSHING_OFF = 0.06  # s before the take-off from which there is no way back
_GATHERING = 0.25  # s after the ball at which he gives up a standing catch that he has not made


@kernel
def play(asset: Asset, state: State) -> None:
    """Take any transition that is open, and make `state.pose` a tick on: the motion, inertialized."""
    warp, dt = state.warp, state.settings.tick
    running = (
        vec.length(_hips_velocity(warp)) if warp.playing == STEPS and warp.steps.shares[0] > 0.0 else 0.0
    )
    half_life = _transition(asset, state)
    if half_life:
        half_life = max(half_life, _FROM_THE_KNEES * (warp.springing > 0.0), _FROM_A_RUN * running)
    warp.braking, warp.springing = warp.braking - dt, warp.springing - dt
    if warp.playing != STEPS:
        warp.idle = 0.0
    bearing.follow(
        warp.bearing, state.belief, state.mind.intent, warp.hands.holding, warp.idle, now(state), dt
    )
    if warp.playing == RISE and not warp.hands.holding and not warp.bearing.sulking:
        get_up.turn_toward(warp.rise, asset, warp.source, warp.planted, vec.of(state.belief.ball), dt)
    if half_life:
        advance(asset, warp, 0.0, warp.inertializer.entry)
        turn = facing.wrapped(facing.place_of(warp.inertializer.entry)[1] - facing.place_of(state.pose)[1])
        spins = running > 0.0 and warp.playing != TECHNIQUE  # A jump must be round before his arms go up.
        inertia.cut(warp.inertializer, max(half_life, _TURNING * abs(turn) * spins))
        move = asset.moves[warp.dive.move]
        collapsing = warp.playing == DIVE and move.goes_down and not move.steps
        for side in range(2):
            most = _IN_THE_WAY if collapsing and side != move.side else _CROSSED if running else math.inf
            warp.foot_lock.torn[side] |= _wrong_footed(state.pose, warp.inertializer.entry, side) > most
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
    elif warp.playing == TECHNIQUE:
        performing.advance(warp.performance, asset, dt, pose, warp.planted)
    elif warp.playing == RISE:
        get_up.advance(warp.rise, asset, dt, pose, warp.planted)
    else:
        warp.idle += dt
        bearing.stand(warp.bearing, asset, warp.idle, pose, warp.planted)
        warp.steps.narrow = bearing.feet_together(warp.bearing)
        procedural_steps.step(pose, warp.planted, warp.steps, asset.header.cycles, dt)
        bearing.split_step(warp.bearing, pose, warp.planted)


@kernel
def how_far_down(asset: Asset, state: State) -> int:
    """As `Report.down`."""
    warp, act = state.warp, state.warp.performance
    spent = warp.playing == TECHNIQUE and performing.unmirrored(act.kind) >= SPREAD and act.time > _SPENT
    if not (spent or warp.playing == RISE) or warp.hands.holding or not state.settings.sprint:
        return UP
    return KNEELING if body.position(state.pose, h.HIPS)[1] > _KNEES * asset.header.model.size else LYING


@kernel
def _transition(asset: Asset, state: State) -> float:
    """Returns the half-life of the cut that it made, or zero."""
    warp, intent, time, dt = state.warp, state.mind.intent, now(state), state.settings.tick
    playing = warp.playing
    if warp.waiting == BLOCK:
        block.start(warp.block, vec.of(intent.place), vec.of(intent.point), state.settings.athleticism)
        warp.playing, warp.waiting = BLOCK, STEPS
        return _INTO_BLOCK
    if warp.waiting == TECHNIQUE:
        _begin_technique(asset, state)
        return _INTO_TECHNIQUE
    half_up = body.position(state.pose, h.HIPS)[1] > _HALF_UP * asset.header.model.size
    if intent.action == SCRAMBLE and half_up and how_far_down(asset, state) == KNEELING:
        _stand(asset, warp, state.pose)
        warp.springing = _SPRINGING
        return _FROM_THE_KNEES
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
    if not _is_over(asset, warp, dt):
        return 0.0
    smothered = playing == TECHNIQUE and performing.unmirrored(warp.performance.kind) == SMOTHER
    if smothered or (playing == DIVE and asset.moves[warp.dive.move].ends_down):
        sliding = _hips_velocity(warp)
        get_up.start(
            warp.rise, asset, state.settings, state.pose, sliding, warp.hands.holding, warp.bearing.sulking
        )
        warp.playing = RISE
        return _INTO_RISE
    _stand(asset, warp, state.pose)
    return _INTO_STEPS


@kernel
def _begin_technique(asset: Asset, state: State) -> None:
    warp, intent, dt = state.warp, state.mind.intent, state.settings.tick
    kind, left = intent.technique, max(int((intent.moment - now(state)) / dt + 0.5), 1) * dt
    warp.take_off.left = 0.0
    if kind in (JUMP, PUNCH, HOP):
        kind += MIRRORED * _step_into_jump(asset, state, left)
    elif performing.unmirrored(kind) == SMOTHER and warp.playing == STEPS and warp.steps.shares[0] > 0.0:
        kind = _smother_in_stride(asset, state)
    if warp.hands.holding:  # The arms go on from where they carry the ball.
        inertia.start(warp.inertializer, state.pose)
        warp.hands.progress = 0.0
    sliding = performing.unmirrored(kind) >= SPREAD and vec.length(_hips_velocity(warp)) > _SLIDING
    caught_out = performing.unmirrored(kind) == SMOTHER and not warp.steps.settled
    if warp.playing == RISE or sliding or caught_out:  # His feet slide out from under him.
        warp.foot_lock.torn[0] = warp.foot_lock.torn[1] = True
    hands.let_go(warp.hands)
    performing.start(warp.performance, asset, intent, kind, warp.inertializer.pose, left)
    performing.aim(warp.performance, warp.hands, asset, intent, now(state))
    warp.playing, warp.waiting = TECHNIQUE, STEPS


@kernel
def _step_into_jump(asset: Asset, state: State, left: float) -> int:
    """Returns the side of the foot that he jumps off, to meet the ball in `left` seconds."""
    warp, intent, model = state.warp, state.mind.intent, asset.header.model
    jump, place = asset.header.techniques[intent.technique], vec.of(intent.place)
    lead = left - jump.moment + jump.flight[0]
    x, _, z = vec.lerp(body.position(state.pose, h.HIPS), place, (lead - _BEHIND) / left)
    spots = (
        facing.to_world((x, place[1], z), (_BESIDE * model.size, model.toe_heights[0], _BESIDE)),
        facing.to_world((x, place[1], z), (-_BESIDE * model.size, model.toe_heights[1], _BESIDE)),
    )
    before = warp.trail.earlier
    return take_off.start(warp.take_off, spots, state.pose, before, warp.planted, lead, state.settings.tick)


@kernel
def _smother_in_stride(asset: Asset, state: State) -> int:
    """Out of a run he goes down on the side of the knee that is coming through, or his legs would cross."""
    warp, intent, techniques = state.warp, state.mind.intent, asset.header.techniques
    kind = SMOTHER + MIRRORED * warp.steps.side
    ball = facing.to_world(vec.of(intent.place), vec.of(techniques[intent.technique].ball))
    vec.store(intent.place, meeting.place_for(asset.header, kind, ball, intent.place[1]))
    return kind


@kernel
def _wrong_footed(pose: Floats, entry: Floats, side: int) -> float:
    """How far in from where the new motion has it a step has left a foot."""
    apart = vec.sub(body.position(entry, h.TOE[side]), body.position(entry, h.TOE[1 - side]))
    astray = vec.sub(body.position(entry, h.TOE[side]), body.position(pose, h.TOE[side]))
    return vec.dot(astray, vec.unit(apart))


@kernel
def _is_over(asset: Asset, warp: Warp, dt: float) -> bool:
    if warp.playing == TECHNIQUE:
        technique = asset.header.techniques[warp.performance.kind]
        return performing.clip_time(warp.performance, technique) + dt > technique.track.duration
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
    steps.start(warp.steps, place, warp.steps.speed)
    steps.keep_feet(warp.steps, rest, pose)
    warp.playing, warp.idle = STEPS, 0.0
