"""Homework 3 in numpy, with convex-form updates."""

import numpy as np


def sample_average_update(value, target, count):
    return np.average([value, target], weights=[count - 1, 1])


def constant_step_update(value, target, alpha):
    return np.float64((1 - alpha) * value + alpha * target)


def mc_prediction(episodes, n_states, gamma, alpha, first_visit):
    V, totals, counts = np.zeros((3, n_states))
    for states, _, rewards, _ in episodes:
        n = len(rewards)
        if n == 0:
            continue
        visited = np.asarray(states[:-1])
        returns = np.convolve(np.asarray(rewards, dtype=float)[::-1], gamma ** np.arange(n))[:n][::-1]
        if first_visit:
            visited, first = np.unique(visited, return_index=True)
            returns = returns[first]
        if alpha is None:
            totals += np.bincount(visited, returns, n_states)
            counts += np.bincount(visited, minlength=n_states)
        else:
            for s, G in zip(visited, returns, strict=True):
                V[s] = (1 - alpha) * V[s] + alpha * G
    return totals / np.maximum(counts, 1) if alpha is None else V


def td_error(V, s, r, s_next, terminated, gamma):
    return np.where(terminated, r, r + gamma * V[s_next]) - V[s]


def td0_update(V, s, r, s_next, terminated, alpha, gamma):
    V[s] = (1 - alpha) * V[s] + alpha * (r + gamma * (1 - terminated) * V[s_next])


def td0_prediction(env, policy, n_episodes, alpha, gamma, rng):
    n_states, n_actions = policy.shape
    V = np.zeros(n_states)
    for _ in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            s_next, r, terminated, truncated, _ = env.step(rng.choice(n_actions, p=policy[s]))
            V[s] = (1 - alpha) * V[s] + alpha * (r + gamma * (1 - terminated) * V[s_next])
            s = s_next
    return V
