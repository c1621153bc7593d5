"""Homework 9: REINFORCE, actor-critic, GAE and PPO.

Rules for every function in this file:

- `rewards[t]` is the reward that follows the action at step `t`.
- `gamma`, `lam` and every step size are anywhere in [0, 1], ends included.
- `theta` has shape (A, d), a feature vector `x` has shape (d,), and the policy at `x` is softmax(theta @ x).
  Wherever the policy is used, the preferences theta @ x may be as large as 1e4 in size.
- A score is the gradient of a log probability. Actions are numbered from 0.
- `theta` and features are float64. Any other array of numbers may hold integers. No array is empty.
- Arguments are passed by position. Change none of them, and let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
  Add no small constant for safety, and do not normalise or clip anything unless the docstring says so.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.

Rules for the two `train_*` functions:

- Weights start at zero. A is `env.action_space.n`, and d is `n_features`.
- `features(observation)` is a pure function that gives `x`. The observation may be of any kind.
- Play `n_episodes` whole episodes, however long. An episode ends on `terminated` or `truncated`.
- `episode_returns` has the undiscounted sum of the rewards of each episode.
- Take all randomness from `rng`, by any method, so that equal seeds give equal results. `env` arrives seeded:
  you may pass `reset` a fresh seed drawn from `rng`, but not one seed again and again.
"""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np


