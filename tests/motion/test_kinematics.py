import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from cleansheet.motion import Clip, Skeleton, kinematics
from cleansheet.motion.clip import retime

PARENTS = [-1, 0, 1, 0, -1, 4, 2]


def tumbling(frames):
    """Two trees, in which every joint both moves and turns."""
    random, size = np.random.default_rng(frames), (frames, len(PARENTS))
    turns = random.normal(size=(*size, 4))
    turns /= np.linalg.norm(turns, axis=-1, keepdims=True)
    skeleton = Skeleton(list("abcdefg"), PARENTS, np.zeros((len(PARENTS), 3)))
    return Clip(skeleton, random.normal(size=(*size, 3)), turns, fps=1)


@pytest.mark.parametrize("frames", [1, 7, 8, 9, 16, 21])
def test_any_number_of_frames_gives_what_scipy_does_and_exactly_what_one_pose_does(frames):
    clip = tumbling(frames)
    positions, rotations = clip.world_transforms()
    assert_array_equal(clip.world_positions(), positions)
    places, turns = [], []
    for joint, parent in enumerate(PARENTS):
        place, turn = clip.translations[:, joint].copy(), Rotation.from_quat(clip.rotations[:, joint].copy())
        places.append(place if parent < 0 else places[parent] + turns[parent].apply(place))
        turns.append(turn if parent < 0 else turns[parent] * turn)
        assert_allclose(positions[:, joint], places[joint], atol=1e-12)
        assert_allclose(rotations[:, joint], turns[joint].as_quat(), atol=1e-12)
    for frame in range(frames):
        assert_array_equal(clip[frame : frame + 1].world_positions()[0], positions[frame])


def test_arrays_that_are_not_contiguous_are_read_correctly():
    clip = tumbling(20)
    positions, _ = kinematics.forward(clip.skeleton.parents, clip.translations[::2], clip.rotations[::2])
    assert_array_equal(positions, clip.world_positions()[::2])


def test_a_sampled_pose_is_the_retimed_frame_and_is_read_only():
    clip = tumbling(3)
    pose, frame = clip.pose(1.3), retime(clip, [1.3], fps=1)
    assert pose.skeleton is clip.skeleton
    assert_array_equal(pose.world_positions(), frame.world_positions()[0])
    assert not pose.translations.flags.writeable
    assert not pose.rotations.flags.writeable
