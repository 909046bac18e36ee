from dataclasses import replace

import numpy as np
import pytest
from formats.samples import gap, save, standing

from cleansheet.formats import encode, read_asset
from cleansheet.formats.space import TO_Y_UP, UNITS
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Skeleton


def foreign(folder, clip, units="cm", up="y", rest_too=True):
    """`clip` as another program would export it, with names that say nothing."""
    size, turn, old = 0.01 / UNITS[units], quaternions.inverse(TO_Y_UP[up]), clip.skeleton
    moves, turns, rest = size * clip.translations, clip.rotations.copy(), old.rotations.copy()
    moves[:, 0], turns[:, 0] = quaternions.rotate(turn, moves[:, 0]), quaternions.multiply(turn, turns[:, 0])
    if rest_too:
        rest[0] = turn
    names = [f"j{joint}" for joint in range(len(old))]
    skeleton = Skeleton(names, old.parents, size * old.offsets, rotations=rest, tips=size * old.tips)
    text = encode(Clip(skeleton, moves, turns, fps=30.0), ".bvh").replace(b"0.033333333333333", b"0.0333")
    return read_asset(save(folder, "foreign.bvh", text)), replace(
        clip, skeleton=Skeleton(names, old.parents, old.offsets)
    )


@pytest.mark.parametrize("up", ["y", "z", "x", "-y"])
@pytest.mark.parametrize("units", ["m", "cm", "mm", "in", "cmu"])
def test_units_and_up_axis(tmp_path, units, up):
    for height in (1.35, 2.05):
        asset, expected = foreign(tmp_path, standing(height), units, up)
        assert (asset.units, asset.up, asset.t_pose_first) == (UNITS[units], up, False)
        assert gap(expected, asset.clips[0]) < 1e-4


def test_a_rest_pose_along_another_axis_is_stood_up(tmp_path):
    asset, expected = foreign(tmp_path, standing(), up="z", rest_too=False)
    assert asset.up == "z"
    assert gap(expected, asset.clips[0]) < 1e-4
    rest = asset.skeleton.rest_transforms()[0]
    assert rest[asset.skeleton.index("j5"), 1] - rest[0, 1] > 0.5


def test_someone_lying_down_throughout_is_not_stood_up(tmp_path):
    clip = standing()
    turns = clip.rotations.copy()
    turns[:, 0] = quaternions.from_rotvec((np.pi / 2, 0.0, 0.0))
    assert foreign(tmp_path, Clip.from_root(clip.skeleton, (0.0, 0.15, 1.0), turns, fps=30))[0].up == "y"


def test_bones_laid_along_one_axis_are_still_measured(tmp_path):
    clip = standing()
    lengths = [
        np.linalg.norm(v, axis=1, keepdims=True) * (1, 0, 0)
        for v in (clip.skeleton.offsets, clip.skeleton.tips)
    ]
    skeleton = replace(clip.skeleton, offsets=lengths[0], tips=lengths[1])
    assert (
        foreign(tmp_path, Clip.from_root(skeleton, (0, 1, 0), clip.rotations, fps=30), "in")[0].units
        == 0.0254
    )


def test_a_t_pose_as_first_frame(tmp_path):
    clip = standing()
    turns = clip.rotations.copy()
    turns[1:, [7, 11]] = quaternions.from_rotvec([(0.0, 0.0, -1.3), (0.0, 0.0, 1.3)])
    asset = foreign(tmp_path, replace(clip, rotations=turns))[0]
    assert asset.t_pose_first
    assert len(asset.clips[0]) == len(clip)


@pytest.mark.parametrize("jitter", [0.0, 0.01])
def test_a_trunk_as_long_as_one_leg_is_not_taken_for_the_other(tmp_path, jitter):
    clip, random = standing(), np.random.default_rng(0)
    shin, arms = clip.skeleton.index("LeftFoot"), [clip.skeleton.index(s + "Hand") for s in ("Left", "Right")]
    for reach in np.arange(0.2, 1.3, 0.02):
        offsets = clip.skeleton.offsets.copy()
        offsets[shin, 1] -= 0.01
        offsets[arms] *= reach
        moves = offsets + random.normal(0.0, jitter, clip.translations.shape)
        asset = foreign(
            tmp_path, Clip(replace(clip.skeleton, offsets=offsets), moves, clip.rotations, fps=30)
        )[0]
        assert (asset.units, asset.up) == (0.01, "y")
