"""Homework 7: Double Q-learning and Dyna, as classes.

Rules for everything in this file:

- `alpha` and `gamma` are anywhere in [0, 1], ends included. `n_planning`, `kappa` and `theta` may be 0.
- States and actions are integers from 0, of Python or numpy. Rewards may be integers, and may be negative.
- Only `terminated` removes the bootstrap term. The row of a terminal state need not be zero. `s_next` may equal `s`.
- Values that differ by less than `numpy.isclose`'s defaults may be treated as tied or not.
- Arguments are passed by position. Return any reasonable type (list, tuple or array; Python or numpy number).
- Take all randomness from `rng`, by any method, so that equal seeds give equal results.
- You may add helpers and methods, let one class use or inherit from another, print, and import from the standard
  library, numpy and gymnasium.

Rules for the classes:

- The tables `Q`, `Q1` and `Q2` are attributes: float64 arrays of shape (n_states, n_actions) that start at zero and are
  always up to date. Between calls, a test may read one, or overwrite it with `agent.Q[...] = table`.
  Anything else inside an object is your own. Two objects share nothing.
- `values(s)` changes nothing, and may return a copy. What `update` and `add` return is ignored.
- The transitions given to `update` need not follow on from each other. An agent forgets nothing when an episode ends.
- A model keeps the latest outcome `(r, s_next, terminated)` of each pair `(s, a)`, however many pairs there are.
- The Q-learning error of a transition is r + gamma * max Q[s_next] - Q[s, a], or r - Q[s, a] if `terminated`.
  A Q-learning update adds `alpha` times that error to Q[s, a].
- A planning update is a Q-learning update on a modelled outcome, its `terminated` included. Each one sees the result of
  the last.
"""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

Transition = tuple[int, int, float, int, bool]


def run_agent(env: gym.Env, agent: Any, n_episodes: int, choose: Callable[[np.ndarray], int]) -> list[float]:
    """Lets `agent` learn for `n_episodes` whole episodes, however long. Returns each one's undiscounted reward sum.

    Each step takes the action `choose(agent.values(s))`, and then calls `agent.update(s, a, r, s_next, terminated)`
    once, the last step included. The next action is chosen after that update. An episode ends on `terminated` or
    `truncated`, but `update` is told only of `terminated`. Use nothing of `agent` but these two methods.

    `choose` may be random, so call it once for each decision and take the action that it gave.
    `env` arrives seeded: do not pass `reset` one seed again and again.

    >>> from rlgrade.envs import Corridor  # one action; each of its two steps pays -1
    >>> run_agent(Corridor(2), DynaQ(3, 1, 0.5, 1.0, 0, np.random.default_rng(0)), 2, np.argmax)
    [-2.0, -2.0]
    """
    raise NotImplementedError


