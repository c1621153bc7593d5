"""Homework 6: off-policy Monte Carlo, n-step methods and eligibility traces.

Rules for every function in this file:

- `rewards[t]` is the reward that follows the action at step `t`.
- `gamma`, `alpha` and `lam` are anywhere in [0, 1], ends included. `n` is at least 1, and may exceed an episode's
  length.
- `V` has shape (S,). `Q`, `Z` and the policies have shape (S, A), and a policy's rows hold action probabilities.
  Tables are float64. Other arrays may hold integers.
- An episode ends on `terminated` or `truncated`. Only `terminated` removes the bootstrap term, also when both are set.
  A terminal state's entry in a table need not be zero, and the state may occur earlier in the episode too.
- Arguments are passed by position. Only `sarsa_lambda_step` changes any. Let no result depend on an earlier call.
- Return any reasonable type (list, tuple or array; Python or numpy number), unrounded, at float64 precision.
- You may add helpers, print, and import from the standard library, numpy and gymnasium.

Rules for the four functions that take `env`:

- Tables and traces start at zero. Play `n_episodes` whole episodes, however long.
- `env` arrives seeded. You may pass `reset` a fresh seed, drawn from `rng` if there is one, but not one seed again and
  again.
- The two `*_prediction` loops draw each action from `policy[state]`. Take all randomness from `rng`, by any method, so
  that equal seeds give equal results.
- The two `train_*` loops size `Q` by `env.observation_space.n` and `env.action_space.n`. They return
  `(Q, episode_returns)`, where `episode_returns` holds the undiscounted reward sum of each episode.
- There, `choose(q)` takes one row of the current `Q` and returns an action. It may be random, so call it once for each
  decision, and use what it gave. Choose the next action before you update, and then take it. On truncation, choose
  one, use it in the target, and do not take it. Calling `choose` for a terminal state is optional.
"""

from collections.abc import Callable

import gymnasium as gym
import numpy as np

Choose = Callable[[np.ndarray], int]


