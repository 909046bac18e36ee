"""A ball that a game moves: into the goal's space, swept against his body, and back to the game.

Between two steps it is taken to have gone straight. From a touch until the end of the step it follows
our physics, and the game is given the result.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from cleansheet.football.ball import GRAVITY, POSITION, RADIUS, VELOCITY, rolling_spin, write
from cleansheet.football.shot import MAX_SPEED
from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import Record, Vector, assign
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import contact, handling, output, tactics
from cleansheet.runtime.asset import Header
from cleansheet.runtime.output import SAME_TIME
from cleansheet.runtime.players import MOST_PLAYERS, NO_ONE, Other
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.state import State, now
from cleansheet.synthesis import facing

LONGEST_STEP = 60.0  # s
FURTHEST = 1e6  # m, or m/s, along any axis

_SLACK = 0.5  # m further than its speed explains that a ball can move, and still have travelled
_ON_THE_TURF = RADIUS + 0.01  # m, the height of its centre
_WITHIN_REACH = 3.0  # m from his hips, for legs of the built-in size, beyond which he cannot touch it


class Input(Record):
    """One step of a game, in its own space."""

    dt: float
    """Seconds since the last."""
    ball: Vector
    """Its centre now."""
    velocity: Vector
    has_velocity: bool
    """Without it, the velocity is taken from the positions."""
    may_handle: bool
    """Without it he does not use his hands."""
    player_count: int
    players: Annotated[Sequence[Other], MOST_PLAYERS]


@uncounted_kernel
def is_sound(given: Input) -> bool:
    """Whether every number of `given` is finite and within its range."""
    sound = 0.0 <= given.dt <= LONGEST_STEP and 0 <= given.player_count <= MOST_PLAYERS
    sound = sound and in_range(vec.of(given.ball)) and in_range(vec.of(given.velocity))
    for other in given.players[: given.player_count if sound else 0]:
        sound = sound and in_range(vec.of(other.position)) and in_range(vec.of(other.velocity))
    return sound


@kernel
def in_range(v: Vec) -> bool:
    return abs(v[0]) <= FURTHEST and abs(v[1]) <= FURTHEST and abs(v[2]) <= FURTHEST


@uncounted_kernel
def to_goal(settings: Settings, point: Vec) -> Vec:
    """A point of the game's, in the goal's space."""
    return facing.turned(vec.sub(point, vec.of(settings.at)), -settings.heading)


@kernel
def to_game(settings: Settings, point: Vec) -> Vec:
    return vec.add(facing.turned(point, settings.heading), vec.of(settings.at))


@kernel
def see_players(state: State, given: Input, ball: Vec) -> None:
    """Fill in the other players, and what they and the Laws mean for a `ball` in the goal's space."""
    scene, seen, nearest = state.scene, state.mind.players, math.inf
    scene.carried, scene.rival, scene.may_handle = False, math.inf, given.may_handle
    seen.count, seen.attacker = given.player_count, NO_ONE
    for index in range(seen.count):
        other = seen.others[index]
        assign(other, given.players[index])
        vec.store(other.position, to_goal(state.settings, vec.of(other.position)))
        vec.store(other.velocity, facing.turned(vec.of(other.velocity), -state.settings.heading))
        distance = trig.hypot(other.position[0] - ball[0], other.position[2] - ball[2])
        scene.carried, scene.rival = scene.carried or other.has_ball, min(scene.rival, distance)
        if other.opponent and distance * (not other.has_ball) < nearest:
            seen.attacker, nearest = index, distance * (not other.has_ball)


@uncounted_kernel
def take(header: Header, state: State, given: Input) -> None:
    """Begin a step."""
    host, settings, dt = state.host, state.settings, given.dt
    ball, last, speed = (
        to_goal(settings, vec.of(given.ball)),
        vec.of(host.ball),
        vec.length(vec.of(host.velocity)),
    )
    velocity = facing.turned(vec.of(given.velocity), -settings.heading)
    if state.contact.held:
        speed += GRAVITY * dt
    else:
        speed = max(speed, vec.length(velocity)) if given.has_velocity else MAX_SPEED
    host.jumped = vec.distance(ball, last) > 1.5 * min(speed, MAX_SPEED) * dt + _SLACK
    if host.jumped and state.contact.held:
        contact.let_go(state.contact, header.model, state.pose)
    if not given.has_velocity:
        travelled = vec.scale(vec.sub(ball, last), 1.0 / dt) if dt > SAME_TIME else vec.of(host.velocity)
        velocity = vec.ZERO if host.jumped else travelled
    host.since, host.time = host.time, host.time + dt
    vec.store(host.left, ball if host.jumped else last)
    vec.store(host.ball, ball)
    vec.store(host.velocity, velocity)
    see_players(state, given, ball)
    state.events.count, state.output.touched = 0, state.contact.held


