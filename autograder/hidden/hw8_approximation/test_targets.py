"""DQN's and Double DQN's targets. Square batches have checks of their own, as a wrong axis raises no error there."""

import numpy as np
import pytest
from hypothesis import given, settings

from rlgrade.rl.strategies import inner_rates, seeds
from rlgrade.testing import as_numbers, expect_close, grades, same_result

BOTH = ("dqn_targets", "double_dqn_targets")


def batch(seed, n, n_actions, ends):
    """`(rewards, online, target, terminated)`. No two values are equal, and the networks disagree where they can."""
    rng = np.random.default_rng(seed)
    online, target = (rng.permutation(2 * n * n_actions).reshape(2, n, n_actions) - n * n_actions + 0.5) / 2
    for row in np.flatnonzero(online.argmax(axis=1) == target.argmax(axis=1)):
        target[row] = np.roll(target[row], 1)
    return rng.choice([1.0, -2.0, 3.5, 0.5, -0.75, 40.0], n), online, target, np.isin(np.arange(n), ends)


def expect_same(student, solution, exercise, rewards, online, target, terminated, gamma):
    tables = [target] if exercise == "dqn_targets" else [online, target]
    same_result(student[exercise], solution[exercise], rewards, *tables, terminated, gamma)


@grades(*BOTH, weight=2)
@settings(max_examples=3)
@pytest.mark.parametrize("n, n_actions", [(2, 3), (3, 2), (5, 4), (32, 2)])
@given(seed_of_batch=seeds, gamma=inner_rates)
def test_no_terminal_step(student, solution, exercise, n, n_actions, seed_of_batch, gamma):
    """With no terminated transition, each target bootstraps from its own row"""
    expect_same(student, solution, exercise, *batch(seed_of_batch, n, n_actions, []), gamma)


@grades(*BOTH, weight=1.5)
@settings(max_examples=3)
@pytest.mark.parametrize("n, n_actions, ends", [(3, 2, [1]), (2, 3, [0]), (4, 3, [0, 3]), (2, 3, [0, 1])])
@given(seed_of_batch=seeds, gamma=inner_rates)
def test_terminal_steps(student, solution, exercise, n, n_actions, ends, seed_of_batch, gamma):
    """A terminated transition's target is its reward"""
    expect_same(student, solution, exercise, *batch(seed_of_batch, n, n_actions, ends), gamma)


@grades(*BOTH)
@settings(max_examples=4)
@pytest.mark.parametrize("n, ends", [(2, []), (3, []), (3, [1]), (4, [0])])
@given(seed_of_batch=seeds, gamma=inner_rates)
def test_square_batch(student, solution, exercise, n, ends, seed_of_batch, gamma):
    """With as many transitions as actions"""
    expect_same(student, solution, exercise, *batch(seed_of_batch, n, n, ends), gamma)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("n, n_actions, ends", [(1, 3, []), (1, 2, [0]), (3, 1, [1]), (1, 1, [])])
def test_size_one(student, solution, exercise, seed, n, n_actions, ends):
    """With one transition, or one action"""
    expect_same(student, solution, exercise, *batch(seed, n, n_actions, ends), 0.75)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("scale, level", [(1, -10), (1e3, 0), (1e11, -1e13), (1e-4, 1)])
def test_other_values(student, solution, exercise, seed, scale, level):
    """Values that are all negative, large or close together"""
    rewards, online, target, terminated = batch(seed, 4, 3, [2])
    expect_same(student, solution, exercise, rewards, level + scale * online, level + scale * target, terminated, 0.75)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("gamma", [0.0, 1.0])
def test_gamma_at_its_ends(student, solution, exercise, seed, gamma):
    """Gamma of 0 or 1"""
    expect_same(student, solution, exercise, *batch(seed, 3, 2, [2]), gamma)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("reward_type, value_type", [(int, float), (int, int), (float, int)])
def test_integer_arrays(student, solution, exercise, reward_type, value_type):
    """Integer arrays"""
    rewards, terminated = np.array([1.5, -2.5, 3.5]).astype(reward_type), np.array([False, False, True])
    online, target = np.array([[[1, 4], [7, 2], [0, 3]], [[5.5, 3.5], [-2.5, 9.5], [8.5, 6.5]]]).astype(value_type)
    expect_same(student, solution, exercise, rewards, online, target, terminated, 0.75)


@grades("dqn_targets", weight=0.5)
def test_tied_values(student, solution):
    """Tied best values count once"""
    q_next = np.array([[3.0, 3.0, 1.0], [-2.0, -2.0, -2.0]])
    same_result(student.dqn_targets, solution.dqn_targets, np.array([1.0, 2.0]), q_next, np.zeros(2, dtype=bool), 0.75)


@grades("double_dqn_targets")
@pytest.mark.parametrize("online", [[[3.0, 1.0, 3.0], [1.0, 2.0, 2.0]], [[0.0, 0.0, 0.0], [-1.0, -1.0, -4.0]]])
def test_tied_actions(student, solution, online):
    """Where actions tie, one of the best is valued"""
    rewards, online, rest = np.array([1.0, -2.0]), np.array(online), (np.zeros(2, dtype=bool), 0.75)
    target = np.array([[2.0, 16.0, 5.0], [9.0, 1.5, -4.0]])
    got = student.double_dqn_targets(rewards, online, target, *rest)
    expected = solution.double_dqn_targets(rewards, online, target, *rest)
    numbers = as_numbers(got, np.shape(expected))
    for favourite in np.eye(3):
        other = solution.double_dqn_targets(rewards, online + 1e-3 * favourite, target, *rest)
        expected = np.where(np.isclose(numbers, other, rtol=1e-6), other, expected)
    expect_close(got, expected)
