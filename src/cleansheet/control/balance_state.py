"""What a body senses of its own balance: where its feet and its capture point are.

The capture point is where he would have to stand to come to rest: the centre of mass, plus its velocity
over the pendulum's rate. Points on the ground are complex numbers, as in `step_placement`.
"""

import cmath
import math
from dataclasses import dataclass

from cleansheet.control import step_placement as f
from cleansheet.control.step_placement import Footprint, Pair, Stride
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.body import READINGS
from cleansheet.physics.joints import NAMES, SIDES
from cleansheet.physics.simulation import Simulation

MARGIN = 0.02  # m of overbalance that the edges of the soles can still take back

_SOLE = (0.085, 0.022)  # m from its middle, forward and across, within which he puts the pressure
_RISEN, _UPRIGHT = 0.86, 0.74  # shares of his stance's height, under which he cannot walk, and cannot step
_HOP = 0.3  # m, the most that both feet may be off the ground
_DOWN, _TIPTOE = 0.012, 0.018  # m: a toe or heel under the one is down, and a heel over the other is raised
_RAISED, _STAMPING = 0.03, (40.0, 1.5)  # m from which a foot is stamped down; 1/s, and the most in m/s
_SHORTEST = 0.3  # m, the least length of the pendulum
_TOES, _HEELS = ([READINGS.index(f"{side}_{part}") for side in SIDES] for part in ("toe", "heel"))
_ANKLES = [NAMES.index(f"{side}_ankle_flexion") for side in SIDES]
_HIPS_LEFT, _HIPS_FORWARD = READINGS.index("hips_left"), READINGS.index("hips_forward")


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

    def __init__(self, sim: Simulation, model: Simulation) -> None:
        toe, heel = (_ground(model.readings[part[0]].tolist()) for part in (_TOES, _HEELS))
        self.sim, self.stance = sim, Posture.of(model)
        self.stride = Stride(
            size=sim.body.size,
            left_mark=0.5 * (toe + heel),
            left_toe=0.5 * (toe - heel),
            toe_height=float(model.readings[_TOES[0], 1]),
        )
        self.weight = (_ground(model.centre.tolist()) - self.stride.left_mark).real
        """How far ahead of the middle of his soles he usually has his weight."""
        self._sole = _SOLE[0] * sim.body.size, _SOLE[1] * sim.body.size
        self._links = [sim.model.body(h.ROLES[foot]).id for foot in h.FOOT]
        self.time = -math.inf

    def update(self) -> None:
        """This costs nothing the second time in a tick."""
        if (time := self.sim.time) == self.time:
            return
        self.time, readings, floor = time, self.sim.readings.tolist(), self.stride.toe_height
        centre, velocity = self.sim.centre.tolist(), self.sim.velocity.tolist()
        self.centre, self.height = _ground(centre), centre[1]
        self.velocity, self.climb = _ground(velocity), velocity[1]
        self.rate = math.sqrt(GRAVITY / max(self.height, _SHORTEST))
        self.capture = self.centre + self.velocity / self.rate
        self.heading = cmath.phase(-1j * _ground(readings[_HIPS_LEFT]))
        self.toes = [_ground(readings[toe]) for toe in _TOES]
        self.lifts = [(readings[_TOES[i]][1] - floor, readings[_HEELS[i]][1] - floor) for i in (0, 1)]
        """Of each foot's toe and heel."""
        self.feet = self._footprint(0), self._footprint(1)
        self.ahead = f.direction(f.mean_heading(*self.feet))
        self.pads = [self._pad(0), self._pad(1)]
        """The middle of what each foot has on the ground, and half its length."""
        self.grounded = [min(lifts) < _DOWN for lifts in self.lifts]
        self.risen = self.height > _RISEN * self.stance.height
        self.upright = self.height > _UPRIGHT * self.stance.height and min(map(min, self.lifts)) < _HOP
        self.overbalance = abs(self.capture - self.on_both(self.capture)) / self.stride.size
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
        """And both feet, nearly. Their support is a sole swept along a segment: project onto each in turn."""
        (start, first), (end, second) = self.pads
        offset = 0j
        for _ in range(3):
            share = f.share_along(start, end, point - offset)
            spot, length = start + share * (end - start), first + share * (second - first)
            offset = self.ahead * f.clamp((point - spot) / self.ahead, length, self._sole[1])
        return spot + offset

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

    def _footprint(self, side: int) -> Footprint:
        frame = self.sim.data.xmat[self._links[side]]
        own = math.atan2(-frame[6], frame[0])
        middle = self.toes[side] - abs(self.stride.left_toe) * f.direction(own)
        return Footprint(middle, own - self.stride.splay(side))

    def _pad(self, side: int) -> tuple[complex, float]:
        toe, heel = self.lifts[side]
        return (self.toes[side], 0.0) if heel - toe > _TIPTOE else (self.feet[side].middle, self._sole[0])


def _ground(point: list[float]) -> complex:
    return complex(point[2], point[0])