@uncounted_kernel
def behind(state: State) -> bool:
    """Whether there is more of the step to play."""
    return state.host.swept < state.host.time - SAME_TIME


@uncounted_kernel
def show(state: State) -> bool:
    """If it is time for a tick, put the ball into his scene. Returns whether it is."""
    host, scene = state.host, state.scene
    if host.swept < now(state) - SAME_TIME:
        return False
    if state.contact.held:
        write(scene.ball, (tactics.UPFIELD, vec.ZERO, vec.ZERO))
        scene.carried = True
    elif state.output.touched:
        assign(scene.ball, state.contact.ball)
    else:  # The game's velocity is of the end of its step, and a ball in the air has fallen since now.
        ball, velocity = _at(state, host.swept), vec.toward(vec.ZERO, vec.of(host.velocity), MAX_SPEED)
        falling = ball[1] > _ON_THE_TURF and not host.jumped
        velocity = vec.step(velocity, vec.Y, GRAVITY * min(host.time - host.swept, 0.1) * falling)
        write(scene.ball, (ball, velocity, _spin(ball, velocity)))
    return True


@uncounted_kernel
def sweep(header: Header, state: State) -> bool:
    """Test the ball against him until the step or the tick ends. Returns whether it is there to be held."""
    host, touch, model = state.host, state.contact, header.model
    start, end = host.swept, min(host.time, now(state))
    host.swept, touch.hit_count = end, 0
    if touch.held:
        return False
    if not state.output.touched:
        ball, hips = _at(state, start), body.position(state.pose, h.HIPS)
        velocity = vec.scale(vec.sub(_at(state, end), ball), 1.0 / (end - start))
        reach = _WITHIN_REACH * max(model.size, 1.0) + vec.length(velocity) * (end - start)
        if host.jumped or vec.distance(ball, hips) > reach:
            return False
        # With this much more, a ball that falls as ours does ends where the game's did.
        velocity = vec.step(velocity, vec.Y, 0.5 * GRAVITY * (end - start) * (ball[1] > _ON_THE_TURF))
        write(touch.ball, (ball, vec.toward(vec.ZERO, velocity, MAX_SPEED), _spin(ball, velocity)))
    contact.fly(touch, model, state.settings, start, output.share_of_tick(state, start), end - start)
    return handling.may_hold(model, state)


@uncounted_kernel
def feel(state: State) -> None:
    """After a sweep: from a touch on, the ball is ours for the rest of the step."""
    touch, host = state.contact, state.host
    if contact.feel(touch, state.events, host.swept):
        state.output.touched = True
        if touch.held:  # It goes with the palm that it met, for the rest of the tick.
            travel = contact.travel(touch, touch.hits[touch.grasp.hit].what)
            vec.store(host.earlier_ball, vec.sub(vec.of(touch.grasp.centre), travel))


@uncounted_kernel
def give(state: State, given: Input) -> None:
    """End a step: the output and the events, in the game's space."""
    host, settings, shown = state.host, state.settings, state.output
    output.fill(state)
    shown.held = state.contact.secure
    if shown.touched:
        assign(host.ball, shown.ball if state.contact.held else state.contact.ball[POSITION])
        assign(host.velocity, state.contact.ball[VELOCITY])
    vec.store(shown.ball, to_game(settings, vec.of(host.ball)) if shown.touched else vec.of(given.ball))
    velocity = facing.turned(vec.of(host.velocity), settings.heading)
    vec.store(
        shown.ball_velocity, vec.of(given.velocity) if given.has_velocity and not shown.touched else velocity
    )
    turn, spun = quat.about(vec.Y, settings.heading), shown.ball_rotation
    spun[0], spun[1], spun[2], spun[3] = quat.mul(turn, (spun[0], spun[1], spun[2], spun[3]))
    hips = body.position(shown.body, h.HIPS)
    body.turn(shown.body, h.HIPS, turn)
    body.shift(shown.body, vec.sub(to_game(settings, hips), hips))
    for event in state.events.entries[: state.events.count]:
        vec.store(event.position, to_game(settings, vec.of(event.position)))


@kernel
def _at(state: State, time: float) -> Vec:
    """Where the game's ball was at a `time` within its step."""
    host = state.host
    return vec.lerp(vec.of(host.left), vec.of(host.ball), (time - host.since) / (host.time - host.since))


@kernel
def _spin(ball: Vec, velocity: Vec) -> Vec:
    """A game does not say, so a ball on the turf is taken to roll, and one in the air not to spin."""
    return rolling_spin(velocity) if ball[1] < _ON_THE_TURF and abs(velocity[1]) < 0.5 else vec.ZERO
