import numpy as np
import pytest

from cleansheet.errors import InputError
from cleansheet.formats import write
from cleansheet.geometry import quaternions
from cleansheet.keeper.figure import figure, store
from cleansheet.keeper.figure.kit import MATERIALS
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.character import skin
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.fingers import finger_rotations
from cleansheet.motion.shape import PALM_NORMAL, PARTS, standard_shape
from cleansheet.motion.skeleton import Skeleton

STANDARD = h.standard_skeleton()


def _reproportioned(factors, shifts=()):
    offsets = STANDARD.offsets.copy()
    for word, factor in factors.items():
        offsets[[word in role for role in h.ROLES]] *= factor
    for role, shift in dict(shifts).items():
        offsets[h.ROLES.index(role)] += shift
    offsets[h.HIPS, 1] = 0.085 - offsets[[h.THIGH[0], h.SHIN[0], h.FOOT[0]], 1].sum()
    return Skeleton(h.ROLES, h.PARENTS, offsets, tips=STANDARD.tips)


SKELETONS = {
    "standard": STANDARD,
    "child": h.standard_skeleton(1.2),
    "fingerless": h.without_fingers(STANDARD),
    "lanky": _reproportioned({"Leg": 1.2, "Foot": 1.15, "ForeArm": 1.25, "Hand": 1.15, "Spine": 0.85}),
    "collar at the chest": _reproportioned(
        {"Neck": 0.0, "Shoulder": 0.0},
        {"Head": (0, 0.19, 0), "LeftArm": (0.03, 0.13, 0), "RightArm": (-0.03, 0.13, 0)},
    ),
}
POSES = {
    "overhead": {"arm_flex": 170, "arm_abduct": 10, "elbow": 15},
    "crouch": {"pitch": 25, "hip_flex": 120, "knee": 130, "ankle": 35, "hip_abduct": 20, "elbow": 135},
    "kneeling": {"left_hip_flex": 90, "knee": 95, "toe": 50, "spine_twist": 40},
    "twisted": {"roll": 90, "arm_flex": 90, "forearm_twist": 90},
}
each_skeleton = pytest.mark.parametrize("skeleton", SKELETONS.values(), ids=SKELETONS)


def _posed(skeleton, angles=None, grip=None):
    rotations = skeleton.rotations.copy()
    if angles is not None:
        rotations[: h.BODY] = rotations_from_angles(angles)
    if grip is not None:
        rotations[h.BODY :] = finger_rotations(skeleton, grip)
    pose, keeper = Pose(skeleton, skeleton.offsets, rotations), figure(skeleton)
    shapes = zip(keeper.meshes, skin(keeper, pose), strict=True)
    return np.concatenate([points[mesh.faces] for mesh, (points, _) in shapes]), *pose.world_transforms()


def _crossings(triangles, start, direction):
    """The sorted distances along a line at which it passes through the surface."""
    a, b, c = triangles.transpose(1, 0, 2)
    systems = np.stack([a - b, a - c, np.broadcast_to(direction, a.shape)], axis=-1)
    usable = np.abs(np.linalg.det(systems)) > 1e-14
    u, v, distance = np.linalg.solve(systems[usable], (a - start)[usable, :, None])[..., 0].T
    return np.sort(distance[(u >= 0) & (v >= 0) & (u + v <= 1)])


def _volume(triangles):
    return np.linalg.det(triangles).sum() / 6.0


@each_skeleton
def test_he_is_one_flat_mesh_for_each_material_within_a_games_budget(skeleton):
    meshes = figure(skeleton).meshes
    assert [mesh.material for mesh in meshes] == list(MATERIALS)
    assert 15_000 < sum(len(mesh.faces) for mesh in meshes) < 31_000
    for mesh in meshes:
        assert mesh.weights.shape[1] == 4 and mesh.weights.min() >= 0.0
        np.testing.assert_allclose(mesh.weights.sum(axis=1), 1.0)
        np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1.0)


@each_skeleton
def test_he_stands_on_the_ground_and_is_as_tall_as_his_skeleton(skeleton):
    triangles, places, _ = _posed(skeleton)
    assert triangles[..., 1].min() == pytest.approx(0.0, abs=0.002)
    assert triangles[..., 1].max() == pytest.approx(places[h.HEAD, 1] + skeleton.tips[h.HEAD, 1], abs=0.04)


@each_skeleton
def test_each_palm_passes_through_the_point_that_meets_the_ball(skeleton):
    grip = 1.0 if len(skeleton) > h.BODY else None
    triangles, places, turns = _posed(skeleton, {"arm_flex": 60, "wrist": 40, "forearm_twist": 70}, grip)
    for hand, palm in zip(h.HAND, standard_shape(skeleton).palms, strict=True):
        offset, normal = quaternions.rotate(turns[hand], [palm, PALM_NORMAL])
        assert np.abs(_crossings(triangles, places[hand] + offset, normal)).min() < 0.003


