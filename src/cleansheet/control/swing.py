"""The path of a foot through the air, to a place that may change on the way."""

import math

from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import BalanceState
from cleansheet.control.controller import TICK
from cleansheet.control.step_placement import Footprint
from cleansheet.geometry.vec import Vec

_LIFT = 0.065  # m
_SHORT_LIFT = 0.55  # the share of that for a step on the spot
_STAMP = 0.004  # m under the ground that the toe is aimed, so that it does land
_TRAVEL, _TURN = 0.93, 0.7  # the shares of the step in which the foot has arrived, and has turned
_TOE_DIP = 0.07  # rad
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
        self._lift = _LIFT * poise.stride.size * min(_SHORT_LIFT + abs(aim.middle - self._start.middle), 1.0)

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

        rate, arc = math.pi / self.duration, self._lift * math.sin(math.pi * phase)
        height = self._stride.toe_height + self._height * (1.0 - phase) + arc - _STAMP * phase
        climb = (
            self._lift * rate * math.cos(math.pi * phase) * min(2.0 - 1.6 * phase, 1.0)
        )  # It lands softly.
        turned = min(phase / _TURN, 1.0)
        heading = self._start.heading + turned * f.turn_between(self._start.heading, self.end.heading)
        return [
            (toe.imag, height, toe.real),
            (velocity.imag, climb, velocity.real),
            (acceleration.imag, -arc * rate**2, acceleration.real),
            (heading + splay, self._pitch * (1.0 - turned) + _TOE_DIP * math.sin(math.pi * turned), 0.0),
        ]
