"""Homework 8 with masks, einsum and a ring of arrays. SARSA calls the TD update on one long weight vector."""

import numpy as np


def tile_indices(observation, low, high, n_tiles, n_tilings):
    u = (np.clip(observation, low, high) - low) / (high - low)
    cells = np.add.outer(u * n_tiles, np.linspace(0, 1, n_tilings, endpoint=False)).astype(np.int64)
    return np.ravel_multi_index((np.arange(n_tilings), *cells), (n_tilings, *[n_tiles + 1] * len(u)))


def fourier_features(observation, low, high, order):
    u = (np.clip(observation, low, high) - low) / (high - low)
    return np.cos(np.tensordot(u, np.pi * np.indices([order + 1] * len(u)), axes=1)).ravel()


def semi_gradient_td_update(w, x, r, x_next, terminated, alpha, gamma):
    np.add(w, alpha * x * (r + w @ (gamma * (1 - terminated) * x_next - x)), out=w)
    return w


def lstd(X, rewards, X_next, terminated, gamma, ridge):
    A = np.einsum("ti,tj->ij", X, X) - gamma * np.einsum("t,ti,tj->ij", 1.0 - terminated, X, X_next)
    A[np.diag_indices_from(A)] += ridge
    return np.linalg.lstsq(A, rewards @ X, rcond=None)[0]


def train_linear_sarsa(env, features, n_features, n_episodes, alpha, gamma, choose):
    one_hot = np.eye(env.action_space.n)
    W, episode_returns = np.zeros((len(one_hot), n_features)), np.zeros(n_episodes)

    def decide(observation):
        x = features(observation)
        a = np.int64(choose(W.dot(x)))
        return a, np.outer(one_hot[a], x).ravel()

    for episode in range(n_episodes):
        a, x = decide(env.reset()[0])
        terminated = truncated = False
        while not (terminated or truncated):
            observation, r, terminated, truncated, _ = env.step(a)
            a, x_next = decide(observation)
            semi_gradient_td_update(W.reshape(-1), x, r, x_next, terminated, alpha, gamma)
            episode_returns[episode] += r
            x = x_next
    return W, episode_returns


class ReplayBuffer:
    def __init__(self, capacity):
        self.capacity, self.position, self.is_full, self.arrays = capacity, 0, False, None

    def add(self, x, a, r, x_next, terminated):
        if self.arrays is None:
            n, d = self.capacity, len(x)
            self.arrays = np.empty((n, d)), np.empty(n, int), np.empty(n), np.empty((n, d)), np.empty(n, bool)
        for array, value in zip(self.arrays, (x, a, r, x_next, terminated), strict=True):
            array[self.position] = value
        self.position = (self.position + 1) % self.capacity
        self.is_full = self.is_full or self.position == 0

    def __len__(self):
        return self.capacity if self.is_full else self.position

    def sample(self, batch_size, rng):
        indices = rng.choice(len(self), batch_size)
        return tuple(array[indices] for array in self.arrays)


def dqn_targets(rewards, q_next, terminated, gamma):
    targets = rewards.astype(np.float64)
    targets[~terminated] += gamma * np.amax(q_next[~terminated], axis=-1)
    return targets


def double_dqn_targets(rewards, q_next_online, q_next_target, terminated, gamma):
    selected = np.take_along_axis(q_next_target, np.argsort(q_next_online)[:, -1:], axis=1)
    return dqn_targets(rewards, selected, terminated, gamma)


def huber_loss(q, actions, targets, delta):
    errors = np.eye(q.shape[1])[actions] * (q - targets[:, np.newaxis])
    limited = errors.clip(-delta, delta)
    return (limited * (errors - limited / 2)).sum(axis=1).mean(), limited / q.shape[0]
