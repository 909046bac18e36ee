import numpy as np
import pytest

import cleansheet as cs

FUTSAL = cs.Goal(3, 2, penalty_spot=6)


def place(x, z, level="pro", goal=None):
    across, heading, out = (
        cs.Keeper(level=level).start(goal or cs.Goal(), (1.0 * x, 0.11, 1.0 * z)).state.report.place
    )
    return across, out, heading


def test_at_a_penalty_he_is_on_his_line():
    assert place(0, 11) == (0, 0, 0) == place(0, 6, goal=FUTSAL)


def test_he_faces_the_ball_from_near_the_line_that_halves_its_angle():
    ball, (x, z, heading) = np.array([9.0, 14.0]), place(9, 14)
    to_him, to_left, to_right = (np.arctan2(*(ball - spot)) for spot in ((x, z), (-3.66, 0), (3.66, 0)))
    assert to_him == pytest.approx(heading) and to_him == pytest.approx((to_left + to_right) / 2, abs=0.03)
    assert place(-9, 14) == pytest.approx((-x, z, -heading), abs=0.05)


@pytest.mark.parametrize("ball", [(10, 3), (11.5, 3.8), (13, 5)])
def test_at_a_tight_angle_he_is_within_an_arm_of_the_way_to_the_near_post(ball):
    to_post, to_him = np.subtract((3.55, 0), ball), np.subtract(place(*ball)[:2], ball)
    assert abs(np.linalg.det([to_post, to_him])) / np.linalg.norm(to_post) < 0.6


def test_he_sweeps_higher_the_further_play_is_and_the_quicker_he_is():
    depths = [place(0, z)[1] for z in (20, 35, 50, 80)]
    assert depths == sorted(depths) and depths[0] < 3 and 12 < depths[-1] <= 16.5
    assert place(0, 50, "beginner")[1] < depths[2] - 2


def test_for_a_corner_he_stays_in_the_middle_of_his_goal():
    assert abs(place(33.5, 0.5)[0]) < 1.5 and abs(place(-33.5, 0.5, "perfect")[0]) < 1.5
