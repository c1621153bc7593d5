"""Homework 5 with plain loops, lists and coin flips."""

import math
from statistics import NormalDist

import numpy as np


def update_estimates(counts, means, arm, reward):
    counts[arm] = counts[arm] + 1
    means[arm] = means[arm] + (reward - means[arm]) / counts[arm]


def epsilon_greedy_arm(means, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(0, len(means)))
    largest = max(means)
    best = []
    for arm in range(len(means)):
        if means[arm] == largest:
            best.append(arm)
    return best[rng.integers(0, len(best))]


def ucb1_arm(counts, means, c):
    t = 0
    for arm in range(len(counts)):
        if counts[arm] == 0:
            return arm
        t += int(counts[arm])
    bounds = []
    for arm in range(len(counts)):
        bounds.append(means[arm] + c * math.sqrt(math.log(t) / counts[arm]))
    return bounds.index(max(bounds))


def confidence_bound_arm(counts, means, sigma, confidence):
    z = NormalDist().inv_cdf(confidence)
    bounds = []
    for arm in range(len(counts)):
        if counts[arm] == 0:
            return arm
        bounds.append(means[arm] + z * sigma / math.sqrt(counts[arm]))
    return bounds.index(max(bounds))


def thompson_arm(successes, failures, rng):
    draws = []
    for arm in range(len(successes)):
        draws.append(rng.beta(1 + successes[arm], 1 + failures[arm]))
    return draws.index(max(draws))


def cumulative_regret(true_means, arms):
    best = max(true_means)
    total = 0.0
    result = []
    for arm in arms:
        total += float(best - true_means[arm])
        result.append(total)
    return result


def run_bandit(env, choose, horizon):
    env.reset()
    counts = np.zeros(env.action_space.n, dtype=int)
    means = np.zeros(env.action_space.n)
    arms = []
    rewards = []
    for _ in range(horizon):
        arm = choose(counts, means)
        reward = env.step(arm)[1]
        update_estimates(counts, means, arm, reward)
        arms.append(int(arm))
        rewards.append(float(reward))
    print("pulls:", counts)
    return arms, rewards


if __name__ == "__main__":
    print(cumulative_regret([1.0, 0.5, 0.25], [1, 0, 2]))
