"""Stand-ins for a Recorder that diagnosis uses, to learn more about a loop that has already failed."""

import sys
from collections.abc import Iterable, Iterator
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
    """Its `log` is that of a TableWatch on the loop that plays it."""

    def __init__(self, env: gym.Env, shape: tuple[int, ...]) -> None:
        super().__init__(env)
        self._watch = TableWatch(shape)

    @property
    def log(self) -> list[dict[str, np.ndarray]]:
        return self._watch.log

    def step(self, action: Any) -> Any:
        self._watch.look()
        return self.env.step(action)


class TableWatch:
    """Follows those variables of a loop that are tables of this shape."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._seen: list[dict[str, np.ndarray]] = []
        self._frames: list[Any] = []

    def look(self) -> None:
        """Call it from the environment's `step`."""
        self._frames = list(_callers_frames())
        self._seen.append(self._tables())

    @property
    def log(self) -> list[dict[str, np.ndarray]]:
        """The tables at each look, and as they are now: a frame keeps its variables after it has returned."""
        return [*self._seen, self._tables()]

    def _tables(self) -> dict[str, np.ndarray]:
        tables = {}
        for name, value in _variables_in(self._frames):
            attributes = {f"{name}.{key}": each for key, each in getattr(value, "__dict__", {}).items()}
            for place, candidate in {name: value, **attributes}.items():
                with suppress(TypeError, ValueError):  # it is not made of numbers
                    if isinstance(candidate, np.ndarray | list) and np.shape(candidate) == self._shape:
                        tables[place] = np.array(candidate, dtype=float)
        return tables


def callers_variables() -> Iterator[tuple[str, Any]]:
    """The local variables of the loop that has called the engine's environment, and of the functions around it."""
    return _variables_in(_callers_frames())


def _callers_frames() -> Iterator[Any]:
    frame: Any = sys._getframe(1)
    while _is_ours(frame):
        frame = frame.f_back
    while frame and not _is_ours(frame):
        yield frame
        frame = frame.f_back


def _variables_in(frames: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for frame in frames:
        for name, value in frame.f_locals.items():
            yield f"{frame.f_code.co_name}.{name}", value


def _is_ours(frame: Any) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("rlgrade.")
