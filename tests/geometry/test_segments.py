import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cleansheet.geometry.segments import nearest_point, separation


def points(rows):
    return [tuple(row) for row in np.array(rows, dtype=float)]


@pytest.mark.parametrize(("x", "expected"), [(-1.0, 0.0), (0.5, 0.5), (3.0, 2.0)])
def test_the_nearest_point_stops_at_the_ends(x, expected):
    assert nearest_point(*points([(x, 1, 1), (0, 0, 0), (2, 0, 0)])) == (expected, 0.0, 0.0)


def test_separation_is_what_a_search_finds():
    for ends in np.random.default_rng(0).uniform(-1, 1, (200, 4, 3)):
        searched = cdist(np.linspace(*ends[:2], 200), np.linspace(*ends[2:], 200)).min()
        assert searched - 0.01 < np.linalg.norm(separation(*points(ends))) <= searched + 1e-12


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ([(0, 1, 0), (2, 1, 0)], [(3, 0, 0), (1, 0, 0)], (0, 1, 0)),
        ([(0, 0, 0), (1, 0, 0)], [(3, 0, 0), (4, 0, 0)], (-2, 0, 0)),
        ([(-1, 0, 0), (1, 0, 0)], [(0, -1, 0), (0, 1, 0)], (0, 0, 0)),
        ([(-1, 2, 0), (1, 2, 0)], [(0, 0, 0), (0, 0, 0)], (0, 2, 0)),
        ([(1, 2, 3), (1, 2, 3)], [(0, 0, 0), (0, 0, 0)], (1, 2, 3)),
    ],
    ids=["parallel", "in line", "crossing", "one is a point", "both are points"],
)
def test_degenerate_pairs(a, b, expected):
    assert separation(*points(a), *points(b)) == pytest.approx(expected)
