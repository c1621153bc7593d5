"""Homework 1: agent, environment, policy and return.

Rules for every function in this file:

- `rewards[t]` is the reward that follows the action at step `t`.
- `gamma` is anywhere in [0, 1], ends included.
- Arguments are passed by position. Sequences arrive as numpy arrays of any length, of integers or floats.
- Leave the arrays you are given unchanged, and let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
  Only a `Box` action must be an array, of the space's dtype.
- Take all randomness from `rng`, by any method, so that equal seeds give equal results.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.
"""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np


def discounted_return(rewards: np.ndarray, gamma: float) -> float:
    """The return from the first step: G_0 = sum over k of gamma^k * rewards[k].

    `rewards` has shape (T,). With no rewards the return is 0.0.

    >>> float(discounted_return(np.array([1, 2, 4]), 0.5))
    3.0
    """
    raise NotImplementedError


def returns_to_go(rewards: np.ndarray, gamma: float) -> np.ndarray:
    """The return from every step: G_t = rewards[t] + gamma * G_{t+1}, where G_T = 0.

    `rewards` has shape (T,), and so has the result; T may be 0 or in the thousands.
    Integer rewards still have fractional returns.

    >>> returns_to_go(np.array([1, 2, 1]), 0.5)
    array([2.25, 2.5 , 1.  ])
    """
    raise NotImplementedError


def deterministic_policy(actions: np.ndarray, n_actions: int) -> np.ndarray:
    """The policy table that always takes `actions[s]` in state `s`.

    `actions` has shape (S,). The result has shape (S, n_actions), even if some action is never taken:
    row `s` holds probability 1 at `actions[s]` and 0 elsewhere.

    >>> deterministic_policy(np.array([1, 0]), 3)
    array([[0., 1., 0.],
           [1., 0., 0.]])
    """
    raise NotImplementedError


def sample_action(policy: np.ndarray, state: int, rng: np.random.Generator) -> int:
    """One action, drawn so that action `a` has probability `policy[state, a]`.

    `policy` has shape (S, A), and each row sums to 1 up to rounding. Return a single number.

    >>> int(sample_action(np.array([[0.5, 0.5], [0.0, 1.0]]), 1, np.random.default_rng(0)))
    1
    """
    raise NotImplementedError


def random_action(space: gym.spaces.Discrete | gym.spaces.Box, rng: np.random.Generator) -> Any:
    """One action drawn uniformly from `space`.

    - `Discrete`: one of the `space.n` integers `space.start`, `space.start + 1`, ...
    - `Box` (floats, finite bounds, any shape): an array with the space's shape and dtype. Each coordinate
      is uniform between its own `space.low` and `space.high`, independently of the others.

    A plain `space.sample()` draws from the space's own generator, not from `rng`.

    >>> int(random_action(gym.spaces.Discrete(1, start=5), np.random.default_rng(0)))
    5
    """
    raise NotImplementedError


def rollout(env: gym.Env, act: Callable[[Any], Any], max_steps: int) -> tuple[list, list, list, bool]:
    """Play one episode and return `(states, actions, rewards, terminated)`.

    Reset `env` once, without a seed: it arrives seeded. Then at each step call `act(observation)` once and
    take that action, until the step is `terminated` or `truncated` or `max_steps` (at least 1) actions
    have been taken.

    `states` starts with the first observation and ends with the last, so it is one longer than `actions`
    and `rewards`. The fourth item is the last step's `terminated`: running out of time does not count.
    Observations and actions may be integers, vectors or images; store them as they are. The environment
    returns a fresh observation at each step.

    >>> rollout(gym.make("CliffWalking-v1"), lambda observation: 0, 2)
    ([36, 24, 12], [0, 0], [-1, -1], False)
    """
    raise NotImplementedError


def trajectory_probability(P: np.ndarray, policy: np.ndarray, states: np.ndarray, actions: np.ndarray) -> float:
    """The probability of a trajectory, given that it starts in `states[0]`.

    It is the product over t of policy[s_t, a_t] * P[s_t, a_t, s_{t+1}], which may be tiny or exactly 0.
    `P` has shape (S, A, S) and each `P[s, a]` sums to 1; `policy` has shape (S, A). `states` is one longer
    than `actions`. With no actions the probability is 1.0.

    >>> P = np.array([[[0.5, 0.5], [1.0, 0.0]], [[0.0, 1.0], [0.0, 1.0]]])
    >>> policy = np.array([[0.25, 0.75], [1.0, 0.0]])
    >>> float(trajectory_probability(P, policy, np.array([0, 1]), np.array([0])))
    0.125
    """
    raise NotImplementedError
