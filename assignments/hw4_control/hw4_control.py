"""Homework 4: epsilon-greedy control.

Rules for every function in this file:

- `gamma`, `alpha` and `epsilon` are anywhere in [0, 1], ends included.
- `Q` is a float64 array of shape (S, A), and values may be negative. The row of a terminal state need not be zero.
- An episode ends on `terminated` or `truncated`. Only `terminated` removes the bootstrap term.
- Values that differ by less than `numpy.isclose`'s defaults may be treated as tied or not.
- Arguments are passed by position. Only the `*_step` functions change one. Let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
- Take all randomness from `rng`, by any method, so that equal seeds give equal results.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.

Rules for the four `train_*` functions:

- Start from a zero `Q`, sized by `env.observation_space.n` and `env.action_space.n`.
- Play `n_episodes` whole episodes, however long, acting epsilon-greedily on the current `Q`, with ties shared.
- `epsilon` is a function: episode `i`, counted from 0, uses `epsilon(i)` throughout.
- Return `(Q, episode_returns)`, where `episode_returns` holds the undiscounted reward sum of each episode.
- `env` arrives seeded. You may pass `reset` a fresh seed drawn from `rng`, but not one seed again and again.
"""

from collections.abc import Callable

import gymnasium as gym
import numpy as np

Schedule = Callable[[int], float]


def epsilon_greedy_probs(q: np.ndarray, epsilon: float) -> np.ndarray:
    """The epsilon-greedy action probabilities, shape (A,), for one row `q` of Q.

    Every action gets epsilon / A. The actions with the largest value share the other 1 - epsilon equally.

    >>> epsilon_greedy_probs(np.array([1.0, 3.0, 3.0, 0.0]), 0.2)
    array([0.05, 0.45, 0.45, 0.05])
    """
    raise NotImplementedError


def epsilon_greedy(q: np.ndarray, epsilon: float, rng: np.random.Generator) -> int:
    """One action, drawn with the probabilities of `epsilon_greedy_probs(q, epsilon)`.

    So exploration may pick a best action too, and tied best actions are equally likely.

    >>> int(epsilon_greedy(np.array([1.0, 3.0, 2.0]), 0.0, np.random.default_rng(0)))
    1
    """
    raise NotImplementedError


def linear_epsilon(episode: int, start: float, end: float, duration: int) -> float:
    """`start` at episode 0, a straight line down to `end` at episode `duration`, and `end` from then on.

    `start` >= `end`, and `duration` is at least 1.

    >>> [linear_epsilon(episode, 1.0, 0.5, 4) for episode in (0, 1, 4, 9)]
    [1.0, 0.875, 0.5, 0.5]
    """
    raise NotImplementedError


def exponential_epsilon(episode: int, start: float, end: float, rate: float) -> float:
    """max(end, start * rate^episode), where 0 < `rate` <= 1 and episodes count from 0.

    >>> [exponential_epsilon(episode, 0.8, 0.1, 0.5) for episode in (0, 1, 2, 9)]
    [0.8, 0.4, 0.2, 0.1]
    """
    raise NotImplementedError


def sarsa_step(
    Q: np.ndarray, s: int, a: int, r: float, s_next: int, a_next: int, terminated: bool, alpha: float, gamma: float
) -> None:
    """One SARSA update, in place: Q[s, a] += alpha * (target - Q[s, a]).

    The target is r + gamma * Q[s_next, a_next], or just r if `terminated`.
    No other entry changes. `s_next` may equal `s`. What you return is ignored.

    >>> Q = np.array([[1.0, 0.0], [4.0, 8.0]])
    >>> sarsa_step(Q, 0, 0, 2.0, 1, 0, False, 0.1, 0.5)
    >>> Q[0]
    array([1.3, 0. ])
    """
    raise NotImplementedError


def q_learning_step(
    Q: np.ndarray, s: int, a: int, r: float, s_next: int, terminated: bool, alpha: float, gamma: float
) -> None:
    """One Q-learning update, in place: Q[s, a] += alpha * (target - Q[s, a]).

    The target is r + gamma * max Q[s_next], or just r if `terminated`.
    No other entry changes. `s_next` may equal `s`. What you return is ignored.

    >>> Q = np.array([[1.0, 0.0], [4.0, 8.0]])
    >>> q_learning_step(Q, 0, 0, 2.0, 1, False, 0.1, 0.5)
    >>> Q[0]
    array([1.5, 0. ])
    """
    raise NotImplementedError


