"""Homework 8 with fine strips, complex numbers, the incremental inverse, sorted batches and named tuples."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np


class Batch(NamedTuple):
    x: np.ndarray
    a: np.ndarray
    r: np.ndarray
    x_next: np.ndarray
    terminated: np.ndarray


def unit(observation, low, high):
    return [np.interp(value, bounds, (0, 1)) for value, *bounds in zip(observation, low, high, strict=True)]


def tile_indices(observation, low, high, n_tiles, n_tilings):
    strips = [int(u * (n_tiles * n_tilings)) for u in unit(observation, low, high)]
    return tuple(
        reduce(lambda index, strip: index * (n_tiles + 1) + (strip + k) // n_tilings, strips, k)
        for k in range(n_tilings)
    )


def fourier_features(observation, low, high, order):
    turns = (np.exp(1j * np.pi * u) ** np.arange(order + 1) for u in unit(observation, low, high))
    return reduce(np.kron, turns).real


def semi_gradient_td_update(w, x, r, x_next, terminated, alpha, gamma):
    if terminated:
        x_next = np.zeros_like(x_next)
    w[:] = (np.eye(len(w)) - alpha * np.outer(x, x - gamma * x_next)) @ w + alpha * r * x


def lstd(X, rewards, X_next, terminated, gamma, ridge):
    inverse, b = np.identity(X.shape[1]) / ridge, 0.0
    for x, r, x_next, is_last in zip(X, rewards, X_next, terminated, strict=True):
        v = inverse.T @ (x if is_last else x - gamma * x_next)
        inverse = inverse - np.outer(inverse @ x, v) / (1 + v @ x)
        b = b + r * x
    return tuple(inverse @ b)


def transitions(env, features, act):
    x = features(env.reset()[0])
    a, is_over = act(x), False
    while not is_over:
        observation, r, terminated, truncated, _ = env.step(a)
        x_next = np.zeros_like(x) if terminated else features(observation)
        a_next = act(x_next)
        yield x, a, r, x_next, a_next
        x, a, is_over = x_next, a_next, terminated or truncated


def train_linear_sarsa(env, features, n_features, n_episodes, alpha, gamma, choose):
    columns, rewards = np.zeros((n_features, env.action_space.n)), [[] for _ in range(n_episodes)]
    env.reset()
    for seen in rewards:
        for x, a, r, x_next, a_next in transitions(env, features, lambda x: choose(x @ columns)):
            columns[:, a] -= alpha * x * (x @ columns[:, a] - gamma * x_next @ columns[:, a_next] - r)
            seen.append(r)
    return [columns.T, tuple(map(sum, rewards))]


@dataclass
class ReplayBuffer:
    capacity: int
    newest_first: list = field(default_factory=list)

    def add(self, x, a, r, x_next, terminated):
        row = np.concatenate([x, x_next, [a, r, terminated]], dtype=np.float64)
        self.newest_first = [row, *self.newest_first[: self.capacity - 1]]

    def __len__(self):
        return len(self.newest_first)

    def sample(self, batch_size, rng):
        counts = rng.multinomial(batch_size, np.full(len(self), 1 / len(self)))
        rows = np.repeat(self.newest_first, counts, axis=0)
        x, x_next = np.hsplit(rows[:, :-3], 2)
        return Batch(x, rows[:, -3], rows[:, -2], x_next, rows[:, -1] > 0)


def dqn_targets(rewards, q_next, terminated, gamma):
    return double_dqn_targets(rewards, q_next, q_next, terminated, gamma, exact=True)


def double_dqn_targets(rewards, q_next_online, q_next_target, terminated, gamma, exact=False):
    best = q_next_online.max(axis=1, keepdims=True)
    is_best = q_next_online == best if exact else np.isclose(q_next_online, best)
    most_modest = np.where(is_best, q_next_target, np.inf).min(axis=1)
    return tuple(rewards + np.logical_not(terminated) * gamma * most_modest)


def huber_loss(q, actions, targets, delta):
    errors = np.diag(q[:, actions]) - targets
    excess = np.maximum(abs(errors) - delta, 0)
    gradient = np.zeros(q.size)
    gradient[np.arange(len(q)) * q.shape[1] + actions] = errors - np.sign(errors) * excess
    return [np.mean(errors**2 - excess**2) / 2, gradient.reshape(q.shape) / len(q)]
