"""Which save each part of the goal gets, and whether it reaches."""

from dataclasses import dataclass

import numpy as np

from cleansheet.football.ball import RADIUS
from cleansheet.football.flight import predict
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.keeper.engine import PATH_STEP
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.warp import planning, zones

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
    for row, column in np.ndindex(rows, columns):
        path = predict(Shot.at(float(x[column]), max(float(y[row]), RADIUS)).state(), PATH_STEP, 90)
        fits = zones.fit_all(
            library.zones, path, PATH_STEP, 0.0, planning.HURRY * keeper.skill.athleticism, zones.AT_REST
        )
        best = int(fits[:, zones.COST].argmin())
        saves[row, column], short[row, column] = kinds.index(labels[best]), fits[best, zones.SHORT]
    names, from_clips = zip(*kinds, strict=True)
    return Coverage(x=x, y=y, names=names, from_clips=from_clips, saves=saves, short=short)
