"""Homework 8: features, semi-gradients and the parts of DQN.

Rules for everything in this file:

- `gamma` and `alpha` are anywhere in [0, 1], ends included. Counts and sizes are at least 1.
- Weights are float64 arrays. Other sequences arrive as numpy arrays, of integers or floats.
- In a batch, the first axis counts transitions, and `terminated` is a boolean array.
- An episode ends on `terminated` or `truncated`. Only `terminated` removes the bootstrap term. The features and
  values that you are given for a terminal state need not be zero: it is for you to leave them out.
- Arguments are passed by position. Only `semi_gradient_td_update` changes one.
- Let no function's result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.

Rules for the two feature maps:

- `observation`, `low` and `high` are finite and have shape (d,). `high` > `low`, by very little or by a lot.
- u = (observation - low) / (high - low), with each coordinate then kept within [0, 1].
- In row-major order, the last coordinate changes fastest.
"""

import itertools
from collections.abc import Callable

import gymnasium as gym
import numpy as np

Features = Callable[[np.ndarray], np.ndarray]
Choose = Callable[[np.ndarray], int]


def tile_indices(
    observation: np.ndarray, low: np.ndarray, high: np.ndarray, n_tiles: int, n_tilings: int
) -> np.ndarray:
    """The index of the active tile in each tiling: `n_tilings` integers, in the order k = 0, 1, ...

    In tiling k, the tile has the coordinates c = floor(u * n_tiles + k / n_tilings). Its index is
    k * (n_tiles + 1)^d plus the row-major index of c in a grid of side n_tiles + 1. Within float32 rounding
    of an inner edge, either neighbour is right. u = 0 and u = 1 follow the formula.

    >>> tile_indices(np.array([0.4, 0.7]), np.array([0.0, 0.0]), np.array([1.0, 1.0]), 2, 2)
    array([ 1, 13])
    """
    raise NotImplementedError


def fourier_features(observation: np.ndarray, low: np.ndarray, high: np.ndarray, order: int) -> np.ndarray:
    """cos(pi * c . u) for every vector c in {0, ..., order}^d, in row-major order: shape ((order + 1)^d,).

    `order` may be 0.

    >>> fourier_features(np.array([1.0, 5.0]), np.array([0.0, -1.0]), np.array([3.0, 1.0]), 1)
    array([ 1. , -1. ,  0.5, -0.5])
    """
    raise NotImplementedError


def semi_gradient_td_update(
    w: np.ndarray, x: np.ndarray, r: float, x_next: np.ndarray, terminated: bool, alpha: float, gamma: float
) -> None:
    """One semi-gradient TD(0) update, in place: w += alpha * (target - w . x) * x.

    The target is r + gamma * w . x_next, or just r if `terminated`. All three arrays have shape (d,), and
    only `w` changes. What you return is ignored.

    >>> w = np.array([1.0, 2.0])
    >>> semi_gradient_td_update(w, np.array([1.0, 0.5]), 3.0, np.array([0.0, 2.0]), False, 0.1, 0.5)
    >>> w
    array([1.3 , 2.15])
    """
    raise NotImplementedError


def lstd(
    X: np.ndarray, rewards: np.ndarray, X_next: np.ndarray, terminated: np.ndarray, gamma: float, ridge: float
) -> np.ndarray:
    """Least-squares TD: the w, of shape (d,), that solves (ridge * I + sum of x (x - gamma x_next)^T) w = sum of r x.

    The sums run over the B transitions. `X` and `X_next` have shape (B, d), and B may be less than d. Where
    `terminated`, x_next counts as zero. `ridge` is at least 1e-3, and the system is well conditioned after each
    transition, so you may solve it once or keep its inverse up to date.

    >>> X, X_next = np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([[0.0, 1.0], [1.0, 1.0]])
    >>> lstd(X, np.array([1.0, 4.0]), X_next, np.array([False, True]), 0.5, 1.0)
    array([1., 2.])
    """
    raise NotImplementedError


def train_linear_sarsa(
    env: gym.Env, features: Features, n_features: int, n_episodes: int, alpha: float, gamma: float, choose: Choose
) -> tuple[np.ndarray, list[float]]:
    """Episodic semi-gradient SARSA. Returns `(W, episode_returns)`.

    `W` starts as zeros of shape (env.action_space.n, n_features). `features(observation)` is a pure function
    that gives a float64 vector x of length `n_features`, and the action values there are W @ x. An observation
    may be of any type.

    `choose(q)` takes the current action values and returns an action. It may be random, so call it once for
    each decision and use what it gave. Choose the next action before you update, and then take it. On
    truncation, choose one, use it in the target and do not take it. To call it for a terminal state is optional.

    After every step, the last included, W[a] += alpha * (target - W[a] . x) * x. The target is
    r + gamma * W[a_next] . x_next, or just r if `terminated`. Read both values from `W` as it then stands.

    Play `n_episodes` whole episodes, however long. `episode_returns` holds the undiscounted reward sum of each.
    `env` arrives seeded, so do not pass `reset` one seed again and again.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> train_linear_sarsa(Corridor(2), lambda s: np.array([1.0, s]), 2, 1, 0.5, 1.0, lambda q: 0)
    (array([[-0.75, -0.25]]), [-2.0])
    """
    raise NotImplementedError


