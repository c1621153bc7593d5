"""Episodes to animate: filmed while the student's code learns, or played afterwards."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import gymnasium as gym


@dataclass
class Episode:
    states: list[Any]
    """Whatever the scene can draw: one to start with, and one after each step."""
    rewards: list[float] = field(default_factory=list)
    ending: str = ""
    captions: list[str] = field(default_factory=list)
    """One for each state, to show in place of the step and the return."""

    def caption(self, step: int) -> str:
        if self.captions:
            return self.captions[step]
        words = [f"step {step:,}"]
        if self.rewards:
            words.append(f"return {round(sum(self.rewards[:step]), 1):,g}")
        if self.ending and step == len(self.states) - 1:
            words.append(self.ending)
        return ", ".join(words)


class Camera(gym.Wrapper):
    """Keeps every episode that is played in `env`. Put it inside any wrapper that changes the observations."""

    def __init__(self, env: gym.Env) -> None:
        super().__init__(env)
        self.episodes: list[Episode] = []
        self._current = Episode([])

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**arguments)
        self._current = Episode([copy.copy(observation)])
        return observation, info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        episode = self._current
        if not episode.rewards:  # a reset that no step follows is not an episode
            self.episodes.append(episode)
        episode.states.append(copy.copy(observation))
        episode.rewards.append(float(reward))
        if terminated or truncated:
            episode.ending = "terminated" if terminated else "truncated"
        return observation, reward, terminated, truncated, info


def play(env: gym.Env, act: Callable[[Any], Any], most_steps: int = 500) -> Episode:
    """One episode of `act(observation)`. It is truncated after `most_steps`, as a greedy policy may never arrive."""
    camera = Camera(gym.wrappers.TimeLimit(env, most_steps))
    camera.step(act(camera.reset()[0]))
    (episode,) = camera.episodes
    while not episode.ending:
        camera.step(act(episode.states[-1]))
    return episode
