"""What the step asks of the warp engine: to offer a save, to carry out the intent, and to hold the ball."""

import math

import numpy as np

from cleansheet.editing import foot_lock
from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign, clear, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import flights, perception
from cleansheet.runtime import intent as intents
from cleansheet.runtime.asset import THESIS, Asset
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.intent import Offer
from cleansheet.runtime.state import State, Warp, now
from cleansheet.runtime.techniques import JUMP
from cleansheet.runtime.warp import (
    aiming,
    balance,
    bearing,
    hands,
    limb_rate_limits,
    motions,
    performing,
    planning,
    posture,
)
from cleansheet.runtime.warp import dive as dives
from cleansheet.runtime.warp.dive import Dive
from cleansheet.runtime.warp.ground_block import reach_from_the_ground
from cleansheet.runtime.warp.motions import BLOCK, DIVE, REFLEX, STEPS, TECHNIQUE
from cleansheet.synthesis import facing, inertia, step_path
from cleansheet.synthesis import steps as stepping
from cleansheet.synthesis.facing import Place

TICK = 1.0 / 60.0  # s

_SHUFFLE = 1.9  # m/s, for a professional of the built-in size
_GAP = 0.06  # m by which his hands must fall short to be worth a step
_OVERSHOOT = 1.0  # m beyond the ball that a dive must be going, to be the wrong one
_CLOSING = 0.025  # m that both hands go toward a ball as they close. It rolls in the rest of the way.
_GETTING_SET = 0.3  # s on his feet before he counts as set
_NEAR_THE_LINE = 1.5  # m
_COMING_DOWN = 0.5  # s after a catch by which he has stopped going toward it
_GLANCES = (0.25, 0.5, 0.75, 1.0)  # shares of that
_NEARBY = 3.3  # m within which, with no ball to get to, he stays square to the field and shuffles
_JOG = 0.65  # of his sprint, at which he changes place
_SHUFFLING, _WALKING, _RUNNING = map(intents.ACTIVITIES.index, ("shuffle", "walk", "run"))
_PLAYING = tuple(map(intents.ACTIVITIES.index, ("set", "save", "block", "get up", "block")))
_PERFORMING = tuple(
    map(intents.ACTIVITIES.index, (*["send"] * 4, *["jump"] * 3, "spread", "spread", "smother"))
)


@kernel
def start(asset: Asset, state: State, place: Place, ball: Vec) -> None:
    """Stand him at `place`, set for a `ball`."""
    warp = state.warp
    clear(warp)
    speed = _SHUFFLE * state.settings.athleticism * math.sqrt(asset.header.model.size)
    stepping.start(warp.steps, place, speed)
    warp.bearing.hop = math.inf
    bearing.stand(warp.bearing, asset, 0.0, warp.ready, warp.planted)
    stepping.stand_on(warp.ready, warp.steps)
    warp.bearing.spring[0, 2] = bearing.guarding(place, ball)
    warp.steps.narrow = bearing.feet_together(warp.bearing)
    bearing.stand(warp.bearing, asset, 0.0, warp.source, warp.planted)
    stepping.stand_on(warp.source, warp.steps)
    assign(state.pose, warp.source)
    inertia.start(warp.inertializer, state.pose)
    foot_lock.start(warp.foot_lock, state.pose)
    for _ in range(2):
        limb_rate_limits.remember(warp.trail, state.pose)
    hands.let_go(warp.hands)
    _report(asset, state)


@kernel
def offer(asset: Asset, state: State) -> None:
    """Plan the best save for the intent's flight, and say how good it is."""
    warp, intent, planned, made = state.warp, state.mind.intent, state.warp.planned, state.report.offer
    if warp.playing == REFLEX:
        made.wait, made.wrong_way = 0.0, False
        made.arrival = aiming.steer_reflex(warp.reflex, asset, intent.flight, now(state))
        made.possible = made.arrival < math.inf
        return
    if warp.playing == DIVE:
        made.possible = not intent.ordered and planning.steer(
            planned, asset, state.settings, intent.flight, now(state), warp.dive
        )
    else:
        lag = 0.0 if intent.ordered else perception.until_legs_answer(state.belief, state.settings)
        made.possible = planning.choose(
            planned, asset, state.settings, intent.flight, now(state) + lag, vec.of(intent.place)
        )
        planned.fit.wait, planned.fit.arrival = planned.fit.wait + lag, planned.fit.arrival + lag
        planned.guessed = intent.guess
    if made.possible:
        _describe(made, planned, asset, intent.flight)
    made.has_reflex = made.possible and warp.playing != DIVE and asset.header.engine != THESIS
    if made.has_reflex:
        made.reflex_short = aiming.try_reflex(asset, state.settings, intent, now(state))


