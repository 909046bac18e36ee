import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cleansheet import Goal, InputError, Keeper, Match, Shot, record
from cleansheet.football import kicks
from cleansheet.football.attempt import Attempt, unopposed
from cleansheet.keeper.evaluation import evaluate, export, find_skill, offset_curve, suite
from cleansheet.motion.quality import BOUNDS
from cleansheet.workers import Workers

SHOTS = suite("open-play", 40, seed=3)


@pytest.fixture(scope="module")
def found():
    return evaluate(Keeper(level="pro"), SHOTS, seed=3)


def rows(evaluation):
    return list(export.rows([evaluation]))


def test_only_shots_on_target_can_be_saved():
    shots = [Shot.at(0.5, 1.2), Shot.at(3.4, 2.2, speed=60), Shot.at(4.2, 1), Shot((0, 0, 11), (0, 0, 5))]
    result = evaluate(Keeper(), shots)
    assert (result.shots, result.on_target, result.saved, result.caught, result.from_clips) == (4, 2, 1, 1, 0)
    assert result.outcomes["goal"] == 1 and sum(result.outcomes.values()) == 4


def test_results_are_those_of_the_replays(found):
    assert 0 < found.saved < found.on_target
    replays = [found.replay(index) for index in range(found.shots)]
    qualities = [replay.quality() for replay in replays]
    assert [replay.outcome for replay in replays] == list(found.results["outcome"])
    good = sum(
        saved and not one.failures for saved, one in zip(found.results["saved"], qualities, strict=True)
    )
    assert found.within_bounds == good
    measures = {measure.name: measure for measure in found.measures()}
    assert measures["pop"].worst == pytest.approx(max(one.pop for one in qualities))
    assert measures["penetration"].worst == pytest.approx(min(one.penetration for one in qualities))
    for name in (*BOUNDS, "anatomy"):
        assert measures[name].failed == sum(name in one.failures for one in qualities)
    for bands in found.bands().values():
        assert sum(band.rate.saved for band in bands) == found.saved


def test_leaving_out_quality_changes_no_outcome(found):
    quick = evaluate(found.keeper, SHOTS, seed=3, quality=False)
    for name in ("outcome", "contact_time", "clip"):
        np.testing.assert_array_equal(quick.results[name], found.results[name])
    assert quick.within_bounds is None and not quick.measures()


def test_two_jobs_give_the_results_of_one(found):
    assert rows(evaluate(found.keeper, SHOTS, seed=3, jobs=2)) == rows(found)
    assert rows(evaluate(found.keeper, SHOTS[:5], seed=4)) != rows(found)[:5]


def test_a_cluster_that_loses_a_worker_gives_the_same_results(found):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
    ) as cluster:
        victim, done = psutil.Process(cluster.workers[0].pid), []

        def progress(count):
            done.append(count)
            if len(done) == 5:
                victim.kill()

        with Workers(cluster=cluster.scheduler_address) as workers:
            result = evaluate(found.keeper, SHOTS, seed=3, jobs=workers, progress=progress)
        assert len(done) > 5 and not victim.is_running()
    assert rows(result) == rows(found)


def test_the_match_flies_knucklers_and_deflections_as_the_empty_goal_does():
    wide = Shot.at(9, 1, speed=30, origin=(0, 0, 25))
    attempts = [
        Attempt(replace(wide, knuckle=1)),
        Attempt(wide, deflection=kicks.deflected(wide, -9, 1, time=0.3, kept=0.9)),
    ]
    result = evaluate(Keeper(level="pro"), attempts, quality=False)
    assert abs(result.results["x"][0] - 9) > 0.05
    for index, attempt in enumerate(attempts):
        ball, end = result.replay(index).ball, unopposed(attempt, Goal())
        assert np.interp(0.0, -ball[:, 2], ball[:, 0]) == pytest.approx(end.x, abs=0.005)


def test_the_offset_curve_falls():
    curve = offset_curve(Keeper(), suite()[::3], offsets=(0.0, 0.6))
    assert curve[0.0].share > 0.9 and curve[0.6].share < 0.6


def test_the_skill_that_is_found_saves_what_was_asked():
    shots = suite("open-play", 30)
    least, most = (evaluate(Keeper(level=level), shots, quality=False).rate.share for level in (0.0, 1.5))
    wanted = 0.5 * (least + most)
    level = find_skill(Keeper(), shots, wanted)
    assert 0.0 < level < 1.5
    assert evaluate(Keeper(level=level), shots, quality=False).rate.share == pytest.approx(wanted, abs=0.07)
    with pytest.raises(InputError, match="No skill saves 100"):
        find_skill(Keeper(), [Shot.at(3.4, 2.2, speed=60)], 1.0)


@pytest.mark.parametrize("shots", [[], [(3, 2)], "grid", Shot.at(0, 1)])
def test_what_is_not_a_list_of_shots(shots):
    with pytest.raises(InputError, match="list of shots"):
        evaluate(Keeper(), shots)


@pytest.fixture(scope="module")
def fuzz():
    return runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "fuzz_shots.py"))


def test_absurd_shots(fuzz):
    keeper = Keeper()
    assert [fault for index in range(200) if (fault := fuzz["fault"](keeper, 0, index))] == []


def test_the_fuzzer_sees_a_ball_through_the_body(fuzz):
    replay = record(Match(), Shot.at(9, 1))
    ghost = replay.bodies[20, 0, 4:] + np.outer(np.arange(len(replay.ball)) - 20.5, (0, 0, -1))
    assert fuzz["through_body"](replay) is None
    assert fuzz["through_body"](replace(replay, ball=ghost)) == pytest.approx(20 / 60)
