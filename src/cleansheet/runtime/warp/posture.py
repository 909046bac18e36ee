"""From the motion's pose to the one that is shown: feet, turf, head, hands, limbs, posts and balance."""

import math

from cleansheet.editing.foot_lock import keep_a_foot_down, pin_feet
from cleansheet.editing.ground import raise_body
from cleansheet.editing.self_collision import clear_head, clear_knees, part_legs
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, clear, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import Asset, BodyModel
from cleansheet.runtime.goal_frame import out_of_posts
from cleansheet.runtime.net import out_of_net
from cleansheet.runtime.state import State, now
from cleansheet.runtime.warp import (
    bearing,
    dive,
    grips,
    hands,
    last_resort,
    limb_rate_limits,
    momentum,
    performing,
    recoil,
    take_off,
)
from cleansheet.runtime.warp.gaze import look_at, turn_trunk
from cleansheet.runtime.warp.grips import Grip
from cleansheet.runtime.warp.joint_limits import STRAINED, SUPPLE, limit_arms, limit_back, limit_legs
from cleansheet.runtime.warp.motions import DIVE, RISE, STEPS, TECHNIQUE

_SHY = 0.04  # m from a post at which he begins to shrink from it
_LYING = 0.35  # m, the height of his chest under which turning it would drive an arm into the turf
_SETTLING = 0.92  # share of the body's balancing shift that is left a tick after landing


@kernel
def finish(asset: Asset, state: State) -> None:
    warp, pose, model, dt = state.warp, state.pose, asset.header.model, state.settings.tick
    diving, keyed = warp.playing == DIVE, warp.playing == TECHNIQUE
    flying = (diving and warp.dive.airborne) or (keyed and warp.performance.airborne)
    _shift_again(state, flying)
    if keyed:
        take_off.plant(warp.take_off, pose, warp.foot_lock, warp.planted, dt)
    pin_feet(pose, warp.foot_lock, warp.planted, model.toe_heights, dt)
    if warp.playing == STEPS:
        keep_a_foot_down(pose, warp.planted, model.toe_heights)
    move = asset.moves[warp.dive.move]
    for blow in state.contact.blows[: state.contact.blow_count]:
        recoil.strike(warp.recoil, pose, blow)
        hands.knock(warp.hands, pose, blow)
    recoil.bend(warp.recoil, pose, dt)
    flying &= not _settle(model, state)
    hands.part(warp.hands, pose, warp.ready, diving and dive.gathering(warp.dive, move), dt)
    _use_hands(model, state, vec.smoothstep(_reach(state)))
    _make_way(model, state)

    limit_legs(pose, model.floors, warp.planted, SUPPLE)
    _limit_rates(model, state, performing.swinging_limb(warp.performance) if keyed else -1)
    limit_legs(pose, model.floors, warp.planted, STRAINED)
    if not warp.hands.holding:
        limit_arms(pose)
    lowest = 0.0
    for joint in range(h.BODY):
        lowest = min(lowest, body.position(pose, joint)[1])
    # An elbow or a foot that has found no way out of the turf props him up.
    _shove(state, (0.0, -lowest, 0.0))
    for _ in range(3):
        if not _shove(state, out_of_net(warp.net_sides, pose, model.capsules, state.settings.frame[1, 0, 0])):
            break
    if diving or keyed:
        _balance(model, state, vec.of(warp.dive.centre if diving else warp.performance.centre), flying)
    if warp.playing != STEPS or not warp.steps.shares[0]:
        _shove(state, momentum.check(pose, warp.trail, dt))
    if warp.aloft and not flying:
        _shove(state, (0.0, momentum.drop(pose, warp.trail, model, dt), 0.0))
    for _ in range(2):  # A post stops him, if a limb was too slow to get out of its way.
        if not _shove(state, out_of_posts(pose, model.capsules, state.settings.frame, 0.0)):
            break
    warp.aloft = momentum.is_aloft(pose, model)


@kernel
def finish_as_the_thesis(asset: Asset, state: State) -> None:
    """Doyle's method blends the reach at a constant rate, and mends neither flight, feet nor limbs."""
    _shift_again(state, False)
    _settle(asset.header.model, state)
    _use_hands(asset.header.model, state, _reach(state))
    _make_way(asset.header.model, state)


@kernel
def _shift_again(state: State, flying: bool) -> None:
    """Repeat the last shift, so that feet and hands aim from the right place."""
    vec.store(state.warp.shift, vec.scale(vec.of(state.warp.shift), 1.0 if flying else _SETTLING))
    body.shift(state.pose, vec.of(state.warp.shift))