@kernel
def move(asset: Asset, state: State) -> None:
    """Carry out the intent for one tick."""
    warp, intent = state.warp, state.mind.intent
    limb_rate_limits.remember(warp.trail, state.pose)
    if warp.hands.holding and not state.contact.held:
        hands.let_go(warp.hands)
    if intent.version != warp.version:
        warp.version = intent.version
        _take_up(asset, state)
    assign(warp.steps.goal, intent.waypoint)
    warp.steps.haste, warp.steps.arms_busy = _haste(state), warp.hands.holding or warp.bearing.sulking
    motions.play(asset, state)
    if asset.header.engine == THESIS:
        posture.finish_as_the_thesis(asset, state)
    else:
        posture.finish(asset, state)
    _report(asset, state)


@kernel
def close_hands(asset: Asset, state: State) -> bool:
    """Close both hands on the ball of `contact.grasp`, if they can get there and keep it out."""
    warp, grasp = state.warp, state.contact.grasp
    if warp.playing == DIVE and state.settings.sprint and _lands_behind(asset, state):
        return False
    centre = vec.toward(vec.of(grasp.pocket), vec.of(grasp.centre), _CLOSING)
    if hands.close(warp.hands, state.pose, asset.header, warp.trail, centre, vec.of(grasp.incoming)):
        warp.waiting = STEPS
    return warp.hands.holding


@kernel
def _describe(made: Offer, planned: Dive, asset: Asset, flight: Flight) -> None:
    fit, move = planned.fit, asset.moves[planned.move]
    made.wait, made.arrival, made.short = fit.wait, fit.arrival, fit.short
    made.awkward = move.zone.awkward < math.inf and (fit.short >= _GAP or fit.cost >= move.zone.awkward)
    made.take_off = (fit.wait + planned.take_off - planned.time) * (move.goes_down or move.zone.launched)
    made.needless = move.goes_down and balance.kept_at(planned, asset, planned.time + fit.arrival - fit.wait)
    ball = facing.to_local(vec.of(planned.place), flights.at_depth(flight, planned.place[2])[1])
    made.wrong_way = move.goes_down and ball[0] * move.direction < abs(move.ball[0]) - _OVERSHOOT


@kernel
def _lands_behind(asset: Asset, state: State) -> bool:
    """Whether his dive would carry a ball that he caught now over the line."""
    dive, pose, ball = state.warp.dive, scratch(body.BODY_DTYPE), vec.of(state.contact.grasp.centre)
    if ball[2] > _NEAR_THE_LINE:
        return False
    held = body.seen_from(state.pose, h.CHEST, ball)
    for share in _GLANCES:  # It goes from where he caught it toward where the clip has his hands.
        dives.pose_at(dive, asset, dive.time + share * min(dive.duration - dive.time, _COMING_DOWN), pose)
        hands_at = 0.5 * (body.position(pose, h.HAND[0])[2] + body.position(pose, h.HAND[1])[2])
        if min(body.point(pose, h.CHEST, held)[2], hands_at) < 0.0:
            return True
    return False


@kernel
def _haste(state: State) -> float:
    """He walks with the ball, after a goal, and out toward play that is far away."""
    intent, sprint, mood = state.mind.intent, state.settings.sprint, state.warp.bearing
    if state.warp.springing > 0.0:
        return 0.0
    if intent.action == intents.RUN:
        return min(intent.haste, sprint)
    if intent.action == intents.STEP:
        return sprint
    steps = state.warp.steps
    away = trig.hypot(steps.goal[0] - steps.place[0], steps.goal[2] - steps.place[2])
    if not steps.striding and away < _NEARBY:
        return 0.0
    at_ease = (
        mood.spring[0, 0] > 0.5 and state.belief.ball[1] < 1.0 and intent.place[2] > steps.place[2] - 2.0
    )
    return min(step_path.WALK if at_ease or mood.sulking or state.contact.held else _JOG * sprint, sprint)


