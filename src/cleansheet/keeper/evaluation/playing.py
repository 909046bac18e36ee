"""One attempt against a fresh keeper, and the row of results that it gives."""

import math
import time as clock
from dataclasses import replace
from typing import Any

import numpy as np

from cleansheet.football.attempt import Attempt, unopposed
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.referee import SAVES
from cleansheet.keeper.replay import record
from cleansheet.motion.quality import BOUNDS

RESULT = np.dtype(
    [
        ("kind", object),
        *((name, np.float32) for name in ("x", "y", "distance", "speed", "flight")),
        ("on_target", bool),
        ("outcome", object),
        ("saved", bool),
        ("contact_time", np.float32),
        ("clip", object),
        ("from_clips", bool),
        *((name, np.float32) for name in BOUNDS),
        ("anatomy", object),
        ("failures", object),
    ]
)
"""A shot's row. What is not known, or was not measured, is NaN or empty."""
COST = np.dtype([("plan_ms", np.float32), ("shot_ms", np.float32)])
"""Apart from the results, because no two runs agree on it."""

_STRIDE = 0.25  # s between looks at a match whose frames are not wanted
_STUCK = 120.0  # s


class AttemptMatch(Match):
    """A match for one attempt, whose deflection comes by itself."""

    def __init__(self, keeper: Keeper, attempt: Attempt, *, goal: Goal, seed: int) -> None:
        super().__init__(keeper, goal=goal, seed=seed)
        self._deflection = attempt.deflection

    def shoot(self, shot: Shot, *, run_up: float | None = None) -> None:
        super().shoot(shot, run_up=0.0 if self._deflection else run_up)

    def step(self, dt: float = 1.0 / 60.0) -> Frame:
        if self.time > _STUCK:
            raise RuntimeError(f"The shot is still undecided after {_STUCK:g} s.")
        touch, end = self._deflection, self.time + dt
        if touch is None or end < touch.time - 1e-9:
            return super().step(dt)
        before, self._deflection = super().step(max(touch.time - self.time, 0.0)), None
        if self.outcome is None and self.contact_time is None:
            self.deflect(touch.velocity)
        after = super().step(max(end - self.time, 0.0))
        return replace(after, events=before.events + after.events)

    def decide(self, shot: Shot) -> None:
        """Take `shot`, and play only until its outcome is known."""
        self.shoot(shot)
        while self.outcome is None:
            self.step(_STRIDE)


def play(
    keeper: Keeper, attempt: Attempt, goal: Goal, seed: int, *, quality: bool
) -> tuple[tuple[Any, ...], tuple[float, float]]:
    """A row of `RESULT` and one of `COST`."""
    shot, arrival = attempt.shot, unopposed(attempt, goal)
    began = clock.thread_time()
    match = AttemptMatch(keeper, attempt, goal=goal, seed=seed)
    if quality:
        replay = record(match, shot)
    else:
        match.decide(shot)
    spent = 1000.0 * (clock.thread_time() - began)

    measured: tuple[Any, ...] = (*[math.nan] * len(BOUNDS), "", "")
    if quality:
        found = replay.quality()
        values = (getattr(found, name) for name in BOUNDS)
        measured = (*map(_number, values), "; ".join(found.anatomy), " ".join(found.failures))
    decision = match.decision
    row = (
        *(attempt.kind, arrival.x, arrival.y, math.hypot(*shot.position[::2]), shot.speed, arrival.time),
        *(arrival.on_target, match.outcome, arrival.on_target and match.outcome in SAVES),
        _number(match.contact_time),
        *((decision.clip, decision.from_clips) if decision else ("", False)),
        *measured,
    )
    return row, (decision.plan_ms if decision else math.nan, spent)


def _number(value: float | None) -> float:
    return math.nan if value is None else value
