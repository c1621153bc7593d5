"""The actor's theta and the critic's w, held to what the reference makes of the very steps that the loop took."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.envs import RandomMDP, Scripted
from rlgrade.rl.strategies import inner_rates, scripted_envs
from rlgrade.testing import grades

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

both_weights = pytest.mark.parametrize("name", ["w", "theta"])
step_sizes = st.sampled_from([0.25, 0.1, 0.03])


def expect_weights(name, student, solution, *args, seed):
    expect_same(name, student, solution, "train_actor_critic", *args, seed=seed)


@grades("train_actor_critic", weight=2)
@settings(max_examples=10)
@given(env=scripted_envs(most_episodes=3), alpha_w=step_sizes, gamma=inner_rates)
@example(env=SHORTEST_RUNS[0], alpha_w=0.4, gamma=0.75)
@example(env=SHORTEST_RUNS[1], alpha_w=0.4, gamma=0.75)
@example(env=SHORTEST_RUNS[2], alpha_w=0.4, gamma=0.75)
@example(env=SHORTEST_RUNS[3], alpha_w=0.4, gamma=1.0)
@example(env=REVISITS, alpha_w=0.4, gamma=0.75)
def test_critic(student, solution, seed, env, alpha_w, gamma):
    """In episodes that terminate, w follows from the steps taken"""
    expect_weights("w", student, solution, env, *OVERLAPPING, len(env.episodes), 0.125, alpha_w, gamma, seed=seed)


@grades("train_actor_critic")
@pytest.mark.parametrize("gamma", [1.0, 0.75])
@pytest.mark.parametrize("env", [*SHORTEST_RUNS, REVISITS])
def test_actor_alone(student, solution, seed, env, gamma):
    """With a critic that stays at zero, theta follows from the steps taken"""
    expect_weights("theta", student, solution, env, *OVERLAPPING, len(env.episodes), 0.25, 0.0, gamma, seed=seed)


@grades("train_actor_critic", weight=2)
@settings(max_examples=10)
@given(env=scripted_envs(most_episodes=3), alpha_theta=step_sizes, gamma=inner_rates)
@example(env=SHORTEST_RUNS[0], alpha_theta=0.25, gamma=1.0)
@example(env=SHORTEST_RUNS[1], alpha_theta=0.25, gamma=0.75)
@example(env=SHORTEST_RUNS[3], alpha_theta=0.25, gamma=1.0)
@example(env=REVISITS, alpha_theta=0.25, gamma=0.75)
def test_actor(student, solution, seed, env, alpha_theta, gamma):
    """With a critic that learns, theta follows from the steps taken"""
    args = (env, *OVERLAPPING, len(env.episodes), alpha_theta, 0.4, gamma)
    expect_weights("theta", student, solution, *args, seed=seed)


@grades("train_actor_critic")
@both_weights
@pytest.mark.parametrize("ending", ["truncated", "both"])
@pytest.mark.parametrize("n_episodes", [1, 3])
def test_truncation(student, solution, seed, name, ending, n_episodes):
    """In episodes that are truncated, the weights follow from the steps taken"""
    args = (truncated_episodes(ending), *OVERLAPPING, n_episodes, 0.25, 0.4, 0.75)
    expect_weights(name, student, solution, *args, seed=seed)


@grades("train_actor_critic", weight=0.5)
@both_weights
@pytest.mark.parametrize("rates", [(0.0, 0.5, 0.5), (0.5, 0.5, 0.0), (1.0, 1.0, 1.0), (1.0, 0.0, 0.0)])
def test_rates_at_their_ends(student, solution, seed, name, rates):
    """The weights are right with rates of 0 or 1"""
    env = Scripted(3, 2, [([0, 1, 0, 2], [0.5, -1, 1.25], "terminated")])
    expect_weights(name, student, solution, env, *OVERLAPPING, 2, *rates, seed=seed)


@grades("train_actor_critic", weight=0.5)
@both_weights
@pytest.mark.parametrize("task", [*((REVISITS, *features) for features in OTHER_FEATURES), VECTOR_TASK])
def test_other_features(student, solution, seed, name, task):
    """The weights are right with other numbers of features, and with observations that are vectors"""
    expect_weights(name, student, solution, *task, 3, 0.05, 0.125, 0.9, seed=seed)


@grades("train_actor_critic", weight=0.5)
@both_weights
@pytest.mark.parametrize("env, alpha_theta", OTHER_REWARDS)
def test_other_rewards(student, solution, seed, name, env, alpha_theta):
    """The weights are right with integer, zero, tiny and large rewards"""
    expect_weights(name, student, solution, env, *OVERLAPPING, 2, alpha_theta, 0.4, 0.9, seed=seed)


@grades("train_actor_critic", weight=0.5, slow=True)
@pytest.mark.parametrize(
    "env, n_episodes", [(RandomMDP(3, 3, ending=0.8), 120), (RandomMDP(3, 3, ending=0, time_limit=120), 1)]
)
def test_many_steps(student, solution, seed, env, n_episodes):
    """theta is right after over a hundred episodes, or steps in one"""
    expect_weights("theta", student, solution, env, *OVERLAPPING, n_episodes, 0.01, 0.05, 0.99, seed=seed)
