from dataclasses import replace

import numpy as np
import pytest
from capture import synthetic as s

from cleansheet import InputError, InputWarning, load
from cleansheet.capture import Points, read_capture, read_marker_set, solve_points
from cleansheet.capture.marker_sets import KNOWN
from cleansheet.capture.sites import LOOSE, key
from cleansheet.capture.triangulation import triangulate
from cleansheet.geometry import quaternions as q
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import resample
from cleansheet.motion.rig import Rig

pytestmark = pytest.mark.filterwarnings("error::cleansheet.InputWarning", "error::RuntimeWarning")


@pytest.fixture(scope="module")
def truth():
    return s.exercise()


@pytest.fixture(scope="module")
def points(truth):
    return s.points_on(truth)


@pytest.fixture(scope="module")
def clean(points):
    return solve_points(points)


def keeping(points, columns):
    return Points([points.names[c] for c in columns], points.positions[:, columns], fps=points.fps)


def without(points, *names):
    return keeping(points, [c for c, name in enumerate(points.names) if name not in names])


def test_markers_give_the_motion_and_the_subjects_own_bones(truth, clean):
    assert clean.mean_residual < 0.004
    assert s.joint_error(clean.clip, truth) < 0.012
    bones = [*h.FOREARM, *h.HAND, *h.SHIN, *h.FOOT]
    assert clean.clip.skeleton.offsets[bones] == pytest.approx(truth.skeleton.offsets[bones], abs=0.008)
    assert Rig.of(clean.clip).standard is clean.clip.skeleton
    assert not clean.gaps.any() and not clean.relabelled.any()


def test_a_moving_knee_shows_its_centre_though_its_marker_is_misplaced(truth, points):
    positions, turns = points.positions.copy(), truth.world_transforms()[1]
    positions[:, points.names.index("LKNE")] += q.rotate(turns[:, h.THIGH[0]], (0.0, 0.03, 0.0))
    solved = solve_points(replace(points, positions=positions)).clip
    gaps = (solved.world_positions() - truth.world_positions())[:, h.SHIN[0]]
    assert np.linalg.norm(gaps, axis=1).mean() < 0.015


@pytest.mark.parametrize("seed", range(3))
def test_gaps_and_swaps_are_repaired(points, clean, seed):
    solution = solve_points(s.damaged(points, seed=seed))
    assert s.joint_error(solution.clip, clean.clip) < 0.005
    assert s.largest_step(solution.clip) < 25
    assert solution.gaps.mean() == pytest.approx(0.1, abs=0.01)
    assert solution.relabelled.any()


def test_a_marker_that_returns_unlabelled_is_found_and_a_stray_is_not(points, clean):
    elbow = points.names.index("LELB")
    positions = np.concatenate((points.positions, np.full((240, 2, 3), np.nan)), axis=1)
    positions[130:, -2], positions[100:, elbow] = positions[130:, elbow], np.nan
    positions[110:125, -1] = (1.5, 1.0, 1.0)
    solution = solve_points(Points((*points.names, "*41", "*42"), positions, fps=60))
    assert np.argwhere(solution.relabelled).tolist() == [[frame, elbow] for frame in range(130, 240)]
    assert np.argwhere(solution.gaps).tolist() == [[frame, elbow] for frame in range(100, 130)]
    assert s.joint_error(solution.clip, clean.clip) < 0.002


@pytest.mark.parametrize("wrong", [slice(40), slice(40, None)], ids=["at first", "for most of the trial"])
def test_anatomy_decides_which_side_of_a_swap_is_right(points, wrong):
    pair, positions = [points.names.index(name) for name in ("LKNE", "RSHO")], points.positions.copy()
    positions[wrong, pair] = positions[wrong, pair[::-1]]
    expected = np.zeros(positions.shape[:2], bool)
    expected[wrong, pair] = True
    assert (solve_points(replace(points, positions=positions)).relabelled == expected).all()


def test_a_spike_and_frames_with_nothing_in_them_are_bridged(points, clean):
    positions = points.positions.copy()
    positions[50, 0] += 0.5
    positions[:2] = positions[100:103] = np.nan
    solution = solve_points(replace(points, positions=positions))
    assert solution.gaps[50, 0] and not solution.relabelled.any()
    assert np.abs(solution.clip.world_positions() - clean.clip.world_positions())[2:, : h.BODY].max() < 0.03


