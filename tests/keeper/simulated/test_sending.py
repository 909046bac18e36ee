import math

import numpy as np
import pytest
from keeper.own_ball import FAR_END, at_far_end, moved, play

import cleansheet as cs
from cleansheet.keeper.replay import Replay
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

KEEPER = cs.Keeper(engine="physics")
SHOT = cs.Shot.at(0.1, 1.2, speed=19, origin=(0, 0.11, 18))


@pytest.fixture
def match():
    match = cs.Match(KEEPER)
    match.shoot(SHOT)
    assert match.step(3.5).held
    return match


def sent(match, order, to, seconds=8):
    match.order(order, to=to)
    frames = [match.step() for _ in range(60 * seconds)]
    events = [event for frame in frames for event in frame.events]
    assert events[0].kind == "release" and not any(event.kind == "touch" for event in events)
    assert not Replay.of(match, frames, undecided=True).quality().failures
    assert min(frame.body[h.HIPS, 5] for frame in frames) > 0.5
    return frames, events


@pytest.mark.parametrize("to", [(0, 0.11, 20), (-9, 0.11, 10), (14, 0.11, 3)])
def test_a_throw_lands_near_its_place(match, to):
    assert math.dist(sent(match, "throw", to, 5)[1][1].position, to) < 2.0


@pytest.mark.parametrize("to", [(-10, 0.11, 15), (8, 0.11, 4)])
def test_a_roll_keeps_low_and_gets_there_at_an_easy_pace(match, to):
    frames, (release, *_) = sent(match, "roll", to)
    nearest = min(frames, key=lambda frame: math.dist(frame.ball, to))
    assert math.dist(nearest.ball, to) < 1.0 and 1.5 < np.linalg.norm(nearest.ball_velocity) < 3.5
    assert max(frame.ball[1] for frame in frames if frame.time > release.time) < 0.35


@pytest.mark.parametrize("order", ["roll", "throw"])
def test_the_ball_lies_on_his_palm_and_leaves_at_its_speed(match, order):
    frames, (release, *_) = sent(match, order, (0, 0, 16), 4)
    last = max(index for index, frame in enumerate(frames) if frame.held)
    pocket = tuple(match.engine.asset.header.model.pockets[1])
    palms = np.array([body.point(frame.body, h.HAND[1], pocket) for frame in frames[last - 10 : last + 3]])
    assert np.abs(palms[:10] - [frame.ball for frame in frames[last - 10 : last]]).max() < 0.02
    assert 60 * np.linalg.norm(np.diff(palms[10:], axis=0), axis=1).max() == pytest.approx(
        release.speed, rel=0.12
    )


def test_a_place_beyond_him_gets_his_best_and_a_warning(match):
    with pytest.warns(cs.InputWarning, match="beyond him"):
        x, _, z = sent(match, "throw", (0, 0, 30), 5)[1][1].position
    assert abs(x) < 2.0 and 20.0 < z < 26.0


@pytest.mark.parametrize("after", [0.05, 0.7])
def test_a_ball_that_is_taken_from_him_is_not_thrown_and_he_saves_the_next(match, after):
    match.order("throw", to=(0, 0, 18))
    match.step(after)
    match.place_ball(SHOT.position)
    assert not match.step(5.0).events
    match.shoot(SHOT)
    assert match.step(3.0).held


def test_a_throw_under_way_takes_no_other_order_and_goes_on_the_same_from_a_snapshot(match):
    match.order("throw", to=(0, 0, 18))
    assert match.step(0.7).activity == "send"
    with pytest.raises(cs.InputError, match="already"):
        match.order("roll", to=(5, 0, 10))
    snapshot, first = match.snapshot(), match.step(2.0).ball
    match.restore(snapshot)
    assert first[2] > 5.0 and np.array_equal(match.step(2.0).ball, first)


def test_he_throws_a_game_s_own_ball():
    live, dt = cs.LiveKeeper(KEEPER, **FAR_END), 1 / 90
    frame = play(live, at_far_end((0, 0.11, 18)), at_far_end((0.1, 1.2, 0)), 1.1, [dt], until=2.5).frames[-1]
    to, nearest = at_far_end((4.0, 0.11, 15.0)), math.inf
    live.order("throw", to=to)
    for _ in range(round(5.0 / dt)):
        ball = frame.ball, frame.ball_velocity
        frame = live.step(dt, *(ball if frame.held else moved(*ball, dt)))
        nearest = min(nearest, math.dist(frame.ball[::2], to[::2]))
    assert nearest < 1.5
