"""Public tests of homework 5. Run `rlgrade check`, or `pytest` in this folder.

These are a few worked examples. The hidden tests, which set your grade, go further: they try every rule
in the docstrings on many more inputs. `student.f(...)` calls your `f`, and `Live("...")` is an argument
that is built from that expression.
"""

import numpy as np

from rlgrade.testing import Live, expect_close, expect_draws, expect_repeatable, grades, seeded_rng, unpack

SURE_THINGS = Live("Recorder(BernoulliBandit([0.0, 1.0]), seed=0)")  # arm 0 never pays, and arm 1 always does
GREEDY = "That is the arm with the best mean. The less an arm was pulled, the larger its bonus."


def estimates_after(student, counts, means, arm, reward):
    changed = student.update_estimates.outcome(counts, means, arm, reward, may_change=True).changed
    return changed.get(0, counts), changed.get(1, means)


@grades("update_estimates")
def test_third_pull(student):
    """The count goes up, then the mean moves"""
    counts, means = estimates_after(student, np.array([2, 5]), np.array([2.0, 1.0]), 0, 8.0)
    expect_close(counts, [3, 5], "`counts`", hints={"Add 1 to counts[arm], in place.": [2, 5]})
    hints = {"Count this pull before you divide.": [5, 1], "Change means[arm] in place.": [2, 1]}
    expect_close(means, [4, 1], "`means`", hints=hints)


@grades("update_estimates")
def test_first_pull(student):
    """The first reward becomes the mean"""
    counts, means = estimates_after(student, np.array([3, 0]), np.array([1.0, 0.0]), 1, -2.5)
    expect_close(counts, [3, 1], "`counts`")
    expect_close(means, [1, -2.5], "`means`")


@grades("epsilon_greedy_arm")
def test_exploring(student):
    """It explores with probability epsilon, and draws with rng"""
    means = np.array([0.1, 0.7, 0.4])
    expect_draws(student.epsilon_greedy_arm, [means, 0.3], {0: 0.1, 1: 0.8, 2: 0.1}, seed=0, n=200)
    expect_repeatable(lambda: student.epsilon_greedy_arm.repeat(40, means, 0.9, seeded_rng(0)))


@grades("epsilon_greedy_arm")
def test_breaking_ties(student):
    """Tied best arms are equally likely"""
    expect_draws(student.epsilon_greedy_arm, [np.array([0.5, 0.1, 0.5]), 0.0], {0: 0.5, 2: 0.5}, seed=0, n=100)


@grades("ucb1_arm")
def test_ucb1_new_arm(student):
    """An arm not yet pulled comes first"""
    hints = {"Pull any arm whose count is 0 before you compare bounds.": 0}
    expect_close(student.ucb1_arm(np.array([1, 0]), np.array([50.0, 0.0]), 1.0), 1, hints=hints)


@grades("ucb1_arm")
def test_ucb1_bonus(student):
    """The bonus makes up for a small gap, and not for a large one"""
    counts = np.array([9, 1])  # at c = 1 the bonuses are 0.51 and 1.52
    expect_close(student.ucb1_arm(counts, np.array([0.9, 0.0]), 1.0), 1, hints={GREEDY: 0})
    hints = {"Your bonus is too large. It is c * sqrt(ln(t) / counts), with c outside the root.": 1}
    expect_close(student.ucb1_arm(counts, np.array([1.1, 0.0]), 1.0), 0, hints=hints)
    expect_close(student.ucb1_arm(counts, np.array([0.6, 0.0]), 0.5), 0, hints=hints)


@grades("confidence_bound_arm")
def test_bound_new_arm(student):
    """An arm not yet pulled comes first"""
    hints = {"Pull any arm whose count is 0 before you compare bounds.": 0}
    expect_close(student.confidence_bound_arm(np.array([1, 0]), np.array([50.0, 0.0]), 1.0, 0.95), 1, hints=hints)


@grades("confidence_bound_arm")
def test_bound_width(student):
    """The bound is z standard errors above the mean"""
    counts = np.array([16, 4])  # at sigma = 2 and 95% the bonuses are 0.82 and 1.64
    hints = {"Your bonus is too small. It is z * sigma / sqrt(counts).": 0}
    expect_close(student.confidence_bound_arm(counts, np.array([0.75, 0.0]), 2.0, 0.95), 1, hints=hints)
    hints = {"Your bonus is too large. The bound is one-sided, so z is 1.645 at 0.95, not 1.96.": 1}
    expect_close(student.confidence_bound_arm(counts, np.array([0.9, 0.0]), 2.0, 0.95), 0, hints=hints)


@grades("thompson_arm")
def test_posterior_draws(student):
    """After one success against one failure, the better arm wins 5 draws in 6"""
    expect_draws(student.thompson_arm, [np.array([1, 0]), np.array([0, 1])], {0: 5 / 6, 1: 1 / 6}, seed=0, n=200)


@grades("thompson_arm")
def test_prior_draws(student):
    """With no pulls the arms are equally likely, and are drawn with rng"""
    none = np.array([0, 0])
    expect_draws(student.thompson_arm, [none, none], {0: 0.5, 1: 0.5}, seed=0, n=100)
    expect_repeatable(lambda: student.thompson_arm.repeat(40, none, none, seeded_rng(0)))


@grades("cumulative_regret")
def test_running_sum(student):
    """The gaps add up"""
    hints = {
        "Those are the gaps of single pulls. Return their running sum.": [0.5, 0, 0.75],
        "The sign is flipped: the gap is the best mean minus the chosen one.": [-0.5, -0.5, -1.25],
    }
    got = student.cumulative_regret(np.array([1.0, 0.5, 0.25]), np.array([1, 0, 2]))
    expect_close(got, [0.5, 0.5, 1.25], hints=hints)


@grades("cumulative_regret")
def test_best_arm_never_pulled(student):
    """The best arm counts even if it was never pulled"""
    hints = {"Compare with the best of all arms, not the best of those pulled.": [0, 0]}
    expect_close(student.cumulative_regret(np.array([0.25, 1.0]), np.array([0, 0])), [0.75, 1.5], hints=hints)


@grades("run_bandit")
def test_taking_turns(student):
    """choose sees the counts grow"""
    choose = Live("lambda counts, means: int(counts.argmin())")
    arms, rewards = unpack(student.run_bandit(SURE_THINGS, choose, 3), "arms", "rewards")
    expect_close(arms, [0, 1, 0], "`arms`", hints={"Update the estimates after every pull.": [0, 0, 0]})
    expect_close(rewards, [0, 1, 0], "`rewards`")


@grades("run_bandit")
def test_learning_the_means(student):
    """choose sees the means change"""
    choose = Live("lambda counts, means: int(means.argmax() if counts.all() else counts.argmin())")
    arms, _ = unpack(student.run_bandit(SURE_THINGS, choose, 4), "arms", "rewards")
    expect_close(arms, [0, 1, 1, 1], "`arms`", hints={"Update the pulled arm's mean with its reward.": [0, 1, 0, 0]})
