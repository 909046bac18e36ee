import numpy as np
import pytest
from motion.rigs import A_POSE, STANDARD, build, posing

from cleansheet.motion import Character, Mesh
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import matrices
from cleansheet.motion.fitting import fit_shape, stature
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import PARTS, standard_shape

CORNERS = np.array(list(np.ndindex(2, 2, 2)))
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def boxes(built, **bounds):
    """A character of boxes, each given by two corners from its role's joint in the T-pose."""
    t_pose = built.perform(posing(arm_abduct=90))
    binds = np.linalg.inv(matrices(*t_pose.pose(0).world_transforms()))
    faces = np.concatenate((QUADS[:, :3], QUADS[:, [0, 2, 3]]))
    return Character(
        built.skeleton,
        tuple(
            Mesh(
                built.at(t_pose, role)[0] + np.where(CORNERS, high, low),
                faces,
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
    assert (radii["head"], radii["left_thigh"]) == pytest.approx((0.2, 0.12), abs=0.005)
    assert shape.palms == pytest.approx(np.array([[0.07, -0.04, 0.0], [-0.07, -0.01, 0.0]]), abs=0.002)
    palm = PARTS.index("left_palm")
    assert shape.ends[palm, :, 1] - shape.radii[palm] == pytest.approx(shape.palms[0, 1])
    assert stature(character, rig) == pytest.approx(STANDARD.rest_transforms()[0][h.HEAD, 1] + 0.5)


def test_a_character_without_skin_keeps_the_standard_build():
    shape, usual = fit_shape(Character(STANDARD, ()), Rig.of(STANDARD)), standard_shape(STANDARD)
    assert all(np.allclose(getattr(shape, name), getattr(usual, name)) for name in ("ends", "radii", "palms"))
