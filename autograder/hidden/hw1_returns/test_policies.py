import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import Live, expect_close, grades, same_result

from ..sampling import same_distribution, same_draws_for_equal_seeds
from ..strategies import fill_probabilities, policies, rngs, seeds, sizes


@st.composite
def action_lists(draw):
    n_actions = draw(sizes)
    return draw(rngs).integers(draw(st.integers(1, n_actions)), size=draw(sizes)), n_actions


@grades("deterministic_policy")
@given(choices=action_lists())
@example(choices=(Live("np.arange(300)[::-1].copy()"), 301))
def test_one_hot_rows(student, solution, choices):
    """Each row puts probability 1 on its action"""
    same_result(student.deterministic_policy, solution.deterministic_policy, *choices)


@grades("sample_action")
@settings(max_examples=25)
@given(policy=policies(), pick=seeds)
def test_any_policy(student, solution, seed, policy, pick):
    """Draws come from the row of the given state"""
    same_distribution(student.sample_action, solution.sample_action, policy, pick % len(policy), seed=seed + pick, n=20)


@grades("sample_action", weight=2)
@pytest.mark.parametrize(
    "row", [[0.7, 0.2, 0.1], [0.0041, 0.0, 0.0045, 0.9914], [0.45, 0.55], [0.1] * 6 + [0.0, 0.3, 0.05, 0.05]]
)
def test_action_frequencies(student, solution, seed, row):
    """Each action comes up as often as its probability says"""
    policy = np.array([row[::-1], row])
    same_distribution(student.sample_action, solution.sample_action, policy, 1, seed=seed, n=1000)


@grades("sample_action")
def test_sampling_is_seeded(student, seed):
    """Draws vary, and equal seeds repeat them"""
    policy = np.array([[0.5, 0.25, 0.25], [1 / 3, 1 / 3, 1 / 3]])
    for state in (0, 1):
        same_draws_for_equal_seeds(student.sample_action, policy, state, seed=seed)


@st.composite
def trajectories(draw, lengths):
    """Mostly ones that can happen, as a single impossible step hides every other factor."""
    rng, n_states, n_actions = draw(rngs), draw(st.integers(1, 4)), draw(st.integers(1, 3))
    P, policy = fill_probabilities(rng, (n_states, n_actions, n_states)), fill_probabilities(rng, (n_states, n_actions))
    states, actions = [rng.integers(n_states)], []
    for _ in range(draw(lengths)):
        actions.append(rng.choice(n_actions, p=policy[states[-1]]))
        states.append(rng.choice(n_states, p=P[states[-1], actions[-1]]))
    if actions and rng.random() < 0.3:
        actions[rng.integers(len(actions))], states[-1] = rng.integers(n_actions), rng.integers(n_states)
    return P, policy, np.array(states), np.array(actions, dtype=int)


def expect_same_probability(student, solution, trajectory):
    expect_close(student.trajectory_probability(*trajectory), solution.trajectory_probability(*trajectory), atol=0)


@grades("trajectory_probability", weight=2)
@settings(max_examples=70)
@given(trajectory=trajectories(st.integers(1, 5)))
def test_short_trajectories(student, solution, trajectory):
    """Each step multiplies in the policy and the transition"""
    expect_same_probability(student, solution, trajectory)


@grades("trajectory_probability")
@settings(max_examples=25)
@given(trajectory=trajectories(st.sampled_from([0, 15, 40, 120])))
@example(trajectory=(np.full((2, 1, 2), 0.5), np.ones((2, 1)), np.array([1]), np.array([], dtype=int)))
@example(trajectory=(np.full((2, 1, 2), 0.5), np.ones((2, 1)), np.ones(151, dtype=int), np.zeros(150, dtype=int)))
def test_empty_and_long_trajectories(student, solution, trajectory):
    """Empty trajectories, and long ones with tiny probabilities"""
    expect_same_probability(student, solution, trajectory)
