"""Where in the goal the saves were, as the kicker sees it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry.arrays import Bools, Ints
from cleansheet.keeper.evaluation import Evaluation
from cleansheet.keeper.evaluation.suites import GRID, Suite

_LETTERS = {"caught": "C", "parried": "P", "blocked": "B"}
_ROWS, _COLUMNS = 6, 12
_CELL = 5  # characters


def is_grid(evaluation: Evaluation) -> bool:
    return isinstance(evaluation.attempts, Suite) and evaluation.attempts.even and evaluation.shots == GRID**2


def tally(evaluation: Evaluation, chosen: Bools) -> Ints:
    """How many of the `chosen` shots on target arrive in each cell of the goal, from the top left."""
    results, goal = evaluation.results, evaluation.goal
    chosen = chosen & results["on_target"]
    rows = np.clip((1.0 - results["y"][chosen] / goal.height) * _ROWS, 0, _ROWS - 1).astype(int)
    columns = np.clip((results["x"][chosen] / goal.width + 0.5) * _COLUMNS, 0, _COLUMNS - 1).astype(int)
    return np.bincount(rows * _COLUMNS + columns, minlength=_ROWS * _COLUMNS).reshape(_ROWS, _COLUMNS)


def text_map(evaluation: Evaluation) -> str:
    """In plain ASCII: a letter for each shot of the grid, or else the save rate in each cell."""
    results, filled = evaluation.results, filled_in(evaluation)
    if is_grid(evaluation):
        marks = [_letter(row) + "*" * bool(built_in) for row, built_in in zip(results, filled, strict=True)]
        cells = np.reshape(marks, (GRID, GRID))[::-1].tolist()
        legend = "C caught, P parried, B blocked, x goal"
    else:
        counts = np.stack(
            [tally(evaluation, one) for one in (results["on_target"], results["saved"], filled)], -1
        )
        cells = [[_percent(*cell) for cell in row] for row in counts.tolist()]
        legend = "Percent saved"
    lines = [
        "|" + "".join(f"{cell.rstrip('*'):>3}{'*' * cell.endswith('*'):<{_CELL - 3}}" for cell in row) + "|"
        for row in cells
    ]
    legend += ", * built-in saves filled in" if filled.any() else ""
    return "\n".join(["+" + "-" * (len(lines[0]) - 2) + "+", *lines, f"{legend}. As the kicker sees it."])


def filled_in(evaluation: Evaluation) -> Bools:
    """The shots for which he used a built-in save, though he has clips of the user's."""
    results = evaluation.results
    return np.asarray(
        (results["clip"] != "") & ~results["from_clips"] & (evaluation.keeper.clips is not None)
    )


def _letter(row: NDArray[Any]) -> str:
    return _LETTERS.get(str(row["outcome"]), "x") if row["on_target"] else "."


def _percent(shots: int, saved: int, filled: int) -> str:
    return f"{100 * saved / shots:.0f}" + "*" * (2 * filled > shots) if shots else "."
