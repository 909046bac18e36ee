"""Many shots at one keeper."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleansheet.errors import InputError
from cleansheet.football.attempt import Attempt
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.keeper.evaluation.playing import COST, RESULT, play
from cleansheet.keeper.evaluation.results import Evaluation
from cleansheet.keeper.evaluation.suites import Suite, check_seed, match_seed, suite
from cleansheet.keeper.keeper import Keeper
from cleansheet.workers import Workers

Shots = Iterable[Shot | Attempt]

_BATCHES, _LARGEST_BATCH = 32, 50  # Enough batches to share out, and none so long that progress stalls.


def evaluate(
    keeper: Keeper | None = None,
    shots: Shots | None = None,
    *,
    goal: Goal | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
    quality: bool = True,
    progress: Callable[[int], object] | None = None,
) -> Evaluation:
    """Take each of `shots` (by default, the grid) in a match of its own, with the keeper already set.

    `jobs` is a number of processes, or `Workers`; the results do not depend on it. Without `quality`
    a shot is played only until it is decided. `progress` is told how many more shots are done.
    """
    check_seed(seed)
    keeper, attempts = keeper or Keeper(), as_attempts(shots, goal)
    goal = goal or (attempts.goal if isinstance(attempts, Suite) else Goal())
    size = min(max(len(attempts) // _BATCHES, 1), _LARGEST_BATCH)
    batches = ((start, attempts[start : start + size]) for start in range(0, len(attempts), size))
    results, costs, done = np.empty(len(attempts), RESULT), np.empty(len(attempts), COST), 0
    with working(jobs) as workers:
        for rows, spent in workers.map(_play_batch, (keeper, goal, seed, quality), batches):
            for name in ("kind", "outcome", "clip", "anatomy", "failures"):  # One copy of each text.
                rows[name] = [sys.intern(str(text)) for text in rows[name]]
            results[done : done + len(rows)], costs[done : done + len(rows)] = rows, spent
            done += len(rows)
            if progress:
                progress(len(rows))
    results.flags.writeable = costs.flags.writeable = False
    return Evaluation(
        keeper=keeper, attempts=attempts, goal=goal, seed=seed, measured=quality, results=results, costs=costs
    )


def working(jobs: int | Workers) -> contextlib.AbstractContextManager[Workers]:
    """Workers that the caller started are the caller's to stop."""
    return contextlib.nullcontext(jobs) if isinstance(jobs, Workers) else Workers(jobs)


def as_attempts(shots: Shots | None, goal: Goal | None) -> Sequence[Attempt]:
    if shots is None:
        return suite(goal=goal)
    if isinstance(shots, Suite) and shots:
        return shots
    given = tuple(shots) if isinstance(shots, Iterable) else ()
    if not given or not all(isinstance(shot, Shot | Attempt) for shot in given):
        raise InputError("Evaluate a list of shots, such as [Shot.at(3, 2)], or suite('penalties').")
    return tuple(Attempt(shot) if isinstance(shot, Shot) else shot for shot in given)


def _play_batch(
    setting: tuple[Keeper, Goal, int, bool], batch: tuple[int, Sequence[Attempt]]
) -> tuple[NDArray[Any], NDArray[Any]]:
    (keeper, goal, seed, quality), (start, attempts) = setting, batch
    played = [
        play(keeper, attempt, goal, match_seed(seed, index), quality=quality, timed=index == start)
        for index, attempt in enumerate(attempts, start)
    ]
    return np.array([row for row, _ in played], RESULT), np.array([cost for _, cost in played], COST)
