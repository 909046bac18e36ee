"""Checking a leap that has only just begun: he puts his lifted foot back on its mark, and stands firm."""

import math

import numpy as np

from cleansheet.control.balance_state import BalanceState
from cleansheet.control.routine import present_targets
from cleansheet.control.step_placement import Footprint, Pair
from cleansheet.control.swing import Swing
from cleansheet.control.whole_body import SERVOED, Priorities, WholeBody
from cleansheet.geometry.arrays import Floats

# For the standard body. All are a fit to deflections in the first moments of a dive.
_PUTTING_DOWN = 0.06  # s
_WIDER = 0.11  # s of his speed by which the foot goes beyond its mark
_GIVING = 7.7  # m/s² at which he sinks meanwhile, since a push from the other leg would tip him further
_RISING, _MOST_LIFT = 11.5, 11.0  # rad/s of the spring that he then stands on, and m/s²
_HOLDING = 3.0  # how far beyond the capture point the pressure goes, per metre of its error
_EASING = 0.08  # the share of the way to his usual posture that he goes in a tick
_STEADY, _STUMBLING = 0.43, 0.04  # m/s under which he has stopped, and m of overbalance from which he cannot
_LONGEST = 0.45  # s
_PRIORITIES = Priorities(hips=(0.25, 0.09, 0.25), swing=8.0, most_pull=110.0)


class Check:
    """It begins as it is made. Each `state` must be up to date."""

    def __init__(self, state: BalanceState, marks: Pair) -> None:
        self._solver, self._angles = WholeBody(state.sim, _PRIORITIES), present_targets(state.sim)
        self._began, self._heading, self._pace = state.time, marks[0].heading, math.sqrt(state.stride.size)
        side = int(min(state.lifts[1]) > min(state.lifts[0]))
        step = Footprint(marks[side].middle + _WIDER * state.velocity, self._heading)
        swing = Swing(state, side, step, state.capture, self._pace * _PUTTING_DOWN)
        self._swing = None if all(state.grounded) else swing

    def is_over(self, state: BalanceState) -> bool:
        stopped = abs(state.velocity) < _STEADY and state.climb > 0.0
        late = state.time > self._began + self._pace * _LONGEST
        return not self._swing and (stopped or late or state.overbalance > _STUMBLING)

    def act(self, state: BalanceState, posture: Floats) -> Floats:
        """A tick's servo targets. He eases into the angles of `posture`."""
        if self._swing and self._swing.has_landed(state):
            self._swing = None
        aims = [state.planted(side) for side in (0, 1)]
        if swing := self._swing:
            aims[swing.side], lift = swing.advance(), -_GIVING
            push = state.push_from(state.on_one(1 - swing.side, state.capture), lift)
        else:
            push, lift = state.brace(_RISING, _MOST_LIFT, _HOLDING)
        self._angles = self._angles + _EASING * (posture - self._angles)
        centre, hips = (push.imag, lift, push.real), (self._heading, state.stance.pitch, 0.0)
        return self._solver.targets(centre, hips, np.array(aims), self._angles, servoed=SERVOED)
