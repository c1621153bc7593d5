from functools import partial
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.testing import grades

from ..recording import expect_no_memory
from ..strategies import ENDS, inner_rates, seeds
from .training import expect_replay, schedule

TRAINERS = ("train_sarsa", "train_q_learning", "train_expected_sarsa", "train_mc_control")


def step_sizes(exercise, *alphas):
    return (None, *alphas) if exercise == "train_mc_control" else alphas


@grades(*TRAINERS, weight=2)
@settings(max_examples=14)
@given(
    shape=st.sampled_from(["2, 2", "3, 2", "1, 1", "2, 3"]),
    n_episodes=st.integers(1, 6),
    alpha=inner_rates,
    gamma=inner_rates,
    run=seeds,
)
def test_updates(student, solution, exercise, seed, shape, n_episodes, alpha, gamma, run):
    """Q and the returns follow from the steps taken"""
    env, epsilon = f"RandomMDP({shape}, ending=0.3)", schedule(0.6, 0.0, 1.0)
    for step_size in step_sizes(exercise, alpha):
        expect_replay(student, solution, exercise, env, n_episodes, step_size, gamma, epsilon, seed + run)


@grades(*TRAINERS)
def test_edges(student, solution, exercise, seed):
    """Rates of 0 or 1, tiny and large rewards, and falls that do not end the episode"""
    changing = schedule(0.7, 0.0)
    for run, (alpha, gamma) in enumerate(product(step_sizes(exercise, *ENDS), ENDS)):
        expect_replay(student, solution, exercise, "RandomMDP(2, 3, ending=0.3)", 6, alpha, gamma, changing, seed + run)
    for rewards in ("low=-1e-4, high=1e-4", "low=-3e6, high=-1e6"):
        expect_replay(student, solution, exercise, f"RandomMDP(3, 3, 0.2, {rewards})", 12, 0.3, 0.9, changing, seed)
    # Values on the cliff run into near ties, where the actions' probabilities are the student's to choose.
    expect_replay(student, solution, exercise, "Cliff(2, 3)", 6, 0.3, 0.9, schedule(0.9), seed, actions=False)


@grades(*TRAINERS, slow=True)
@pytest.mark.parametrize(
    "env, n_episodes, epsilons",
    [
        *((f"RandomMDP(2, 2, ending=0, time_limit={limit})", 1, (0.5,)) for limit in (4, 7, 10)),
        ("FreshStates(2, 2 * {n}, 3, ending=0.15, time_limit=2)", 100, (0.8, 0.8, 0.0)),
    ],
)
def test_truncation(student, solution, exercise, seed, env, n_episodes, epsilons):
    """Truncation ends an episode, but is not termination"""
    expect_replay(student, solution, exercise, env, n_episodes, 0.25, 0.9, schedule(*epsilons), seed)


@grades("train_sarsa", slow=True)
def test_target_action_is_taken(student, solution, exercise, seed):
    """The action in the target is the one taken next"""
    env = "FreshStates(2, 3 * {n}, 3, ending=0.1, time_limit=6)"
    expect_replay(student, solution, exercise, env, 25, 0.25, 0.9, schedule(0.8), seed)


@grades(*TRAINERS, weight=2, slow=True)
@pytest.mark.parametrize(
    "env, n_episodes, epsilons",
    [
        # Every visit makes an action look worse, so untried ones tie for best.
        ("RandomMDP(40, 4, ending=0.06, low=-2, high=-1)", 14, (0.0,)),
        ("RandomMDP(8, 3, ending=0.3)", 260, (0.7, 0.0, 0.25, 1.0, 0.7)),
    ],
)
def test_behaviour(student, solution, exercise, seed, env, n_episodes, epsilons):
    """Actions are epsilon-greedy on the current Q, with each episode's epsilon and ties shared"""
    alpha = step_sizes(exercise, 0.1)[0]
    n_episodes = student[exercise].past_any_cap(n_episodes, most=200)  # a floor of 0.01 on epsilon shows rarely
    expect_replay(student, solution, exercise, env, n_episodes, alpha, 0.8, schedule(*epsilons), seed)


@grades(*TRAINERS, slow=True)
def test_long_and_seeded(student, solution, exercise, seed):
    """Long runs are played to the end, and equal seeds give equal results"""
    expect_no_memory(student[exercise], "RandomMDP(12, 4, ending=0.2)", seed, 10, 0.5, 0.9, schedule(0.5))
    alpha, epsilon, length = step_sizes(exercise, 0.01)[0], schedule(0.5), student[exercise].past_any_cap(260)
    replay = partial(expect_replay, student, solution, exercise, seed=seed, actions=False)
    replay("RandomMDP(1, 1, ending=1)", length + 20, alpha, 0.9, epsilon)
    replay(f"Corridor({length})", 1, 0.5, 0.999, epsilon)
    if exercise == "train_mc_control":  # two-digit states and actions, for a home-made key of the pair
        replay("RandomMDP(12, 12, ending=0, time_limit=25)", 24, alpha, 0.9, schedule(1.0))
