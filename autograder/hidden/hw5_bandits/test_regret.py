"""Regret on arms where uniform play breaks Auer's bound. The handout states the thresholds."""

import math

import numpy as np

from rlgrade.envs import BernoulliBandit, Recorder
from rlgrade.testing import Margin, as_indices, best_of, grades, in_worker, observe, seeded_rng

from ..curves import curve

ARMS = np.array([0.9, 0.4, 0.3, 0.1])
HORIZON = 2000
RUNS = 6
GAPS = ARMS[0] - ARMS[1:]
AUER_BOUND = 8 * math.log(HORIZON) * (1 / GAPS).sum() + (1 + math.pi**2 / 3) * GAPS.sum()


def play(rule, env, horizon, arguments, rng):
    """Runs in the worker, so that the student's run_bandit plays no part."""
    pulls, wins = np.zeros((2, env.action_space.n), dtype=int)
    rates = np.zeros(len(pulls))
    env.reset()
    for _ in range(horizon):
        arm = int(rule(*arguments(pulls, wins, rates, rng)))
        wins[arm] += env.step(arm)[1]
        pulls[arm] += 1
        rates[arm] = wins[arm] / pulls[arm]


def regret_of(student, exercise, method, arguments, seed):
    """The total regret, and the part of it that fell in the second half. Both come from the recorded pulls."""
    true_means = np.random.default_rng(seed).permutation(ARMS)
    env = Recorder(BernoulliBandit(true_means), seed)
    (log,) = in_worker(play, student[exercise], env, HORIZON, arguments, seeded_rng(seed + 1)).logs.values()
    arms = as_indices(log[0][1], (HORIZON,), range(len(ARMS)), "list of pulls")
    regret = np.cumsum(ARMS[0] - true_means[arms])
    observe(student, curve(f"{method} on four Bernoulli arms", "pull", "cumulative regret", regret))
    return regret[-1], regret[-1] - regret[HORIZON // 2 - 1]


@grades("ucb1_arm", slow=True, diagnose=False)
def test_ucb1_regret(student, exercise, seed):
    """Regret stays within Auer's bound and grows logarithmically"""

    def arguments(pulls, wins, rates, rng):
        return pulls, rates, math.sqrt(2)

    def measure(run):
        total, late = regret_of(student, exercise, "UCB1", arguments, RUNS * seed + run)
        return [
            Margin("UCB1's total regret", total, high=round(AUER_BOUND)),
            Margin("UCB1's second-half regret", late, 1, 24),
        ]

    best_of(RUNS, student, measure)


@grades("thompson_arm", slow=True, diagnose=False)
def test_thompson_regret(student, exercise, seed):
    """Regret is small and grows logarithmically"""

    def arguments(pulls, wins, rates, rng):
        return wins, pulls - wins, rng

    def measure(run):
        total, late = regret_of(student, exercise, "Thompson sampling", arguments, RUNS * seed + run)
        return [
            Margin("Thompson's total regret", total, 0.5, 30),
            Margin("Thompson's second-half regret", late, high=6),
        ]

    best_of(RUNS, student, measure)


@grades("epsilon_greedy_arm", slow=True, diagnose=False)
def test_epsilon_greedy_regret(student, exercise, seed):
    """With a constant epsilon, regret grows linearly"""

    def arguments(pulls, wins, rates, rng):
        return rates, 0.1, rng

    def measure(run):
        _, late = regret_of(student, exercise, "Epsilon-greedy", arguments, RUNS * seed + run)
        return [Margin("epsilon-greedy's second-half regret", late, 30, 67)]  # 0.1 * mean gap * 1,000 pulls is 47.5

    best_of(RUNS, student, measure)