@pytest.mark.parametrize(("size", "turn"), [(1000, (90, 0, 0)), (100, (0, 0, -90)), (1, (0, 0, 180))])
def test_units_and_the_up_axis_are_found(points, clean, size, turn):
    moved = replace(points, positions=size * q.rotate(q.from_rotvec(np.radians(turn)), points.positions))
    assert s.joint_error(solve_points(moved).clip, clean.clip) < 1e-4


def test_someone_who_dives_and_stays_down_is_not_stood_on_end(points):
    share = np.clip(np.arange(240) / 30 - 0.7, 0.0, 1.0)
    fallen = q.rotate(q.from_rotvec(np.outer(share, (0, 0, 1.5)))[:, None], points.positions[0])
    fallen[..., 0] -= share[:, None]
    fallen[..., 1] -= fallen[..., 1].min(axis=1, keepdims=True) - 0.03
    heads = solve_points(replace(points, positions=fallen)).clip.world_positions()[:, h.HEAD, 1]
    assert heads[0] > 1.3 and 0.0 < heads[-1] < 0.7


def test_a_floor_that_is_not_at_zero_is_put_there(points, clean):
    raised = replace(points, positions=np.add(points.positions, (0, 0.8, 0)))
    solved = solve_points(raised).clip
    assert s.joint_error(solved, clean.clip, from_hips=True) < 1e-4
    assert 0.0 < np.median(solved.world_positions()[:, h.TOE, 1].min(axis=1)) < 0.05


def test_the_labs_floor_stays_when_he_is_mostly_on_a_box(points, clean):
    box = np.interp(np.arange(240), (200, 220), (0.4, 0.0))
    stepping = replace(points, positions=points.positions + np.outer(box, (0, 1, 0))[:, None])
    lift = (solve_points(stepping).clip.translations - clean.clip.translations)[:, h.HIPS, 1]
    assert lift == pytest.approx(box, abs=0.002)


def test_toe_markers_that_glide_off_the_foot_do_not_flip_it(points, clean):
    positions, (heel, *toes) = points.positions.copy(), map(points.names.index, ("LHEE", "LTOE", "LMT5"))
    share = np.exp(-(((np.arange(240) - 120) / 8.0) ** 2))[:, None, None]
    positions[:, toes] += 1.3 * share * (positions[:, [heel]] - positions[:, toes])
    solution = solve_points(replace(points, positions=positions))
    assert solution.gaps[120, toes].all() and solution.gaps.mean() < 0.01
    assert np.abs(solution.clip.world_positions() - clean.clip.world_positions())[:, : h.BODY].max() < 0.05


def sided(names):
    return list(dict.fromkeys(name.replace("*", side) for name in names.split() for side in "LR"))


SETS = {
    "gait2392, clusters alone on the legs": "*.ASIS V.Sacral *.Thigh.Upper *.Thigh.Front *.Thigh.Rear "
    "*.Shank.Upper *.Shank.Front *.Shank.Rear *.Heel *.Midfoot.Sup *.Midfoot.Lat *.Toe.Tip *.Toe.Lat "
    "*.Toe.Med Sternum *.Acromium *.Bicep *.Elbow *.Wrist.Med *.Wrist.Lat *.Temple Top.Head",
    "Rajagopal": "*.Shoulder *.Clavicle *.Biceps *.Elbow *.Forearm *.Wrist *.ASIS *.PSIS S2 *.TH1 *.Knee "
    "*.SH1 *.Ankle *.Heel *.MT5 *.Toe",
    "Motive": "HeadTop HeadFront BackTop Chest BackLeft BackRight Waist*Front Waist*Back *ShoulderBack "
    "*ShoulderTop *ElbowOut *UArmHigh *HandOut *WristOut *WristIn *KneeOut *Thigh *AnkleOut *Shin *ToeOut "
    "*ToeIn *ToeTip *Heel",
}


@pytest.mark.parametrize("names", SETS.values(), ids=SETS)
def test_other_labs_sets_are_known(truth, names):
    points, random = s.points_on(truth, sided(names), on_skin=True), np.random.default_rng(0)
    turns = truth.world_transforms()[1]
    positions = points.positions.copy()
    for column, name in enumerate(points.names):
        if (site := KNOWN[0].sites[key(name)]).doubt[0] >= LOOSE:  # A cluster is wherever it was strapped.
            positions[:, column] += q.rotate(turns[:, site.segment], random.uniform(-0.07, 0.07, 3))
    solution = solve_points(replace(points, positions=positions))
    assert (solution.kind, solution.names) == ("markers", points.names)
    assert s.joint_error(solution.clip, truth) < 0.02