@kernel
def _settle(model: BodyModel, state: State) -> bool:
    """Clear the turf, and look. Returns whether the turf has raised him."""
    warp, pose = state.warp, state.pose
    target, attention = _watched(state)
    free = (warp.playing in (STEPS, RISE) and not warp.hands.progress) * (
        1.0 - warp.steps.shares[0] * (warp.playing == STEPS)
    )
    free *= vec.smoothstep(body.position(pose, h.CHEST)[1] / (_LYING * model.size) - 1.0)
    turn_trunk(pose, warp.gaze[0], target, attention * free, state.settings.tick)
    limit_back(pose)
    height = body.position(pose, h.HIPS)[1]
    for attempt in range(2):
        feet = body.position(pose, h.FOOT[0]), body.position(pose, h.FOOT[1])
        raise_body(pose, model.floors)
        if not attempt:
            part_legs(pose, model.capsules, warp.planted)
        if feet == (body.position(pose, h.FOOT[0]), body.position(pose, h.FOOT[1])):
            break
    look_at(pose, warp.gaze[1], target, attention, state.settings.tick)
    return body.position(pose, h.HIPS)[1] > height


@kernel
def _watched(state: State) -> tuple[Vec, float]:
    """What he looks at, and how much. After a goal it is over his shoulder, and then nothing."""
    if bearing.looking_back(state.belief, now(state)):
        (x, y, _), head = vec.of(state.belief.entry), body.position(state.pose, h.HEAD)
        return (head[0] + math.copysign(2.0, x - head[0]), y, head[2] - 0.6), 1.0
    return vec.of(state.belief.ball), 0.0 if state.warp.hands.holding or state.warp.bearing.sulking else 1.0


@kernel
def _reach(state: State) -> float:
    warp, settings = state.warp, state.settings
    if warp.hands.holding:
        return 1.0
    return hands.reach(warp.hands, state.pose, warp.source, settings.athleticism, settings.tick)


@kernel
def _use_hands(model: BodyModel, state: State, weight: float) -> None:
    """Carry the ball, or blend the arms onto their reach by `weight`."""
    both, trail = state.warp.hands, state.warp.trail
    if both.holding:
        grips.carry_on(both.grip, both.carry, state.pose, model, trail, state.settings.tick)
    elif weight > 0.0:
        grip = scratch(Grip)
        hands.give(both, grip, state.settings.tick)
        grips.apply(state.pose, grip, weight, model, trail, True)


@kernel
def _limit_rates(model: BodyModel, state: State, swinging: int) -> None:
    """A limb that is `swinging` to send the ball is let be: it must go as fast as the ball is to."""
    warp, pose, asked = state.warp, state.pose, scratch(body.BODY_DTYPE)
    if swinging >= 0:
        assign(asked, pose)
    limb_rate_limits.follow(warp.trail, pose, model, state.settings.frame, warp.planted, warp.hands.holding)
    last_resort.restrain(pose, warp.trail, model, state.settings.frame, warp.hands.holding)
    if swinging >= 0:
        leg = swinging in h.THIGH
        for joint in range(swinging, swinging + 3 + leg):
            assign(pose[joint], asked[joint])
        clear(warp.trail.limbs[1 + 2 * leg].lag)


@kernel
def _make_way(model: BodyModel, state: State) -> None:
    """Head and knees give way to the arms, and all of him to a post."""
    clear_head(state.pose, model.capsules)
    if state.warp.playing != TECHNIQUE or not performing.spreads(state.warp.performance):
        clear_knees(state.pose, model.capsules)
    _shove(state, out_of_posts(state.pose, model.capsules, state.settings.frame, _SHY))


@kernel
def _shove(state: State, push: Vec) -> bool:
    """Move all of him in a way that `_balance` does not undo. Returns whether there was a push."""
    if push == vec.ZERO:
        return False
    body.shift(state.pose, push)
    for kept in (state.warp.shift, state.warp.stray):
        vec.store(kept, vec.add(vec.of(kept), push))
    return True


@kernel
def _balance(model: BodyModel, state: State, centre: Vec, flying: bool) -> None:
    """In the air, move the body against its limbs so that the centre of mass keeps to its parabola."""
    warp = state.warp
    stray = vec.sub(body.centre_of_mass(state.pose, model.masses), centre)
    if flying:
        back = vec.sub(vec.of(warp.stray), stray)
        body.shift(state.pose, back)
        vec.store(warp.shift, vec.add(vec.of(warp.shift), back))
    else:
        vec.store(warp.stray, stray)
