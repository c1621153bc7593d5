"""A correct homework 2, cut into small parts so that each mistake can replace one. The tests compare with this."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import gymnasium as gym
import numpy as np

Outcome = tuple[float, int, float, bool]
"""`(probability, s_next, reward, terminated)`"""
Table = dict[int, dict[int, list[Outcome]]]
Model = tuple[np.ndarray, np.ndarray]
Backup = Callable[[np.ndarray], np.ndarray]

MOST_SWEEPS = 100_000
PATIENCE = 200
"""Sweeps. In every MDP of the tests, the change per sweep shrinks within so many."""
BLOWN_UP = 1e30


# The model


def listed_outcomes(table: Table, s: int, a: int) -> list[Outcome]:
    return table[s][a]


def counted_reward(reward: float, terminated: bool) -> float:
    return reward


def expected_reward(outcomes: list[Outcome]) -> float:
    return sum(probability * counted_reward(reward, terminated) for probability, _, reward, terminated in outcomes)


def gathered(so_far: float, probability: float) -> float:
    return so_far + probability


def chance_after(so_far: float, probability: float, terminated: bool) -> float:
    return so_far if terminated else gathered(so_far, probability)


def new_rewards(n_states: int, n_actions: int) -> np.ndarray:
    return np.zeros((n_states, n_actions))


def finished_model(table: Table, P: np.ndarray, R: np.ndarray) -> Model:
    return P, R


def mdp_from_env(env: gym.Env) -> Model:
    unwrapped: Any = env.unwrapped
    table = unwrapped.P
    n_states, n_actions = len(table), len(table[0])
    P, R = np.zeros((n_states, n_actions, n_states)), new_rewards(n_states, n_actions)
    for s, a in np.ndindex(n_states, n_actions):
        outcomes = listed_outcomes(table, s, a)
        R[s, a] = expected_reward(outcomes)
        for probability, s_next, _, terminated in outcomes:
            P[s, a, s_next] = chance_after(P[s, a, s_next], probability, terminated)
    return finished_model(table, P, R)


# One step


def discount(gamma: float) -> float:
    return gamma


def immediate_reward(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    return R


def expected_next_value(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    return P @ V


def q_from_v(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return immediate_reward(P, R, gamma) + discount(gamma) * expected_next_value(P, V)


def action_weights(policy: np.ndarray) -> np.ndarray:
    return policy


def total_per_state(weighted: np.ndarray) -> np.ndarray:
    return weighted.sum(axis=1)


def v_from_q(Q: np.ndarray, policy: np.ndarray) -> np.ndarray:
    return total_per_state(action_weights(policy) * Q)


def compared_values(Q: np.ndarray) -> np.ndarray:
    return Q


def best_actions(Q: np.ndarray) -> np.ndarray:
    return Q.argmax(axis=1)


def policy_from_q(Q: np.ndarray) -> np.ndarray:
    return best_actions(compared_values(Q))


def action_scores(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return q_from_v(P, R, V, gamma)


def policy_from_v(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return policy_from_q(action_scores(P, R, V, gamma))


# Sweeps


def sweep_numbers(n_states: int) -> Iterable[int]:
    return itertools.count()


def largest_change(change: np.ndarray) -> float:
    return np.abs(change).max()


def sweep(backup: Backup, V: np.ndarray) -> tuple[np.ndarray, float]:
    """The new values, and how much they changed."""
    V_new = backup(V)
    return V_new, largest_change(V_new - V)


def delta_after(delta: float, change: float) -> float:
    return change


def tolerance(tol: float, V: np.ndarray) -> float:
    return tol


def has_settled(V: np.ndarray, V_new: np.ndarray, delta: float, tol: float) -> bool:
    return delta < tolerance(tol, V_new)


def settled_values(backup: Backup, n_states: int, tol: float) -> np.ndarray:
    V, delta, earlier_change = np.zeros(n_states), 0.0, np.inf
    for number in sweep_numbers(n_states):
        V_new, change = sweep(backup, V)
        delta = delta_after(delta, change)
        if has_settled(V, V_new, delta, tol):
            return V_new
        if number > MOST_SWEEPS or not abs(change) < BLOWN_UP:
            raise TimeoutError("the values never settle")
        if number % PATIENCE == 0:
            if change > 0.999 * earlier_change or change == 0:
                raise TimeoutError("the values never settle")
            earlier_change = change
        V = V_new
    return V


def sweep_discount(gamma: float) -> float:
    return gamma


def evaluation_backup(P: np.ndarray, R: np.ndarray, policy: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return v_from_q(q_from_v(P, R, V, gamma), policy)


def policy_evaluation(P: np.ndarray, R: np.ndarray, policy: np.ndarray, gamma: float, tol: float) -> np.ndarray:
    gamma = sweep_discount(gamma)
    return settled_values(lambda V: evaluation_backup(P, R, policy, V, gamma), len(R), tol)


def best_values(Q: np.ndarray) -> np.ndarray:
    return Q.max(axis=1)


def optimality_backup(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return best_values(q_from_v(P, R, V, gamma))


def value_iteration(P: np.ndarray, R: np.ndarray, gamma: float, tol: float) -> np.ndarray:
    gamma = sweep_discount(gamma)
    return settled_values(lambda V: optimality_backup(P, R, V, gamma), len(R), tol)


# Policy iteration


def round_numbers() -> Iterable[int]:
    return itertools.count()


def chain_values(transitions: np.ndarray, rewards: np.ndarray, gamma: float) -> np.ndarray:
    """The values of a Markov chain: an MDP in which every state's action has been chosen."""
    return np.linalg.solve(np.eye(len(rewards)) - gamma * transitions, rewards)


def margin(values: np.ndarray) -> np.ndarray:
    return 1e-10 * (1 + np.abs(values))


def states_to_change(Q: np.ndarray, actions: np.ndarray, best: np.ndarray) -> np.ndarray:
    states = np.arange(len(Q))
    return np.abs(Q[states, best] - Q[states, actions]) > margin(Q[states, actions])


def is_stable(changed: np.ndarray) -> bool:
    return not changed.any()


def policy_iteration(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    states, actions = np.arange(len(R)), np.zeros(len(R), dtype=int)
    tried = set()
    for _ in round_numbers():
        if actions.tobytes() in tried:
            raise TimeoutError("the policies go round in a circle")
        tried.add(actions.tobytes())
        Q = action_scores(P, R, chain_values(P[states, actions], R[states, actions], gamma), gamma)
        best = policy_from_q(Q)
        changed = states_to_change(Q, actions, best)
        actions = np.where(changed, best, actions)
        if is_stable(changed):
            break
    return actions
