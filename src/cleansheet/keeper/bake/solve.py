"""Find one save's controls, in stages that each simulate no further than they need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.bake.attempt import Attempt
from cleansheet.physics.optimiser import Search, minimise

_PRIOR = 0.45  # the cost of leaving the key poses, which give most of the look


@dataclass(frozen=True)
class Stage:
    """A search over the keys from `first`, judged on the motion up to the key `last`."""

    first: int
    last: int
    search: Search


def stages(attempt: Attempt, *, effort: float = 1.0) -> tuple[Stage, ...]:
    """Reach the ball, then come down well from there, then polish the whole."""

    def search(rounds: int, widest: float, narrowest: float) -> Search:
        return Search(rounds=max(round(effort * rounds), 1), spread=(widest, narrowest))

    contact, end = attempt.contact, len(attempt.keys) - 1
    fresh = attempt.target.after is None
    if attempt.keys[-1].footing is not None:
        return Stage(0, contact + 1, search(12, 0.03, 0.008)), Stage(contact, end, search(10, 0.025, 0.006))
    return (
        Stage(0, contact + 1, search(24, 0.05, 0.01) if fresh else search(14, 0.025, 0.008)),
        Stage(contact + 1, end, search(7, 0.05, 0.02)),
    )


def solve(
    attempt: Attempt,
    guess: Floats,
    plan: Sequence[Stage],
    *,
    rng: np.random.Generator,
    jobs: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Floats:
    """The unknowns `guess`, improved by each stage in turn. `progress` is told the share that is done."""
    found, done, rounds = guess.copy(), count(1), sum(stage.search.rounds for stage in plan)
    for stage in plan:
        free = attempt.free(stage.first, stage.last)
        found[free] = minimise(
            partial(_residuals, attempt, found, free, stage.last, jobs),
            found[free],
            prior=_PRIOR,
            search=stage.search,
            rng=rng,
            on_round=lambda: progress(next(done) / rounds),
        )
    return found


def _residuals(attempt: Attempt, base: Floats, free: Bools, last: int, jobs: int, points: Floats) -> Floats:
    unknowns = np.repeat(base[None], len(points), axis=0)
    unknowns[:, free] = points
    return np.hstack(list(attempt.residuals(unknowns, last, jobs=jobs).values()))
