"""The time and the error of baking 20 dives: python benchmarks/baking.py [JOBS...]

Each starts from its neighbours' solutions, and the first is not timed. The error is the palms' mean distance
from their places on the ball.

The body, scripts and optimiser are those of `cleansheet bake`. But that trades a few centimetres of error for
looks, and searches for longer. Here the ball weighs more, and the search is short.
"""

import sys
import time
from dataclasses import replace

import numpy as np
from timing import report

from cleansheet.keeper.bake.attempt import Attempt, set_position
from cleansheet.keeper.bake.costs import palms_on
from cleansheet.keeper.bake.diving import dive
from cleansheet.keeper.bake.replay import measure_leap, replay
from cleansheet.keeper.bake.script import Target
from cleansheet.keeper.bake.solve import Stage, solve, stages
from cleansheet.motion.humanoid import standard_skeleton
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.body import READINGS, STANDARD_MASS, STEP, build_body
from cleansheet.physics.optimiser import Search

ACROSS, UP = (2.0, 2.4, 2.8, 3.2), (0.3, 0.7, 1.1, 1.5, 1.9)  # m
BALL_WEIGHT = 30.0
REACH, AIM = Search(rounds=10, spread=(0.025, 0.007)), Search(rounds=8, spread=(0.03, 0.003))
LAND = Search(rounds=3, spread=(0.05, 0.02))

BODY = build_body(standard_skeleton(), mass=STANDARD_MASS)
START = set_position(BODY)


def attempt_at(column, row):
    x, y = ACROSS[column], UP[row]
    forward = float(np.interp(y, (0.9, 2.1), (0.55, 0.4)))  # As in the built-in saves.
    target = Target("dive", "dive", (x, y, forward), 0.9 + 0.27 * (x - 2.0) + 0.035 * (y - 1.2))
    keys = [
        replace(key, wants={**key.wants, "ball": BALL_WEIGHT}) if "ball" in key.wants else key
        for key in dive(target)
    ]
    return Attempt(BODY, START, target, keys)


def library(first, jobs):
    """The unknowns of each dive, by column and row."""
    found, rng = {}, np.random.default_rng(0)

    def add(column, row, guess):
        attempt = attempt_at(column, row)
        contact, end = attempt.contact, len(attempt.keys) - 1
        plan = Stage(0, contact, REACH), Stage(contact - 1, contact, AIM), Stage(contact + 1, end, LAND)
        found[column, row] = solve(attempt, guess, plan, rng=rng, tries=1, jobs=jobs)

    for row in (4, 3, 2, 1, 0):
        add(2, row, found.get((2, row + 1), first))
    for column, beside in ((1, 2), (3, 2), (0, 1)):
        add(column, 2, found[beside, 2])
        for row, last in ((1, 2), (0, 1), (3, 2), (4, 3)):
            add(column, row, found[column, last] + found[beside, row] - found[beside, last])
    return found


def judged(attempt, unknowns):
    """The error, the landing in body weights, and whether every quality measure is in bounds."""
    save = attempt.reference(unknowns)
    at = dict(zip(READINGS, replay(BODY, save).readings[0, round(save.contact_time / STEP)], strict=True))
    misses = (at["left_palm"], at["right_palm"]) - palms_on(attempt.target.ball, at["chest_left"])
    leap, failures = measure_leap(BODY, save), measure_standard(save.clip).failures
    return np.linalg.norm(misses, axis=1).mean(), leap.landing if leap else np.nan, not failures


def race(first, jobs):
    """One core is timed by its CPU, and several by the wall."""
    clock = time.process_time if jobs == 1 else time.perf_counter
    began = clock()
    found = library(first, jobs)
    seconds = clock() - began
    errors, landings, sound = np.transpose([judged(attempt_at(*at), found[at]) for at in found])
    print(
        f"Error: mean {100 * errors.mean():.2f} cm, worst "
        f"{100 * errors.max():.1f}. Median landing {np.nanmedian(landings):.1f} body weights. "
        f"{sound.sum():.0f} are within every quality bound."
    )
    report(f"Baking {len(found)} dives, {jobs} core{'s' * (jobs > 1)}", seconds)


def main(counts):
    corner = attempt_at(2, 4)
    rng = np.random.default_rng(0)
    first = solve(corner, corner.unchanged(), stages(corner), rng=rng, tries=1, jobs=max(counts))
    for jobs in counts:
        race(first, jobs)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or (1, 2))
