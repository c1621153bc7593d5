"""Correct: whole arrays at a time, logarithms for products, and Gumbel noise for the draws."""

import numpy as np


def importance_ratios(target, behaviour, states, actions):
    visited = np.asarray(states)[:-1]
    with np.errstate(divide="ignore"):
        logs = np.log(target[visited, actions]) - np.log(behaviour[visited, actions])
    return np.exp(np.flip(np.flip(logs).cumsum()))


def powers_ahead(rate, length):
    """Row t holds rate^(k - t) from column t on."""
    distance = np.arange(length) - np.arange(length)[:, None]
    return np.triu(float(rate) ** np.abs(distance))


def off_policy_mc_prediction(episodes, target, behaviour, gamma, weighted):
    top, bottom = np.zeros((2, len(target)))
    for states, actions, rewards, _ in episodes:
        ratios = importance_ratios(target, behaviour, states, actions)
        np.add.at(top, states[:-1], ratios * (powers_ahead(gamma, len(rewards)) @ rewards))
        bottom += np.bincount(states[:-1], ratios if weighted else None, len(target))
    return top / np.where(bottom == 0, 1, bottom)


def n_step_returns(rewards, values, terminated, n, gamma):
    times = np.arange(len(rewards))
    ends = np.minimum(times + n, len(rewards))
    worth = np.append(values[:-1], values[-1] * (not terminated))
    return (powers_ahead(gamma, len(times)) * (times < ends[:, None])) @ rewards + gamma ** (ends - times) * worth[ends]


def lambda_returns(rewards, values, terminated, gamma, lam):
    worth = np.append(values[:-1], values[-1] * (not terminated))
    return worth[:-1] + powers_ahead(gamma * lam, len(rewards)) @ (rewards + gamma * worth[1:] - worth[:-1])


def play(env, policy, rng):
    with np.errstate(divide="ignore"):
        logits = np.log(policy)
    states, rewards = [env.reset(seed=int(rng.integers(2**31)))[0]], []
    terminated = truncated = False
    while not (terminated or truncated):
        action = np.argmax(logits[states[-1]] + rng.gumbel(size=policy.shape[1]))
        state, reward, terminated, truncated, _ = env.step(action)
        states.append(state)
        rewards.append(reward)
    return np.array(states), np.array(rewards, dtype=float), terminated


def n_step_td_prediction(env, policy, n_episodes, n, alpha, gamma, rng):
    # The policy does not depend on V, so the same updates in the same order can wait for the episode's end.
    V = np.zeros(policy.shape[0])
    for _ in range(n_episodes):
        states, rewards, terminated = play(env, policy, rng)
        for t, s in enumerate(states[:-1]):
            window = rewards[t : t + n]
            is_worthless = terminated and t + n >= len(rewards)
            terms = np.append(window, 0 if is_worthless else V[states[t + len(window)]])
            V[s] = (1 - alpha) * V[s] + alpha * (gamma ** np.arange(len(terms)) @ terms)
    return V


def td_lambda_prediction(env, policy, n_episodes, alpha, gamma, lam, rng):
    features = np.eye(len(policy))
    z, V = np.zeros((2, len(policy)))
    for _ in range(n_episodes):
        states, rewards, terminated = play(env, policy, rng)
        X, z = features[states], 0 * z
        X[-1] *= not terminated
        for x, r, x_next in zip(X, rewards, X[1:], strict=False):
            z = gamma * lam * z + x
            V = V + alpha * (r + V @ (gamma * x_next - x)) * z
    return V


def sarsa_lambda_step(Q, Z, s, a, r, s_next, a_next, terminated, alpha, gamma, lam):
    marked = Z.copy()
    marked[s, a] = 1
    Q[:] = Q + alpha * (r + gamma * Q[s_next, a_next] * (1 - terminated) - Q[s, a]) * marked
    np.multiply(marked, gamma * lam, out=Z)
    return Q, Z


def train_sarsa_lambda(env, n_episodes, alpha, gamma, lam, choose):
    Z, Q = np.zeros((2, env.observation_space.n, env.action_space.n))
    returns = np.zeros(n_episodes)
    for i in range(n_episodes):
        s, _ = env.reset()
        a, ended = choose(Q[s].copy()), False
        while not ended:
            s_next, r, terminated, truncated, _ = env.step(a)
            a_next, ended = choose(Q[s_next].copy()), terminated | truncated
            sarsa_lambda_step(Q, Z, s, a, r, s_next, a_next, terminated, alpha, gamma, lam)
            s, a = s_next, a_next
            returns[i] += r
        Z.fill(0)
    return Q, returns


def train_n_step_sarsa(env, n_episodes, n, alpha, gamma, choose):
    Q, returns = np.zeros((env.observation_space.n, env.action_space.n)), np.zeros(n_episodes)
    for i in range(n_episodes):
        states, rewards, ended = [env.reset()[0]], [], False
        actions = [choose(Q[states[0]])]
        while not ended:
            s, r, terminated, truncated, _ = env.step(actions[-1])
            states.append(s)
            rewards.append(r)
            actions.append(choose(Q[s]))
            ended, T = terminated | truncated, len(rewards)
            for t in range(max(T - n, 0), T if ended else T - n + 1):
                G = np.polyval([Q[s, actions[-1]] * (not terminated), *rewards[t:][::-1]], gamma)
                Q[states[t], actions[t]] += alpha * (G - Q[states[t], actions[t]])
        returns[i] = np.sum(rewards)
    return Q, returns
