"""An agent for testing the loop that runs it."""

import numpy as np

from rlgrade.envs.recorder import Spy


def _nothing(*args: object) -> None:
    return None


class SpyAgent(Spy):
    """Logs the calls of `update`. Its rows show which state they are for, and how many updates came before."""

    name = "agent.update"
    parameters = ("s", "a", "r", "s_next", "terminated")

    def __init__(self, n_actions: int) -> None:
        super().__init__(_nothing)
        self.n_actions = n_actions

    def values(self, s: int) -> np.ndarray:
        return 100.0 * len(self.log) + 10 * int(s) + np.arange(self.n_actions)

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        self(s, a, r, s_next, terminated)
