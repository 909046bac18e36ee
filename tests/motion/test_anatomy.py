import pytest
from motion.posing import posed

from cleansheet.errors import InputError
from cleansheet.motion import anatomy
from cleansheet.motion import humanoid as h

PAIRED = [
    *(("hip_flex", "hip_flex", 120), ("hip_flex", "hip_flex", -15), ("hip_abduct", "hip_abduct", 40)),
    *(
        ("hip_rotate", "hip_rotate", 30),
        ("knee", "knee", 125),
        ("knee", "knee", -20),
        ("ankle", "ankle", -40),
    ),
    *(("elbow", "elbow", 140), ("forearm_twist", "forearm_twist", 70), ("wrist", "wrist_bend", 50)),
]


def measured(**degrees):
    """The angles that are not zero."""
    angles = anatomy.joint_angles(posed(**{"arm_abduct": 0, **degrees})[None])[0]
    return {name: angle for name, angle in zip(anatomy.RANGES, angles, strict=True) if abs(angle) > 1e-3}


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(("given", "shown", "degrees"), PAIRED)
def test_an_angle_that_is_set_is_the_only_one_measured(side, given, shown, degrees):
    pose = {f"{side}_{given}": degrees, "turn": 140, "roll": 70}
    assert measured(**pose) == pytest.approx({f"{side}_{shown}": degrees})


def test_the_trunk_and_shoulders_are_measured():
    assert measured(spine_flex=45, neck_side=20) == pytest.approx({"spine_bend": 45, "neck_bend": 20})
    assert measured(spine_twist=-30, left_arm_flex=-50) == pytest.approx(
        {"spine_twist": -30, "left_shoulder_behind": 50}
    )


def test_hip_angles_do_not_leak_into_each_other():
    angles = measured(left_hip_flex=100, left_hip_abduct=35, left_hip_rotate=-20)
    assert angles == pytest.approx({"left_hip_flex": 100, "left_hip_abduct": 35, "left_hip_rotate": -20})


@pytest.mark.parametrize(
    ("angle", "joint", "axis", "sign"),
    [
        *((name, h.HEAD, 2, 1) for name in ("pitch", "spine_flex", "neck_flex")),
        *((name, h.HEAD, 0, 1) for name in ("roll", "spine_side", "neck_side")),
        *((name, h.HAND[1], 2, 1) for name in ("turn", "spine_twist", "arm_flex", "elbow")),
        ("arm_abduct", h.HAND[1], 0, -1),
        ("hip_abduct", h.FOOT[1], 0, -1),
        ("hip_rotate", h.TOE[1], 0, -1),
        ("hip_flex", h.FOOT[1], 2, 1),
        ("knee", h.FOOT[1], 2, -1),
    ],
)
def test_positive_is_forward_outward_and_to_his_left(angle, joint, axis, sign):
    assert sign * (posed(**{angle: 40}) - posed())[joint, 4 + axis] > 0.02


def test_an_unknown_angle_lists_the_known():
    with pytest.raises(InputError, match=r"'kneee'.*hip_flex"):
        anatomy.rotations_from_angles({"kneee": 10})