@kernel
def _take_up(asset: Asset, state: State) -> None:
    """Get ready for a new intent."""
    warp, intent, planned, choice = state.warp, state.mind.intent, state.warp.planned, state.report.choice
    dropped, warp.waiting = warp.waiting == DIVE, STEPS
    if intent.action == intents.PICK_UP:
        if not aiming.scoop(
            planned, warp.hands, asset, state.settings, vec.of(intent.point), vec.of(warp.steps.place)
        ):
            return
        warp.waiting, intent.start = DIVE, now(state)
        if choice.version:  # A rebound's save stays the one that he chose.
            return
    elif intent.action == intents.PERFORM:
        if intent.begins:
            warp.waiting = TECHNIQUE
            if intent.technique >= JUMP:
                choice.move = intents.FIRST_TECHNIQUE - performing.unmirrored(intent.technique)
                choice.start, choice.side, choice.version = now(state), 0, intent.version
        elif warp.playing == TECHNIQUE:
            performing.aim(warp.performance, warp.hands, asset, intent, now(state))
            if performing.spreads(warp.performance):
                reach_from_the_ground(warp.hands, asset, state.settings, warp.source, intent, now(state))
        return
    elif intent.action == intents.SCRAMBLE:
        reach_from_the_ground(warp.hands, asset, state.settings, warp.source, intent, now(state))
        return
    elif intent.action == intents.REFLEX:
        if warp.playing != REFLEX:
            aiming.start_reflex(warp.reflex, asset, state.settings, intent, now(state))
            warp.waiting, choice.start, choice.move = REFLEX, now(state), intents.REFLEX_SAVE
            choice.side, choice.version = int(np.sign(warp.reflex.stride)), intent.version
        aiming.aim_reflex(warp.hands, asset, state.settings, warp.reflex, intent, now(state))
        return
    elif intent.action == intents.SAVE:
        offered = state.report.offer.possible
        if not offered and warp.playing != DIVE:
            return
        aimed = planned if offered else warp.dive
        if not aiming.aim(warp.hands, asset, state.settings, aimed, intent, now(state)):
            aiming.trail_leg(warp.trailing_leg, asset, aimed, intent, now(state))
        if not offered:
            return
        warp.waiting = DIVE
    elif intent.action == intents.BLOCK:
        warp.waiting = BLOCK
    else:
        if dropped and not warp.hands.holding:
            hands.let_go(warp.hands)
        return
    if warp.playing != DIVE or not choice.version:
        choice.start = intent.start
    choice.move = intents.LEG_BLOCK if warp.waiting == BLOCK else planned.move
    choice.side, choice.version = asset.moves[planned.move].direction, intent.version


@kernel
def _activity(warp: Warp) -> int:
    if warp.playing == TECHNIQUE:
        return _PERFORMING[performing.unmirrored(warp.performance.kind)]
    if warp.playing == STEPS and not warp.steps.settled:
        return (
            _SHUFFLING if not warp.steps.shares[0] else _WALKING if warp.steps.shares[1] > 0.5 else _RUNNING
        )
    return _PLAYING[warp.playing]


@kernel
def _report(asset: Asset, state: State) -> None:
    warp, report = state.warp, state.report
    on_feet, saving = warp.playing == STEPS and warp.braking <= 0.0, warp.playing in (DIVE, REFLEX)
    report.phase = intents.ON_FEET if on_feet else intents.SAVING if saving else intents.BUSY
    report.can_stop = warp.playing == DIVE and not warp.committed
    report.activity, report.down = _activity(warp), motions.how_far_down(asset, state)
    assign(report.place, warp.steps.place)
    assign(report.velocity, warp.steps.velocity)
    if report.down:
        vec.store(report.place, facing.place_of(state.pose))
        clear(report.velocity)
    vec.store(report.stopping_place, step_path.stopping_place(warp.steps))
    report.arrived = on_feet and warp.steps.settled
    report.standing = (
        on_feet and warp.waiting == STEPS and warp.recoil.left <= 0.0 and not warp.bearing.sulking
    )
    report.set = report.standing and report.arrived and warp.idle > _GETTING_SET
