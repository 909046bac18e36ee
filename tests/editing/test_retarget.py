from dataclasses import replace

import numpy as np
import pytest
from motion.posing import along, held, jump
from motion.rigs import A_POSE, STANDARD, build, degrees_between, posing, reshaped, walk

from cleansheet.editing.retarget import retarget, retarget_standard
from cleansheet.formats import load, load_character
from cleansheet.geometry import quaternions as q
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import Clip, body
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import measure_standard
from cleansheet.motion.rig import Rig, measure
from cleansheet.motion.shape import standard_shape

SHORT = reshaped(legs=0.6, arms=1.1, trunk=1.2)
FEET = ("LeftFoot", "RightFoot")


def directions(built, clip):
    starts, ends = ("LeftArm", "RightArm", "Hips"), ("LeftForeArm", "RightForeArm", "Neck")
    return unit(built.at(clip, *ends) - built.at(clip, *starts))


@pytest.mark.parametrize(
    ("source", "target", "options"),
    [
        pytest.param("mixamo", "mixamo", {"rest": A_POSE}, id="T-pose to A-pose"),
        pytest.param("mixamo", "unity", {"model": SHORT}, id="short legs"),
        pytest.param("mixamo", "unity", {"model": reshaped(legs=1.3, arms=0.8)}, id="long legs"),
        pytest.param("unreal", "vrm", {"model": SHORT}, id="static roots, fewer spine joints"),
        pytest.param("vrm", "unreal", {"rest": A_POSE}, id="more spine joints"),
        pytest.param("mixamo", "thirteen joints", {"model": SHORT}, id="to no wrists or toes"),
        pytest.param("thirteen joints", "rigify", {"model": SHORT}, id="from no wrists or toes"),
    ],
)
def test_the_motion_is_the_same_and_planted_feet_neither_float_nor_slide(source, target, options):
    (motion, down), source, target = walk(), build(source), build(target, **options)
    clip = source.perform(motion)
    result = retarget(clip, target.skeleton)
    ankles = target.at(result, *FEET)
    assert np.abs(ankles[down][:, 1] - 0.085).max() < 0.003
    assert np.linalg.norm(np.diff(ankles, axis=0), axis=-1)[down[1:] & down[:-1]].max() < 0.0005
    assert ankles[..., 1].max() > 0.12
    assert (directions(target, result) * directions(source, clip)).sum(axis=-1).min() > np.cos(np.radians(5))
    travel = np.ptp(target.at(result, "Hips")[:, 0, 2]) / 1.8
    assert travel == pytest.approx((target.model.offsets[0, 1] - 0.05) / 0.99, abs=0.01)


def test_unmapped_bones_and_fingers_with_no_source_keep_their_rest_pose():
    rest = A_POSE.copy()
    rest[h.BODY :] = q.from_rotvec((0.0, 0.0, 0.3))
    target = build("unreal", rest=rest).skeleton
    result = retarget(build("xsens").perform(walk()[0]), target)
    for name in ("root", "upperarm_twist_01_r", "ik_foot_l", "index_02_l", "thumb_01_r"):
        joint = target.index(name)
        assert np.allclose(result.rotations[:, joint], target.rotations[joint])
        assert np.allclose(result.translations[:, joint], target.offsets[joint])


@pytest.mark.parametrize("frames", [1, 2, 3, 181])
def test_the_first_frame_the_last_and_the_duration_are_kept(frames):
    source, target = build("daz"), build("mixamo", rest=A_POSE)
    clip = source.perform(walk()[0][:frames])
    before = clip.translations.copy(), clip.rotations.copy(), target.skeleton.offsets.copy()
    result = retarget(clip, target.skeleton)
    assert (len(result), result.fps, result.name, result.skeleton) == (frames, 60, "walk", target.skeleton)
    roles = h.ROLES[: h.BODY]
    assert np.abs(target.at(result, *roles) - source.at(clip, *roles))[[0, -1]].max() < 0.02
    assert all(map(np.array_equal, before, (clip.translations, clip.rotations, target.skeleton.offsets)))


def test_a_reference_pose_in_front_does_not_disturb_the_motion():
    motion = walk()[0]
    root = np.concatenate(([(0.0, 1.0, -1.0)], motion.translations[:, 0]))
    headed = Clip.from_root(STANDARD, root, np.concatenate((q.identity(1, 52), motion.rotations)), fps=60)
    assert np.allclose(
        retarget(headed, SHORT).world_positions()[1:], retarget(motion, SHORT).world_positions()
    )


