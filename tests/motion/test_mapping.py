from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from motion.figures import Figure
from motion.rigs import A_POSE, CONVENTIONS, build

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions as q
from cleansheet.motion import Skeleton
from cleansheet.motion.mapping import find_roles
from cleansheet.motion.rig import Rig


def renamed(built, rename):
    names = {name: rename(index, name) for index, name in enumerate(built.skeleton.names)}
    return replace(built.skeleton, names=list(names.values())), {r: names[n] for r, n in built.roles.items()}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_each_convention_maps_by_its_names(convention):
    built = build(convention)
    assert find_roles(built.skeleton) == built.roles


@pytest.mark.parametrize("spell", ["Hero_{}".format, "{}_07".format, "rig|ns:{}".format, str.upper])
def test_prefixes_suffixes_and_case_do_not_matter(spell):
    skeleton, roles = renamed(build("unreal"), lambda _, name: spell(name))
    assert find_roles(skeleton) == roles


@pytest.mark.parametrize("convention", ["unity", "xsens", "vrm"])
@pytest.mark.parametrize("turn", [0.0, np.pi])
def test_nameless_joints_map_by_shape_whichever_way_he_faces(convention, turn):
    rest = A_POSE.copy()
    rest[0] = q.from_rotvec((0.0, turn, 0.0))
    skeleton, roles = renamed(build(convention, rest=rest), lambda index, _: f"Bone.{index:03}")
    assert find_roles(skeleton) == roles


def test_an_animal_on_all_fours_is_no_humanoid():
    rest = q.identity(52)
    rest[[0, 14, 18]] = q.from_rotvec(np.outer((1, -1, -1), (np.pi / 2, 0, 0)))
    skeleton, _ = renamed(build("xsens", rest=rest), lambda index, _: f"Bone.{index:03}")
    with pytest.raises(InputError, match="LeftArm"):
        find_roles(skeleton)


def test_a_failure_names_the_missing_roles_and_no_others():
    names = ["Hips", "LeftUpLeg", "LeftLeg", "RightUpLeg", "RightLeg", "LeftArm", "LeftForeArm"]
    with pytest.raises(InputError, match=r"found for RightArm, RightForeArm\. Name them in a roles file"):
        find_roles(Skeleton(names, [-1, 0, 1, 0, 3, 0, 5], np.ones((7, 3))))


def test_given_roles_win_and_the_rest_follow_from_them():
    built = build("xsens")
    roles = find_roles(built.skeleton, {"Spine1": "Chest2", "LeftToeBase": ""})
    assert roles == {r: n for r, n in built.roles.items() if r != "LeftToeBase"} | {"Spine1": "Chest2"}


@given(st.integers(0, 10**6), st.booleans())
def test_any_tree_gives_a_rig_or_a_plain_refusal(seed, named):
    random, model = np.random.default_rng(seed), build("unity").skeleton
    parents, offsets = model.parents.copy(), model.offsets.copy()
    for joint in random.integers(1, len(model), random.integers(1, 12)):
        parents[joint] = random.integers(-1, joint)
        offsets[joint - 1] *= random.choice([0.0, -1.0, 5.0])
    names = model.names if named else [str(index) for index in range(len(model))]
    try:
        rig = Rig.of(Skeleton(names, parents, offsets, rotations=model.rotations))
    except InputError as error:
        assert "role" in str(error)
    else:
        assert np.isfinite(rig.pose(np.zeros(3), q.identity(52)).world_positions()).all()


@pytest.mark.parametrize("convention", ["mixamo", "thirteen joints"])
def test_the_feet_say_where_the_front_is_and_not_the_names(convention):
    figure = Figure.of(convention)
    if "LeftToeBase" not in figure.roles:  # Then only the mesh shows it.
        for side in ("Left", "Right"):
            figure.box(
                figure.roles[side + "Foot"], figure.at(side + "Foot"), np.add(figure.at(side + "Foot"), 0.1)
            )
    figure.name_sides_from_the_front()
    assert find_roles(figure.character().skeleton) == figure.right_roles()


def test_smpls_hand_is_its_wrist():
    figure = Figure.of("xsens")
    for side, out in (("Left", 1.0), ("Right", -1.0)):
        figure.joint(
            side + "Hand",
            figure.roles[side + "Hand"],
            figure.at(side + "Hand") + np.array([0.085 * out, 0, 0]),
        )
    assert find_roles(figure.character().skeleton)["LeftHand"] == "LeftWrist"


def test_a_bone_that_moves_the_mesh_outranks_a_control_of_the_same_name():
    figure = Figure.of("rigify")
    figure.joint("hand.L", figure.roles["Hips"], figure.at("LeftHand"))
    assert find_roles(figure.character().skeleton)["LeftHand"] == "DEF-hand.L"
