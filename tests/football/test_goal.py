import numpy as np
import pytest

from cleansheet.errors import InputError
from cleansheet.football import Goal
from cleansheet.football.goal import POST_RADIUS


def test_the_size_is_measured_inside_the_frame():
    left, right, bar = Goal(3, 2).frame
    assert right[0, 0] - left[0, 0] - 2 * POST_RADIUS == pytest.approx(3.0)
    np.testing.assert_allclose(bar[:, 1] - POST_RADIUS, 2.0)
    np.testing.assert_allclose(Goal().frame[..., 2] + POST_RADIUS, 0.0)


def test_what_is_on_target():
    assert Goal().contains(-3.6, 2.4)
    assert not Goal().contains(-3.7, 1.0)
    assert not Goal(3, 2).contains(0.0, 2.1)


@pytest.mark.parametrize("size", [(0, 2), (7, -1), ("wide", 2), (732, 244)])
def test_an_impossible_goal_is_refused(size):
    with pytest.raises(InputError, match="The goal's"):
        Goal(*size)
