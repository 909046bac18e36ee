import numpy as np
import pytest
from motion.posing import CROUCH, along, held, jump
from numpy.testing import assert_allclose

from cleansheet.editing.feet import lock_feet
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import measure_standard, skate

DRIFT = along("x", np.linspace(0.0, 0.15, 16))  # 0.6 m/s


def toes(clip):
    return clip.world_positions()[:, list(h.TOE)]


def test_sliding_toes_stay_where_they_began():
    clip = held(DRIFT, **CROUCH)
    locked = lock_feet(clip)
    assert (skate(clip), skate(locked)) == (1.0, 0.0)
    assert abs(toes(locked) - toes(clip)[0]).max() < 1e-6
    assert_allclose(locked.world_positions()[:, h.HIPS], clip.world_positions()[:, h.HIPS])
    assert measure_standard(locked).failures == ()


@pytest.mark.parametrize("moves", [np.zeros((1, 3)), jump()], ids=["one frame", "a jump"])
@pytest.mark.parametrize("angles", [{}, CROUCH], ids=["straight", "crouched"])
def test_clean_motion_is_left_alone(moves, angles):
    clip = held(moves, **angles)
    assert_allclose(lock_feet(clip).world_positions(), clip.world_positions(), atol=1e-6)


@pytest.mark.parametrize("error", [-0.04, 0.02])
def test_a_sunken_or_hovering_toe_is_put_on_the_ground(error):
    locked = lock_feet(held([(0, error, 0)] * 5, **CROUCH))
    assert abs(toes(locked) - toes(held(**CROUCH))).max() < 1e-6


def test_the_hips_sink_for_a_straight_leg_but_no_further_than_allowed():
    clip = held(DRIFT)
    locked, stiff = lock_feet(clip), lock_feet(clip, sink=0.005)
    assert abs(toes(locked) - toes(clip)[0]).max() < 0.001
    sunk = [(clip.translations - each.translations)[:, h.HIPS, 1].max() for each in (locked, stiff)]
    assert sunk[0] > 0.01
    assert sunk[1] == pytest.approx(0.005)


def test_a_toe_carried_beyond_the_slack_is_dragged():
    clip = held(DRIFT, **CROUCH)
    assert_allclose((toes(clip) - toes(lock_feet(clip, slack=0.1)))[-1], [(0.1, 0, 0)] * 2, atol=1e-6)


def test_a_foot_is_released_without_a_pop_and_swings_clear():
    clip = held(along("x", np.arange(41) / 100), **CROUCH)
    planted = np.repeat(np.arange(41)[:, None] < 12, 2, axis=1)
    path = toes(lock_feet(clip, planted))[:, 0]
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=1).max() < 0.025
    assert (path[14:, 1] > path[0, 1] + 0.01).all()
    assert path[-1, 0] == pytest.approx(toes(clip)[-1, 0, 0])


def test_contacts_at_either_end_keep_their_spots_so_that_clips_join():
    clip = held(jump() + along("x", np.linspace(0.0, 0.4, 61)), **CROUCH)
    assert_allclose(lock_feet(clip).world_positions()[[0, -1]], clip.world_positions()[[0, -1]], atol=1e-6)
