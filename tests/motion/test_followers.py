import numpy as np
import pytest
from motion.figures import Figure
from motion.rigs import degrees_between, flailing

from cleansheet.geometry import quaternions as q
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import skin
from cleansheet.motion.fitting import character_rig
from cleansheet.motion.trial import doubts


def turned(figure, joint, role, degrees):
    """How far a joint turns in the world when a role twists about the arm."""
    rig = character_rig(figure.character(random=np.random.default_rng(0)))
    rotations = q.identity(2, 52)
    rotations[1, role] = q.from_rotvec((np.radians(degrees), 0.0, 0.0))
    before, after = (rig.pose(np.zeros(3), pose).world_transforms()[1] for pose in rotations)
    index = rig.skeleton.index(figure.names[joint])
    return np.degrees(q.to_rotvec(q.multiply(after[index], q.inverse(before[index]))))


@pytest.mark.parametrize(
    ("name", "parent", "bone", "along", "role", "expected"),
    [
        ("lowerarm_twist_01_l", "LeftForeArm", "LeftForeArm", 0.75, h.HAND[0], 60),
        ("upperarm_twist_01_l", "LeftArm", "LeftArm", 0.25, h.ARM[0], 20),
        ("Bip01 L ForeTwist1", "LeftArm", "LeftForeArm", 0.5, h.HAND[0], 40),
        ("Bip01 LUpArmTwist", "LeftShoulder", "LeftArm", 0.0, h.ARM[0], 0),
        ("watch", "LeftForeArm", "LeftForeArm", 0.75, h.HAND[0], 0),
    ],
)
def test_a_twist_bone_takes_its_share(name, parent, bone, along, role, expected):
    figure = Figure.of()
    end = figure.at(h.ROLES[h.ROLES.index(bone) + 1])
    joint = figure.joint(name, figure.roles[parent], figure.at(bone) + along * (end - figure.at(bone)))
    assert turned(figure, joint, role, 80) == pytest.approx((expected, 0, 0), abs=1e-6)


def test_a_joint_within_the_forearm_twists_whatever_its_name_and_never_jumps():
    figure = Figure.of()
    joint = figure.between("Bone.007", "LeftForeArm", "LeftHand")
    assert turned(figure, joint, h.HAND[0], 80) == pytest.approx((40, 0, 0), abs=1e-6)
    assert turned(figure, joint, h.HAND[0], 179) == pytest.approx(
        turned(figure, joint, h.HAND[0], 181), abs=1
    )


def moves_with(figure, joint, role):
    character = figure.character(random=np.random.default_rng(0))
    rig = character_rig(character)
    places, turns = rig.from_standard(flailing(rig.standard)).world_transforms()
    one, other = (rig.skeleton.index(figure.names[member]) for member in (joint, figure.roles[role]))
    back = q.inverse(turns[:, other])
    relative = q.multiply(back, turns[:, one])
    fixed = np.ptp(q.rotate(back, places[:, one] - places[:, other]), axis=0).max() < 1e-9
    return fixed and degrees_between(relative, relative[0]).max() < 1e-4


@pytest.mark.parametrize("skinned", [True, False])
def test_a_parent_of_the_hips_goes_with_them_if_it_has_skin(skinned):
    figure = Figure.of()
    figure.parents[figure.roles["Hips"]] = above = figure.joint("Body", -1, (0.0, 1.1, 0.0))
    if skinned:
        figure.box(above, (-0.2, 1.0, -0.2), (0.2, 1.2, 0.2))
    assert moves_with(figure, above, "Hips") == skinned


def test_a_trunk_that_carries_hips_and_arms_is_the_spine():
    figure = Figure.of("thirteen joints")
    hips, trunk = figure.roles["Hips"], figure.roles["Spine"]
    figure.parents[hips], figure.parents[trunk], figure.names[hips] = trunk, -1, "hips"
    character = figure.character()
    rig = character_rig(character)
    assert (rig.roles["Hips"], rig.roles["Spine"]) == ("hips", "middle")
    points, _ = skin(character, rig.pose(np.array([3.0, 1.0, 0.0]), q.identity(52)))[0]
    assert points[:, 0].min() > 2.0


def test_a_loose_hat_goes_with_the_head_and_the_floor_stays():
    figure = Figure.of()
    hat, floor = figure.joint("Cone", -1, (0, 0, 0)), figure.joint("Plane", -1, (0, 0, 0))
    figure.box(hat, (-0.1, 1.85, -0.1), (0.1, 2.0, 0.1), "Cone")
    figure.box(floor, (-0.5, -0.01, -0.5), (0.5, 0.0, 0.5), "Plane")
    assert moves_with(figure, hat, "Head")
    character = figure.character()
    (doubt,) = doubts(character_rig(character), character)
    assert "leaves 'Plane' behind" in doubt


def test_a_bone_that_copied_a_role_by_a_constraint_still_does():
    figure = Figure.of()
    copy = figure.joint("Copy", figure.roles["LeftUpLeg"], figure.at("LeftLeg"))
    boxes = figure.boxes["Body"]
    boxes[:] = [(copy if joint == figure.roles["LeftLeg"] else joint, *box) for joint, *box in boxes]
    assert moves_with(figure, copy, "LeftLeg")
