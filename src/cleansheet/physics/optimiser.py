"""Least squares through a simulation: Levenberg-Marquardt on a Jacobian regressed from random tries.

Contact makes a rollout's true derivatives useless, so slopes are fitted to a cloud of tries around the
current point. The cloud shrinks as the search goes on. Each fit starts from the one before, which lets
a cloud be smaller than the number of unknowns.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Floats

Residuals = Callable[[Floats], Floats]
"""From unknowns (tries, n) to residuals (tries, m)."""

_STEPS = ((0.3, 1.0), (0.3, 0.4), (2.0, 1.0), (2.0, 0.4), (10.0, 1.0), (50.0, 1.0), (300.0, 1.0), (2e3, 1.0))
"""The damping and the length of each step that is tried."""
_MEMORY = 0.15  # how hard a fit is pulled to the last one, per try in the cloud
_UPHILL = 1.1  # the rise in cost that is allowed early on, to get over bumps
_EARLY = 0.7  # the share of the rounds that counts as early


@dataclass(frozen=True, kw_only=True)
class Search:
    """How long and how widely to look."""

    rounds: int
    spread: tuple[float, float]
    """The cloud's standard deviation along each unknown, in the first and the last round."""
    cloud: float = 0.55
    """Tries in a round, per unknown."""


def minimise(
    residuals: Residuals,
    start: Floats,
    *,
    prior: float,
    search: Search,
    rng: np.random.Generator,
    on_round: Callable[[], None] = lambda: None,
) -> Floats:
    """The best `x` found for `|residuals(x)|² + |prior x|²`, never worse than `start`."""

    def costs(points: Floats, errors: Floats) -> Floats:
        return np.asarray(np.square(errors).sum(axis=-1) + np.square(prior * points).sum(axis=-1))

    point, error = start, residuals(start[None])[0]
    best, lowest = point, costs(point, error)
    slopes = np.zeros((len(start), len(error)))
    for number, spread in enumerate(np.geomspace(*search.spread, search.rounds)):
        tries = round(search.cloud * len(start)) + 2 if number else len(start) + 8
        cloud = _directions(tries, len(start), rng)
        memory = _MEMORY * tries if number else 1.0
        slopes = _refit(slopes, cloud, (residuals(point + spread * cloud) - error) / spread, memory)
        curvature, gradient = slopes @ slopes.T, slopes @ error + prior**2 * point
        candidates = point - [
            length * np.linalg.solve(curvature + (prior**2 + damping) * np.eye(len(point)), gradient)
            for damping, length in _STEPS
        ]
        errors = residuals(candidates)
        found = costs(candidates, errors)
        choice = int(np.argmin(found))
        if found[choice] < costs(point, error) * (_UPHILL if number < _EARLY * search.rounds else 1.0):
            point, error = candidates[choice], errors[choice]
        if found[choice] < lowest:
            best, lowest = candidates[choice], found[choice]
        on_round()
    return best


def _directions(tries: int, size: int, rng: np.random.Generator) -> Floats:
    """Random directions (tries, size) of unit variance, as nearly at right angles as can be."""
    side = max(tries, size)
    return np.asarray(np.linalg.qr(rng.normal(size=(side, side)))[0][:tries, :size] * np.sqrt(side))


def _refit(slopes: Floats, cloud: Floats, changes: Floats, memory: float) -> Floats:
    """Ridge regression toward `slopes`. Centring takes out the rise that curvature gives every try."""
    centred = cloud - cloud.mean(axis=0)
    normal = centred.T @ centred + memory * np.eye(cloud.shape[1])
    return np.asarray(slopes + np.linalg.solve(normal, centred.T @ (changes - cloud @ slopes)))
