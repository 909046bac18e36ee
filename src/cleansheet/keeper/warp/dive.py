"""A reference save with its curves reconstructed: root position, launch angle, foot placement and speed."""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.editing.pins import place_toe
from cleansheet.editing.sections import shift_section
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.curves import SLOPE_IN, Curve, smooth_tangents, value_at
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.warp import zones
from cleansheet.keeper.warp.bounds import ACROSS, ANGLE, HANG, key_times
from cleansheet.keeper.warp.moves import Move
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.kinematics import neighbours
from cleansheet.motion.mass import GRAVITY
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.player import sample

_SLIDE = 0.25  # s over which speed that the reference did not have is lost after landing
_TOUCHING_DOWN = 0.1  # s before landing; arms that dropped any sooner would hold him in the air
_LIFTING = 0.14  # s over which a foot that has left the ground comes to follow the body


_Reference = tuple[Floats, Floats, Bools, Floats, float]


class Curves(NamedTuple):
    """The keys of each change to the reference, over the time since the save began."""

    clock: Floats
    """The time in the reference: the take-off speed."""
    x: Floats
    y: Floats
    z: Floats
    """What is added to the root's position."""
    angle: Floats
    """The launch angle."""
    stride: Floats
    """What is added to the ball-side foot's x."""


class Flight(NamedTuple):
    """The parabola of the centre of mass."""

    take_off: float
    landing: float
    start: Vec
    velocity: Vec


class Dive:
    """A `Motion`: any save, bent by the edit in `fit` and played in the frame of `place`.

    With `physical` off it is the thesis's: sections shift by a constant, whatever that does to the
    flight and the feet. `forward` metres take him in front of a post.
    """

    def __init__(
        self,
        move: Move,
        zone: zones.Zone,
        fit: Floats,
        place: Place,
        *,
        forward: float,
        physical: bool,
    ) -> None:
        self.move, self.fit, self.place, self.forward = move, fit, place, forward
        rate, wind_up = float(fit[zones.RATE]), float(zone["take_off"])
        self.take_off, progress = wind_up / rate, float(fit[zones.PROGRESS])
        self.time = progress * self.take_off
        moved, velocity = zones.launch(zone, fit)
        clock = [(self.time, progress * wind_up), (self.take_off, wind_up)]
        times = key_times(move, physical=physical)
        times = np.where(times < wind_up, times / rate, times - wind_up + self.take_off)
        if zone["launched"]:
            start = vec.add(tuple(zone["start"]), (moved[0], moved[1], forward))
            landing = self.take_off + zones.flight_time(zone, moved, velocity)
            self.flight = Flight(self.take_off, landing, start, velocity)
            contact = min(
                self.take_off + move.contact - wind_up + fit[HANG],
                landing - zones.LANDING_SHARE * (move.landing - move.contact),
            )
            contact = max(
                contact, 0.5 * (self.take_off + min(self.take_off + move.contact - wind_up, landing))
            )
            clock += [(contact, move.contact), (landing, move.landing)]
            times[2:] = contact, landing
        else:
            self.flight = Flight(math.inf, math.inf, vec.ZERO, vec.ZERO)
        self.contact = float(times[2])
        """When the reference meets the ball, on this save's clock."""
        self.duration = clock[-1][0] + max(move.clip.duration - clock[-1][1], 0.1)
        clock += [(clock[-1][0] + after, clock[-1][1] + after) for after in (0.02, self.duration)]
        level = Curve(_keys(*((time, 0.0) for time in times)))
        lift, plant = np.divide(move.stride or (0.0, wind_up), rate)
        self.curves = Curves(
            clock=_keys(*clock, first_slope=rate),
            x=_keys((times[0], 0.0), (times[1], moved[0])),
            y=shift_section(level, 1, 2, moved[1]).keys.copy(),
            z=_keys((0.0, 0.0), (times[1], forward)),
            angle=shift_section(level, 1, 2, fit[ANGLE]).keys.copy(),
            stride=_keys((lift, 0.0), (plant, fit[ACROSS] * bool(move.stride) * (1.0 if physical else 0.3))),
        )
        if zone["launched"]:
            self.curves = self._meeting_the_flight(zone, moved)
        reference = move.clip.translations, move.clip.rotations, move.planted, move.centres, move.clip.fps
        leaves = move.leaves if physical else (-1.0, -1.0)
        self._edited = reference, self.curves, self.flight, leaves, move.side, place
        self.centre = vec.ZERO
        """The centre of mass in the last pose."""
        self.airborne = False
        self.guessed = False
        """Whether he set off before he had seen the ball's flight."""

    @property
    def progress(self) -> float:
        """The share of the wind-up that has been made."""
        return min(self.time / self.take_off, 1.0)

    @property
    def gathering(self) -> bool:
        """Whether the reference is on its feet, and bringing in the ball that it has met."""
        landing = self.flight.landing - _TOUCHING_DOWN if self.airborne else 0.0
        return self.time > max(self.contact, landing) and not self.move.goes_down

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time += dt
        self.centre, frame = _pose(pose, planted, *self._edited, self.time)
        self.airborne = self.move.airborne[frame]

    def poses(self, times: Floats) -> Floats:
        """The bodies (n, 22, 7) at `times` on this save's clock."""
        return _poses(*self._edited, times)

    def _meeting_the_flight(self, zone: zones.Zone, moved: Vec) -> Curves:
        """Root curves that run into the new parabola at the take-off, and out of it at the landing."""
        curves, (take_off, landing, start, velocity), old = self.curves, self.flight, zone["velocity"]
        push = np.subtract(velocity, curves.clock[1, SLOPE_IN] * old)
        slide = np.subtract(velocity, curves.clock[3, SLOPE_IN] * old)
        landed = np.add(start, np.multiply(velocity, landing - take_off))
        landed -= self.move.centres[self.move.frame(self.move.landing)]
        x, z = (
            np.array(
                [
                    (0.0, 0.0, 0.0, 0.0),
                    (take_off, start[axis] - zone["start"][axis], push[axis], push[axis]),
                    (landing, landed[axis], slide[axis], slide[axis]),
                    (landing + _SLIDE, landed[axis] + 0.4 * _SLIDE * slide[axis], 0.0, 0.0),
                ]
            )
            for axis in (0, 2)
        )
        dip = max(take_off - 0.35, 0.0)
        y = np.array([(dip, 0.0, 0.0, 0.0), (take_off, moved[1], push[1], push[1]), (landing, 0.0, 0.0, 0.0)])
        return curves._replace(x=x, y=y, z=z)


