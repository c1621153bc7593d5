"""An environment whose episodes are written out, so that a run can be followed by hand."""

from collections.abc import Sequence
from typing import Any, Literal

import gymnasium as gym

Ending = Literal["terminated", "truncated", "both"]
Episode = tuple[Sequence[int], Sequence[float], Ending]
"""The states, the rewards (one fewer), and how it ends."""


class Scripted(gym.Env):
    """Plays `episodes` in turn, again and again, whatever the actions. Action `a` adds `a * bonus` to a reward."""

    def __init__(self, n_states: int, n_actions: int, episodes: Sequence[Episode], bonus: float = 0) -> None:
        self.n_states, self.n_actions, self.episodes, self.bonus = n_states, n_actions, episodes, bonus
        self.observation_space = gym.spaces.Discrete(n_states)
        self.action_space = gym.spaces.Discrete(n_actions)
        self._episode = self._steps = 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if self._steps:  # a spare reset skips no episode
            self._episode, self._steps = (self._episode + 1) % len(self.episodes), 0
        states, _, _ = self.episodes[self._episode]
        return states[0], {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        states, rewards, ending = self.episodes[self._episode]
        reward = rewards[self._steps] + action * self.bonus
        self._steps += 1
        is_last = self._steps == len(rewards)
        return states[self._steps], reward, is_last and ending != "truncated", is_last and ending != "terminated", {}
