import math

import numpy as np
import pytest
from motion.posing import CROUCH, SKELETON, held

from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import measure_standard
from cleansheet.synthesis import facing, standard
from cleansheet.synthesis.player import Player
from cleansheet.synthesis.procedural_steps import Footwork

SET = held([(0, 0, 0)] * 2, hip_abduct=8, **CROUCH)


def go(goal, *, fps=60, seconds=4):
    footwork = Footwork(SET, (0.0, 0.0, 0.0), speed=1.5)
    player, bodies, planted = Player(SKELETON, footwork), [], []
    footwork.goal = goal
    for _ in range(seconds * fps):
        player.advance(1 / fps)
        bodies.append(player.pose.copy())
        planted.append(player.planted.copy())
    return footwork, np.array(bodies), np.array(planted)


@pytest.mark.parametrize(
    "goal", [(2.0, 0.0, 0.0), (-0.3, 0.0, 0.0), (0.0, 0.0, -1.5), (0.0, 2.5, 0.0), (1.0, -0.6, 1.0)]
)
def test_he_steps_to_the_goal_and_settles(goal):
    footwork, bodies, planted = go(goal)
    assert footwork.settled and footwork.place == pytest.approx(goal, abs=0.01)
    assert planted.any(axis=1).all() and not planted.all()
    quality = measure_standard(standard.recording(SKELETON, bodies, 60))
    assert quality.skate <= 0.05 and quality.pop < 0.1 and quality.hip_speed < 1.6


def test_his_feet_never_cross_in_a_shuffle():
    toes = go((2.0, 0.0, 0.0))[1][:, h.TOE, 4]
    assert (toes[:, 0] - toes[:, 1]).min() > 0.1


def test_he_turns_the_short_way():
    headings = [facing.place_of(pose)[1] for pose in go((0.0, math.tau - 0.5, 0.0))[1]]
    assert max(headings) < 0.01 and headings[-1] == pytest.approx(-0.5, abs=0.01)


def test_with_nowhere_to_go_he_keeps_still():
    footwork, bodies, planted = go((0.0, 0.0, 0.0), seconds=1)
    assert footwork.settled and planted.all() and np.ptp(bodies, axis=0).max() < 1e-6


@pytest.mark.parametrize("fps", [30, 240])
def test_the_frame_rate_hardly_matters(fps):
    goal = 3.0, 0.0, 0.0
    assert go(goal, fps=fps, seconds=1)[0].place == pytest.approx(go(goal, seconds=1)[0].place, abs=0.05)
