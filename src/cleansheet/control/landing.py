"""Coming down from a jump: the feet are put under his weight in the air, and then take it.

A ball that he parries overhead tips him back. So where they come down allows for his spin as well as for
his drift, and the ground is then asked to stop both.
"""

import math

import numpy as np

from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import BalanceState
from cleansheet.control.controller import TICK
from cleansheet.control.routine import present_targets
from cleansheet.control.whole_body import SERVOED, Priorities, WholeBody
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints

# For the standard body. All are a fit to the jumps of high shots.
_TOUCH_DOWN = 0.16  # m above his stance that his weight is as he lands
_PLANTING = 0.026  # s before then by which his toes are over their places
_WIDTH = 0.73  # of his stance
_DRIFT, _SPIN = 0.47, 1.6  # how far his feet allow for each, beside a pendulum's capture point
_AHEAD = 0.017  # m that they go in front of that
_EASING = 0.03  # the share of the way to his usual posture that he goes in a tick
_CURL = 1.3  # rad that his spine bends forward, for each m/s of spin that tips him back
_PITCH = 1.25  # times that of his hips in his stance
_FOLLOWING = 0.6  # the share of a twist of his hips that his feet follow
_STUMBLING = 0.38  # m of overbalance from which he has to step
_SINKING, _MOST_LIFT = 8.3, 12.8  # rad/s of the spring that he lands on, and m/s²
_HOLDING = 1.1  # how far beyond the capture point the pressure then goes, per metre of its error
_UNWINDING = 1.25  # 1/s at which his spin is stopped
_LANDED = 0.24  # m/s of falling under which he has landed
_FLYING = Priorities(hips=(0.05, 0.1, 0.75), swing=3.0, most_pull=240.0, sole=0.2)
_LANDING = Priorities(centre=(25.0, 10.0, 25.0), hips=(1.25, 0.12, 2.1), most_pull=45.0, sole=2.0)
_SPINE = joints.NAMES.index("spine_flexion")


class Landing:
    """It begins as it is made, and he is to face `heading`. Each `state` must be up to date."""

    def __init__(self, state: BalanceState, heading: float) -> None:
        self._size, self._heading = state.stride.size, heading
        self._solver, self._down = WholeBody(state.sim, _FLYING), False
        self._angles = present_targets(state.sim)
        self._toes: list[complex] = list(state.toes)

    def is_over(self, state: BalanceState) -> bool:
        stumbling = all(state.grounded) and state.overbalance > _STUMBLING
        return self._down and (state.climb > -_LANDED or stumbling)

    def act(self, state: BalanceState, posture: Floats) -> Floats:
        """A tick's servo targets. He eases into the angles of `posture`."""
        x, _, z = state.sim.momentum.tolist()
        if not self._down and state.climb < 0.0 and any(state.grounded):
            self._solver, self._down = WholeBody(state.sim, _LANDING), True
        spin = complex(x, -z) / state.height  # As the velocity that would tip him as hard.
        self._angles = self._angles + _EASING * (posture - self._angles)
        wanted = self._angles.copy()
        wanted[_SPINE] -= _CURL * min((spin / f.direction(state.heading)).real, 0.0)
        if self._down:
            heading, (push, feet) = f.mean_heading(*state.feet), self._absorb(state, spin)
        else:
            heading = self._heading + _FOLLOWING * f.turn_between(self._heading, state.heading)
            push, feet = (0.0, -GRAVITY, 0.0), self._reach_down(state, spin, heading)
        hips = heading, _PITCH * state.stance.pitch, 0.0
        return self._solver.targets(push, hips, np.array(feet), wanted, servoed=SERVOED)

    def _reach_down(self, state: BalanceState, spin: complex, facing: float) -> list[list[Vec]]:
        ahead = f.direction(facing)
        above = state.height - state.stance.height - _TOUCH_DOWN * self._size
        left = max(state.climb + math.sqrt(max(state.climb**2 + 2.0 * GRAVITY * above, 0.0)), 0.0) / GRAVITY
        under = state.centre + state.velocity * left + (_DRIFT * state.velocity + _SPIN * spin) / state.rate
        aims, time = [], max(left - _PLANTING, 3.0 * TICK)
        for side, toe in enumerate(state.toes):
            heading, across = facing + state.stride.splay(side), state.stride.left_mark.imag
            middle = complex(_AHEAD * self._size - state.weight, h.OUTWARD[side] * _WIDTH * across)
            end = under + middle * ahead + abs(state.stride.left_toe) * f.direction(heading)
            velocity, self._toes[side] = (toe - self._toes[side]) / TICK, toe
            pull = (6.0 * (end - toe) / time - 4.0 * velocity) / time
            if left < _PLANTING or state.grounded[side]:
                velocity = pull = 0j
            aims.append(
                [
                    (toe.imag, state.stride.toe_height + above, toe.real),
                    (velocity.imag, state.climb, velocity.real),
                    (pull.imag, -GRAVITY, pull.real),
                    (heading, 0.0, 0.0),
                ]
            )
        return aims

    def _absorb(self, state: BalanceState, spin: complex) -> tuple[Vec, list[list[Vec]]]:
        push, lift = state.brace(_SINKING, _MOST_LIFT, _HOLDING, spin)
        push += _UNWINDING * spin
        return (push.imag, lift, push.real), [state.planted(side) for side in (0, 1)]
