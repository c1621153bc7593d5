"""The course's own environments are proper gymnasium environments, and follow the rules that they state."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rlgrade import envs

TWO_WAYS = {0: {0: [(0.25, 0, 1.0, False), (0.75, 1, 2.0, True)]}, 1: {0: [(1.0, 1, 0.0, True)]}}
ARGUMENTS = {
    "BernoulliBandit": ([0.2, 0.7],),
    "GaussianBandit": ([-1.0, 3.0], 2.0),
    "Corridor": (3,),
    "TableEnv": (TWO_WAYS,),
    "NoisyObservations": ((2, 3), "uint8", 0.2),
    "RandomMDP": (3, 2, 0.2),
    "Scripted": (2, 2, [([0, 1, 0], [1.0, 2.0], "terminated")]),
}
DRAWS = 10_000


def draw_rewards(env, action):
    env.reset(seed=0)
    rewards = []
    for _ in range(DRAWS):
        env.reset()
        rewards.append(env.step(action)[1])
    return np.array(rewards)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", sorted(set(envs.__all__) - {"Chooser", "Recorder", "Spy"}))
def test_every_exported_environment_passes_check_env(name):
    check_env(getattr(envs, name)(*ARGUMENTS.get(name, ())), skip_render_check=True)


@pytest.mark.filterwarnings("error", "ignore:.*different from the unwrapped version")
def test_a_recorded_environment_passes_check_env():
    check_env(envs.Recorder(envs.RandomMDP(3, 2, 0.2), seed=0), skip_render_check=True)


def test_the_default_cliff_is_gymnasiums():
    real = gym.make("CliffWalking-v1").unwrapped
    assert envs.Cliff().P == real.P
    assert envs.Cliff().reset()[0] == real.reset()[0]


def test_a_cliff_can_change_its_size_and_the_meaning_of_its_actions():
    env = envs.Cliff(3, 4, "LDRU")
    assert env.reset()[0] == 8
    steps = [env.step(action)[:3] for action in (2, 3, 2, 2, 2, 1)]
    assert steps == [(8, -100, False), (4, -1, False), (5, -1, False), (6, -1, False), (7, -1, False), (11, -1, True)]


def test_a_corridor_ends_after_its_length():
    env = envs.Corridor(2)
    env.reset()
    assert [env.step(0)[:4] for _ in range(2)] == [(1, -1.0, False, False), (2, -1.0, True, False)]


@pytest.mark.parametrize(
    ("env", "action", "mean", "deviation"),
    [
        (envs.TableEnv(TWO_WAYS), 0, 1.75, np.sqrt(0.25 * 0.75)),
        (envs.BernoulliBandit([0.2, 0.7]), 1, 0.7, np.sqrt(0.7 * 0.3)),
        (envs.GaussianBandit([-1.0, 3.0], 2.0), 0, -1.0, 2.0),
    ],
)
def test_rewards_have_the_stated_distribution(env, action, mean, deviation):
    rewards = draw_rewards(env, action)
    assert rewards.mean() == pytest.approx(mean, abs=5 * deviation / np.sqrt(DRAWS))
    assert rewards.std() == pytest.approx(deviation, rel=0.05)


@pytest.mark.parametrize("bandit", [envs.BernoulliBandit, envs.GaussianBandit])
def test_a_bandit_has_one_state_and_never_ends(bandit):
    env = bandit([0.2, 0.7])
    env.reset(seed=0)
    steps = [env.step(pull % 2) for pull in range(1000)]
    assert {(state, terminated, truncated) for state, _, terminated, truncated, _ in steps} == {(0, False, False)}
