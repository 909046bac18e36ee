import numpy as np
import pytest

from cleansheet.editing import aim, ccd, two_bone
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import Pose, Skeleton


def arm(lengths=(0.4, 0.3), seed=None):
    names = ["base", "start", *(f"link{i}" for i in range(len(lengths) - 1)), "end"]
    skeleton = Skeleton(
        names, range(-1, len(names) - 1), [(0, 0, 0), (0, 0, 0), *((x, 0, 0) for x in lengths)]
    )
    turns = np.random.default_rng(seed).normal(size=(len(names), 3)) * (seed is not None)
    return Pose(skeleton, skeleton.offsets, quaternions.from_rotvec(turns))


@pytest.mark.parametrize("seed", [None, *range(5)])
def test_two_bones_reach_the_target_with_the_middle_toward_the_pole(seed):
    pose, left = two_bone(arm(seed=seed), "end", (0, 0, 0.5), pole=(0, 1, 0))
    assert left < 1e-9
    assert pose.world_positions()[2:] == pytest.approx(np.array([(0, 0.24, 0.32), (0, 0, 0.5)]))


def test_two_bones_already_there_do_not_move():
    pose = arm(seed=1)
    assert two_bone(pose, "end", pose.world_positions()[3])[0].rotations == pytest.approx(pose.rotations)


@pytest.mark.parametrize(
    ("lengths", "target", "pole", "left"),
    [
        pytest.param((0.4, 0.3), (0, 2, 0), None, 1.3, id="too far"),
        pytest.param((0.4, 0.3), (0, 0, 0), None, 0.1, id="on the first joint"),
        pytest.param((0.4, 0.3), (0.5, 0, 0), (1, 0, 0), 0.0, id="pole in line with the target"),
        pytest.param((0.0, 0.0), (0, 1, 0), None, 1.0, id="no length"),
    ],
)
def test_degenerate_two_bones_give_the_distance_left(lengths, target, pole, left):
    assert two_bone(arm(lengths), "end", target, pole=pole)[1] == pytest.approx(left, abs=1e-9)


def test_aim_points_an_axis_and_respects_its_limit():
    pose, left = aim(arm(seed=2), "start", (0, 3, 0), axis=(1, 0, 0))
    assert left == 0 and pose.world_positions()[2] == pytest.approx((0, 0.4, 0))
    assert aim(arm(), "start", (0, 3, 0), axis=(1, 0, 0), limit=1.0)[1] == pytest.approx(np.pi / 2 - 1)


@pytest.mark.parametrize(("target", "left"), [((0.2, 0.4, -0.3), 0), ((0.5, 0, 0), 0), ((0, 3, 0), 2)])
def test_ccd_gets_as_near_as_it_can_and_leaves_the_base_alone(target, left):
    pose, reported = ccd(arm([0.25] * 4), "start", "end", target)
    assert reported == pytest.approx(left, abs=1e-3)
    assert np.linalg.norm(pose.world_positions()[-1] - target) == pytest.approx(reported, abs=1e-9)
    assert pose.rotations[0].tolist() == [0, 0, 0, 1]


def test_what_is_no_chain_is_named():
    with pytest.raises(InputError, match="'start' does not hang from 'end'"):
        ccd(arm(), "end", "start", (0, 0, 0))
    with pytest.raises(InputError, match="'start' has fewer than two joints"):
        two_bone(arm(), "start", (0, 0, 0))
