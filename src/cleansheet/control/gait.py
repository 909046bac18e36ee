"""Standing and stepping, by feedback on the capture point.

The capture point is where he would have to stand to come to rest: the centre of mass, plus its velocity
over the pendulum's rate (Hof et al. 2005). It runs away from the centre of pressure, so pressure steers
it while it is over the feet, and a step has to catch it when it is not.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from cleansheet.control import footprints as f
from cleansheet.control.controller import TICK
from cleansheet.control.footprints import Footprint, Pair, Stride
from cleansheet.control.whole_body import WholeBody
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS
from cleansheet.physics.simulation import Simulation

ON_MARK = 0.02  # m: a foot that is this near its mark is left there

_SOLE = (0.085, 0.022)  # m from its middle, forward and across, within which he puts the pressure
_QUICK_SWING, _SWING_PER_METRE, _PAUSE = 0.18, 0.19, 0.03  # s
_OVERSTEP = 1.2  # how much further than the capture point a rescuing foot goes
MARGIN = 0.02  # m of overbalance that the edges of the soles can still take back
_SLACK = 0.017  # m ahead or behind that the capture point may stray before a step is changed
_LATEST = 0.77  # the share of the way to the landing foot that the capture point may have gone
_TOE_DIP = 0.07  # rad
_LIFT = 0.065  # m
_STEERING = 5.0  # how far beyond the capture point the pressure goes, per metre of its error
_READY = 0.012  # m from where a step should start, within which the foot lifts
_ALONG = 4.0  # times as far ahead or behind, which the length of a sole makes up for
_INSIDE = 0.075  # m inside the standing foot that the capture point is, at least, as a step starts
_IMPATIENCE = 0.08  # m/s at which that allowance grows while he waits
_STOOP = 0.35  # m that he sinks for each metre that a foot is beyond easy reach
_EASY_REACH = 0.57  # m from his weight
_LEAD = 0.25  # rad
_RISE = 0.75  # m/s
_LOW = 0.86  # the share of his stance's height under which he rises before he walks
_CROUCH = 0.74  # and under which he is no longer on his feet
_HOP = 0.3  # m, the most that both feet may be off the ground
_DOWN = 0.012  # m, the height under which a toe or heel is on the ground
_EASING = 0.08  # the share of the way to a new posture that he goes in a tick
_TOES, _HEELS = ([READINGS.index(f"{side}_{part}") for side in joints.SIDES] for part in ("toe", "heel"))
_HIPS_LEFT, _HIPS_FORWARD = READINGS.index("hips_left"), READINGS.index("hips_forward")
_SERVOED = np.array(
    [hinge.joint == h.HEAD or h.SHOULDER[0] <= hinge.joint < h.THIGH[0] for hinge in joints.HINGES]
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Posture:
    """How he carries himself."""

    angles: Floats
    height: float
    """Of the centre of mass."""
    pitch: float
    """Of the hips, forward."""


@dataclass(eq=False)
class _Swing:
    side: int
    start: Footprint
    aim: Footprint
    """Where he meant to put the foot."""
    end: Footprint
    """Where it has to go."""
    capture: complex
    """Where the capture point should be when it lands."""
    duration: float
    toe: tuple[complex, complex]
    """The place and velocity that the toe is being led through."""
    height: float
    pitch: float
    elapsed: float = 0.0


class Gait:
    """The legs of one simulation, whose usual stance is that of `model`: at the origin, facing +Z."""

    def __init__(self, sim: Simulation, model: Simulation) -> None:
        self.sim, self._solver, size = sim, WholeBody(sim), sim.body.size
        toe, heel = (_ground(model.readings[part[0]].tolist()) for part in (_TOES, _HEELS))
        self._splay, self._half_foot = cmath.phase(toe - heel), 0.5 * abs(toe - heel)
        self._toe_height = float(model.readings[_TOES[0], 1])
        self._weight = (_ground(model.centre.tolist()) - 0.5 * (toe + heel)).real
        self._sole, self._pace = (_SOLE[0] * size, _SOLE[1] * size), math.sqrt(size)
        self._links = [sim.model.body(h.ROLES[foot]).id for foot in h.FOOT]
        self._frames = sim.data.xmat
        self.stride = Stride(size, 0.5 * (toe + heel))
        self.stance = Posture(
            angles=model.angles.copy(),
            height=float(model.centre[1]),
            pitch=-math.asin(model.readings[_HIPS_FORWARD, 1]),
        )
        self.swing: _Swing | None = None
        self._sensed = self._acted = -math.inf
        self._landed, self._waited, self._last_side = 0.0, 0.0, -1
        self._angles, self._heading, self._pitch = self.stance.angles, 0.0, 0.0
        self.sense()

    def sense(self) -> "Gait":
        """Bring what it knows of the body up to date. This costs nothing the second time in a tick."""
        time = self.sim.time
        if time == self._sensed:
            return self
        if time - self._acted > 1.5 * TICK:
            self.swing = None
        self._sensed, readings = time, self.sim.readings.tolist()
        centre, velocity = self.sim.centre.tolist(), self.sim.velocity.tolist()
        self.centre, self.height, self.climb = _ground(centre), centre[1], velocity[1]
        self.velocity = _ground(velocity)
        self._rate = math.sqrt(GRAVITY / max(self.height, 0.3))
        self.capture = self.centre + self.velocity / self._rate
        self.heading = cmath.phase(-1j * _ground(readings[_HIPS_LEFT]))
        self._toes = [_ground(readings[toe]) for toe in _TOES]
        self._lifts = [
            (readings[t][1] - self._toe_height, readings[e][1] - self._toe_height)
            for t, e in zip(_TOES, _HEELS, strict=True)
        ]
        self.feet = self._footprint(0), self._footprint(1)
        self.grounded = [min(lifts) < _DOWN for lifts in self._lifts]
        self.risen = self.height > _LOW * self.stance.height
        self.upright = self.height > _CROUCH * self.stance.height and min(map(min, self._lifts)) < _HOP
        self.overbalance = abs(self.capture - self._supported(self.capture, (0, 1))) / self.stride.size
        """How far the capture point is outside the feet, in metres for the standard body."""
        return self

    def off(self, marks: Pair) -> float:
        """How far the worse foot is from its mark."""
        return max(self.stride.apart(foot, mark) for foot, mark in zip(self.feet, marks, strict=True))

    def act(self, posture: Posture, marks: Pair | None, *, walk: bool = True, sway: float = 0.0) -> Floats:
        """A tick's servo targets. He faces as `marks` do, and steps toward them if he may `walk`."""
        time = self.sense()._sensed
        if time - self._acted > 1.5 * TICK:
            self._angles = np.clip(self.sim.targets, self.sim.angles - 0.1, self.sim.angles + 0.1)
            self._heading, self._landed, self._last_side = self.heading, time, -1
            self._pitch = -math.asin(self.sim.readings[_HIPS_FORWARD, 1])
        self._acted = time
        if self.swing and self._has_landed(self.swing):
            self._landed, self._last_side, self.swing = time, self.swing.side, None
        pressure = 0j if self.swing else self._stand(marks, walk, sway)
        aims = [self._planted(0), self._planted(1)]
        facing = f.mean_heading(*self.feet)
        if self.swing:
            pressure, self._waited = self._steer(self.swing), 0.0
            aims[self.swing.side] = self._swinging(self.swing)
            facing = f.mean_heading(self.feet[1 - self.swing.side], self.swing.end)
        if marks:  # The hips lead a turn.
            facing += min(max(f.turn_between(facing, marks[0].heading), -_LEAD), _LEAD)
        turn = 0.15 * f.turn_between(self._heading, facing)
        self._heading += turn
        self._pitch += _EASING * (posture.pitch - self._pitch)
        self._angles = self._angles + _EASING * (posture.angles - self._angles)
        spots = [foot.middle for foot in self.feet] + ([self.swing.end.middle] if self.swing else [])
        reach = max(abs(spot - self.centre) for spot in spots) - _EASY_REACH * self.stride.size
        height = posture.height - _STOOP * max(reach, 0.0)
        climb = min(max(6.0 * (height - self.height), -_RISE), _RISE)
        lift = min(
            max(16.0 * (climb - self.climb), -0.6 * GRAVITY), 0.6 * GRAVITY if self.climb > 0 else GRAVITY
        )
        push = (self.centre - pressure) * (GRAVITY + lift) / max(self.height, 0.3)
        targets = self._solver.targets(
            (push.imag, lift, push.real),
            (self._heading, self._pitch, turn / TICK),
            np.array(aims),
            np.where(_SERVOED, self.sim.angles, self._angles),
        )
        # The arms and the head are left to their servos, so that others may aim them.
        return np.where(_SERVOED, self._angles, targets)

    def _footprint(self, side: int) -> Footprint:
        frame = self._frames[self._links[side]]
        own = math.atan2(-frame[6], frame[0])
        middle = self._toes[side] - self._half_foot * f.direction(own)
        return Footprint(middle, own - h.OUTWARD[side] * self._splay)

    def _pad(self, side: int) -> tuple[complex, float]:
        """The middle of what a foot has on the ground, and half its length."""
        toe, heel = self._lifts[side]
        if heel - toe > 1.5 * _DOWN:
            return self._toes[side], 0.0
        return self.feet[side].middle, self._sole[0]

    def _supported(self, point: complex, sides: tuple[int, int]) -> complex:
        """The nearest place to `point`, roughly, at which two feet (or one twice) can put the pressure."""
        (start, first), (end, second) = self._pad(sides[0]), self._pad(sides[1])
        ahead = f.direction(f.mean_heading(self.feet[sides[0]], self.feet[sides[1]]))
        if sides[0] == sides[1]:
            ahead *= f.direction(h.OUTWARD[sides[0]] * self._splay)
            return start + ahead * f.clamp((point - start) / ahead, first, self._sole[1])
        offset = 0j
        for _ in range(3):  # The support is a sole swept along a segment. Project onto each in turn.
            share = f.share_along(start, end, point - offset)
            spot = start + share * (end - start)
            offset = ahead * f.clamp((point - spot) / ahead, first + share * (second - first), self._sole[1])
        return spot + offset

    def _stand(self, marks: Pair | None, walk: bool, sway: float) -> complex:
        """The centre of pressure on two feet. It starts a step when one is due."""
        left, right = self._pad(0)[0], self._pad(1)[0]
        wanted = 0.5 * (left + right) + f.direction(f.mean_heading(*self.feet)) * complex(self._weight, sway)
        rested = self._sensed - self._landed > _PAUSE - 1e-6
        if self.overbalance > MARGIN and any(self.grounded):
            if rested and self.upright:
                self.swing = min((self._rescue(side, marks) for side in (0, 1)), key=lambda pair: pair[0])[1]
        elif marks and walk and self.risen and (swing := self._next_step(marks)):
            stand = (left, right)[1 - swing.side]
            wanted = stand + (swing.capture - stand) * math.exp(-self._rate * swing.duration)
            ahead = f.direction(f.mean_heading(*self.feet))
            inward = 1j * ahead * h.OUTWARD[swing.side]
            wanted += inward * max(_INSIDE - ((wanted - stand) / inward).real, 0.0)
            wanted = self._supported(wanted, (0, 1))
            error = (self.capture - wanted) / inward
            ready = _READY + _IMPATIENCE * self._waited
            self._waited += TICK
            if (
                rested
                and all(self.grounded)
                and -2.0 * ready < error.real < ready
                and abs(error.imag) < _ALONG * ready
            ):
                self.swing = swing
        return self._supported(self.capture + _STEERING * (self.capture - wanted), (0, 1))

    def _next_step(self, marks: Pair) -> _Swing | None:
        steps = [self.stride.toward(side, self.feet[1 - side], marks) for side in (0, 1)]
        gains = [self.stride.apart(foot, step) for foot, step in zip(self.feet, steps, strict=True)]
        if max(gains) < ON_MARK:
            return None
        side = int(gains[1] > gains[0])
        if side == self._last_side and gains[1 - side] > ON_MARK:
            side = 1 - side
        # The capture point is planned backward from a few steps ahead, or from the last.
        path = [self.feet[1 - side], steps[side]]
        for mover in (1 - side, side):
            step = self.stride.toward(mover, path[-1], marks)
            if self.stride.apart(step, path[-2]) < ON_MARK:
                break
            path.append(step)
        duration = self._pace * (_QUICK_SWING + _SWING_PER_METRE * gains[side])
        capture = 0.65 * path[-1].middle + 0.35 * path[-2].middle
        for step in path[-2:0:-1]:
            capture = step.middle + (capture - step.middle) * math.exp(-self._rate * (duration + _PAUSE))
        start, end = path[0].middle, path[1].middle
        along = ((capture - start) / (end - start)).real
        return self._lift(side, steps[side], capture - max(along - _LATEST, 0.0) * (end - start), duration)

    def _rescue(self, side: int, marks: Pair | None) -> tuple[float, _Swing]:
        """A quick step to catch the capture point, and how badly it would do."""
        duration, other = self._pace * _QUICK_SWING, self.feet[1 - side]
        pressure = self._supported(self.capture, (1 - side, 1 - side))
        capture = pressure + (self.capture - pressure) * math.exp(self._rate * duration)
        heading = self.stride.toward(side, other, marks).heading if marks else other.heading
        beyond = Footprint(other.middle + _OVERSTEP * (capture - other.middle), heading)
        step = self.stride.within_reach(side, other, beyond)
        miss = abs(
            capture
            - other.middle
            - f.share_along(other.middle, step.middle, capture) * (step.middle - other.middle)
        )
        cost = miss + 0.1 * abs(step.middle - self.feet[side].middle) + 0.05 * (side == self._last_side)
        return cost + (not self.grounded[1 - side]), self._lift(
            side, step, other.middle + (step.middle - other.middle) / _OVERSTEP, duration
        )

    def _lift(self, side: int, step: Footprint, capture: complex, duration: float) -> _Swing:
        toe, heel = self._lifts[side]
        pitch = math.asin(min(max(0.5 * (heel - toe) / self._half_foot, -1.0), 1.0))
        return _Swing(
            side, self.feet[side], step, step, capture, duration, (self._toes[side], 0j), toe, pitch
        )

    def _has_landed(self, swing: _Swing) -> bool:
        late = swing.elapsed - swing.duration
        return late > 0.1 or (late > -0.5 * TICK and self.grounded[swing.side])

    def _steer(self, swing: _Swing) -> complex:
        """The centre of pressure on one foot. What that cannot correct moves the end of the step."""
        stand, left = 1 - swing.side, max(swing.duration - swing.elapsed, 0.0)
        growth = math.exp(self._rate * max(left, 0.06))
        pressure = self._supported((self.capture * growth - swing.capture) / (growth - 1.0), (stand, stand))
        if left > 0.06:
            capture = pressure + (self.capture - pressure) * growth
            ahead = f.direction(f.mean_heading(self.feet[stand], swing.aim))
            error, room = (capture - swing.capture) / ahead, (swing.aim.middle - swing.capture) / ahead
            out = h.OUTWARD[swing.side]
            forward = error.real - f.clamp(error, _SLACK, 0.0).real
            outward = max(out * (error.imag - room.imag) + _INSIDE, 0.0)
            step = Footprint(
                swing.aim.middle + _OVERSTEP * ahead * complex(forward, out * outward), swing.aim.heading
            )
            swing.end = self.stride.within_reach(swing.side, self.feet[stand], step)
        return pressure

    def _planted(self, side: int) -> list[tuple[float, float, float]]:
        toe, heading = self._toes[side], self.feet[side].heading + h.OUTWARD[side] * self._splay
        height = self._toe_height + max(self._lifts[side][0] - 0.03, 0.0)
        return [(toe.imag, height, toe.real), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (heading, 0.0, 1.0)]

    def _swinging(self, swing: _Swing) -> list[tuple[float, float, float]]:
        """The aims of a foot in the air. It rises before it travels, and has stopped before it lands."""
        phase, splay = min(swing.elapsed / swing.duration, 1.0), h.OUTWARD[swing.side] * self._splay
        end = swing.end.middle + self._half_foot * f.direction(swing.end.heading + splay)
        (toe, velocity), left = swing.toe, 0.93 * swing.duration - swing.elapsed
        acceleration = 0j
        if left < 1.5 * TICK:
            toe, velocity = end, 0j
        elif swing.elapsed > 0.5 * TICK:  # The mean over this tick of the cubic that ends there at rest.
            gap = end - toe
            acceleration = 6.0 * gap / left**2 - 4.0 * velocity / left
            acceleration += 0.5 * TICK * (6.0 * velocity / left**2 - 12.0 * gap / left**3)
        swing.toe = toe + TICK * (velocity + 0.5 * TICK * acceleration), velocity + TICK * acceleration
        swing.elapsed += TICK
        lift = _LIFT * self.stride.size * min(0.55 + abs(swing.aim.middle - swing.start.middle), 1.0)
        rate, arc = math.pi / swing.duration, math.sin(math.pi * phase)
        height = self._toe_height + swing.height * (1.0 - phase) + lift * arc - 0.004 * phase
        climb = lift * rate * math.cos(math.pi * phase) * min(2.0 - 1.6 * phase, 1.0)
        eased = min(1.4 * phase, 1.0)
        heading = swing.start.heading + eased * f.turn_between(swing.start.heading, swing.end.heading)
        return [
            (toe.imag, height, toe.real),
            (velocity.imag, climb, velocity.real),
            (acceleration.imag, -lift * rate**2 * arc, acceleration.real),
            (heading + splay, swing.pitch * (1.0 - eased) + _TOE_DIP * math.sin(math.pi * eased), 0.0),
        ]


def _ground(point: list[float]) -> complex:
    return complex(point[2], point[0])
