"""Learn a policy from noisy rollouts: a linear model of each fragment, and the best linear law for it.

Each round plays the lesson with noise in the servo targets. Regression then says how each fragment's end,
and what is wrong in it, follow from its start and its correction. A Riccati pass from the last fragment to
the first gives the laws (Levine and Abbeel 2014), which are kept near enough to the last for the fit to hold.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.control.controller import STEPS, TICK
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.repertoire import Policy
from cleansheet.keeper.simulated import feedback
from cleansheet.keeper.simulated.feedback import FEATURES, FRAGMENT
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis.facing import Place

_RIDGE = 0.01  # of a regressor's variance
_FLOOR = 6e-3  # the least spread that a feature is taken to have
_TYPICAL = 3.0  # the mean square of a start's robust z-scores, beyond which it counts for less
_DISCOUNT = 0.97  # for each fragment


@dataclass(frozen=True, kw_only=True)
class Schedule:
    rounds: int
    rollouts: int
    """In each round."""
    noise: tuple[float, float]
    """Radians in each target, in the first and the last round."""
    stride: float = 1.0
    """The most that a round may change the corrections, as a share of the noise."""
    memory: float = 0.9
    """How much a round's rollouts count beside the next one's."""

    def scaled(self, effort: float) -> "Schedule":
        return replace(
            self, rounds=max(round(effort * self.rounds), 1), rollouts=max(round(effort * self.rollouts), 4)
        )


class Rollout:
    """One playing of a lesson, which feels and corrects as `Feedback` does, and keeps what happens."""

    def __init__(self, policy: Policy, noise: Floats) -> None:
        self._policy, self.noise = policy, noise
        """(fragments, `CORRECTED`): what is added to the corrections. A lesson may add more."""
        self.felt: list[Floats] = []
        self.readings: list[Floats] = []
        self.qpos: list[Floats] = []
        self.actions = policy.nudges.copy()
        self.causes = np.zeros((len(noise), 0))
        """(fragments, n): disturbances that he cannot feel. The fit allows for them, and the laws cannot."""

    def see(self, sim: Simulation, place: Place | None) -> None:
        self.felt.append(feedback.feel(sim, place, 1))
        self.readings.append(sim.readings.copy())
        self.qpos.append(sim.qpos.copy())

    def correct(self, fragment: int, targets: Floats) -> Floats:
        """The servo targets for a fragment, whose start he has just seen."""
        policy, steps = self._policy, slice(fragment * FRAGMENT * STEPS, (fragment + 1) * FRAGMENT * STEPS)
        error = self.felt[-1] - policy.states[fragment * FRAGMENT]
        change = feedback.limited(policy.gains[fragment] @ error) + self.noise[fragment]
        self.actions[fragment] += change
        changes = np.tile(change, (FRAGMENT * STEPS, 1))
        feedback.add_nudges(changes, policy.nudges, fragment * FRAGMENT * TICK, 1.0)
        return feedback.corrected(targets[steps], changes, 1)


class Lesson(ABC):
    """A motion to learn, the mishaps to learn it under, and what is wanted of it."""

    free: Floats
    """(fragments, `CORRECTED`): 1 where the policy may act, and otherwise 0."""
    effort: float
    """The cost of a correction of one radian for one fragment."""

    @abstractmethod
    def play(self, rollout: Rollout, rng: np.random.Generator) -> None:
        """From a random start. `rollout` must `see` that, and the end of every tick."""

    @abstractmethod
    def residuals(self, felt: Floats, readings: Floats, qpos: Floats) -> Floats:
        """(rollouts, fragments, n), zero when all is well, from arrays (rollouts, ticks + 1, ...)."""


@dataclass(frozen=True, eq=False)
class Batch:
    """A round's rollouts. Each array is (rollouts, ...)."""

    felt: Floats
    actions: Floats
    causes: Floats
    residuals: Floats


def untaught(lesson: Lesson, start: Policy | None = None) -> Policy:
    """No corrections, beyond those of a policy for the `start` of the lesson."""
    fragments, hinges = lesson.free.shape
    policy = Policy(
        states=np.zeros((fragments * FRAGMENT + 1, FEATURES)),
        nudges=np.zeros((fragments, hinges)),
        gains=np.zeros((fragments, hinges, FEATURES)),
    )
    for part in ("states", "nudges", "gains") if start else ():
        values = getattr(start, part)
        getattr(policy, part)[: len(values)] = values
    return policy


def practise(lesson: Lesson, policy: Policy, count: int, noise: float, rng: np.random.Generator) -> Batch:
    rollouts = [
        Rollout(policy, noise * lesson.free * rng.normal(size=lesson.free.shape)) for _ in range(count)
    ]
    for rollout in rollouts:
        lesson.play(rollout, rng)
    felt, readings, qpos, actions, causes = (
        np.array([getattr(rollout, name) for rollout in rollouts])
        for name in ("felt", "readings", "qpos", "actions", "causes")
    )
    return Batch(felt, actions, causes, lesson.residuals(felt, readings, qpos))


