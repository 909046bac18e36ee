"""Standing and stepping, by feedback on the capture point.

The capture point runs away from the centre of pressure. So pressure steers it while it is over the feet,
and a step has to catch it when it is not.
"""

import math

import numpy as np

from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import MARGIN, BalanceState, Posture
from cleansheet.control.controller import TICK
from cleansheet.control.routine import present_targets
from cleansheet.control.step_placement import Footprint, Pair
from cleansheet.control.swing import Swing
from cleansheet.control.whole_body import SERVOED, WholeBody
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.simulation import Simulation

# The figures of a step are a fit to random errands and shoves.
_ON_MARK = 0.02  # m: a foot that is this near its mark is left there
_QUICK_SWING, _SWING_PER_METRE, _PAUSE = 0.168, 0.1, 0.03  # s
_RESCUE = 0.18  # s that a foot takes to catch him
_THROWN = 0.5  # the cost of each metre that the capture point is then from the standing foot, beside a miss
_COMMITTED = 0.092  # s before it lands, after which a step is not changed
_STEERING = 6.0  # how far beyond the capture point the pressure goes, per metre of its error
_OVERSTEP = 1.3  # how much further than the capture point a rescuing foot goes
_SLACK = 0.02  # m ahead or behind that the capture point may stray before a step is changed
_LATEST = 0.78  # the share of the way to the landing foot that the capture point may have gone
_ARRIVAL = 0.74  # and the share that it is meant to have gone, after the last step
_INSIDE = 0.053  # m inside a standing or a landing foot that it is kept
_READY = 0.017  # m to the side of where a step should start, within which the foot lifts
_ALONG = 1.7  # times as far ahead or behind, which the length of a sole makes up for
_IMPATIENCE = 0.06  # m/s at which that allowance grows while he waits
_EASY_REACH, _STOOP = 0.57, 0.35  # m from his weight to a foot, and m that he sinks for each metre more
_RISE, _RISE_RATES, _MOST_LIFT = 0.75, (6.0, 16.0), 0.6 * GRAVITY  # m/s, 1/s for height and speed, m/s²
_RAISED, _SOONER = 0.06, 0.6  # m that a foot may be up already, and the share of a rescue that this saves
_GIVING = 5.3  # m/s² at which he sinks until it is down, or the other leg would tip him further
_LEAD = 0.25  # rad by which the hips lead the feet in a turn
_EASING, _TURNING = 0.08, 0.15  # the shares of the way to a new posture, and heading, that he goes in a tick


