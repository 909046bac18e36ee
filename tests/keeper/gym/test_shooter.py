import numpy as np
import pytest

from cleansheet import InputError, Keeper

gymnasium = pytest.importorskip("gymnasium")
checker = pytest.importorskip("gymnasium.utils.env_checker")
ID = "cleansheet.keeper.gym:cleansheet/Shooter-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suite", ["penalties", "open-play"])
def test_it_passes_gymnasiums_checker(suite):
    checker.check_env(gymnasium.make(ID, suite=suite).unwrapped)


def test_only_a_goal_is_rewarded():
    env = gymnasium.make(ID, keeper=Keeper(), scatter=0.0)
    for action, reward, outcome in (
        ((0.44, -0.25, 1, 0, 0), 1.0, "goal"),
        ((0, -0.1, -0.4, 0, 0), 0.0, "caught"),
        ((1, -0.5, 1, 0, 0), 0.0, "wide"),
    ):
        env.reset(seed=0)
        _, got, terminated, _, info = env.step(np.array(action, np.float32))
        assert (got, terminated, info["outcome"]) == (reward, True, outcome)
        assert env.unwrapped.replay().outcome == outcome


def test_curl_goes_left_and_topspin_dips():
    env, ends = gymnasium.make(ID, scatter=0.0).unwrapped, []
    for spin in ((0, 0), (1, 0), (0, 1)):
        env.reset(seed=0)
        env.step(np.array((1, 0, 1, *spin)))
        ends.append(env.replay().ball[50])
    assert ends[1][0] < ends[0][0] - 0.2 and ends[2][1] < ends[0][1] - 0.2


def test_misuse():
    env = gymnasium.make(ID).unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.zeros(5))
    env.reset()
    with pytest.raises(InputError, match="5 numbers"):
        env.step(np.full(5, np.nan))


def test_it_draws_only_if_asked():
    env = gymnasium.make(ID, render_mode=None)
    env.reset(seed=0)
    assert env.render() is None
    env = gymnasium.make(ID, render_mode="rgb_array")
    env.reset(seed=0)
    waiting = env.render()
    env.step(np.array((0.3, -0.25, 0.3, 0, 0), np.float32))
    assert waiting.shape == (360, 640, 3) and (env.render() != waiting).any()
    with pytest.raises(InputError, match="Use rgb_array"):
        type(env.unwrapped)(render_mode="ansi")
