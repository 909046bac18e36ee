import math

import numpy as np
import pytest
from keeper.own_ball import FAR_END, RADIUS, at_far_end, play

import cleansheet as cs
from cleansheet.motion import humanoid as h

SPOT = (0.0, RADIUS, 11.0)
RNG = np.random.default_rng(5)
SHOTS = [
    ((x, RADIUS, z), (across, up, 0.0), z / pace)
    for x, z, across, up, pace in RNG.uniform((-10, 10, -3.4, 0.15, 15), (10, 26, 3.4, 2.25, 27), (200, 5))
]


@pytest.fixture(scope="module")
def pro():
    return cs.Keeper(level="pro")


@pytest.fixture(scope="module")
def rate_in_a_match(pro):
    saved = 0
    for seed, (origin, target, flight) in enumerate(SHOTS):
        match = cs.Match(pro, seed=seed)
        match.shoot(cs.Shot.at(*target[:2], time=flight, origin=origin))
        while match.outcome is None:
            match.step(0.5)
        saved += match.outcome != "goal"
    return saved / len(SHOTS)


def hips(frame):
    return frame.body[h.HIPS, 4:]


def wait(live, seconds, ball, **others):
    return [live.step(1 / 30, ball, **others) for _ in range(round(30 * seconds))]


@pytest.mark.parametrize("steps", [(1 / 30,), (1 / 60,), (1 / 144,), (0.004, 0.05, 0.017, 0.0, 0.029)])
def test_with_a_ball_that_has_no_drag_he_saves_as_in_a_match(pro, rate_in_a_match, steps):
    goals = sum(
        play(cs.LiveKeeper(pro, seed=seed, **FAR_END), *map(at_far_end, shot[:2]), shot[2], steps).goal
        for seed, shot in enumerate(SHOTS)
    )
    assert 0.6 < rate_in_a_match < 0.85
    assert 1.0 - goals / len(SHOTS) == pytest.approx(rate_in_a_match, abs=0.05)


@pytest.mark.parametrize("engine", ["warp", "physics"])
def test_a_goal_anywhere_is_the_same_goal(engine):
    keeper, heading, at = cs.Keeper(engine=engine), 2.1, np.array([-30.0, 4.0, 17.0])
    sine, cosine = math.sin(heading), math.cos(heading)
    turn = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
    home, away = cs.LiveKeeper(keeper), cs.LiveKeeper(keeper, at=at, facing=3 * turn[:, 2])
    here = play(home, SPOT, (1.2, 1.0, 0.0), 1.1, (1 / 60,))
    there = play(away, at + turn @ SPOT, at + turn @ (1.2, 1.0, 0.0), 1.1, (1 / 60,), ground=4.0)
    assert here.frames[-1].held and there.frames[-1].held
    for near, far in list(zip(here.frames, there.frames, strict=True))[:80]:
        np.testing.assert_allclose(
            at + near.pose.world_positions() @ turn.T, far.pose.world_positions(), atol=2e-3
        )
        np.testing.assert_allclose(at + turn @ near.ball, far.ball, atol=2e-3)
        np.testing.assert_allclose(turn @ near.ball_velocity, far.ball_velocity, atol=0.05)
    assert [event.kind for event in there.events] == ["touch", "catch"]
    np.testing.assert_allclose(at + turn @ here.events[0].position, there.events[0].position, atol=2e-3)


def test_the_ball_is_the_games_own_until_he_touches_it():
    live, ball, velocity = cs.LiveKeeper(**FAR_END), (40.123, 0.7, -3.3), (19.0, 0.3, 1.7)
    frame = live.step(1 / 60, ball, velocity)
    assert (tuple(frame.ball), tuple(frame.ball_velocity), frame.events) == (ball, velocity, ())
    assert live.step(0.1, (42.123, 0.7, -3.2)).ball_velocity == pytest.approx((20.0, 0.0, 1.0))


