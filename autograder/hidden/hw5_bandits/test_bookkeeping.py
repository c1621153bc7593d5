import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import indices, numbers, rows
from rlgrade.testing import grades, same_result, same_update


@st.composite
def estimates(draw, pulls):
    """`(counts, means, arm)`, where the arm has been pulled one of `pulls` times."""
    means = draw(rows())
    counts, arm = draw(indices(means.shape, below=5)), draw(st.integers(0, len(means) - 1))
    counts[arm] = draw(st.sampled_from(pulls))
    return counts, np.where(counts > 0, means, 0.0), arm


@grades("update_estimates", weight=2)
@settings(max_examples=60)
@given(state=estimates([1, 2, 3, 9, 150, 10**6]), reward=numbers)
@example(state=(np.array([2, 5]), np.array([2.0, 1.0]), 0), reward=8.0)
@example(state=(np.array([0, 4, 1]), np.array([0.0, -1.5, 3.0]), 1), reward=0.0)
@example(state=(np.array([3, 1]), np.array([0.5, 0.0]), 1), reward=-1)
@example(state=(np.array([2, 2]), np.array([1.0, 2.5]), 1), reward=2.5)
@example(state=(np.array([1]), np.array([1000.0]), 0), reward=1000.001)
@example(state=(np.array([10**6, 1]), np.array([0.5, 1.0]), 0), reward=-100.0)
def test_running_mean(student, solution, state, reward):
    """The count and the mean of the pulled arm move, and nothing else"""
    same_update(student.update_estimates, solution.update_estimates, *state, reward)


@grades("update_estimates")
@settings(max_examples=18)
@given(state=estimates([0]), reward=numbers)
@example(state=(np.array([3, 0]), np.array([1.0, 0.0]), 1), reward=-2.5)
@example(state=(np.array([0, 0]), np.array([0.0, 0.0]), 0), reward=0.0)
def test_first_pull(student, solution, state, reward):
    """An arm's first pull"""
    same_update(student.update_estimates, solution.update_estimates, *state, reward)


@st.composite
def pulls(draw):
    """`(true_means, arms)`"""
    true_means = draw(rows())
    return true_means, draw(indices((draw(st.integers(1, 8)),), below=len(true_means)))


@grades("cumulative_regret", weight=3)
@settings(max_examples=60)
@given(history=pulls())
@example(history=(np.array([1.0, 0.5, 0.25]), np.array([1, 0, 2])))
@example(history=(np.array([0.25, 2.0]), np.array([0, 0])))
@example(history=(np.array([-3.0, -1.0, -1.7]), np.array([2, 1, 1, 0])))
@example(history=(np.array([0.1, 0.7]), np.array([0])))
@example(history=(np.array([2e-5, 1e-5]), np.array([1, 0, 1])))
def test_regret(student, solution, history):
    """The running sum of gaps to the best arm"""
    same_result(student.cumulative_regret, solution.cumulative_regret, *history)


@grades("cumulative_regret")
@pytest.mark.parametrize(
    "true_means, arms",
    [([1, 4, 2], [0, 2, 1, 0]), ([-2, -5], [1, 1]), ([0.1, 0.9, 0.5], np.arange(1500) % 3)],
)
def test_other_histories(student, solution, true_means, arms):
    """Means that are integers, and long runs"""
    same_result(student.cumulative_regret, solution.cumulative_regret, np.array(true_means), np.array(arms))
