"""Homework 5 in vectorised numpy."""

from statistics import NormalDist

import numpy as np


def update_estimates(counts, means, arm, reward):
    counts[arm] += 1
    step = 1 / counts[arm]
    means[arm] = (1 - step) * means[arm] + step * reward


def epsilon_greedy_arm(means, epsilon, rng):
    best = np.isclose(means, means.max())
    return rng.choice(means.size, p=epsilon / means.size + (1 - epsilon) * best / best.sum())


def ucb1_arm(counts, means, c):
    if not counts.all():
        return counts.argmin()
    bounds = means + c * np.sqrt(np.log(counts.sum()) / counts)
    return np.isclose(bounds, bounds.max()).argmax()


def confidence_bound_arm(counts, means, sigma, confidence):
    with np.errstate(divide="ignore", invalid="ignore"):
        bounds = np.where(counts > 0, means + NormalDist().inv_cdf(confidence) * sigma / np.sqrt(counts), np.inf)
    return np.isclose(bounds, bounds.max()).argmax()


def thompson_arm(successes, failures, rng):
    return rng.beta(successes + 1, failures + 1).argmax()


def cumulative_regret(true_means, arms):
    return true_means.max() * np.arange(1, len(arms) + 1) - true_means[arms].cumsum()


def run_bandit(env, choose, horizon):
    env.reset()
    counts, totals = np.zeros(env.action_space.n, dtype=int), np.zeros(env.action_space.n)
    arms, rewards = np.empty(horizon, dtype=int), np.empty(horizon)
    for t in range(horizon):
        arms[t] = choose(counts, totals / np.maximum(counts, 1))
        rewards[t] = env.step(arms[t])[1]
        counts[arms[t]] += 1
        totals[arms[t]] += rewards[t]
    return arms, rewards
