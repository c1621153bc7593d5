"""A wrapper that logs how an environment was used, and stops a loop that misuses it."""

import operator
from typing import Any

import gymnasium as gym
import numpy as np


class Misuse(BaseException):
    """Not an Exception, so that a student's `except Exception` cannot hide it."""

    def __init__(self, text: str, symptom: str | None = None) -> None:
        super().__init__(text)
        self.symptom = symptom


class Recorder(gym.Wrapper):
    """`env`, seeded. `log` has one `[seed, actions]` per reset: enough to play the same episodes again."""

    def __init__(self, env: gym.Env, seed: int, step_budget: int = 100_000) -> None:
        super().__init__(env)
        env.reset(seed=seed)
        self.log: list[list[Any]] = []
        self._budget = self._steps_left = step_budget
        self._actions: list[Any] | None = None
        self._truncated = False
        space = env.action_space
        self._valid = range(space.start, space.start + space.n) if isinstance(space, gym.spaces.Discrete) else None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        seed = None if seed is None else operator.index(seed)
        if len(self.log) > self._budget:
            raise Misuse(f"It was still resetting the environment after {self._budget:,} resets.", "never-ends")
        self._actions = []
        self.log.append([None if seed is None else str(seed), self._actions])  # a seed may not fit 64 bits
        return self.env.reset(seed=seed)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if self._actions is None:
            if not self.log:
                raise Misuse("It called env.step before env.reset.", "no-reset")
            ending = "truncated" if self._truncated else "terminated"
            raise Misuse(f"It called env.step again after a step that returned {ending}=True.", f"steps-when-{ending}")
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Misuse(f"It was still going after {self._budget:,} environment steps, far more than is needed.")
        if self._valid is None:
            action = np.array(action)
        elif type(action) is not int or action not in self._valid:
            action = self._discrete(action, self._valid)
        self._actions.append(action)
        outcome = self.env.step(action)
        if outcome[2] or outcome[3]:
            self._actions, self._truncated = None, not outcome[2]
        return outcome

    @staticmethod
    def _discrete(action: Any, valid: range) -> int:
        if isinstance(action, int | np.integer | np.ndarray):
            if getattr(action, "ndim", 0):
                raise Misuse(f"It passed the array {action!r} to env.step, which takes one action.", "array-action")
            if action in valid:
                return int(action)
        raise Misuse(f"It passed {action!r} to env.step. The actions are the integers {valid[0]} to {valid[-1]}.")
