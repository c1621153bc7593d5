import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import probabilities
from rlgrade.testing import expect_close, grades

P = np.array([[[0.5, 0.5], [0.9, 0.1]], [[0.2, 0.8], [0.7, 0.3]]])
POLICY = np.array([[0.25, 0.75], [0.4, 0.6]])
P_WITH_A_ZERO = np.array([[[0.5, 0.5], [1.0, 0.0]], [[0.2, 0.8], [0.7, 0.3]]])
POLICY_WITH_A_ZERO = np.array([[0.25, 0.75], [0.0, 1.0]])


def expect_same_probability(student, solution, P, policy, states, actions):
    args = (P, policy, np.array(states), np.array(actions, dtype=int))
    # With no absolute tolerance, as a tiny probability is not 0.
    expect_close(student.trajectory_probability(*args), solution.trajectory_probability(*args), atol=0)


@st.composite
def possible_trajectories(draw):
    """`(P, policy, states, actions)`. A single impossible step would hide every other factor."""
    n_states, n_actions = draw(st.sampled_from([2, 3, 4, 1])), draw(st.sampled_from([2, 3, 1]))
    P, policy = draw(probabilities((n_states, n_actions, n_states))), draw(probabilities((n_states, n_actions)))
    states, actions = [draw(st.integers(0, n_states - 1))], []
    for _ in range(draw(st.integers(1, 5))):
        actions.append(draw(st.sampled_from(np.flatnonzero(policy[states[-1]]).tolist())))
        states.append(draw(st.sampled_from(np.flatnonzero(P[states[-1], actions[-1]]).tolist())))
    return P, policy, states, actions


@grades("trajectory_probability", weight=3)
@settings(max_examples=50)
@given(trajectory=possible_trajectories())
@example(trajectory=(P, POLICY, [0, 1, 0], [1, 0]))
@example(trajectory=(P, POLICY, [1, 1, 0], [0, 0]))
@example(trajectory=(P, POLICY, [1, 0], [1]))
@example(trajectory=(P, POLICY, [0, 0, 0, 1], [1, 1, 1]))
@example(trajectory=(np.array([[[1.0, 1e-20]], [[0.5, 0.5]]]), np.ones((2, 1)), [0, 1], [0]))
def test_short_trajectories(student, solution, trajectory):
    """Each step multiplies in the policy and the transition"""
    expect_same_probability(student, solution, *trajectory)


@grades("trajectory_probability")
@pytest.mark.parametrize(
    "states, actions",
    [
        ([0, 1], [1]),
        ([1, 0], [0]),
        ([0, 0, 1, 0], [0, 1, 1]),
        ([0, 1, 1, 0], [0, 0, 1]),
        ([1, 0, 1], [1, 1]),
        ([1, 0, 1], [1, 0]),
    ],
)
def test_zero_probabilities(student, solution, states, actions):
    """The probability is 0 if a step is impossible, and only then"""
    expect_same_probability(student, solution, P_WITH_A_ZERO, POLICY_WITH_A_ZERO, states, actions)


@grades("trajectory_probability")
@pytest.mark.parametrize("start, length", [(0, 0), (1, 0), (0, 15), (1, 40), (0, 150), (1, 300)])
def test_empty_and_long_trajectories(student, solution, start, length):
    """Trajectories of any length, from no steps to hundreds"""
    states = (start + np.arange(length + 1) // 3) % 2
    expect_same_probability(student, solution, P, POLICY, states, 1 - np.arange(length) % 5 // 3)
