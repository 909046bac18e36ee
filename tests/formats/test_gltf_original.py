"""A character from glTF or VRM is written back into his own document."""

import io
import json
import pickle
import struct
from dataclasses import replace

import DracoPy
import meshopt
import numpy as np
import pytest
from formats.samples import Gltf, png, save
from motion.figures import Figure
from motion.rigs import flailing
from PIL import Image

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import encode, load_character, read_asset, write
from cleansheet.formats.sizing import sized
from cleansheet.motion import Material
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import skin
from cleansheet.motion.fitting import character_rig
from cleansheet.synthesis.root_bone import with_root_motion

LOOK = ("asset", "meshes", "materials", "textures", "samplers", "extensions", "extensionsUsed")
TRIANGLE = np.eye(3, dtype="f4")


def document(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data[:4] == b"glTF" else data)


def hero(folder, scale=(0.01, 0.01, 0.01), figure=None):
    """In centimetres under a turned armature, with a prop, a take, and much that we do not understand."""
    figure = figure or Figure.of("xsens")
    built = figure.character(turn=(np.sqrt(0.5), 0, 0, np.sqrt(0.5)), size=100.0)
    skeleton, (mesh,), count = built.skeleton, built.meshes, len(built.skeleton)
    file = Gltf(
        *(
            {"name": n, "translation": o.tolist()}
            for n, o in zip(skeleton.names, skeleton.offsets, strict=True)
        ),
        {
            "name": "Armature",
            "children": [0],
            "scale": scale,
            "rotation": [-np.sqrt(0.5), 0, 0, np.sqrt(0.5)],
        },
        {"name": "Hips", "mesh": 0, "skin": 0},
        {"name": "Badge", "mesh": 1, "translation": [0, 15, 0], "scale": [5, 5, 5]},
    )
    for joint, parent in [*enumerate(skeleton.parents.tolist()), (count + 2, 1)][1:]:
        file.json["nodes"][parent].setdefault("children", []).append(joint)
    binds = np.tile(np.eye(4), (count, 1, 1))
    binds[:, 3, :3] = -skeleton.rest_transforms()[0]

    def points(values):
        values = np.asarray(values, "f4")
        return file.accessor(values, min=values.min(axis=0).tolist(), max=values.max(axis=0).tolist())

    size = len(mesh.vertices)
    body = {
        "attributes": {
            "POSITION": points(mesh.vertices),
            "JOINTS_0": file.accessor(np.pad(mesh.joints, ((0, 0), (0, 3))), "u1"),
            "WEIGHTS_0": file.accessor(np.pad(mesh.weights, ((0, 0), (0, 3)))),
            "COLOR_0": file.accessor(np.full((size, 3), 0.5)),
            "TEXCOORD_0": file.accessor(np.zeros((size, 2))),
        },
        "indices": file.accessor(mesh.faces.ravel(), "u2"),
        "targets": [{"POSITION": points(np.ones((size, 3)))}],
        "material": 0,
    }
    webp = io.BytesIO()
    Image.open(io.BytesIO(png())).save(webp, "WEBP", lossless=True)
    save(folder, "kit.webp", webp.getvalue())
    tiled = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [4, 4]}}}
    file.json |= {
        "asset": {"version": "2.0", "copyright": "CC-BY Someone"},
        "extensionsUsed": ["EXT_texture_webp", "KHR_materials_unlit", "KHR_texture_transform", "ACME_cloth"],
        "extensionsRequired": ["EXT_texture_webp"],
        "extensions": {"ACME_cloth": {"node": 3, "bufferView": file.view(np.arange(4, dtype="u1"))}},
        "scenes": [{"nodes": [count, count + 1]}],
        "skins": [{"joints": list(range(count)), "inverseBindMatrices": file.accessor(binds)}],
        "meshes": [
            {"primitives": [body], "weights": [0.5]},
            {"primitives": [{"attributes": {"POSITION": points(TRIANGLE)}}]},
        ],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": tiled}, "extensions": {"KHR_materials_unlit": {}}}
        ],
        "textures": [{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}],
        "samplers": [{"magFilter": 9728}],
        "images": [{"uri": "kit.webp"}],
    }
    file.animate(0, "translation", [0, 1], [(0, 0, 100), (50, 0, 100)], "STEP", name="Hop")
    file.json["accessors"][-2] |= {"min": [0], "max": [1]}
    return file


