from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from cleansheet.geometry import quat, vec
from cleansheet.geometry import quaternions as q
from cleansheet.geometry.surfaces import unit

RANDOM = np.random.default_rng(0)
HALF_TURNS = np.c_[unit([(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)]), np.zeros(5)]
NEARLY = unit([(0, 0, 0, 1), (0, 0, 0, -1), (1e-9, 0, 0, 1), (1e-7, 1, 0, 1e-7), (0, 1, 1, 1e-5)])
A = np.concatenate([HALF_TURNS, NEARLY, unit(RANDOM.normal(size=(40, 4)))])
B, C = unit(RANDOM.normal(size=(2, *A.shape)))
VECTORS = RANDOM.normal(size=(len(A), 3))


def assert_same_turn(actual, expected, atol=1e-9):
    assert_allclose(np.linalg.norm(actual, axis=-1), 1.0)
    apart = Rotation.from_quat(actual).inv() * Rotation.from_quat(expected)
    assert_allclose(apart.magnitude(), 0.0, atol=atol)


def test_group_laws():
    assert_allclose(q.multiply(q.multiply(A, B), C), q.multiply(A, q.multiply(B, C)), atol=1e-12)
    assert_allclose(q.multiply(A, q.identity()), A)
    assert_allclose(q.multiply(A, q.inverse(A)), q.identity(len(A)), atol=1e-12)
    assert_allclose(q.rotate(q.multiply(A, B), VECTORS), q.rotate(A, q.rotate(B, VECTORS)), atol=1e-12)


def test_products_and_conversions_agree_with_scipy():
    a = Rotation.from_quat(A)
    assert_same_turn(q.multiply(A, B), (a * Rotation.from_quat(B)).as_quat())
    assert_allclose(q.rotate(A, VECTORS), a.apply(VECTORS), atol=1e-12)
    assert_allclose(q.to_matrix(A), a.as_matrix(), atol=1e-12)
    assert_same_turn(q.from_matrix(a.as_matrix()), A)
    assert_same_turn(q.from_rotvec(a.as_rotvec()), A)
    assert_same_turn(q.from_rotvec(q.to_rotvec(A)), A)
    assert_allclose(q.to_rotvec(B), Rotation.from_quat(B).as_rotvec(), atol=1e-12)


@pytest.mark.parametrize("order", ["".join(axes) for axes in permutations("XYZ")])
def test_euler_angles_are_intrinsic_and_survive_gimbal_lock(order):
    angles = np.concatenate([VECTORS, [(0.3, np.pi / 2, 0.5), (0.3, -np.pi / 2, 0.5)]])
    turns = q.from_euler(order, angles)
    assert_same_turn(turns, Rotation.from_euler(order, angles).as_quat())
    assert_same_turn(q.from_euler(order, q.to_euler(order, turns)), turns, atol=1e-6)


def test_slerp_is_steady_and_takes_the_shorter_arc():
    shares = np.linspace(0.0, 1.0, 9)
    near = q.multiply(B[0], q.from_rotvec([(0.06, 0, 0), (1e-8, 0, 0)]))
    for end in (*C[:10], *near, B[0]):
        expected = Slerp([0, 1], Rotation.from_quat([B[0], end]))(shares).as_quat()
        for sign in (1, -1):
            assert_same_turn(q.slerp(B[0], sign * end, shares), expected, atol=2e-6)


def test_between_is_the_shortest_turn_even_for_opposite_directions():
    ends = np.concatenate([VECTORS[::-1], -VECTORS, VECTORS, 1e-5 * VECTORS[::-1] - VECTORS])
    starts = np.tile(VECTORS, (4, 1))
    turns = q.between(starts, ends)
    assert_allclose(q.rotate(turns, unit(starts)), unit(ends), atol=2e-6)
    angles = np.arccos(np.clip((unit(starts) * unit(ends)).sum(axis=1), -1, 1))
    assert_allclose(np.linalg.norm(q.to_rotvec(turns), axis=1), angles, atol=2e-6)
    assert_allclose(q.between((0, 0, 0), (1, 0, 0)), q.identity())


def test_a_matrix_may_be_scaled_flat_or_all_but_a_half_turn():
    turns = q.from_rotvec((np.pi - 1e-6) * np.eye(3))
    assert_allclose(q.from_matrix(q.to_matrix(turns) * (0.01, 3.0, -1.0)), turns, atol=1e-12)
    line = q.to_matrix(B) * (2.0, 0.0, 0.0)
    assert_allclose(q.rotate(q.from_matrix(line), vec.X), 0.5 * line[..., 0], atol=1e-9)
    assert_allclose(q.from_matrix(np.zeros((3, 3))), q.identity())


def test_continuous_changes_only_signs():
    smooth = q.from_rotvec(np.linspace(0, 12, 40)[:, None] * (0, 1, 0))
    flipped = smooth * np.where(np.arange(40) % 3 == 1, -1, 1)[:, None]
    assert_allclose(q.continuous(flipped), smooth)


def test_leading_axes_broadcast_and_inputs_stay_writable():
    turns = B.copy()
    assert q.rotate(turns[:3, None], VECTORS[:5]).shape == (3, 5, 3)
    assert q.multiply(turns, turns).shape == turns.shape
    assert q.multiply(turns[:0], turns[0]).shape == (0, 4)
    assert turns.flags.writeable
    with pytest.raises(ValueError, match=r"\(\.\.\., 4\)"):
        q.multiply(VECTORS, turns)


@pytest.mark.parametrize("sign", [1.0, -1.0])
def test_twist_leaves_swing_aside_and_limit_keeps_the_axis(sign):
    turn = tuple(sign * np.array(quat.mul(quat.about(vec.X, 1.0), quat.about(vec.Y, -2.5))))
    assert quat.twist_angle(turn, vec.Y) == pytest.approx(-2.5)
    assert_allclose(quat.to_rotvec(quat.limit(turn, 0.4)), 0.4 * unit(quat.to_rotvec(turn)))
    assert quat.limit(turn, 3.0) == turn