@pytest.mark.parametrize("built_facing", [0.0, np.pi])
def test_a_clip_that_starts_facing_backwards_does_not_flip(built_facing):
    rest = A_POSE.copy()
    rest[0] = q.from_rotvec((0.0, built_facing, 0.0))
    source, target = build("xsens", lift=-1.04), build("vrm", model=SHORT, rest=rest)
    ahead, back = (retarget(source.perform(walk(turn=turn)[0]), target.skeleton) for turn in (0.0, 180.0))
    roles = list(target.roles)
    assert np.allclose(target.at(back, *roles), target.at(ahead, *roles) * (-1, 1, -1), atol=1e-4)
    assert degrees_between(back.rotations[1:], back.rotations[:-1]).max() < 10.0


def test_a_hand_that_sweeps_an_arc_to_full_stretch_has_no_jump_at_the_elbow():
    sweep = np.linspace(0.0, 1.0, 120)
    rotations = [
        posing(arm_flex=150 * s, arm_abduct=5, arm_rotate=-50, elbow=80 * (1 - s) ** 2).rotations[0]
        for s in sweep
    ]
    clip = Clip.from_root(STANDARD, STANDARD.offsets[0], rotations, fps=60)
    result = retarget_standard(clip, reshaped(arms=0.7, shoulders=1.5))
    elbows = result.world_positions()[:, list(h.FOREARM)]
    assert np.linalg.norm(np.diff(elbows, 2, axis=0), axis=-1).max() < 0.004


def test_arms_are_kept_out_of_a_stouter_body():
    clip, shape = posing(frames=5, arm_abduct=8), standard_shape(STANDARD)
    stout = replace(shape, radii=shape.radii * np.where(np.arange(len(shape.radii)) < 3, 2.1, 1.0))
    assert any("into" in fault for fault in measure_standard(clip, shape=stout).anatomy)
    assert measure_standard(retarget_standard(clip, STANDARD, shape=stout), shape=stout).anatomy == ()


def test_hands_that_meet_still_meet_on_narrower_shoulders():
    def gap(clip):
        pose, palms = body.bodies_of(clip)[0], standard_shape(clip.skeleton).palms
        return np.diff(pose[h.HAND, 4:] + q.rotate(pose[h.HAND, :4], palms), axis=0)[0]

    clip = posing(arm_flex=40, arm_rotate=-22, elbow=80)
    assert np.linalg.norm(gap(clip)) < 0.2
    assert gap(retarget_standard(clip, reshaped(shoulders=0.5))) == pytest.approx(gap(clip), abs=0.005)


def test_a_smaller_body_falls_as_fast():
    clip = held(jump(), hip_flex=20, knee=40, ankle=20)
    assert measure_standard(retarget_standard(clip, h.standard_skeleton(1.2))).gravity == pytest.approx(
        9.81, abs=0.1
    )


def test_a_walk_on_the_spot_keeps_its_stride():
    motion = walk()[0]
    still = Clip.from_root(STANDARD, motion.translations[0, 0], motion.rotations, fps=60)
    before, after = (
        c.world_positions()[:, h.TOE[0], 2] for c in (still, retarget_standard(still, reshaped()))
    )
    assert np.abs(after - before).max() < 0.005


def test_a_small_hop_is_not_taken_for_a_higher_floor():
    times = np.arange(61) / 60 - 0.4
    clip = held(along("y", np.maximum(4.905 * times * (0.22 - times), 0.0)), hip_flex=20, knee=40, ankle=20)
    assert np.ptp(retarget_standard(clip, reshaped()).translations[:, 0, 1]) == pytest.approx(
        0.059, abs=0.002
    )


@pytest.mark.parametrize("floor", [0.0, -1.0, 0.3])
def test_a_sloping_floor_at_any_height_is_levelled(floor):
    motion, down = walk()
    root = motion.translations[:, 0] + along("y", floor + 0.02 * motion.times)
    result = retarget_standard(Clip.from_root(STANDARD, root, motion.rotations, fps=60), SHORT)
    assert np.abs(result.world_positions()[:, list(h.TOE), 1][down] - 0.025).max() < 0.002


@pytest.mark.parametrize("name", ["human-male", "human-zombie"])
def test_captured_walks_runs_and_kicks_skate_no_more_than_their_source(data, name):
    character = load_character(data / "characters" / f"{name}.glb")
    assert Rig.of(character.skeleton).present[: h.BODY].all()
    files = [*data.glob("cmu/bvh/*.bvh"), *data.glob("cmu/kicks/*.bvh"), *data.glob("cmu/amc/16_[1-5]*.amc")]
    assert len(files) > 20
    for file in files:
        clip = load(file)
        before, after = measure(clip[1:]), measure(retarget(clip, character)[1:])
        assert after.skate <= before.skate, file
        assert after.penetration > -0.01 and after.stretch < 1e-6, file
