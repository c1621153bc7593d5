"""REINFORCE's theta, held to what the reference makes of the very steps that the loop took."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.envs import RandomMDP, Scripted
from rlgrade.rl.strategies import inner_rates, scripted_envs
from rlgrade.testing import grades

from ..strategies import ENDS
from .loops import (
    OTHER_FEATURES,
    OTHER_REWARDS,
    OVERLAPPING,
    REVISITS,
    SHORTEST_RUNS,
    VECTOR_TASK,
    expect_same,
    truncated_episodes,
)


def expect_theta(student, solution, *args, seed):
    expect_same("theta", student, solution, "train_reinforce", *args, seed=seed)


@grades("train_reinforce", weight=2)
@pytest.mark.parametrize("gamma", [1.0, 0.75])
@pytest.mark.parametrize("env", SHORTEST_RUNS)
def test_first_updates(student, solution, seed, env, gamma):
    """In the first short episodes, theta follows from the steps taken"""
    expect_theta(student, solution, env, *OVERLAPPING, len(env.episodes), 0.25, gamma, seed=seed)


@grades("train_reinforce", weight=2)
@settings(max_examples=12)
@given(env=scripted_envs(), alpha=st.sampled_from([0.25, 0.1, 0.03]), gamma=inner_rates)
@example(env=REVISITS, alpha=0.1, gamma=0.75)
def test_updates(student, solution, seed, env, alpha, gamma):
    """Over several episodes that terminate, theta follows from the steps taken"""
    expect_theta(student, solution, env, *OVERLAPPING, len(env.episodes) + 1, alpha, gamma, seed=seed)


@grades("train_reinforce")
@pytest.mark.parametrize("ending", ["truncated", "both"])
@pytest.mark.parametrize("n_episodes", [1, 3])
def test_truncation(student, solution, seed, ending, n_episodes):
    """A truncated episode counts with the rewards seen"""
    expect_theta(student, solution, truncated_episodes(ending), *OVERLAPPING, n_episodes, 0.25, 0.75, seed=seed)


@grades("train_reinforce", weight=0.5)
@pytest.mark.parametrize("alpha", ENDS)
@pytest.mark.parametrize("gamma", ENDS)
def test_rates_at_their_ends(student, solution, seed, alpha, gamma):
    """theta is right with rates of 0 or 1"""
    env = Scripted(3, 2, [([0, 1, 0, 2], [0.5, -1, 1.25], "terminated")])
    expect_theta(student, solution, env, *OVERLAPPING, 2, alpha, gamma, seed=seed)


@grades("train_reinforce", weight=0.5)
@pytest.mark.parametrize("task", [*((REVISITS, *features) for features in OTHER_FEATURES), VECTOR_TASK])
def test_other_features(student, solution, seed, task):
    """theta is right with other numbers of features, and with observations that are vectors"""
    expect_theta(student, solution, *task, 3, 0.05, 0.9, seed=seed)


@grades("train_reinforce", weight=0.5)
@pytest.mark.parametrize("env, alpha", OTHER_REWARDS)
def test_other_rewards(student, solution, seed, env, alpha):
    """theta is right with integer, zero, tiny and large rewards"""
    expect_theta(student, solution, env, *OVERLAPPING, 2, alpha, 0.9, seed=seed)


@grades("train_reinforce", weight=0.5, slow=True)
@pytest.mark.parametrize(
    "env, n_episodes", [(RandomMDP(3, 3, ending=0.8), 120), (RandomMDP(3, 3, ending=0, time_limit=120), 1)]
)
def test_many_steps(student, solution, seed, env, n_episodes):
    """theta is right after over a hundred episodes, or steps in one"""
    expect_theta(student, solution, env, *OVERLAPPING, n_episodes, 0.01, 0.99, seed=seed)
