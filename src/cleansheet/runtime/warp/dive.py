"""A reference save with its curves reconstructed: root position, launch angle, foot placement and speed."""

import math
from typing import Annotated

import numpy as np

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.curves import SLOPE_IN, SLOPE_OUT, TIME, VALUE, smooth_tangents, value_at
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, assign, clear, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.runtime.asset import ACROSS, ANGLE, HANG, Asset, Move
from cleansheet.runtime.warp import zones
from cleansheet.runtime.warp.sampling import PLANTED, sample
from cleansheet.runtime.warp.zones import Fit
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_SLIDE = 0.25  # s over which speed that the reference did not have is lost after landing
_TOUCHING_DOWN = 0.1  # s before landing; arms that dropped any sooner would hold him in the air
_LIFTING = 0.14  # s over which a foot that has left the ground comes to follow the body
_DIP = 0.35  # s before the take-off over which he sinks or rises to its new height
_TIMES = np.dtype((np.float64, (4,)))


class Keys(Record):
    """A `Curve` over the time since the save began."""

    count: int
    keys: Annotated[Floats, 6, 4]


class Dive(Record):
    """Any save, bent by `fit`. Times are seconds since it began, and points are in the frame of `place`."""

    move: int
    fit: Fit
    place: Vector
    forward: float
    """Metres by which it is sent toward the field, to clear a post."""
    guessed: bool
    """Whether he set off before he had seen the ball's flight."""
    time: float
    take_off: float
    contact: float
    """When the reference meets the ball."""
    landing: float
    """Infinite unless the flight is edited."""
    duration: float
    start: Vector
    velocity: Vector
    """Those two are of the centre of mass, at the take-off."""
    clock: Keys
    """The time in the reference: the take-off speed."""
    x: Keys
    y: Keys
    z: Keys
    """What is added to the root's position."""
    angle: Keys
    """The launch angle."""
    stride: Keys
    """What is added to the ball-side foot's x."""
    centre: Vector
    """The centre of mass in the last pose, in the goal's space."""
    airborne: bool


@kernel
def reconstruct(dive: Dive, asset: Asset, index: int, fit: Fit, place: Place, forward: float) -> None:
    """Fill in `dive` for the move of this `index`."""
    clear(dive)
    assign(dive.fit, fit)
    vec.store(dive.place, place)
    move, times = asset.moves[index], scratch(_TIMES)
    rate, wind_up = fit.rate, move.zone.take_off
    dive.move, dive.forward, dive.take_off, dive.landing = index, forward, wind_up / rate, math.inf
    dive.time = fit.progress * dive.take_off
    for key, time in enumerate(move.key_times):
        times[key] = time / rate if time < wind_up else time - wind_up + dive.take_off
    moved, velocity = zones.launch(move.zone, fit.edit)
    _add(dive.clock, dive.time, fit.progress * wind_up, 0.0)
    _add(dive.clock, dive.take_off, wind_up, 0.0)
    if move.zone.launched:
        _launch(dive, move, moved, velocity)
        times[2], times[3] = dive.contact, dive.landing
    dive.contact = times[2]

    last, in_clip = dive.clock.keys[dive.clock.count - 1, TIME], dive.clock.keys[dive.clock.count - 1, VALUE]
    dive.duration = last + max(move.track.duration - in_clip, 0.1)
    _add(dive.clock, last + 0.02, in_clip + 0.02, 0.0)
    _add(dive.clock, last + dive.duration, in_clip + dive.duration, 1.0)
    dive.clock.keys[0, SLOPE_IN] = dive.clock.keys[0, SLOPE_OUT] = rate
    smooth_tangents(dive.clock.keys[: dive.clock.count])

    _section(dive.angle, times, fit.edit[ANGLE])
    _add(dive.stride, move.stride[0] / rate, 0.0, 0.0)
    _add(dive.stride, move.stride[1] / rate, fit.edit[ACROSS] * move.stride_share, 0.0)
    if move.zone.launched:
        _meet_the_flight(dive, move, moved)
    else:
        _add(dive.x, times[0], 0.0, 0.0)
        _add(dive.x, times[1], moved[0], 0.0)
        _section(dive.y, times, moved[1])
        _add(dive.z, 0.0, 0.0, 0.0)
        _add(dive.z, times[1], forward, 0.0)


@kernel
def progress(dive: Dive) -> float:
    """The share of the wind-up that has been made."""
    return min(dive.time / dive.take_off, 1.0)


@kernel
def gathering(dive: Dive, move: Move) -> bool:
    """Whether the reference is on its feet, and bringing in the ball that it has met."""
    landing = dive.landing - _TOUCHING_DOWN if dive.airborne else 0.0
    return dive.time > max(dive.contact, landing) and not move.goes_down


@kernel
def advance(dive: Dive, asset: Asset, dt: float, pose: Floats, planted: Flags) -> None:
    dive.time += dt
    centre, dive.airborne = _pose(dive, asset, dive.time, pose, planted)
    vec.store(dive.centre, centre)


