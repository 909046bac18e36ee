import math

import numpy as np
import pytest
from keeper.own_ball import FAR_END, at_far_end, moved

import cleansheet as cs
from cleansheet.keeper.replay import Replay
from cleansheet.motion import humanoid as h

GOAL_KICK = (2.0, 0.11, 5.5)


def ready(order, keeper=None, seed=0, goal=None):
    match = cs.Match(keeper, seed=seed, goal=goal)
    if order == "kick":
        match.place_ball(GOAL_KICK)
    else:
        match.shoot(cs.Shot.at(0.1, 1.2, speed=19, origin=(0, 0.11, 18)))
    assert match.step(3.5).held == (order != "kick")
    return match


def sent(match, order, to, seconds=8):
    match.order(order, to=to)
    frames = [match.step() for _ in range(60 * seconds)]
    events = [event for frame in frames for event in frame.events]
    assert events[0].kind == "release" and not any(event.kind == "touch" for event in events)
    return frames, events


def landing(events):
    return next(event.position[::2] for event in events if event.kind == "bounce")


@pytest.mark.parametrize(("order", "distance"), [("throw", 14), ("throw", 35), ("punt", 55), ("kick", 55)])
def test_a_ball_in_the_air_lands_on_its_place(order, distance):
    to = 0.28 * distance, 0.0, 3.0 + 0.96 * distance
    assert math.dist(landing(sent(ready(order), order, to)[1]), to[::2]) < 0.01 * distance


@pytest.mark.parametrize(
    ("order", "to"), [("roll", (-12, 0, 18)), ("roll", (8, 0, 4)), ("kick", (-9, 0, 14))]
)
def test_a_ball_along_the_ground_gets_there_at_an_easy_pace(order, to):
    nearest = min(sent(ready(order), order, to)[0], key=lambda frame: math.dist(frame.ball, to))
    assert math.dist(nearest.ball, to) < 0.3 and 2.0 < np.linalg.norm(nearest.ball_velocity) < 3.0


@pytest.mark.parametrize(
    ("order", "distance", "gain"),
    [("roll", 20, 1.0), ("throw", 25, 1.0), ("punt", 55, 1.3), ("kick", 55, 1.3)],
)
def test_it_leaves_from_his_hand_or_boot_and_at_its_speed(order, distance, gain):
    match = ready(order)
    frames, (release, *_) = sent(match, order, (0, 0, distance), 5)
    at = round((release.time - frames[0].time) * 60)
    path = [frame.body[h.HAND[1] if gain == 1.0 else h.TOE[1], 4:] for frame in frames[at - 1 : at + 2]]
    assert math.dist(path[1], release.position) < 0.25
    assert gain * 30 * math.dist(path[0], path[2]) == pytest.approx(release.speed, rel=0.15)
    assert not frames[at + 1].held and frames[at].held == (order != "kick")
    assert not Replay.of(match, frames, undecided=True).quality().failures


def test_a_place_beyond_him_gets_his_best_and_a_warning():
    with pytest.warns(cs.InputWarning, match="beyond him"):
        x, z = landing(sent(ready("throw"), "throw", (0, 0, 70))[1])
    assert abs(x) < 1.0 and 35.0 < z < 45.0


def test_a_weaker_keeper_scatters_more():
    def scatter(level):
        keeper = cs.Keeper(level=level)
        lands = [landing(sent(ready("kick", keeper, seed), "kick", (0, 0, 35), 6)[1]) for seed in range(5)]
        return np.linalg.norm(np.subtract(lands, (0, 35)), axis=1).mean()

    assert 0.3 < scatter("pro") < 0.5 * scatter("beginner")


def test_he_never_gives_it_up_unasked_nor_carries_it_out_of_his_area():
    match = ready("roll", goal=cs.Goal(area=8))
    match.order("go", to=(0, 0, 30))
    frame = match.step(20.0)
    assert frame.held and 6.0 < frame.ball[2] < 8.0


def test_an_order_that_he_cannot_obey_changes_nothing():
    empty, holding, physics = ready("kick"), ready("roll"), cs.Match(cs.Keeper(engine="thesis"))
    far = cs.Match()
    far.place_ball((0, 0, 60))
    for match, order, to, why in (
        (empty, "throw", (0, 0, 20), "does not have the ball"),
        (holding, "kick", (0, 0, 20), "has the ball in his hands"),
        (holding, "rush", None, "has the ball in his hands"),
        (holding, "punt", (0, 0, -5), "off the pitch"),
        (holding, "roll", None, "needs to="),
        (far, "kick", (0, 0, 20), "more than 40 m"),
        (physics, "rush", None, "Only the warp engine"),
    ):
        before = match.snapshot()
        with pytest.raises(cs.InputError, match=why):
            match.order(order, to=to)
        assert match.snapshot() == before


@pytest.mark.parametrize("dt", [1 / 60, 1 / 144])
def test_he_kicks_a_back_pass_of_a_game_s_own_ball_without_handling_it(dt):
    live = cs.LiveKeeper(cs.Keeper(level="pro"), seed=1, **FAR_END)
    ball, velocity, events = np.array(at_far_end((6.0, 0.11, 22.0))), np.array([5.0, 0.0, -1.0]), []
    for step in range(round(5.0 / dt)):
        if step == round(0.5 / dt):
            live.order("kick", to=at_far_end((-5.0, 0.0, 45.0)))
        if events:
            ball, velocity = moved(ball, velocity, dt)
        else:
            ball, velocity = ball + velocity * dt, velocity * (1.0 - 0.25 * dt)
        frame = live.step(dt, ball, velocity, may_handle=False)
        ball, velocity, events = frame.ball, frame.ball_velocity, events + list(frame.events)
    assert [event.kind for event in events] == ["release"] and velocity[0] < -12.0
