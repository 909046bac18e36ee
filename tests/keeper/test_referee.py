import numpy as np
import pytest

import cleansheet as cs
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import POST_RADIUS
from cleansheet.keeper.evaluation import suite
from cleansheet.motion import body
from cleansheet.motion import humanoid as h


def whole(match, shot):
    """Every frame until he is set again."""
    match.shoot(shot)
    frames = [match.step(0.0)]
    while not match.over:
        frames.append(match.step())
    return frames


def kinds(frames):
    return [event.kind for frame in frames for event in frame.events if event.kind != "bounce"]


@pytest.mark.parametrize("ball", [(34, 0.11, 0), (5, -0.001, 9), (1, 0.11, -1.5), (0, 0.11, 300)])
def test_the_ball_can_be_put_anywhere(ball):
    match = cs.Match()
    match.step(0.1)
    match.place_ball(ball)
    frame = match.step(5.0)
    assert frame.ball == pytest.approx((ball[0], RADIUS, ball[2])) and abs(frame.body[h.HIPS, 4]) < 3.7


def test_an_outswinging_corner_is_live_until_it_is_dead():
    match = cs.Match()
    match.shoot(cs.Shot((33.5, 0.11, 0.5), (-26, 9.5, 4), (0, 60, 0)))
    while match.outcome is None:
        frame = match.step(0.1)
    assert match.outcome == "wide" and np.linalg.norm(frame.ball_velocity) < 0.1


@pytest.mark.parametrize("level", ["perfect", "pro", "beginner"])
@pytest.mark.parametrize("shot", [cs.Shot((0, 0.11, 11), (0, 0, -6)), cs.Shot((0.5, 0.11, 6), (0, 0, -2.5))])
def test_a_ball_that_is_rolled_to_him_is_collected_with_one_touch(level, shot):
    match = cs.Match(cs.Keeper(level=level))
    assert kinds(whole(match, shot)) == ["kick", "touch", "catch"] and match.outcome == "caught"


def test_the_outcome_and_the_events_agree_for_balls_off_the_post_and_off_him():
    rng, keeper, late = np.random.default_rng(0), cs.Keeper(level="amateur"), 0
    for seed in range(400):
        x, y = (rng.uniform(3.5, 3.8), rng.uniform(0.2, 2.5)) if seed % 2 else rng.uniform((-1, 0.11), (1, 1))
        match = cs.Match(keeper, seed=seed)
        match.shoot(cs.Shot.at(x, y, speed=rng.uniform(20, 32), origin=(rng.uniform(-15, 15), 0, 9)))
        events = match.step(30.0).events
        goals = [event.time for event in events if event.kind == "goal"]
        hits = [event.time for event in events if event.kind in ("touch", "woodwork")]
        assert len(goals) == (match.outcome == "goal")
        late += bool(goals and hits and goals[0] > hits[0] + 0.3)
    assert late >= 3, "Some must roll in long after the hit, and count."


def through_the_net(bodies, shape, goal):
    """The deepest that a capsule ever reaches through a side net from the side where his hips are."""
    ends, post = body.all_capsules(bodies, shape.joints, shape.ends), goal.frame[1, 0, 0]
    inside = np.where(np.abs(bodies[:, h.HIPS, 4]) < post, 1.0, -1.0)[:, None, None]
    behind = (ends[..., 2] < -POST_RADIUS - 0.1) & (bodies[:, h.HIPS, 6] < 0.0)[:, None, None]
    return (inside * (np.abs(ends[..., 0]) - post))[behind].max(initial=-1.0)


def test_the_net_is_solid_for_him_and_he_walks_out():
    keeper, rng, went_in = cs.Keeper(), np.random.default_rng(1), 0
    shots = [cs.Shot.at(-3.74, 2.47, origin=(-24, 0, 20.8), speed=35)] + [
        cs.Shot.at(x, y, origin=(across, 0, out), speed=speed)
        for x, y, across, out, speed in rng.uniform(
            (-4.2, 0.2, -25, 6, 26), (-3.0, 2.6, -12, 22, 35), (140, 5)
        )
    ]
    for shot in shots:
        match = cs.Match(keeper, seed=32)
        bodies = np.array([frame.body for frame in whole(match, shot)])
        went_in += bodies[:, h.HIPS, 6].min() < -0.2
        assert through_the_net(bodies, keeper.build.shape, match.goal) < 0.0
        assert bodies[-1, h.HIPS, 6] > 0.0 and match.time < 20.0
    assert went_in >= 5


@pytest.mark.parametrize("engine", ["warp", "physics"])
def test_a_caught_ball_does_not_jump_but_rolls_into_his_hands(engine):
    keeper, furthest = cs.Keeper(engine=engine, level="pro"), []
    for seed, attempt in enumerate(suite()[3 :: 3 if engine == "warp" else 4]):
        match, slips = cs.Match(keeper, seed=seed), []
        touch = match._state.contact
        match.shoot(attempt.shot, run_up=0.0)
        while match.time < 1.5:
            frame = match.step(match.engine.tick)
            if touch.held and not slips:
                np.testing.assert_allclose(
                    frame.ball, touch.grasp.centre, atol=1e-9
                )  # Where the palm has it.
            if touch.held:
                pockets = [body.point(frame.body, h.HAND[i], tuple(keeper.build.pockets[i])) for i in (0, 1)]
                slips.append(np.linalg.norm(frame.ball - np.mean(pockets, axis=0)))
                assert frame.held == (slips[-1] < 0.001)
        if slips:
            furthest.append(slips[0])
            assert np.abs(np.diff(slips)).max() < 0.021 and slips[-1] < 1e-9
    assert len(furthest) >= 5 and max(furthest) > 0.021


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cs.Match(goal=(3, 2)), r"such as Goal\(3, 2\)"),
        (lambda: cs.Match("pro"), r'such as Keeper\(level="pro"\)'),
        (lambda: cs.record(cs.Keeper(), cs.Shot.at(1, 1)), r"record\(Match\(keeper\), shot\)"),
        (lambda: cs.Match().place_ball(None), "three numbers"),
    ],
)
def test_a_wrong_argument_is_told_what_to_be(call, words):
    with pytest.raises(cs.InputError, match=words):
        call()
