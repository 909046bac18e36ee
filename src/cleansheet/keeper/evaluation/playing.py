"""One attempt against a fresh keeper, and the row of results that it gives."""

import math
import time as clock
from typing import Any

import numpy as np

from cleansheet.football.attempt import Attempt, unopposed
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry.arrays import frozen
from cleansheet.keeper.evaluation.scenes import Scene
from cleansheet.keeper.evaluation.staging import stage
from cleansheet.keeper.evaluation.technique import Technique, technique_of
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.referee import SAVES
from cleansheet.keeper.replay import FPS, Replay, record
from cleansheet.keeper.warp_engine import NO_TAPE, WarpEngine
from cleansheet.motion.quality import BOUNDS
from cleansheet.runtime.entry import LONGEST, ONE_FRAME, UNTIL_DECIDED, UNTIL_STANDING, play_match
from cleansheet.runtime.state import Output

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
        *((name, np.float32) for name in Technique._fields),
    ]
)
"""A shot's row. What is not known, or was not measured, is NaN or empty."""
COST = np.dtype([("plan_ms", np.float32), ("shot_ms", np.float32)])
"""Apart from the results, because no two runs agree on it. Most shots have no `plan_ms`."""

_TAPE = round(LONGEST * FPS) + 1  # frames


class AttemptMatch(Match):
    """A match for one attempt, whose deflection comes by itself."""

    def __init__(self, keeper: Keeper, attempt: Attempt, *, goal: Goal, seed: int) -> None:
        super().__init__(keeper, goal=goal, seed=seed)
        self._deflection = attempt.deflection

    def shoot(self, shot: Shot, *, run_up: float | None = None) -> None:
        super().shoot(shot, run_up=0.0 if self._deflection else run_up)
        if self._deflection:
            kick = self._match.kick
            kick.deflected_at, kick.deflection = (
                self.time + self._deflection.time,
                np.array(self._deflection.velocity),
            )

    def decide(self, shot: Shot, *, timed: bool = False) -> None:
        """Take `shot`, and play only until its outcome is known. If `timed`, it measures `plan_ms`."""
        self.shoot(shot)
        while timed and self.outcome is None and self.decision is None:
            self.step()
        if isinstance(self.engine, WarpEngine) and self.outcome is None:
            play_match(self.engine.asset.memory, self._match, self._given, 1.0 / FPS, UNTIL_DECIDED, NO_TAPE)
        while self.outcome is None:
            self.step()

    def record(self, shot: Shot, *, timed: bool = False) -> Replay:
        """As `replay.record`. If not `timed`, it is one call of the runtime, and has no events."""
        if timed or not isinstance(self.engine, WarpEngine):
            return record(self, shot)
        self.shoot(shot)
        memory, room = self.engine.asset.memory, np.empty(_TAPE * Output.dtype.itemsize, np.uint8)
        play_match(memory, self._match, self._given, 0.0, ONE_FRAME, room)
        count = (
            1
            + play_match(
                memory, self._match, self._given, 1.0 / FPS, UNTIL_STANDING, room[Output.dtype.itemsize :]
            )[1]
        )
        tape = room.view(Output.dtype)[:count]
        assert self.outcome
        return Replay(
            outcome=self.outcome,
            contact_time=self.contact_time,
            decision=self.decision,
            events=(),
            ball=frozen(tape["ball"]),
            ball_rotations=frozen(tape["ball_rotation"]),
            held=frozen(tape["held"], np.bool_),
            goal=self.goal,
            bodies=np.array(tape["body"]),
            grips=frozen(tape["grip"]),
            cast=self.keeper.cast,
            activities=tuple(map(self.engine.activity_name, tape["activity"].tolist())),
        )


def play(
    keeper: Keeper, attempt: Attempt, goal: Goal, seed: int, *, quality: bool, timed: bool
) -> tuple[tuple[Any, ...], tuple[float, float]]:
    """A row of `RESULT` and one of `COST`. Only a `timed` shot is played by frames, to time its plan."""
    if isinstance(attempt, Scene):
        return _play_scene(keeper, attempt, goal, seed, quality)
    shot, arrival = attempt.shot, unopposed(attempt, goal)
    began = clock.thread_time()
    match = AttemptMatch(keeper, attempt, goal=goal, seed=seed)
    if quality:
        replay = match.record(shot, timed=timed)
    else:
        match.decide(shot, timed=timed)
    spent = 1000.0 * (clock.thread_time() - began)

    measured = _measures(replay if quality else None)
    decision = match.decision
    row = (
        *(attempt.kind, arrival.x, arrival.y, math.hypot(*shot.position[::2]), shot.speed, arrival.time),
        *(arrival.on_target, match.outcome, arrival.on_target and match.outcome in SAVES),
        _number(match.contact_time),
        *((decision.clip, decision.from_clips) if decision else ("", False)),
        *measured,
    )
    return row, (decision.plan_ms if decision else math.nan, spent)


def _play_scene(
    keeper: Keeper, scene: Scene, goal: Goal, seed: int, quality: bool
) -> tuple[tuple[Any, ...], tuple[float, float]]:
    """A scene that counts is on target, and one in which he does his job is saved."""
    began = clock.thread_time()
    replay, counts, succeeded = stage(keeper, scene, goal, seed)
    spent, decision = 1000.0 * (clock.thread_time() - began), replay.decision
    row = (
        *(
            scene.kind,
            scene.aim[0],
            scene.aim[1],
            math.hypot(*scene.shot.position[::2]),
            scene.speed,
            math.nan,
        ),
        *(counts, replay.outcome, succeeded, _number(replay.contact_time)),
        *((decision.clip, decision.from_clips) if decision else ("", False)),
        *_measures(replay if quality else None),
    )
    return row, (decision.plan_ms if decision else math.nan, spent)


def _measures(replay: Replay | None) -> tuple[Any, ...]:
    if replay is None:
        return *[math.nan] * len(BOUNDS), "", "", *[math.nan] * len(Technique._fields)
    found = replay.quality()
    values = (getattr(found, name) for name in BOUNDS)
    return *map(_number, values), "; ".join(found.anatomy), " ".join(found.failures), *technique_of(replay)


def _number(value: float | None) -> float:
    return math.nan if value is None else value
