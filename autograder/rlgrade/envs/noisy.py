"""Environments whose every reward differs, so that each update leaves its own trace in a table."""

import random
from typing import Any

import gymnasium as gym
import numpy as np


class _Noisy(gym.Env):
    """Each step terminates with probability `ending`; step number `time_limit` is truncated."""

    _luck: random.Random

    def __init__(self, ending: float, time_limit: int) -> None:
        self.ending, self.time_limit = ending, time_limit
        self._steps = 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or not hasattr(self, "_luck"):
            self._luck = random.Random(seed or 0)  # several times quicker than numpy for single draws
        self._steps = 0
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._steps += 1
        reward, terminated = self._reward(), self._luck.random() < self.ending
        return self._observe(), reward, terminated, self._steps == self.time_limit, {}

    def _observe(self) -> Any:
        raise NotImplementedError

    def _reward(self) -> float:
        return 4 * self._luck.random() - 2


class RandomMDP(_Noisy):
    """Every step leads to a random state, the last one too. Rewards are uniform from `low` to `high`."""

    def __init__(
        self, n_states: int, n_actions: int, ending: float, time_limit: int = 0, low: float = -2, high: float = 2
    ) -> None:
        super().__init__(ending, time_limit)
        self.n_states, self.n_actions, self.low, self.high = n_states, n_actions, low, high
        self.observation_space, self.action_space = gym.spaces.Discrete(n_states), gym.spaces.Discrete(n_actions)

    def _observe(self) -> int:
        return int(self._luck.random() * self.n_states)

    def _reward(self) -> float:
        return self.low + (self.high - self.low) * self._luck.random()


class NoisyObservations(_Noisy):
    """Observations are random arrays: vectors or images."""

    def __init__(self, shape: tuple[int, ...], dtype: str, ending: float, time_limit: int = 0) -> None:
        super().__init__(ending, time_limit)
        self.shape, self.dtype = shape, dtype
        self.observation_space = gym.spaces.Box(0, 255, shape, np.dtype(dtype).type)
        self.action_space = gym.spaces.Discrete(3)

    def _observe(self) -> np.ndarray:
        return np.random.default_rng(self._luck.getrandbits(32)).uniform(0, 255, self.shape).astype(self.dtype)
