"""How the warp keeper moves: the dive, what follows it, staying on his feet, and his bearing."""

from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.keeper.evaluation import evaluate, suite
from cleansheet.keeper.evaluation.technique import technique_of
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.contacts import clearance


@pytest.fixture(scope="module")
def pro():
    return cs.Keeper(level="pro")


def played(keeper, x, y, speed, distance, *, seed=1):
    return cs.record(cs.Match(keeper, seed=seed), cs.Shot.at(x, y, speed=speed, origin=(0, 0, distance)))


def stays_up(replay):
    return replay.bodies[:, h.HIPS, 5].min() > 0.55


def test_far_high_catches_are_made_as_professionals_make_them():
    shots = [cs.Shot.at(x, y) for x in (-3.1, -2.7, 2.4, 2.9) for y in (1.55, 1.8, 2.05)]
    found = evaluate(cs.Keeper(), shots).technique()
    means = {name: value.mean for name, value in found.items()}
    assert found["elbow"].shots == len(shots)
    assert means["elbow"] <= 45 and means["ankle"] > 0.95
    assert means["curl"] >= 85 and means["gather"] <= 0.42 and means["rise"] <= 1.7


def test_after_a_parry_he_scrambles_up_facing_the_ball():
    keeper = cs.Keeper(level=replace(cs.Skill.of("perfect"), handling=5))
    replay = played(keeper, 1.8, 1.0, 20, 20)
    assert technique_of(replay).loose_rise <= 1.3
    ahead = body.seen_from(replay.bodies[-1], h.HEAD, tuple(replay.ball[-1]))
    assert replay.ball[-1, 0] > 3.66 and ahead[2] > 0.8 * np.linalg.norm(ahead)


def test_few_hard_shots_end_in_a_needless_fall(pro):
    drawn = np.random.default_rng(0).uniform((-3.5, 0.12, 20, -5, 7), (3.5, 2.3, 30, 5, 19), (200, 5))
    shots = [cs.Shot.at(x, y, speed=speed, origin=(across, 0, out)) for x, y, speed, across, out in drawn]
    found = evaluate(pro, shots).technique()["hard_needless_fall"]
    assert found.shots > 190 and found.mean <= 0.03


def test_a_fall_that_he_did_not_need_is_counted():
    late = cs.Keeper(engine="thesis", level="pro")  # Doyle's keeper finishes every dive.
    assert technique_of(played(late, 2.5, 1.0, 30, 8)).needless_fall == 1.0


def test_he_does_not_take_off_for_a_ball_that_is_already_in_the_net(pro):
    replay = played(pro, -3.0, 1.2, 30, 14)
    assert replay.outcome == "goal" and stays_up(replay)
    assert replay.bodies[:, h.HIPS, 4].min() < -0.2  # He does take a step.


@pytest.mark.parametrize("shot", [(1.0, 1.4, 28, 16), (0.2, 2.2, 27, 18), (0.0, 1.2, 24, 18)])
def test_a_ball_that_needs_no_dive_is_saved_on_his_feet(pro, shot):
    replay = played(pro, *shot)
    assert replay.outcome in ("caught", "parried") and stays_up(replay)


def test_with_no_time_for_a_wind_up_he_throws_out_a_hand(pro):
    replay = played(pro, 1.3, 1.5, 24, 11.5)
    touched = next(event.part for event in replay.events if event.kind == "touch")
    assert replay.decision.clip == "reflex" and touched in ("left_palm", "left_fingers")
    assert stays_up(replay) and not replay.quality().failures


def test_he_checks_a_dive_when_the_ball_is_deflected_away():
    match = cs.Match(cs.Keeper())
    match.shoot(cs.Shot.at(2.8, 1.0, time=0.95))
    frames = [match.step() for _ in range(14)]
    assert frames[-1].activity == "save"
    match.deflect((-12.0, 2.0, 3.0))
    assert min(match.step().body[h.HIPS, 5] for _ in range(90)) > 0.55


def test_a_hard_ball_knocks_his_hand_back():
    keeper = cs.Keeper(level=replace(cs.Skill.of("perfect"), handling=1))

    def knocked(speed):
        replay = played(keeper, 0.0, 1.6, speed, 0.7 * speed)
        touch = round(60 * replay.contact_time)
        before, at, after = replay.bodies[[touch - 3, touch, touch + 3]][:, h.HAND, 6]
        return (2 * at - before - after).max()

    assert knocked(30) > knocked(10) + 0.02


