"""Touching: the ball against his body, and in his hands. Only collision decides a catch or a rebound."""

import math
from collections.abc import Sequence
from typing import Annotated

from cleansheet.football import collisions
from cleansheet.football.ball import POSITION, SPIN, VELOCITY, write
from cleansheet.football.collisions import MAX_HITS, OVER_THE_LINE, Hit, Hits
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import Record, Vector, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, PARTS
from cleansheet.runtime import events
from cleansheet.runtime.asset import BodyModel
from cleansheet.runtime.events import Events
from cleansheet.runtime.settings import Settings

CATCH_WINDOW = 2.0 / 60.0  # s within which both palms must touch the ball
FIRST_HAND = PARTS.index("left_palm")
"""The parts from here on are his hands: left, right, left, right."""

# Assumed. Latex foam on a yielding wrist is dead and grippy; boots and bones are livelier than flesh.
_SURFACES = {
    "palm": (0.32, 0.7),
    "fingers": (0.2, 0.5),
    "foot": (0.55, 0.5),
    "shin": (0.5, 0.4),
    "head": (0.55, 0.4),
}
_FLESH = (0.35, 0.5)
RESTITUTION, FRICTION = (
    frozen(row) for row in zip(*(_SURFACES.get(p.split("_")[-1], _FLESH) for p in PARTS), strict=True)
)
_IN_THE_HANDS = 0.1  # m from each palm's pocket within which a ball that has touched both can be held
_ROLLING_IN = 1.2  # m/s, assumed, at which closing fingers roll it the rest of the way
_SNUG = 0.001  # m
_PALM_SIDE = 0.25  # cosine: a touch further round than this is on the back or the edge of the hand
_ONE_IMPACT = 0.1  # s within which the first palm has slowed the ball for the second
_ONE_TOUCH = 0.3  # s without contact after which another touch is a new event
_OPENING = 4.0  # 1/s at which the fingers open
_CLOSING = 12.0  # and close
_BLOWS = 16


class Sweep(Record):
    """The world ends of his capsules, which move straight from `before` to `after`."""

    before: Annotated[Floats, len(PARTS), 2, 3]
    after: Annotated[Floats, len(PARTS), 2, 3]


class Grasp(Record):
    """A ball that is on both palms, and that he will hold if his hands can close on it."""

    hit: int
    """Which of the hits put it there."""
    centre: Vector
    """Where the palm has carried it by the end of the tick."""
    pocket: Vector
    """The place between the palms then."""
    incoming: Vector
    """Its velocity before the touch."""


class Contact(Record):
    ball: Annotated[Floats, 3, 3]
    """Position, velocity and spin."""
    rotation: Annotated[Floats, 2, 4]
    """The ball's, and while he holds it, the same in the left hand's frame."""
    held: bool
    """Whether his hands have closed on it."""
    slip: Vector
    """How far it then still is from the place between the palms, in the left hand's frame."""
    secure: bool
    """Whether it has settled there. Only then is the host told of a catch."""
    grip: float
    """How far his fingers are closed, from 0 to 1."""
    passes_through: bool
    """Whether it cannot hit him, as his hand or boot sends it and follows through."""
    sweep: Sweep
    """Over this tick."""
    hits: Annotated[Hits, MAX_HITS]
    hit_count: int
    """Of the last call of `fly`."""
    blows: Annotated[Sequence[Hit], _BLOWS]
    blow_count: int
    """The hits on his body that the engine has yet to feel."""
    grasp: Grasp
    palms: Annotated[Floats, 2]
    """When each last touched the ball."""
    impact_time: float
    impact_speed: float
    last_touch: float


@kernel
def start(contact: Contact, model: BodyModel, pose: Floats, ball: Vec) -> None:
    write(contact.ball, (ball, vec.ZERO, vec.ZERO))
    quat.put(contact.rotation, 0, quat.IDENTITY)
    contact.palms[0] = contact.palms[1] = contact.impact_time = contact.last_touch = -math.inf
    let_go(contact, model, pose)


@kernel
def follow(contact: Contact, model: BodyModel, pose: Floats, dt: float) -> None:
    """He has moved on to `pose`, with the ball if he holds it."""
    contact.blow_count = contact.hit_count = 0
    contact.grip = vec.clamp(contact.grip + (_CLOSING if contact.held else -_OPENING) * dt, 0.0, 1.0)
    if contact.held:
        vec.store(contact.slip, vec.toward(vec.of(contact.slip), vec.ZERO, _ROLLING_IN * dt))
        _carry(contact, model, pose, dt)
    else:
        assign(contact.sweep.before, contact.sweep.after)
        body.place_capsules(pose, model.capsules.joints, model.capsules.ends, contact.sweep.after)


@uncounted_kernel
def let_go(contact: Contact, model: BodyModel, pose: Floats) -> None:
    """The ball is taken from him. A held ball hits nothing, so his body has not been followed meanwhile."""
    contact.held = contact.secure = False
    body.place_capsules(pose, model.capsules.joints, model.capsules.ends, contact.sweep.after)
    assign(contact.sweep.before, contact.sweep.after)


@kernel
def part_of_tick(part: Sweep, whole: Sweep, first: float, last: float) -> None:
    """Fill `part` with his motion between two shares of a tick."""
    for index in range(len(PARTS)):
        for end in range(2):
            before, after = vec.at(whole.before[index], end), vec.at(whole.after[index], end)
            vec.put(part.before[index], end, vec.lerp(before, after, first))
            vec.put(part.after[index], end, vec.lerp(before, after, last))


