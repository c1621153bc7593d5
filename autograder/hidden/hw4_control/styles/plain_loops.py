"""Homework 4 with plain loops, lists and coin flips."""

import math


def best_actions(q):
    largest = max(q)
    best = []
    for a in range(len(q)):
        if q[a] == largest:
            best.append(a)
    return best


def epsilon_greedy_probs(q, epsilon):
    probabilities = [epsilon / len(q)] * len(q)
    best = best_actions(q)
    for a in best:
        probabilities[a] += (1 - epsilon) / len(best)
    return probabilities


def epsilon_greedy(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    best = best_actions(q)
    return best[rng.integers(len(best))]


def linear_epsilon(episode, start, end, duration):
    if episode >= duration:
        return end
    return start - (start - end) * episode / duration


def exponential_epsilon(episode, start, end, rate):
    value = start
    for _ in range(episode):
        value = value * rate
    if value < end:
        return end
    return value


def sarsa_step(Q, s, a, r, s_next, a_next, terminated, alpha, gamma):
    target = r
    if not terminated:
        target = r + gamma * Q[s_next][a_next]
    Q[s][a] = Q[s][a] + alpha * (target - Q[s][a])


def q_learning_step(Q, s, a, r, s_next, terminated, alpha, gamma):
    a_next = best_actions(Q[s_next])[0]
    sarsa_step(Q, s, a, r, s_next, a_next, terminated, alpha, gamma)


def expected_sarsa_step(Q, s, a, r, s_next, terminated, alpha, gamma, epsilon):
    target = r
    if not terminated:
        probabilities = epsilon_greedy_probs(Q[s_next], epsilon)
        average = 0.0
        for b in range(len(probabilities)):
            average += probabilities[b] * Q[s_next][b]
        target = r + gamma * average
    Q[s][a] = Q[s][a] + alpha * (target - Q[s][a])


def zero_table(env):
    table = []
    for _ in range(env.observation_space.n):
        table.append([0.0] * int(env.action_space.n))
    return table


def train_sarsa(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zero_table(env)
    episode_returns = []
    for i in range(n_episodes):
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], epsilon(i), rng)
        total = 0
        done = False
        while not done:
            s_next, r, terminated, truncated, _ = env.step(a)
            a_next = epsilon_greedy(Q[s_next], epsilon(i), rng)
            sarsa_step(Q, s, a, r, s_next, a_next, terminated, alpha, gamma)
            total += r
            s = s_next
            a = a_next
            done = terminated or truncated
        episode_returns.append(total)
    return Q, episode_returns


def train_q_learning(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zero_table(env)
    episode_returns = []
    for i in range(n_episodes):
        s, _ = env.reset()
        total = 0
        done = False
        while not done:
            a = epsilon_greedy(Q[s], epsilon(i), rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            q_learning_step(Q, s, a, r, s_next, terminated, alpha, gamma)
            total += r
            s = s_next
            done = terminated or truncated
        print("episode", i, "return", total)
        episode_returns.append(total)
    return Q, episode_returns


def train_expected_sarsa(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zero_table(env)
    episode_returns = []
    for i in range(n_episodes):
        s, _ = env.reset()
        total = 0
        done = False
        while not done:
            a = epsilon_greedy(Q[s], epsilon(i), rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            expected_sarsa_step(Q, s, a, r, s_next, terminated, alpha, gamma, epsilon(i))
            total += r
            s = s_next
            done = terminated or truncated
        episode_returns.append(total)
    return Q, episode_returns


def train_mc_control(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zero_table(env)
    counts = zero_table(env)
    episode_returns = []
    for i in range(n_episodes):
        s, _ = env.reset()
        pairs = []
        rewards = []
        done = False
        while not done:
            a = epsilon_greedy(Q[s], epsilon(i), rng)
            pairs.append((s, a))
            s, r, terminated, truncated, _ = env.step(a)
            rewards.append(r)
            done = terminated or truncated
        G = 0.0
        for t in range(len(pairs) - 1, -1, -1):
            G = rewards[t] + gamma * G
            if pairs[t] not in pairs[:t]:
                s, a = pairs[t]
                counts[s][a] += 1
                if alpha is None:
                    Q[s][a] += (G - Q[s][a]) / counts[s][a]
                else:
                    Q[s][a] += alpha * (G - Q[s][a])
        episode_returns.append(sum(rewards))
    return Q, episode_returns


def discretize(observation, low, high, bins):
    index = 0
    for i in range(len(bins)):
        n = int(bins[i])
        fraction = (float(observation[i]) - float(low[i])) / (float(high[i]) - float(low[i]))
        if fraction <= 0:
            cell = 0
        elif fraction >= 1:
            cell = n - 1
        else:
            cell = math.floor(n * fraction)
        index = index * n + cell
    return index


if __name__ == "__main__":
    print(epsilon_greedy_probs([1.0, 3.0, 3.0, 0.0], 0.2))
