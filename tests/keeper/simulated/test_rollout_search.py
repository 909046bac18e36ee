import numpy as np
import pytest

from cleansheet import Keeper, Match
from cleansheet.control.controller import STEPS
from cleansheet.keeper.simulated.rollout_search import RolloutSearch, Stage, changes
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT

ELBOW = joints.NAMES.index("left_elbow")
STAGE = Stage(
    changes=changes({"neck_twist": 10}, {"left_elbow": 10}, either_way=True), onset=0.1, end=0.6, fade=1
)


def played(judge, *, shove=0.0):
    """The targets that he set out with, those that he played, and his body at the end."""
    sim = Match(Keeper(engine="physics")).engine.sim
    plain = np.tile(sim.targets, (120, 1))
    targets, rows = plain.copy(), []
    foresight = RolloutSearch(sim, targets, [STAGE], judge, check=0.3)
    for first in range(0, len(targets), STEPS):
        foresight.think()
        if first == 30:
            sim.shove((0.0, 0.0, shove))
        rows.append(targets[first : first + STEPS].copy())
        sim.step(rows[-1])
    assert np.array_equal(np.concatenate(rows), targets), "A change came too late to be played."
    return plain, targets, sim


def test_it_keeps_the_changes_that_help_and_no_others():
    plain, targets, sim = played(lambda course: course.whole * max(course.qpos[-1, ROOT + ELBOW] - 0.9, 0.0))
    assert plain[-1, ELBOW] > 1.3 and 0.7 < sim.angles[ELBOW] <= 0.9
    assert np.flatnonzero((targets != plain).any(axis=0)).tolist() == [ELBOW]


@pytest.mark.parametrize(("shove", "again"), [(0.0, False), (20.0, True)])
def test_what_is_good_enough_is_left_alone_and_rehearsed_again_only_after_a_surprise(shove, again):
    ends = []

    def judge(course):
        ends.append(course.qpos[-1].copy())
        return 0.0

    plain, targets, sim = played(judge, shove=shove)
    assert np.array_equal(plain, targets) and (len(ends) > 1) == again
    np.testing.assert_allclose(ends[-1], sim.qpos, atol=1e-3)
