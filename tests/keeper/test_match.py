import numpy as np
import pytest

import cleansheet as cs
from cleansheet.football.ball import RADIUS
from cleansheet.motion import humanoid as h

DRILL = np.random.default_rng(2).uniform((-3.3, 0.15), (3.3, 2.2), (24, 2)).round(2).tolist()


@pytest.fixture(scope="module")
def keeper():
    return cs.Keeper()


def play(match, dt=1 / 60, most=30.0):
    frames, end = [], match.time + most
    while not match.over:
        frames.append(match.step(dt))
        assert match.time < end
    return frames


def kinds(events):
    return [event.kind for event in events]


@pytest.mark.parametrize(("x", "y"), DRILL)
def test_the_drill_is_saved_within_the_quality_bounds(keeper, x, y):
    replay = cs.record(cs.Match(keeper), cs.Shot.at(x, y))
    assert replay.outcome in ("caught", "parried")
    assert replay.quality().failures == ()
    assert 0.95 < replay.contact_time < 1.1


def test_a_caught_ball_stays_between_the_palms_until_he_stands(keeper):
    replay = cs.record(cs.Match(keeper), cs.Shot.at(2.4, 1.1))
    held = replay.held
    assert held[-1] and not held[: round(60 * replay.contact_time)].any()
    positions = replay.clip.world_positions()
    hands = positions[held][:, [replay.clip.skeleton.index(name) for name in ("LeftHand", "RightHand")]]
    assert np.linalg.norm(hands - replay.ball[held, None], axis=-1).max() < 0.17
    assert replay.ball[held, 1].min() >= RADIUS
    hips = positions[:, 0, 1]
    assert hips.min() < 0.3 and hips[-1] > 0.8


def test_nothing_steers_the_ball_before_he_touches_it(keeper):
    shot = cs.Shot.at(-1.7, 0.9)
    saved, missed = (cs.record(cs.Match(one), shot) for one in (keeper, cs.Keeper(offset=4.0)))
    before = int(60 * saved.contact_time)
    np.testing.assert_array_equal(saved.ball[:before], missed.ball[:before])


def test_a_mirrored_shot_gets_the_mirrored_save(keeper):
    left, right = (cs.record(cs.Match(keeper), cs.Shot.at(x, 1.4)) for x in (2.0, -2.0))
    assert left.decision.clip == right.decision.clip
    assert (left.decision.side, right.decision.side) == (1, -1)
    assert left.ball[80] == pytest.approx(right.ball[80] * (-1, 1, 1), abs=0.03)


def test_the_step_size_changes_nothing():
    results = []
    for dt in (1 / 60, 1 / 144, 0.25):
        match = cs.Match(cs.Keeper(level="pro"), seed=4)
        match.shoot(cs.Shot.at(1.0, 0.6, speed=20, origin=(2, 0, 20)))
        events = [event for frame in play(match, dt) for event in frame.events]
        results.append((match.outcome, match.contact_time, events[:3]))
    assert results[0] == results[1] == results[2]


def test_frames_between_ticks_keep_their_bones_and_move_smoothly(keeper):
    match = cs.Match(keeper)
    match.shoot(cs.Shot.at(2.5, 1.5))
    positions = np.array([match.step(1 / 250).pose.world_positions() for _ in range(300)])
    shin = np.linalg.norm(positions[:, h.SHIN[0]] - positions[:, h.FOOT[0]], axis=1)
    assert np.ptp(shin) < 1e-9
    steps = np.linalg.norm(np.diff(positions[:, h.HIPS], axis=0), axis=1)
    assert 0.005 < steps.max() < 5.5 / 250


def test_shot_after_shot_he_returns_to_his_line_without_a_pop(keeper):
    match, frames = cs.Match(keeper), []
    for x, y in ((2.8, 0.5), (-0.3, 1.8), (-2.2, 2.0)):
        match.shoot(cs.Shot.at(x, y))
        frames += play(match)
        assert match.outcome == "caught"
        assert abs(frames[-1].body[h.HIPS, 4]) < 0.05
    joints = np.array([frame.body[:, 4:] for frame in frames])
    assert np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max() < 0.1
    assert {frame.activity for frame in frames} == {"set", "save", "get up", "shuffle"}


def test_the_set_position_is_alive_and_its_feet_are_still(keeper):
    match = cs.Match(keeper)
    joints = np.array([match.step(0.1).body[:, 4:] for _ in range(40)])
    assert np.ptp(joints[:, h.HEAD], axis=0).max() > 0.02
    assert np.ptp(joints[:, list(h.TOE)], axis=0).max() < 1e-3
    assert match.over and match.outcome is None