@pytest.mark.parametrize(
    "names", [names for names in SETS.values() if "Wrist " not in names], ids=["Lat", "In"]
)
def test_either_wrist_marker_may_be_by_the_thumb(truth, names):
    points = s.points_on(truth, sided(names), on_skin=True)
    other = {"WristIn": "WristOut", ".Wrist.Lat": ".Wrist.Med"}
    other |= {second: first for first, second in other.items()}
    swapped = replace(points, names=[name[0] + other.get(name[1:], name[1:]) for name in points.names])
    for each in (points, swapped):
        assert s.turn_error(solve_points(each).clip, truth, h.HAND) < 15


def test_a_named_marker_of_no_known_set_fills_no_gap(points):
    elbow = points.names.index("LELB")
    positions = np.concatenate((points.positions, points.positions[:, [elbow]] + 0.01), axis=1)
    positions[100:130, elbow] = positions[95:105, -1] = np.nan
    assert not solve_points(Points((*points.names, "Olecranon"), positions, fps=60)).relabelled.any()


@pytest.mark.parametrize("prefix", ["keeper_", "Person 1/", "P1"])
def test_keypoints_may_have_a_prefix(truth, prefix):
    points = s.keypoints_on(truth[:20], count=17)
    solution = solve_points(replace(points, names=[prefix + name for name in points.names]))
    assert (solution.kind, len(solution.names)) == ("keypoints", 17)


def test_markers_inferred_from_keypoints_are_preferred_to_them(truth):
    markers, keypoints = s.points_on(truth, sided(SETS["Rajagopal"]), on_skin=True), s.keypoints_on(truth)
    inferred = tuple(name + "_study" for name in markers.names)
    both = Points(keypoints.names + inferred, np.hstack((keypoints.positions, markers.positions)), fps=60)
    solution = solve_points(both)
    assert solution.names == inferred and s.joint_error(solution.clip, truth) < 0.02


def test_wrong_units_and_mirrored_axes_are_reported(truth, points):
    with pytest.warns(InputWarning, match="says mm, but is read as m"):
        solve_points(replace(points, units="mm"))
    with pytest.raises(InputError, match=r"m tall. Give the right --units"):
        solve_points(points, units="mm")
    for each in (points, s.keypoints_on(truth, count=17)):
        with pytest.raises(InputError, match="mirror image"):
            solve_points(replace(each, positions=each.positions * (-1, 1, 1)))


def test_a_marker_that_has_fallen_off_is_named(points):
    positions = points.positions.copy()
    positions[:, points.names.index("RBAC")] = (0.3, 0.01, 0.2)
    with pytest.warns(InputWarning, match="RBAC.* fit the skeleton badly"):
        solve_points(replace(points, positions=positions))


@pytest.mark.parametrize("prefix", ["", "Ann Lee:", "keeper_"])
def test_plug_in_gait_is_known(truth, points, prefix):
    fewer = without(points, "LMT5", "RMT5")
    other = {"FWT": "ASI", "BWT": "PSI", "SHN": "TIB", "BAC": "BAK"}
    names = [prefix + name[0] + other.get(name[1:], name[1:]) for name in fewer.names]
    solution = solve_points(replace(fewer, names=names))
    assert len(solution.names) == 39 and s.joint_error(solution.clip, truth) < 0.012


def test_one_of_two_subjects_is_chosen(points, clean):
    names = [f"{person}:{name}" for person in ("Ann", "Bo") for name in points.names]
    both = Points(names, np.hstack((points.positions + 2.0, points.positions)), fps=60)
    with pytest.raises(InputError, match=r"'ann', 'bo'. Choose one with --subject"):
        solve_points(both)
    assert s.joint_error(solve_points(both, subject="Bo").clip, clean.clip) < 1e-6


