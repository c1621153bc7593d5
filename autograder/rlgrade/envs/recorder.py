"""Logs how student code uses an environment or a callback, and stops a loop that misuses the environment."""

import copy
import operator
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from rlgrade.errors import Misuse

STEP_BUDGET = 25_000
TOO_MANY_STEPS = "too-many-steps"


class Recorder(gym.Wrapper):
    """`env`, seeded. `log` has one `[seed, actions]` per reset: enough to play the same episodes again."""

    def __init__(self, env: gym.Env, seed: int, step_budget: int = STEP_BUDGET) -> None:
        super().__init__(env)
        self.log: list[list[Any]] = []
        self.seed, self._step_budget, self._steps_left = seed, step_budget, step_budget
        self._actions: list[Any] | None = None
        self._truncated = False
        space = env.action_space
        self._valid = range(space.start, space.start + space.n) if isinstance(space, gym.spaces.Discrete) else None

    def __getattr__(self, name: str) -> Any:
        """An environment's own attributes are read as if it were not wrapped."""
        if name.startswith("_") or "env" not in vars(self):
            raise AttributeError(name)
        return getattr(self.env, name)

    @property
    def moment(self) -> tuple[int, bool]:
        """The steps taken so far, and whether the episode is over."""
        return self._step_budget - self._steps_left, self._actions is None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        seed = None if seed is None else operator.index(seed)
        if len(self.log) > self._step_budget:
            raise Misuse(f"It was still resetting the environment after {self._step_budget:,} resets.", "never-ends")
        self._actions = []
        self.log.append([None if seed is None else str(seed), self._actions])  # a seed may not fit 64 bits
        if seed is None and len(self.log) == 1:
            seed = self.seed
        return self.env.reset(seed=seed, **({} if options is None else {"options": options}))

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if self._actions is None:
            if not self.log:
                raise Misuse("It called env.step before env.reset.", "no-reset")
            ending = "truncated" if self._truncated else "terminated"
            raise Misuse(f"It called env.step again after a step that returned {ending}=True.", f"steps-when-{ending}")
        self._steps_left -= 1
        if self._steps_left < 0:
            text = f"It was still going after {self._step_budget:,} environment steps, far more than is needed."
            raise Misuse(text, TOO_MANY_STEPS)
        if self._valid is None:
            action = np.array(action)
        elif type(action) is not int or action not in self._valid:
            action = _discrete(action, self._valid)
        self._actions.append(action)
        outcome = self.env.step(action)
        if outcome[2] or outcome[3]:
            self._actions, self._truncated = None, not outcome[2]
        return outcome


def _discrete(action: Any, valid: range) -> int:
    if isinstance(action, int | np.integer | np.ndarray):
        if getattr(action, "ndim", 0):
            raise Misuse(f"It passed the array {action!r} to env.step, which takes one action.", "array-action")
        if action in valid:
            return int(action)
    raise Misuse(f"It passed {action!r} to env.step. The actions are the integers {valid[0]} to {valid[-1]}.")


class Spy:
    """A callback that logs its arguments. `answer` gets the number of earlier calls, then those arguments."""

    name = "the function that it was given"
    parameters: tuple[str, ...] = ()
    """What a message calls it, and its arguments."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        self.answer = answer
        self.log: list[list[Any]] = []

    def __call__(self, *args: Any) -> Any:
        self.log.append([copy.copy(arg) for arg in args])
        return self.answer(len(self.log) - 1, *args)
