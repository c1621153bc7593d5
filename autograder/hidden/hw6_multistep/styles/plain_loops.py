"""Correct: the book's index bookkeeping, in plain Python lists."""


def importance_ratios(target, behaviour, states, actions):
    result = []
    for t in range(len(actions)):
        product = 1.0
        for k in range(t, len(actions)):
            product = product * float(target[states[k]][actions[k]]) / float(behaviour[states[k]][actions[k]])
        result.append(product)
    return result


def off_policy_mc_prediction(episodes, target, behaviour, gamma, weighted):
    V, C = [0.0] * len(target), [0.0] * len(target)
    for states, actions, rewards, _ in episodes:
        G, W = 0.0, 1.0
        for t in range(len(rewards) - 1, -1, -1):
            s = states[t]
            G = gamma * G + rewards[t]
            W *= target[s][actions[t]] / behaviour[s][actions[t]]
            if not weighted:
                C[s] += 1
                V[s] += (W * G - V[s]) / C[s]
            elif W == 0:
                break
            else:
                C[s] += W
                V[s] += W / C[s] * (G - V[s])
    return V


def n_step_returns(rewards, values, terminated, n, gamma):
    T, result = len(rewards), []
    for t in range(T):
        G = sum(gamma ** (k - t) * rewards[k] for k in range(t, min(t + n, T)))
        if t + n < T:
            G += gamma**n * values[t + n]
        elif not terminated:
            G += gamma ** (T - t) * values[T]
        result.append(G)
    return result


def lambda_returns(rewards, values, terminated, gamma, lam):
    T = len(rewards)
    by_n = {n: n_step_returns(rewards, values, terminated, n, gamma) for n in range(1, T + 1)}
    return [
        (1 - lam) * sum(lam ** (n - 1) * by_n[n][t] for n in range(1, T - t)) + lam ** (T - t - 1) * by_n[T][t]
        for t in range(T)
    ]


def draw(probabilities, rng):
    u = rng.random()
    for action, probability in enumerate(probabilities):
        u -= probability
        if u < 0:
            return action
    return max(action for action, probability in enumerate(probabilities) if probability > 0)


def n_step_td_prediction(env, policy, n_episodes, n, alpha, gamma, rng):
    V = [0.0] * len(policy)
    for _ in range(n_episodes):
        S, R, T, t, tau = [env.reset()[0]], [0.0], float("inf"), 0, -1
        while tau != T - 1:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(draw(policy[S[t]], rng))
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, end + 1))
                if end < T or not terminated:
                    G += gamma ** (end - tau) * V[S[end]]
                V[S[tau]] += alpha * (G - V[S[tau]])
            t += 1
    return V


def td_lambda_prediction(env, policy, n_episodes, alpha, gamma, lam, rng):
    V = [0.0] * len(policy)
    for _ in range(n_episodes):
        z = [0.0] * len(V)
        state, _ = env.reset()
        while True:
            after, reward, terminated, truncated, _ = env.step(draw(policy[state], rng))
            delta = reward - V[state] if terminated else reward + gamma * V[after] - V[state]
            z[state] += 1
            for s in range(len(V)):
                V[s] += alpha * delta * z[s]
                z[s] *= gamma * lam
            if terminated or truncated:
                break
            state = after
    return V


def sarsa_lambda_step(Q, Z, s, a, r, s_next, a_next, terminated, alpha, gamma, lam):
    delta = r - Q[s][a]
    if not terminated:
        delta += gamma * Q[s_next][a_next]
    Z[s][a] = 1.0
    for i in range(len(Q)):
        for j in range(len(Q[i])):
            Q[i][j] += alpha * delta * Z[i][j]
            Z[i][j] *= gamma * lam


def zeros(env):
    return [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]


def train_sarsa_lambda(env, n_episodes, alpha, gamma, lam, choose):
    Q, returns = zeros(env), []
    for _ in range(n_episodes):
        Z = zeros(env)
        s, _ = env.reset()
        a = choose(Q[s])
        returns.append(0)
        while True:
            s_next, r, terminated, truncated, _ = env.step(a)
            returns[-1] += r
            a_next = 0 if terminated else choose(Q[s_next])
            sarsa_lambda_step(Q, Z, s, a, r, s_next, a_next, terminated, alpha, gamma, lam)
            if terminated or truncated:
                break
            s, a = s_next, a_next
    return Q, returns


def train_n_step_sarsa(env, n_episodes, n, alpha, gamma, choose):
    Q, returns = zeros(env), []
    for _ in range(n_episodes):
        S, R, T, t, tau = [env.reset()[0]], [0.0], float("inf"), 0, -1
        A = [choose(Q[S[0]])]
        while tau != T - 1:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(A[t])
                S.append(state)
                R.append(reward)
                if not terminated:
                    A.append(choose(Q[state]))
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, end + 1))
                if end < len(A):
                    G += gamma ** (end - tau) * Q[S[end]][A[end]]
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            t += 1
        returns.append(sum(R))
    return Q, returns
