"""What a body senses of its own balance: where its feet and its capture point are.

The capture point is where he would have to stand to come to rest: the centre of mass, plus its velocity
over the pendulum's rate. Points on the ground are complex numbers, as in `step_placement`.
"""

import cmath
import math
from dataclasses import dataclass
from typing import TypeVar

from cleansheet.control import step_placement as f
from cleansheet.control.step_placement import Footprint, Pair, Stride
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.body import READINGS
from cleansheet.physics.joints import NAMES, SIDES
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis.facing import wrapped

MARGIN = 0.02  # m of overbalance that the edges of the soles can still take back

_SOLE = (0.11, 0.022)  # m from its middle, forward and across, within which he puts the pressure. A fit.
_RISEN, _UPRIGHT = 0.86, 0.74  # shares of his stance's height, under which he cannot walk, and cannot step
_HOP = 0.3  # m, the most that both feet may be off the ground
_DOWN, _TIPTOE = 0.012, 0.018  # m: a toe or heel under the one is down, and a heel over the other is raised
_RAISED, _STAMPING = 0.03, (40.0, 1.5)  # m from which a foot is stamped down; 1/s, and the most in m/s
_SHORTEST = 0.3  # m, the least length of the pendulum
_TOES, _HEELS = (tuple(READINGS.index(f"{side}_{part}") for side in SIDES) for part in ("toe", "heel"))
_ANKLES = [NAMES.index(f"{side}_ankle_flexion") for side in SIDES]
_HIPS_LEFT, _HIPS_FORWARD = READINGS.index("hips_left"), READINGS.index("hips_forward")
_CENTRE = READINGS.index("centre_of_mass")

_Kind = TypeVar("_Kind")
_Two = tuple[_Kind, _Kind]
_Spot = tuple[complex, float]
_Weight = tuple[complex, float, complex, float, float, complex, float]


@dataclass(frozen=True, eq=False, kw_only=True)
class Posture:
    """How he carries himself."""

    angles: Floats
    height: float
    """Of the centre of mass."""
    pitch: float
    """Of the hips, forward."""

    @classmethod
    def of(cls, sim: Simulation) -> "Posture":
        pitch = -math.asin(min(max(sim.readings[_HIPS_FORWARD, 1], -1.0), 1.0))
        return cls(angles=sim.angles.copy(), height=float(sim.centre[1]), pitch=pitch)


class BalanceState:
    """The balance of one simulation, whose usual stance is that of `model`: at the origin, facing +Z."""

    lifts: _Two[tuple[float, float]]
    """Of each foot's toe and heel."""
    pads: _Two[_Spot]
    """The middle of what each foot has on the ground, and half its length."""

    def __init__(self, sim: Simulation, model: Simulation) -> None:
        toe, heel = (complex(*model.readings[part[0], ::-2]) for part in (_TOES, _HEELS))
        self.sim, self.stance = sim, Posture.of(model)
        self.stride = Stride(
            size=sim.body.size,
            left_mark=0.5 * (toe + heel),
            left_toe=0.5 * (toe - heel),
            toe_height=float(model.readings[_TOES[0], 1]),
        )
        self.weight = (complex(*model.centre[::-2]) - self.stride.left_mark).real
        """How far ahead of the middle of his soles he usually has his weight."""
        self._sole = _SOLE[0] * sim.body.size, _SOLE[1] * sim.body.size
        self._links = sim.model.body(h.ROLES[h.FOOT[0]]).id, sim.model.body(h.ROLES[h.FOOT[1]]).id
        self._sizes = self.stride.toe_height, abs(self.stride.left_toe), self.stride.splay(0), *self._sole
        self.time = -math.inf

    def update(self) -> None:
        self.time, sim = self.sim.time, self.sim
        weight, self.lifts, self.toes, (left, right), self.pads, self.ahead, outside = _sense(
            sim.readings, sim.velocity, sim.frames, self._links, self._sizes
        )
        self.centre, self.height, self.velocity, self.climb, self.rate, self.capture, self.heading = weight
        self.feet = Footprint._make(left), Footprint._make(right)
        lowest = min(self.lifts[0]), min(self.lifts[1])
        self.grounded = lowest[0] < _DOWN, lowest[1] < _DOWN
        self.risen = self.height > _RISEN * self.stance.height
        self.upright = self.height > _UPRIGHT * self.stance.height and min(lowest) < _HOP
        self.overbalance = outside / self.stride.size
        """How far the capture point is outside the feet, in metres for the standard body."""

    def off(self, marks: Pair) -> float:
        """How far the worse foot is from its mark."""
        return max(self.stride.apart(foot, mark) for foot, mark in zip(self.feet, marks, strict=True))

    def on_one(self, side: int, point: complex) -> complex:
        """The nearest place to `point` at which one foot can put the pressure."""
        middle, length = self.pads[side]
        ahead = f.direction(self.feet[side].heading + self.stride.splay(side))
        return middle + ahead * f.clamp((point - middle) / ahead, length, self._sole[1])

    def on_both(self, point: complex) -> complex:
        """And both feet, nearly."""
        (start, first), (end, second) = self.pads
        return _on_both(point, start, first, end, second, self.ahead, self._sole[1])

    def brace(self, rate: float, most: float, holding: float, spin: complex = 0j) -> tuple[complex, float]:
        """The level and the upward acceleration with which both feet stop him and his `spin`.

        His height is on a spring of that `rate`, which gives at `most` so many m/s². The pressure goes
        `holding` metres beyond the capture point for each metre of its error.
        """
        lift = vec.clamp(
            rate * (rate * (self.stance.height - self.height) - 2.0 * self.climb), -0.5 * GRAVITY, most
        )
        middle = 0.5 * (self.feet[0].middle + self.feet[1].middle) + self.weight * self.ahead
        capture = self.capture + spin / self.rate
        return self.push_from(self.on_both(capture + holding * (capture - middle)), lift), lift

    def push_from(self, pressure: complex, lift: float) -> complex:
        """The level acceleration that goes with a `lift`, when the `pressure` is there."""
        return (self.centre - pressure) * (GRAVITY + lift) / self.height

    def stance_under(self, centre: complex, heading: float) -> complex:
        """The place of the stance that has his weight at `centre`."""
        return centre - (self.stride.left_mark.real + self.weight) * f.direction(heading)

    def planted(self, side: int, pitch: float = 0.0) -> list[Vec]:
        """The aims of a foot that stays where it is, and is put down if it is up."""
        toe, heading = self.toes[side], self.feet[side].heading + self.stride.splay(side)
        up = max(self.lifts[side][0] - _RAISED, 0.0)
        stamp = 0.0, -min(_STAMPING[0] * up, _STAMPING[1]), 0.0
        return [(toe.imag, self.stride.toe_height + up, toe.real), stamp, ZERO, (heading, pitch, 1.0)]

    def shin(self, side: int) -> float:
        """How far it leans toward its toe, in radians."""
        toe, heel = self.lifts[side]
        sole = math.asin(f.within(0.5 * (heel - toe) / abs(self.stride.left_toe), 1.0))
        return sole + float(self.sim.angles[_ANKLES[side]])


