"""The path of a foot through the air, to a place that may change on the way."""

import math

from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import BalanceState
from cleansheet.control.controller import TICK
from cleansheet.control.step_placement import Footprint
from cleansheet.geometry.vec import Vec

# All are a fit, for a foot that neither scuffs the turf nor lands on the move.
_LIFT = 0.087  # m
_SHORT_LIFT, _LONG_LIFT = 0.48, 0.85  # the shares of that for a step on the spot, and for the longest
_SQUARENESS = 2.3, 4.0  # the powers of the curves on which the foot goes up and comes down
_LEADING = 0.8  # the share of their acceleration that is asked for
_SLOWING, _SOFTLY = 0.62, 2.0  # the share of the step from which less of their speed is, and how much less
_STAMP = 0.003  # m under the ground that the toe is aimed, so that it does land
_TRAVEL, _TURN = 0.84, 0.7  # the shares of the step in which the foot has arrived, and has turned
_TOE_DIP = 0.135  # rad
_RUNNING = 2.3, 1.7  # as `_SQUARENESS`, for a running step
_EARLY_LIFT = 0.11  # how much higher its first half is than its second
_SETTLING = 0.04  # s before it lands by which it is over its place
_OVERDUE = 0.1  # s after which a foot that has not met the ground is stood on all the same


class Swing:
    """One step. `capture` is where the capture point should be when the foot lands on `aim`."""

    def __init__(
        self, poise: BalanceState, side: int, aim: Footprint, capture: complex, duration: float
    ) -> None:
        self.side, self.aim, self.capture, self.duration, self.elapsed = side, aim, capture, duration, 0.0
        self.end = aim
        """Where the foot has to go, as things stand."""
        self._stride, self._start = poise.stride, poise.feet[side]
        self._toe, self._velocity = poise.toes[side], 0j
        self._height, heel = poise.lifts[side]
        self._pitch = math.asin(min(max(0.5 * (heel - self._height) / abs(poise.stride.left_toe), -1.0), 1.0))
        length = abs(aim.middle - self._start.middle)
        lift = _LIFT * poise.stride.size * min(_SHORT_LIFT + length, _LONG_LIFT)
        self._lift = max(lift - max(self._height, 0.0), 0.0)  # It may be up already.

    def has_landed(self, poise: BalanceState) -> bool:
        late = self.elapsed - self.duration
        return late > _OVERDUE or (late > -0.5 * TICK and poise.grounded[self.side])

    def advance(self) -> list[Vec]:
        """The foot's aims for a tick, as `WholeBody` takes them. It rises first and stops to land."""
        phase, splay = min(self.elapsed / self.duration, 1.0), self._stride.splay(self.side)
        end = self.end.middle + abs(self._stride.left_toe) * f.direction(self.end.heading + splay)
        toe, velocity, left = self._toe, self._velocity, _TRAVEL * self.duration - self.elapsed
        acceleration = 0j
        if left < 1.5 * TICK:
            toe, velocity = end, 0j
        elif self.elapsed > 0.5 * TICK:  # The mean over this tick of the cubic that ends there at rest.
            gap = end - toe
            acceleration = 6.0 * gap / left**2 - 4.0 * velocity / left
            acceleration += 0.5 * TICK * (6.0 * velocity / left**2 - 12.0 * gap / left**3)
        self._toe = toe + TICK * (velocity + 0.5 * TICK * acceleration)
        self._velocity, self.elapsed = velocity + TICK * acceleration, self.elapsed + TICK

        off, rate = 2.0 * phase - 1.0, 2.0 / self.duration
        power = _SQUARENESS[off > 0.0]
        bend = -self._lift * abs(off) ** (power - 2.0)
        arc = self._lift + bend * off * off
        climb = power * rate * bend * off * min(1.0 - _SOFTLY * (phase - _SLOWING), 1.0)
        climb -= max(self._height, 0.0) / self.duration
        height = self._stride.toe_height + self._height * (1.0 - phase) + arc - _STAMP * phase
        turned = min(phase / _TURN, 1.0)
        heading = self._start.heading + turned * f.turn_between(self._start.heading, self.end.heading)
        return [
            (toe.imag, height, toe.real),
            (velocity.imag, climb, velocity.real),
            (acceleration.imag, _LEADING * power * (power - 1.0) * bend * rate**2, acceleration.real),
            (heading + splay, self._pitch * (1.0 - turned) + _TOE_DIP * math.sin(math.pi * turned), 0.0),
        ]


class RunningSwing:
    """One step of a run. The toe follows a quintic, so it is off the turf before it has any speed."""

    def __init__(self, poise: BalanceState, side: int) -> None:
        self.end = self._start = poise.feet[side]
        self._stride, self._side, self._lifted = poise.stride, side, poise.time
        self._toe, self._velocity, self._acceleration = poise.toes[side], 0j, 0j

    def advance(self, time: float, lands: float, lift: float, dip: float, dangle: float) -> list[Vec]:
        """As `Swing.advance`. The foot has a pitch of `dip`, and `dangle` more until halfway."""
        splay, whole, left = self._stride.splay(self._side), lands - self._lifted, lands - time - _SETTLING
        end = self.end.middle + abs(self._stride.left_toe) * f.direction(self.end.heading + splay)
        toe, velocity, acceleration = self._toe, self._velocity, 0j
        if left < 1.5 * TICK:
            toe, velocity = end, 0j
        elif time > self._lifted:
            self._move(end - toe, left)
            acceleration = (self._velocity - velocity) / TICK
        phase = (time - self._lifted) / whole
        before, height, after = (
            lift * (1.0 - abs(off) ** _RUNNING[off > 0.0]) * (1.0 - _EARLY_LIFT * off)
            - 0.5 * _STAMP * (1.0 + off)
            for off in (2.0 * (phase + ticks * TICK / whole) - 1.0 for ticks in (-1, 0, 1))
        )
        turn = min(phase / _TURN, 1.0) * f.turn_between(self._start.heading, self.end.heading)
        return [
            (toe.imag, self._stride.toe_height + height, toe.real),
            (velocity.imag, 0.5 * (after - before) / TICK, velocity.real),
            (acceleration.imag, (before - 2.0 * height + after) / TICK**2, acceleration.real),
            (self._start.heading + turn + splay, dip + max(dangle, 0.0) * min(2.0 - 2.0 * phase, 1.0), 0.0),
        ]

    def _move(self, gap: complex, left: float) -> None:
        """A tick along the quintic that closes `gap` and comes to rest in `left` seconds."""
        v, a, s = self._velocity * left, self._acceleration * left**2, TICK / left
        c3, c4, c5 = 10 * gap - 6 * v - 1.5 * a, -15 * gap + 8 * v + 1.5 * a, 6 * gap - 3 * v - 0.5 * a
        self._toe += s * (v + s * (0.5 * a + s * (c3 + s * (c4 + s * c5))))
        self._velocity = (v + s * (a + s * (3 * c3 + s * (4 * c4 + s * 5 * c5)))) / left
        self._acceleration = (a + s * (6 * c3 + s * (12 * c4 + s * 20 * c5))) / left**2