def _keys(*points: tuple[float, float], first_slope: float = 0.0) -> Floats:
    keys = np.array([(time, value, 0.0, 0.0) for time, value in points])
    smooth_tangents(keys)
    keys[0, SLOPE_IN:] = first_slope
    if first_slope:
        keys[-1, SLOPE_IN:] = 1.0
    return keys


@kernel
def _poses(
    reference: _Reference,
    curves: Curves,
    flight: Flight,
    leaves: tuple[float, float],
    ball_side: int,
    place: Place,
    times: Floats,
) -> Floats:
    poses, planted = np.empty((len(times), h.BODY, 7)), np.empty(2, dtype=np.bool_)
    for index in range(len(times)):
        _pose(poses[index], planted, reference, curves, flight, leaves, ball_side, place, times[index])
    return poses


@kernel
def _pose(
    pose: Floats,
    planted: Bools,
    reference: _Reference,
    curves: Curves,
    flight: Flight,
    leaves: tuple[float, float],
    ball_side: int,
    place: Place,
    time: float,
) -> tuple[Vec, int]:
    translations, rotations, contacts, centres, fps = reference
    clock = value_at(curves.clock, time)
    sample(pose, planted, translations, rotations, contacts, clock * fps)
    a, b, share = neighbours(clock * fps, len(centres))
    before = vec.lerp(vec.at(centres, a), vec.at(centres, b), share)
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])

    moved = value_at(curves.x, time), value_at(curves.y, time), value_at(curves.z, time)
    centre, air = vec.add(before, moved), time - flight.take_off
    if flight.take_off < time < flight.landing:
        centre = vec.step(vec.step(flight.start, flight.velocity, air), vec.Y, -0.5 * GRAVITY * air * air)
    turn, hips = quat.about(vec.Z, value_at(curves.angle, time)), body.position(pose, h.HIPS)
    body.turn(pose, h.HIPS, turn)
    body.shift(pose, vec.sub(vec.add(centre, quat.rotate(turn, vec.sub(hips, before))), hips))

    for side in range(2):
        # A foot that is still to push keeps its height and its angle, whatever the body above it does.
        standing = 1.0 - vec.smoothstep((clock - leaves[side]) / _LIFTING)
        stride = value_at(curves.stride, time) if side == ball_side else moved[0]
        carried = body.position(pose, h.TOE[side])
        if standing > 0.0:
            body.orient(
                pose, h.FOOT[side], quat.slerp(body.rotation(pose, h.FOOT[side]), feet[side], standing)
            )
            place_toe(pose, side, vec.lerp(carried, vec.add(toes[side], (stride, 0.0, moved[2])), standing))
        elif leaves[side] < 0.0 and side == ball_side:
            place_toe(
                pose,
                side,
                vec.step(carried, vec.X, stride * (1.0 - vec.smoothstep(pose[h.TOE[side], 5] / 0.3))),
            )
    facing.move(pose, place)
    return facing.to_world(place, centre), b if share > 0.5 else a
