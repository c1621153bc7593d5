import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl import expect_seeded_draws, same_draws
from rlgrade.rl.strategies import indices, policies, sizes
from rlgrade.testing import grades, same_result


@st.composite
def action_lists(draw):
    """`(actions, n_actions)`, often with the last actions unused."""
    n_actions = draw(sizes)
    return draw(indices((draw(sizes),), below=draw(st.integers(1, n_actions)))), n_actions


@grades("deterministic_policy", weight=2)
@settings(max_examples=40)
@given(choices=action_lists())
@example(choices=(np.array([1, 2, 0]), 3))
@example(choices=(np.array([2, 2, 1]), 3))  # the same shape again, in case a table is kept between calls
@example(choices=(np.array([1, 0, 0, 1]), 2))
def test_one_hot_rows(student, solution, choices):
    """Each row puts probability 1 on its action"""
    same_result(student.deterministic_policy, solution.deterministic_policy, *choices)


@grades("deterministic_policy")
@pytest.mark.parametrize(
    "actions, n_actions", [([1, 1], 4), ([0, 0], 3), ([2], 3), ([0, 0, 0], 1), ([0], 1), (range(299, -1, -1), 301)]
)
def test_table_sizes(student, solution, actions, n_actions):
    """Tables with unused actions, a single row or column, or hundreds of them"""
    same_result(student.deterministic_policy, solution.deterministic_policy, np.array(actions), n_actions)


@st.composite
def policies_with_a_state(draw):
    policy = draw(policies())
    return policy, draw(st.integers(0, len(policy) - 1))


@grades("sample_action")
@settings(max_examples=22)
@given(situation=policies_with_a_state())
@example(situation=(np.eye(3)[[2, 0, 1]], 0))
@example(situation=(np.eye(3)[[2, 0, 1]], 1))
@example(situation=(np.eye(3)[[2, 0, 1]], 2))
@example(situation=(np.ones((2, 1)), 1))
def test_any_policy(student, solution, seed, situation):
    """Draws come from the row of the given state"""
    same_draws(student.sample_action, solution.sample_action, *situation, seed=seed, n=20)


@grades("sample_action", weight=2)
@pytest.mark.parametrize(
    "row", [[0.7, 0.2, 0.1], [0.0041, 0.0, 0.0045, 0.9914], [0.45, 0.55], [0.1] * 6 + [0.0, 0.3, 0.05, 0.05]]
)
def test_action_frequencies(student, solution, seed, row):
    """Each action comes up as often as its probability says"""
    same_draws(student.sample_action, solution.sample_action, np.array([row[::-1], row]), 1, seed=seed, n=1000)


@grades("sample_action", weight=0.5, diagnose=False)
@pytest.mark.parametrize("state", [0, 1])
def test_sampling_is_seeded(student, seed, state):
    """All its randomness comes from rng"""
    expect_seeded_draws(student.sample_action, np.array([[0.5, 0.25, 0.25], [1 / 3, 1 / 3, 1 / 3]]), state, seed=seed)
