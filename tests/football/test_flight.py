import math

import numpy as np
import pytest
from football.flying import ball, fly
from scipy.integrate import solve_ivp

from cleansheet.football.ball import AIR, GRAVITY, POSITION, RADIUS, VELOCITY, acceleration
from cleansheet.football.flight import crossing, predict


def coefficients(speed, spin_ratio):
    """Drag and lift of a ball going toward the goal with spin about the vertical."""
    x, y, z = acceleration((0.0, 0.0, -speed), (0.0, spin_ratio * speed / RADIUS, 0.0))
    assert y == -GRAVITY
    return z / (AIR * speed**2), -x / (AIR * speed**2)


@pytest.mark.parametrize("speed", [3.0, 10.0, 12.19, 15.0, 35.0])
def test_drag_without_spin_is_goff_and_carres(speed):
    drag = 0.155 + 0.346 / (1 + math.exp((speed - 12.19) / 1.309))
    assert coefficients(speed, 0.0) == pytest.approx((drag, 0.0))


@pytest.mark.parametrize(("spin_ratio", "lift"), [(0.18, 0.21), (0.22, 0.24), (0.34, 0.29)])
def test_drag_and_lift_with_spin_are_as_published(spin_ratio, lift):
    assert coefficients(25.0, spin_ratio) == pytest.approx((0.4127 * spin_ratio**0.3056, lift), abs=0.005)


def test_a_flight_agrees_with_scipy():
    spin = (-10.0, 50.0, 5.0)
    state = ball((0, 1, 40), (2, 12, -22), spin)
    exact = solve_ivp(
        lambda _, y: [*y[3:], *acceleration(tuple(y[3:]), spin)], (0, 1.5), state[:2].ravel(), rtol=1e-10
    )
    np.testing.assert_allclose(predict(state, 0.1, 15)[-1].ravel(), exact.y[:, -1], atol=1e-4)


def test_a_prediction_is_what_then_happens_through_bounces_and_rolling():
    state = ball((0, 1, 60), (1, 3, -9), (-20, 30, 0))
    states, hits = fly(state, 5.0)
    assert len(hits) > 3
    np.testing.assert_allclose(predict(state, 1 / 60, 300), states[:, :2], atol=1e-6)


def test_a_rolling_ball_stops():
    end = predict(ball((0, RADIUS, 30), (0, 0, -3), (-3 / RADIUS, 0, 0)), 1.0, 8)[-1]
    assert 4.0 < 30.0 - end[POSITION, 2] < 7.0
    assert not end[VELOCITY].any()


def test_crossing_a_plane_from_either_side_or_never():
    path = np.array([[(0, 1, 3), (2, 0, -4)], [(1, 1, 1), (2, 0, -4)], [(2, 1, -1), (2, 0, -4)]], dtype=float)
    assert crossing(path, 0.5, 0.5) == (0.625, (1.25, 1.0, 0.5), (2.0, 0.0, -4.0))
    assert crossing(path[::-1].copy(), 0.5, 0.5)[0] == 0.375
    assert crossing(path, 0.5, -2.0)[:2] == (math.inf, (2.0, 1.0, -1.0))


@pytest.mark.parametrize("z", [0.0, -0.06, -0.1])
def test_a_crossing_just_before_or_after_a_bounce(z):
    state = ball((0, 0.14, 0.01), (3, -5, -12))
    coarse, fine = (crossing(predict(state, step, 200), step, z) for step in (1 / 60, 1e-4))
    assert coarse[0] == pytest.approx(fine[0], abs=1e-4)
    assert coarse[1] == pytest.approx(fine[1], abs=0.002)
    assert coarse[2] == pytest.approx(fine[2], abs=0.2)