@pytest.mark.parametrize("x", [-2.4, -1.3, 0.2, 2.0])
def test_a_ball_that_he_cannot_hold_is_turned_wide(x):
    replay = played(cs.Keeper(level=replace(cs.Skill.of("perfect"), handling=5)), x, 1.5, 24, 22)
    touch = round(60 * replay.contact_time)
    across, _, out = replay.ball[touch + 8] - replay.ball[touch + 2]
    assert replay.outcome == "parried" and across * np.sign(x) > abs(out)


def penalties(pro, shot, count=16):
    return [cs.record(cs.Match(pro, seed=seed), shot) for seed in range(count)]


def test_at_a_penalty_he_picks_a_side_and_still_chooses_his_height(pro):
    tops = []
    for y in (0.2, 1.6):
        early = [r for r in penalties(pro, cs.Shot.at(2.6, y, speed=22)) if r.decision.start < 0.4]
        tops.append(np.mean([r.bodies[60:75, h.HEAD, 5].mean() for r in early if r.decision.side > 0]))
    assert tops[1] > tops[0] + 0.25


def test_he_recovers_for_a_soft_penalty(pro):
    assert sum(replay.outcome != "goal" for replay in penalties(pro, cs.Shot.at(1.0, 0.8, speed=14))) >= 10


def test_he_trails_a_leg_for_a_central_penalty(pro):
    replays = penalties(pro, cs.Shot.at(0.5, 0.4, speed=24), 64)
    parts = [next((e.part for e in r.events if e.part), "") for r in replays if not stays_up(r)]
    assert sum(part.endswith(("shin", "foot", "thigh")) for part in parts) >= 16


def test_he_stands_tall_when_play_is_far_away_and_sinks_as_it_nears():
    match, heads = cs.Match(cs.Keeper()), []
    match.order("stay")
    for distance in (60, 37, 18):
        match.place_ball((0, 0, distance))
        heads.append(match.step(3.0).body[h.HEAD, 5])
    assert heads[0] > heads[1] + 0.03 > heads[2] + 0.06 and heads[0] > heads[2] + 0.15


@pytest.mark.parametrize("told", [True, False])
def test_he_split_steps_only_for_a_shot_that_he_is_told_of(pro, told):
    live = cs.LiveKeeper(pro)
    live.step(1.0, ball=(0, 0.11, 18))
    if told:
        live.order("shot", after=0.5)
    gaps = clearance(
        np.array([live.step(1 / 60, ball=(0, 0.11, 18)).body for _ in range(60)]), pro.build.shape
    )
    assert (gaps[29] > 0.02) == told and gaps[:20].max() < 0.01 and gaps[40:].max() < 0.01


def test_a_goal_and_a_save_leave_him_in_different_moods(pro):
    def lowest_gaze(replay):
        standing = replay.bodies[replay.bodies[:, h.HIPS, 5] > 0.85]
        return min(body.point(pose, h.HEAD, (0, 0, 1))[1] - pose[h.HEAD, 5] for pose in standing)

    assert lowest_gaze(played(pro, -3.0, 1.2, 30, 14)) < -0.6 < lowest_gaze(played(pro, 0.0, 1.7, 18, 18))


def test_no_two_dives_to_one_point_are_quite_the_same():
    first, second = (cs.record(cs.Match(seed=seed), cs.Shot.at(2.8, 1.6)) for seed in (0, 1))
    frame = round(60 * first.contact_time)
    apart = np.linalg.norm(first.bodies[frame, :, 4:] - second.bodies[frame, :, 4:], axis=1)
    assert first.outcome == second.outcome == "caught" and 0.02 < apart.max() < 0.3


@pytest.mark.parametrize("level", ["beginner", "pro"])
def test_no_shot_pops_a_joint_or_puts_a_limb_in_a_post(level):
    found = evaluate(cs.Keeper(level=level), suite("open-play", 250, seed=5), seed=5)
    assert found.results["pop"].max() <= 0.1 and not any("frame" in text for text in found.results["anatomy"])
