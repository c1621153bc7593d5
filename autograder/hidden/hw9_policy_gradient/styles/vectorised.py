"""Whole-array operations: log-sum-exp, T by T discount matrices, and actions by the Gumbel-max trick."""

import numpy as np


def softmax(preferences):
    return np.exp(preferences - np.logaddexp.reduce(preferences.astype(float), axis=-1, keepdims=True))


def softmax_score(theta, x, a):
    return (np.eye(len(theta))[a] - softmax(theta @ x))[:, None] * x


def gaussian_score(mean, log_std, action):
    for_mean = (action - mean) * np.exp(-2 * log_std)
    return np.stack([for_mean, for_mean * (action - mean) - 1])


def _discounts(rate, n):
    t = np.arange(n)
    return np.triu(rate ** np.abs(t - t[:, None]))


def reinforce_gradient(theta, X, actions, rewards, baseline, gamma):
    discounts = _discounts(gamma, len(X))
    errors = -softmax(np.einsum("ad,td->ta", theta, X))
    errors[np.arange(len(X)), actions] += 1
    return np.einsum("t,ta,td->ad", discounts[0] * (discounts @ rewards - baseline), errors, X)


def _act(theta, x, rng):
    return np.argmax(theta @ x + rng.gumbel(size=len(theta)))


def train_reinforce(env, features, n_features, n_episodes, alpha, gamma, rng):
    theta, totals = np.zeros((env.action_space.n, n_features)), np.zeros(n_episodes)
    for episode in range(n_episodes):
        observation, _ = env.reset(seed=int(rng.integers(2**31)))
        steps, flags = [], ()
        while not any(flags):
            x = features(observation)
            a = _act(theta, x, rng)
            observation, r, *flags, _ = env.step(a)
            steps.append((x, a, r))
        X, actions, rewards = map(np.array, zip(*steps, strict=True))
        theta = theta + alpha * reinforce_gradient(theta, X, actions, rewards, np.zeros_like(rewards), gamma)
        totals[episode] = rewards.sum()
    return theta, totals


def train_actor_critic(env, features, n_features, n_episodes, alpha_theta, alpha_w, gamma, rng):
    weights, totals = np.zeros((env.action_space.n + 1, n_features)), np.zeros(n_episodes)
    theta, w = weights[:-1], weights[-1]
    for episode in range(n_episodes):
        x = features(env.reset(seed=int(rng.integers(2**31)))[0])
        actor_rate, terminated, truncated = alpha_theta, False, False
        while not (terminated or truncated):
            a = _act(theta, x, rng)
            observation, r, terminated, truncated, _ = env.step(a)
            x_next = features(observation)
            delta = r + w @ (gamma * (1 - terminated) * x_next - x)
            weights += delta * np.vstack([actor_rate * softmax_score(theta, x, a), alpha_w * x])
            totals[episode] += r
            x, actor_rate = x_next, actor_rate * gamma
    return theta, w, totals


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    ends = terminated | truncated
    episode = np.cumsum(ends) - ends
    deltas = rewards + gamma * next_values * ~terminated - values
    return (_discounts(gamma * lam, len(ends)) * (episode == episode[:, None])) @ deltas


def ppo_objective(log_probs, old_log_probs, advantages, clip):
    gain = advantages * np.exp(log_probs - old_log_probs)
    ceiling = advantages + clip * np.abs(advantages)
    return np.mean(np.minimum(gain, ceiling)), gain * (gain < ceiling) / gain.size
