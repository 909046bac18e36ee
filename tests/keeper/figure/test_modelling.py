import numpy as np
import pytest

from cleansheet.keeper.figure.cage import outline, tube
from cleansheet.keeper.figure.shell import edge_keys, painted, polygon


def _can(way=1):
    u, v = outline(16, squareness=2.0)
    return tube([(0, np.stack([u, np.full(16, way * y), v], axis=1)) for y in range(-4, 5)])


@pytest.mark.parametrize("way", [1, -1])
def test_a_tube_smooths_to_its_outline_and_faces_outward(way):
    can = _can(way)
    side = np.abs(can.points[:, 1]) < 2.5
    np.testing.assert_allclose(np.hypot(*can.points[side].T[::2]), 1.0, atol=0.003)
    assert (np.sum(can.points * can.normals, axis=1) > 0.0).all()


def test_paint_covers_exactly_its_outline_and_leaves_no_crack():
    corners = [(-0.33, -1.2), (0.41, -1.2), (0.07, 0.9)]
    can = painted(_can(), 1, lambda x, y, z: [*polygon(x, y, corners), -z], over=0)
    a, b, c = can.points[can.faces[can.materials == 1].T]
    assert 0.5 * np.cross(b - a, c - a)[:, 2].sum() == pytest.approx(0.5 * 0.74 * 2.1, rel=0.01)
    assert set(np.unique(edge_keys(can.faces), return_counts=True)[1]) == {2}


def test_paint_goes_only_over_the_material_named():
    can = painted(_can(), 1, lambda x, y, z: [y - 0.3], over=5)
    assert not can.materials.any() and len(can.faces) == len(_can().faces)
