"""Homework 2: Bellman equations and planning.

Rules for every function in this file:

- `P` has shape (S, A, S). `P[s, a, s2]` is the probability of moving to `s2` with the episode still running,
  so `P[s, a]` sums to 1 minus the chance that the episode ends. `R[s, a]` is the expected reward.
- `V` has shape (S,); `R`, `Q` and `policy` have shape (S, A). All are float64, and values may be negative.
  A row of `policy` holds action probabilities.
- `gamma` is anywhere in [0, 1], ends included. With `gamma` = 1, every policy you are asked to evaluate ends
  with probability 1, and a policy that never ends loses reward without bound, as on the cliff.
- Where several actions are best, any of them is right. Values that differ by less than `numpy.isclose`'s
  defaults may be treated as tied or not.
- Arguments are passed by position. Leave them unchanged, and let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
- You may add helpers, print, and import from the standard library, numpy and gymnasium. Plain loops are
  fast enough.
"""

import gymnasium as gym
import numpy as np


def mdp_from_env(env: gym.Env) -> tuple[np.ndarray, np.ndarray]:
    """The arrays `(P, R)` of a toy-text environment.

    `env.unwrapped.P[s][a]` lists the outcomes of action `a` in state `s`, each as
    `(probability, s_next, reward, terminated)`. Use every row as listed, those of terminal states too.
    One `s_next` may be listed several times, with different rewards. Every outcome counts in the expected
    reward `R[s, a]`; an outcome with `terminated` does not count in `P`.

    >>> P, R = mdp_from_env(gym.make("CliffWalking-v1"))
    >>> P.shape, float(R[36, 1]), float(P[35, 2].sum())  # a fall, and the step into the goal
    ((48, 4, 48), -100.0, 0.0)
    """
    # BEGIN SOLUTION
    table = env.unwrapped.P  # type: ignore[attr-defined]
    n_states, n_actions = len(table), len(table[0])
    P, R = np.zeros((n_states, n_actions, n_states)), np.zeros((n_states, n_actions))
    for s, a in np.ndindex(n_states, n_actions):
        for probability, s_next, reward, terminated in table[s][a]:
            R[s, a] += probability * reward
            if not terminated:
                P[s, a, s_next] += probability
    return P, R
    # END SOLUTION


def q_from_v(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """The one-step look-ahead, shape (S, A): Q[s, a] = R[s, a] + gamma * sum over s2 of P[s, a, s2] * V[s2].

    >>> q_from_v(np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]]), np.array([4.0]), 0.5)
    array([[3., 2.]])
    """
    # BEGIN SOLUTION
    return R + gamma * (P @ V)
    # END SOLUTION


def v_from_q(Q: np.ndarray, policy: np.ndarray) -> np.ndarray:
    """A policy's state values from its action values, shape (S,): V[s] = sum over a of policy[s, a] * Q[s, a].

    >>> v_from_q(np.array([[4.0, 8.0]]), np.array([[0.75, 0.25]]))
    array([5.])
    """
    # BEGIN SOLUTION
    return (policy * Q).sum(axis=1)
    # END SOLUTION


def policy_evaluation(P: np.ndarray, R: np.ndarray, policy: np.ndarray, gamma: float, tol: float) -> np.ndarray:
    """V_pi, shape (S,): the solution of V[s] = sum over a of policy[s, a] * (R[s, a] + gamma * P[s, a] . V).

    You may stop once a sweep changes no value by more than `tol` (> 0, and possibly tiny); that can take
    thousands of sweeps. Any method is right, a linear solve or in-place sweeps included, if its error is
    within 10 * tol * horizon. The horizon is 1 / (1 - gamma), or with `gamma` = 1 the longest expected episode.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])  # action 0 stays, action 1 ends
    >>> np.round(policy_evaluation(P, R, np.array([[0.5, 0.5]]), 0.5, 1e-9), 6)
    array([2.])
    """
    # BEGIN SOLUTION
    V = np.zeros(len(R))
    while True:
        V_new = v_from_q(q_from_v(P, R, V, gamma), policy)
        if np.abs(V_new - V).max() < tol:
            return V_new
        V = V_new
    # END SOLUTION


def value_iteration(P: np.ndarray, R: np.ndarray, gamma: float, tol: float) -> np.ndarray:
    """V*, shape (S,): the solution of V[s] = max over a of (R[s, a] + gamma * P[s, a] . V).

    `tol` and the allowed error are as in `policy_evaluation`.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])  # action 0 stays, action 1 ends
    >>> np.round(value_iteration(P, R, 0.9, 1e-9), 6)
    array([10.])
    """
    # BEGIN SOLUTION
    V = np.zeros(len(R))
    while True:
        V_new = q_from_v(P, R, V, gamma).max(axis=1)
        if np.abs(V_new - V).max() < tol:
            return V_new
        V = V_new
    # END SOLUTION


def policy_from_q(Q: np.ndarray) -> np.ndarray:
    """One best action per state, shape (S,): an `a` with the largest `Q[s, a]`.

    >>> policy_from_q(np.array([[1.0, 3.0], [-2.0, -5.0]]))
    array([1, 0])
    """
    # BEGIN SOLUTION
    return Q.argmax(axis=1)
    # END SOLUTION


def policy_from_v(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """One best action per state, shape (S,): an `a` with the largest one-step look-ahead from `V`.

    >>> policy_from_v(np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]]), np.array([4.0]), 0.5)
    array([0])
    """
    # BEGIN SOLUTION
    return policy_from_q(q_from_v(P, R, V, gamma))
    # END SOLUTION


def policy_iteration(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    """One optimal action per state, shape (S,). Here `gamma` < 1.

    Evaluate the current policy accurately, improve it greedily, and repeat until nothing improves.
    It must end even when actions tie. Rounding can make two equally good actions take turns at looking
    better, so change an action only for one that is better by more than the error of your evaluation.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])  # action 0 stays, action 1 ends
    >>> policy_iteration(P, R, 0.9), policy_iteration(P, R, 0.1)
    (array([0]), array([1]))
    """
    # BEGIN SOLUTION
    states, actions = np.arange(len(R)), np.zeros(len(R), dtype=int)
    while True:
        V = np.linalg.solve(np.eye(len(R)) - gamma * P[states, actions], R[states, actions])
        Q = q_from_v(P, R, V, gamma)
        improves = ~np.isclose(Q.max(axis=1), Q[states, actions], rtol=1e-10, atol=1e-10)
        if not improves.any():
            return actions
        actions = np.where(improves, policy_from_q(Q), actions)
    # END SOLUTION
