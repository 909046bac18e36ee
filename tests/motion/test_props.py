import numpy as np

from cleansheet.motion.props import strongest


def test_the_four_strongest_joints_share_the_whole_weight():
    joints, weights = strongest(np.array([[5, 6, 7, 8, 9]]), np.array([[0.1, 0.3, 0.05, 0.4, 0.15]]))
    assert joints.tolist() == [[8, 6, 9, 5]]
    np.testing.assert_allclose(weights, np.array([[0.4, 0.3, 0.15, 0.1]]) / 0.95)


def test_spare_slots_name_no_other_joint():
    joints, weights = strongest(np.array([[3]]), np.ones((1, 1)))
    assert joints.tolist() == [[3] * 4] and weights.tolist() == [[1.0, 0.0, 0.0, 0.0]]