def learn(
    lesson: Lesson,
    schedule: Schedule,
    rng: np.random.Generator,
    *,
    start: Policy | None = None,
    on_round: Callable[[Batch], None] = lambda batch: None,
) -> Policy:
    policy, batches = untaught(lesson, start), []
    for noise in np.geomspace(*schedule.noise, schedule.rounds):
        batches.append(practise(lesson, policy, schedule.rollouts, noise, rng))
        batches = batches[-round(3.0 / (1.0 - schedule.memory)) :]
        policy = _improved(policy, lesson, batches, schedule.memory, schedule.stride * noise)
        on_round(batches[-1])
    return policy


def _improved(
    policy: Policy, lesson: Lesson, batches: Sequence[Batch], memory: float, stride: float
) -> Policy:
    ages = np.concatenate([np.full(len(b.felt), memory**age) for age, b in enumerate(batches[::-1])][::-1])
    states = np.median(batches[-1].felt, axis=0)
    knots = states[::FRAGMENT]
    starts = np.concatenate([batch.felt[:, ::FRAGMENT] for batch in batches]) - knots
    actions, causes, residuals = (
        np.concatenate([getattr(batch, name) for batch in batches])
        for name in ("actions", "causes", "residuals")
    )
    spreads = 1.5 * np.median(np.abs(starts), axis=0) + 0.3 * starts.std(axis=0) + _FLOOR
    usual = np.minimum(_TYPICAL / np.maximum(np.square(starts / spreads).mean(axis=-1), 1e-9), 1.0) ** 2
    # A law is a matrix on (features, 1), and the cost to go a quadratic form in the same.
    shift = np.einsum("fhn,fn->fh", policy.gains, knots[:-1] - policy.states[:-1:FRAGMENT])
    laws = np.concatenate([policy.gains, (policy.nudges + shift)[..., None]], axis=-1)
    to_go = np.zeros((FEATURES + 1, FEATURES + 1))
    for f in reversed(range(len(laws))):
        free, weights = lesson.free[f] > 0.0, ages * usual[:, f] * np.sqrt(usual[:, f + 1])
        inputs = np.hstack([actions[:, f, free], starts[:, f]])
        outputs = np.hstack([starts[:, f + 1] - starts[:, f], residuals[:, f]])
        slopes, count = _fit(inputs, causes[:, f], outputs, weights), np.count_nonzero(free)
        onward = np.vstack([slopes[:FEATURES], np.zeros(slopes.shape[1])])
        onward[:, count:] += np.eye(FEATURES + 1)
        cost = slopes[FEATURES:].T @ slopes[FEATURES:] + _DISCOUNT * onward.T @ to_go @ onward
        cost[range(count), range(count)] += lesson.effort
        seen = np.column_stack([starts[:, f], np.ones(len(starts))])
        laws[f, free] = _law(cost, laws[f, free], (seen.T * weights) @ seen / weights.sum(), stride)
        closed = np.vstack([laws[f, free], np.eye(FEATURES + 1)])
        to_go = closed.T @ cost @ closed
    return Policy(states=states, nudges=laws[..., -1].copy(), gains=laws[..., :-1].copy())


def _fit(inputs: Floats, causes: Floats, outputs: Floats, weights: Floats) -> Floats:
    """(outputs, inputs + 1): weighted ridge regression, with the `causes` at their mean."""
    weights, known = weights / weights.sum(), inputs.shape[1]
    both = np.hstack([inputs, causes])
    middle = weights @ both
    weighted = (both - middle).T * weights
    normal = weighted @ (both - middle)
    normal += np.diag(_RIDGE * np.diag(normal) + 0.25 * _FLOOR**2)
    slopes = np.linalg.solve(normal, weighted @ outputs)[:known].T
    return np.column_stack([slopes, weights @ outputs - slopes @ middle[:known]])


def _law(cost: Floats, old: Floats, moments: Floats, stride: float) -> Floats:
    """The cheapest law whose corrections are within a root mean square of `stride` of those of `old`.

    `cost` is a quadratic form in (corrections, features, 1), and `moments` are those of (features, 1).
    """
    count = len(old)
    curvatures, axes = np.linalg.eigh(cost[:count, :count])
    slope = axes.T @ (cost[:count, :count] @ old + cost[:count, count:])
    sizes = np.einsum("hn,nm,hm->h", slope, moments, slope, optimize=True)
    cautions = curvatures.mean() * np.geomspace(0.02, 200.0, 40)
    changes = np.sqrt((sizes / (curvatures + cautions[:, None]) ** 2).mean(axis=1))
    caution = cautions[min(np.count_nonzero(changes > stride), len(cautions) - 1)]
    return np.asarray(old - axes @ (slope / (curvatures + caution)[:, None]))
