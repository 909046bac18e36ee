from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import Character, Mesh, Pose, Skeleton
from cleansheet.motion.character import skin

ARM = Skeleton(["upper", "lower"], [-1, 0], [(0, 0, 0), (1, 0, 0)])
SLEEVE = Mesh(
    [(2, 0, 0)] * 3, [(0, 1, 2)], [(0, 1)] * 3, [(1, 0), (0.5, 0.5), (0, 1)], normals=[(0, 1, 0)] * 3
)
REST = Pose(ARM, ARM.offsets, ARM.rotations)
BENT = Pose(ARM, ARM.offsets, quaternions.from_rotvec([(0, 0, 0), (0, 0, np.pi / 2)]))


def test_vertices_and_normals_blend_between_their_joints():
    ((vertices, normals),) = skin(Character(ARM, (SLEEVE,)), BENT)
    assert_allclose(vertices, [(2, 0, 0), (1.5, 0.5, 0), (1, 1, 0)], atol=1e-12)
    assert_allclose(normals, [(0, 1, 0), (-(0.5**0.5), 0.5**0.5, 0), (-1, 0, 0)], atol=1e-12)


def test_a_rest_pose_with_rotations_leaves_the_mesh_alone():
    skeleton = Skeleton(ARM.names, ARM.parents, ARM.offsets, rotations=BENT.rotations)
    assert_allclose(skin(Character(skeleton, (SLEEVE,)), BENT)[0][0], SLEEVE.vertices, atol=1e-12)


def test_a_mesh_bound_in_another_pose_and_a_swollen_joint():
    bound = replace(SLEEVE, inverse_binds=[np.eye(4)] * 2, normals=None)
    assert_allclose(skin(Character(ARM, (bound,)), REST)[0][0][:, 0], [2, 2.5, 3])
    scales = np.array([(1.0, 1.0, 1.0), (3.0, 1.0, 1.0)])
    assert_allclose(skin(Character(ARM, (SLEEVE,)), REST, scales=scales)[0][0][:, 0], [2, 3, 4])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"faces": [(0, 1, 3)]}, "not three of its 3 vertices"),
        ({"joints": [(0, 2)] * 3}, "joint that its skeleton lacks"),
        ({"weights": [(1,)] * 3}, "weights must have shape"),
        ({"inverse_binds": [np.eye(4)]}, "inverse_binds must have shape"),
    ],
)
def test_a_broken_mesh_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Character(ARM, (replace(SLEEVE, **change),))
