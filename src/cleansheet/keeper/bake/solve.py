"""Find one save's controls, in stages that each simulate no further than they need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.bake.attempt import Attempt
from cleansheet.keeper.bake.replay import measure_leap
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.optimiser import Search, minimise

_PRIOR = 0.45  # the cost of leaving the key poses, which give most of the look
_GOOD = {True: 0.9, False: 3.0}  # the cost that ends a search, by whether the save ends standing
_FAILURE = 3.0  # the cost of each quality measure that is out of bounds
_MAX_LANDING = 9.0  # body weights, which counts as one more such measure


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
    reach = [stage(0, contact + 1, 20, (0.03, 0.007))]
    if attempt.target.after is None and attempt.target.kind == "step_dive":
        # Several steps are too many to find at once, so the horizon grows.
        footwork = stage(0, names.index("plant"), 10, (0.05, 0.02))
        reach = [footwork, stage(0, contact, 22, (0.03, 0.008)), stage(0, contact + 1, 20, (0.015, 0.007))]
    elif attempt.target.after is None:
        reach = [stage(0, contact + 1, 30, (0.05, 0.01))]
    return (
        *reach,
        stage(contact + 1, end, 8, (0.05, 0.02)),
        stage(0, end, 8, (0.012, 0.005)),
    )


def solve(
    attempt: Attempt,
    guess: Floats,
    plan: Sequence[Stage],
    *,
    rng: np.random.Generator,
    tries: int = 3,
    jobs: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Floats:
    """The unknowns `guess`, improved by each stage in turn. `progress` is told the share that is done.

    A search can settle on a clumsy save, so a poor one is sought afresh and the best is kept.
    """
    done, rounds = count(1), sum(stage.search.rounds for stage in plan)
    results: list[tuple[float, Floats]] = []
    while len(results) < tries and all(score > _GOOD[attempt.ends_standing] for score, _ in results):
        found = guess.copy()
        for stage in plan:
            free = attempt.free(stage.first, stage.last)
            found[free] = minimise(
                partial(_residuals, attempt, found, free, stage.last, jobs),
                found[free],
                prior=_PRIOR,
                search=stage.search,
                rng=rng,
                on_round=lambda: progress(min(next(done) / rounds, 1.0)),
            )
        results.append((_score(attempt, found), found))
    return min(results, key=lambda result: result[0])[1]


def _score(attempt: Attempt, unknowns: Floats) -> float:
    residuals = attempt.residuals(unknowns[None], len(attempt.keys) - 1)
    save = attempt.reference(unknowns)
    leap = measure_leap(attempt.body, save)
    failures = len(measure_standard(save.clip).failures) + (leap is not None and leap.landing > _MAX_LANDING)
    return float(sum(np.square(part).sum() for part in residuals.values())) + _FAILURE * failures


def _residuals(attempt: Attempt, base: Floats, free: Bools, last: int, jobs: int, points: Floats) -> Floats:
    unknowns = np.repeat(base[None], len(points), axis=0)
    unknowns[:, free] = points
    return np.hstack(list(attempt.residuals(unknowns, last, jobs=jobs).values()))
