import io

import numpy as np
import pytest
from formats import fbx_inputs as fbx
from numpy.testing import assert_allclose
from PIL import Image
from scipy.spatial.transform import Rotation

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats.fbx.reader import read_fbx
from cleansheet.motion.character import skin


@pytest.fixture(params=["binary", "text"])
def read(request, tmp_path):
    """Reads a built file back, once in each encoding."""

    def read(file, **options):
        path = tmp_path / "hero" / "hero.fbx"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(getattr(file, request.param)())
        return read_fbx(path, **options)

    return read


def posed(asset, clip, frame):
    scales = None if clip.scales is None else clip.scales[frame]
    return np.concatenate([v for v, _ in skin(asset.character, clip.pose(frame / clip.fps), scales=scales)])


def at_rest(asset):
    return np.concatenate([mesh.vertices for mesh in asset.character.meshes])


def gap(a, b):
    """The farthest that any point of either set is from the other set."""
    distances = np.linalg.norm(np.asarray(a)[:, None] - np.asarray(b)[None], axis=2)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())


def turn(order, degrees):
    return Rotation.from_euler(order, [degrees["xyz".index(axis)] for axis in order], degrees=True).apply


def picture(kind="PNG"):
    data = io.BytesIO()
    Image.new("RGB", (2, 2), (200, 10, 30)).save(data, kind)
    return data.getvalue()


@pytest.mark.parametrize("version", [7100, 7400, 7500, 7700])
def test_a_skinned_arm_bends(read, version):
    asset = read(fbx.arm(version=version))
    (clip,), (mesh,) = asset.clips, asset.character.meshes
    assert asset.skeleton.names == ("rig:Épaule", 'Bip01 "Arm"')
    assert (clip.name, len(clip), clip.fps) == ("bend", 11, 10.0)
    assert_allclose(mesh.weights, [(1, 0), (1, 0), (1, 0), (0.75, 0.25)])
    assert_allclose(posed(asset, clip, 10), [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 1, 0)], atol=1e-9)
    assert_allclose(mesh.normals, [(0, 0, 1)] * 4)
    assert_allclose(mesh.uvs, [(0, 1), (0, 1), (1, 0), (1, 0)])
    assert (mesh.material.name, mesh.material.color) == ("Shirt", (0.5, 0.25, 0.0, 1.0))


@pytest.mark.parametrize(("number", "order"), list(enumerate(["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"])))
def test_the_whole_pivot_stack(read, number, order):
    names = "LclTranslation RotationOffset RotationPivot ScalingOffset ScalingPivot GeometricTranslation"
    names += " LclScaling GeometricScaling"
    rng = np.random.default_rng(number)
    p = {name: rng.uniform(0.5, 2, 3) for name in names.split()}
    p |= {name + "Rotation": rng.uniform(-90, 90, 3) for name in ("Lcl", "Pre", "Post", "Geometric")}
    file = fbx.File()
    box = file.node("Box", kind="Mesh", RotationOrder=number, **{k: tuple(v.tolist()) for k, v in p.items()})
    file.geometry(box)
    file.node("Child", box)

    def placed(v):
        v = (v - p["ScalingPivot"]) * p["LclScaling"] + p["ScalingPivot"] + p["ScalingOffset"]
        v = turn("xyz", p["PostRotation"])(v - p["RotationPivot"], inverse=True)
        v = turn("xyz", p["PreRotation"])(turn(order, p["LclRotation"])(v))
        return v + p["RotationPivot"] + p["RotationOffset"] + p["LclTranslation"]

    asset = read(file)
    shape = (
        turn("xyz", p["GeometricRotation"])(fbx.SQUARE * p["GeometricScaling"]) + p["GeometricTranslation"]
    )
    assert_allclose(at_rest(asset), placed(shape), atol=1e-9)
    assert_allclose(asset.skeleton.rest_transforms()[0][1], placed(np.zeros(3)), atol=1e-9)


def test_pre_rotation_needs_rotation_active(read):
    file = fbx.File()
    file.node("B", file.node("A", RotationActive=0, PreRotation=(0, 0, 90)), LclTranslation=(1, 0, 0))
    assert_allclose(read(file).skeleton.rest_transforms()[0][1], (1, 0, 0), atol=1e-9)