@pytest.mark.parametrize("name", ["standard", "child", "lanky"])
def test_closed_fingers_lie_on_the_ball(name):
    skeleton = SKELETONS[name]
    keeper, rotations = figure(skeleton), skeleton.rotations.copy()
    rotations[h.BODY :] = finger_rotations(skeleton, 1.0)
    pose = Pose(skeleton, skeleton.offsets, rotations)
    points = np.concatenate([points for points, _ in skin(keeper, pose)])
    owners = np.concatenate([mesh.joints[:, 0] for mesh in keeper.meshes])
    for side in (0, 1):
        palm = pose.world_positions()[h.HAND[side]] + standard_shape(skeleton).palms[side]
        gaps = np.linalg.norm(points - palm - 0.11 * np.array(PALM_NORMAL), axis=1) - 0.11
        assert gaps.min() > -0.005
        for tip in h.BODY + 15 * side + np.arange(2, 15, 3):
            assert gaps[owners == tip].min() < 0.005


@pytest.mark.parametrize("angles", POSES.values(), ids=POSES)
def test_the_skin_stays_closed_and_keeps_its_volume(angles):
    triangles, _, _ = _posed(STANDARD, angles)
    _, corners = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    starts = corners.reshape(-1, 3)
    ends = np.roll(starts, 1, axis=1)
    assert np.array_equal(np.sort(starts << 32 | ends, axis=None), np.sort(ends << 32 | starts, axis=None))
    assert _volume(triangles) == pytest.approx(_volume(_posed(STANDARD)[0]), rel=0.12)


@pytest.mark.parametrize(
    ("pose", "joint", "least"), [("overhead", h.ARM[0], 0.04), ("twisted", h.HAND[0], 0.015)]
)
def test_a_twisted_joint_is_not_wrung_thin(pose, joint, least):
    triangles, places, turns = _posed(STANDARD, POSES[pose])
    for across in quaternions.rotate(turns[joint], [(0.0, 1.0, 0.01), (0.0, 0.01, 1.0)]):
        hits = _crossings(triangles, places[joint], across)
        hits = hits[np.abs(hits) < 0.2]
        assert hits[0] < -least and hits[-1] > least


@pytest.mark.parametrize("part", ["pelvis", "belly", "chest", "head", "left_arm", "right_thigh", "left_shin"])
def test_he_is_about_as_thick_as_his_capsules(part):
    triangles, places, _ = _posed(STANDARD)
    shape, index = standard_shape(STANDARD), PARTS.index(part)
    middle = places[shape.joints[index]] + shape.ends[index].mean(axis=0)
    hits = _crossings(triangles, middle + 1e-4, (0.0, 0.0, 1.0))
    assert 0.5 * np.ptp(hits) == pytest.approx(shape.radii[index], abs=0.022)


def test_other_skeletons_are_refused():
    lying = Skeleton(h.ROLES, h.PARENTS, STANDARD.offsets[:, [0, 2, 1]], tips=STANDARD.tips)
    for skeleton in (lying, Skeleton(["Root"], [-1], [(0, 0, 0)])):
        with pytest.raises(InputError, match="standard skeleton"):
            figure(skeleton)


def test_the_model_is_built_once_and_again_if_its_file_is_damaged(tmp_path, monkeypatch):
    built, builds = store.model(), []
    monkeypatch.setattr(store, "model", lambda: builds.append(1) or built)
    monkeypatch.setenv("CLEANSHEET_CACHE", str(tmp_path))
    load = store.stored_model.__wrapped__
    fresh, read = load(), load()
    assert len(builds) == 1 and all(map(np.array_equal, fresh, read))

    (file,) = tmp_path.glob("figure/*.npz")
    for damaged in (b"", b"text", file.read_bytes()[:5000]):
        file.write_bytes(damaged)
        assert np.array_equal(load().points, fresh.points)
    assert len(builds) == 4

    monkeypatch.setenv("CLEANSHEET_CACHE", str(file))  # No folder can be made inside a file.
    assert np.array_equal(load().points, fresh.points)


def test_the_khronos_validator_finds_no_error_in_him(tmp_path, validate_glb):
    clip = Clip(STANDARD, [STANDARD.offsets] * 2, [STANDARD.rotations] * 2, fps=30)
    write(clip, tmp_path / "keeper.glb", character=figure(STANDARD))
    assert validate_glb(tmp_path / "keeper.glb") == []
