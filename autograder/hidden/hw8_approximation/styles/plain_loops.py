"""Homework 8 in plain Python: lists, loops, a deque and Gaussian elimination."""

import math
from collections import deque


def unit(observation, low, high):
    return [
        min(max((float(o) - float(a)) / (float(b) - float(a)), 0), 1)
        for o, a, b in zip(observation, low, high, strict=True)
    ]


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def tile_indices(observation, low, high, n_tiles, n_tilings):
    indices = []
    for k in range(n_tilings):
        index = k
        for u in unit(observation, low, high):
            index = index * (n_tiles + 1) + int(u * n_tiles + k / n_tilings)
        indices.append(index)
    return indices


def fourier_features(observation, low, high, order):
    sums = [0.0]
    for u in unit(observation, low, high):
        sums = [total + c * u for total in sums for c in range(order + 1)]
    return [math.cos(math.pi * total) for total in sums]


def semi_gradient_td_update(w, x, r, x_next, terminated, alpha, gamma):
    error = r - dot(w, x)
    if not terminated:
        error += gamma * dot(w, x_next)
    for i in range(len(w)):
        w[i] += alpha * error * x[i]


def lstd(X, rewards, X_next, terminated, gamma, ridge):
    d = len(X[0])
    rows = [[ridge if i == j else 0.0 for j in range(d + 1)] for i in range(d)]
    for t in range(len(X)):
        for i in range(d):
            rows[i][d] += rewards[t] * X[t][i]
            for j in range(d):
                rows[i][j] += X[t][i] * (X[t][j] - (0 if terminated[t] else gamma * X_next[t][j]))
    for i in range(d):
        pivot = max(range(i, d), key=lambda row: abs(rows[row][i]))
        rows[i], rows[pivot] = rows[pivot], rows[i]
        for other in range(d):
            if other != i:
                factor = rows[other][i] / rows[i][i]
                rows[other] = [a - factor * b for a, b in zip(rows[other], rows[i], strict=True)]
    return [rows[i][d] / rows[i][i] for i in range(d)]


def train_linear_sarsa(env, features, n_features, n_episodes, alpha, gamma, choose):
    W = [[0.0] * n_features for _ in range(env.action_space.n)]
    episode_returns = []
    while len(episode_returns) < n_episodes:
        x = features(env.reset()[0]).tolist()
        a = choose([dot(row, x) for row in W])
        episode_returns.append(0)
        while True:
            observation, r, terminated, truncated, _ = env.step(a)
            episode_returns[-1] += r
            error = r - dot(W[a], x)
            if not terminated:
                x_next = features(observation).tolist()
                a_next = choose([dot(row, x_next) for row in W])
                error += gamma * dot(W[a_next], x_next)
            W[a] = [weight + alpha * error * feature for weight, feature in zip(W[a], x, strict=True)]
            if terminated or truncated:
                break
            x, a = x_next, a_next
    return W, episode_returns


class ReplayBuffer:
    def __init__(self, capacity):
        self.memory = deque(maxlen=capacity)

    def add(self, x, a, r, x_next, terminated):
        self.memory.append(([float(value) for value in x], a, r, [float(value) for value in x_next], terminated))

    def __len__(self):
        return len(self.memory)

    def sample(self, batch_size, rng):
        batches = [[], [], [], [], []]
        for _ in range(batch_size):
            transition = self.memory[int(rng.random() * len(self.memory))]
            for batch, field in zip(batches, transition, strict=True):
                batch.append(field)
        return batches


def dqn_targets(rewards, q_next, terminated, gamma):
    return [rewards[i] if terminated[i] else rewards[i] + gamma * max(q_next[i]) for i in range(len(rewards))]


def double_dqn_targets(rewards, q_next_online, q_next_target, terminated, gamma):
    targets = []
    for i, reward in enumerate(rewards):
        best = 0
        for action, value in enumerate(q_next_online[i]):
            if value >= q_next_online[i][best]:
                best = action
        targets.append(reward if terminated[i] else reward + gamma * q_next_target[i][best])
    return targets


def huber_loss(q, actions, targets, delta):
    loss, gradient = 0, [[0] * len(row) for row in q]
    for i, action in enumerate(actions):
        e = q[i][action] - targets[i]
        if abs(e) < delta:
            loss += 0.5 * e * e
            gradient[i][action] = e / len(q)
        else:
            loss += delta * abs(e) - 0.5 * delta * delta
            gradient[i][action] = math.copysign(delta, e) / len(q)
    return loss / len(q), gradient
