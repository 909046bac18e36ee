"""What an evaluation found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from cleansheet.football.attempt import Attempt
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.evaluation import real
from cleansheet.keeper.evaluation.playing import AttemptMatch
from cleansheet.keeper.evaluation.rates import Band, Rate
from cleansheet.keeper.evaluation.scenes import Scene
from cleansheet.keeper.evaluation.staging import stage
from cleansheet.keeper.evaluation.suites import Suite, match_seed
from cleansheet.keeper.evaluation.technique import Technique
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.referee import Outcome
from cleansheet.keeper.replay import Replay, record
from cleansheet.motion.quality import BOUNDS

_MOST_KINDS = 20
_HARD = (("speed", 20.0, 30.0), ("distance", 7.0, 20.0))  # m/s and m


class Mean(NamedTuple):
    mean: float
    shots: int


@dataclass(frozen=True)
class Measure:
    """One quality measure, over every shot."""

    name: str
    worst: float | None
    """None for anatomy, and for a measure that applied to no shot."""
    shot: int | None
    """The index of the worst."""
    failed: int
    """Shots out of bounds."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation:
    """A shot is on target if it would score with no keeper, and saved if it is on target and does not."""

    keeper: Keeper
    attempts: Sequence[Attempt]
    goal: Goal
    seed: int
    measured: bool
    """Whether quality was."""
    results: NDArray[Any]
    """A structured array with a row for each shot."""
    costs: NDArray[Any]

    def __repr__(self) -> str:
        return f"Evaluation({self.saved} of {self.on_target} saved, {self.caught} caught)"

    @property
    def suite(self) -> str | None:
        return self.attempts.name if isinstance(self.attempts, Suite) else None

    @property
    def shots(self) -> int:
        return len(self.results)

    @property
    def on_target(self) -> int:
        return int(self.results["on_target"].sum())

    @property
    def saved(self) -> int:
        return self._saves(True)

    @property
    def caught(self) -> int:
        return self._saves(self.results["outcome"] == "caught")

    @property
    def from_clips(self) -> int:
        """Saves made with the user's clips."""
        return self._saves(self.results["from_clips"])

    @property
    def within_bounds(self) -> int | None:
        """Saves that meet every quality bound."""
        return self._saves(self.results["failures"] == "") if self.measured else None

    @property
    def out_of_bounds(self) -> int | None:
        """Shots, goals included, that break a quality bound."""
        return int((self.results["failures"] != "").sum()) if self.measured else None

    @property
    def outcomes(self) -> dict[str, int]:
        counts = Counter(self.results["outcome"])
        return {outcome: counts[outcome] for outcome in get_args(Outcome)}

    @property
    def rate(self) -> Rate:
        return Rate(self.on_target, self.saved)

    def bands(self) -> dict[str, list[Band]]:
        """Rates for `all` shots, and by `height`, `distance` and `kind` wherever the shots differ in it."""
        results, suite = self.results, self.suite if self.goal == Goal() and self.suite else ""
        overall = real.OVERALL.get(suite)
        thirds = np.digitize(results["y"], (self.goal.height / 3.0, self.goal.height / 1.5))
        spans = [f"{near:g} to {far:g} m" for near, far in pairwise(real.DISTANCES)]
        kinds = [kind for kind, _ in Counter(results["kind"]).most_common()]
        groups = {
            "height": self._bands(real.HEIGHTS, thirds, real.BY_HEIGHT.get(suite)),
            "distance": self._bands(
                [*spans, f"over {real.DISTANCES[-1]:g} m"],
                np.digitize(results["distance"], real.DISTANCES[1:]),
                real.BY_DISTANCE.get(suite),
            ),
            "kind": [
                Band(kind or "other", self._rate(results["kind"] == kind))
                for kind in (kinds if len(kinds) <= _MOST_KINDS else ())
            ],
        }
        if isinstance(self.attempts[0], Scene):  # Its first kick is not what he has to save.
            groups = {"kind": groups["kind"]}
        varied = {name: bands for name, bands in groups.items() if len(bands) > 1}
        return {"all": [Band("all", self.rate, overall and Rate(*overall))], **varied}

    def measures(self) -> list[Measure]:
        """Empty unless quality was measured."""
        if not self.measured:
            return []
        failed: Counter[str] = Counter()
        for names, count in Counter(self.results["failures"]).items():
            failed.update(dict.fromkeys(names.split(), count))
        found = []
        for name in BOUNDS:
            excess = self._excess(name)
            worst = int(excess.argmax()) if np.isfinite(excess.max()) else None
            value = None if worst is None else float(self.results[name][worst])
            found.append(Measure(name, value, worst, failed[name]))
        first = int((self.results["anatomy"] != "").argmax()) if failed["anatomy"] else None
        return [*found, Measure("anatomy", None, first, failed["anatomy"])]

    def technique(self) -> dict[str, Mean]:
        """Each of `Technique` that applied to a shot, and `hard_needless_fall`. Empty unless measured."""
        results = self.results
        columns = {name: results[name] for name in Technique._fields}
        hard = np.logical_and.reduce(
            [(low <= results[name]) & (results[name] <= high) for name, low, high in _HARD]
        )
        columns["hard_needless_fall"] = results["needless_fall"][hard]
        known = {name: values[np.isfinite(values)] for name, values in columns.items()}
        return {
            name: Mean(float(values.mean()), len(values)) for name, values in known.items() if len(values)
        }

    def cost(self) -> dict[str, float | None]:
        """The median milliseconds to plan a save, and of CPU time to play a shot."""
        columns = {name: self.costs[name][np.isfinite(self.costs[name])] for name in ("plan_ms", "shot_ms")}
        return {name: float(np.median(values)) if len(values) else None for name, values in columns.items()}

    def replay(self, index: int) -> Replay:
        """Shot `index` again, exactly as it went."""
        attempt, seed = self.attempts[index], match_seed(self.seed, range(self.shots)[index])
        if isinstance(attempt, Scene):
            return stage(self.keeper, attempt, self.goal, seed).replay
        return record(AttemptMatch(self.keeper, attempt, goal=self.goal, seed=seed), attempt.shot)

    def _excess(self, name: str) -> Floats:
        """Greater for a worse value, and -inf for none."""
        (low, high), values = BOUNDS[name], self.results[name].astype(float)
        excess = values - high if low == 0.0 else np.maximum(low - values, values - high)
        return np.where(np.isnan(values), -np.inf, excess)

    def _saves(self, chosen: Bools | bool) -> int:
        return int((self.results["saved"] & chosen).sum())

    def _rate(self, chosen: Bools) -> Rate:
        return Rate(int((self.results["on_target"] & chosen).sum()), self._saves(chosen))

    def _bands(
        self, names: Sequence[str], places: NDArray[Any], counts: Sequence[real.Count] | None
    ) -> list[Band]:
        bands = (
            Band(name, self._rate(places == place), Rate(*counts[place]) if counts else None)
            for place, name in enumerate(names)
        )
        return [band for band in bands if band.rate.on_target]
