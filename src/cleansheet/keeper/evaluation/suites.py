"""The standard sets of shots. Each shot is made when it is asked for, so a suite takes no memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import overload

import numpy as np

from cleansheet.errors import InputError
from cleansheet.football.attempt import Attempt
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.keeper.evaluation import drawing, scenes

NAMES = ("grid", "penalties", "open-play", *scenes.DRAWN)
GRID = 10  # targets along each side
MAX_SHOTS = 10_000_000
_DEFAULT_SHOTS = 1000
_DEFAULT_SCENES = 200
_ACROSS, _LOWEST, _HIGHEST = 3.3, 0.15, 2.2  # m, in a regulation goal
_DRAWS, _MATCHES = range(2)


@dataclass(frozen=True, kw_only=True)
class Suite(Sequence[Attempt]):
    """A shot depends on the seed and its index alone, so a longer suite begins with a shorter one."""

    name: str
    indices: range
    goal: Goal
    seed: int
    time: float | None
    even: bool
    """Whether the targets are the grid's own, and not random ones in its rectangle."""

    def __len__(self) -> int:
        return len(self.indices)

    @overload
    def __getitem__(self, index: int) -> Attempt: ...
    @overload
    def __getitem__(self, index: slice) -> "Suite": ...
    def __getitem__(self, index: int | slice) -> "Attempt | Suite":
        if isinstance(index, slice):
            return replace(self, indices=self.indices[index])
        number, goal = self.indices[index], self.goal
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(_DRAWS, number)))
        if self.name in scenes.DRAWN:
            return scenes.DRAWN[self.name](rng, goal)
        if self.name != "grid":
            return (drawing.penalty if self.name == "penalties" else drawing.open_play)(rng, goal)
        up, across = (np.divide(divmod(number, GRID), GRID - 1) if self.even else rng.random(2)).tolist()
        side = min(_ACROSS * goal.width / Goal.width, 0.5 * goal.width - RADIUS)
        top = min(_HIGHEST * goal.height / Goal.height, goal.height - RADIUS)
        return Attempt(
            Shot.at(
                side * (2 * across - 1),
                _LOWEST + up * (top - _LOWEST),
                time=self.time,
                origin=goal.penalty_ball,
            ),
            "drill",
        )


def suite(
    name: str = "grid",
    shots: int | None = None,
    *,
    goal: Goal | None = None,
    seed: int = 0,
    time: float | None = None,
) -> Suite:
    """The `grid`, `penalties` or `open-play`. The last two have 1,000 shots unless `shots` says otherwise.
    `one-on-one`, `crosses` and `rebounds` have 200 scenes with scripted attackers.

    The grid is 10 × 10 targets from the penalty spot, each reached in `time`. Given `shots`, it is that
    many random targets in the same rectangle.
    """
    if name not in NAMES:
        raise InputError(f"There is no suite {name!r}. Use {', '.join(NAMES)}, or --shots FILE for your own.")
    if shots is not None and not (isinstance(shots, int | np.integer) and 1 <= shots <= MAX_SHOTS):
        raise InputError(f"The number of shots must be from 1 to {MAX_SHOTS:,}, not {shots!r}.")
    if time is not None and name != "grid":
        raise InputError(f"The {name} suite draws its own speeds. A flight time is for the grid.")
    check_seed(seed)
    count = shots or (
        GRID * GRID if name == "grid" else _DEFAULT_SCENES if name in scenes.DRAWN else _DEFAULT_SHOTS
    )
    even = name == "grid" and shots is None
    return Suite(name=name, indices=range(count), goal=goal or Goal(), seed=seed, time=time, even=even)


def match_seed(seed: int, index: int) -> int:
    """The seed of the match in which shot `index` is taken. It shares nothing with the shot's own draw."""
    return int(np.random.SeedSequence(seed, spawn_key=(_MATCHES, index)).generate_state(1)[0])


def check_seed(seed: int) -> None:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
