"""Which save each part of the goal gets, and whether it reaches."""

from dataclasses import dataclass

import numpy as np

from cleansheet.football.ball import RADIUS, Ball
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.geometry.records import Bytes, scratch
from cleansheet.geometry.vec import ZERO
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.prepare.packing import packed
from cleansheet.runtime import flights
from cleansheet.runtime.asset import opened
from cleansheet.runtime.warp import planning
from cleansheet.runtime.warp.zones import HURRY, Fit, Problem

_ONE_HAND = 0.25  # m by which one hand outreaches two


@dataclass(frozen=True, eq=False, kw_only=True)
class Coverage:
    """The warp engine's zones, for the drill's ball. The arrays are (rows, columns), from the ground up."""

    x: Floats
    y: Floats
    """The centres of the columns and the rows."""
    names: tuple[str, ...]
    """The saves. A save and its mirror image share a name."""
    from_clips: tuple[bool, ...]
    saves: Ints
    """Indices into `names`."""
    short: Floats
    """Metres by which two hands fall short. One hand reaches further."""

    @property
    def reached(self) -> Bools:
        return self.short < _ONE_HAND

    def shares(self) -> dict[str, float]:
        """Of the goal: what the user's saves cover, what the built-in ones do, and what none reaches."""
        yours = np.array(self.from_clips)[self.saves]
        return {
            "yours": float((self.reached & yours).mean()),
            "built_in": float((self.reached & ~yours).mean()),
            "out_of_reach": float((~self.reached).mean()),
        }


def coverage(keeper: Keeper, goal: Goal | None = None, *, columns: int = 48, rows: int = 16) -> Coverage:
    goal, library = goal or Goal(), keeper.library
    x = (np.arange(columns) + 0.5 - 0.5 * columns) * goal.width / columns
    y = (np.arange(rows) + 0.5) * goal.height / rows
    labels = [(move.reference.name, move.from_clips) for move in library.moves]
    kinds = list(dict.fromkeys(labels))
    saves, short = np.zeros((rows, columns), dtype=np.int64), np.zeros((rows, columns))
    memory = packed(library).memory
    for row, column in np.ndindex(rows, columns):
        shot = Shot.at(float(x[column]), max(float(y[row]), RADIUS), origin=goal.penalty_ball)
        best, short[row, column] = _best_save(
            memory, (shot.position, shot.velocity, shot.spin), keeper.skill.athleticism
        )
        saves[row, column] = kinds.index(labels[best])
    names, from_clips = zip(*kinds, strict=True)
    return Coverage(x=x, y=y, names=names, from_clips=from_clips, saves=saves, short=short)


@uncounted_kernel
def _best_save(memory: Bytes, ball: Ball, athleticism: float) -> tuple[int, float]:
    """The move that he would choose on his line for a `ball` just kicked, and how far it falls short."""
    problem, fit = scratch(Problem), scratch(Fit)
    flights.trace(problem.flight, 0.0, ball, ZERO)
    problem.fastest = HURRY * athleticism
    return planning.best_move(fit, opened(memory), problem), fit.short