class DoubleQ:
    """Double Q-learning, with the tables `Q1` and `Q2`.

    >>> agent = DoubleQ(2, 2, 0.5, 0.9, np.random.default_rng(0))
    >>> agent.update(0, 1, 4.0, 1, True)
    >>> agent.values(0)
    array([0., 2.])
    """

    def __init__(self, n_states: int, n_actions: int, alpha: float, gamma: float, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def values(self, s: int) -> np.ndarray:
        """The sum of the two tables' rows for `s`, shape (n_actions,)."""
        raise NotImplementedError

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        """A fair coin, tossed anew for each call, picks the one table that learns.

        That table selects a best action at `s_next` (any, if several tie), and the other table gives its value.
        The target is r + gamma * that value, or just r if `terminated`. The learning table's entry [s, a] then gains
        `alpha` times the target minus that entry.
        """
        raise NotImplementedError


class Model:
    """The latest outcome of each pair (s, a) that has been seen. It starts empty.

    >>> model = Model()
    >>> model.add(0, 1, 5.0, 2, False)
    >>> model.add(0, 1, -1.0, 3, True)
    >>> len(model), model.sample(np.random.default_rng(0))
    (1, (0, 1, -1.0, 3, True))
    """

    def __init__(self) -> None:
        raise NotImplementedError

    def add(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        """Records the outcome of (s, a), in place of any earlier one."""
        raise NotImplementedError

    def __len__(self) -> int:
        """The number of different pairs seen."""
        raise NotImplementedError

    def sample(self, rng: np.random.Generator) -> Transition:
        """`(s, a, r, s_next, terminated)` for one pair, drawn anew for each call. The model stays as it is.

        Every pair seen is equally likely, however often it was added. This differs from Sutton and Barto, who draw a
        state and then one of its actions. An empty model is never sampled.
        """
        raise NotImplementedError


class DynaQ:
    """Dyna-Q, with the table `Q`.

    >>> agent = DynaQ(2, 2, 0.5, 0.9, 2, np.random.default_rng(0))
    >>> agent.update(0, 1, 8.0, 1, True)  # one real update and two planned ones: 4, 6, 7
    >>> agent.values(0)
    array([0., 7.])
    """

    def __init__(
        self, n_states: int, n_actions: int, alpha: float, gamma: float, n_planning: int, rng: np.random.Generator
    ) -> None:
        raise NotImplementedError

    def values(self, s: int) -> np.ndarray:
        """The row of `Q` for `s`."""
        raise NotImplementedError

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        """In this order: a Q-learning update on the real step; it enters the model; `n_planning` planning updates.

        Each planning update is on a pair drawn anew as by `Model.sample`: uniformly over the pairs seen, where the book
        draws a state and then an action. So a pair may come up twice, and the real step's own pair may come up.
        """
        raise NotImplementedError


class DynaQPlus:
    """Dyna-Q+, with the table `Q`: Dyna-Q whose planning favours the pairs that have not been tried for long.

    >>> agent = DynaQPlus(2, 2, 1.0, 0.0, 50, 0.5, np.random.default_rng(0))
    >>> for _ in range(4):
    ...     agent.update(0, 1, 3.0, 1, True)
    >>> agent.values(0)  # action 0 was never tried, so its bonus is 0.5 * sqrt(4 - 0)
    array([1., 3.])
    """

    def __init__(
        self,
        n_states: int,
        n_actions: int,
        alpha: float,
        gamma: float,
        n_planning: int,
        kappa: float,
        rng: np.random.Generator,
    ) -> None:
        raise NotImplementedError

    def values(self, s: int) -> np.ndarray:
        """The row of `Q` for `s`, with no bonus."""
        raise NotImplementedError

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        """As `DynaQ.update`, with two changes.

        Every planning update adds kappa * sqrt(now - last) to the modelled reward; the real update has no bonus.
        Real steps count from 1, across episodes. `now` is this step, and `last` is the latest real step that tried the
        pair, which may be this one.

        When `s` is acted in for the first time, its other actions enter the model too, before planning: with reward 0,
        leading back to `s`, not terminated, and with `last` = 0.
        """
        raise NotImplementedError


class PrioritizedSweeping:
    """Prioritized sweeping, with the table `Q`: it plans where the errors are largest, and backwards from there.

    To *offer* a pair to the queue, take as its priority the absolute value of its Q-learning error, on its modelled
    outcome and the current `Q`. It is queued only if that is strictly above `theta`. A pair has at most one entry, with
    the larger of the two priorities if it is offered again, and may enter again after it has been removed.
    The queue lasts from one call to the next.

    >>> agent = PrioritizedSweeping(3, 1, 0.5, 1.0, 2, 0.01)
    >>> agent.update(0, 0, 0.0, 1, False)
    >>> agent.update(1, 0, 8.0, 2, True)  # updates (1, 0), and then (0, 0), which leads to state 1
    >>> agent.Q[:, 0]
    array([2., 4., 0.])
    """

    def __init__(
        self, n_states: int, n_actions: int, alpha: float, gamma: float, n_planning: int, theta: float
    ) -> None:
        raise NotImplementedError

    def values(self, s: int) -> np.ndarray:
        """The row of `Q` for `s`."""
        raise NotImplementedError

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        """The real step enters the model and is offered to the queue. It gets no update of its own.

        Then, `n_planning` times or until the queue is empty:

        1. Remove a pair of highest priority (any, if several tie).
        2. Make its planning update, on its latest outcome and the current `Q`.
        3. Offer every pair whose latest outcome has that pair's state as its `s_next`. This includes terminated
           outcomes, and the pair itself if it leads back to its own state.
        """
        raise NotImplementedError
