import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.interpolate import CubicHermiteSpline

from cleansheet.errors import InputError
from cleansheet.geometry import Curve

TIMES, VALUES = [0.0, 1.0, 1.5, 4.0], [0.0, 2.0, 5.0, -1.0]
DENSE = np.linspace(0.0, 4.0, 81)


@pytest.mark.parametrize("tangents", ["smooth", "linear", "constant", ["linear", 3.0, "constant", "smooth"]])
def test_a_curve_meets_its_keys_and_holds_its_ends(tangents):
    curve = Curve.through(TIMES, VALUES, tangents=tangents)
    assert_allclose(curve([-9.0, *TIMES, 9.0]), [0.0, *VALUES, -1.0])


def test_linear_constant_and_free_tangents():
    assert_allclose(
        Curve.through(TIMES, VALUES, tangents="linear")(DENSE), np.interp(DENSE, TIMES, VALUES), atol=1e-12
    )
    assert Curve.through(TIMES, VALUES, tangents="constant")([0.99, 1.49, 3.99]).tolist() == VALUES[:3]
    slopes = [1.0, -2.0, 0.5, 4.0]
    expected = CubicHermiteSpline(TIMES, VALUES, slopes)(DENSE)
    assert_allclose(Curve.through(TIMES, VALUES, tangents=slopes)(DENSE), expected, atol=1e-12)


@given(st.lists(st.tuples(st.floats(0.01, 5.0), st.floats(-9.0, 9.0)), min_size=2, max_size=8))
def test_a_smooth_curve_never_overshoots(keys):
    gaps, values = np.array(keys).T
    times = np.cumsum(gaps)
    pieces = Curve.through(times, values)(np.linspace(times[:-1], times[1:], 20))
    assert (pieces >= np.minimum(values[:-1], values[1:]) - 1e-9).all()
    assert (pieces <= np.maximum(values[:-1], values[1:]) + 1e-9).all()


def test_a_smooth_curve_passes_a_key_without_a_corner_or_a_pause():
    before, after = np.diff(Curve.through(TIMES, VALUES)([1.0 - 1e-6, 1.0, 1.0 + 1e-6])) / 1e-6
    assert before == pytest.approx(after, rel=1e-4)
    assert 2.0 < before < 6.0


def test_one_key_is_a_constant_of_any_shape():
    assert Curve.through([1.0], [7.0])(np.zeros((2, 1))).tolist() == [[7.0], [7.0]]


@pytest.mark.parametrize(
    ("times", "values", "tangents", "message"),
    [
        ([], [], "smooth", "at least one key"),
        ([0, 1], [1], "smooth", "one value and one tangent"),
        ([0, 1], [1, 2], ["linear"], "one value and one tangent"),
        ([1, 1], [1, 2], "linear", "must increase"),
        ([0, 1], [1, np.nan], "smooth", "must be numbers"),
        ([0, 1], [1, 2], "wiggly", "smooth, linear, constant"),
    ],
)
def test_bad_keys_are_refused(times, values, tangents, message):
    with pytest.raises(InputError, match=message):
        Curve.through(times, values, tangents=tangents)
