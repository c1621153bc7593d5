"""Homework 2 in vectorised numpy, with linear solves."""

import numpy as np


def mdp_from_env(env):
    S, A = env.observation_space.n, env.action_space.n
    P, R = np.zeros((S, A, S)), np.zeros((S, A))
    for s, a in np.ndindex(S, A):
        p, s_next, r, terminated = np.array(env.unwrapped.P[s][a], dtype=float).T
        R[s, a] = p @ r
        np.add.at(P[s, a], s_next.astype(int), p * (1 - terminated))
    return P, R


def q_from_v(P, R, V, gamma):
    return R + gamma * P @ V


def v_from_q(Q, policy):
    return np.einsum("sa,sa->s", policy, Q)


def policy_evaluation(P, R, policy, gamma, tol):
    transitions = np.einsum("sa,sat->st", policy, P)
    return np.linalg.solve(np.eye(len(R)) - gamma * transitions, (policy * R).sum(axis=1))


def value_iteration(P, R, gamma, tol):
    V, previous = R.max(axis=1), np.zeros(len(R))
    while not np.allclose(V, previous, rtol=0, atol=tol):
        V, previous = (R + gamma * (P @ V)).max(axis=1), V
    return V


def policy_from_q(Q):
    return np.isclose(Q, Q.max(axis=1, keepdims=True)).argmax(axis=1)


def policy_from_v(P, R, V, gamma):
    return policy_from_q(q_from_v(P, R, V, gamma))


def policy_iteration(P, R, gamma):
    states, actions = np.arange(len(R)), R.argmax(axis=1)
    while True:
        V = np.linalg.solve(np.eye(len(R)) - gamma * P[states, actions], R[states, actions])
        Q = R + gamma * (P @ V)
        keep = np.isclose(Q[states, actions], Q.max(axis=1))
        if keep.all():
            return actions
        actions = np.where(keep, actions, Q.argmax(axis=1))
