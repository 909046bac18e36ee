"""Many shots at a keeper, and the numbers that come of them."""

from cleansheet.keeper.evaluation.results import Evaluation
from cleansheet.keeper.evaluation.running import evaluate
from cleansheet.keeper.evaluation.shot_files import read_shots
from cleansheet.keeper.evaluation.studies import find_skill, offset_curve
from cleansheet.keeper.evaluation.suites import suite

__all__ = ["Evaluation", "evaluate", "find_skill", "offset_curve", "read_shots", "suite"]
