"""Homework 4 in numpy, with isclose ties and inlined convex-form updates."""

import numpy as np


def epsilon_greedy_probs(q, epsilon):
    best = np.isclose(q, q.max())
    return epsilon / q.size + (1 - epsilon) * best / best.sum()


def epsilon_greedy(q, epsilon, rng):
    return rng.choice(np.arange(q.size), p=epsilon_greedy_probs(q, epsilon))


def linear_epsilon(episode, start, end, duration):
    return np.interp(episode, [0, duration], [start, end])


def exponential_epsilon(episode, start, end, rate):
    return np.maximum(end, start * np.power(rate, episode))


def sarsa_step(Q, s, a, r, s_next, a_next, terminated, alpha, gamma):
    Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * (1 - terminated) * Q[s_next, a_next])


def q_learning_step(Q, s, a, r, s_next, terminated, alpha, gamma):
    Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * (1 - terminated) * Q[s_next].max())


def expected_sarsa_step(Q, s, a, r, s_next, terminated, alpha, gamma, epsilon):
    value = epsilon_greedy_probs(Q[s_next], epsilon) @ Q[s_next]
    Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * (1 - terminated) * value)


def train_sarsa(env, n_episodes, alpha, gamma, epsilon, rng):
    Q, returns = np.zeros((env.observation_space.n, env.action_space.n)), np.zeros(n_episodes)
    for i in range(n_episodes):
        eps, (s, _) = epsilon(i), env.reset()
        a = epsilon_greedy(Q[s], eps, rng)
        terminated = truncated = False
        while not (terminated or truncated):
            s_next, r, terminated, truncated, _ = env.step(a)
            a_next = epsilon_greedy(Q[s_next], eps, rng)
            Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * (1 - terminated) * Q[s_next, a_next])
            returns[i] += r
            s, a = s_next, a_next
    return Q, returns


def train_q_learning(env, n_episodes, alpha, gamma, epsilon, rng):
    Q, returns = np.zeros((env.observation_space.n, env.action_space.n)), np.zeros(n_episodes)
    for i in range(n_episodes):
        eps, (s, _) = epsilon(i), env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(Q[s], eps, rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * (1 - terminated) * Q[s_next].max())
            returns[i] += r
            s = s_next
    return Q, returns


def train_expected_sarsa(env, n_episodes, alpha, gamma, epsilon, rng):
    Q, returns = np.zeros((env.observation_space.n, env.action_space.n)), np.zeros(n_episodes)
    for i in range(n_episodes):
        eps, (s, _) = epsilon(i), env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(Q[s], eps, rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            value = epsilon_greedy_probs(Q[s_next], eps) @ Q[s_next]
            Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * (1 - terminated) * value)
            returns[i] += r
            s = s_next
    return Q, returns


def train_mc_control(env, n_episodes, alpha, gamma, epsilon, rng):
    Q, counts = np.zeros((2, env.observation_space.n, env.action_space.n))
    returns = np.zeros(n_episodes)
    for i in range(n_episodes):
        eps, (s, _) = epsilon(i), env.reset()
        pairs, rewards = [], []
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(Q[s], eps, rng)
            pairs.append((s, a))
            s, r, terminated, truncated, _ = env.step(a)
            rewards.append(r)
        n = len(rewards)
        G = np.convolve(np.array(rewards[::-1], dtype=float), gamma ** np.arange(n))[:n][::-1]
        unique, first = np.unique(pairs, axis=0, return_index=True)
        index = tuple(unique.T)
        counts[index] += 1
        step = 1 / counts[index] if alpha is None else alpha
        Q[index] = (1 - step) * Q[index] + step * G[first]
        returns[i] = np.sum(rewards)
    return Q, returns


def discretize(observation, low, high, bins):
    cells = np.clip(np.floor(bins * (observation - low) / (high - low)), 0, bins - 1)
    return np.ravel_multi_index(cells.astype(int), bins)
