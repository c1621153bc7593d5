"""One episode's REINFORCE gradient."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, indices, inner_rates, moderate_kinds
from rlgrade.testing import grades, same_result

from .overflow import same_without_overflow

THETA = np.array([[1.0, -0.5], [0.25, 0.5], [-0.5, 0.0]])
X = np.array([[1.0, 0.5], [-1.0, 2.0], [0.5, 0.0], [0.25, -1.5]])
ACTIONS = np.array([2, 0, 1, 0])
REWARDS = np.array([1.0, -2.0, 4.5, 3.0])
BASELINE = np.array([2.0, 0.5, -1.0, 7.0])


def first_steps(n_steps):
    """`(theta, X, actions, rewards, baseline)`"""
    return THETA, X[:n_steps], ACTIONS[:n_steps], REWARDS[:n_steps], BASELINE[:n_steps]


# At a uniform policy, with one feature for each step, each column of the gradient shows one step's weight.
COLUMN_FOR_EACH_STEP = np.zeros((2, 3)), np.eye(3), np.array([0, 1, 1]), REWARDS[:3], BASELINE[:3]
ALL_SIZES_EQUAL = THETA[:2], X[:2], np.array([1, 0]), REWARDS[:2], BASELINE[:2]


@st.composite
def episodes(draw):
    n_actions, n_features, n_steps = (draw(st.sampled_from(each)) for each in ([2, 3, 4], [2, 1, 3, 5], [2, 3, 4, 7]))

    def numbers(*shape):
        return draw(arrays(shape, moderate_kinds))

    theta, features = numbers(n_actions, n_features) / 8, numbers(n_steps, n_features) / 2
    return theta, features, draw(indices((n_steps,), n_actions)), numbers(n_steps), numbers(n_steps)


def expect_gradient(student, solution, *args):
    same_result(student.reinforce_gradient, solution.reinforce_gradient, *args)


@grades("reinforce_gradient", weight=2)
@pytest.mark.parametrize(
    "episode", [first_steps(1), first_steps(2), first_steps(4), COLUMN_FOR_EACH_STEP, ALL_SIZES_EQUAL]
)
def test_undiscounted(student, solution, episode):
    """With gamma = 1 and a zero baseline, each score is weighted by the rewards from its step on"""
    *steps, baseline = episode
    expect_gradient(student, solution, *steps, np.zeros(len(baseline)), 1.0)


@grades("reinforce_gradient", weight=2)
@settings(max_examples=12)
@given(episode=episodes(), gamma=inner_rates)
@example(episode=first_steps(1), gamma=0.75)
@example(episode=first_steps(2), gamma=0.75)
@example(episode=COLUMN_FOR_EACH_STEP, gamma=0.25)
def test_discounted(student, solution, episode, gamma):
    """With a zero baseline, each score is weighted by gamma^t G_t"""
    *steps, baseline = episode
    expect_gradient(student, solution, *steps, np.zeros(len(baseline)), gamma)


@grades("reinforce_gradient", weight=2)
@settings(max_examples=12)
@given(episode=episodes(), gamma=inner_rates)
@example(episode=first_steps(1), gamma=1.0)
@example(episode=first_steps(3), gamma=1.0)
@example(episode=first_steps(4), gamma=0.75)
@example(episode=COLUMN_FOR_EACH_STEP, gamma=0.25)
@example(episode=ALL_SIZES_EQUAL, gamma=0.75)
def test_baseline(student, solution, episode, gamma):
    """With a baseline, each score is weighted by gamma^t (G_t - baseline[t])"""
    expect_gradient(student, solution, *episode, gamma)


@grades("reinforce_gradient", weight=0.5)
@pytest.mark.parametrize("episode", [first_steps(1), first_steps(3), COLUMN_FOR_EACH_STEP])
def test_gamma_zero(student, solution, episode):
    """With gamma = 0, only the first step counts"""
    expect_gradient(student, solution, *episode, 0.0)


@grades("reinforce_gradient", weight=0.5)
@pytest.mark.parametrize(
    "rewards, baseline",
    [
        ([1, -2, 5], [0.5, 0.25, -1.5]),
        ([1, -2, 5], [3, 0, -1]),
        ([1.5, -2.25, 5.0], [3, 0, -1]),
        ([0.0, 0.0, 0.0], [0.5, 0.25, -1.5]),
        ([3e5, -1e5, 2e5], [1e5, 0.0, -4e5]),
        ([3e-6, -1e-6, 2e-6], [1e-6, 0.0, -4e-6]),
    ],
)
def test_other_rewards(student, solution, rewards, baseline):
    """Rewards and baselines that are integers, zero, large or tiny"""
    expect_gradient(student, solution, THETA, X[:3], ACTIONS[:3], np.array(rewards), np.array(baseline), 0.75)


@grades("reinforce_gradient", weight=0.5)
@pytest.mark.parametrize(
    "theta, features, actions",
    [(THETA[:, :1], X[:, :1], ACTIONS), (THETA[:1], X, np.zeros(4, dtype=int)), (THETA, X[[0, 1, 0, 0]], ACTIONS // 2)],
)
def test_sizes_and_repeats(student, solution, theta, features, actions):
    """A single feature, a single action, and steps that repeat"""
    expect_gradient(student, solution, theta, features, actions, REWARDS, BASELINE, 0.75)


@grades("reinforce_gradient", weight=0.5)
@pytest.mark.parametrize("offset", [1000.0, -5000.0])
def test_large_preferences(student, solution, offset):
    """Very large preferences, which differ widely from step to step"""
    _theta, *steps = first_steps(3)
    same_without_overflow(student.reinforce_gradient, solution.reinforce_gradient, THETA + offset, *steps, 0.75)


@grades("reinforce_gradient", weight=0.5)
@pytest.mark.parametrize("n_steps, gamma", [(1100, 0.9995), (170, 0.01)])
def test_long_episode(student, solution, n_steps, gamma):
    """A long episode"""
    t = np.arange(n_steps)
    expect_gradient(student, solution, THETA, X[t % 4], t % 3, REWARDS[t % 4], BASELINE[t % 3], gamma)
