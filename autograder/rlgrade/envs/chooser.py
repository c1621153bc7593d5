"""A behaviour policy for tests, whose answers a replay can give again."""

from hashlib import blake2b
from typing import Any

import numpy as np


class Chooser:
    """A `choose(q)` that logs its calls. Its answers look random, and depend only on how far `env` has got.

    So a spare call at the end of an episode changes no later answer. A second call for one step gives another action.
    """

    def __init__(self, n_actions: int, seed: int, env: Any = None) -> None:
        self.n_actions, self.seed, self.env = n_actions, seed, env
        self.log: list[list[Any]] = []
        """For each call: the steps taken so far, whether the episode was over, `q`, and the answer."""

    def __call__(self, q: Any) -> int:
        steps, is_over = self.env.moment if self.env else (len(self.log), False)
        if self.log and self.log[-1][:2] == [steps, is_over]:
            action = (self.log[-1][3] + 1) % self.n_actions
        else:
            action = int.from_bytes(blake2b(f"{self.seed} {steps} {is_over}".encode(), digest_size=4).digest())
            action %= self.n_actions
        self.log.append([steps, is_over, np.array(q, dtype=float), action])
        return int(action)


def following(env: Any, args: list[Any]) -> list[Any]:
    """`args`, with a new Chooser that follows `env` in place of each old one."""
    return [Chooser(arg.n_actions, arg.seed, env) if isinstance(arg, Chooser) else arg for arg in args]
