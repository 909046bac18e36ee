"""The hands' part in a save: reach for the ball, hold it, and let the clip have them back."""

import math
from typing import Annotated

from cleansheet.editing.self_collision import clear_head, clear_knees
from cleansheet.football.collisions import Hit
from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import Header
from cleansheet.runtime.contact import FIRST_HAND
from cleansheet.runtime.warp import grips, limb_rate_limits
from cleansheet.runtime.warp.arms import arm_locals, blend_arm
from cleansheet.runtime.warp.grips import Carry, Grip
from cleansheet.runtime.warp.limb_rate_limits import Trail

_REACH_TIME = 0.45  # s before the ball that the hands set off
_EARLY = 0.05  # s before it that they are there
_QUICKEST = (0.1, 0.13)  # s that the shortest reach takes, and s more for each metre
_HAND_SPEED = 3.5  # m/s at which hands correct their aim
_IN_FULL_SWING = 0.3  # share of both paces for a ball over a dive on a guess: a fit to real high penalties
_LINGER = 0.08  # s that they stay after the ball has gone
_RETURN_TIME = 0.4  # s that they then take to go back
_OPENING = 0.4  # s that empty hands take to get set
_FORGETTING = 0.6  # s that they take to be the clip's again
_ARM_MASS = 3.0  # kg, assumed, that a ball feels at the hand of a braced arm
_HARDEST_KNOCK = 3.5  # m/s
_SPRINGING_BACK = 0.11  # s, a half-life


class Hands(Record):
    holding: bool
    grip: Grip
    aim: Grip
    """The grip that he wants as he meets the ball, on the body that is planned for then."""
    carry: Carry
    progress: float
    """Of the reach, from 0 to 1."""
    left: float
    """Seconds until the ball is met."""
    shortest: float
    """The least time that this reach takes, for a professional."""
    agility: float
    """The share of his quickness that his hands have in it."""
    opened: float
    """How far empty hands have gone back to the set position, from 0 to 1."""
    knocks: Annotated[Floats, 2, 2, 3]
    """Springs: how far the ball has knocked each hand back, in the chest's frame."""


@kernel
def time_reach(hands: Hands, pose: Floats, centre: Vec, left: float, blind: bool) -> None:
    """`hands.aim` is for a ball at `centre` in `left` seconds, when the body will be `pose`.

    A dive that was begun `blind` has his arms swinging across him, and they are slow to go back up.
    """
    travel = max(
        vec.distance(centre, body.position(pose, h.HAND[0])),
        vec.distance(centre, body.position(pose, h.HAND[1])),
    )
    hands.left, hands.shortest = left, _QUICKEST[0] + _QUICKEST[1] * min(travel, 1.0)
    hands.agility = _IN_FULL_SWING if blind and centre[1] > body.position(pose, h.HEAD)[1] else 1.0


@kernel
def let_go(hands: Hands) -> None:
    """Stop holding the ball, or reaching for it."""
    hands.holding, hands.left = False, -math.inf


@kernel
def finished(hands: Hands) -> bool:
    """Whether they are empty, and have followed through."""
    return not hands.holding and hands.left < -2.0 * _LINGER


@kernel
def give_up(hands: Hands) -> None:
    """Stop reaching for a ball that has yet to come. One that is there may still be met."""
    if hands.left > _LINGER:
        hands.left = -math.inf


@kernel
def close(hands: Hands, pose: Floats, header: Header, trail: Trail, centre: Vec, incoming: Vec) -> bool:
    """Close both hands on a ball at `centre`, in this very pose. Returns whether they can."""
    grip, closed = scratch(Grip), scratch(body.BODY_DTYPE)
    assign(closed, pose)
    grips.take(grip, hands.carry, closed, centre, incoming, header.model, trail)
    for _ in range(2):
        clear_head(closed, header.model.capsules)
    clear_knees(closed, header.model.capsules)
    if limb_rate_limits.attainable(trail, closed, header.snatch):
        hands.holding, hands.progress = True, 1.0
        assign(hands.grip, grip)
        assign(pose, closed)
    return hands.holding


@kernel
def reach(hands: Hands, pose: Floats, planned: Floats, quickness: float, dt: float) -> float:
    """One tick of the reach, which is aimed relative to the chest of `planned`. Returns its progress."""
    hands.left, quickness = hands.left - dt, quickness * hands.agility
    if hands.left < -_LINGER:
        hands.progress = max(hands.progress - dt / _RETURN_TIME, 0.0)
    elif hands.left < _REACH_TIME:
        most = _HAND_SPEED * quickness * dt if hands.progress else math.inf
        grips.correct(hands.grip, pose, hands.aim, planned, most)
        needed = (1.0 - hands.progress) / max(hands.left + dt - _EARLY, dt)
        hands.progress = min(hands.progress + dt * min(needed, quickness / hands.shortest), 1.0)
    return hands.progress


@kernel
def knock(hands: Hands, pose: Floats, hit: Hit) -> None:
    """A ball that he does not hold drives back the hand that it meets."""
    if hit.what >= FIRST_HAND and not hands.holding:
        spring = hands.knocks[(hit.what - FIRST_HAND) % 2]
        impulse = quat.rotate(quat.inverse(body.rotation(pose, h.CHEST)), vec.of(hit.impulse))
        velocity = vec.step(vec.at(spring, 1), impulse, -1.0 / _ARM_MASS)
        vec.put(spring, 1, vec.toward(vec.ZERO, velocity, _HARDEST_KNOCK))


@kernel
def give(hands: Hands, grip: Grip, dt: float) -> None:
    """Fill in `grip` with the one that he is reaching for, as far as the ball has knocked it back."""
    assign(grip, hands.grip)
    for side in range(2):
        knocked = springs.follow(hands.knocks[side], vec.ZERO, _SPRINGING_BACK, dt)
        vec.put(grip.centres, side, vec.add(vec.at(grip.centres, side), knocked))


@kernel
def part(hands: Hands, pose: Floats, ready: Floats, gathering: bool, dt: float) -> None:
    """While the clip is `gathering` a ball that he does not have, take its arms to those of `ready`."""
    if gathering and not hands.holding:
        hands.opened = min(hands.opened + dt / _OPENING, 1.0)
    else:
        hands.opened = max(hands.opened - dt / _FORGETTING, 0.0)
    if hands.opened:
        for side in range(2):
            blend_arm(pose, side, arm_locals(ready, side), 1.0 - vec.smoothstep(hands.opened))