@pytest.mark.parametrize(("rule", "reach"), [(0, 2), (1, 3), (2, 1)])
def test_the_three_ways_of_inheriting_scale(read, rule, reach):
    file = fbx.File()
    root = file.node("Root", LclScaling=(2, 3, 1))
    child = file.node("Child", root, InheritType=rule, LclTranslation=(1, 0, 0), LclRotation=(0, 0, 90))
    file.node("Tip", child, LclTranslation=(1, 0, 0))
    assert_allclose(read(file).skeleton.rest_transforms()[0][2], (2, reach, 0), atol=1e-9)


@pytest.mark.parametrize(
    ("settings", "options", "place", "up"),
    [
        ({"UnitScaleFactor": 2.54}, {}, (0.0254, 0.0508, 0.0762), "y"),
        ({"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, {}, (1, 3, -2), "z"),
        ({"FrontAxis": 0, "CoordAxis": 2, "CoordAxisSign": -1}, {}, (-3, 2, 1), "y"),
        ({"CoordAxisSign": -1}, {}, (-1, 2, 3), "y"),
        ({"UnitScaleFactor": 0.0}, {"units": "cm", "up": "z"}, (0.01, 0.03, -0.02), "z"),
    ],
)
def test_units_and_axes(read, settings, options, place, up):
    file = fbx.File(**settings)
    file.geometry(file.node("Box", kind="Mesh", LclTranslation=(1, 2, 3)))
    asset = read(file, **options)
    assert asset.up == up
    assert_allclose([asset.skeleton.offsets[0], at_rest(asset)[0]], [place, place], atol=1e-9)


def test_rest_is_the_pose_that_the_skin_was_bound_in(read):
    file = fbx.File()
    bone = file.node("Bone", LclRotation=(0, 0, 90))
    file.node("Tip", bone, LclTranslation=(1, 0, 0))
    file.skin(file.geometry(file.node("Skin", kind="Mesh")), {bone: (np.eye(4), {0: 1.0})})
    file.curve(file.take(), bone, "LclTranslation", "Z", {0: 0, 1: 1})
    asset = read(file)
    assert_allclose(asset.skeleton.rest_transforms()[0][1], (1, 0, 0), atol=1e-9)
    assert_allclose(posed(asset, asset.clips[0], 10)[1], (0, 1, 1), atol=1e-9)


def test_a_prop_follows_its_bone_and_cameras_are_left_out(read):
    file = fbx.File()
    file.node("Camera", kind="Camera")
    hand = file.node("Hand", file.node("Armature", kind="Null"), LclTranslation=(0, 1, 0))
    file.geometry(file.node("Glove", hand, "Mesh", LclTranslation=(0, 0, 2)))
    file.curve(file.take(), hand, "LclTranslation", "X", {0: 0, 1: 5})
    asset = read(file)
    assert asset.skeleton.names == ("Armature", "Hand")
    assert_allclose(posed(asset, asset.clips[0], 10), np.add(fbx.SQUARE, (5, 1, 2)), atol=1e-9)


def test_a_prop_on_a_far_away_bone_stays_in_its_place(read):
    file = fbx.File()
    file.geometry(file.node("Glove", file.node("Hand", LclTranslation=(0, 1e9, 0)), "Mesh"))
    assert_allclose(at_rest(read(file)) - (0, 1e9, 0), fbx.SQUARE, atol=1e-6)


def slide(read, keys, *tangents, start=0.0, stop=1.0, fps=None, **settings):
    file = fbx.File(**settings)
    file.curve(file.take(start=start, stop=stop), file.node("Hips"), "LclTranslation", "X", keys, *tangents)
    return read(file, fps=fps).clips[0]


@pytest.mark.parametrize(
    ("tangents", "middle"),
    [
        ((fbx.CONSTANT,), 0.0),
        ((fbx.CONSTANT_NEXT,), 8.0),
        ((fbx.LINEAR,), 4.0),
        ((fbx.CUBIC, (16, -8)), 7.0),
        ((fbx.WEIGHTED, (8, 0), (9999, 9999)), 7.0),
    ],
)
def test_kinds_of_key(read, tangents, middle):
    assert_allclose(slide(read, {0: 0, 1: 8}, *tangents).translations[::5, 0, 0], (0, middle, 8), atol=1e-6)


def test_weighted_tangents_bend_time(read):
    # Handles of no length at the start and of the whole span at the end make time the cube of the parameter.
    clip = slide(read, {0: 0, 1: 1}, fbx.WEIGHTED, (0, 0), (0, 9999))
    along = np.cbrt(clip.times)
    assert_allclose(clip.translations[:, 0, 0], along**2 * (3 - 2 * along), atol=1e-6)


def test_automatic_tangents_do_not_stop_at_every_key(read):
    clip = slide(read, {time: time for time in range(4)}, fbx.AUTOMATIC, start=1, stop=2)
    assert_allclose(clip.translations[:, 0, 0], 1 + clip.times, atol=1e-6)


def test_frame_rates(read):
    assert slide(read, {0: 0, 1: 1}, TimeMode=11).fps == 24
    assert slide(read, {frame / 60: frame for frame in range(61)}, TimeMode=6).fps == 60
    for fps in (5, 25):
        clip = slide(read, {0: 0, 1: 1}, fps=fps)
        assert_allclose(clip.translations[:, 0, 0], np.linspace(0, 1, fps + 1), atol=1e-9)


def test_the_newer_tick(read):
    second = 141_120_000 / fbx.SECOND
    header = [fbx.record("OtherFlags", TCDefinition=0)]
    assert slide(read, {0: 0, 2 * second: 1}, stop=2 * second, version=7700, header=header).duration == 2


@pytest.mark.parametrize("stop", [0, 1e6])
def test_a_take_with_no_believable_span_lasts_as_long_as_its_keys(read, stop):
    assert slide(read, {0: 0, 2: 1}, stop=stop).duration == 2


def test_angles_that_flip_between_baked_keys_do_not_spin_at_a_higher_rate(read):
    file = fbx.File()
    file.curve(file.take(stop=0.1), file.node("Hips"), "LclRotation", "Y", {0: 170, 0.1: -170})
    assert_allclose(np.abs(read(file, fps=20).clips[0].rotations[1, 0]), (0, 1, 0, 0), atol=1e-9)


def test_empty_takes_are_passed_over_and_still_ones_come_last(read):
    file = fbx.File()
    hips = file.node("Hips")
    file.take("Take 001")
    file.curve(file.take("pose"), hips, "LclTranslation", "X", {0: 1, 1: 1})
    file.curve(file.take("mixamo.com"), hips, "LclTranslation", "X", {0: 0, 1: 1})
    asset = read(file)
    assert [clip.name for clip in asset.clips] == ["mixamo.com", "pose"]
    assert asset.character is None


@pytest.mark.parametrize(
    ("properties", "x", "degrees", "scale"),
    [({}, 6, 60, 8), ({"Weight": 50}, 4, 40, 4), ({"BlendMode": 1}, 4, 40, 4), ({"Mute": 1}, 2, 20, 2)],
)
def test_layers(read, properties, x, degrees, scale):
    file = fbx.File()
    hips = file.node("Hips", RotationOrder=2)
    for layer, value in ((file.take(), 2), (file.layer(**properties), 4)):
        file.curve(layer, hips, "LclTranslation", "X", {0: value})
        file.curve(layer, hips, "LclRotation", "Y", {0: 10 * value})
        file.curve(layer, hips, "LclScaling", "X", {0: value})
    (clip,) = read(file).clips
    assert_allclose((clip.translations[0, 0, 0], clip.scales[0, 0, 0]), (x, scale))
    assert_allclose(
        Rotation.from_quat(clip.rotations[0, 0].copy()).as_rotvec(degrees=True), (0, degrees, 0), atol=1e-6
    )


def test_polygons_are_split_by_material_and_hollow_ones_keep_their_outline(read):
    file = fbx.File()
    node = file.node("Dart", kind="Mesh")
    slots = fbx.layer_element("Material", "ByPolygon", "IndexToDirect", Materials=fbx.integers([1, 0]))
    file.geometry(node, [(0, 0, 0), (2, 1, 0), (4, 0, 0), (2, 3, 0)], [(0, 1, 2, 3), (0, 2, 1)], [slots])
    for name in ("Trim", "Cloth"):
        file.add("Material", name, to=node)
    areas = {}
    for mesh in read(file).character.meshes:
        a, b, c = mesh.vertices[mesh.faces.T]
        areas[mesh.material.name] = (np.cross(b - a, c - a)[:, 2] / 2).tolist()
    assert areas == {"Trim": [2.0], "Cloth": [2.0, 2.0]}


def textured(name, content=b""):
    file = fbx.File()
    node = file.node("Box", kind="Mesh")
    file.geometry(node)
    file.texture(file.add("Material", to=node), name, content)
    return file


@pytest.mark.parametrize("kind", ["PNG", "TGA", "BMP"])
def test_embedded_textures(read, kind):
    material = read(textured("kit.png", picture(kind))).character.meshes[0].material
    image = Image.open(io.BytesIO(material.textures["color"]))
    assert (image.format, image.getpixel((0, 0))[:3], material.color) == ("PNG", (200, 10, 30), (1, 1, 1, 1))


@pytest.mark.parametrize(
    ("name", "place"),
    [("maps\\kit.png", "maps/kit.png"), ("C:\\art\\kit.png", "kit.png"), ("../kit.png", "hero.fbm/kit.png")],
)
def test_textures_beside_the_file(read, tmp_path, name, place):
    path = tmp_path / "hero" / place
    path.parent.mkdir(parents=True)
    path.write_bytes(picture())
    assert read(textured(name)).character.meshes[0].material.textures == {"color": picture()}


@pytest.mark.parametrize("name", ["../kit.png", "..\\kit.png", "{folder}/kit.png", "link.png", "missing.png"])
def test_a_texture_outside_the_folder_is_left_out_with_a_warning(read, tmp_path, name):
    (tmp_path / "kit.png").write_bytes(picture())
    (tmp_path / "hero").mkdir()
    (tmp_path / "hero" / "link.png").symlink_to(tmp_path / "kit.png")
    with pytest.warns(InputWarning, match=r"\.png' is missing"):
        assert not read(textured(name.format(folder=tmp_path))).character.meshes[0].material.textures


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n\n"), ("cp1252", "\r")]
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    text = fbx.arm().text().decode().replace("Normals: *12 {\n\ta: 0.0,", "Normals: *12 {\n\ta: -1.#IND\n,")
    (tmp_path / "arm.fbx").write_bytes(text.replace("\n", newline).strip().encode(encoding))
    asset = read_fbx(tmp_path / "arm.fbx")
    assert asset.skeleton.names[0] == "rig:Épaule"
    assert_allclose(posed(asset, asset.clips[0], 10)[2], (0, 2, 0), atol=1e-9)


def test_every_real_file_loads_except_the_old_one(data):
    paths = sorted((data / "fbx").glob("*.fbx"))
    assert len(paths) > 10
    for path in paths:
        if "6100" in path.name:
            with pytest.raises(InputError, match=r"FBX 6100.*Converter"):
                read_fbx(path)
        else:
            asset = read_fbx(path)
            assert asset.character or len(asset.skeleton) > 60


@pytest.mark.parametrize(
    ("name", "take", "frame", "reference"),
    [
        ("blender_279_sausage_7400_binary", "Skeleton|Spin", 15, "blender_279_sausage_spin_15"),
        ("blender_279_sausage_7400_binary", "Skeleton|Wiggle", 19, "blender_279_sausage_wiggle_20"),
        ("max_transformed_skin_7500_binary", "Take 001", 5, "max_transformed_skin_5"),
        ("max_transformed_skin_7500_binary", "Take 001", 15, "max_transformed_skin_15"),
        ("maya_game_sausage_7500_ascii_wiggle", "wiggle", 9, "maya_game_sausage_wiggle_10"),
        ("maya_game_sausage_7500_ascii_wiggle", "wiggle", 17, "maya_game_sausage_wiggle_18"),
        ("maya_game_sausage_7500_binary_combined", "wiggle", 9, "maya_game_sausage_wiggle_10"),
        ("maya_game_sausage_7500_binary_combined", "wiggle", 17, "maya_game_sausage_wiggle_18"),
        ("motionbuilder_sausage_rrss_7700_binary", "Take 001", 12, "motionbuilder_sausage_rrss_12"),
        ("motionbuilder_sausage_rrss_7700_binary", "Take 001", 24, "motionbuilder_sausage_rrss_24"),
        ("maya_rotation_order_7500_binary", None, None, "maya_rotation_order"),
    ],
)
def test_vertices_match_the_authoring_tool(data, name, take, frame, reference):
    """Maya's takes start at its frame 1, and Blender's wiggle ends before its frame 20 and holds."""
    asset = read_fbx(data / "fbx" / f"{name}.fbx", units=1.0, up="y")
    lines = (data / "fbx" / f"{reference}.obj").read_text().splitlines()
    truth = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
    clips = {clip.name: clip for clip in asset.clips}
    vertices = posed(asset, clips[take], frame) if take else at_rest(asset)
    assert gap(vertices, truth) < 0.001 * np.ptp(truth, axis=0).max()


@pytest.mark.parametrize(
    ("tangents", "slope"),
    [
        ((fbx.AUTOMATIC, (0, 0)), 3.0),  # From the key before to the key after.
        ((0x108, (0, 0)), 4.0),  # The mean of the two sides.
        ((0x108, (100, -100)), 1.0),  # Biased wholly to the side after.
        ((0x6108, (0, 0)), 3.0),
        ((0x208, (0.5, 0), (0, 0)), 2.0),  # Half the tension.
    ],
)
def test_slopes_that_the_file_leaves_out(read, tangents, slope):
    clip = slide(read, {-1: -7, 0: 0, 2: 2}, *tangents, stop=0.01, TimeMode=12)
    assert clip.translations[1, 0, 0] * clip.fps == pytest.approx(slope, abs=0.01)


def test_a_clamped_automatic_key_does_not_overshoot(read):
    assert slide(read, {-1: -7, 0: 0, 1: 0.1}, 0x6108).translations[:, 0, 0].max() == pytest.approx(0.1)


@pytest.mark.parametrize(("kind", "value"), [("C", 4), ("K", 5), ("R", 1), ("M", 3), ("A", 5)])
def test_a_curve_beyond_its_keys(read, kind, value):
    file = fbx.File()
    file.curve(file.take(stop=2.0), file.node("Hips"), "LclTranslation", "X", {0: 0, 0.8: 4})
    file.objects[-1].children.append(fbx.record("Post-Extrapolation", Type=ord(kind), Repetition=-1))
    assert read(file).clips[0].pose(1.0).translations[0, 0] == pytest.approx(value)


def test_a_joint_that_ignores_its_parents_scale_keeps_the_shear_from_above(read):
    file = fbx.File()
    turned = file.node("Turned", file.node("Root", LclScaling=(2, 3, 1)), InheritType=1, LclScaling=(5, 5, 5))
    child = file.node("Child", turned, InheritType=2, LclRotation=(0, 0, 90))
    file.node("Tip", child, LclTranslation=(1, 0, 0))
    assert_allclose(read(file).skeleton.rest_transforms()[0][3], (0, 3, 0), atol=1e-9)


def test_a_hidden_mesh_is_left_out_unless_all_are(read):
    file = fbx.File()
    bone = file.node("Hips", Visibility=0)
    file.geometry(file.node("Proxy", bone, "Mesh", Visibility=0))
    with pytest.warns(InputWarning, match="hides every mesh"):
        assert len(read(file).character.meshes) == 1
    file.geometry(file.node("Body", bone, "Mesh"))
    with pytest.warns(InputWarning, match="'Proxy'"):
        assert [mesh.name for mesh in read(file).character.meshes] == ["Body"]