def importance_ratios(target: np.ndarray, behaviour: np.ndarray, states: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """For each step t, the product of target[s, a] / behaviour[s, a] over the steps from t to the end, t included.

    The result has one entry per action, and there may be none. `states` has one more entry than `actions`.
    `behaviour` is above 0 for the actions taken, but may be tiny, and may be 0 for others. `target` may be 0 for any.

    >>> target, behaviour = np.array([[1.0, 0.0], [0.25, 0.75]]), np.full((2, 2), 0.5)
    >>> importance_ratios(target, behaviour, np.array([0, 1, 0]), np.array([0, 1]))
    array([3. , 1.5])
    """
    raise NotImplementedError


def off_policy_mc_prediction(
    episodes: list, target: np.ndarray, behaviour: np.ndarray, gamma: float, weighted: bool
) -> np.ndarray:
    """Every-visit Monte Carlo estimates of the V of `target`, shape (S,), from episodes played by `behaviour`.

    Each episode is `(states, actions, rewards, terminated)`, as in homework 3: lists, with one more state than
    rewards. There may be no episodes. Each counts with the rewards seen, terminated or not. Its last state is not a
    visit. The policies are as in `importance_ratios`.

    `V[s]` is the sum of ratio * G_t over all visits to `s`. It is divided by the sum of those ratios, however small, if
    `weighted`, and else by the number of visits, those with a zero ratio included. Where the divisor is 0, `V[s]` is 0.
    The ratio includes step t's own. (The book's pseudocode estimates Q: it leaves that out, and stops at a zero ratio.)

    >>> target, behaviour = np.array([[1.0, 0.0], [0.25, 0.75]]), np.full((2, 2), 0.5)
    >>> episodes = [([0, 1, 0], [0, 1], [1, 4], True), ([0, 1], [1], [7], True)]
    >>> off_policy_mc_prediction(episodes, target, behaviour, 0.5, False)
    array([4.5, 6. ])
    >>> off_policy_mc_prediction(episodes, target, behaviour, 0.5, True)
    array([3., 4.])
    """
    raise NotImplementedError


def n_step_returns(rewards: np.ndarray, values: np.ndarray, terminated: bool, n: int, gamma: float) -> np.ndarray:
    """The n-step return from each step t of one episode: one entry for each of its T rewards. T may be 0.

    It is the next `n` rewards, or as many as remain, discounted, plus the discounted worth of the state reached.
    `values` has T + 1 entries, and `values[t]` is the worth of `states[t]`. But the end of the episode is worth 0 if
    `terminated`, and `values[T]` only if not.

    >>> n_step_returns(np.array([1.0, 2.0, 4.0]), np.array([0.0, 4.0, 8.0, 16.0]), False, 2, 0.5)
    array([ 4.,  8., 12.])
    >>> n_step_returns(np.array([1.0, 2.0, 4.0]), np.array([0.0, 4.0, 8.0, 16.0]), True, 2, 0.5)
    array([4., 4., 4.])
    """
    raise NotImplementedError


def lambda_returns(rewards: np.ndarray, values: np.ndarray, terminated: bool, gamma: float, lam: float) -> np.ndarray:
    """The lambda-return from each step t of one episode: one entry for each of its T rewards. T may be 0.

    G_t = rewards[t] + gamma * ((1 - lam) * values[t + 1] + lam * G_{t+1}). At the last step, the whole bracket is the
    worth of the end: 0 if `terminated`, and `values[T]` if not. `values` has T + 1 entries.

    >>> lambda_returns(np.array([1.0, 2.0]), np.array([0.0, 4.0, 12.0]), False, 0.5, 0.25)
    array([3.5, 8. ])
    >>> lambda_returns(np.array([1.0, 2.0]), np.array([0.0, 4.0, 12.0]), True, 0.5, 0.25)
    array([2.75, 2.  ])
    """
    raise NotImplementedError


def n_step_td_prediction(
    env: gym.Env, policy: np.ndarray, n_episodes: int, n: int, alpha: float, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """n-step TD estimates of V, shape (S,). The rules at the top of the file apply.

    Every visit moves `V[s]` a fraction `alpha` of the way to its n-step return, as soon as its `n` rewards are known.
    When the episode ends, the visits still waiting are updated, oldest first, with the rewards that remain. After a
    truncation, each of them bootstraps from the last state. Each update reads `V` as it then stands.

    >>> from rlgrade.envs import Corridor  # one action; each of its three steps pays -1
    >>> n_step_td_prediction(Corridor(3), np.ones((4, 1)), 2, 2, 0.5, 1.0, np.random.default_rng(0))
    array([-1.75, -1.5 , -0.75,  0.  ])
    """
    raise NotImplementedError


def td_lambda_prediction(
    env: gym.Env, policy: np.ndarray, n_episodes: int, alpha: float, gamma: float, lam: float, rng: np.random.Generator
) -> np.ndarray:
    """TD(lambda) estimates of V, shape (S,), with accumulating traces. The rules at the top of the file apply.

    The traces `z` are cleared for each episode. After every step from `s`, the last included, with its TD error delta:
    z = gamma * lam * z, then z[s] += 1, then V += alpha * delta * z. Keep every trace, however small.

    >>> from rlgrade.envs import Corridor  # one action; each of its three steps pays -1
    >>> td_lambda_prediction(Corridor(3), np.ones((4, 1)), 1, 0.5, 1.0, 0.5, np.random.default_rng(0))
    array([-0.875, -0.75 , -0.5  ,  0.   ])
    """
    raise NotImplementedError


def sarsa_lambda_step(
    Q: np.ndarray,
    Z: np.ndarray,
    s: int,
    a: int,
    r: float,
    s_next: int,
    a_next: int,
    terminated: bool,
    alpha: float,
    gamma: float,
    lam: float,
) -> None:
    """One SARSA(lambda) update with replacing traces, of `Q` and the traces `Z`, both in place.

    delta is r + gamma * Q[s_next, a_next] - Q[s, a], without the middle term if `terminated`. Then, in this order:
    Z[s, a] = 1, Q += alpha * delta * Z, and Z *= gamma * lam. Keep every trace, however small. The traces decay on a
    terminal step too, where the book's pseudocode leaves first. `s_next` may equal `s`. What you return is ignored.

    >>> Q, Z = np.array([[1.0, 0.0], [4.0, 8.0]]), np.array([[0.5, 0.5], [0.0, 0.0]])
    >>> sarsa_lambda_step(Q, Z, 0, 0, 2.0, 1, 0, False, 0.1, 0.5, 0.8)
    >>> Q[0], Z[0]
    (array([1.3 , 0.15]), array([0.4, 0.2]))
    """
    raise NotImplementedError


def train_sarsa_lambda(
    env: gym.Env, n_episodes: int, alpha: float, gamma: float, lam: float, choose: Choose
) -> tuple[np.ndarray, list[float]]:
    """SARSA(lambda): one `sarsa_lambda_step` after every step, the last included. The rules at the top apply.

    The traces are cleared for each episode, however the last one ended.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> train_sarsa_lambda(Corridor(2), 1, 0.5, 1.0, 0.5, lambda q: 0)
    (array([[-0.75], [-0.5 ], [ 0.  ]]), [-2.0])
    """
    raise NotImplementedError


def train_n_step_sarsa(
    env: gym.Env, n_episodes: int, n: int, alpha: float, gamma: float, choose: Choose
) -> tuple[np.ndarray, list[float]]:
    """n-step SARSA. The rules at the top of the file apply.

    Updates are timed as in `n_step_td_prediction`. Each moves `Q[s, a]` towards its n-step return, which bootstraps
    from the pair reached: the state, and the action chosen there. After a truncation, all the visits still waiting
    bootstrap from the same last pair. Each update reads `Q` as it then stands.

    >>> from rlgrade.envs import Corridor  # one action; each of its three steps pays -1
    >>> train_n_step_sarsa(Corridor(3), 2, 2, 0.5, 1.0, lambda q: 0)
    (array([[-1.75], [-1.5 ], [-0.75], [ 0.  ]]), [-3.0, -3.0])
    """
    raise NotImplementedError
