import math
from dataclasses import replace

import numpy as np
import pytest

from cleansheet.errors import InputError
from cleansheet.football import Goal, Shot, kicks
from cleansheet.football.attempt import Attempt, Deflection, unopposed
from cleansheet.football.ball import RADIUS
from cleansheet.football.flight import predict

FAR = (4.0, RADIUS, 25.0)


def arrives(shot, deflection=None):
    return unopposed(Attempt(shot, deflection=deflection), Goal())


def swerves(shot):
    plain = arrives(shot)
    return np.array([arrives(replace(shot, knuckle=seed)).x - plain.x for seed in range(60)])


def test_a_knuckler_swerves_about_20_cm_either_way():
    sideways = swerves(Shot.at(0, 1.5, speed=27, origin=FAR))
    assert 0.15 < sideways.std() < 0.3
    assert abs(sideways.mean()) < 0.1


def test_spin_or_a_slow_pace_stops_the_wobble():
    assert not swerves(Shot.at(0, 1.5, speed=27, origin=FAR, spin=(0, 30, 0))).any()
    assert np.abs(swerves(Shot.at(0, 1.0, speed=9, origin=(0, 0, 4)))).max() < 0.01


@pytest.mark.parametrize("pace", [{"speed": 27}, {"time": 1.0}])
def test_a_knuckler_is_aimed_within_a_centimetre(pace):
    for seed in range(20):
        end = arrives(Shot.at(-2.5, 1.9, origin=FAR, knuckle=seed, **pace))
        assert math.hypot(end.x + 2.5, end.y - 1.9) < 0.01


@pytest.mark.parametrize("seed", [-1, 0.5, "a"])
def test_a_knuckle_is_a_whole_number(seed):
    with pytest.raises(InputError, match="seed"):
        Shot.at(0, 1, knuckle=seed)


def test_rolled_bounced_and_lobbed_shots_go_the_way_they_are_named():
    rolled, lobbed = kicks.rolled(-3, speed=25, origin=FAR), kicks.lobbed(-3, 2, apex=5, origin=FAR)
    bounced = kicks.bounced(-3, share=0.8, speed=25, origin=FAR)
    assert [arrives(shot).x for shot in (rolled, bounced, lobbed)] == pytest.approx([-3] * 3, abs=0.01)
    paths = [predict(shot.state(), 1 / 240, 480)[:, 0] for shot in (rolled, bounced, lobbed)]
    assert paths[0][:, 1].max() == RADIUS
    before_goal = paths[1][10:][paths[1][10:, 2] > 0]
    assert before_goal[before_goal[:, 1].argmin(), 2] == pytest.approx(5.0, abs=0.1)
    assert paths[2][:, 1].max() == pytest.approx(5.0, abs=0.4)


def test_a_deflection_sends_a_wide_shot_in():
    shot = Shot.at(5, 1, speed=26, origin=FAR)
    end = arrives(shot, kicks.deflected(shot, 2, 1.5, time=0.31, kept=0.8))
    assert not arrives(shot).on_target
    assert (end.on_target, end.x, end.y) == (True, pytest.approx(2, abs=0.01), pytest.approx(1.5, abs=0.01))
    with pytest.raises(InputError, match="time"):
        Deflection(0.0, (0, 0, -10))


def test_on_target_means_a_goal_with_no_keeper():
    assert arrives(Shot.at(3.58, 1, speed=25)).on_target  # In off the post.
    assert not arrives(Shot.at(3.72, 1, speed=25)).on_target
    assert not arrives(Shot.at(0, 2.7, speed=25)).on_target
    stopped = arrives(kicks.rolled(0, speed=2, origin=FAR))
    assert not stopped.on_target and math.isnan(stopped.x)
