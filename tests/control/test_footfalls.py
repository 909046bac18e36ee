import numpy as np
import pytest

from cleansheet.control import footfalls
from cleansheet.control.footfalls import COUNT, DOWN, NEXT, OFF_X, UP, VELOCITY_Z, Weights, X, Z

WEIGHTS = Weights(ramp=0.04, push=2e-4, velocity=0.1, pressure=50.0)
PERIOD, STANCE, GAP = 0.3, 0.24, 0.15
OUTWARD = (-1.0) ** np.arange(COUNT)


def planned(speed, wanted, *, height=0.95, into_stance=0.5 * STANCE, across=0.0):
    falls = np.zeros((COUNT, 8))
    falls[:, DOWN] = PERIOD * (np.arange(COUNT) - 1) - into_stance
    falls[:, UP], falls[:, VELOCITY_Z] = falls[:, DOWN] + STANCE, wanted
    falls[:, X] = falls[:, OFF_X] = 0.1 * OUTWARD
    push, _ = footfalls.plan(falls, height, (across, 0.0, speed), 0.95, GAP, WEIGHTS)
    return push, falls[NEXT:, Z], falls[NEXT - 1 :, X]


def test_a_steady_run_has_even_strides():
    strides = np.diff([0.0, *planned(2.5, 2.5)[1]])
    assert strides == pytest.approx(2.5 * PERIOD, rel=0.1)


def test_he_puts_a_foot_further_ahead_to_slow_down_and_further_back_to_speed_up():
    slowing, steady, quickening = (planned(1.5, wanted)[1][0] for wanted in (0.0, 1.5, 2.5))
    assert slowing > steady + 0.05 > quickening + 0.1


@pytest.mark.parametrize("across", [-0.9, -0.6, 0.6])
def test_he_never_plans_to_cross_his_feet(across):
    assert (OUTWARD[NEXT:] * np.diff(planned(0.0, 0.0, across=across)[2]) > GAP - 0.02).all()


def test_he_pushes_harder_when_he_is_low_and_not_at_all_in_flight():
    assert planned(1.5, 1.5, height=0.9)[0][1] > planned(1.5, 1.5)[0][1] + 1.0
    assert planned(1.5, 1.5, into_stance=STANCE + 0.01)[0] == pytest.approx((0.0, -9.81, 0.0))
