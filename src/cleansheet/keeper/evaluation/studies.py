"""Questions that take several evaluations, all on the same shots."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from cleansheet.errors import InputError, require_number
from cleansheet.football.goal import Goal
from cleansheet.keeper.evaluation.rates import Rate
from cleansheet.keeper.evaluation.running import Shots, as_attempts, evaluate, working
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.skill import Skill
from cleansheet.workers import Workers

OFFSETS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)  # m
_LEVELS = (0.0, 1.5)  # The ends of the scale of `Skill.of`.
_HALVINGS = 7
_NEAR_ENOUGH = 0.005


def offset_curve(
    keeper: Keeper,
    shots: Shots | None = None,
    *,
    offsets: Iterable[float] = OFFSETS,
    goal: Goal | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
    progress: Callable[[int], object] | None = None,
) -> dict[float, Rate]:
    """The save rate with his hands sent each of `offsets` metres wide of their targets."""
    attempts = as_attempts(shots, goal)
    with working(jobs) as workers:
        return {
            offset: evaluate(
                keeper.replace(offset=offset),
                attempts,
                goal=goal,
                seed=seed,
                jobs=workers,
                quality=False,
                progress=progress,
            ).rate
            for offset in offsets
        }


def find_skill(
    keeper: Keeper,
    shots: Shots,
    save_rate: float,
    *,
    fixed: Mapping[str, float] | None = None,
    goal: Goal | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
    progress: Callable[[int], object] | None = None,
) -> float:
    """The level, for `Skill.of`, at which he saves nearest to the share `save_rate` of `shots`.

    `fixed` gives fields of `Skill` that keep their value at every level.
    """
    wanted, attempts = require_number("The save rate", save_rate, low=0.0, high=1.0), as_attempts(shots, goal)
    rates: dict[float, float] = {}
    with working(jobs) as workers:

        def attempt(level: float) -> float:
            tried = keeper.replace(level=replace(Skill.of(level), **(fixed or {})))
            found = evaluate(
                tried, attempts, goal=goal, seed=seed, jobs=workers, quality=False, progress=progress
            )
            if not found.on_target:
                raise InputError("No shot is on target, so there is no save rate. Aim some at the goal.")
            rates[level] = found.rate.share
            return rates[level]

        low, high = _LEVELS
        least, most = sorted((attempt(low), attempt(high)))
        if not least - _NEAR_ENOUGH <= wanted <= most + _NEAR_ENOUGH:
            raise InputError(
                f"No skill saves {wanted:.1%} of these shots. Ask for {least:.1%} to {most:.1%}, "
                "or change the shots."
            )
        for _ in range(_HALVINGS):
            if any(abs(rate - wanted) <= _NEAR_ENOUGH for rate in rates.values()):
                break
            middle = round(0.5 * (low + high), 3)
            low, high = (middle, high) if attempt(middle) < wanted else (low, middle)
    return min(rates, key=lambda level: abs(rates[level] - wanted))