def test_a_ball_cannot_pass_through_him_between_two_frames():
    live = cs.LiveKeeper(cs.Keeper(level="beginner"))
    chest = live.step(0.0, SPOT).body[h.CHEST, 4:]
    live.step(1 / 30, np.add(chest, (0, 0, 1.0)))
    frame = live.step(0.05, chest - (0, 0, 1.0))
    assert frame.events[0].kind == "touch" and frame.ball[2] > chest[2] and frame.ball_velocity[2] > 0.0


def test_a_ball_that_is_teleported_past_him_does_not_touch_him():
    live = cs.LiveKeeper()
    wait(live, 0.2, (0.0, 1.2, 11.0))
    frame = live.step(1 / 60, (0.0, 1.2, -1.5))
    assert frame.events == () and frame.ball[2] == -1.5


def test_he_keeps_the_ball_until_the_game_puts_it_somewhere_else():
    live = cs.LiveKeeper()
    frame = play(live, SPOT, (0.3, 1.2, 0.0), 1.0, (1 / 60,), until=12.0).frames[-1]
    assert frame.held and math.dist(frame.ball, frame.body[h.HAND[0], 4:]) < 0.2
    frame = live.step(1 / 60, (0.0, RADIUS, 52.5), (0, 0, 0))
    assert not frame.held and frame.ball[2] == 52.5
    assert play(live, (0.0, RADIUS, 16.0), (-1.5, 0.8, 0.0), 1.2, (1 / 60,)).frames[-1].held


@pytest.mark.parametrize(
    "ball", [(0, 0.11, -1.5), (40, 0.11, 60), (0, -3, 5), (2, 30, -20), (3.72, 1, -0.06)]
)
def test_he_stays_by_his_goal_wherever_the_ball_is(pro, ball):
    frames = wait(cs.LiveKeeper(pro), 6.0, ball)
    x, y, z = hips(frames[-1])
    assert abs(x) < 4.6 and y > 0.7 and -0.3 < z < max(2.5, 0.25 * ball[2])
    assert not any(frame.held for frame in frames)


def test_below_perfect_the_velocity_that_he_is_given_tells_him_nothing(pro):
    def bodies(lie):
        live, shot = cs.LiveKeeper(pro, seed=3), np.array([2.0, 5.0, -18.0])
        path = [(0, RADIUS, 20) + shot * t + (0, -4.9 * t * t, 0) for t in np.arange(0, 0.9, 1 / 60)]
        return np.array([live.step(1 / 60, ball, lie * shot).body for ball in path])

    honest = bodies(1.0)
    assert np.array_equal(honest, bodies(-1.0)) and np.ptp(honest[:, h.HIPS, 4]) > 0.3


def test_go_stay_and_play():
    live, ball = cs.LiveKeeper(**FAR_END), (30.0, RADIUS, 0.0)
    usual = hips(wait(live, 1.0, ball)[-1])
    live.order("go", to=(47.0, 0.0, 2.0))
    assert hips(wait(live, 5.0, ball)[-1])[::2] == pytest.approx((47.0, 2.0), abs=0.2)
    live.order("stay")
    assert hips(wait(live, 5.0, ball)[-1])[::2] == pytest.approx((52.5, 0.0), abs=0.2)
    live.order("play")
    assert hips(wait(live, 3.0, ball)[-1]) == pytest.approx(usual, abs=0.05) and usual[0] < 51.8


def test_for_a_futsal_penalty_he_is_on_his_line_and_guesses(pro):
    goal, ball, sides = cs.Goal(3.0, 2.0, penalty_spot=6.0), (0.0, RADIUS, 6.0), []
    for seed in range(8):
        live = cs.LiveKeeper(pro, goal=goal, seed=seed)
        assert hips(wait(live, 0.5, (0.0, RADIUS, 11.0))[-1])[2] > 0.3
        live.order("penalty", after=2.0)
        assert abs(hips(wait(live, 1.7, ball)[-1])[2]) < 0.15
        sides.append(hips(wait(live, 0.8, ball)[-1])[0])
        assert abs(hips(wait(live, 7.0, ball)[-1])[0]) < 0.1, "The kick never came, and he is back."
    assert min(sides) < -0.3 and max(sides) > 0.3


