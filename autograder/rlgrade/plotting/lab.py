"""What an experiment works with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import gymnasium as gym

from rlgrade.envs.recorder import Recorder

Item = TypeVar("Item")
STEP_BUDGET = 200_000
SEED_OFFSET = 10**9
"""Keeps an environment's luck apart from that of `default_rng(seed)`, which would be the very same numbers."""


class Lab:
    """The student's functions are its attributes, as in a module: `lab.f(...)`."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]], on_progress: Callable[[int, int], None]) -> None:
        vars(self).update(functions)
        self._on_progress = on_progress
        self._reported: tuple[int, int] | None = None

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the experiment uses {name}, which its @experiment(...) does not list")

    def seeded(self, env: gym.Env | str, seed: int, step_budget: int = STEP_BUDGET) -> gym.Env:
        """An environment to hand to the student's code. It stops a loop that misuses it or never arrives."""
        made = gym.make(env, disable_env_checker=True) if isinstance(env, str) else env
        return Recorder(made, seed + SEED_OFFSET, step_budget)

    def progress(self, done: int, total: int) -> None:
        """Moves the progress bar. An experiment that leaves it standing for too long is stopped."""
        if (done, total) != self._reported:
            self._reported = done, total
            self._on_progress(done, total)

    def track(self, items: Sequence[Item]) -> Iterator[Item]:
        """Loops over `items` and reports the progress. Each item should take a few seconds at most."""
        for done, item in enumerate(items):
            self.progress(done, len(items))
            yield item
