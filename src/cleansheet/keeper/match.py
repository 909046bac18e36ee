"""A keeper, a ball and a referee, stepped by the host's clock."""

import math
from collections.abc import Iterable
from time import perf_counter
from typing import cast

from cleansheet.errors import InputError, require_number
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import PENALTY_SPOT, Shot, three_numbers
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.host import RUN_UP, Host
from cleansheet.keeper.keeper import Keeper, Placement
from cleansheet.keeper.players import Player
from cleansheet.keeper.referee import Outcome
from cleansheet.runtime import match
from cleansheet.runtime.game_ball import FURTHEST, LONGEST_STEP
from cleansheet.runtime.match import MatchState
from cleansheet.runtime.positioning import is_penalty
from cleansheet.runtime.referee import OUTCOMES


class Match(Host):
    """Shot after shot at one keeper. One `seed` gives one match, however it is stepped."""

    def __init__(self, keeper: Keeper | None = None, *, goal: Goal | None = None, seed: int = 0) -> None:
        super().__init__(keeper, goal, seed, ZERO, 0.0)

    @property
    def outcome(self) -> Outcome | None:
        """Of the last shot, once it is decided."""
        return cast("Outcome | None", OUTCOMES[self._referee.outcome])

    @property
    def outcome_so_far(self) -> Outcome:
        """What it will be if nothing more happens."""
        return cast(Outcome, OUTCOMES[self._referee.outcome or self._referee.so_far])

    @property
    def contact_time(self) -> float | None:
        """When he first touched the last shot."""
        time = float(self._referee.contact_time)
        return None if math.isnan(time) else time

    @property
    def over(self) -> bool:
        """Whether the last shot is decided and he is set for the next. It is so before the first."""
        return match.is_over(self._match)

    def place_ball(self, position: Iterable[float]) -> None:
        """Put the ball anywhere, as the host game's players carry it. He takes position to face it."""
        x, y, z = three_numbers("ball's position", position)
        if max(abs(x), abs(y), abs(z)) > FURTHEST:
            raise InputError(f"The ball must be within {FURTHEST:g} m of the goal, not at {position!r}.")
        self._place((x, max(y, RADIUS), z))

    def shoot(self, shot: Shot, *, run_up: float | None = None) -> None:
        """Kick the ball, after `run_up` seconds. It may be done at any frame, whatever he is doing.

        By default only a penalty has a run-up, and only against a keeper who does not know the shot.
        """
        if not isinstance(shot, Shot):
            raise InputError(f"Shoot a Shot, such as Shot.at(3, 2), not {shot!r}.")
        penalty = not self.keeper.skill.knows_the_shot and is_penalty(shot.position, self.goal.penalty_spot)
        wait = (
            RUN_UP * penalty
            if run_up is None
            else require_number("run_up", run_up, low=0.0, high=LONGEST_STEP)
        )
        self._place(shot.position)
        kick, wake = self._match.kick, shot.wake()
        kick.ball[:] = shot.position, shot.velocity, shot.spin
        if wake:
            kick.knuckles, kick.waves[:] = True, wake.waves
        match.run_up(self._match, wait, penalty and wait > 0.0)

    def deflect(self, velocity: Iterable[float], *, spin: Iterable[float] = ZERO) -> None:
        """Send the ball off from where it is, as a defender's boot would. It is still the same shot."""
        struck = Shot(PENALTY_SPOT, cast(Vec, velocity), cast(Vec, spin))
        match.deflect(self._header, self._match, struck.velocity, struck.spin)

    def step(
        self, dt: float = 1.0 / 60.0, *, players: Iterable[Player] = (), may_handle: bool = True
    ) -> Frame:
        """Play on for `dt` seconds."""
        dt = require_number("dt", dt, low=0.0, high=LONGEST_STEP)
        self._see(players, may_handle)
        began = perf_counter()
        return self._frame(self.engine.step_match(self._match, self._given, dt), began)

    def _start(self, keeper: Keeper, placement: Placement, seed: int) -> None:
        self._match = played = MatchState.new()
        self._attach(played, played.keeper, keeper, placement, seed)
        self._header, self._referee = self.engine.asset.header, played.referee
        match.place_ball(self._header, played, self.goal.penalty_ball)

    def _place(self, centre: Vec) -> None:
        if self.time == 0.0 and centre != tuple(self._match.spot):
            self.engine.set_for(centre)
        match.place_ball(self._header, self._match, centre)
