from dataclasses import replace

import numpy as np
import pytest
from motion.figures import CORNERS, FACES, Figure
from motion.rigs import A_POSE, STANDARD, build, posing

from cleansheet.motion import Character, Mesh
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import matrices
from cleansheet.motion.fitting import character_rig, fit_shape, stature
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import PARTS, standard_shape


def boxes(built, **bounds):
    """A character of boxes, each given by two corners from its role's joint in the T-pose."""
    t_pose = built.perform(posing(arm_abduct=90))
    binds = np.linalg.inv(matrices(*t_pose.pose(0).world_transforms()))
    return Character(
        built.skeleton,
        tuple(
            Mesh(
                built.at(t_pose, role)[0] + np.where(CORNERS, high, low),
                FACES,
                np.full((8, 1), built.skeleton.index(built.roles[role])),
                np.ones((8, 1)),
                inverse_binds=binds,
            )
            for role, (low, high) in bounds.items()
        ),
    )


def test_capsules_and_palms_come_from_the_mesh():
    built = build("mixamo", rest=A_POSE)
    character = boxes(
        built,
        Head=((-0.2, 0.0, -0.2), (0.2, 0.5, 0.2)),
        LeftUpLeg=((-0.12, -0.45, -0.12), (0.12, 0.0, 0.12)),
        LeftHand=((0.0, -0.04, -0.05), (0.2, 0.02, 0.05)),
        RightHand=((-0.2, -0.01, -0.05), (0.0, 0.02, 0.05)),
    )
    rig = Rig.of(built.skeleton)
    shape = fit_shape(character, rig)
    radii = dict(zip(PARTS, shape.radii, strict=True))
    assert radii["left_thigh"] == pytest.approx(0.12, abs=0.005)
    assert 0.23 < radii["head"] < 0.2 * np.sqrt(2)  # A square head's capsule reaches toward its edges.
    assert shape.palms == pytest.approx(np.array([[0.07, -0.04, 0.0], [-0.07, -0.01, 0.0]]), abs=0.002)
    palm = PARTS.index("left_palm")
    assert shape.ends[palm, :, 1] - shape.radii[palm] == pytest.approx(shape.palms[0, 1])
    assert stature(character, rig) == pytest.approx(STANDARD.rest_transforms()[0][h.HEAD, 1] + 0.5)


def test_a_character_without_skin_keeps_the_standard_build():
    shape, usual = fit_shape(Character(STANDARD, ()), Rig.of(STANDARD)), standard_shape(STANDARD)
    assert all(np.allclose(getattr(shape, name), getattr(usual, name)) for name in ("ends", "radii", "palms"))


def sword(figure):
    figure.box(figure.roles["RightHand"], (-0.9, 1.5, -0.1), (-0.85, 1.55, 0.9), "Cube")


def dagger(figure):
    figure.box(figure.roles["RightHand"], (-0.9, 1.45, -0.1), (-0.85, 1.55, 0.2), "Cube")


def sword_in_the_same_mesh(figure):
    figure.box(figure.roles["RightHand"], (-0.9, 1.5, -0.1), (-0.85, 1.55, 0.9))


def cape(figure):
    figure.chain("Bone", "Spine2", (0.0, 0.1, -0.25), (0.0, -0.25, -0.05), 4)


def pack(figure):
    figure.box(figure.roles["Spine2"], (-0.2, 1.1, -0.45), (0.2, 1.5, -0.15), "Cube")


def hair(figure):
    figure.box(figure.roles["Head"], (-0.2, 1.6, -0.3), (0.2, 2.0, 0.1), "Hair_long")


def hat(figure):
    figure.box(figure.roles["Head"], (-0.3, 1.85, -0.3), (0.3, 2.3, 0.3), "Cone")


@pytest.mark.parametrize("wear", [sword, dagger, sword_in_the_same_mesh, cape, pack, hair, hat])
def test_props_hair_and_capes_are_not_flesh(wear):
    figure = Figure.of()
    bare = figure.character()
    wear(figure)
    worn = figure.character()
    shape, usual = (fit_shape(one, character_rig(one)) for one in (worn, bare))
    for name in ("ends", "radii", "palms"):
        assert getattr(shape, name) == pytest.approx(getattr(usual, name), abs=0.002)
    assert stature(worn, character_rig(worn)) == pytest.approx(1.88)


def test_he_stands_on_his_soles_wherever_his_origin_is():
    figure = Figure.of()
    figure.box(figure.roles["LeftFoot"], (0.05, -0.15, -0.05), (0.15, 0.0, 0.2))
    booted = figure.character()
    offsets = booted.skeleton.offsets - np.eye(len(booted.skeleton), 1) * (0.0, 1.0, 0.0)
    meshes = [replace(mesh, vertices=mesh.vertices - (0.0, 1.0, 0.0)) for mesh in booted.meshes]
    sunk = Character(replace(booted.skeleton, offsets=offsets), meshes)
    assert stature(sunk, character_rig(sunk)) == pytest.approx(1.88 + 0.15)
