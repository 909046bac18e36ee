from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.cli import main
from cleansheet.football.ball import rolling_spin
from cleansheet.keeper.evaluation import evaluate, suite
from cleansheet.keeper.replay import Replay
from cleansheet.motion import humanoid as h

CROSS = cs.Shot((26.0, 0.11, 10.0), (-18.6, 10.2, -5.0))


@pytest.fixture(scope="module")
def pro():
    return cs.Keeper(level="pro")


def played(match, seconds, players=lambda time: (), **options):
    start = match.time
    frames = [match.step(players=players(match.time - start), **options) for _ in range(round(60 * seconds))]
    return Replay.of(match, frames, undecided=True)


def kinds(replay):
    return [event.kind for event in replay.events]


def rolled(keeper, origin, velocity):
    match = cs.Match(keeper)
    match.shoot(cs.Shot(origin, velocity, rolling_spin(velocity)))
    return match


def running(start, speed):
    return lambda time: [cs.Player((0, 0, max(start - speed * time, 1.0)), (0, 0, -speed))]


@pytest.mark.parametrize(("to", "speed"), [(None, 6.9), ((6, 0, 2), 4.0), ((-6, 0, 5), 4.0)])
def test_he_runs_within_the_bounds_with_his_arms_against_his_legs(pro, to, speed):
    match = cs.Match(pro)
    match.place_ball((0, 0.11, 24))
    match.step()
    match.order("go" if to else "rush", to=to)
    replay = played(match, 3)
    hips = replay.bodies[:, h.HIPS, 4:]
    assert speed < 60 * np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 7.3
    assert not replay.quality().failures
    if not to:
        hand, knee = (replay.bodies[90:, joint, 6] - hips[90:, 2] for joint in (h.HAND[0], h.SHIN[0]))
        assert np.ptp(hand) > 0.4 and np.corrcoef(hand, knee)[0, 1] < -0.5


def test_he_catches_a_cross_at_the_top_of_a_jump_off_one_leg(pro):
    match = cs.Match(pro)
    match.shoot(CROSS)
    replay = played(match, 3.5)
    caught, jumping = round(60 * replay.contact_time), replay.activities.index("jump")
    assert replay.outcome == "caught" and replay.ball[caught, 1] > 2.3 and replay.ball[:, 2].min() > 0.5
    assert replay.bodies[caught, h.HIPS, 5] > replay.bodies[:, h.HIPS, 5].max() - 0.08
    assert np.ptp(replay.bodies[jumping + 10, h.TOE, 5]) > 0.15 and not replay.quality().failures


def test_he_punches_it_clear_of_an_opponent(pro):
    match = cs.Match(pro)
    match.shoot(CROSS)
    x, _, z = played(match, 3.5).events[1].position
    match = cs.Match(pro)
    match.shoot(CROSS)
    replay = played(match, 3.5, lambda time: [cs.Player((x - 1.0, 0, z + 0.4))])
    assert "punch" in kinds(replay) and not replay.held.any() and replay.ball[-1, 2] > 8.0


@pytest.mark.parametrize("seed", range(6))
def test_he_does_not_carry_a_corner_into_his_goal(pro, seed):
    replay = cs.record(cs.Match(pro, seed=seed), cs.Shot((33.5, 0.11, 0.5), (-26, 9.5, 6), (0, -60, 0)))
    assert replay.ball[replay.held, 2].min(initial=1.0) > 0.0


def test_he_races_for_a_through_ball_only_if_he_will_win_it(pro):
    won, lost = (played(rolled(pro, (0, 0.11, 24.0), (0, 0, -9.0)), 3, running(z, 7)) for z in (30, 24.3))
    assert "smother" in won.activities and won.outcome == "caught" and won.ball[:, 2].min() > 5.0
    assert "smother" not in lost.activities[:60]


def test_outside_his_area_he_clears_it_with_his_foot(pro):
    replay = played(rolled(pro, (0, 0.11, 36.0), (0, 0, -7.5)), 5, running(50, 7))
    (release,) = (event for event in replay.events if event.kind == "release")
    assert release.position[2] > 16.5 and "touch" not in kinds(replay) and replay.ball[-1, 2] > 25.0


def test_told_to_rush_he_takes_it_off_a_player_s_feet(pro):
    match = cs.Match(pro)
    match.place_ball((3, 0.11, 12))
    match.order("rush")
    assert played(match, 4, lambda time: [cs.Player((3, 0, 12.5), has_ball=True)]).outcome == "caught"


def test_he_leaves_a_dribbler_to_a_defender_who_is_in_the_way(pro):
    def depth(*defenders):
        def players(time):
            return [cs.Player((0, 0, 18.5 - 5 * time), (0, 0, -5), has_ball=True), *defenders]

        return played(rolled(pro, (0, 0.11, 18.0), (0, 0, -6.0)), 1.2, players).bodies[-1, h.HIPS, 6]

    assert depth(cs.Player((0.5, 0, 9), opponent=False)) < 2.5 < depth() - 1.0


def test_where_he_may_not_handle_he_does_not_dive(pro):
    match = cs.Match(pro)
    match.shoot(cs.Shot.at(0.8, 0.11, speed=15, origin=(0, 0.11, 14)))
    replay = played(match, 3, may_handle=False)
    parts = [event.part for event in replay.events if event.kind == "touch"]
    assert parts and not any("palm" in part or "fingers" in part for part in parts)


def test_he_gets_back_under_a_lob(pro):
    lobs = [
        cs.Shot.at(x, y, time=1.9, origin=(0, 0.11, 19)) for x in (-1.5, 0, 1.5) for y in (1.2, 1.9, 2.25)
    ]
    assert evaluate(pro, lobs, quality=False).saved == len(lobs)


def test_he_guards_his_near_post(pro):
    shots = [
        cs.Shot.at(side * 3.2, y, speed=25, origin=(side * across, 0.11, out))
        for across, out in ((10, 3), (11.5, 3.8), (13, 5))
        for side in (1, -1)
        for y in (0.2, 0.6, 1.0, 1.5, 2.0)
    ]
    assert evaluate(pro, shots, quality=False).saved >= 0.9 * len(shots)


def test_he_comes_out_within_the_quality_bounds(pro):
    scenes = [*suite("one-on-one", 15, seed=1), *suite("crosses", 15, seed=1)]
    assert evaluate(pro, scenes).out_of_bounds == 0


def test_coming_out_concedes_less_than_staying(pro):
    scenes = list(suite("one-on-one", 60))
    staying = [replace(scene, order="stay") for scene in scenes]
    assert evaluate(pro, scenes, quality=False).saved > evaluate(pro, staying, quality=False).saved + 4


def test_he_deals_with_most_crosses_and_second_shots(pro):
    rates = {
        band.name: band.rate for band in evaluate(pro, suite("crosses", 100), quality=False).bands()["kind"]
    }
    assert rates["within reach"].saved >= 0.85 * rates["within reach"].on_target > 10
    assert rates["out of reach"].saved >= 0.95 * rates["out of reach"].on_target
    rebounds = evaluate(pro, suite("rebounds", 40), quality=False)
    assert rebounds.saved >= 0.5 * rebounds.on_target > 5


def test_a_scene_is_reported_and_exported(tmp_path, capsys):
    for arguments in (
        ["scene", "crosses", "3", "-o", tmp_path / "cross.bvh"],
        ["evaluate", "--suite", "rebounds", "--shots", "3", "-o", tmp_path / "rebounds.json"],
    ):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        assert not stopped.value.code
    assert "Crosses 3 (" in capsys.readouterr().out and (tmp_path / "cross.bvh").stat().st_size > 10_000
