import numpy as np
import pytest

from cleansheet.football.ball import RADIUS
from cleansheet.football.ball_mesh import ball_meshes


def test_the_panels_and_seams_cover_a_whole_ball():
    triangles = np.concatenate([mesh.vertices[mesh.faces] for mesh in ball_meshes()])
    np.testing.assert_allclose(np.linalg.norm(triangles, axis=2), RADIUS)
    assert np.linalg.det(triangles).sum() / 6.0 == pytest.approx(4 / 3 * np.pi * RADIUS**3, rel=0.03)
