from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.football.attempt import Attempt, unopposed
from cleansheet.motion import humanoid as h
from cleansheet.runtime.flights import at_depth


@pytest.fixture(scope="module")
def pro():
    return cs.Keeper(level="pro")


def bodies(keeper, shot, frames, *, seed=0, change=None):
    match = cs.Match(keeper, seed=seed)
    match.shoot(shot)
    result = []
    for frame in range(frames):
        if change and frame == change[0]:
            match.deflect(change[1])
        result.append(match.step(1 / 60).body)
    return np.array(result)


def first_difference(a, b):
    return int((a != b).any(axis=(1, 2)).argmax()) / 60


@pytest.mark.parametrize("level", ["pro", "amateur", "beginner"])
def test_he_cannot_tell_two_shots_apart_before_his_reaction_time(level):
    keeper = cs.Keeper(level=level)
    left, right = (bodies(keeper, cs.Shot.at(x, 1.0, speed=22, origin=(0, 0, 12.5)), 40) for x in (2.5, -2.5))
    assert keeper.skill.reaction - 1 / 60 <= first_difference(left, right) < keeper.skill.reaction + 0.15


def test_he_cannot_see_the_future_or_the_spin(pro):
    shot = cs.Shot.at(2.0, 1.0, speed=20, origin=(0, 0, 25))
    plain, deflected = bodies(pro, shot, 60), bodies(pro, shot, 60, change=(30, (-3.0, 2.0, -17.0)))
    assert first_difference(plain, deflected) >= 0.5 + pro.skill.reaction - 0.07
    curling = bodies(pro, replace(shot, spin=(0, 60, 0)), 60)
    assert first_difference(plain, curling) >= pro.skill.reaction - 1 / 60


def test_the_perfect_keeper_knows_at_the_kick():
    left, right = (bodies(cs.Keeper(), cs.Shot.at(x, 1.0, speed=22), 5) for x in (2.5, -2.5))
    assert (left[1] != right[1]).any()


def test_he_follows_a_curler_that_first_seemed_to_be_going_elsewhere(pro):
    shot = cs.Shot.at(-1.5, 1.2, speed=22, origin=(0, 0, 28), spin=(0, 55, 0))
    assert shot.velocity[0] > 1.0
    assert sum(cs.record(cs.Match(pro, seed=seed), shot).outcome != "goal" for seed in range(6)) >= 4


def test_at_a_penalty_he_guesses_blind_and_keeps_a_foot_on_the_line(pro):
    early, sides = 0, set()
    for seed in range(12):
        left, right = (cs.record(cs.Match(pro, seed=seed), cs.Shot.at(x, 0.5, speed=27)) for x in (3, -3))
        kick = round(60 * left.events[0].time)
        np.testing.assert_array_equal(left.bodies[: kick + 9], right.bodies[: kick + 9])
        ankles = left.bodies[kick, list(h.FOOT), 4:]
        assert ((ankles[:, 2] < 0.1) & (ankles[:, 1] < 0.15)).any()
        if left.decision.start < kick / 60 - 0.1:
            early += 1
            sides.add(left.decision.side)
    assert 4 <= early < 12 and sides == {-1, 1}


def test_he_leaves_a_ball_that_is_going_well_wide(pro):
    replay = cs.record(cs.Match(pro), cs.Shot.at(6.0, 1.0, speed=20, origin=(0, 0, 20)))
    assert replay.outcome == "wide" and replay.bodies[:, h.HIPS, 5].min() > 0.7


def test_with_time_he_steps_across_before_the_save():
    replay = cs.record(cs.Match(cs.Keeper()), cs.Shot.at(3.0, 1.0, time=2.4, origin=(0, 0, 30)))
    assert replay.outcome == "caught"
    assert replay.bodies[round(60 * replay.decision.start), h.HIPS, 4] > 1.2
    assert replay.quality().skate <= 0.05


def test_he_backpedals_under_a_lob():
    replay = cs.record(cs.Match(cs.Keeper()), cs.Shot.at(0.3, 1.9, time=2.0, origin=(0, 0, 12.5)))
    depth = replay.bodies[:, h.HIPS, 6]
    assert replay.outcome != "goal" and depth[round(60 * replay.contact_time)] < depth[0] - 0.5


def test_at_close_range_he_blocks_with_a_leg(pro):
    replay = cs.record(cs.Match(pro, seed=1), cs.Shot.at(0.8, 0.15, speed=17, origin=(0, 0, 7)))
    touched = next(event.part for event in replay.events if event.kind == "touch")
    assert (replay.decision.clip, replay.outcome) == ("leg_block", "blocked")
    assert touched in ("left_shin", "left_foot")


def test_a_ball_that_he_cannot_hold_is_turned_upward_or_away():
    keeper = cs.Keeper(level=cs.Skill(reaction=0, reading=0, hand_error=0, handling=5))
    for x, y, axis in ((0.2, 2.3, 1), (2.6, 0.9, 0)):
        replay = cs.record(cs.Match(keeper), cs.Shot.at(x, y, speed=20, origin=(0, 0, 22)))
        touch = round(60 * replay.contact_time)
        before, after = (replay.ball[frame + 1] - replay.ball[frame] for frame in (touch - 3, touch + 3))
        assert replay.outcome == "parried" and 60 * (after - before)[axis] > 2.0


def test_he_fetches_a_ball_that_stops_near_him():
    match = cs.Match(cs.Keeper())
    match.shoot(cs.Shot((0.5, 0.11, 6.0), (0.0, 0.0, -2.5)))
    while not match.over:
        frame = match.step(0.1)
    assert frame.held and match.time < 15.0


def test_skill_runs_steadily_through_the_levels():
    assert [cs.Skill.of(mark) for mark in (0, 0.5, 1)] == [
        cs.Skill.of(n) for n in ("beginner", "amateur", "pro")
    ]
    skills = [cs.Skill.of(mark) for mark in np.linspace(0, 1.5, 7)]
    assert (np.diff([skill.reaction for skill in skills]) < 0).all()
    assert (np.diff([skill.handling for skill in skills]) > 0).all()


@pytest.mark.parametrize("level", ["beginner", "pro", 1.5])
def test_speed_bounds_hold_at_every_level(level):
    keeper, rng = cs.Keeper(level=level), np.random.default_rng(0)
    for seed, (x, y) in enumerate(rng.uniform((-3.5, 0.15), (3.5, 2.3), (12, 2))):
        shot = cs.Shot.at(x, y, speed=25, origin=(0, 0, 11 + 4 * (seed % 4)))
        assert cs.record(cs.Match(keeper, seed=seed), shot).quality().hip_speed <= 5.5


def test_he_knows_that_a_ball_which_skids_along_the_turf_will_begin_to_roll(pro):
    shot, errors = cs.Shot((0.0, 0.11, 26.0), (0.0, 0.0, -22.0)), []
    due = unopposed(Attempt(shot, "rolling"), cs.Goal()).time
    for seed in range(12):
        match = cs.Match(pro, seed=seed)
        match.shoot(shot)
        match.step(0.7 + 0.03 * seed)
        flight = match.engine.state.belief.flight
        errors.append(abs(flight.start + at_depth(flight, 0.0)[0] - due))
    assert np.median(errors) < 0.15
