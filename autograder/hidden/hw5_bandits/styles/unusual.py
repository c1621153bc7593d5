"""Homework 5 with inverse-CDF and gamma-ratio sampling, generators and last best arms."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, islice
from statistics import NormalDist

import numpy as np

PRIOR = 1


@dataclass(frozen=True)
class Optimist:
    width: float

    def bound(self, n, mean):
        return mean + self.width * float(n) ** -0.5 if n else math.inf

    def pick(self, counts, means):
        return max(reversed(range(len(counts))), key=lambda arm: self.bound(counts[arm], means[arm]))


def update_estimates(counts, means, arm, reward):
    means[arm], counts[arm] = (means[arm] * counts[arm] + reward) / (counts[arm] + 1), counts[arm] + 1
    return counts, means


def epsilon_greedy_arm(means, epsilon, rng):
    values = tuple(means)
    top = max(values)
    cdf = tuple(accumulate(epsilon / len(values) + (1 - epsilon) * (v == top) / values.count(top) for v in values))
    return bisect_right(cdf, rng.random() * cdf[-1])


def ucb1_arm(counts, means, c):
    return Optimist(c * math.sqrt(math.log(sum(counts) or 1))).pick(counts, means)


def confidence_bound_arm(n, mu, sigma, level, /):
    return Optimist(-sigma * NormalDist().inv_cdf(1 - level)).pick(n, mu)


def thompson_arm(successes, failures, rng):
    wins, losses = (rng.standard_gamma(PRIOR + n) for n in (successes, failures))
    return np.argsort(wins / (wins + losses))[-1]


def cumulative_regret(true_means, arms):
    gaps = {arm: max(true_means) - mean for arm, mean in enumerate(true_means)}
    return tuple(accumulate(map(gaps.get, arms)))


def _pulls(env, choose):
    env.reset(seed=None)
    estimates = np.zeros(env.action_space.n, np.int32), np.zeros(env.action_space.n)
    while True:
        arm = choose(*map(np.copy, estimates))
        _, reward, *_ = env.step(arm)
        yield arm, reward
        estimates = update_estimates(*estimates, arm, reward)


def run_bandit(env, choose, horizon):
    return tuple(zip(*islice(_pulls(env, choose), horizon), strict=True))