def test_he_tries_for_a_wide_ball_and_falls_short(keeper):
    replay = cs.record(cs.Match(keeper), cs.Shot.at(4.6, 1.0))
    assert (replay.outcome, replay.contact_time) == ("wide", None)
    assert replay.decision.side == 1 and replay.bodies[:, h.HIPS, 4].max() > 2.0


def test_a_ball_off_the_post_is_woodwork(keeper):
    replay = cs.record(cs.Match(keeper), cs.Shot.at(3.78, 1.0, speed=35))
    assert replay.outcome == "woodwork" and "woodwork" in kinds(replay.events)


def test_a_ball_too_fast_for_him_is_a_goal(keeper):
    replay = cs.record(cs.Match(keeper), cs.Shot.at(3.2, 2.0, speed=32))
    assert replay.outcome == "goal" and replay.ball[-1, 2] < -0.23
    assert replay.decision.side == 1


def test_a_ball_too_fast_to_hold_is_parried_and_rebounds():
    keeper = cs.Keeper(level=cs.Skill(reaction=0, reading=0, hand_error=0, handling=5))
    replay = cs.record(cs.Match(keeper), cs.Shot.at(2.0, 1.0))
    assert replay.outcome == "parried" and not replay.held.any()
    after = round(60 * replay.contact_time) + 3
    velocity = 60 * (replay.ball[after + 1] - replay.ball[after])
    assert velocity[2] > 0.0 and np.linalg.norm(velocity) > 3.0


def test_the_body_blocks():
    keeper = cs.Keeper(level=cs.Skill(reaction=2.0))
    replay = cs.record(cs.Match(keeper), cs.Shot.at(0.0, 1.15, speed=25, origin=(0, 0, 8)))
    assert replay.outcome == "blocked"


def test_offset_hands_save_less(keeper):
    def caught(offset):
        shaky = keeper.replace(offset=offset)
        shots = (cs.record(cs.Match(shaky, seed=n), cs.Shot.at(x, y)) for n, (x, y) in enumerate(DRILL))
        return sum(replay.outcome != "goal" for replay in shots)

    assert caught(0.0) == len(DRILL) > caught(0.6) + 5


def test_the_host_can_deflect_a_shot(keeper):
    match = cs.Match(keeper)
    match.shoot(cs.Shot.at(-2.0, 1.0, speed=18, origin=(0, 0, 20)))
    match.step(0.2)
    match.deflect((2.0, 5.5, -16.0))
    play(match)
    assert match.outcome == "caught" and match.decision.side >= 0


def test_he_takes_position_as_the_host_moves_the_ball(keeper):
    match = cs.Match(keeper)
    match.step(0.1)
    match.place_ball((12.0, 0.0, 12.0))
    x, _, z = match.step(4.0).body[h.HIPS, 4:]
    assert 0.8 < x < 2.5 and z > 0.5


def test_he_follows_a_pass_across_the_box(keeper):
    match = cs.Match(keeper)
    match.shoot(cs.Shot((-10.0, 0.11, 14.0), (14.0, 0.0, -0.5)))
    before, after = match.step(0.0).body[h.HIPS, 4], match.step(2.5).body[h.HIPS, 4]
    assert before < -0.5 and after > 0.3


@pytest.mark.parametrize("goal", [cs.Goal(3.0, 2.0), cs.Goal(4.88, 2.13)])
@pytest.mark.parametrize("y", [0.2, 1.0, 1.8])
def test_he_keeps_clear_of_the_posts_of_a_small_goal(keeper, goal, y):
    replay = cs.record(cs.Match(keeper, goal=goal), cs.Shot.at(goal.width / 2 - 0.2, y))
    assert replay.outcome in ("caught", "parried")
    assert not [fault for fault in replay.quality().anatomy if "frame" in fault]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cs.Keeper(engine="magic"), "no engine 'magic'"),
        (lambda: cs.Keeper(level="legend"), "no level 'legend'"),
        (lambda: cs.Keeper(offset=-1), "offset"),
        (lambda: cs.Keeper(fill=False), "--clips"),
        (lambda: cs.Match(seed=-1), "seed"),
        (lambda: cs.Match().step(float("nan")), "dt must be a number"),
        (lambda: cs.Match().shoot((3, 2)), "Shoot a Shot"),
        (lambda: cs.Skill(reaction=-0.1), "reaction"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(cs.InputError, match=words):
        call()
