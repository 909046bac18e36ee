import numpy as np
import pytest

from cleansheet.geometry.surfaces import capped, join, rod, sphere, unit, vertex_normals


def _volume(points, faces):
    return np.linalg.det(points[faces]).sum() / 6.0


def test_a_sphere_faces_outward():
    points, faces = sphere((1.0, 2.0, 3.0), 0.5, sides=48)
    assert _volume(points, faces) == pytest.approx(4 / 3 * np.pi * 0.5**3, rel=0.01)
    np.testing.assert_allclose(
        vertex_normals(points, faces)[48:-48], unit(points - (1, 2, 3))[48:-48], atol=0.06
    )


def test_a_capped_loft_is_closed_and_joined_surfaces_add_up():
    rings = rod((1, 1, 1), (1, 3, 1), [(0.0, 1.0), (1.0, 1.0)], sides=4)[0].reshape(2, 4, 3)
    assert _volume(*capped(rings)) == pytest.approx(4.0)
    assert _volume(*join([capped(rings), capped(rings + 5.0)])) == pytest.approx(8.0)