@pytest.mark.parametrize("engine", ["warp", "physics"])
def test_told_to_dive_he_goes_there_at_once_whatever_the_ball_does(engine):
    match = cs.Match(cs.Keeper(engine=engine))
    match.shoot(cs.Shot.at(2.5, 1.0))
    match.order("dive", to=(-2.4, 0.6, 0.0))
    frames = [match.step() for _ in range(75)]
    assert match.decision.side == -1 and match.decision.start < 0.1 and match.outcome == "goal"
    assert min(math.dist(frame.body[h.HAND[1], 4:6], (-2.4, 0.6)) for frame in frames) < 0.35


def test_in_a_dive_that_was_ordered_his_hands_still_adjust():
    match = cs.Match()
    match.shoot(cs.Shot.at(2.6, 1.15, time=0.9))
    match.order("dive", to=(2.5, 1.3, 0.0))
    match.step(1.5)
    assert match.contact_time and match.step().held


def test_an_order_that_he_cannot_obey_says_so_and_changes_nothing():
    live = cs.LiveKeeper()
    live.order("dive", to=(2.0, 0.5, 0.0))
    wait(live, 0.5, SPOT)
    before = live.snapshot()
    for order, given, words in [
        ("dive", {"to": (-2, 1, 0)}, "not on his feet"),
        ("go", {"to": (0, 0, -5)}, "off the pitch"),
        ("go", {}, "needs to="),
        ("stay", {"to": (0, 0, 1)}, "takes no"),
        ("penalty", {"after": -1}, "after must be"),
        ("dance", {}, "no order 'dance'"),
    ]:
        with pytest.raises(cs.InputError, match=words):
            live.order(order, **given)
    assert live.snapshot() == before


@pytest.mark.parametrize(
    ("others", "fetches"),
    [
        ({}, True),
        ({"players": [cs.Player((20, 0, 30))]}, True),
        ({"players": [cs.Player((0.5, 0, 4.5), opponent=False)]}, False),
        ({"players": [cs.Player((0.5, 0, 9.0), has_ball=True)]}, False),
        ({"may_handle": False}, False),
    ],
)
def test_he_fetches_a_loose_ball_only_if_it_is_his_to_pick_up(others, fetches):
    match = cs.Match()
    match.shoot(cs.Shot((0.5, 0.11, 6.0), (0.0, 0.0, -2.5)))
    assert any(match.step(0.1, **others).held for _ in range(80)) == fetches


def test_a_ball_that_was_put_down_near_him_is_left_for_its_taker(pro):
    frames = wait(cs.LiveKeeper(pro), 5.0, (1.0, RADIUS, 5.5))
    assert np.ptp([hips(frame) for frame in frames], axis=0).max() < 0.2


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cs.LiveKeeper("pro"), "must be a Keeper"),
        (lambda: cs.LiveKeeper(facing=(0, 0, 0)), "along the ground"),
        (lambda: cs.LiveKeeper(facing=(0, 1, 0)), "Y is up"),
        (lambda: cs.LiveKeeper(at=(52.5, 0)), "three numbers"),
        (lambda: cs.LiveKeeper().step(1 / 60, None), "three numbers"),
        (lambda: cs.LiveKeeper().step(1 / 60, (1e30, 0, 0)), "Give metres"),
        (lambda: cs.LiveKeeper().step(1 / 60, SPOT, players=[(1, 0, 2)]), "such as Player"),
        (lambda: cs.Goal(penalty_spot=0), "penalty spot"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(cs.InputError, match=words):
        call()
