import numpy as np
import pytest

from cleansheet import InputError
from cleansheet.editing.sections import shift_bounds, shift_section
from cleansheet.geometry import Curve

ARC = Curve.through([0.0, 0.2, 0.4, 0.6, 0.8, 1.0], [1.0, 1.0, 1.3, 1.4, 1.3, 1.0])


def test_a_section_moves_and_the_rest_stays():
    moved = shift_section(ARC, 2, 4, 0.25)
    np.testing.assert_allclose(moved.values - ARC.values, [0, 0, 0.25, 0.25, 0.25, 0])
    np.testing.assert_allclose(moved([0.05, 0.15]), ARC([0.05, 0.15]))


def test_the_bounds_keep_the_shape_and_the_speed():
    low, high = shift_bounds(ARC, 2, 4, speed=3.0)
    assert low == pytest.approx(-0.4)
    assert np.abs(np.diff(shift_section(ARC, 2, 4, high).values)).max() / 0.2 == pytest.approx(3.0)


def test_a_dip_may_not_be_raised_into_a_bump():
    assert shift_bounds(Curve.through(ARC.times, -ARC.values), 2, 4, speed=9.0)[1] == pytest.approx(0.4)


def test_a_curve_that_is_too_fast_already_may_be_left_alone():
    assert shift_bounds(ARC, 2, 4, speed=0.1)[1] == 0.0


def test_keys_outside_the_curve_are_refused():
    with pytest.raises(InputError, match="no section"):
        shift_section(ARC, 3, 9, 1.0)
