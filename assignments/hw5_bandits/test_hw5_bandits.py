"""Public tests of homework 5. Run `rlgrade check`, or `pytest` in this folder.

The hidden tests, which set your grade, try every rule in the docstrings on many more inputs.
`student.f(...)` calls your `f`, and `solution.f(...)` looks up what a correct one gives for these very arguments.
"""

import numpy as np
import pytest

from rlgrade.envs import GaussianBandit, Recorder, Spy
from rlgrade.rl import expect_seeded_draws, record, same_draws, same_loop
from rlgrade.testing import Failure, Unjudged, expect_draws, grades, mismatch, same_result, same_update

RULES = ("ucb1_arm", "confidence_bound_arm")


@grades("update_estimates", weight=2)
@pytest.mark.parametrize(
    "counts, means, arm, reward",
    [
        ([2, 5], [2.0, 1.0], 0, 8.0),
        ([1, 6, 3], [0.5, -1.25, 4.0], 1, -3.0),
        ([4, 1], [0.75, 1.0], 1, 0.0),
        ([0, 499], [0.0, 0.2], 1, 1.0),
    ],
)
def test_running_mean(student, solution, counts, means, arm, reward):
    """The count and the mean of the pulled arm move, and nothing else"""
    same_update(student.update_estimates, solution.update_estimates, np.array(counts), np.array(means), arm, reward)


@grades("update_estimates")
@pytest.mark.parametrize("counts, means, arm, reward", [([3, 0], [1.0, 0.0], 1, -2.5), ([0, 0], [0.0, 0.0], 0, 4.0)])
def test_first_pull(student, solution, counts, means, arm, reward):
    """An arm's first pull"""
    same_update(student.update_estimates, solution.update_estimates, np.array(counts), np.array(means), arm, reward)


@grades("epsilon_greedy_arm", weight=2)
@pytest.mark.parametrize(
    "means, epsilon", [([0.1, 0.7, 0.4], 0.3), ([-1.0, -5.0, -2.0], 0.8), ([2.0, 4.0], 0.0), ([2.0, 4.0, 1.0], 1.0)]
)
def test_exploring(student, solution, means, epsilon):
    """With one best arm, it explores at the right rate and over all arms"""
    same_draws(student.epsilon_greedy_arm, solution.epsilon_greedy_arm, np.array(means), epsilon, seed=0, n=500)


@grades("epsilon_greedy_arm")
@pytest.mark.parametrize("means", [[0.5, 0.1, 0.5], [0.0, 0.0, 0.0, 0.0], [-3.0, -1.0, -1.0]])
def test_breaking_ties(student, solution, means):
    """Tied best arms are equally likely"""
    same_draws(student.epsilon_greedy_arm, solution.epsilon_greedy_arm, np.array(means), 0.0, seed=0, n=200)


@grades("epsilon_greedy_arm", weight=0.5, diagnose=False)
def test_draws_are_seeded(student):
    """All its randomness comes from rng"""
    expect_seeded_draws(student.epsilon_greedy_arm, np.array([1.0, 0.0, 1.0]), 0.5, seed=0)


def expect_arm(student, solution, exercise, counts, means, scale, confidence):
    """`scale` is c or sigma."""
    parameters = (scale,) if exercise == "ucb1_arm" else (scale, confidence)
    same_result(student[exercise], solution[exercise], np.array(counts), np.array(means, dtype=float), *parameters)


@grades(*RULES)
@pytest.mark.parametrize(
    "counts, means",
    [([1, 0], [50, 0]), ([0, 1], [0, 5]), ([0, 4, 2], [0, 9, 1]), ([3, 2, 0], [0, 7, 0]), ([2, 0, 5], [-4, 0, -1])],
)
def test_untried_arm(student, solution, exercise, counts, means):
    """An arm not yet pulled comes first"""
    expect_arm(student, solution, exercise, counts, means, 1.0, 0.95)


@grades(*RULES)
@pytest.mark.parametrize(
    "counts, means", [([4, 4, 4], [0, 3, 1]), ([5, 2, 9], [-9, -8, -4]), ([7, 30, 2, 11], [1.2, 1.5, 0.3, 1.4])]
)
def test_highest_bound(student, solution, exercise, counts, means):
    """The arm with the highest bound"""
    expect_arm(student, solution, exercise, counts, means, 0.5, 0.9)