def softmax(preferences: np.ndarray) -> np.ndarray:
    """exp(preferences), scaled so that it sums to 1 along the last axis. The result has the same shape.

    `preferences` has one axis or more. The result must be finite, and right, for preferences as large as 1e4
    in size, of either sign, even if one row is far above another.

    >>> softmax(np.array([[0.0, np.log(3)], [1000.0, 1000.0]]))
    array([[0.25, 0.75],
           [0.5 , 0.5 ]])
    """
    # BEGIN SOLUTION
    weights = np.exp(preferences - preferences.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
    # END SOLUTION


def softmax_score(theta: np.ndarray, x: np.ndarray, a: int) -> np.ndarray:
    """The gradient of log pi(a | x) with respect to `theta`, shape (A, d).

    Row b is (1 - pi(b | x)) * x if b is `a`, and -pi(b | x) * x otherwise.

    >>> softmax_score(np.zeros((2, 3)), np.array([1.0, 2.0, -4.0]), 0)
    array([[ 0.5,  1. , -2. ],
           [-0.5, -1. ,  2. ]])
    """
    # BEGIN SOLUTION
    row_weights = -softmax(theta @ x)
    row_weights[a] += 1
    return np.outer(row_weights, x)
    # END SOLUTION


def gaussian_score(mean: np.ndarray, log_std: np.ndarray, action: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The scores of `action`, as `(with respect to mean, with respect to log_std)`.

    Each `action[i]` is drawn independently from a normal with mean `mean[i]` and standard deviation
    exp(`log_std[i]`). The three arguments and the two results are vectors of one length, which may be 1.

    >>> gaussian_score(np.array([1.0, 0.0]), np.log([2.0, 1.0]), np.array([7.0, 0.0]))
    (array([1.5, 0. ]), array([ 8., -1.]))
    """
    # BEGIN SOLUTION
    std = np.exp(log_std)
    z = (action - mean) / std
    return z / std, z**2 - 1
    # END SOLUTION


def reinforce_gradient(
    theta: np.ndarray, X: np.ndarray, actions: np.ndarray, rewards: np.ndarray, baseline: np.ndarray, gamma: float
) -> np.ndarray:
    """One episode's estimate of the policy gradient, shape (A, d).

    It is the sum over t, counted from 0, of gamma^t * (G_t - baseline[t]) times the score of `actions[t]` at
    `X[t]`. G_t is the discounted return from step t on, which starts with `rewards[t]`. For an episode of T
    steps, `X` has shape (T, d), and `actions`, `rewards` and `baseline` have shape (T,).

    >>> X, actions = np.eye(2), np.array([0, 1])
    >>> reinforce_gradient(np.zeros((2, 2)), X, actions, np.array([1.0, 8.0]), np.array([2.0, 4.0]), 0.5)
    array([[ 1.5, -1. ],
           [-1.5,  1. ]])
    """
    # BEGIN SOLUTION
    weights, G = np.zeros(len(rewards)), 0.0
    for t in reversed(range(len(rewards))):
        G = rewards[t] + gamma * G
        weights[t] = gamma**t * (G - baseline[t])
    # Row t, times X[t], is the score of step t. One product then sums them all.
    score_rows = np.eye(len(theta))[actions] - softmax(X @ theta.T)
    return (weights[:, None] * score_rows).T @ X
    # END SOLUTION


def train_reinforce(
    env: gym.Env,
    features: Callable[[Any], np.ndarray],
    n_features: int,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, list[float]]:
    """REINFORCE. Returns `(theta, episode_returns)`.

    Draw every action from the current policy. After each episode, add to `theta` `alpha` times that episode's
    `reinforce_gradient`, with a baseline of zeros. A truncated episode counts with the rewards seen.

    This differs from Sutton and Barto's pseudocode, which changes `theta` once for each t. Here there is one
    step for each episode, so every score is taken at the `theta` that played it.

    >>> from rlgrade.envs import Scripted
    >>> env = Scripted(2, 2, [([0, 1], [4.0], "terminated")])
    >>> theta, episode_returns = train_reinforce(env, lambda s: np.ones(1), 1, 1, 0.25, 1.0, np.random.default_rng(0))
    >>> np.sort(theta[:, 0]), episode_returns
    (array([-0.5,  0.5]), [4.0])
    """
    # BEGIN SOLUTION
    n_actions = int(env.action_space.n)  # type: ignore[attr-defined]
    theta, episode_returns = np.zeros((n_actions, n_features)), []
    for _episode in range(n_episodes):
        observation, _ = env.reset()
        X, actions, rewards, done = [], [], [], False
        while not done:
            X.append(features(observation))
            actions.append(rng.choice(n_actions, p=softmax(theta @ X[-1])))
            observation, r, terminated, truncated, _ = env.step(actions[-1])
            rewards.append(float(r))
            done = terminated or truncated
        no_baseline = np.zeros(len(rewards))
        gradient = reinforce_gradient(theta, np.array(X), np.array(actions), np.array(rewards), no_baseline, gamma)
        theta += alpha * gradient
        episode_returns.append(sum(rewards))
    return theta, episode_returns
    # END SOLUTION


def train_actor_critic(
    env: gym.Env,
    features: Callable[[Any], np.ndarray],
    n_features: int,
    n_episodes: int,
    alpha_theta: float,
    alpha_w: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """One-step actor-critic. Returns `(theta, w, episode_returns)`, where `w` has shape (d,).

    At step t, counted from 0 in each episode, draw the action from the current policy, which includes the update
    of the step before. Take it, and work out the critic's TD error once, before any weight changes:

        delta = r + gamma * w @ x_next - w @ x
        w     += alpha_w * delta * x
        theta += alpha_theta * gamma^t * delta * (the score of the action at x)

    If the step `terminated`, `x_next` counts as zero, whatever `features` gives for it. If it was only truncated,
    it does not. The last step of an episode gets its update too.

    >>> from rlgrade.envs import Scripted
    >>> env, rng = Scripted(2, 2, [([0, 1], [4.0], "terminated")]), np.random.default_rng(0)
    >>> theta, w, episode_returns = train_actor_critic(env, lambda s: np.ones(1), 1, 1, 0.25, 0.5, 1.0, rng)
    >>> np.sort(theta[:, 0]), w, episode_returns
    (array([-0.5,  0.5]), array([2.]), [4.0])
    """
    # BEGIN SOLUTION
    n_actions = int(env.action_space.n)  # type: ignore[attr-defined]
    theta, w, episode_returns = np.zeros((n_actions, n_features)), np.zeros(n_features), []
    for _episode in range(n_episodes):
        observation, _ = env.reset()
        x, discount, total, done = features(observation), 1.0, 0.0, False
        while not done:
            a = rng.choice(n_actions, p=softmax(theta @ x))
            observation, r, terminated, truncated, _ = env.step(a)
            x_next = np.zeros(n_features) if terminated else features(observation)
            delta = float(r) + gamma * (w @ x_next) - w @ x
            w += alpha_w * delta * x
            theta += alpha_theta * discount * delta * softmax_score(theta, x, a)
            x, discount, total, done = x_next, gamma * discount, total + float(r), terminated or truncated
        episode_returns.append(total)
    return theta, w, episode_returns
    # END SOLUTION


def gae(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    gamma: float,
    lam: float,
) -> np.ndarray:
    """Generalised advantage estimates for a batch of T steps, shape (T,). The batch may span several episodes.

        delta_t = rewards[t] + gamma * next_values[t] - values[t]
        A_t     = delta_t + gamma * lam * A_{t+1}

    All five arrays have shape (T,), and the two flags are boolean. `next_values[t]` is the value of the state that
    step t reached: use it as given, as it need not equal `values[t + 1]`. If `terminated[t]`, the term with
    `next_values[t]` is left out. The term with A_{t+1} is left out if either flag is set at t (both may be), and
    at the last step of the batch.

    >>> terminated, truncated = np.array([False, False, True]), np.array([False, True, False])
    >>> gae(np.ones(3), np.zeros(3), np.array([2.0, 6.0, 9.0]), terminated, truncated, 0.5, 0.5)
    array([3., 4., 1.])
    """
    # BEGIN SOLUTION
    deltas = rewards + gamma * np.where(terminated, 0.0, next_values) - values
    advantages, later = np.zeros(len(rewards)), 0.0
    for t in reversed(range(len(rewards))):
        if terminated[t] or truncated[t]:
            later = 0.0
        advantages[t] = later = deltas[t] + gamma * lam * later
    return advantages
    # END SOLUTION


def ppo_objective(
    log_probs: np.ndarray, old_log_probs: np.ndarray, advantages: np.ndarray, clip: float
) -> tuple[float, np.ndarray]:
    """PPO's clipped objective, which is to be maximised. Returns `(objective, gradient)`.

    With ratio = exp(log_probs - old_log_probs) and A = advantages, the objective is the mean over the batch of

        min(ratio * A, (ratio, kept between 1 - clip and 1 + clip) * A)

    The gradient is that of this mean with respect to `log_probs`. It and the three arrays have shape (B,), and
    `clip` is at least 0. For a ratio within rounding of 1 - clip or 1 + clip, the gradient on either side is right.

    >>> objective, gradient = ppo_objective(np.log([0.2, 0.8]), np.log([0.2, 0.4]), np.array([3.0, 4.0]), 0.25)
    >>> float(objective), gradient
    (4.0, array([1.5, 0. ]))
    """
    # BEGIN SOLUTION
    ratio = np.exp(log_probs - old_log_probs)
    plain, clipped = ratio * advantages, np.clip(ratio, 1 - clip, 1 + clip) * advantages
    gradient = np.where(plain <= clipped, plain, 0.0) / len(ratio)
    return float(np.minimum(plain, clipped).mean()), gradient
    # END SOLUTION
