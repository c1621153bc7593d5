"""Stand-ins for a Recorder that diagnosis uses, to learn more about a loop that has already failed."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import gymnasium as gym
import numpy as np


class Obliging(gym.Wrapper):
    """Goes along with one wrong way of using an environment, to show whether all else is right."""

    def __init__(self, env: gym.Env, habit: str) -> None:
        super().__init__(env)
        self._habit = habit

    @property
    def log(self) -> Any:
        return self.env.log  # type: ignore[attr-defined]

    def reset(self, **options: Any) -> Any:
        observation, info = self.env.reset(**options)
        return observation if self._habit in ("old reset", "old gym") else (observation, info)

    def step(self, action: Any) -> Any:
        if self._habit == "array action" and np.shape(action) == (1,) and self.action_space.shape == ():
            action = action[0]
        observation, reward, terminated, truncated, info = self.env.step(action)
        if self._habit in ("old step", "old gym"):
            return observation, reward, terminated or truncated, info
        return observation, reward, terminated, truncated, info


class Peeker(gym.Wrapper):
    """Its `log` has, from just before each step, the caller's variables that are tables of this shape."""

    def __init__(self, env: gym.Env, shape: tuple[int, ...]) -> None:
        super().__init__(env)
        self._shape = shape
        self.log: list[dict[str, np.ndarray]] = []

    def step(self, action: Any) -> Any:
        self.log.append(callers_tables(self._shape))
        return self.env.step(action)


def callers_variables() -> Iterator[tuple[str, Any]]:
    """The local variables of the loop that has called the engine's environment, and of the functions around it."""
    frame: Any = sys._getframe(1)
    while _is_ours(frame):
        frame = frame.f_back
    while frame and not _is_ours(frame):
        for name, value in frame.f_locals.items():
            yield f"{frame.f_code.co_name}.{name}", value
        frame = frame.f_back


def _is_ours(frame: Any) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("rlgrade.")


def callers_tables(shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    tables = {}
    for name, value in callers_variables():
        attributes = {f"{name}.{key}": each for key, each in getattr(value, "__dict__", {}).items()}
        for place, candidate in {name: value, **attributes}.items():
            with suppress(TypeError, ValueError):  # it is not made of numbers
                if isinstance(candidate, np.ndarray | list) and np.shape(candidate) == shape:
                    tables[place] = np.array(candidate, dtype=float)
    return tables
