"""The built-in saves are made as a coach would have them."""

import numpy as np
import pytest

from cleansheet.geometry import quaternions
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import anatomy, body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS, standard_shape

SAVES = {save.name: save for save in built_in_repertoire().saves}
GROUNDED = [name for name, save in SAVES.items() if save.kind in ("collapse", "dive", "step_dive")]
FAR_AND_HIGH = [name for name in GROUNDED if SAVES[name].ball[0] > 2.5 and SAVES[name].ball[1] > 1.4]
LEAPS = [name for name in GROUNDED if SAVES[name].kind != "collapse" and 0.8 < SAVES[name].ball[1] < 1.9]
SHAPE = standard_shape(SAVES["scoop"].clip.skeleton)


def played(name):
    """A save's bodies, and the frame in which it meets the ball."""
    save = SAVES[name]
    return body.bodies_of(save.clip), round(save.contact_time * save.clip.fps)


def both(bodies, angle):
    columns = [list(anatomy.RANGES).index(f"{side}_{angle}") for side in ("left", "right")]
    return anatomy.joint_angles(bodies)[:, columns]


@pytest.mark.parametrize("name", FAR_AND_HIGH)
def test_at_the_top_of_a_far_high_dive_the_far_leg_is_up_and_the_arms_are_long(name):
    bodies, _ = played(name)
    top = bodies[:, h.HIPS, 5].argmax()
    assert bodies[top, h.FOOT[1], 5] > 1.0
    assert both(bodies, "elbow")[top].min() < 30.0


@pytest.mark.parametrize("name", GROUNDED)
def test_the_top_arm_does_not_cross_his_face_on_the_way_to_the_ball(name):
    bodies, contact = played(name)
    capsules = body.all_capsules(bodies[: contact + 1], SHAPE.joints, SHAPE.ends)[..., :2]
    face = capsules[:, PARTS.index("head")].mean(axis=1)
    for part in map(PARTS.index, ("right_arm", "right_forearm", "right_palm")):
        along = np.linspace(capsules[:, part, 0], capsules[:, part, 1], 9)
        assert np.linalg.norm(along - face, axis=-1).min() > SHAPE.radii[part] + 0.04


@pytest.mark.parametrize("name", LEAPS)
def test_the_lower_arm_meets_the_ground_before_the_trunk(name):
    bodies, contact = played(name)
    lowest = body.all_capsules(bodies[contact:], SHAPE.joints, SHAPE.ends)[..., 1].min(axis=2) - SHAPE.radii
    touch = dict(zip(PARTS, (np.minimum.accumulate(lowest) > 0.02).sum(axis=0), strict=True))
    assert 0 < touch["left_forearm"] < min(touch["chest"], touch["pelvis"])


@pytest.mark.parametrize("name", GROUNDED)
def test_on_the_ground_he_curls_round_the_ball(name):
    bodies, _ = played(name)
    lying = bodies[(bodies[:, h.HIPS, 5] < 0.35).argmax() :][:80]
    wrists = lying[:, list(h.HAND), 4:].mean(axis=1)
    assert both(lying, "hip_flex").mean(axis=1).max() >= 90.0
    assert np.linalg.norm(wrists - lying[:, h.CHEST, 4:], axis=1).min() <= 0.4


@pytest.mark.parametrize(("name", "fingers_up"), [("catch_chest", True), ("catch_waist", False)])
def test_his_fingers_point_up_for_a_w_and_down_for_a_basket(name, fingers_up):
    bodies, contact = played(name)
    hands = list(h.HAND)
    fingers = quaternions.rotate(bodies[contact, hands, :4], SAVES[name].clip.skeleton.tips[hands])
    assert ((fingers[:, 1] > 0.0) == fingers_up).all()


def test_for_a_ground_ball_he_goes_down_on_one_knee():
    bodies, contact = played("kneel")
    left, right = bodies[contact, list(h.SHIN), 5]
    assert right < 0.13 and left > 0.35
