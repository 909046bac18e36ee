import numpy as np
import pytest
from motion.posing import CROUCH, bone_lengths, posed
from numpy.testing import assert_allclose

from cleansheet.editing import ik
from cleansheet.geometry import vec
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import anatomy, body
from cleansheet.motion import humanoid as h

every_limb = pytest.mark.parametrize(
    "limb", [*h.ARM, *h.THIGH], ids=["left arm", "right arm", "left leg", "right leg"]
)


def reached(pose, limb, target):
    """A copy of `pose` after reaching, checked for what must hold whatever the target."""
    result = pose.copy()
    left = ik.reach(result, limb, tuple(target))
    assert left == pytest.approx(np.linalg.norm(result[limb + 2, 4:] - target))
    assert_allclose(bone_lengths(result), bone_lengths(pose), atol=1e-9)
    assert_allclose(result[:limb], pose[:limb])
    angles = dict(zip(anatomy.RANGES, anatomy.joint_angles(result[None])[0], strict=True))
    for side in ("left", "right"):
        assert angles[f"{side}_elbow_sideways"] + angles[f"{side}_knee_sideways"] < 1e-4
        assert -1e-4 < angles[f"{side}_elbow"] < 145.001 and -1e-4 < angles[f"{side}_knee"] < 132.001
    return result


def ray(pose, limb, shares, direction=None):
    """Targets at `shares` of the limb's length from its root."""
    direction = ik.line(pose, limb) if direction is None else direction
    return pose[limb, 4:] + ik.limb_length(pose, limb) * np.reshape(shares, (-1, 1)) * unit(direction)


@every_limb
@pytest.mark.parametrize(
    "angles", [CROUCH, {}, {"knee": -8, "elbow": -8}], ids=["bent", "straight", "overstretched"]
)
def test_any_target_in_range_is_reached(limb, angles):
    random = np.random.default_rng(limb)
    side = "left_" if limb in (h.ARM[0], h.THIGH[0]) else "right_"
    joint = "elbow" if limb in h.ARM else "knee"
    pose = posed(turn=50, roll=30, **{side + joint: angles.get(joint, 0)})
    for target in ray(pose, limb, random.uniform(0.45, 0.98, 15), random.normal(size=(15, 3))):
        assert_allclose(reached(pose, limb, target)[limb + 2, 4:], target, atol=1e-9)


@every_limb
@pytest.mark.parametrize(
    "angles", [CROUCH, {}, {"knee": 8, "elbow": 8}], ids=["bent", "straight", "nearly straight"]
)
def test_reaching_for_where_it_is_changes_nothing(limb, angles):
    pose = posed(**angles)
    assert_allclose(reached(pose, limb, pose[limb + 2, 4:]), pose, atol=1e-6)


@every_limb
@pytest.mark.parametrize(
    ("share", "arrives"), [(-0.8, -0.8), (1e6, 1.0)], ids=["directly behind", "far out of reach"]
)
def test_targets_in_line_with_the_limb(limb, share, arrives):
    pose = posed(**CROUCH)
    end = reached(pose, limb, ray(pose, limb, share)[0])[limb + 2, 4:]
    assert_allclose(end, ray(pose, limb, arrives)[0], atol=1e-6)


@every_limb
def test_a_target_at_the_root_folds_the_limb_as_far_as_it_goes(limb):
    pose = posed(**CROUCH)
    end = reached(pose, limb, pose[limb, 4:])[limb + 2, 4:]
    assert 0.25 < np.linalg.norm(end - pose[limb, 4:]) / ik.limb_length(pose, limb) < 0.45


def test_a_limb_of_no_length_stays_finite():
    pose = posed()
    pose[h.ARM[0] : h.HAND[0] + 1, 4:] = 0.0
    assert ik.reach(pose, h.ARM[0], vec.X) == 1.0
    assert np.isfinite(pose).all()


@every_limb
def test_no_snap_as_the_target_passes_out_of_reach(limb):
    pose = posed(**CROUCH)
    targets = ray(pose, limb, np.linspace(0.9, 1.2, 151))
    middles = np.array([reached(pose, limb, target)[limb + 1, 4:] for target in targets])
    # In multiples of the target's speed. A plain two-bone solver reaches 16 on these steps.
    speeds = np.linalg.norm(np.diff(middles, axis=0), axis=1) / np.linalg.norm(targets[1] - targets[0])
    assert speeds.max() < 3.0
    assert abs(np.diff(speeds)).max() < 0.25


@pytest.mark.parametrize("side", [0, 1])
def test_no_elbow_jump_as_the_target_sweeps_an_arc(side):
    pose, arm, turns = posed(arm_flex=60, elbow=60), h.ARM[side], np.radians(np.arange(0, 361, 2))
    targets = ray(pose, arm, 0.8, np.c_[np.cos(turns), np.sin(turns), np.full(len(turns), 0.4)])
    elbows = np.array([reached(pose, arm, target)[arm + 1, 4:] for target in targets])
    assert np.linalg.norm(np.diff(elbows, axis=0), axis=1).max() < 1.5 * np.linalg.norm(
        targets[1] - targets[0]
    )


@every_limb
def test_placing_keeps_the_ends_rotation_and_swivelling_keeps_the_end(limb):
    pose = posed(**CROUCH)
    end = pose[limb + 2].copy()
    end[4:] += (0.05, 0.1, 0.0)
    ik.place(pose, limb, tuple(end[4:]))
    hint = (0.6, 0.0, -0.8)
    ik.swivel(pose, limb, ik.swivel_angle(pose, limb, hint))
    assert_allclose(pose[limb + 2], end, atol=1e-9)
    pointing = unit(vec.reject(tuple(pose[limb + 1, 4:] - pose[limb, 4:]), ik.line(pose, limb)))
    assert_allclose(pointing, unit(vec.reject(hint, ik.line(pose, limb))), atol=1e-9)
    assert_allclose(pointing, ik.bend_direction(pose, limb), atol=1e-9)


def test_a_hint_in_line_with_the_limb_asks_for_no_swivel():
    for limb in (*h.ARM, *h.THIGH):
        pose = posed(turn=33, roll=21, **CROUCH)
        assert ik.swivel_angle(pose, limb, ik.line(pose, limb)) == pytest.approx(0.0, abs=1e-3)


def test_swivelling_lifts_an_elbow_just_enough():
    pose, arm = posed(arm_flex=45, arm_abduct=10, elbow=90), h.ARM[0]
    before = pose.copy()
    ik.swivel_above(pose, arm, before[arm + 1, 5] - 0.1)
    assert_allclose(pose, before)
    ik.swivel_above(pose, arm, before[arm + 1, 5] + 0.1)
    assert pose[arm + 1, 5] == pytest.approx(before[arm + 1, 5] + 0.1)
    assert_allclose(pose[arm + 2], before[arm + 2], atol=1e-9)


def test_lifting_a_bone_raises_its_end():
    pose, foot = posed(), h.FOOT[0]
    height = pose[foot + 1, 5]
    ik.lift(pose, foot, vec.sub(body.position(pose, foot + 1), body.position(pose, foot)), 0.08)
    assert pose[foot + 1, 5] == pytest.approx(height + 0.08)
