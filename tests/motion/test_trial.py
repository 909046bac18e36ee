from dataclasses import replace

import numpy as np
import pytest
from motion.figures import Figure
from motion.rigs import build, degrees_between, posing

from cleansheet.motion import Character
from cleansheet.motion import humanoid as h
from cleansheet.motion.fitting import character_rig
from cleansheet.motion.mapping import find_roles
from cleansheet.motion.rig import Rig
from cleansheet.motion.trial import doubts


def doubts_with(figure, given=None):
    character = figure.character()
    character = replace(
        character, skeleton=replace(character.skeleton, roles=find_roles(character.skeleton, given))
    )
    return " ".join(doubts(character_rig(character), character))


def exchanged(figure, *parts):
    names = figure.right_roles()
    return {side + part: names[other + part] for part in parts for side, other in (h.SIDES, h.SIDES[::-1])}


def test_a_sound_character_raises_no_doubt():
    assert doubts_with(Figure.of()) == ""


def test_roles_that_turn_him_round_are_obeyed_and_doubted():
    figure = Figure.of("xsens")
    arms = exchanged(figure, "Shoulder", "Arm", "ForeArm", "Hand")
    legs = exchanged(figure, "UpLeg", "Leg", "Foot", "ToeBase")
    assert "feet point backward" in doubts_with(figure, arms | legs)


def test_arms_and_legs_that_disagree_about_his_left():
    figure = Figure.of("xsens")
    for part in ("Shoulder", "Arm", "ForeArm", "Hand"):
        left, right = figure.roles["Left" + part], figure.roles["Right" + part]
        figure.names[left], figure.names[right] = figure.names[right], figure.names[left]
    assert "left arm is on the side of his right leg" in doubts_with(figure)


def test_an_elbow_in_the_wrong_place():
    figure = Figure.of()
    figure.joint("Cuff", figure.roles["LeftArm"], figure.at("LeftHand") - (0.05, 0, 0))
    assert "LeftForeArm, 'Cuff', is 0.1 times as long" in doubts_with(figure, {"LeftForeArm": "Cuff"})


def test_a_head_below_the_shoulders():
    figure = Figure.of()
    figure.joint("Buckle", figure.roles["Hips"], (0.0, 1.0, 0.1))
    assert "'Buckle', is below his shoulders" in doubts_with(figure, {"Head": "Buckle"})


def test_a_mesh_that_is_not_skinned_to_the_limbs():
    figure = Figure.of()
    figure.boxes["Body"] = [(figure.roles["Hips"], *box) for _, *box in figure.boxes["Body"]]
    assert "No mesh moves with LeftArm, RightArm, LeftUpLeg, RightUpLeg" in doubts_with(figure)


def test_a_mesh_that_tears():
    figure = Figure.of()
    figure.box(figure.joint("Far", -1, (0, 0, 0)), (5, 0, 5), (5.1, 0.1, 5.1))
    whole = figure.character()
    (mesh,) = whole.meshes
    bridged = replace(mesh, faces=np.vstack((mesh.faces, [0, 1, len(mesh.vertices) - 1])))
    character = Character(whole.skeleton, (bridged,))
    assert any(
        "tears at" in doubt and "'Far'" in doubt for doubt in doubts(character_rig(character), character)
    )


@pytest.mark.parametrize(("knee", "doubted"), [(60, False), (-60, True)])
def test_knees_that_bend_forward_in_a_clip(knee, doubted):
    clip = build("mixamo").perform(posing(knee=knee))
    assert any("knees bend forward" in doubt for doubt in doubts(Rig.of(clip), clip=clip)) == doubted


def test_a_knee_that_is_built_bent_backward_is_not_wrung_round():
    figure = Figure.of()
    for side in h.SIDES:
        figure.places[figure.roles[side + "Leg"]] = figure.at(side + "Leg") - (0.0, 0.0, 0.12)
    rig = Rig.of(figure.character().skeleton)
    assert degrees_between(rig.linkage.reference[rig.joints[h.THIGH[0]]], (0, 0, 0, 1)) < 20
