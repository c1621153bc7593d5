import numpy as np
import pytest

from rlgrade.rl import expect_seeded_draws, same_draws
from rlgrade.rl.strategies import KINDS
from rlgrade.testing import expect_draws, grades

from ..epsilon_greedy import EXPLORING, TIED


@grades("epsilon_greedy_arm", weight=2, slow=True)
@pytest.mark.parametrize("means, epsilon", EXPLORING)
def test_exploration(student, solution, seed, means, epsilon):
    """With one best arm, it explores at the right rate and over all arms"""
    same_draws(student.epsilon_greedy_arm, solution.epsilon_greedy_arm, np.array(means), epsilon, seed=seed, n=850)


@grades("epsilon_greedy_arm", slow=True)
@pytest.mark.parametrize("means, epsilon", TIED)
def test_ties(student, solution, seed, means, epsilon):
    """Tied best arms are equally likely"""
    same_draws(student.epsilon_greedy_arm, solution.epsilon_greedy_arm, np.array(means), epsilon, seed=seed, n=850)


@grades("epsilon_greedy_arm")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("codes", [[1, 0, 2], [2, 1, 0, 3], [4, 8]])
def test_greedy(student, solution, seed, kind, codes):
    """With epsilon 0 it draws evenly from the best arms, among means of any size"""
    means = KINDS[kind](np.array(codes))
    same_draws(student.epsilon_greedy_arm, solution.epsilon_greedy_arm, means, 0.0, seed=seed, n=24)


@grades("epsilon_greedy_arm", weight=0.5, diagnose=False)
def test_is_seeded(student, seed):
    """All its randomness comes from rng"""
    # Both a tie and exploration, as either may use the wrong generator.
    expect_seeded_draws(student.epsilon_greedy_arm, np.array([1.0, 0.0, 1.0]), 0.5, seed=seed)


def expect_thompson(student, solution, successes, failures, seed, n):
    args = (np.array(successes), np.array(failures))
    expect_draws(student.thompson_arm, args, dict(enumerate(solution.thompson_chances(*args))), seed, n)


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
    """An arm with one pull or none is chosen as often as its posterior says"""
    # Against an arm whose value is all but known, the other's chance is one tail of its posterior.
    expect_thompson(student, solution, successes, failures, seed, 500)


@grades("thompson_arm", weight=0.5, diagnose=False)
@pytest.mark.parametrize("counts", [[1, 0, 2], [0, 0]])
def test_thompson_is_seeded(student, seed, counts):
    """All its randomness comes from rng"""
    expect_seeded_draws(student.thompson_arm, np.array(counts), np.array(counts), seed=seed)
