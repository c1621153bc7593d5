"""Playing episodes. A Run holds all that a loop knows, so that a mistake can use any of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import gymnasium as gym
import numpy as np


@dataclass
class Run:
    env: gym.Env
    episode: int = 0
    t: int = 0
    """Steps taken in this episode."""
    clock: int = 0
    """Steps taken in all episodes."""
    s: Any = None
    s_next: Any = None
    r: float = 0.0
    terminated: bool = False
    truncated: bool = False
    notes: dict[str, Any] = field(default_factory=dict)
    """For a mistake that remembers something."""


def episode_numbers(n_episodes: int) -> Iterable[int]:
    return range(n_episodes)


def reset(run: Run) -> Any:
    observation, _ = run.env.reset()
    return observation


def begin(run: Run, episode: int) -> None:
    run.episode, run.t, run.terminated, run.truncated = episode, 0, False, False
    run.s = reset(run)


def take(run: Run, a: int) -> None:
    run.s_next, reward, run.terminated, run.truncated, _ = run.env.step(a)
    run.r, run.t, run.clock = float(reward), run.t + 1, run.clock + 1


def advance(run: Run) -> None:
    run.s = run.s_next


def is_over(run: Run) -> bool:
    return run.terminated or run.truncated


def reward_to_learn_from(run: Run) -> float:
    return run.r


def learns_from_step(run: Run) -> bool:
    return True


def ends_bootstrap(run: Run) -> bool:
    return run.terminated


def new_table(shape: tuple[int, ...]) -> np.ndarray:
    return np.zeros(shape)


def table_for_episode(table: np.ndarray) -> np.ndarray:
    return table


def generator(rng: np.random.Generator) -> np.random.Generator:
    return rng
