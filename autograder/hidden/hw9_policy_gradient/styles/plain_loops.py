"""Lists, loops and `math`. No exercise calls another, and each action comes from one uniform draw."""

import math

import numpy as np


def _probabilities(preferences):
    top = max(preferences)
    weights = [math.exp(each - top) for each in preferences]
    return [weight / sum(weights) for weight in weights]


def _dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def _draw(probabilities, rng):
    luck = rng.random()
    for action, probability in enumerate(probabilities):
        luck -= probability
        if luck < 0:
            return action
    return probabilities.index(max(probabilities))


def softmax(preferences):
    if np.ndim(preferences) > 1:
        return [softmax(row) for row in preferences]
    return _probabilities(list(preferences))


def softmax_score(theta, x, a):
    policy = _probabilities([_dot(row, x) for row in theta])
    return [[(1 - p) * each if b == a else -p * each for each in x] for b, p in enumerate(policy)]


def gaussian_score(mean, log_std, action):
    for_mean, for_log_std = [], []
    for i in range(len(mean)):
        variance = math.exp(2 * log_std[i])
        for_mean.append((action[i] - mean[i]) / variance)
        for_log_std.append(((action[i] - mean[i]) ** 2 - variance) / variance)
    return [for_mean, for_log_std]


def _gradient(theta, X, actions, rewards, baseline, gamma):
    gradient = [[0.0 for _ in row] for row in theta]
    for t in range(len(rewards)):
        G = sum(gamma ** (k - t) * rewards[k] for k in range(t, len(rewards)))
        policy = _probabilities([_dot(row, X[t]) for row in theta])
        for b in range(len(theta)):
            for i in range(len(X[t])):
                gradient[b][i] += gamma**t * (G - baseline[t]) * ((b == actions[t]) - policy[b]) * X[t][i]
    return gradient


def reinforce_gradient(theta, X, actions, rewards, baseline, gamma):
    return _gradient(theta, X, actions.tolist(), rewards.tolist(), baseline, gamma)


def train_reinforce(env, features, n_features, n_episodes, alpha, gamma, rng):
    theta = [[0.0] * n_features for _ in range(env.action_space.n)]
    totals = []
    while len(totals) < n_episodes:
        observation = env.reset()[0]
        X, actions, rewards = [], [], []
        while True:
            x = list(features(observation))
            action = _draw(_probabilities([_dot(row, x) for row in theta]), rng)
            observation, reward, terminated, truncated, _ = env.step(action)
            X.append(x)
            actions.append(action)
            rewards.append(reward)
            if terminated or truncated:
                break
        gradient = _gradient(theta, X, actions, rewards, [0] * len(X), gamma)
        for b in range(len(theta)):
            for i in range(n_features):
                theta[b][i] += alpha * gradient[b][i]
        totals.append(sum(rewards))
    return theta, totals


def train_actor_critic(env, features, n_features, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = [[0.0] * n_features for _ in range(env.action_space.n)]
    w, totals = [0.0] * n_features, []
    for _ in range(n_episodes):
        observation = env.reset()[0]
        totals.append(0)
        t, over = 0, False
        while not over:
            x = features(observation)
            policy = _probabilities([_dot(row, x) for row in theta])
            action = _draw(policy, rng)
            observation, reward, terminated, truncated, _ = env.step(action)
            delta = reward - _dot(w, x)
            if not terminated:
                delta += gamma * _dot(w, features(observation))
            for i in range(n_features):
                for b in range(len(theta)):
                    theta[b][i] += alpha_theta * gamma**t * delta * ((b == action) - policy[b]) * x[i]
                w[i] += alpha_w * delta * x[i]
            totals[-1] += reward
            t, over = t + 1, terminated or truncated
    return theta, w, totals


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = []
    for t in range(len(rewards)):
        deltas.append(float(rewards[t] - values[t] + (0 if terminated[t] else gamma * next_values[t])))
    ends = (terminated | truncated).tolist()
    advantages = []
    for t in range(len(rewards)):
        total = 0.0
        for k in range(t, len(rewards)):
            total += (gamma * lam) ** (k - t) * deltas[k]
            if ends[k]:
                break
        advantages.append(total)
    return advantages


def ppo_objective(log_probs, old_log_probs, advantages, clip):
    objective, gradient, n = 0.0, [], len(advantages)
    for new, old, advantage in zip(log_probs, old_log_probs, advantages, strict=True):
        ratio = math.exp(new - old)
        if advantage > 0 and ratio >= 1 + clip:
            objective += (1 + clip) * advantage / n
            gradient.append(0)
        elif advantage < 0 and ratio <= 1 - clip:
            objective += (1 - clip) * advantage / n
            gradient.append(0)
        else:
            objective += ratio * advantage / n
            gradient.append(ratio * advantage / n)
    return objective, gradient
