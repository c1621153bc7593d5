"""What checks hand to student code. To paste a failing call, run `from rlgrade.props import *` first."""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from rlgrade.envs import BernoulliBandit, Cliff, Corridor, GaussianBandit, RandomWalk, TableEnv
from rlgrade.envs.noisy import FreshStates, NoisyObservations, RandomMDP
from rlgrade.envs.recorder import Misuse, Recorder

__all__ = [
    "BernoulliBandit",
    "Cliff",
    "Corridor",
    "FreshStates",
    "GaussianBandit",
    "Misuse",
    "NoisyObservations",
    "RandomMDP",
    "RandomWalk",
    "Recorder",
    "Spy",
    "TableEnv",
    "gym",
    "np",
]


class Spy:
    """A callback that logs its arguments. `answer` gets the number of earlier calls, then those arguments."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        self._answer = answer
        self.log: list[list[Any]] = []

    def __call__(self, *args: Any) -> Any:
        self.log.append([arg.copy() if isinstance(arg, np.ndarray | list) else arg for arg in args])
        return self._answer(len(self.log) - 1, *args)
