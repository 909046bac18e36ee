import csv
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from cleansheet import Goal, InputError
from cleansheet.football.attempt import unopposed
from cleansheet.keeper.evaluation import drawing, real, suite
from cleansheet.keeper.evaluation.rates import Rate


def targets(shots, goal=None):
    ends = [unopposed(attempt, goal or Goal()) for attempt in shots]
    assert all(end.on_target for end in ends)
    return np.array([(end.x, end.y, end.time) for end in ends])


def zones(points):
    return np.histogram2d(points[:, 1], points[:, 0], 3, [(0, 2.44), (-3.66, 3.66)])[0]


def alike(seen, weights):
    seen, weights = np.ravel(seen), np.ravel(weights)
    return stats.chisquare(seen, weights * seen.sum() / weights.sum()).pvalue > 0.001


def test_the_grid_is_the_designs():
    expected = [(x, y, 1.1) for y in np.linspace(0.15, 2.2, 10) for x in np.linspace(-3.3, 3.3, 10)]
    np.testing.assert_allclose(targets(suite()), expected, atol=0.005)


def test_random_targets_fill_the_rectangle_of_any_goal():
    points = targets(suite(shots=200, goal=Goal(3, 2), time=0.8), Goal(3, 2))
    np.testing.assert_allclose(points.min(0), (-1.35, 0.15, 0.8), atol=0.05)
    np.testing.assert_allclose(points.max(0), (1.35, 1.8, 0.8), atol=0.05)


def test_a_shot_depends_on_the_seed_and_its_index_alone():
    assert list(suite("open-play", 10**6)[5:20]) == list(suite("open-play", 20))[5:]
    assert suite("open-play", seed=1)[0] != suite("open-play")[0]


def test_penalties_follow_the_real_zones():
    shots = list(suite("penalties", 1500))
    speeds = [attempt.shot.speed for attempt in shots]
    assert alike(zones(targets(shots)), real.PENALTY_ZONES)
    assert (np.mean(speeds), np.std(speeds)) == pytest.approx((26, 3), abs=0.3)


def test_open_play_follows_the_real_distances_and_zones():
    shots = list(suite("open-play", 2000))
    distances, points = np.array([np.hypot(*attempt.shot.position[::2]) for attempt in shots]), targets(shots)
    assert alike(
        np.histogram(distances, [*real.DISTANCES, 35])[0], np.array(real.BY_DISTANCE["open-play"])[:, 0]
    )
    tables = np.digitize(distances, list(real.FOOT_ZONES)) - 1
    for index, counts in enumerate(real.FOOT_ZONES.values()):
        assert alike(zones(points[tables == index]), counts)
    kinds = Counter(attempt.kind for attempt in shots)
    assert set(kinds) == {*drawing.FOOT_KINDS, *drawing.HEAD_KINDS}
    headers = sum(kinds[kind] for kind in drawing.HEAD_KINDS)
    assert headers / len(shots) == pytest.approx(sum(real.HEADERS) / real.OVERALL["open-play"][0], abs=0.03)


@pytest.mark.parametrize("goal", [Goal(3, 2), Goal(1, 0.5), Goal(20, 10)])
@pytest.mark.parametrize("name", ["grid", "penalties", "open-play"])
def test_every_suite_is_on_target_in_other_goals(name, goal):
    assert len(targets(suite(name, 100, goal=goal), goal)) == 100


def test_the_real_counts_and_intervals_are_those_of_the_data(data):
    def rows(name, **wanted):
        lines = (data / "real-world" / name).read_text().splitlines()
        table = csv.DictReader(line for line in lines if not line.startswith("#"))
        return [row for row in table if wanted.items() <= row.items()]

    def counts(found):
        return tuple(sum(int(row[key]) for row in found) for key in ("on_target", "saved"))

    bands = rows("open_play_by_distance.csv", body="all")
    assert tuple(counts([row]) for row in bands) == real.BY_DISTANCE["open-play"]
    assert counts(bands) == real.OVERALL["open-play"]
    for row in bands:
        assert Rate(*counts([row])).interval == pytest.approx(
            (float(row["ci_low"]), float(row["ci_high"])), abs=6e-4
        )
    for place, height in enumerate(real.HEIGHTS):
        for name, file in (("penalties", "penalty_zones.csv"), ("open-play", "open_play_zones.csv")):
            assert counts(rows(file, height=height, lateral="all")) == real.BY_HEIGHT[name][place]
        for column, side in enumerate(("left", "centre", "right")):
            found = [
                rows(f"{file}_zones.csv", height=height, lateral=side) for file in ("penalty", "open_play")
            ]
            tables = real.PENALTY_ZONES, *real.FOOT_ZONES.values()
            assert [int(row["on_target"]) for row in found[0] + found[1]] == [
                t[place][column] for t in tables
            ]


@pytest.mark.parametrize("saved", [0, 7, 20])
def test_the_interval_is_wilsons(saved):
    expected = stats.binomtest(saved, 20).proportion_ci(method="wilson")
    assert Rate(20, saved).interval == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "corners"}, "grid, penalties, open-play"),
        ({"shots": 0}, "from 1"),
        ({"name": "penalties", "time": 1.0}, "own speeds"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_choices(arguments, message):
    with pytest.raises(InputError, match=message):
        suite(**arguments)