class ReplayBuffer:
    """The latest `capacity` transitions. Store them in any way; two buffers share nothing.

    >>> buffer = ReplayBuffer(1)
    >>> buffer.add(np.array([1.0, 2.0]), 0, -1.0, np.array([3.0, 4.0]), False)
    >>> buffer.add(np.array([3.0, 4.0]), 1, 0.5, np.array([5.0, 6.0]), True)
    >>> len(buffer)
    1
    >>> x, a, r, x_next, terminated = buffer.sample(2, np.random.default_rng(0))
    >>> x.tolist(), a.tolist(), terminated.tolist()
    ([[3.0, 4.0], [3.0, 4.0]], [1, 1], [True, True])
    """

    def __init__(self, capacity: int) -> None:
        """An empty buffer."""
        raise NotImplementedError

    def add(self, x: np.ndarray, a: int, r: float, x_next: np.ndarray, terminated: bool) -> None:
        """Stores a transition. If the buffer is full, the oldest one goes.

        `x` and `x_next` have shape (d,), with one d for the whole buffer. Keep float64 copies of them, whatever
        their type: the caller may change its arrays afterwards.
        """
        raise NotImplementedError

    def __len__(self) -> int:
        """The number of transitions that it holds."""
        raise NotImplementedError

    def sample(self, batch_size: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Draws `batch_size` transitions, uniformly and with replacement. Returns `(x, a, r, x_next, terminated)`.

        `x` and `x_next` are float64, of shape (batch_size, d). The other three have shape (batch_size,), and
        `terminated` is boolean. Row i of all five is one transition. The draws are independent, so `batch_size`
        may exceed `len(self)`. The buffer stays as it is, and is never sampled while empty. Take all randomness
        from `rng`, by any method, so that equal seeds give equal batches.
        """
        raise NotImplementedError


def dqn_targets(rewards: np.ndarray, q_next: np.ndarray, terminated: np.ndarray, gamma: float) -> np.ndarray:
    """The Q-learning target of each transition, shape (B,).

    Target i is rewards[i] + gamma * max q_next[i], or just rewards[i] if `terminated[i]`. `q_next` is (B, A).

    >>> dqn_targets(np.array([1.0, 2.0]), np.array([[4.0, 8.0], [6.0, 3.0]]), np.array([False, True]), 0.5)
    array([5., 2.])
    """
    raise NotImplementedError


def double_dqn_targets(
    rewards: np.ndarray, q_next_online: np.ndarray, q_next_target: np.ndarray, terminated: np.ndarray, gamma: float
) -> np.ndarray:
    """The Double DQN target of each transition, shape (B,).

    Target i is rewards[i] + gamma * q_next_target[i, b], where b is a best action in q_next_online[i], or just
    rewards[i] if `terminated[i]`. Both tables are (B, A). Where several actions are best, any one of them is right.
    Values that differ by less than `numpy.isclose`'s defaults may be treated as tied or not.

    >>> double_dqn_targets(np.array([1.0]), np.array([[7.0, 2.0]]), np.array([[4.0, 8.0]]), np.array([False]), 0.5)
    array([3.])
    """
    raise NotImplementedError


def huber_loss(q: np.ndarray, actions: np.ndarray, targets: np.ndarray, delta: float) -> tuple[float, np.ndarray]:
    """`(loss, gradient)`: the mean Huber loss of a batch, and its gradient with respect to `q`.

    `q` is (B, A); the integers `actions` and the numbers `targets` are (B,); `delta` > 0. Transition i has the error
    e = q[i, actions[i]] - targets[i]. Its loss is e^2 / 2 where abs(e) <= delta, and delta * (abs(e) - delta / 2)
    elsewhere. `loss` is the mean of these, a single number. `gradient` has the shape of `q`.

    >>> huber_loss(np.array([[1.0, 9.0], [9.0, 2.0]]), np.array([0, 1]), np.array([0.5, 5.0]), 1.0)
    (1.3125, array([[ 0.25,  0.  ], [ 0.  , -0.5 ]]))
    """
    raise NotImplementedError
