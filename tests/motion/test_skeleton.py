import numpy as np
import pytest
from numpy.testing import assert_allclose

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import Skeleton
from cleansheet.motion import humanoid as h


def test_the_rest_pose_follows_rotations_and_several_roots():
    turns = quaternions.from_rotvec([(0, 0, np.pi / 2), (0, 0, np.pi / 2), (0, 0, 0), (0, 0, 0)])
    skeleton = Skeleton("abcd", [-1, 0, 1, -1], [(1, 0, 0)] * 4, rotations=turns)
    assert_allclose(skeleton.rest_transforms()[0], [(1, 0, 0), (1, 1, 0), (0, 1, 0), (1, 0, 0)], atol=1e-12)


def test_a_skeleton_cannot_be_changed_afterwards():
    offsets = np.zeros((1, 3))
    skeleton = Skeleton(["root"], [-1], offsets)
    offsets += 1.0
    assert not skeleton.offsets.any()
    with pytest.raises(ValueError, match="read-only"):
        skeleton.offsets[0] = 1.0


@pytest.mark.parametrize(
    ("names", "parents", "offsets", "message"),
    [
        ("aa", [-1, 0], np.zeros((2, 3)), "different name"),
        ("ab", [1, -1], np.zeros((2, 3)), "listed before"),
        ("ab", [-1, 1], np.zeros((2, 3)), "listed before"),
        ("ab", [-1, 0], np.zeros((2, 2)), r"shape \(2, 3\)"),
        ("ab", [-1, 0], np.full((2, 3), np.inf), "finite"),
    ],
)
def test_a_broken_skeleton_is_refused(names, parents, offsets, message):
    with pytest.raises(InputError, match=message):
        Skeleton(names, parents, offsets)


def test_an_unknown_joint_gets_the_nearest_names():
    assert h.standard_skeleton().index("RightHand") == h.HAND[1]
    with pytest.raises(InputError, match="nearest names are LeftForeArm"):
        h.standard_skeleton().index("LeftForearm")


def test_the_standard_skeleton_is_symmetric_and_as_tall_as_asked():
    skeleton = h.standard_skeleton(1.6)
    places = skeleton.rest_transforms()[0]
    assert places[h.HEAD, 1] + skeleton.tips[h.HEAD, 1] == pytest.approx(1.6)
    assert_allclose(places[h.OPPOSITE], places * (-1, 1, 1))
    fingertip = skeleton.index("LeftHandMiddle3")
    reach = places[h.HAND[0]] + h.without_fingers(skeleton).tips[h.HAND[0]]
    assert_allclose(reach, places[fingertip] + skeleton.tips[fingertip])