def expected_sarsa_step(
    Q: np.ndarray, s: int, a: int, r: float, s_next: int, terminated: bool, alpha: float, gamma: float, epsilon: float
) -> None:
    """One Expected SARSA update, in place: Q[s, a] += alpha * (target - Q[s, a]).

    The target is r + gamma * sum over b of p[b] * Q[s_next, b], where `p` holds the epsilon-greedy probabilities
    for `Q[s_next]`, or just r if `terminated`.
    No other entry changes. `s_next` may equal `s`. What you return is ignored.

    >>> Q = np.array([[1.0, 0.0], [4.0, 8.0]])
    >>> expected_sarsa_step(Q, 0, 0, 2.0, 1, False, 0.1, 0.5, 0.5)
    >>> Q[0]
    array([1.45, 0.  ])
    """
    raise NotImplementedError


def train_sarsa(
    env: gym.Env, n_episodes: int, alpha: float, gamma: float, epsilon: Schedule, rng: np.random.Generator
) -> tuple[np.ndarray, list[float]]:
    """SARSA: one `sarsa_step` after every step, the last included. The rules at the top of the file apply.

    The action in the target is the one you take next. On truncation, draw it as usual and do not take it.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> train_sarsa(Corridor(2), 2, 0.5, 1.0, lambda i: 0.1, np.random.default_rng(0))
    (array([[-1.  ], [-0.75], [ 0.  ]]), [-2.0, -2.0])
    """
    raise NotImplementedError


def train_q_learning(
    env: gym.Env, n_episodes: int, alpha: float, gamma: float, epsilon: Schedule, rng: np.random.Generator
) -> tuple[np.ndarray, list[float]]:
    """Q-learning: one `q_learning_step` after every step, the last included. The rules at the top apply.

    You may choose the next action from `Q` before or after the update.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> train_q_learning(Corridor(2), 2, 0.5, 1.0, lambda i: 0.1, np.random.default_rng(0))
    (array([[-1.  ], [-0.75], [ 0.  ]]), [-2.0, -2.0])
    """
    raise NotImplementedError


def train_expected_sarsa(
    env: gym.Env, n_episodes: int, alpha: float, gamma: float, epsilon: Schedule, rng: np.random.Generator
) -> tuple[np.ndarray, list[float]]:
    """Expected SARSA: one `expected_sarsa_step` after every step, the last included. The rules at the top apply.

    The target uses the episode's own epsilon. You may choose the next action from `Q` before or after the update.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> train_expected_sarsa(Corridor(2), 2, 0.5, 1.0, lambda i: 0.5, np.random.default_rng(0))
    (array([[-1.  ], [-0.75], [ 0.  ]]), [-2.0, -2.0])
    """
    raise NotImplementedError


def train_mc_control(
    env: gym.Env, n_episodes: int, alpha: float | None, gamma: float, epsilon: Schedule, rng: np.random.Generator
) -> tuple[np.ndarray, list[float]]:
    """First-visit Monte Carlo control. The rules at the top of the file apply.

    `Q` changes only when an episode ends. Then each (state, action) pair of the episode moves once, towards
    the discounted return from its earliest visit. The step size is `alpha` (0.0 is a valid one), or
    1 / N(s, a) if `alpha` is None, where N(s, a) counts the updates of that pair over all episodes, this one
    included. A truncated episode counts with the rewards seen.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> train_mc_control(Corridor(2), 2, None, 0.5, lambda i: 0.1, np.random.default_rng(0))
    (array([[-1.5], [-1. ], [ 0. ]]), [-2.0, -2.0])
    """
    raise NotImplementedError


def discretize(observation: np.ndarray, low: np.ndarray, high: np.ndarray, bins: np.ndarray) -> int:
    """The index of the grid cell that holds `observation`. All four arrays are finite and have shape (D,).

    Coordinate `i` has `bins[i]` (at least 1) equal cells from `low[i]` to `high[i]`, a range that may be very
    narrow or wide. A value outside the range, or equal to `high[i]`, falls in the nearest cell. Within float32
    rounding of an inner edge, either neighbour is right. Cells are numbered from 0 in row-major order:
    the last coordinate changes fastest.

    >>> int(discretize(np.array([0.7, 5.0]), np.array([0.0, -1.0]), np.array([1.0, 1.0]), np.array([2, 3])))
    5
    """
    raise NotImplementedError
