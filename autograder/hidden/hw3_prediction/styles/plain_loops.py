"""Homework 3 with plain loops, lists and backward updates."""


def sample_average_update(value, target, count):
    return value + (target - value) / count


def constant_step_update(value, target, alpha):
    return value + alpha * (target - value)


def mc_prediction(episodes, n_states, gamma, alpha, first_visit):
    V = [0.0] * n_states
    counts = [0] * n_states
    for episode in episodes:
        states = episode[0]
        rewards = episode[2]
        G = 0.0
        for t in range(len(rewards) - 1, -1, -1):
            G = float(rewards[t]) + gamma * G
            s = states[t]
            if first_visit and s in states[:t]:
                continue
            counts[s] += 1
            if alpha is None:
                V[s] = sample_average_update(V[s], G, counts[s])
            else:
                V[s] = constant_step_update(V[s], G, alpha)
    return V


def td_error(V, s, r, s_next, terminated, gamma):
    if terminated:
        return float(r - V[s])
    return float(r + gamma * V[s_next] - V[s])


def td0_update(V, s, r, s_next, terminated, alpha, gamma):
    error = td_error(V, s, r, s_next, terminated, gamma)
    V[s] = V[s] + alpha * error


def draw(probabilities, rng):
    u = rng.random()
    total = 0.0
    last_possible = 0
    for action in range(len(probabilities)):
        if probabilities[action] > 0:
            last_possible = action
            total += probabilities[action]
            if u < total:
                return action
    return last_possible


def td0_prediction(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * len(policy)
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(policy[state], rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            td0_update(V, state, reward, next_state, terminated, alpha, gamma)
            state = next_state
            done = terminated or truncated
    print("V =", V)
    return V


if __name__ == "__main__":
    print(mc_prediction([([0, 1, 0, 2], [0, 0, 0], [1, 0, 4], True)], 3, 0.5, None, True))