@kernel
def pose_at(dive: Dive, asset: Asset, time: float, pose: Floats) -> None:
    """Fill in the body at any `time` of the save."""
    _pose(dive, asset, time, pose, scratch(PLANTED))


@kernel
def value(curve: Keys, time: float) -> float:
    return value_at(curve.keys[: curve.count], time)


@kernel
def _add(curve: Keys, time: float, height: float, slope: float) -> None:
    quat.put(curve.keys, curve.count, (time, height, slope, slope))
    curve.count += 1


@kernel
def _section(curve: Keys, times: Floats, amount: float) -> None:
    """A level curve with its two middle keys shifted, as `editing.sections.shift_section` does."""
    for key in range(len(times)):
        _add(curve, times[key], amount if key in (1, 2) else 0.0, 0.0)


@kernel
def _launch(dive: Dive, move: Move, moved: Vec, velocity: Vec) -> None:
    """The new parabola, and when on it he meets the ball and lands."""
    zone = move.zone
    vec.store(dive.start, vec.add(vec.of(zone.start), (moved[0], moved[1], dive.forward)))
    vec.store(dive.velocity, velocity)
    dive.landing = dive.take_off + zones.flight_time(zone, moved, velocity)
    unedited = dive.take_off + zone.contact - zone.take_off
    contact = min(
        unedited + dive.fit.edit[HANG], dive.landing - zones.LANDING_SHARE * (move.landing - zone.contact)
    )
    dive.contact = max(contact, 0.5 * (dive.take_off + min(unedited, dive.landing)))
    _add(dive.clock, dive.contact, zone.contact, 0.0)
    _add(dive.clock, dive.landing, move.landing, 0.0)


@kernel
def _meet_the_flight(dive: Dive, move: Move, moved: Vec) -> None:
    """Root curves that run into the new parabola at the take-off, and out of it at the landing."""
    start, velocity, old = vec.of(dive.start), vec.of(dive.velocity), vec.of(move.zone.velocity)
    push = vec.step(velocity, old, -dive.clock.keys[1, SLOPE_IN])
    slide = vec.step(velocity, old, -dive.clock.keys[3, SLOPE_IN])
    landed = vec.sub(vec.step(start, velocity, dive.landing - dive.take_off), vec.of(move.landed))
    for axis, curve in ((0, dive.x), (2, dive.z)):
        _add(curve, 0.0, 0.0, 0.0)
        _add(curve, dive.take_off, start[axis] - move.zone.start[axis], push[axis])
        _add(curve, dive.landing, landed[axis], slide[axis])
        _add(curve, dive.landing + _SLIDE, landed[axis] + 0.4 * _SLIDE * slide[axis], 0.0)
    _add(dive.y, max(dive.take_off - _DIP, 0.0), 0.0, 0.0)
    _add(dive.y, dive.take_off, moved[1], push[1])
    _add(dive.y, dive.landing, 0.0, 0.0)


@kernel
def _pose(dive: Dive, asset: Asset, time: float, pose: Floats, planted: Flags) -> tuple[Vec, bool]:
    """Returns the centre of mass in the goal's space, and whether he is in the air."""
    move, clock = asset.moves[dive.move], value(dive.clock, time)
    before, airborne = sample(pose, planted, asset, move.track, clock)
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])

    moved = value(dive.x, time), value(dive.y, time), value(dive.z, time)
    centre, air = vec.add(before, moved), time - dive.take_off
    if dive.take_off < time < dive.landing < math.inf:
        centre = vec.step(
            vec.step(vec.of(dive.start), vec.of(dive.velocity), air), vec.Y, -0.5 * GRAVITY * air * air
        )
    turn, hips = quat.about(vec.Z, value(dive.angle, time)), body.position(pose, h.HIPS)
    if turn != quat.IDENTITY:
        body.turn(pose, h.HIPS, turn)
    body.shift(pose, vec.sub(vec.add(centre, quat.rotate(turn, vec.sub(hips, before))), hips))

    for side in range(2):
        # A foot that is still to push keeps its height and its angle, whatever the body above it does.
        standing = 1.0 - vec.smoothstep((clock - move.leaves[side]) / _LIFTING)
        stride = value(dive.stride, time) if side == move.side else moved[0]
        carried = body.position(pose, h.TOE[side])
        if standing > 0.0:
            body.orient(
                pose, h.FOOT[side], quat.slerp(body.rotation(pose, h.FOOT[side]), feet[side], standing)
            )
            place_toe(pose, side, vec.lerp(carried, vec.add(toes[side], (stride, 0.0, moved[2])), standing))
        elif move.leaves[side] < 0.0 and side == move.side:
            place_toe(pose, side, vec.step(carried, vec.X, stride * (1.0 - vec.smoothstep(carried[1] / 0.3))))
    facing.move(pose, vec.of(dive.place))
    return facing.to_world(vec.of(dive.place), centre), airborne
