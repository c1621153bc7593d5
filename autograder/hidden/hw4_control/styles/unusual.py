"""Homework 4 with one agent class, Gumbel noise, early actions and reseeded resets."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

SEED_LIMIT = 2**32


class Result(NamedTuple):
    Q: tuple
    episode_returns: tuple


def epsilon_greedy_probs(q, epsilon):
    [(top, ties)] = sorted(Counter(q).items())[-1:]
    return tuple(epsilon / len(q) + (1 - epsilon) / ties * (value == top) for value in q)


def epsilon_greedy(q, epsilon, rng):
    return max((math.log(p) + rng.gumbel(), a) for a, p in enumerate(epsilon_greedy_probs(q, epsilon)) if p > 0)[1]


def linear_epsilon(i, start, end, duration, /):
    return end + (start - end) * max(duration - i, 0) / duration


def exponential_epsilon(i, start, end, rate, /):
    return sorted((end, start * math.exp(i * math.log(rate))))[-1]


def _move(Q, pair, r, future, terminated, alpha, gamma):
    delta = math.fsum((r, 0 if terminated else gamma * future, -Q[pair]))
    np.add.at(Q, pair, alpha * delta)
    return Q, delta


def sarsa_step(Q, s, a, r, s_next, a_next, *rest):
    return _move(Q, (s, a), r, Q[s_next, a_next], *rest)


def expected_sarsa_step(Q, s, a, r, s_next, terminated, alpha, gamma, epsilon):
    row = sorted(Q[s_next])
    future = epsilon * math.fsum(row) / len(row) + (1 - epsilon) * row[-1]
    return _move(Q, (s, a), r, future, terminated, alpha, gamma)


q_learning_step = partial(expected_sarsa_step, epsilon=0.0)


@dataclass
class Agent:
    env: object
    alpha: float | None
    gamma: float
    rng: np.random.Generator
    visits: Counter = field(default_factory=Counter)

    def __post_init__(self):
        self.Q = np.zeros((self.env.observation_space.n, self.env.action_space.n), order="F")

    def play(self, eps):
        """Yield each step once the next action has been chosen."""
        s, _ = self.env.reset(seed=int(self.rng.integers(SEED_LIMIT)))
        a, flags = epsilon_greedy(self.Q[s], eps, self.rng), ()
        while not any(flags):
            s_next, r, *flags, _ = self.env.step(a)
            a_next = None if flags[0] else epsilon_greedy(self.Q[s_next], eps, self.rng)
            yield s, a, r, s_next, a_next, flags[0]
            s, a = s_next, a_next

    def sarsa(self, eps):
        for s, a, r, s_next, a_next, terminated in self.play(eps):
            sarsa_step(self.Q, s, a, r, s_next, a_next or 0, terminated, self.alpha, self.gamma)
            yield r

    def q_learning(self, eps):
        for s, a, r, s_next, _, terminated in self.play(eps):
            q_learning_step(self.Q, s, a, r, s_next, terminated, self.alpha, self.gamma)
            yield r

    def expected_sarsa(self, eps):
        for s, a, r, s_next, _, terminated in self.play(eps):
            expected_sarsa_step(self.Q, s, a, r, s_next, terminated, self.alpha, self.gamma, eps)
            yield r

    def monte_carlo(self, eps):
        targets, G = {}, 0.0
        for s, a, r, *_ in reversed(tuple(self.play(eps))):
            targets[s, a] = G = r + self.gamma * G
            yield r
        self.visits.update(targets.keys())
        for pair, G in targets.items():
            _move(self.Q, pair, G, 0, True, 1 / self.visits[pair] if self.alpha is None else self.alpha, 0)


def _train(method, env, n_episodes, alpha, gamma, epsilon, rng):
    agent = Agent(env, alpha, gamma, rng)
    schedule = tuple(map(epsilon, range(n_episodes)))
    returns = tuple(math.fsum(method(agent, eps)) for eps in schedule)
    return Result(tuple(map(tuple, agent.Q)), returns)


train_sarsa = partial(_train, Agent.sarsa)
train_q_learning = partial(_train, Agent.q_learning)
train_expected_sarsa = partial(_train, Agent.expected_sarsa)
train_mc_control = partial(_train, Agent.monte_carlo)


def discretize(observation, low, high, bins):
    if len(bins) == 0:
        return 0
    n = int(bins[-1])
    edges = np.linspace(float(low[-1]), float(high[-1]), n + 1)[1:-1]
    return n * discretize(observation[:-1], low[:-1], high[:-1], bins[:-1]) + bisect_right(edges, observation[-1])