@kernel
def _sense(
    readings: Floats, velocity: Floats, frames: Floats, links: tuple[int, int], sizes: tuple[float, ...]
) -> tuple[_Weight, _Two[tuple[float, float]], _Two[complex], _Two[_Spot], _Two[_Spot], complex, float]:
    centre, height = _ground(readings[_CENTRE]), readings[_CENTRE, 1]
    rate = math.sqrt(GRAVITY / max(height, _SHORTEST))
    capture, heading = centre + _ground(velocity) / rate, cmath.phase(-1j * _ground(readings[_HIPS_LEFT]))
    left, right = _foot(readings, frames[links[0]], 0, sizes), _foot(readings, frames[links[1]], 1, sizes)
    ahead = cmath.rect(1.0, left[2][1] + 0.5 * wrapped(right[2][1] - left[2][1]))
    (start, first), (end, second) = pads = left[3], right[3]
    outside = abs(capture - _on_both(capture, start, first, end, second, ahead, sizes[4]))
    weight = centre, height, _ground(velocity), velocity[1], rate, capture, heading
    return weight, (left[0], right[0]), (left[1], right[1]), (left[2], right[2]), pads, ahead, outside


@kernel
def _foot(
    readings: Floats, frame: Floats, side: int, sizes: tuple[float, ...]
) -> tuple[tuple[float, float], complex, _Spot, _Spot]:
    """Its lifts, its toe, its footprint and its pad."""
    floor, half, splay, sole, _ = sizes
    toe, own = _ground(readings[_TOES[side]]), math.atan2(-frame[6], frame[0])
    lifts, middle = (
        (readings[_TOES[side], 1] - floor, readings[_HEELS[side], 1] - floor),
        toe - cmath.rect(half, own),
    )
    pad = (toe, 0.0) if lifts[1] - lifts[0] > _TIPTOE else (middle, sole)
    return lifts, toe, (middle, own - h.OUTWARD[side] * splay), pad


@kernel
def _on_both(
    point: complex, start: complex, first: float, end: complex, second: float, ahead: complex, width: float
) -> complex:
    """Their support is a sole swept along a segment: project onto each in turn."""
    spot = offset = 0j
    for _ in range(3):
        share = f.share_along(start, end, point - offset)
        spot, length = start + share * (end - start), first + share * (second - first)
        offset = ahead * f.clamp((point - spot) / ahead, length, width)
    return spot + offset


@kernel
def _ground(point: Floats) -> complex:
    return complex(point[2], point[0])
