from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings

from rlgrade.testing import expect_draws, grades

from ..epsilon_greedy import EXPLORING, TIED, expect_epsilon_greedy, expect_seeded
from ..sampling import same_draws_for_equal_seeds
from ..strategies import rows_of_every_kind, seeds


@grades("epsilon_greedy_arm")
@settings(max_examples=5)
@given(rows=rows_of_every_kind, run=seeds)
def test_greedy(student, solution, exercise, seed, rows, run):
    """With epsilon 0 it draws evenly from the best arms"""
    for means in rows:
        expect_epsilon_greedy(student, solution, exercise, means, 0.0, seed + run, n=12)


@grades("epsilon_greedy_arm", weight=3, slow=True)
@pytest.mark.parametrize("means, epsilon", EXPLORING + TIED)
def test_exploration(student, solution, exercise, seed, means, epsilon):
    """It explores at the right rate, and tied best arms are equally likely"""
    expect_epsilon_greedy(student, solution, exercise, means, epsilon, seed, n=850)


@grades("epsilon_greedy_arm")
def test_is_seeded(student, exercise, seed):
    """Draws vary, and equal seeds repeat them"""
    expect_seeded(student, exercise, seed)


class _Posteriors:
    """Stands in for `rng`, to learn which Beta distributions the reference draws from."""

    parameters = None

    def beta(self, a, b):
        self.parameters = tuple(a), tuple(b)
        return np.random.default_rng(0).beta(a, b)


@cache
def chances_of_winning(a, b):
    """For one draw from each Beta(a, b), by the midpoint rule in the angle whose squared sine is the draw."""
    angles = (np.arange(4000) + 0.5) * np.pi / 8000
    logs = np.outer(2 * np.array(a) - 1, np.log(np.sin(angles))) + np.outer(2 * np.array(b) - 1, np.log(np.cos(angles)))
    mass = np.exp(logs - logs.max(axis=1, keepdims=True))
    mass /= mass.sum(axis=1, keepdims=True)
    below = mass.cumsum(axis=1) - mass / 2
    wins = np.array([mass[arm] @ np.delete(below, arm, axis=0).prod(axis=0) for arm in range(len(a))])
    return dict(enumerate(wins / wins.sum()))


def expect_thompson(student, solution, successes, failures, seed, n):
    args, posteriors = (np.array(successes), np.array(failures)), _Posteriors()
    arm = solution.thompson_arm(*args, posteriors)
    chances = chances_of_winning(*posteriors.parameters) if posteriors.parameters else {arm: 1.0}
    expect_draws(student.thompson_arm, args, chances, seed, n)


@grades("thompson_arm", weight=2, slow=True)
@pytest.mark.parametrize(
    "successes, failures, n",
    [
        ([1], [2], 5),
        ([3, 1], [1, 2], 700),
        ([0] * 7, [0] * 7, 400),
        ([2, 10, 40, 1], [1, 6, 30, 4], 700),
        ([500, 5200], [500, 4800], 400),
        ([10**7] * 2, [10**7] * 2, 100),  # posteriors too narrow to be rounded
    ],
)
def test_posterior_draws(student, solution, seed, successes, failures, n):
    """Each arm is chosen as often as its draw is the best"""
    expect_thompson(student, solution, successes, failures, seed, n)


@grades("thompson_arm", slow=True)
@pytest.mark.parametrize(
    "successes, failures", [([0, 900], [0, 100]), ([100, 0], [900, 0]), ([1, 300], [0, 700]), ([700, 0], [300, 1])]
)
def test_prior(student, solution, seed, successes, failures):
    """Arms with few pulls follow the Beta(1, 1) prior"""
    # Against an arm whose value is all but known, the other's chance is one tail of its posterior.
    expect_thompson(student, solution, successes, failures, seed, 500)


@grades("thompson_arm")
def test_thompson_is_seeded(student, seed):
    """Draws vary, and equal seeds repeat them"""
    for successes, failures in (([1, 0, 2], [1, 0, 2]), ([0, 0], [0, 0])):
        same_draws_for_equal_seeds(student.thompson_arm, np.array(successes), np.array(failures), seed=seed)
