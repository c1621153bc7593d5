"""The epsilon-greedy probabilities."""

import numpy as np


def best_actions(q: np.ndarray) -> np.ndarray:
    """A mask. It takes in the near ties that students may count as ties, so a replay never calls those impossible."""
    best = q.max()
    return q >= best - (1.001e-8 + 1.001e-5 * abs(best))


def greedy_shares(best: np.ndarray) -> np.ndarray:
    return best / np.count_nonzero(best)


def exploring_shares(best: np.ndarray) -> np.ndarray:
    return np.full(len(best), 1 / len(best))


def exploration_rate(epsilon: float) -> float:
    return epsilon


def mixed(rate: float, exploring: np.ndarray, greedy: np.ndarray) -> np.ndarray:
    return rate * exploring + (1 - rate) * greedy


def action_probabilities(q: np.ndarray, epsilon: float) -> np.ndarray:
    best = best_actions(q)
    return mixed(exploration_rate(epsilon), exploring_shares(best), greedy_shares(best))
