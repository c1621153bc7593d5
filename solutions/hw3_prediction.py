"""Homework 3: Monte Carlo and TD(0) prediction.

Rules for every function in this file:

- `rewards[t]` is the reward that follows the action at step `t`.
- `gamma` and `alpha` are anywhere in [0, 1], ends included.
- `V` is a float64 array of shape (S,). `policy` has shape (S, A), and each row holds action probabilities.
- An episode ends on `terminated` or `truncated`. Only `terminated` removes the bootstrap term.
  The entry of a terminal state in `V` need not be zero.
- Arguments are passed by position. Only `td0_update` changes one. Let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.
"""

import gymnasium as gym
import numpy as np


# BEGIN SOLUTION NO PROMPT
def _visits(states: list, rewards: list, gamma: float, first_visit: bool) -> list[tuple[int, float]]:
    """The (state, return) pairs that one episode contributes, earliest first."""
    visits, G = [], 0.0
    for t in reversed(range(len(rewards))):
        G = rewards[t] + gamma * G
        if not first_visit or states.index(states[t]) == t:
            visits.append((states[t], G))
    return visits[::-1]


# END SOLUTION
def sample_average_update(value: float, target: float, count: int) -> float:
    """The mean after one more sample: value + (target - value) / count.

    `value` is the mean so far, `target` the new sample, and `count` (at least 1) includes that sample.

    >>> sample_average_update(2.0, 8.0, 3)
    4.0
    """
    # BEGIN SOLUTION
    return value + (target - value) / count
    # END SOLUTION


def constant_step_update(value: float, target: float, alpha: float) -> float:
    """The value moved a fraction `alpha` of the way to `target`: value + alpha * (target - value).

    >>> constant_step_update(2.0, 10.0, 0.25)
    4.0
    """
    # BEGIN SOLUTION
    return value + alpha * (target - value)
    # END SOLUTION


def mc_prediction(episodes: list, n_states: int, gamma: float, alpha: float | None, first_visit: bool) -> np.ndarray:
    """Monte Carlo estimates of V, shape (n_states,), starting from zeros.

    Each episode is `(states, actions, rewards, terminated)`, as `rollout` returns it: lists, with one more
    state than rewards. Use the episodes in order, and leave them unchanged. Every episode counts with the
    rewards seen, terminated or not. Its last state is not a visit.

    A visit to `s` at step `t` moves `V[s]` towards the return G_t. With `first_visit`, only the earliest visit
    to `s` in each episode counts. The step size is `alpha` (0.0 is a valid one), or 1 / N(s) if `alpha` is
    None, where N(s) counts the updates of `s` over all episodes, this one included. Within an episode you may
    update forwards or backwards, in one direction throughout.

    >>> mc_prediction([([0, 1, 0, 2], [0, 0, 0], [1, 0, 4], True)], 3, 0.5, None, True)
    array([2., 2., 0.])
    """
    # BEGIN SOLUTION
    V, N = np.zeros(n_states), np.zeros(n_states)
    for states, _actions, rewards, _terminated in episodes:
        for s, G in _visits(list(states), rewards, gamma, first_visit):
            N[s] += 1
            V[s] = sample_average_update(V[s], G, N[s]) if alpha is None else constant_step_update(V[s], G, alpha)
    return V
    # END SOLUTION


def td_error(V: np.ndarray, s: int, r: float, s_next: int, terminated: bool, gamma: float) -> float:
    """The TD error, target - V[s]. The target is r + gamma * V[s_next], or just r if `terminated`.

    >>> float(td_error(np.array([1.0, 4.0]), 0, 2.0, 1, False, 0.5))
    3.0
    """
    # BEGIN SOLUTION
    target = r if terminated else r + gamma * V[s_next]
    return target - V[s]
    # END SOLUTION


def td0_update(V: np.ndarray, s: int, r: float, s_next: int, terminated: bool, alpha: float, gamma: float) -> None:
    """One TD(0) update, in place: `V[s]` grows by `alpha` times the TD error.

    No other entry changes. `s_next` may equal `s`. What you return is ignored.

    >>> V = np.array([1.0, 4.0])
    >>> td0_update(V, 0, 2.0, 1, False, 0.1, 0.5)
    >>> V
    array([1.3, 4. ])
    """
    # BEGIN SOLUTION
    V[s] += alpha * td_error(V, s, r, s_next, terminated, gamma)
    # END SOLUTION


def td0_prediction(
    env: gym.Env, policy: np.ndarray, n_episodes: int, alpha: float, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """TD(0) estimates of V, shape (S,), starting from zeros.

    Play `n_episodes` whole episodes, however long, drawing each action from `policy[state]`. Make one TD(0)
    update after every step, the last included. Take all randomness from `rng`, by any method, so that equal
    seeds give equal results. `env` arrives seeded: you may pass `reset` a fresh seed drawn from `rng`, but
    not one seed again and again.

    >>> from rlgrade.envs import RandomWalk
    >>> always_right = np.tile([0.0, 1.0], (7, 1))
    >>> td0_prediction(RandomWalk(), always_right, 2, 0.5, 1.0, np.random.default_rng(0))
    array([0.  , 0.  , 0.  , 0.  , 0.25, 0.75, 0.  ])
    """
    # BEGIN SOLUTION
    V = np.zeros(len(policy))
    for _episode in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = rng.choice(policy.shape[1], p=policy[s])
            s_next, r, terminated, truncated, _ = env.step(a)
            td0_update(V, s, float(r), s_next, terminated, alpha, gamma)
            s, done = s_next, terminated or truncated
    return V
    # END SOLUTION