class Gait(BalanceState):
    """The legs of one simulation. A tick in which nobody asks them to `act` makes them start afresh."""

    def __init__(self, sim: Simulation, model: Simulation) -> None:
        super().__init__(sim, model)
        self.swing: Swing | None = None
        self._solver, self._pace = WholeBody(sim), math.sqrt(sim.body.size)
        self._acted, self._landed, self._waited, self._last_side = -math.inf, 0.0, 0.0, -1
        self._angles, self._heading, self._pitch = self.stance.angles, 0.0, 0.0

    def sense(self) -> "Gait":
        if self.sim.time != self.time:
            self.update()
            self.swing = None if self.time - self._acted > 1.5 * TICK else self.swing
        return self

    def act(self, posture: Posture, marks: Pair | None, *, walk: bool = True, sway: float = 0.0) -> Floats:
        """A tick's servo targets. He faces as `marks` do, and steps toward them if he may `walk`."""
        if self.sense().time - self._acted > 1.5 * TICK:
            self._angles, self._pitch = present_targets(self.sim), Posture.of(self.sim).pitch
            self._heading, self._landed, self._waited, self._last_side = self.heading, self.time, 0.0, -1
        self._acted = self.time
        if self.swing and self.swing.has_landed(self):
            self._landed, self._last_side, self.swing = self.time, self.swing.side, None
        pressure = 0j if self.swing else self._stand(marks, walk, sway)
        aims, feet = [self.planted(0), self.planted(1)], list(self.feet)
        if self.swing:
            pressure, self._waited = self._steer(self.swing), 0.0
            aims[self.swing.side], feet[self.swing.side] = self.swing.advance(), self.swing.end

        facing = f.mean_heading(*feet)
        if marks:
            facing += f.within(f.turn_between(facing, marks[0].heading), _LEAD)
        turn = _TURNING * f.turn_between(self._heading, facing)
        self._heading += turn
        self._pitch += _EASING * (posture.pitch - self._pitch)
        self._angles = self._angles + _EASING * (posture.angles - self._angles)

        reach = max([abs(foot.middle - self.centre) for foot in (*self.feet, *feet)])
        height = posture.height - _STOOP * max(reach - _EASY_REACH * self.stride.size, 0.0)
        climb = f.within(_RISE_RATES[0] * (height - self.height), _RISE)
        lift = f.within(_RISE_RATES[1] * (climb - self.climb), _MOST_LIFT)
        if self.overbalance > MARGIN and not all(self.grounded):
            lift = min(lift, -_GIVING)
        push = (self.centre - pressure) * self.rate**2 * (1.0 + lift / GRAVITY)
        centre, hips = (push.imag, lift, push.real), (self._heading, self._pitch, turn / TICK)
        return self._solver.targets(centre, hips, np.array(aims), self._angles, servoed=SERVOED)

    def _stand(self, marks: Pair | None, walk: bool, sway: float) -> complex:
        """The centre of pressure on two feet. It starts a step when one is due."""
        wanted = 0.5 * (self.pads[0][0] + self.pads[1][0]) + self.ahead * complex(self.weight, sway)
        rested = self.time - self._landed > _PAUSE - 0.5 * TICK
        if self.overbalance > MARGIN and any(self.grounded):
            caught_in_mid_step = self._last_side < 0 and not all(self.grounded)
            if (rested or caught_in_mid_step) and self.upright:
                self.swing = min((self._rescue(side, marks) for side in (0, 1)), key=lambda pair: pair[0])[1]
        elif marks and walk and self.risen and (swing := self._next_step(marks)):
            stand, inward = self.pads[1 - swing.side][0], 1j * self.ahead * h.OUTWARD[swing.side]
            wanted = stand + (swing.capture - stand) * math.exp(-self.rate * swing.duration)
            wanted = self.on_both(wanted + inward * max(_INSIDE - ((wanted - stand) / inward).real, 0.0))
            error, ready = (self.capture - wanted) / inward, _READY + _IMPATIENCE * self._waited
            self._waited += TICK
            placed = -2.0 * ready < error.real < ready and abs(error.imag) < _ALONG * ready
            if rested and placed and all(self.grounded):
                self.swing = swing
        return self.on_both(self.capture + _STEERING * (self.capture - wanted))

    def _next_step(self, marks: Pair) -> Swing | None:
        steps = [self.stride.toward(side, self.feet[1 - side], marks) for side in (0, 1)]
        gains = [self.stride.apart(foot, step) for foot, step in zip(self.feet, steps, strict=True)]
        if max(gains) < _ON_MARK:
            return None
        side = int(gains[1] > gains[0])
        if side == self._last_side and gains[1 - side] > _ON_MARK:
            side = 1 - side
        # The capture point is planned backward from a few steps ahead, or from the last.
        path = [self.feet[1 - side], steps[side]]
        for mover in (1 - side, side):
            step = self.stride.toward(mover, path[-1], marks)
            if self.stride.apart(step, path[-2]) < _ON_MARK:
                break
            path.append(step)
        duration = self._pace * (_QUICK_SWING + _SWING_PER_METRE * gains[side])
        capture = path[-2].middle + _ARRIVAL * (path[-1].middle - path[-2].middle)
        for step in path[-2:0:-1]:
            capture = step.middle + (capture - step.middle) * math.exp(-self.rate * (duration + _PAUSE))
        span = path[1].middle - path[0].middle
        early = max(((capture - path[0].middle) / span).real - _LATEST, 0.0)
        return Swing(self, side, steps[side], capture - early * span, duration)

    def _rescue(self, side: int, marks: Pair | None) -> tuple[float, Swing]:
        """How badly a quick step with one foot would catch the capture point, and the step."""
        raised = vec.clamp(min(self.lifts[side]) / _RAISED, 0.0, 1.0)
        duration, other = self._pace * _RESCUE * (1.0 - _SOONER * raised), self.feet[1 - side]
        pressure = self.on_one(1 - side, self.capture)
        away = pressure + (self.capture - pressure) * math.exp(self.rate * duration) - other.middle
        heading = self.stride.toward(side, other, marks).heading if marks else other.heading
        step = self.stride.within_reach(side, other, Footprint(other.middle + _OVERSTEP * away, heading))
        span = step.middle - other.middle
        miss, travel = (
            abs(away - f.share_along(0j, span, away) * span),
            abs(step.middle - self.feet[side].middle),
        )
        cost = miss + 0.1 * travel + _THROWN * abs(away) + 0.05 * (side == self._last_side)
        cost += not self.grounded[1 - side]
        return cost, Swing(self, side, step, other.middle + span / _OVERSTEP, duration)

    def _steer(self, swing: Swing) -> complex:
        """The centre of pressure on one foot. What that cannot correct moves the end of the step."""
        stand, left = 1 - swing.side, swing.duration - swing.elapsed
        growth = math.exp(self.rate * max(left, _COMMITTED))
        pressure = self.on_one(stand, (self.capture * growth - swing.capture) / (growth - 1.0))
        if left > _COMMITTED:
            capture, out = pressure + (self.capture - pressure) * growth, h.OUTWARD[swing.side]
            ahead = f.direction(f.mean_heading(self.feet[stand], swing.aim))
            early = ((capture - swing.capture) / ahead).real
            outside = max(out * ((capture - swing.aim.middle) / ahead).imag + _INSIDE, 0.0)
            shift = _OVERSTEP * ahead * complex(early - f.within(early, _SLACK), out * outside)
            step = Footprint(swing.aim.middle + shift, swing.aim.heading)
            swing.end = self.stride.within_reach(swing.side, self.feet[stand], step)
        return pressure