@grades(*RULES, weight=2)
@pytest.mark.parametrize(
    "counts, scale, confidence", [([2, 1], 2.0, 0.95), ([16, 4], 3.0, 0.75), ([90, 3], 0.5, 0.99), ([40, 9], 4.0, 0.9)]
)
@pytest.mark.parametrize("gap", [0.02, 0.1, 0.2, 0.3, 0.4, 0.45, 0.55, 0.65, 0.8, 0.9, 1.05, 1.2, 1.5, 1.9, 2.5, 4.0])
def test_size_of_the_bonus(student, solution, exercise, counts, scale, confidence, gap):
    """The bonus makes up for a small gap in the means, and not for a large one"""
    expect_arm(student, solution, exercise, counts, [1 + gap, 1], scale, confidence)


@grades("ucb1_arm", weight=0.5)
@pytest.mark.parametrize("counts, means", [([9, 1], [0.6, 0.5]), ([3, 0], [2.0, 0.0])])
def test_no_bonus(student, solution, counts, means):
    """With c = 0, an untried arm wins, or else the best mean"""
    same_result(student.ucb1_arm, solution.ucb1_arm, np.array(counts), np.array(means), 0.0)


@grades("thompson_arm", weight=2)
@pytest.mark.parametrize(
    "successes, failures",
    [([1, 0], [0, 1]), ([0, 0, 0], [0, 0, 0]), ([6, 2, 30], [3, 2, 20]), ([0, 90], [0, 10]), ([1, 30], [1, 70])],
)
def test_posterior_draws(student, solution, successes, failures):
    """Each arm is chosen as often as its draw is the best"""
    args = (np.array(successes), np.array(failures))
    expect_draws(student.thompson_arm, args, dict(enumerate(solution.thompson_chances(*args))), seed=0, n=500)


@grades("thompson_arm", weight=0.5, diagnose=False)
def test_thompson_is_seeded(student):
    """All its randomness comes from rng"""
    expect_seeded_draws(student.thompson_arm, np.array([1, 0, 2]), np.array([1, 0, 2]), seed=0)


@grades("cumulative_regret")
@pytest.mark.parametrize(
    "true_means, arms",
    [
        ([1.0, 0.5, 0.25], [1, 0, 2]),
        ([0.25, 2.0], [0, 0]),
        ([-3.0, -1.0, -1.7], [2, 1, 1, 0]),
        ([0.123, 0.4, 0.9, 0.6], [3, 0, 2, 2, 1]),
    ],
)
def test_running_sum(student, solution, true_means, arms):
    """The running sum of gaps to the best arm"""
    same_result(student.cumulative_regret, solution.cumulative_regret, np.array(true_means), np.array(arms))


BANDIT = GaussianBandit([1.5, 0.0, -2.25], sigma=0.0)  # each arm always pays its mean


def in_no_order(t, counts, means):
    """`t` counts the earlier calls."""
    return [2, 0, 2, 1, 1, 2, 0][t % 7]


@grades("run_bandit", weight=2)
@pytest.mark.parametrize("horizon", [2, 7])
def test_pulls(student, solution, horizon):
    """It makes the pulls that choose asks for, and returns their arms and rewards"""
    same_result(student.run_bandit, solution.run_bandit, Recorder(BANDIT, seed=0), Spy(in_no_order), horizon)


@grades("run_bandit", weight=2)
@pytest.mark.parametrize("horizon", [2, 7])
def test_estimates(student, solution, horizon):
    """For each pull, choose is asked once, with the counts and means so far"""
    try:
        same_loop(student.run_bandit, solution.run_bandit, BANDIT, Spy(in_no_order), horizon, only="callbacks", draws=0)
    except Failure as failure:
        if failure.symptom == "episode-count":
            raise Unjudged("It reset the environment between pulls.", "spare-reset") from None
        raise


@grades("run_bandit", weight=0.5, diagnose=False)
def test_counts_are_integers(student):
    """The counts that choose gets are integers"""
    (calls,) = record(student.run_bandit, BANDIT, Spy(in_no_order), 5).callbacks
    if not calls:
        raise Unjudged("It never called choose.")
    counts, means = (np.asarray(argument) for argument in calls[0])
    if counts.dtype.kind == "f" and means.dtype.kind == "f":
        raise mismatch("The counts that it gives to choose are floats.", str(counts.dtype), "int64", "float-counts")


@grades("run_bandit", weight=0.5, diagnose=False)
def test_reset(student):
    """It resets the environment once, without a seed"""
    run = record(student.run_bandit, BANDIT, Spy(in_no_order), 4)
    if not run.episodes:
        raise Failure("It made no pull.")
    if any(seed is not None for seed in run.resets):
        raise Failure("It passed a seed of its own to env.reset, but the environment arrives seeded.", "reseeds")
    if len(run.resets) > 1:
        raise mismatch("It reset the environment too often.", len(run.resets), 1, "spare-reset")