@kernel
def fly(contact: Contact, model: BodyModel, settings: Settings, time: float, share: float, dt: float) -> None:
    """Move the ball on by our physics, from `time` for `dt`, starting `share` of the way through the tick.

    The hits' times are the match's.
    """
    sweep, size = contact.sweep, (settings.width, settings.height)
    if dt < settings.tick - 1e-9:
        sweep = scratch(Sweep)
        part_of_tick(sweep, contact.sweep, share, share + dt / settings.tick)
    vec.store(contact.grasp.incoming, vec.at(contact.ball, VELOCITY))
    solid = 0 if contact.passes_through else len(PARTS)
    contact.hit_count = collisions.advance(
        contact.ball,
        dt,
        size,
        sweep.before[:solid],
        sweep.after[:solid],
        model.capsules.radii[:solid],
        RESTITUTION,
        FRICTION,
        contact.hits,
    )
    for hit in contact.hits[: contact.hit_count]:
        hit.time += time
    turn = quat.from_rotvec(vec.scale(vec.at(contact.ball, SPIN), dt))
    quat.put(contact.rotation, 0, quat.normalise(quat.mul(turn, quat.at(contact.rotation, 0))))


@kernel
def can_grasp(contact: Contact, model: BodyModel, settings: Settings, pose: Floats, time: float) -> bool:
    """Whether a hit has put the ball on both palms, near the place between them, and no faster than he can
    hold. If so, `grasp` describes it. `pose` is his at `time`, the end of the tick.
    """
    grasp = contact.grasp
    for index in range(contact.hit_count):
        hit = contact.hits[index]
        if hit.what >= 0 and hit.time > contact.impact_time + _ONE_IMPACT:
            contact.impact_time, contact.impact_speed = hit.time, vec.length(vec.of(grasp.incoming))
        side = (hit.what - FIRST_HAND) % 2
        palm = quat.rotate(body.rotation(pose, h.HAND[side]), PALM_NORMAL)
        if hit.what < FIRST_HAND or vec.dot(palm, vec.of(hit.normal)) < _PALM_SIDE:
            continue
        contact.palms[side] = hit.time
        if hit.time - contact.palms[1 - side] > CATCH_WINDOW or contact.impact_speed > settings.handling:
            continue
        centre = vec.step(vec.of(hit.centre), travel(contact, hit.what), (time - hit.time) / settings.tick)
        left, right = _pocket(model, pose, 0), _pocket(model, pose, 1)
        near = max(vec.distance(left, centre), vec.distance(right, centre)) < _IN_THE_HANDS
        if near and hit.centre[2] > OVER_THE_LINE:
            grasp.hit = index
            vec.store(grasp.centre, centre)
            vec.store(grasp.pocket, vec.lerp(left, right, 0.5))
            return True
    return False


@kernel
def travel(contact: Contact, part: int) -> Vec:
    """How far the middle of a capsule moves in this tick."""
    before, after = contact.sweep.before[part], contact.sweep.after[part]
    middle = vec.lerp(vec.at(before, 0), vec.at(before, 1), 0.5)
    return vec.sub(vec.lerp(vec.at(after, 0), vec.at(after, 1), 0.5), middle)


@uncounted_kernel
def hold(contact: Contact, model: BodyModel, pose: Floats) -> None:
    """His hands have closed on the ball of `grasp`, so nothing that came after its hit has happened."""
    contact.held, contact.hit_count = True, contact.grasp.hit + 1
    back, pocket = quat.inverse(body.rotation(pose, h.HAND[0])), _between_palms(model, pose)
    quat.put(contact.rotation, 1, quat.mul(back, quat.at(contact.rotation, 0)))
    vec.store(contact.slip, quat.rotate(back, vec.sub(vec.of(contact.grasp.centre), pocket)))
    _carry(contact, model, pose, math.inf)


@kernel
def feel(contact: Contact, log: Events, time: float) -> bool:
    """Note the hits on him up to `time`, for the engine and as events. Returns whether there were any."""
    touched = False
    for hit in contact.hits[: contact.hit_count]:
        if hit.what < 0:
            continue
        if hit.time > contact.last_touch + _ONE_TOUCH:
            events.add(log, events.TOUCH, hit.time, vec.of(hit.centre), hit.closing, hit.what)
        touched, contact.last_touch = True, hit.time
        if contact.blow_count < _BLOWS:
            assign(contact.blows[contact.blow_count], hit)
            contact.blow_count += 1
    if contact.held and not contact.secure and vec.length(vec.of(contact.slip)) < _SNUG:
        contact.secure = True
        events.add(
            log, events.CATCH, time, vec.at(contact.ball, POSITION), contact.impact_speed, events.NO_PART
        )
    return touched


@kernel
def _pocket(model: BodyModel, pose: Floats, side: int) -> Vec:
    return body.point(pose, h.HAND[side], vec.at(model.pockets, side))


@kernel
def _between_palms(model: BodyModel, pose: Floats) -> Vec:
    return vec.lerp(_pocket(model, pose, 0), _pocket(model, pose, 1), 0.5)


@kernel
def _carry(contact: Contact, model: BodyModel, pose: Floats, dt: float) -> None:
    """A held ball is wherever the two palms have it."""
    centre = vec.add(
        _between_palms(model, pose), quat.rotate(body.rotation(pose, h.HAND[0]), vec.of(contact.slip))
    )
    write(
        contact.ball, (centre, vec.scale(vec.sub(centre, vec.at(contact.ball, POSITION)), 1.0 / dt), vec.ZERO)
    )
    quat.put(contact.rotation, 0, quat.mul(body.rotation(pose, h.HAND[0]), quat.at(contact.rotation, 1)))
