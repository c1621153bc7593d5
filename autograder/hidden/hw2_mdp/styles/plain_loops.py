"""Homework 2 with plain loops, lists and in-place sweeps."""


def mdp_from_env(env):
    table = env.unwrapped.P
    n_states = len(table)
    n_actions = len(table[0])
    P = []
    R = []
    for s in range(n_states):
        P.append([])
        R.append([])
        for a in range(n_actions):
            row = [0.0] * n_states
            expected = 0.0
            for probability, s_next, reward, terminated in table[s][a]:
                expected += probability * reward
                if not terminated:
                    row[s_next] += probability
            P[s].append(row)
            R[s].append(expected)
    return P, R


def look_ahead(P, R, V, gamma, s):
    values = []
    for a in range(len(R[s])):
        total = 0.0
        for s2 in range(len(V)):
            total += P[s][a][s2] * V[s2]
        values.append(float(R[s][a] + gamma * total))
    return values


def q_from_v(P, R, V, gamma):
    Q = []
    for s in range(len(R)):
        Q.append(look_ahead(P, R, V, gamma, s))
    return Q


def v_from_q(Q, policy):
    V = []
    for s in range(len(Q)):
        total = 0.0
        for a in range(len(Q[s])):
            total += policy[s][a] * Q[s][a]
        V.append(float(total))
    return V


def policy_evaluation(P, R, policy, gamma, tol):
    V = [0.0] * len(R)
    while True:
        biggest_change = 0.0
        for s in range(len(V)):
            new_value = v_from_q([look_ahead(P, R, V, gamma, s)], [policy[s]])[0]
            biggest_change = max(biggest_change, abs(new_value - V[s]))
            V[s] = new_value
        if biggest_change <= tol:
            return V


def value_iteration(P, R, gamma, tol):
    V = [0.0] * len(R)
    sweeps = 0
    while True:
        sweeps += 1
        biggest_change = 0.0
        for s in range(len(V)):
            new_value = max(look_ahead(P, R, V, gamma, s))
            biggest_change = max(biggest_change, abs(new_value - V[s]))
            V[s] = new_value
        if biggest_change <= tol:
            print("sweeps:", sweeps)
            return V


def policy_from_q(Q):
    actions = []
    for row in Q:
        best = 0
        for a in range(len(row)):
            if row[a] > row[best]:
                best = a
        actions.append(best)
    return actions


def policy_from_v(P, R, V, gamma):
    return policy_from_q(q_from_v(P, R, V, gamma))


def policy_iteration(P, R, gamma):
    actions = [0] * len(R)
    while True:
        policy = []
        for action in actions:
            row = [0.0] * len(R[0])
            row[action] = 1.0
            policy.append(row)
        V = policy_evaluation(P, R, policy, gamma, 1e-10 * (1 - gamma))
        Q = q_from_v(P, R, V, gamma)
        best = policy_from_q(Q)
        changed = False
        for s in range(len(actions)):
            if Q[s][best[s]] > Q[s][actions[s]] + 1e-9:
                actions[s] = best[s]
                changed = True
        if not changed:
            return actions


if __name__ == "__main__":
    print(policy_iteration([[[1.0], [0.0]]], [[1.0, 2.0]], 0.9))
