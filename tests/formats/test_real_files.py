"""The readers and writers on other people's files."""

import numpy as np
import pytest
from formats.samples import gap

from cleansheet.errors import InputError
from cleansheet.formats import load, read_asset, write
from cleansheet.formats.space import UNITS
from cleansheet.geometry import quaternions
from cleansheet.motion.character import skin

pytestmark = pytest.mark.filterwarnings("ignore:.*l.jpg")


@pytest.mark.parametrize("suffix", [".bvh", ".amc", ".gltf", ".glb"])
def test_every_file_loads_and_survives_round_trips(data, tmp_path, suffix):
    files = sorted(data.rglob(f"*{suffix}"))
    assert files
    for file in files:
        asset = read_asset(file)
        assert asset.clips or asset.character
        for clip in asset.clips[:2]:
            part = clip[:40]
            for copy in (tmp_path / "copy.bvh", tmp_path / "copy.glb"):
                write(part, copy)
                assert gap(part, load(copy)) < 1e-4, file


def test_c3d_is_refused(data):
    with pytest.raises(InputError, match="holds markers"):
        load(data / "markers" / "85_02.c3d")


@pytest.mark.parametrize(
    ("pattern", "units", "up", "t_pose_first"),
    [
        ("keeper-clips/*.bvh", "cm", "y", False),
        ("cmu/amc/*.amc", "cmu", "y", False),
        ("cmu/bvh/*.bvh", "cmu", "y", True),
        ("cmu/kicks/*.bvh", "cm", "y", True),
        ("bvh/pybvh_bvh_test[13].bvh", "in", "z", False),
        ("bvh/pybvh_bvh_test2.bvh", "cm", "y", False),
    ],
)
def test_what_is_detected(data, pattern, units, up, t_pose_first):
    found = {(round(a.units, 9), a.up, a.t_pose_first) for a in map(read_asset, data.glob(pattern))}
    assert found == {(round(UNITS[units], 9), up, t_pose_first)}


@pytest.mark.parametrize("trial", ["02_01", "16_01"])
def test_the_amc_and_bvh_of_a_trial_agree(data, trial):
    amc, bvh = load(data / f"cmu/amc/{trial}.amc"), load(data / f"cmu/bvh/{trial}.bvh")[1:]
    assert (len(amc), amc.fps) == (len(bvh), bvh.fps)
    ours, theirs = amc.world_positions(), bvh.world_positions()
    # The BVH conversion has no thorax bone, so everything above it sits that much nearer the hips.
    thorax = ours[:, amc.skeleton.index("lowerneck")] - ours[:, amc.skeleton.index("thorax")]
    below = {"root": "Hips", "upperback": "Spine", "thorax": "Spine1"}
    above = {"upperneck": "Neck1", "head": "Head"}
    for side in ("Left", "Right"):
        for pairs, bones, joints in (
            (below, ("femur", "tibia", "foot", "toes"), ("UpLeg", "Leg", "Foot", "ToeBase")),
            (above, ("humerus", "radius", "wrist"), ("Arm", "ForeArm", "Hand")),
        ):
            pairs |= {side[0].lower() + bone: side + joint for bone, joint in zip(bones, joints, strict=True)}
    for bone, joint in (below | above).items():
        here = ours[:, amc.skeleton.index(bone)] - (bone in above) * thorax
        assert np.abs(here - theirs[:, bvh.skeleton.index(joint)]).max() < 1e-4, bone
    heads = [c.world_transforms()[1][:, c.skeleton.index(n)] for c, n in ((amc, "head"), (bvh, "Head"))]
    np.testing.assert_allclose(*map(quaternions.to_matrix, heads), atol=1e-4)


@pytest.mark.parametrize(
    "name", ["characters/human-addon-animations.glb", "gltf/cesium_man.gltf", "gltf/interpolation_test.gltf"]
)
def test_a_character_is_written_as_it_was_read(data, tmp_path, validate_glb, name):
    asset = read_asset(data / name)
    write(asset.clips[:3], tmp_path / "copy.glb", character=asset.character)
    assert set(validate_glb(tmp_path / "copy.glb")) <= set(validate_glb(data / name))
    copy = read_asset(tmp_path / "copy.glb")
    assert copy.skeleton.names == asset.skeleton.names
    assert [mesh.material for mesh in copy.character.meshes] == [
        mesh.material for mesh in asset.character.meshes
    ]
    before, after = (
        np.vstack([v for v, _ in skin(a.character, a.clips[0].pose(0.5))]) for a in (asset, copy)
    )
    assert np.abs(after - before).max() < 1e-4