def motion_of(character):
    rig = character_rig(character)
    return replace(rig.from_standard(flailing(rig.standard, frames=3)), name="Dive")


def surface(character, clip):
    scales = None if clip.scales is None else clip.scales[-1]
    return np.vstack([points for points, _ in skin(character, clip.pose(clip.duration), scales=scales)])


@pytest.mark.parametrize(
    ("scale", "keep_takes", "height", "root_motion"),
    [
        ((0.01, 0.01, 0.01), True, None, False),
        ((0.01, 0.01, 0.01), False, 1.6, True),
        ((-0.01, 0.01, 0.01), True, 1.6, True),
        ((0.012, 0.01, 0.01), False, None, False),
    ],
)
def test_he_comes_out_as_he_went_in(tmp_path, validate_glb, scale, keep_takes, height, root_motion):
    source, out = hero(tmp_path, scale).save(tmp_path), tmp_path / "out.glb"
    character = pickle.loads(pickle.dumps(sized(load_character(source), height)))
    (tmp_path / "kit.webp").unlink()
    clip = motion_of(character)
    expected = surface(character, clip)
    if root_motion:
        (clip,), character, _ = with_root_motion([clip], character)
    write(clip, out, character=character, keep_takes=keep_takes)

    before, after = document(source), document(out)
    assert {key: after[key] for key in LOOK} == {key: before[key] for key in LOOK}
    assert validate_glb(out) == []
    copy = read_asset(out)
    assert [take.name for take in copy.clips] == ["Dive", "Hop"][: 1 + keep_takes]
    assert np.sort(surface(copy.character, copy.clips[0]), axis=0) == pytest.approx(
        np.sort(expected, axis=0), abs=1e-5
    )
    assert copy.character.original.views[0] == character.original.views[0]
    textured = next(mesh for mesh in copy.character.meshes if mesh.material.textures)
    assert Image.open(io.BytesIO(textured.material.textures["color"])).getpixel((0, 0)) == (255, 0, 0, 255)
    if keep_takes:
        assert after["animations"][1] == before["animations"][0]
        assert after["nodes"][1] == before["nodes"][1]
    else:  # A game can set each joint's node from a pose.
        nodes = {node["name"]: node for node in after["nodes"]}
        for name, offset in zip(character.skeleton.names, character.skeleton.offsets, strict=True):
            assert nodes[name].get("translation", (0, 0, 0)) == pytest.approx(offset, abs=1e-4)
            assert nodes[name].get("scale", (1, 1, 1)) == pytest.approx((1, 1, 1))


def test_his_own_take_is_written_as_it_was(tmp_path):
    source = hero(tmp_path).save(tmp_path)
    asset = read_asset(source)
    write(asset.clips, tmp_path / "out.gltf", character=asset.character)
    before, after = document(source), document(tmp_path / "out.gltf")
    assert [after[key] for key in ("nodes", "skins", "animations")] == [
        before[key] for key in ("nodes", "skins", "animations")
    ]


def test_his_takes_are_not_dropped_in_silence(tmp_path):
    character = load_character(hero(tmp_path, (0.012, 0.01, 0.01)).save(tmp_path))
    with pytest.warns(InputWarning, match="own animations are left out"):
        encode(motion_of(character), ".glb", character=character, keep_takes=True)


def test_a_joint_swells_its_own_skin_alone(tmp_path, validate_glb):
    character = load_character(hero(tmp_path).save(tmp_path))
    clip = motion_of(character)
    scales = np.ones(clip.translations.shape)
    scales[:, character.skeleton.index("LeftElbow")] = (1.5, 0.7, 1.0)
    clip = replace(clip, scales=scales)
    write(clip, tmp_path / "out.glb", character=character)
    copy = read_asset(tmp_path / "out.glb")
    assert validate_glb(tmp_path / "out.glb") == []
    assert surface(copy.character, copy.clips[0]) == pytest.approx(surface(character, clip), abs=1e-5)


