import numpy as np
import pytest

from cleansheet import InputError

gymnasium = pytest.importorskip("gymnasium")
checker = pytest.importorskip("gymnasium.utils.env_checker")
ID = "cleansheet.keeper.gym:cleansheet/Joints-v0"


def episode(env, policy, seed):
    env.reset(seed=seed)
    rewards, ended = [], False
    while not ended:
        _, reward, terminated, truncated, info = env.step(policy())
        rewards.append(reward)
        ended = terminated or truncated
    return rewards, info | {"terminated": terminated, "truncated": truncated}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", ["save", "imitate"])
def test_it_passes_gymnasiums_checker(task):
    checker.check_env(gymnasium.make(ID, task=task).unwrapped)


def test_the_baseline_saves_what_a_limp_agent_lets_in():
    env = gymnasium.make(ID).unwrapped
    for seed in range(3):
        assert sum(episode(env, env.baseline, seed)[0]) == 1.0
    assert sum(episode(env, lambda: np.zeros(32), 0)[0]) == 0.0


def test_the_baseline_imitates_and_a_flailing_agent_is_stopped_early():
    env = gymnasium.make(ID, task="imitate").unwrapped
    env.action_space.seed(0)
    rewards, info = episode(env, env.baseline, 2)
    assert min(rewards) > 0.99 and info["truncated"] and not info["lost"] and not info["terminated"]
    flailing, info = episode(env, env.action_space.sample, 2)
    assert len(flailing) < len(rewards) and info["lost"] and info["terminated"] and not info["truncated"]


def test_misuse():
    with pytest.raises(InputError, match="no task"):
        gymnasium.make(ID, task="dance")
    env = gymnasium.make(ID).unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.zeros(32))
    env.reset(seed=0)
    with pytest.raises(InputError, match="32 numbers"):
        env.step(np.full(32, np.nan))


def test_it_draws_the_step_that_it_is_at():
    env = gymnasium.make(ID, task="imitate", render_mode="rgb_array")
    env.reset(seed=2)
    first = env.render()
    episode(env, env.unwrapped.baseline, 2)
    assert (first.shape, first.dtype) == ((360, 640, 3), np.uint8)
    assert (env.render() != first).any()