def test_another_marker_set_is_given_in_toml(truth, points, tmp_path):
    renamed = replace(points, names=[f"M{index}" for index in range(41)])
    with pytest.raises(InputError, match=r"marker set is unknown: its names are M0, M1.*M40.*--markers"):
        solve_points(renamed)
    entries = {"LTHI": '"LeftUpLeg"', "RKNE": '{ segment = "RightUpLeg", at = [-0.06, -0.45, 0] }'}
    lines = [f"M{index} = {entries.get(name, repr(name))}" for index, name in enumerate(points.names)]
    (file := tmp_path / "set.toml").write_text("\n".join(["version = 1", "[markers]", *lines]))
    solution = solve_points(renamed, markers=read_marker_set(file))
    assert solution.mean_residual < 0.004 and s.joint_error(solution.clip, truth) < 0.015


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('A = "Knee"', "A is 'Knee'.*LeftUpLeg"),
        ('A = { segment = "Head", at = [0, 100, 0] }', "in metres"),
        ("A = ", "not TOML"),
        ("version = 2", "Upgrade"),
    ],
)
def test_a_bad_marker_file_is_explained(tmp_path, text, message):
    (file := tmp_path / "set.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_marker_set(file)


def test_a_marker_file_may_have_curly_quotes(tmp_path):
    (file := tmp_path / "set.toml").write_text("Knee = \u201cLKNE\u201d", encoding="utf-8")
    sites = read_marker_set(file).sites
    assert sites["knee"] == sites["lkne"]


def test_too_few_markers_are_named(points):
    renamed = replace(points, names=[name.replace("RKNE", "Genou") for name in points.names])
    with pytest.raises(InputError, match=r"missing: RKNE.*These names are unknown: Genou"):
        solve_points(renamed)
    with pytest.raises(InputError, match=r"pelvis has 2 of the 3 .*LBWT.*right thigh has 0 of the 1 .*RKNE"):
        solve_points(without(points, "LBWT", "RBWT", "RKNE"))


def test_a_single_frame_solves(truth, points):
    assert s.joint_error(solve_points(replace(points, positions=points.positions[:1])).clip, truth[:1]) < 0.02


@pytest.mark.parametrize("count", [17, 18, 25, 26])
def test_noisy_keypoints(truth, count):
    solution = solve_points(s.keypoints_on(truth, count=count, noise=0.01))
    assert solution.kind == "keypoints"
    assert s.joint_error(solution.clip, truth) < 0.03 and s.turn_error(solution.clip, truth) < 6


def test_a_skeletons_own_joints_serve_as_keypoints(truth):
    joints = Points([f"mixamorig:{role}" for role in h.ROLES], truth.world_positions(), fps=truth.fps)
    assert s.joint_error(solve_points(joints).clip, truth) < 0.01


def test_a_detector_that_confuses_the_legs_is_corrected(truth):
    points = s.keypoints_on(truth, noise=0.005)
    parts = ("Knee", "Ankle", "Heel", "BigToe", "SmallToe")
    left, right = ([points.names.index(side + part) for part in parts] for side in "LR")
    positions = points.positions.copy()
    positions[100:130, left + right] = positions[100:130, right + left]
    assert (
        s.joint_error(solve_points(replace(points, positions=positions)).clip[100:130], truth[100:130]) < 0.02
    )


def test_triangulation_is_exact_and_rejects_outliers(truth):
    exact = s.keypoints_on(truth)
    two = triangulate(s.filmed(exact, cameras=2, noise=0.0, outliers=0.0), fps=60)
    assert two.positions == pytest.approx(exact.positions, abs=1e-6)
    four = triangulate(s.filmed(exact, outliers=0.05), fps=60)
    errors = np.linalg.norm(four.positions - exact.positions, axis=2)
    assert np.isnan(errors).mean() < 0.01 and (errors > 0.04).mean() < 0.01


def test_a_camera_that_was_moved_is_named(truth):
    views = s.filmed(s.keypoints_on(truth))
    *others, last = views.cameras
    moved = replace(last, translation=np.add(last.translation, (0.0, 0.5, 0.0)))
    with pytest.raises(InputError, match="Camera cam4 agrees"):
        triangulate(replace(views, cameras=(*others, moved)), fps=60)


def test_real_markers_follow_cmus_solve_and_survive_damage(data):
    points = read_capture(data / "markers" / "135_02.c3d")
    solution = solve_points(points)
    assert solution.mean_residual < 0.02
    assert max(s.hinge_errors(solution.clip, load(data / "markers" / "135_02.amc")).values()) < 8
    assert s.joint_error(solve_points(s.damaged(points)).clip, solution.clip) < 0.02


def test_a_real_twisting_jump_has_no_flip(data):
    solution = solve_points(read_capture(data / "markers" / "85_02.c3d"))
    assert solution.mean_residual < 0.02 and s.largest_step(solution.clip) < 25
    assert solution.clip[570:590].world_positions()[..., 1].min() > -0.02, "he lands on flat hands"


def test_a_cmu_dive_through_four_cameras(data):
    source = load(data / "cmu" / "amc" / "127_23.amc")
    clip = resample(Rig.of(source).to_standard(source), 60)
    solved = solve_points(triangulate(s.filmed(s.keypoints_on(clip)), fps=60)).clip
    assert s.joint_error(solved, clip) < 0.03 and s.turn_error(solved, clip) < 6
