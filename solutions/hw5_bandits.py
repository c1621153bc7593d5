"""Homework 5: exploration and regret.

Rules for every function in this file:

- `counts` is an integer array of pulls per arm. `means` is a float64 array of their sample means, which may be
  negative or large; it holds 0.0 for an arm not yet pulled. Both have shape (K,).
- Where several arms are best, any of them is right, except in `epsilon_greedy_arm`. Values that differ by less
  than `numpy.isclose`'s defaults may be treated as tied or not.
- Arguments are passed by position. Only `update_estimates` changes them. Let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
- Take all randomness from `rng`, by any method, so that equal seeds give equal results.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.
"""

from collections.abc import Callable
from statistics import NormalDist

import gymnasium as gym
import numpy as np


# BEGIN SOLUTION NO PROMPT
def _ucb1_bounds(counts: np.ndarray, means: np.ndarray, c: float) -> np.ndarray:
    if not counts.all():
        return np.where(counts == 0, np.inf, means)
    return means + c * np.sqrt(np.log(counts.sum()) / counts)


def _confidence_bounds(counts: np.ndarray, means: np.ndarray, sigma: float, confidence: float) -> np.ndarray:
    if not counts.all():
        return np.where(counts == 0, np.inf, means)
    z = NormalDist().inv_cdf(confidence)
    return means + z * sigma / np.sqrt(counts)


# END SOLUTION
def update_estimates(counts: np.ndarray, means: np.ndarray, arm: int, reward: float) -> None:
    """Record one pull, in place: add 1 to `counts[arm]`, then means[arm] += (reward - means[arm]) / counts[arm].

    No other entry changes. What you return is ignored.

    >>> counts, means = np.array([1, 0]), np.array([2.0, 0.0])
    >>> update_estimates(counts, means, 0, 5.0)
    >>> counts, means
    (array([2, 0]), array([3.5, 0. ]))
    """
    # BEGIN SOLUTION
    counts[arm] += 1
    means[arm] += (reward - means[arm]) / counts[arm]
    # END SOLUTION


def epsilon_greedy_arm(means: np.ndarray, epsilon: float, rng: np.random.Generator) -> int:
    """One arm, drawn epsilon-greedily. `epsilon` is anywhere in [0, 1], ends included.

    Every arm has probability epsilon / K. The arms with the largest mean share the other 1 - epsilon equally.

    >>> int(epsilon_greedy_arm(np.array([0.1, 0.7, 0.4]), 0.0, np.random.default_rng(0)))
    1
    """
    # BEGIN SOLUTION
    q = means
    best = q == q.max()
    probs = epsilon / len(q) + (1 - epsilon) / np.count_nonzero(best) * best
    return int(rng.choice(len(q), p=probs))
    # END SOLUTION


def ucb1_arm(counts: np.ndarray, means: np.ndarray, c: float) -> int:
    """Any arm not yet pulled, if there is one. Otherwise an arm with the largest means + c * sqrt(ln(t) / counts).

    `t` is the total number of pulls so far, not counting the one being chosen. `c` >= 0, and sqrt(2) gives UCB1.

    >>> int(ucb1_arm(np.array([9, 1]), np.array([0.9, 0.2]), 1.0))  # bounds 1.41 and 1.72
    1
    """
    # BEGIN SOLUTION
    return int(_ucb1_bounds(counts, means, c).argmax())
    # END SOLUTION


def confidence_bound_arm(counts: np.ndarray, means: np.ndarray, sigma: float, confidence: float) -> int:
    """Any arm not yet pulled, if there is one. Otherwise an arm with the largest means + z * sigma / sqrt(counts).

    `sigma` > 0 is the rewards' standard deviation. z = `NormalDist().inv_cdf(confidence)`, about 1.645 at 0.95,
    and 0.5 <= `confidence` < 1.

    >>> int(confidence_bound_arm(np.array([16, 4]), np.array([1.0, 0.7]), 1.0, 0.95))  # bounds 1.41 and 1.52
    1
    """
    # BEGIN SOLUTION
    return int(_confidence_bounds(counts, means, sigma, confidence).argmax())
    # END SOLUTION


def thompson_arm(successes: np.ndarray, failures: np.ndarray, rng: np.random.Generator) -> int:
    """Draw once per arm from its posterior, Beta(1 + successes, 1 + failures), and return the arm with the best draw.

    Both arrays hold counts and have shape (K,). An arm not yet pulled gets no special treatment.

    >>> int(thompson_arm(np.array([0, 90]), np.array([90, 0]), np.random.default_rng(0)))
    1
    """
    # BEGIN SOLUTION
    return int(rng.beta(1 + successes, 1 + failures).argmax())
    # END SOLUTION


def cumulative_regret(true_means: np.ndarray, arms: np.ndarray) -> np.ndarray:
    """The running sum of max(true_means) - true_means[arm] over the pulls in `arms`: one entry per pull.

    The best arm is the best of all, whether or not it was pulled.

    >>> cumulative_regret(np.array([1.0, 0.5, 0.25]), np.array([1, 0, 2]))
    array([0.5 , 0.5 , 1.25])
    """
    # BEGIN SOLUTION
    gaps = true_means.max() - true_means[arms]
    return np.cumsum(gaps)
    # END SOLUTION


def run_bandit(env: gym.Env, choose: Callable[[np.ndarray, np.ndarray], int], horizon: int) -> tuple[list, list]:
    """Play a bandit `horizon` (at least 1) times and return `(arms, rewards)`, each with one entry per pull.

    `env` has one state and `env.action_space.n` arms, and never ends. Reset it once, without a seed: it arrives
    seeded. `counts` (dtype int) and `means` start at zero. For each pull, call `choose(counts, means)` once,
    pull that arm and update the estimates. `choose` may get your arrays or copies; it changes neither.

    >>> from rlgrade.envs import BernoulliBandit
    >>> run_bandit(BernoulliBandit([0.0, 1.0]), lambda counts, means: int(counts.argmin()), 3)
    ([0, 1, 0], [0.0, 1.0, 0.0])
    """
    # BEGIN SOLUTION
    n_arms = env.action_space.n  # type: ignore[attr-defined]
    counts, means = np.zeros(n_arms, dtype=int), np.zeros(n_arms)
    arms, rewards = [], []
    env.reset()
    for _pull in range(horizon):
        arm = choose(counts, means)
        _, reward, _, _, _ = env.step(arm)
        update_estimates(counts, means, arm, float(reward))
        arms.append(arm)
        rewards.append(reward)
    return arms, rewards
    # END SOLUTION
