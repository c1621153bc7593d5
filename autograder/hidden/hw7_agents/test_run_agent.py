"""The loop, run with an agent and a `choose` that note what they are given."""

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import example, given, settings

from rlgrade.envs import Chooser, RandomMDP, Recorder, Scripted, TableEnv
from rlgrade.envs.spy_agent import SpyAgent
from rlgrade.rl import record, same_loop
from rlgrade.rl.strategies import scripted_envs
from rlgrade.testing import Failure, expect_repeatable, grades, mismatch

from ..strategies import LONG_RUN

EPISODES = [([0, 1, 1, 2, 0], [1.5, -100, 4, 0.25], "terminated"), ([2, 0, 1], [-3, 2.5], "terminated")]


def ending_in(ending):
    return Scripted(3, 3, [(states, rewards, ending) for states, rewards, _ in EPISODES], bonus=0.5)


def expect_same(only, student, solution, env, n_episodes, seed):
    args = (env, SpyAgent(env.n_actions), n_episodes, Chooser(env.n_actions, seed))
    same_loop(student.run_agent, solution.run_agent, *args, only=only)


@grades("run_agent", weight=3)
@settings(max_examples=8)
@given(env=scripted_envs(most_episodes=3, most_steps=4))
@example(env=ending_in("terminated"))
@example(env=Scripted(1, 1, [([0, 0], [3], "terminated")]))
def test_updates(student, solution, seed, env):
    """In episodes that terminate, the agent is told of each step"""
    expect_same("callbacks", student, solution, env, len(env.episodes), seed)


@grades("run_agent", weight=1.5)
@pytest.mark.parametrize("ending", ["truncated", "both"])
@pytest.mark.parametrize("n_episodes", [1, 3])
def test_truncation(student, solution, seed, ending, n_episodes):
    """In episodes that are truncated, the agent is told of each step"""
    expect_same("callbacks", student, solution, ending_in(ending), n_episodes, seed)


@grades("run_agent", weight=2)
@pytest.mark.parametrize("ending", ["terminated", "truncated"])
@pytest.mark.parametrize("n_episodes", [1, 4])
def test_choices(student, solution, seed, ending, n_episodes):
    """Each action comes from one call of choose, on the agent's current row"""
    expect_same("choices", student, solution, ending_in(ending), n_episodes, seed)


@grades("run_agent", weight=2)
@pytest.mark.parametrize("ending", ["terminated", "truncated"])
@pytest.mark.parametrize("n_episodes", [1, 2, 5])
def test_returns(student, solution, seed, ending, n_episodes):
    """It returns each episode's sum of rewards"""
    expect_same("result", student, solution, ending_in(ending), n_episodes, seed)


@grades("run_agent", weight=0.5, diagnose=False)
def test_luck(student, seed):
    """Each episode has luck of its own, and nothing carries over from one call to the next"""

    def steps_and_result():
        run = record(student.run_agent, RandomMDP(3, 2, ending=0.4), SpyAgent(2), 8, Chooser(2, seed))
        run.expect_fresh_seeds()
        if not run.episodes:
            raise Failure("It played no episode.")
        return [run.episodes, run.result]

    expect_repeatable(steps_and_result)


class IdleAgent:
    def values(self, s):
        return np.zeros(1)

    def update(self, s, a, r, s_next, terminated):
        pass


@grades("run_agent", weight=0.5, slow=True, diagnose=False)
def test_long_episode(student):
    """A very long episode is played to its end"""
    env = gym.wrappers.TimeLimit(TableEnv({0: {0: [(1.0, 0, 0.0, False)]}}), LONG_RUN)
    log = student.run_agent.outcome(Recorder(env, 0), IdleAgent(), 1, lambda q: 0).logs[0]
    steps = sum(len(actions) for _, actions in log)
    if steps != LONG_RUN:
        symptom = "episode-cut-short" if 0 < steps < LONG_RUN else None
        raise mismatch("It took the wrong number of steps.", steps, LONG_RUN, symptom)
