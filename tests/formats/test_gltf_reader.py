import json

import numpy as np
import pytest
from formats.samples import Gltf, gap, png, save, standing

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import encode, load, load_character, read_asset
from cleansheet.motion.character import skin

HALF = np.sqrt(0.5)


def arm():
    return Gltf(
        {"name": "a", "children": [1], "translation": [0, 5, 0]}, {"name": "b", "translation": [1, 0, 0]}
    )


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [
        ("LINEAR", [0, 4], [0, 0, 1, 2, 3, 4]),
        ("STEP", [0, 4], [0, 0, 0, 0, 0, 4]),
        # t² from 0 to 2, with a slope in, a value and a slope out for each key.
        ("CUBICSPLINE", [9, 0, 0, 4, 4, 9], [0, 0, 0.25, 1, 2.25, 4]),
    ],
)
def test_interpolation(tmp_path, interpolation, values, expected):
    file = arm().animate(0, "translation", [0.5, 2.5], [(x, 0, 0) for x in values], interpolation)
    clip = load(file.save(tmp_path), fps=2)
    np.testing.assert_allclose(clip.world_positions()[:, 1], [(x + 1, 0, 0) for x in expected], atol=1e-9)


def test_keys_of_opposite_sign_take_the_shortest_arc_and_the_rest_is_kept(tmp_path):
    keys = np.round(32767 * np.array([(0, 0, 0, 1), (0, 0, -HALF, -HALF)]))
    clip = load(arm().animate(0, "rotation", [0, 1], keys, kind="i2", normalized=True).save(tmp_path))
    np.testing.assert_allclose(clip.pose(0.5).world_positions()[1], (HALF, 5 + HALF, 0), atol=1e-6)


@pytest.mark.parametrize(
    ("times", "fps"),
    [(np.arange(9) / 24, 24), (np.arange(1, 9) / 85, 85), ([0, 0.04, 0.4], 25), ([0, 2], 30), ([0], 30)],
)
def test_the_rate_puts_every_key_on_a_frame(tmp_path, times, fps):
    clip = load(arm().animate(0, "translation", times, np.ones((len(times), 3))).save(tmp_path))
    assert (clip.fps, clip.duration) == (fps, pytest.approx(times[-1]))


def test_keys_on_no_grid_keep_their_duration_and_last_pose(tmp_path):
    clip = load(arm().animate(0, "translation", [0, 0.1234, 0.7777], np.eye(3)).save(tmp_path))
    assert clip.duration == pytest.approx(0.7777)
    np.testing.assert_allclose(clip.translations[-1, 0], (0, 0, 1))


@pytest.mark.parametrize("size", [0.01, 100.0])
def test_a_scaled_armature_comes_out_in_metres(tmp_path, size):
    file = Gltf(
        {"matrix": np.diag([size, size, size, 1.0]).ravel().tolist(), "children": [1]},
        {"name": "Bone", "children": [2]},
        {"name": "Bone", "translation": [0, 1 / size, 0]},
        {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},  # A skinned mesh's own place does not count.
    )
    binds = np.tile(np.diag([1 / size] * 3 + [1.0]), (2, 1, 1))
    binds[1, 3, 1] = -1 / size
    file.json["skins"] = [{"joints": [1, 2], "inverseBindMatrices": file.accessor(binds)}]
    weights = file.accessor([(200, 0, 0, 0)] * 3, "u1", normalized=True)
    file.mesh({"JOINTS_0": file.accessor([(1, 0, 0, 0)] * 3, "u1"), "WEIGHTS_0": weights})
    asset = read_asset(
        file.animate(2, "translation", [0, 1], [(0, 1 / size, 0), (0, 3 / size, 0)]).save(tmp_path)
    )
    assert asset.skeleton.names == ("Bone", "Bone_2")
    pose = asset.clips[0].pose(1.0)
    np.testing.assert_allclose(pose.world_positions(), [(0, 0, 0), (0, 3, 0)], atol=1e-6)
    np.testing.assert_allclose(skin(asset.character, pose)[0][0], np.eye(3) + np.array((0, 2, 0)), atol=1e-6)


def test_a_person_exported_in_centimetres_is_rescaled_with_a_warning(tmp_path):
    document = json.loads(encode(standing(180.0), ".gltf"))
    del document["asset"]["generator"]
    path = save(tmp_path, "giant.gltf", json.dumps(document))
    with pytest.warns(InputWarning, match="0.01 m"):
        assert gap(standing(1.8), load(path)) < 1e-5
    assert gap(standing(180.0), load(path, units="m")) < 1e-3


def test_several_roots_and_blank_names(tmp_path):
    skeleton = read_asset(Gltf({"name": ""}, {"children": [0]}, {"name": "joint_1"}).save(tmp_path)).skeleton
    assert (skeleton.names, skeleton.parents.tolist()) == (("joint_2", "joint_3", "joint_1"), [-1, 0, -1])


def test_a_rigid_mesh_follows_the_bone_that_it_hangs_from(tmp_path):
    file = Gltf(
        {"name": "Head", "children": [1]}, {"name": "Hat", "mesh": 0, "translation": [0, 2, 0]}
    ).mesh()
    file.json["skins"] = [{"joints": [0]}]
    character = load_character(file.save(tmp_path))
    assert character.skeleton.names == ("Head",)
    np.testing.assert_allclose(character.meshes[0].vertices, np.eye(3) + np.array((0, 2, 0)))


