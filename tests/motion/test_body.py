import numpy as np
import pytest
from motion.posing import CROUCH, SKELETON, held, posed
from numpy.testing import assert_allclose

from cleansheet.geometry import quat, vec
from cleansheet.motion import body, mass
from cleansheet.motion import humanoid as h


@pytest.mark.parametrize("joint", range(h.BODY))
def test_turning_a_joint_changes_no_other_local_rotation_and_detaches_nothing(joint):
    clip = held(turn=30, **CROUCH)
    bodies = body.bodies_of(clip)
    body.turn(bodies[0], joint, quat.about(vec.Z, 0.5))
    edited = body.with_bodies(clip, bodies)
    assert np.flatnonzero(abs(edited.rotations - clip.rotations)[0].max(axis=1) > 1e-9).tolist() == [joint]
    assert_allclose(body.bodies_of(edited), bodies, atol=1e-12)


def test_sampling_a_body_gives_the_clips_pose():
    clip, pose = held([(0, 0, 0), (1, 0, 0)], roll=20, **CROUCH), np.zeros((h.BODY, 7))
    body.sample(pose, clip.translations, clip.rotations, 0.25)
    assert_allclose(pose[:, 4:], clip.pose(0.25 / clip.fps).world_positions(), atol=1e-12)


def test_a_standing_mans_centre_of_mass_is_a_little_above_half_his_height():
    x, y, z = mass.standard_centre_of_mass(held())[0]
    assert (x, z) == pytest.approx((0.0, 0.0), abs=0.005)
    assert 0.55 < y / h.STANDARD_HEIGHT < 0.59


def test_raising_the_arms_raises_the_centre_of_mass_by_their_share():
    low, high = (mass.standard_centre_of_mass(held(arm_abduct=angle))[0, 1] for angle in (0, 180))
    moment = 0.0271 * 0.577 * 0.31 + 0.0162 * (0.31 + 0.457 * 0.275) + 0.0061 * (0.585 + 0.79 * 0.104)
    assert high - low == pytest.approx(4 * moment, abs=1e-4)


def test_clips_and_bodies_have_the_same_centre_of_mass():
    angles = {"roll": 50, "spine_flex": 30, **CROUCH}
    centre = body.centre_of_mass(posed(**angles), mass.segment_masses(SKELETON))
    assert_allclose(centre, mass.standard_centre_of_mass(held(**angles))[0])
