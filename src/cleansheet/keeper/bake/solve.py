"""Find one save's controls, in stages that each simulate no further than they need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.bake.attempt import Attempt
from cleansheet.keeper.bake.replay import measure_leap
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion.humanoid import CHEST, HIPS
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.optimiser import Search, minimise

_PRIOR = 0.45  # the cost of leaving the key poses, which give most of the look
_GOOD = {True: 1.5, False: 3.5}  # the cost that ends a search, by whether the save ends standing
_POLISHES = 2  # searches after which a save that is merely poor will do
_MAX_LANDING = 9.0  # body weights
_MAX_MISS = 0.08  # m
_FACING = 0.82  # the cosine of the most that his chest may end turned from the field
_AT_REST = 0.18  # m/s of his hips at the end


@dataclass(frozen=True)
class Stage:
    """A search over the keys from `first`, judged on the motion up to the key `last`."""

    first: int
    last: int
    search: Search


def stages(attempt: Attempt, *, effort: float = 1.0) -> tuple[Stage, ...]:
    """Reach the ball, then come down well from there. `effort` scales the number of rounds."""

    def stage(first: int, last: int, rounds: int, spread: tuple[float, float]) -> Stage:
        return Stage(first, last, Search(rounds=max(round(effort * rounds), 1), spread=spread))

    names = [key.name for key in attempt.keys]
    contact, end = attempt.contact, len(names) - 1
    if attempt.ends_standing:
        return stage(0, contact + 1, 18, (0.03, 0.008)), stage(contact - 1, end, 16, (0.02, 0.004))
    reach = [stage(0, contact + 1, 16, (0.025, 0.007))]
    if attempt.target.after is None and attempt.target.kind == "step_dive":
        # Several steps are too many to find at once, so the horizon grows.
        footwork = stage(0, names.index("plant"), 10, (0.05, 0.02))
        reach = [footwork, stage(0, contact, 22, (0.03, 0.008)), stage(0, contact + 1, 20, (0.015, 0.007))]
    elif attempt.target.after is None:
        reach = [stage(0, contact + 1, 24, (0.04, 0.008))]
    return (
        *reach,
        stage(contact + 1, end, 8, (0.05, 0.02)),
        stage(0, end, 6, (0.012, 0.005)),
    )


def solve(
    attempt: Attempt,
    guess: Floats,
    plan: Sequence[Stage],
    *,
    rng: np.random.Generator,
    tries: int = 6,
    jobs: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Floats:
    """The unknowns `guess`, improved by each stage in turn. `progress` is told the share that is done.

    A save that is poor or flawed is sought again, in up to `tries` searches, and the best is kept. In turn
    they mend the best so far, with more weight on the quality bounds, and start afresh.
    """
    done, rounds = count(1), sum(stage.search.rounds for stage in plan)

    def search(start: Floats, steps: Sequence[Stage], care: float) -> _Result:
        found = start.copy()
        for stage in steps:
            free = attempt.free(stage.first, stage.last)
            found[free] = minimise(
                partial(_residuals, attempt, found, free, stage.last, care, jobs),
                found[free],
                prior=_PRIOR,
                search=stage.search,
                rng=rng,
                on_round=lambda: progress(min(next(done) / rounds, 1.0)),
            )
        residuals = attempt.residuals(found[None], len(attempt.keys) - 1)
        cost = float(sum(np.square(part).sum() for part in residuals.values()))
        return _Result(len(flaws(attempt, attempt.reference(found))), cost, found)

    best = search(guess, plan, 1.0)
    for number in range(1, tries):
        if not best.flaws and (best.cost < _GOOD[attempt.ends_standing] or number >= _POLISHES):
            break
        if number % 3:
            result = search(best.unknowns, plan[-2:], 1.0 + bool(best.flaws) * (number % 3))
        else:
            result = search(guess, plan, 1.5)
        best = min(best, result, key=lambda each: each[:2])
    return best.unknowns


class _Result(NamedTuple):
    flaws: int
    cost: float
    unknowns: Floats


def flaws(attempt: Attempt, save: Reference) -> tuple[str, ...]:
    """The quality measures that are out of bounds, and what else keeps a save from being a finished one."""
    size, clip, leap = attempt.body.size, save.clip, measure_leap(attempt.body, save)
    positions, rotations = clip.world_transforms()
    found = {
        "landing": leap is not None and leap.landing > _MAX_LANDING,
        "miss": np.linalg.norm(np.divide(save.ball, size) - attempt.target.ball) > _MAX_MISS,
        "facing": quaternions.rotate(rotations[-1, CHEST], (0.0, 0.0, 1.0))[2] < _FACING,
        "rest": np.linalg.norm(positions[-1, HIPS] - positions[-2, HIPS]) * clip.fps > _AT_REST,
    }
    return *measure_standard(clip).failures, *(name for name, flawed in found.items() if flawed)


def _residuals(
    attempt: Attempt, base: Floats, free: Bools, last: int, care: float, jobs: int, points: Floats
) -> Floats:
    unknowns = np.repeat(base[None], len(points), axis=0)
    unknowns[:, free] = points
    return np.hstack(list(attempt.residuals(unknowns, last, care=care, jobs=jobs).values()))
