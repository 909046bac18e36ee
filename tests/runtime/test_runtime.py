import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import cleansheet as cs
from cleansheet.football.attempt import Attempt, Deflection
from cleansheet.keeper.evaluation import suite
from cleansheet.keeper.evaluation.playing import AttemptMatch
from cleansheet.runtime import random

PLAY = """
import cleansheet as cs, pickle, sys
match = cs.Match(cs.Keeper(engine="thesis", level="pro"), seed=1)
match.shoot(cs.Shot.at(1.2, 0.6, speed=16, origin=(0, 0, 14)))
frame = match.step(1.3)
result = frame.body, frame.ball, frame.pose.rotations, [event.kind for event in frame.events]
"""


def test_without_the_compiler_it_plays_the_same_save():
    program = PLAY + "pickle.dump(result, sys.stdout.buffer)"
    output = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    exec(PLAY, compiled := {})
    (*plain, events), (*expected, expected_events) = pickle.loads(output), compiled["result"]
    assert events == expected_events and "touch" in events
    for ours, theirs in zip(plain, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_a_whole_shot_in_one_call_is_the_same_as_frame_by_frame():
    keeper, attempts = cs.Keeper(level="pro"), list(suite("open-play", 40))
    attempts.append(Attempt(attempts[0].shot, deflection=Deflection(0.2, (1.0, 3.0, -14.0))))
    for seed, attempt in enumerate(attempts):
        matches = [AttemptMatch(keeper, attempt, goal=cs.Goal(), seed=seed) for _ in range(3)]
        stepped, at_once = cs.record(matches[0], attempt.shot), matches[1].record(attempt.shot)
        matches[2].decide(attempt.shot)
        assert stepped.outcome == at_once.outcome == matches[2].outcome
        for name in ("bodies", "ball", "ball_rotations", "held", "grips"):
            np.testing.assert_array_equal(getattr(stepped, name), getattr(at_once, name))


def test_the_generator_is_normal_and_neighbouring_seeds_share_nothing():
    generator, firsts = random.Generator.new(), []
    for seed in range(2000):
        random.seed(generator, seed)
        firsts.append(random.uniform(generator))
    draws = np.array([random.normal(generator) for _ in range(5000)])
    assert stats.kstest(firsts, "uniform").pvalue > 0.01 and stats.kstest(draws.ravel(), "norm").pvalue > 0.01
    assert np.corrcoef(firsts[1:], firsts[:-1])[0, 1] == pytest.approx(0.0, abs=0.07)
    np.testing.assert_allclose(np.corrcoef(draws.T), np.eye(3), atol=0.05)
