"""The keeper with our ball and our referee. The ball keeps his tick, so the host's steps change nothing."""

import math
from typing import Annotated

from cleansheet.football.ball import POSITION, RADIUS, SPIN, VELOCITY, write
from cleansheet.football.knuckle import buffet
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import Record, Vector, assign
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import contact, events, game_ball, handling, orders, output, perception, referee
from cleansheet.runtime.asset import Asset, Header
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.intent import STAND
from cleansheet.runtime.output import SAME_TIME
from cleansheet.runtime.referee import UNDECIDED, Referee
from cleansheet.runtime.state import State, now
from cleansheet.runtime.step import tick
from cleansheet.runtime.warp import engine

PLACED, RUN_UP, IN_PLAY, DEAD = range(4)
"""Stages of a shot. It is `DEAD` once he has no more to do with its ball."""

_LONGEST_WAIT = 40.0  # s from the kick after which a keeper who cannot get back is not waited for


class Kick(Record):
    time: float
    ball: Annotated[Floats, 3, 3]
    """As it leaves the foot."""
    knuckles: bool
    waves: Annotated[Floats, 2, 2]
    """As `Wake.waves`."""
    deflected_at: float
    """When a defender gets in its way, or infinity."""
    deflection: Vector
    """Its velocity off him."""


class MatchState(Record):
    keeper: State
    stage: int
    spot: Vector
    """Where the ball was last put down, and he expects the next shot from."""
    kick: Kick
    referee: Referee


@kernel
def step(asset: Asset, match: MatchState, given: Input) -> None:
    """Play on for `given.dt`, and fill in the keeper's output and events. The input's ball is not read."""
    state = match.keeper
    begin(match, given)
    while show(asset.header, match, given):
        tick(asset, state)
        if fly(asset.header, match) and engine.close_hands(asset, state):
            contact.hold(state.contact, asset.header.model, state.pose)
        judge(match)
    output.fill(state)


@uncounted_kernel
def begin(match: MatchState, given: Input) -> None:
    match.keeper.host.time += given.dt
    match.keeper.events.count = 0


@uncounted_kernel
def show(header: Header, match: MatchState, given: Input) -> bool:
    """If a tick is due, take any kick and set his scene. Returns whether it is."""
    state, kick, time = match.keeper, match.kick, now(match.keeper)
    if time >= state.host.time - SAME_TIME:
        return False
    if match.stage == RUN_UP and time >= kick.time - SAME_TIME:
        match.stage, match.referee.kicked_at, match.referee.last_hit = IN_PLAY, time, time
        assign(state.contact.ball, kick.ball)
        speed = vec.length(vec.at(kick.ball, VELOCITY))
        events.add(state.events, events.KICK, time, vec.at(kick.ball, POSITION), speed, events.NO_PART)
    if match.stage == IN_PLAY and time >= kick.deflected_at - SAME_TIME:
        kick.deflected_at = math.inf
        if match.referee.outcome == UNDECIDED and math.isnan(match.referee.contact_time):
            deflect(header, match, vec.of(kick.deflection), vec.ZERO)
    if match.stage in (PLACED, DEAD) and referee.is_sent_for(state):
        match.stage, match.referee.kicked_at = IN_PLAY, time
    game_ball.see_players(state, given, vec.at(state.contact.ball, POSITION))
    state.scene.goal_given = match.referee.outcome == referee.GOAL
    if match.stage == IN_PLAY and not state.contact.held:
        assign(state.scene.ball, state.contact.ball)
    else:
        write(state.scene.ball, (vec.of(match.spot), vec.ZERO, vec.ZERO))
        state.scene.carried = True
    return True


@uncounted_kernel
def fly(header: Header, match: MatchState) -> bool:
    """Move the ball through the tick that he has just made. Returns whether it is there to be held."""
    state, kick = match.keeper, match.kick
    touch, dt = state.contact, state.settings.tick
    if handling.just_sent(state):
        play_on(match)
    if touch.held or match.stage in (PLACED, RUN_UP):
        return False
    if kick.knuckles:
        buffet(touch.ball, vec.at(kick.ball, POSITION), kick.waves, 0.5 * dt)
    contact.fly(touch, header.model, state.settings, now(state) - dt, 0.0, dt)
    if kick.knuckles:
        buffet(touch.ball, vec.at(kick.ball, POSITION), kick.waves, 0.5 * dt)
    return match.referee.outcome != referee.GOAL and handling.may_hold(header.model, state)


@uncounted_kernel
def play_on(match: MatchState) -> None:
    """He has sent the ball."""
    match.stage, match.kick.knuckles, match.referee.kicked_at = IN_PLAY, False, now(match.keeper)


@uncounted_kernel
def judge(match: MatchState) -> None:
    state = match.keeper
    contact.feel(state.contact, state.events, now(state))
    assign(state.host.ball, state.contact.ball[POSITION])
    if match.stage != PLACED:
        referee.judge(match.referee, state, match.stage != RUN_UP)
    if match.stage == IN_PLAY and match.referee.outcome != UNDECIDED and not referee.is_fetching(state):
        match.stage = DEAD


@uncounted_kernel
def place_ball(header: Header, match: MatchState, centre: Vec) -> None:
    """Put the ball down, out of his hands if need be. There is no shot until it is kicked."""
    state, centre = match.keeper, (centre[0], max(centre[1], RADIUS), centre[2])
    _take_ball(header, match, centre)
    vec.store(match.spot, centre)
    match.stage = PLACED
    perception.forget(state.belief)
    referee.start(match.referee, now(state))


@uncounted_kernel
def run_up(match: MatchState, wait: float, penalty: bool) -> None:
    """The ball that has been put down gets `match.kick` in `wait` seconds."""
    state = match.keeper
    match.stage, match.kick.time, state.report.choice.version = RUN_UP, now(state) + wait, 0
    if penalty:
        orders.face_penalty(state, match.kick.time)
    elif wait > 0.0:
        perception.expect_shot(state.belief, match.kick.time)


@uncounted_kernel
def deflect(header: Header, match: MatchState, velocity: Vec, spin: Vec) -> None:
    """Send the ball off from where it is. It is still the same shot, unless that was decided."""
    state = match.keeper
    _take_ball(header, match, vec.at(state.contact.ball, POSITION))
    vec.put(state.contact.ball, VELOCITY, velocity)
    vec.put(state.contact.ball, SPIN, spin)
    if match.stage == PLACED or match.referee.outcome != UNDECIDED:
        referee.start(match.referee, now(state))
        state.report.choice.version = 0
    match.stage, match.referee.kicked_at, match.referee.last_hit = IN_PLAY, now(state), now(state)


@uncounted_kernel
def is_over(match: MatchState) -> bool:
    """Whether the last shot is decided and he is set for the next. It is so before the first."""
    state = match.keeper
    back = (
        match.stage == DEAD and state.report.set and state.mind.watching and state.mind.intent.action == STAND
    )
    late = now(state) > match.referee.kicked_at + _LONGEST_WAIT
    return match.stage == PLACED or (match.referee.outcome != UNDECIDED and (back or late))


@kernel
def _take_ball(header: Header, match: MatchState, centre: Vec) -> None:
    state = match.keeper
    if state.contact.held:
        contact.let_go(state.contact, header.model, state.pose)
    write(state.contact.ball, (centre, vec.ZERO, vec.ZERO))
    vec.store(state.host.earlier_ball, centre)
    vec.store(state.host.ball, centre)
    state.host.earlier_held, match.kick.knuckles, match.kick.deflected_at = False, False, math.inf
