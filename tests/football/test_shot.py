import math
import re

import numpy as np
import pytest
from football.flying import fly

from cleansheet.errors import InputError
from cleansheet.football import Shot
from cleansheet.football.ball import POSITION, RADIUS, SPIN, VELOCITY
from cleansheet.football.flight import crossing, predict

OUT_OF_THE_WAY = (400.0, 200.0)  # A goal so large that no ball meets its frame.


def flight_time(shot):
    return crossing(predict(shot.state(), 1 / 120, 1200), 1 / 120, 0.0)[0]


def assert_arrives(shot, x, y, time):
    for dt in (1 / 24, 1 / 60, 1 / 240):
        states, hits = fly(shot.state(), time, dt=dt, size=OUT_OF_THE_WAY)
        assert math.dist(states[-1, POSITION], (x, y, 0.0)) < 0.01
        assert not len(hits)


def random_kicks(count, seed):
    """A target, a spot and a spin: any sidespin up to a hard curler's, and topspin."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        x, y = random.uniform((-5.0, 0.15), (5.0, 3.0))
        origin = random.uniform((-15.0, 0.0, 6.0), (15.0, 0.5, 30.0))
        yield x, y, origin, random.uniform((-25.0, -60.0, -5.0), (0.0, 60.0, 5.0)), random.random()


def test_aiming_by_time_arrives_within_a_centimetre():
    for x, y, origin, spin, share in random_kicks(60, seed=1):
        time = math.dist(origin, (x, y, 0.0)) / (11.0 + 14.0 * share)
        assert_arrives(Shot.at(x, y, time=time, origin=origin, spin=spin), x, y, time)


def test_aiming_by_speed_arrives_within_a_centimetre():
    for x, y, origin, spin, share in random_kicks(60, seed=2):
        shot = Shot.at(x, y, speed=30.0 + 8.0 * share, origin=origin, spin=spin)
        assert shot.speed == pytest.approx(30.0 + 8.0 * share)
        assert_arrives(shot, x, y, flight_time(shot))


@pytest.mark.parametrize(
    ("origin", "time", "spin"),
    [
        ((0, 0, 11), 3.0, (0, 0, 0)),
        ((10, 0, 55), 3.5, (20, 0, 0)),
        ((34, 0, 0.5), 1.8, (0, -50, 0)),
        ((1, 2.3, 0.3), 0.1, (0, 0, 0)),
    ],
    ids=["lob", "from his own half", "from the corner", "header on the line"],
)
def test_aiming_from_awkward_places(origin, time, spin):
    assert_arrives(Shot.at(1.0, 2.0, time=time, origin=origin, spin=spin), 1.0, 2.0, time)


def test_the_default_is_a_slow_penalty():
    shot = Shot.at(-3.3, RADIUS + 0.04)
    assert shot.position == (0.0, RADIUS, 11.0)
    assert_arrives(shot, -3.3, RADIUS + 0.04, 1.1)


def test_a_speed_takes_the_flatter_arc():
    lob = Shot.at(0.0, 1.0, time=2.5)
    assert flight_time(Shot.at(0.0, 1.0, speed=lob.speed)) < 1.2


def test_a_state_is_a_fresh_copy():
    shot = Shot((1, 0, 9), (0, 2, -20), (0, 5, 0))
    shot.state()[:] = 0.0
    assert shot.state()[[POSITION, VELOCITY, SPIN]].tolist() == [[1, RADIUS, 9], [0, 2, -20], [0, 5, 0]]


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (("left", 1), {}, "target's x must be a number, not 'left'"),
        ((0, math.nan), {}, "target's y must be a number"),
        ((math.inf, 1), {}, "target's x must be a number"),
        ((0, -1), {}, "y must be at least 0.11 m"),
        ((0, 1), {"speed": 0}, "speed must be more than 0"),
        ((0, 1), {"speed": 100}, "at most 70 m/s"),
        ((0, 1), {"time": -1}, "flight time must be more than 0"),
        ((0, 1), {"time": 1e-300}, "faster than 70 m/s. Give it at least"),
        ((0, 1), {"time": 10}, "Give it less time"),
        ((0, 1), {"time": 1, "speed": 20}, "not both"),
        ((0, 1), {"speed": 1e-9}, "falls short"),
        ((0, 1), {"origin": (0, 0, -3)}, "in front of the goal line"),
        ((0, 1), {"origin": (0, -1, 11)}, "on or above the turf"),
        ((0, 1), {"origin": (0, 0, 1100)}, "off the pitch"),
        ((0, 1), {"origin": "123"}, "origin must be three numbers"),
        ((0, 1), {"spin": (0, 1)}, "spin must be three numbers"),
        ((0, 1), {"spin": (0, None, 0)}, "spin's y must be a number"),
        ((0, 1), {"spin": (0, 600, 0)}, "at most 130 rad/s"),
        ((100, 100), {"speed": 30, "origin": (0, 0, 120)}, "Shoot from nearer"),
        ((0, 0.15), {"speed": 40, "spin": (80, 0, 0)}, "backspin"),
        ((0, 1), {"speed": 28, "origin": (30, 0, 0.5), "spin": (0, 50, 0)}, "curls the ball over the line"),
        ((-2, 2.3), {"time": 3.85, "origin": (15, 0.9, 0.2), "spin": (21, -4, 23)}, "curls the ball over"),
    ],
)
def test_a_bad_shot_gets_a_plain_message(target, options, message):
    with pytest.raises(InputError, match=message):
        Shot.at(*target, **options)


@pytest.mark.parametrize(("option", "value", "step"), [("speed", 5.0, 0.2), ("time", 0.05, 0.02)])
def test_the_cure_in_a_message_works_and_is_close(option, value, step):
    with pytest.raises(InputError) as refusal:
        Shot.at(3.0, 2.0, **{option: value})
    cure = float(re.findall(r"\d+\.?\d*", str(refusal.value))[-1])
    shot = Shot.at(3.0, 2.0, **{option: cure})
    assert_arrives(shot, 3.0, 2.0, flight_time(shot))
    with pytest.raises(InputError):
        Shot.at(3.0, 2.0, **{option: cure - step})


def test_a_shot_made_by_hand_is_checked_too():
    with pytest.raises(InputError, match="velocity's z must be a number"):
        Shot((0, 0, 11), (0, 0, math.nan))
