"""The per-frame pipeline: springs, inertialization, live foot locking and the player that runs them."""

import numpy as np
import pytest
from motion.posing import CROUCH, SKELETON, along, bone_lengths, held, posed
from synthesis.walkers import DT, STANDARD, walk

from cleansheet.editing import foot_lock
from cleansheet.geometry import springs, vec
from cleansheet.motion import anatomy, body, quality
from cleansheet.motion import humanoid as h
from cleansheet.motion.contacts import foot_contacts, standing_toe_heights
from cleansheet.synthesis import inertia
from cleansheet.synthesis.player import Playback, Player

HEIGHTS = standing_toe_heights(SKELETON)


def locked(pose):
    lock = foot_lock.FootLock.new()
    foot_lock.start(lock, pose)
    return lock


def frames(player, count):
    shown = []
    for _ in range(count):
        player.advance(DT)
        shown.append(player.pose.copy())
    return np.array(shown)


def test_a_spring_halves_in_its_half_life():
    assert springs.decay((2.0, -4.0, 0.0), vec.ZERO, 0.3, 0.3)[0] == pytest.approx((1, -2, 0))


def test_a_spring_does_not_depend_on_the_step_and_never_overshoots():
    fine, coarse, goal = np.zeros((2, 3)), np.zeros((2, 3)), (1.0, 2.0, 3.0)
    values = np.array([springs.follow(fine, goal, 0.1, 0.005) for _ in range(100)])
    springs.follow(coarse, goal, 0.1, 0.5)
    assert fine == pytest.approx(coarse)
    assert (np.diff(values, axis=0) > 0).all() and (values < goal).all()


def test_a_cut_starts_from_the_old_pose_and_is_half_gone_in_a_half_life():
    old, new, state = posed(elbow=80, turn=30), posed(elbow=0), inertia.Inertializer.new()
    inertia.start(state, old)
    state.entry[:] = new
    inertia.cut(state, 0.2)
    inertia.blend(state, new, 1e-9)
    assert state.pose[:, 4:] == pytest.approx(old[:, 4:])
    inertia.blend(state, new, 0.2)
    assert state.pose[:, 4:] == pytest.approx(posed(elbow=40, turn=15)[:, 4:])


def test_a_cut_keeps_the_old_velocity():
    moving, still = held(along("x", np.arange(30) * 2.0 * DT)), held()
    player = Player(SKELETON, Playback(moving, np.zeros((30, 2), bool)), lock_feet=False)
    last = frames(player, 10)[-1]
    player.play(Playback(still, np.zeros((1, 2), bool), place=(last[0, 4], 0.0, 0.0)), half_life=0.1)
    player.advance(1e-4)
    assert (player.pose - last)[0, 4] / 1e-4 == pytest.approx(2.0, rel=0.01)


def test_playback_shows_the_clip_and_holds_its_end():
    clip = walk(duration=1.0)
    shown = frames(Player(STANDARD, Playback(clip, foot_contacts(clip)), lock_feet=False), 70)
    assert shown[:60, :, 4:] == pytest.approx(body.bodies_of(clip)[1:, :, 4:], abs=1e-6)
    assert shown[-1] == pytest.approx(shown[60])


def test_changing_motion_neither_pops_nor_slides_nor_stretches():
    both = np.ones((1, 2), bool)
    player = Player(SKELETON, Playback(held(hip_flex=10, knee=20, ankle=10), both))
    before = frames(player, 3)
    player.play(Playback(held([(0.05, 0.0, 0.04)], **CROUCH), both), half_life=0.1)
    shown = np.concatenate((before, frames(player, 60)))
    assert np.linalg.norm(np.diff(shown[..., 4:], 2, axis=0), axis=-1).max() < 0.04
    assert np.ptp(shown[:, h.TOE, 4:], axis=0).max() < 1e-3
    assert np.ptp(bone_lengths(shown), axis=0).max() < 1e-6
    assert shown[-1, h.HIPS, 5] == pytest.approx(posed(**CROUCH)[h.HIPS, 5], abs=1e-3)


def test_a_pinned_toe_stays_and_is_let_go_smoothly():
    bodies = body.bodies_of(held(along("z", np.minimum(np.arange(90), 30) * 0.004), **CROUCH))
    wanted, state = bodies[:, h.TOE[0], 4:].copy(), locked(bodies[0])
    for frame, pose in enumerate(bodies):
        foot_lock.pin_feet(pose, state, np.array([frame < 40, False]), HEIGHTS, DT)
    toe = bodies[:, h.TOE[0], 4:]
    assert np.ptp(toe[:40], axis=0).max() < 1e-4
    assert np.abs(np.diff(toe, 2, axis=0)).max() < 0.02
    assert toe[-1] == pytest.approx(wanted[-1], abs=1e-3)


def test_a_pin_tears_before_the_leg_stretches():
    bodies = body.bodies_of(held(along("z", np.arange(120) * 0.015), **CROUCH))
    state = locked(bodies[0])
    for pose in bodies:
        foot_lock.pin_feet(pose, state, np.ones(2, bool), HEIGHTS, DT)
    assert np.ptp(bone_lengths(bodies), axis=0).max() < 1e-6
    assert bodies[-1, h.TOE[0], 6] > 1.5


def test_the_heel_rises_for_a_toe_far_behind():
    pose = posed(**CROUCH)
    ankle, spot = pose[h.FOOT[0], 5], tuple(pose[h.TOE[0], 4:] - (0.0, 0.0, 0.5))
    assert foot_lock.place_toe(pose, 0, spot) < 0.01
    assert pose[h.TOE[0], 4:] == pytest.approx(spot, abs=0.01)
    assert pose[h.FOOT[0], 5] > ankle + 0.01
    bend = anatomy.joint_angles(pose[None])[0, list(anatomy.RANGES).index("left_ankle")]
    assert bend < anatomy.RANGES["left_ankle"][1] + quality.ANGLE_MARGIN
