"""A keeper in your own game loop, playing with your own ball."""

import math
from collections.abc import Iterable
from time import perf_counter

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.football.goal import Goal
from cleansheet.football.shot import three_numbers
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.records import memory_of
from cleansheet.geometry.vec import ZERO, Z
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.host import Host
from cleansheet.keeper.keeper import Keeper, Placement
from cleansheet.keeper.players import Player
from cleansheet.runtime import game_ball
from cleansheet.runtime.game_ball import FURTHEST, LONGEST_STEP
from cleansheet.runtime.state import State

_LEVEL = 1e-3  # the most that `facing` may slope


class LiveKeeper(Host):
    """`at` is the middle of his goal line, and `facing` points from there at the field. Y is up."""

    _numbers: Floats
    _has_velocity: bool

    def __init__(
        self,
        keeper: Keeper | None = None,
        *,
        goal: Goal | None = None,
        at: Iterable[float] = ZERO,
        facing: Iterable[float] = Z,
        seed: int = 0,
    ) -> None:
        place, (x, y, z) = three_numbers("goal's place", at), three_numbers("goal's facing", facing)
        if not abs(y) < _LEVEL * math.hypot(x, z):
            raise InputError(
                f"facing must point along the ground, such as (-1, 0, 0), not {facing!r}. Y is up."
            )
        if max(map(abs, place)) > FURTHEST:
            raise InputError(f"The goal must be within {FURTHEST:g} m of the origin, not at {at!r}.")
        super().__init__(keeper, goal, seed, place, math.atan2(x, z))

    def step(
        self,
        dt: float,
        ball: Iterable[float],
        velocity: Iterable[float] | None = None,
        *,
        players: Iterable[Player] = (),
        may_handle: bool = True,
    ) -> Frame:
        """Play on for `dt` seconds, in which your game has moved the centre of its `ball` to there.

        Copy the frame's `ball` and `ball_velocity` back to it: they are yours, unless he has touched it.
        """
        dt = require_number("dt", dt, low=0.0, high=LONGEST_STEP)
        moving = ZERO if velocity is None else three_numbers("ball's velocity", velocity)
        self._numbers[:] = dt, *three_numbers("ball's position", ball), *moving
        if self._has_velocity == (velocity is None):
            self._has_velocity = self._given.has_velocity = velocity is not None
        self._see(players, may_handle)
        if not game_ball.is_sound(self._given):
            raise InputError(
                f"A position or a velocity is beyond {FURTHEST:g}. Give metres, and metres a second."
            )
        began = perf_counter()
        return self._frame(self.engine.step_with_game(self._given), began)

    def _start(self, keeper: Keeper, placement: Placement, seed: int) -> None:
        state = State.new()
        self._attach(state, state, keeper, placement, seed)
        self._numbers = memory_of(self._given)[:56].view(np.float64)  # Its dt, ball and velocity.
        self._has_velocity = False
