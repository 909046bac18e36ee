import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter1d

from cleansheet.editing.smoothing import smoothed

NOISE = np.random.default_rng(0).normal(size=(40, 2, 3))


@pytest.mark.parametrize(("ends", "mode"), [("level", "mirror"), ("hold", "nearest")])
def test_it_agrees_with_scipy(ends, mode):
    expected = gaussian_filter1d(NOISE, 2.5, axis=0, mode=mode, radius=8)
    assert_allclose(smoothed(NOISE, 2.5, ends=ends), expected, atol=1e-12)


@pytest.mark.parametrize("frames", [1, 2, 5, 40])
def test_the_ends_are_kept_however_short_the_motion(frames):
    assert_allclose(smoothed(NOISE[:frames], 4.0)[[0, -1]], NOISE[[0, frames - 1]], atol=1e-12)


def test_no_spread_changes_nothing():
    assert_allclose(smoothed(NOISE, 0.0), NOISE)
