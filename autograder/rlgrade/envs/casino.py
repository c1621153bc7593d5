"""A task on which Q-learning's maximum misleads it."""

from typing import Any

import gymnasium as gym

DOOR, TABLES, HOME = range(3)
"""The states. Sutton and Barto call the first two A and B."""
GO_IN = 0


class Casino(gym.Env[int, int]):
    """Sutton and Barto's Example 6.7. At the door, action 0 goes in and any other goes home; neither pays.

    Inside, every action ends the episode with a normal reward of mean -0.1 and standard deviation 1.
    """

    def __init__(self, n_actions: int = 10) -> None:
        self.n_actions, self.state = n_actions, DOOR
        self.observation_space = gym.spaces.Discrete(3)  # type: ignore[assignment]
        self.action_space = gym.spaces.Discrete(n_actions)  # type: ignore[assignment]

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = DOOR
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        reward = self.np_random.normal(-0.1, 1) if self.state == TABLES else 0.0
        self.state = TABLES if self.state == DOOR and action == GO_IN else HOME
        return self.state, reward, self.state == HOME, False, {}
