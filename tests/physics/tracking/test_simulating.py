from dataclasses import replace

import mujoco
import numpy as np
import pytest

import cleansheet as cs
from cleansheet.geometry import quaternions
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import Gains, Physique, Push, simulate
from cleansheet.physics.body import STEP
from cleansheet.physics.tracking.guide import Guide
from cleansheet.physics.tracking.tracker import Tracker
from cleansheet.synthesis import simple_walk

WALK, STAND = simple_walk(duration=2.0), simple_walk(speed=0.0, duration=0.1)
PHYSIQUE = Physique.of(WALK)


def still(seconds, lift=0.0):
    root = WALK.skeleton.offsets[0] + (0.0, lift, 0.0)
    return cs.Clip.from_root(WALK.skeleton, root, STAND.rotations[[0] * round(60 * seconds)], fps=60)


def test_the_result_keeps_the_skeleton_the_frames_and_the_place():
    far = replace(WALK, translations=WALK.translations + np.outer(np.arange(52) == 0, (30.0, 2.0, -8.0)))
    done = simulate(far)
    assert done.clip.skeleton is far.skeleton and (len(done.clip), done.clip.fps) == (len(far), far.fps)
    assert np.abs(done.clip.world_positions() - far.world_positions()).mean() < 0.03
    assert done.error < 0.05 and not done.fell


def test_each_aid_gives_only_its_own_kind_of_help():
    hips, spring, upright = (simulate(WALK, balance=aid) for aid in ("hips", "spring", "upright"))
    assert not hips.forces[:, ::2].any() and np.abs(hips.forces[:, 1]).mean() > 50
    assert np.abs(hips.clip.translations - WALK.translations)[10:, 0, 1].max() < 0.015
    assert (np.abs(spring.forces).mean(axis=0) > 5).all()
    assert upright.force == 0 and upright.torque > 5 and not upright.fell
    unhelped = simulate(WALK, balance="none", effort=0)
    assert unhelped.force == unhelped.torque == 0 and unhelped.fell


def test_the_stated_outside_force_is_what_changes_his_momentum():
    tracker = Tracker(PHYSIQUE, Guide.of(still(1, lift=1.0)), gains=Gains(), balance="spring")
    tracker.push(h.CHEST, (30.0, 0.0, 0.0))
    impulse = np.array([30.0, -PHYSIQUE.mass * GRAVITY * 40 * STEP, 0.0])
    for _ in range(40):
        tracker.step()
        impulse += tracker.outside[:3] * STEP
    mujoco.mj_forward(tracker.model, tracker.data)
    mujoco.mj_subtreeVel(tracker.model, tracker.data)
    assert PHYSIQUE.mass * tracker.data.subtree_linvel[1] == pytest.approx(impulse, abs=1.0)


def hand_strays(gains):
    pushes = [Push(0.2, "left_hand", (0.0, 0.0, 3.0))]
    paths = [simulate(still(1.5), gains=gains, pushes=some).clip.world_positions() for some in (pushes, ())]
    return (paths[0] - paths[1])[:, h.HAND[0], 2]


def test_strength_and_damping_are_set_by_part():
    firm, other, soft = (
        hand_strays(Gains(parts={p: Gains(strength=0.05)} if p else {}))
        for p in ("", "right_arm", "left_arm")
    )
    assert soft.max() > 3 * firm.max() and other.max() == pytest.approx(firm.max(), rel=0.2)
    ringing = hand_strays(Gains(parts={"arms": Gains(strength=0.05, damping=0.15)}))
    assert ringing.min() < -0.02 < soft.min()


def test_in_world_space_the_head_stays_level_when_the_trunk_is_pushed():
    def tilt(space):
        gains = Gains(parts={"spine": Gains(strength=0.15), "neck": Gains(space=space)})
        turns = simulate(
            still(1), gains=gains, pushes=[Push(0.1, "chest", (0, 0, 40))]
        ).clip.world_transforms()[1]
        return np.abs(
            quaternions.to_rotvec(turns[30, h.HEAD]) - quaternions.to_rotvec(turns[0, h.HEAD])
        ).max()

    assert tilt("world") < 0.4 * tilt("parent")


def test_limp_he_drops_to_the_ground_and_the_aid_lets_go():
    done = simulate(simple_walk(duration=3.0), limp=0.5)
    joints = done.clip.world_positions()[:, : h.BODY]
    assert done.fell and done.errors[:30].max() < 0.06 and not done.forces[32:].any()
    assert joints[-1, [h.HIPS, h.HEAD], 1].max() < 0.4 and joints[..., 1].min() > -0.03


def test_the_optimiser_keeps_up_a_body_that_would_fall():
    walk = WALK[:80]
    found = simulate(walk, balance="none", effort=0.5)
    assert found.force == found.torque == 0 and not found.fell
    assert found.error < min(0.06, 0.5 * simulate(walk, balance="none", effort=0).error)


def test_a_captured_walk_is_tracked_on_its_own_rig(data):
    walk = cs.load(data / "cmu" / "bvh" / "07_01.bvh")
    done = simulate(walk)
    assert done.clip.skeleton is walk.skeleton and done.error < 0.06 and not done.fell
    assert done.errors[0] < 0.01  # Its first frame is a T-pose, and is kept.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pushes": [Push(0.5, "Head", (9e4, 0, 0))]}, "diverged at 0.5"),
        ({"pushes": [Push(0.5, "tail", (1, 0, 0))]}, "no body 'tail'"),
        ({"pushes": [Push(9.0, "Head", (1, 0, 0))]}, "between 0 and 2"),
        ({"pushes": [Push(0.5, "Head", (np.nan, 0, 0))]}, "must be a number"),
        ({"balance": "crutch"}, "hips, spring"),
        ({"balance": "none", "gains": Gains(space="world")}, "parent space"),
    ],
)
def test_bad_options_and_divergence_give_a_message(options, message):
    with pytest.raises(cs.InputError, match=message):
        simulate(WALK, **options)
