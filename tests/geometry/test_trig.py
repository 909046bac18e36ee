import math

import numpy as np
import pytest

from cleansheet.geometry import quat, trig

RNG = np.random.default_rng(0)
SPECIAL = [0.0, -0.0, 1.0, -1.0, 1e-200, 1e200, math.inf, -math.inf, math.nan]


def test_sine_and_cosine_are_the_librarys():
    for angle in [*RNG.uniform(-10, 10, 3000), *(np.arange(-8, 9) * math.pi / 4), 1e-9, 1e9]:
        assert trig.sincos(angle) == pytest.approx((math.sin(angle), math.cos(angle)), abs=4e-16)


def test_the_inverses_are_the_librarys():
    pairs = [*RNG.normal(size=(3000, 2)).tolist(), *((y, x) for y in SPECIAL for x in SPECIAL)]
    for y, x in pairs:
        assert trig.atan2(y, x) == pytest.approx(math.atan2(y, x), abs=1e-15, nan_ok=True)
    for value in [*RNG.uniform(-1, 1, 1000), -1.0, 1.0]:
        assert (trig.asin(value), trig.acos(value)) == pytest.approx(
            (math.asin(value), math.acos(value)), abs=1e-15
        )


def test_a_turn_toward_a_sine_and_cosine_is_the_turn_about_their_angle():
    for angle in [*RNG.uniform(-math.pi, math.pi, 200), 0.0, math.pi, -math.pi + 1e-9]:
        turn = quat.toward((0.0, 0.6, 0.8), 3.0 * math.sin(angle), 3.0 * math.cos(angle))
        assert turn == pytest.approx(quat.about((0.0, 0.6, 0.8), angle), abs=1e-12)
