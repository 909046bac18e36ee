import numpy as np
import pytest
from motion.posing import SKELETON, along, held, jump

from cleansheet.motion import body, contacts
from cleansheet.motion.shape import standard_shape


def test_runs():
    assert contacts.runs(np.array([1, 1, 0, 0, 1], dtype=bool)) == [(0, 2), (4, 5)]
    assert contacts.runs(np.zeros(0, dtype=bool)) == []


@pytest.mark.parametrize(
    ("clip", "planted"),
    [
        (lambda: held(), [True, True]),
        (lambda: held(np.zeros((9, 3)), right_knee=90), [True, False]),
        (lambda: held(along("z", np.arange(9) * 0.3 / 60)), [True, True]),
        (lambda: held(along("z", np.arange(9) * 2.0 / 60)), [False, False]),
    ],
    ids=["one frame", "on one leg", "creeping", "swinging through"],
)
def test_a_planted_toe_is_low_and_slow(clip, planted):
    assert (contacts.foot_contacts(clip()) == planted).all()


def test_a_flicker_is_neither_a_step_nor_a_contact():
    blip = np.arange(21) == 10
    assert contacts.foot_contacts(held(along("y", 0.05 * blip))).all()
    assert not contacts.foot_contacts(held(along("y", 0.05 * ~blip))).any()


def test_a_jump_is_one_flight_between_two_contacts():
    clip = held(jump())
    assert contacts.runs(~contacts.foot_contacts(clip)[:, 0]) == [(13, 48)]
    gaps = contacts.clearance(body.bodies_of(clip), standard_shape(SKELETON))
    np.testing.assert_allclose(gaps, jump()[:, 1], atol=1e-9)
    assert contacts.flights(gaps, 60, height=0.03, duration=0.1) == [(13, 48)]
    assert contacts.flights(gaps, 60, height=0.03, duration=0.7) == []