def test_interleaved_and_sparse_accessors_in_an_external_buffer(tmp_path):
    file = Gltf({"mesh": 0})
    both = file.view(np.hstack([np.eye(3), 2 * np.eye(3)]).astype("f4"), byteStride=24)
    indices = {"bufferView": file.view(np.array([2], "u1")), "componentType": 5121}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": file.view(np.array([7, 8, 9], "f4"))}}
    file.mesh(
        {
            "POSITION": file.accessor(np.eye(3), bufferView=both, byteOffset=12, sparse=sparse),
            "NORMAL": file.accessor(np.eye(3), bufferView=both),
            "TEXCOORD_0": file.accessor(np.ones((3, 2)), bufferView=None, sparse=sparse),
        }
    )
    save(tmp_path, "my data.bin", file.data)
    mesh = load_character(file.save(tmp_path, "my%20data.bin")).meshes[0]
    np.testing.assert_array_equal(mesh.vertices, [(2, 0, 0), (0, 2, 0), (7, 8, 9)])
    np.testing.assert_array_equal(mesh.normals, np.eye(3))
    np.testing.assert_array_equal(mesh.uvs, [(0, 0), (0, 0), (7, 8)])


@pytest.mark.parametrize(("mode", "faces"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[1, 2, 0], [2, 3, 0]])])
def test_strips_and_fans(tmp_path, mode, faces):
    file = Gltf({"mesh": 0})
    file.mesh({"POSITION": file.accessor(np.eye(4, 3))}, mode=mode)
    assert load_character(file.save(tmp_path)).meshes[0].faces.tolist() == faces


def test_a_missing_texture_is_only_a_warning(tmp_path):
    file = Gltf({"mesh": 0})
    file.mesh({"TEXCOORD_1": file.accessor([(1, 0)] * 3)}, material=0)
    change = {"KHR_texture_transform": {"scale": [2, 1], "rotation": np.pi / 2, "offset": [0.5, 0]}}
    surface = {"baseColorTexture": {"index": 0, "texCoord": 1, "extensions": change}}
    file.json |= {"materials": [{"pbrMetallicRoughness": surface}], "textures": [{"source": 0}]}
    file.json["images"] = [{"uri": "kit.png"}]
    with pytest.warns(InputWarning, match=r"kit\.png.*missing"):
        assert load_character(file.save(tmp_path)).meshes[0].material.textures == {}
    save(tmp_path, "kit.png", png())
    mesh = load_character(file.save(tmp_path)).meshes[0]
    assert mesh.material.textures == {"color": png()}
    np.testing.assert_allclose(mesh.uvs[0], (0.5, -2.0))


def test_morph_targets_are_read_at_the_weights_that_they_rest_at(tmp_path):
    file = Gltf({"mesh": 0}, {"mesh": 0, "weights": [1.0]})
    file.mesh(targets=[{"POSITION": file.accessor(np.eye(3))}])
    file.json["meshes"][0]["weights"] = [0.5]
    assert [mesh.vertices[0, 0] for mesh in load_character(file.save(tmp_path)).meshes] == [1.5, 2.0]


def test_takes_are_chosen_by_name_or_index(tmp_path):
    file = arm().animate(0, "translation", [0], [(1, 0, 0)], name="Dive")
    path = file.animate(1, "translation", [0], [(2, 0, 0)], name="Catch").save(tmp_path)
    assert [load(path, take=take).name for take in (None, "Catch", "catch", 1, "0")] == [
        "Dive",
        *["Catch"] * 3,
        "Dive",
    ]
    with pytest.raises(InputError, match="Choose one of 'Dive', 'Catch'"):
        load(path, take="Punch")


def test_an_unknown_extension_that_is_required_is_refused_by_name(tmp_path):
    file = arm()
    file.json["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]
    with pytest.raises(InputError, match="needs EXT_mesh_gpu_instancing"):
        read_asset(file.save(tmp_path))


@pytest.mark.parametrize(
    "uri",
    [
        "../a.bin",
        "%2e%2e/a.bin",
        "..\\a.bin",
        "{}/a.bin",
        "file://{}/a.bin",
        "link.bin",
        "https://example.invalid/a.bin",
    ],
)
def test_a_buffer_outside_the_folder_is_refused(tmp_path, uri):
    file, folder = Gltf({"mesh": 0}).mesh(), tmp_path / "inner"
    folder.mkdir()
    (folder / "link.bin").symlink_to(save(tmp_path, "a.bin", file.data))
    with pytest.raises(InputError, match="outside the file's folder"):
        read_asset(file.save(folder, uri.format(tmp_path)))


@pytest.mark.parametrize(
    ("file", "says"),
    [
        (Gltf({"children": [1]}, {"children": [0]}), "cycle"),
        (Gltf({"children": [5]}), r"nodes\[0\].children refers to"),
        (Gltf({"translation": [1, "2", 3]}), r"nodes\[0\].translation should be 3 numbers"),
        (arm().animate(0, "scale", [1, 0], np.ones((2, 3))), "times that go backwards"),
        (arm().animate(0, "scale", [0, 1], np.ones((3, 3))), "count is 3 where 2"),
        (arm().animate(0, "scale", [0], [(1, np.nan, 1)]), "not a usable number"),
        (arm().animate(0, "Scale", [0], [(1, 1, 1)]), "path should be translation"),
        (Gltf(), "no skeleton and no mesh"),
    ],
)
def test_a_fault_is_refused_with_its_place(tmp_path, file, says):
    with pytest.raises(InputError, match=rf"model\.gltf.*{says}"):
        read_asset(file.save(tmp_path))
