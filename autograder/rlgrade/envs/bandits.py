"""Bandits as one-state environments that never end."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np


class Bandit(gym.Env[int, int]):
    def __init__(self, means: Sequence[float] | np.ndarray) -> None:
        self.means = np.array(means, dtype=float)
        self.observation_space = gym.spaces.Discrete(1)  # type: ignore[assignment]
        self.action_space = gym.spaces.Discrete(len(means))  # type: ignore[assignment]

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        return 0, {}


class BernoulliBandit(Bandit):
    """Arm `a` pays 1.0 with probability `means[a]`, and 0.0 otherwise."""

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        return 0, float(self.np_random.random() < self.means[action]), False, False, {}


class GaussianBandit(Bandit):
    """Arm `a` pays a normal reward with mean `means[a]` and standard deviation `sigma`."""

    def __init__(self, means: Sequence[float] | np.ndarray, sigma: float = 1.0) -> None:
        super().__init__(means)
        self.sigma = sigma

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        return 0, float(self.means[action] + self.sigma * self.np_random.standard_normal()), False, False, {}
