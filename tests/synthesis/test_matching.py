import math

import numpy as np
import pytest
from synthesis.walkers import DT, clip_of, database, track, walk

from cleansheet.errors import InputError
from cleansheet.motion.rig import measure
from cleansheet.synthesis import Database, Matcher, Route, Weights
from cleansheet.synthesis.steering import steer


def velocity_after(matcher, velocity, seconds=4):
    poses = [matcher.step(DT, velocity) for _ in range(60 * seconds)]
    path = track(clip_of(poses))[:, ::2]
    return path[-1] - path[-61]


def test_steering_eases_into_the_speed_and_heading_asked_for():
    spring = np.zeros((2, 3))
    steps = steer(spring, 0.0, (2.0, 0.0, 0.0), DT)
    assert 0.0 < steps[0, 1] < steps[1, 1] < steps[2, 1] < math.pi / 2 and 0.0 < spring[0, 0] < 0.05
    for _ in range(240):
        steps = steer(spring, math.pi / 2, (2.0, 0.0, 0.0), DT)
    assert steps[-1] == pytest.approx((0.0, 0.0, 2.0), abs=0.01)


@pytest.mark.parametrize("velocity", [(0.0, 1.2), (0.6, 0.0), (0.0, -1.2), (-0.85, 0.85)])
def test_he_takes_up_a_velocity_and_stops(velocity):
    matcher = Matcher(database())
    assert velocity_after(matcher, velocity) == pytest.approx(velocity, abs=0.2)
    assert velocity_after(matcher, (0, 0), seconds=3) == pytest.approx((0, 0), abs=1e-3)


@pytest.mark.parametrize("fps", [10, 60, 144])
def test_he_goes_to_each_goal_and_stands_on_it(fps):
    matcher, poses = Matcher(database()), []
    for goal in ((2.0, 2.0), (1.7, 2.2), (1.0, -1.0)):
        poses += [matcher.step_to(1 / fps, goal, speed=1.2) for _ in range(6 * fps)]
        assert matcher.position == pytest.approx(goal, abs=0.02)
    if fps >= 60:
        quality = measure(clip_of(poses, fps))
        assert quality.pop < 0.1 and quality.skate < 0.05


def test_tags_narrow_the_choice():
    matcher = Matcher(database())
    matcher.tags = {"slow"}
    assert velocity_after(matcher, (0.0, 1.2))[1] == pytest.approx(0.6, abs=0.05)
    matcher.tags = {"brisk"}
    assert velocity_after(matcher, (0.0, 0.6))[1] > 0.95
    for tags, words in (
        ({"fast"}, "no tag 'fast'. Use slow, brisk"),
        ({"slow", "brisk"}, "No clip with the tags"),
    ):
        matcher.tags = tags
        with pytest.raises(InputError, match=words):
            velocity_after(matcher, (0.0, 1.0))


def test_weights_decide_whether_he_obeys():
    def gain(weights):
        slow, fast = (velocity_after(Matcher(database(), weights=weights), (0, v))[1] for v in (0.6, 1.2))
        return fast - slow

    assert gain(Weights()) == pytest.approx(0.6, abs=0.1)
    assert gain(Weights(future_positions=0.0, future_headings=0.0)) == pytest.approx(0.0, abs=0.01)


def test_mistakes_are_named():
    with pytest.raises(InputError, match="None of the clips walks"):
        Matcher(Database.of([walk(speed=0.0)]))
    with pytest.raises(InputError, match="velocity"):
        Matcher(database()).step(DT, (0.0, math.nan))
    with pytest.raises(InputError, match="hip_velocity"):
        Weights(hip_velocity=-1.0)
    with pytest.raises(InputError, match=r"cannot be followed.*turns \d+° .*Add clips"):
        Matcher(Database.of([walk()])).follow(Route([(0, 0), (0, 4), (0.1, -2)]), speed=1.2)
