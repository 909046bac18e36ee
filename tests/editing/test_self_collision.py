import numpy as np

from cleansheet.editing.self_collision import capsules_of, overlap, part_legs
from cleansheet.editing.smoothing import smoothed
from cleansheet.motion import Clip, body
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.shape import PARTS, standard_shape

SKELETON = h.without_fingers(h.standard_skeleton())
SHAPE = standard_shape(SKELETON)
CAPSULES = capsules_of(SHAPE)


def test_the_free_leg_makes_way_and_the_planted_one_stays():
    angles = {"hip_flex": 20, "knee": 40, "ankle": 20, "hip_abduct": -5}
    pose = body.bodies_of(Clip.from_root(SKELETON, (0, 1.0, 0), [rotations_from_angles(angles)], fps=1))[0]
    before, shins = pose.copy(), (PARTS.index("left_shin"), PARTS.index("right_shin"))
    assert np.linalg.norm(overlap(pose, CAPSULES, *shins)) > 0.03
    part_legs(pose, CAPSULES, np.array([False, True]))
    assert np.linalg.norm(overlap(pose, CAPSULES, *shins)) < 0.005
    np.testing.assert_array_equal(pose[h.THIGH[1] :], before[h.THIGH[1] :])


def test_smoothing_keeps_a_straight_line_and_flattens_a_spike():
    line = np.linspace((0.0, 1.0), (3.0, -2.0), 20)
    np.testing.assert_allclose(smoothed(line, 2.0), line, atol=1e-12)
    assert smoothed(np.eye(21)[10], 2.0).max() < 0.21
