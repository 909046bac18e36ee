import numpy as np
import pytest
from editing.jumping import hop, place
from motion.posing import SKELETON

from cleansheet.editing import Recipe, apply_recipe, key_poses, style_of
from cleansheet.errors import InputError
from cleansheet.motion import Clip, anatomy, body
from cleansheet.motion import humanoid as h
from cleansheet.motion.rig import measure

CLIP = hop()


def styled(clip=CLIP, **options):
    return apply_recipe(Recipe([{"kind": "style", **options}]), clip)


def angle(clip, name):
    return anatomy.joint_angles(body.bodies_of(clip))[:, list(anatomy.RANGES).index(name)]


def gesture(elbows):
    poses = [anatomy.rotations_from_angles({"arm_abduct": 35, "elbow": elbow}) for elbow in elbows]
    return Clip.from_root(SKELETON, SKELETON.offsets[h.HIPS], poses, fps=30)


def test_a_jump_s_key_poses_are_the_way_down_the_crouch_the_top_and_the_landing():
    assert list(key_poses(CLIP).values()) == pytest.approx([0.42, 0.6, 1.1, 1.6], abs=0.04)


def test_a_gesture_s_key_poses_are_its_wind_up_and_its_extreme():
    found = key_poses(gesture(np.interp(range(60), (5, 20, 30, 45), (40, 20, 130, 40))))
    assert [found["minimum"], found["maximum"], found["finish"]] == pytest.approx(
        [20 / 30, 1.0, 1.5], abs=0.04
    )


@pytest.mark.parametrize("amount", [0.4, 1.6])
def test_a_slider_changes_its_own_key_pose_and_keeps_the_feet_and_the_flight(amount):
    clip, knees = styled(minimum=amount), angle(CLIP, "left_knee")
    # The knee also serves to keep the feet in place under the centre of mass, so it is not exact.
    assert angle(clip, "left_knee")[36] - 90 == pytest.approx((amount - 1) * (90 - knees.mean()), rel=0.15)
    assert np.abs(clip.world_positions() - CLIP.world_positions())[96:].max() < 1e-3
    assert np.ptp(clip.world_positions()[:48, h.TOE], axis=0).max() < 1e-3
    assert measure(clip).gravity == pytest.approx(9.81, abs=0.1)


def test_a_part_changes_alone():
    moved = np.abs(styled(maximum=1.5, part="left_arm").rotations - CLIP.rotations)[66].max(axis=1)
    assert moved[h.ARM[0]] > 0.1 and moved[[h.SPINE, h.THIGH[0], h.SHIN[1]]].max() < 1e-6


def test_exaggeration_stops_at_the_joints_limits():
    elbows = angle(styled(gesture(np.linspace(20, 120, 30)), overall=3), "left_elbow")
    assert (elbows.min(), elbows.max()) == pytest.approx((0, 145), abs=1)


def test_a_key_pose_can_be_moved_but_not_past_the_next():
    change = styled(finish=2, times={"finish": 1.5}).world_positions() - CLIP.world_positions()
    assert np.abs(change[90]).max() > 0.03 and np.abs(change[116:]).max() < 1e-3
    with pytest.raises(InputError, match=r"out of order.*minimum at 2.00 s"):
        styled(minimum=2, times={"minimum": 2.0})


def test_a_jump_takes_another_s_key_poses():
    other = hop(swing=100)
    clip = apply_recipe(Recipe([style_of(other)]), CLIP)
    assert place(other, 1.1, "LeftHand")[1] > place(CLIP, 1.1, "LeftHand")[1] + 0.3
    assert place(clip, 1.1, "LeftHand") == pytest.approx(place(other, 1.1, "LeftHand"), abs=0.03)


def test_any_other_clip_takes_another_s_posture_and_swing():
    wave = np.sin(np.linspace(0, 4 * np.pi, 60))
    clip = apply_recipe(Recipe([style_of(gesture(80 + 30 * wave[::-1]))]), gesture(40 + 15 * wave))
    assert angle(clip, "left_elbow") == pytest.approx(80 + 30 * wave, abs=3)
