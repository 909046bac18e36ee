"""Touching on purpose: the ball in one hand, off the hand or the boot, and off the fists."""

import math

from cleansheet.football.ball import GRAVITY, POSITION, RADIUS, SPIN, VELOCITY, Ball, read, write
from cleansheet.geometry import quat, vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import assign
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import area, contact, events, launching, random
from cleansheet.runtime.asset import BodyModel, Header
from cleansheet.runtime.contact import FIRST_HAND
from cleansheet.runtime.state import State, now
from cleansheet.runtime.techniques import JUMP, KICK, MIRRORED, PUNCH, PUNT
from cleansheet.runtime.warp import performing
from cleansheet.runtime.warp.motions import TECHNIQUE
from cleansheet.synthesis import facing

_STRUCK = RADIUS + 0.15  # m from his instep within which the ball's centre must be, or he has missed it
_SCATTER = 2.0  # rad, and as a share of the speed, for each metre of `Skill.hand_error`
_THROUGH_THE_BALL = (-0.15, 0.35)  # s from the kick in which his boot sends it, and does not just bump it
_KNUCKLES = 0.65  # restitution, assumed
_LOFT = 0.6  # the tangent of the angle at which he means to punch it away


@kernel
def follow(header: Header, state: State) -> None:
    """After a tick in which he sends the ball: carry it, drop it, or let it go."""
    act, touch, dt = state.warp.performance, state.contact, state.settings.tick
    touch.passes_through = False
    if state.warp.playing != TECHNIQUE or act.kind >= JUMP:
        return
    if 0.5 * dt < act.time < 1.5 * dt:
        act.sent = (touch.held if act.kind != KICK else _on_the_boot(state)) and _send(header, state)
    elif touch.held and act.time < dt:
        _carry(header, state)
    about_to = act.kind == KICK and _THROUGH_THE_BALL[0] < act.time < dt
    touch.passes_through = about_to or (act.sent and act.time < _THROUGH_THE_BALL[1])


@kernel
def just_sent(state: State) -> bool:
    """Whether the ball left him in his last tick."""
    act = state.warp.performance
    return state.warp.playing == TECHNIQUE and act.sent and act.time < 1.5 * state.settings.tick


@kernel
def may_hold(model: BodyModel, state: State) -> bool:
    """After the ball has flown: whether it is there to be held. One that he means to punch is punched."""
    touch, act = state.contact, state.warp.performance
    if not touch.hit_count:
        return False
    if state.warp.playing == TECHNIQUE and act.kind in (PUNCH, PUNCH + MIRRORED):
        _punch(state)
        return False
    allowed = state.scene.may_handle and area.room(state.settings, vec.at(touch.ball, POSITION)) > -RADIUS
    return allowed and contact.can_grasp(touch, model, state.settings, state.pose, now(state))


@kernel
def _carry(header: Header, state: State) -> None:
    """The ball lies on his right palm. Dropped for a punt, it falls to where his boot will be."""
    act, dt = state.warp.performance, state.settings.tick
    technique, last = header.techniques[act.kind], vec.of(state.host.earlier_ball)
    centre = on_his_palm(header, state)
    if act.kind == PUNT and performing.clip_time(act, technique) > technique.let_go:
        left, struck = dt - act.time, facing.to_world(vec.of(act.place), vec.of(technique.ball))
        centre = vec.step(vec.lerp(last, struck, dt / left), vec.Y, 0.5 * GRAVITY * dt * (left - dt))
    carry_to(state, centre)


@kernel
def on_his_palm(header: Header, state: State) -> Vec:
    return body.point(state.pose, h.HAND[1], vec.at(header.model.pockets, 1))


@kernel
def carry_to(state: State, centre: Vec) -> None:
    """After a tick: that is where a ball in one hand has got to."""
    velocity = vec.scale(vec.sub(centre, vec.of(state.host.earlier_ball)), 1.0 / state.settings.tick)
    write(state.contact.ball, (centre, velocity, vec.ZERO))
    assign(state.contact.rotation[0], state.host.earlier_rotation)


@kernel
def _on_the_boot(state: State) -> bool:
    earlier = state.host.earlier
    instep = vec.lerp(body.position(earlier, h.FOOT[1]), body.position(earlier, h.TOE[1]), 0.5)
    return vec.distance(instep, vec.at(state.scene.ball, POSITION)) < _STRUCK


@kernel
def _send(header: Header, state: State) -> bool:
    """The ball leaves as the tick begins, from where it was then."""
    act, touch, settings = state.warp.performance, state.contact, state.settings
    origin = vec.of(state.host.earlier_ball) if touch.held else vec.at(state.scene.ball, POSITION)
    ball = launching.solve(header, settings, act.kind, origin, vec.of(act.target))[0]
    wide, hard, _ = vec.scale(random.normal(state.dice), _SCATTER * settings.hand_error)
    velocity = vec.scale(facing.turned(ball[VELOCITY], wide), math.exp(hard))
    release(header, state, (ball[POSITION], velocity, facing.turned(ball[SPIN], wide)))
    return True


@uncounted_kernel
def release(header: Header, state: State, ball: Ball) -> None:
    """After a tick: he let it go, and this is the ball as that tick began."""
    touch = state.contact
    contact.let_go(touch, header.model, state.pose)
    write(touch.ball, ball)
    quat.put(touch.rotation, 1, quat.IDENTITY)
    state.output.touched, time, speed = True, now(state) - state.settings.tick, vec.length(ball[VELOCITY])
    events.add(state.events, events.RELEASE, time, ball[POSITION], speed, events.NO_PART)


@kernel
def _punch(state: State) -> None:
    """A ball that hits either hand comes off both fists, as off one flat face that he has turned upfield."""
    touch, act = state.contact, state.warp.performance
    for hit in touch.hits[: touch.hit_count]:
        if hit.what < FIRST_HAND or act.sent:
            continue
        incoming, centre = vec.of(touch.grasp.incoming), read(touch.ball)[POSITION]
        level = vec.unit(vec.step(facing.turned(vec.Z, act.place[1]), vec.Z, 1.0))
        face = vec.unit(vec.sub(vec.unit(vec.step(level, vec.Y, _LOFT)), vec.unit(incoming)))
        fists = vec.scale(contact.travel(touch, hit.what), 1.0 / state.settings.tick)
        closing = vec.dot(vec.sub(fists, incoming), face)
        write(touch.ball, (centre, vec.step(incoming, face, (1.0 + _KNUCKLES) * max(closing, 0.0)), vec.ZERO))
        events.add(state.events, events.PUNCH, hit.time, vec.of(hit.centre), closing, hit.what)
        act.sent = True