def test_a_change_to_his_meshes_is_written_and_what_it_costs_is_said(tmp_path):
    character = load_character(hero(tmp_path).save(tmp_path))
    green = [replace(mesh, material=Material(name="Green")) for mesh in character.meshes]
    with pytest.warns(InputWarning, match="without its file's morph targets"):
        write((), tmp_path / "out.glb", character=replace(character, meshes=green))
    assert [material["name"] for material in document(tmp_path / "out.glb")["materials"]] == ["Green"]


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrms_own_map_is_used_and_a_roles_file_corrects_it(tmp_path, version):
    figure = Figure.of("unity")
    right = dict(figure.right_roles())
    for side in h.SIDES:  # Only the map can tell these from the hands.
        figure.names[figure.roles[side + "Hand"]] = right[side + "Hand"] = f"Odd{side}"
        figure.between(side + "Hand", side + "ForeArm", side + "Hand")
    file = hero(tmp_path, figure=figure)
    nodes = {node["name"]: index for index, node in reversed(list(enumerate(file.json["nodes"])))}
    spelling = {role: name[0].lower() + name[1:] for role, name in Figure.of("unity").right_roles().items()}
    bones = {spelling[role]: {"node": nodes[name]} for role, name in right.items()}
    if version:
        for side in ("left", "right"):
            bones[side + "ThumbMetacarpal"] = bones[side + "ThumbProximal"]
            bones[side + "ThumbProximal"] = bones.pop(side + "ThumbIntermediate")
        file.json["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}
    else:
        listed = [{"bone": name, **bone} for name, bone in bones.items()] + [{"bone": "jaw", "node": -1}]
        file.json["extensions"] = {"VRM": {"humanoid": {"humanBones": listed}}}
    path = file.save(tmp_path).rename(tmp_path / "hero.vrm")
    assert load_character(path).skeleton.roles == right
    save(tmp_path, "hero.roles.toml", 'Spine1 = ""')
    del right["Spine1"]
    write((), tmp_path / "out.glb", character=load_character(path))
    assert load_character(tmp_path / "out.glb").skeleton.roles == right


def with_meshopt(damaged=False):
    file = Gltf({"mesh": 0})
    packed = meshopt.encode_gltf_buffer(TRIANGLE, "ATTRIBUTES")
    file.view(np.frombuffer(packed[:-9] if damaged else packed, "u1"))
    extension = file.json["bufferViews"][0] | {"byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}
    file.json["bufferViews"] = [
        {"buffer": 1, "byteLength": 36, "extensions": {"EXT_meshopt_compression": extension}}
    ]
    return file, "EXT_meshopt_compression", {"bufferView": 0}, {}


def with_draco(damaged=False):
    file = Gltf({"mesh": 0})
    packed = DracoPy.encode(TRIANGLE, [[0, 1, 2]], preserve_order=True)
    extension = {
        "bufferView": file.view(np.frombuffer(packed[:20] if damaged else packed, "u1")),
        "attributes": {"POSITION": 0},
    }
    return (
        file,
        "KHR_draco_mesh_compression",
        {},
        {"indices": 1, "extensions": {"KHR_draco_mesh_compression": extension}},
    )


def compressed(folder, file, extension, accessor, primitive):
    file.json |= {
        "extensionsUsed": [extension],
        "extensionsRequired": [extension],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **primitive}]}],
        "accessors": [
            {"componentType": 5126, "count": 3, "type": "VEC3", "min": [0] * 3, "max": [1] * 3, **accessor},
            {"componentType": 5123, "count": 3, "type": "SCALAR"},
        ],
    }
    return file.save(folder)


@pytest.mark.parametrize("method", [with_meshopt, with_draco])
def test_a_compressed_mesh_is_read_and_stays_compressed(tmp_path, validate_glb, method):
    source, out = compressed(tmp_path, *method()), tmp_path / "out.glb"
    write((), out, character=load_character(source))
    assert validate_glb(out) == []
    assert document(out)["extensionsRequired"] == document(source)["extensionsRequired"]
    for path in (source, out):
        (mesh,) = load_character(path).meshes
        assert mesh.vertices[mesh.faces[0]] == pytest.approx(TRIANGLE, abs=1e-3)
    with pytest.raises(InputError, match="cannot be unpacked"):
        load_character(compressed(tmp_path, *method(damaged=True)))


def test_a_fault_in_a_part_that_he_does_not_need_is_only_a_warning(tmp_path):
    file = hero(tmp_path)
    file.json["bufferViews"].append({"buffer": 0, "byteLength": 1 << 30})
    with pytest.warns(InputWarning, match="cut short.*only plain meshes"):
        assert load_character(file.save(tmp_path)).original is None
