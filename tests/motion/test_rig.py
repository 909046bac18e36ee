from dataclasses import replace

import numpy as np
import pytest
from motion.rigs import (
    A_POSE,
    CONVENTIONS,
    STANDARD,
    build,
    degrees_between,
    flailing,
    posing,
    reshaped,
    walk,
)

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions as q
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion import humanoid as h
from cleansheet.motion.rig import Rig, measure

LIMBS = [*range(h.ARM[0], h.HAND[0] + 1), *range(h.THIGH[1], h.FOOT[1] + 1)]


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_joint_lands_where_the_standards_is(convention):
    rig = Rig.of(build(convention, rest=A_POSE).skeleton)
    clip = flailing(rig.standard)
    real = rig.from_standard(clip).world_positions()[:, rig.joints]
    assert np.abs(real - clip.world_positions())[:, rig.present].max() < 1e-9


@pytest.mark.parametrize("convention", [name for name in CONVENTIONS if name != "thirteen joints"])
def test_an_a_pose_with_odd_axes_gives_back_the_model_and_its_motion(convention):
    built = build(convention, model=reshaped(legs=0.8, arms=1.2), rest=A_POSE)
    rig, clip = Rig.of(built.skeleton), flailing(built.model)
    assert np.abs(rig.standard.rest_transforms()[0] - built.model.rest_transforms()[0])[LIMBS].max() < 0.005
    back = rig.to_standard(built.perform(clip))
    assert np.abs(back.world_positions() - clip.world_positions())[:, LIMBS].max() < 0.03
    assert degrees_between(back.world_transforms()[1], clip.world_transforms()[1])[:, LIMBS].max() < 4.0


def test_a_full_rig_makes_the_round_trip_exactly():
    built = build("mixamo", rest=A_POSE)
    rig, clip = Rig.of(built.skeleton), built.perform(flailing())
    back = rig.from_standard(rig.to_standard(clip))
    assert np.abs(back.world_positions() - clip.world_positions()).max() < 1e-9
    assert rig.height == pytest.approx(h.STANDARD_HEIGHT)


def test_missing_joints_are_made_up_where_a_person_has_them():
    rig = Rig.of(build("thirteen joints").skeleton)
    gaps = np.linalg.norm(rig.standard.rest_transforms()[0] - STANDARD.rest_transforms()[0], axis=1)
    assert rig.present.sum() == 13
    assert np.delete(gaps, h.SHOULDER).max() < 0.02


def test_a_longer_spine_shares_the_bend_and_unmapped_bones_rest():
    built = build("unreal")
    skeleton, rig = built.skeleton, Rig.of(built.skeleton)
    clip = rig.from_standard(posing(rig.standard, spine_flex=60, elbow=90, forearm_twist=60))
    turned = dict(zip(skeleton.names, degrees_between(clip.rotations[0], skeleton.rotations), strict=True))
    assert all(5.0 < turned[f"spine_0{number}"] < 20.0 for number in range(1, 6))
    for name in ("root", "lowerarm_twist_01_l", "index_metacarpal_r", "ik_foot_l"):
        assert turned[name] < 1e-6


def test_bones_keep_their_lengths_unless_exactness_is_asked():
    rig = Rig.of(build("thirteen joints").skeleton)
    clip = rig.from_standard(flailing(rig.standard), exact=False)
    assert np.abs(clip.translations - rig.skeleton.offsets)[:, 1:].max() < 1e-12


def test_one_pose_is_a_frame_of_the_clip_and_fingers_may_be_left_out():
    rig = Rig.of(build("daz", rest=A_POSE).skeleton)
    clip = flailing(rig.standard)
    whole, fingers = rig.from_standard(clip), rig.joints[h.BODY :]
    assert np.array_equal(rig.pose(clip.translations[3, 0], clip.rotations[3]).rotations, whole.rotations[3])
    bare = rig.pose(clip.translations[3, 0], clip.rotations[3, : h.BODY])
    assert np.array_equal(bare.rotations[fingers], rig.skeleton.rotations[fingers])
    with pytest.raises(InputError, match="22 or 52"):
        rig.pose(np.zeros(3), q.identity(30))


def test_a_standard_skeleton_is_its_own_standard_and_rigs_are_kept():
    clip = flailing()
    rig = Rig.of(clip)
    assert rig is Rig.of(STANDARD)
    assert rig.to_standard(clip) is clip is rig.from_standard(clip)
    assert np.allclose(rig.pose(clip.translations[0, 0], clip.rotations[0]).rotations, clip.rotations[0])


@pytest.mark.parametrize("offsets", ["along x", "zero", "hips at the origin"])
def test_a_rest_pose_that_is_no_pose_is_understood_from_the_clip(offsets):
    built, (motion, _) = build("xsens", odd_axes=offsets != "hips at the origin"), walk()
    if offsets == "along x":
        following = {parent: joint for joint, parent in reversed(list(enumerate(built.skeleton.parents)))}
        t_pose = built.skeleton.rest_transforms()[0]
        bones = [t_pose[following.get(joint, joint)] - t_pose[joint] for joint in range(len(t_pose))]
        built.axes = q.between((1, 0, 0), bones)
    clip = built.perform(motion)
    rest = clip.translations[0] * (offsets != "zero")
    rest[0] = 0.0
    clip = replace(clip, skeleton=Skeleton(built.skeleton.names, built.skeleton.parents, rest))
    rig = Rig.of(clip)
    back = rig.to_standard(clip)
    assert rig.height == pytest.approx(h.STANDARD_HEIGHT, abs=0.03)
    assert np.abs(back.world_positions() - motion.world_positions())[:, LIMBS].max() < 1e-3
    assert degrees_between(back.world_transforms()[1], motion.world_transforms()[1])[:, LIMBS].max() < 3.0
    assert measure(clip).failures == ()


def test_stretch_and_penetration_are_measured_on_the_real_joints():
    built = build("vrm")
    clip = built.perform(posing(frames=3, arm_abduct=20))
    translations = clip.translations.copy()
    translations[1, built.skeleton.index(built.roles["LeftFoot"])] *= 1.1
    found = measure(Clip(clip.skeleton, translations, clip.rotations, fps=60))
    assert (found.stretch, found.penetration) == pytest.approx((0.045, -0.02))
    assert measure(clip).failures == ()
