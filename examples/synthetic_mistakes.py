"""Wrong answers to hw4_control, written for the demo. It appends them to the reference, where they replace its own."""

import typing

import gymnasium as gym
import numpy as np

if typing.TYPE_CHECKING:  # a submission defines these itself
    from hw4_control import epsilon_greedy, sarsa_step


def epsilon_greedy_probs(q: np.ndarray, epsilon: float) -> np.ndarray:
    """Explores with probability 1 - epsilon."""
    best = q == q.max()
    return (1 - epsilon) / len(q) + epsilon * best / best.sum()


def q_learning_step(
    Q: np.ndarray, s: int, a: int, r: float, s_next: int, terminated: bool, alpha: float, gamma: float
) -> None:
    """Bootstraps from a terminal state."""
    Q[s, a] += alpha * (r + gamma * Q[s_next].max() - Q[s, a])


def train_sarsa(
    env: gym.Env, n_episodes: int, alpha: float, gamma: float, epsilon: typing.Any, rng: np.random.Generator
) -> tuple[np.ndarray, list[float]]:
    """Takes a time limit for the end of the task."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))  # type: ignore[attr-defined]
    returns = []
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], epsilon(episode), rng)
        total, done = 0.0, False
        while not done:
            s_next, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a_next = epsilon_greedy(Q[s_next], epsilon(episode), rng)
            sarsa_step(Q, s, a, float(r), s_next, a_next, done, alpha, gamma)
            total += float(r)
            s, a = s_next, a_next
        returns.append(total)
    return Q, returns


def discretize(observation: np.ndarray, low: np.ndarray, high: np.ndarray, bins: np.ndarray) -> int:
    """Numbers the cells with the first coordinate changing fastest."""
    cells = np.clip(np.floor((observation - low) / (high - low) * bins), 0, bins - 1).astype(int)
    return int(np.ravel_multi_index(tuple(cells), tuple(bins), order="F"))
