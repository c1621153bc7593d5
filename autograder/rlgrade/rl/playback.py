"""Stand-ins for `env` and `rng` that put a reference loop through the steps that a student's loop took."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlgrade.rl.dice import Dice, Roll
from rlgrade.rl.recording import Step
from rlgrade.testing.failure import Failure, mismatch

IMPOSSIBLE = 1e-300
"""Stands in for a probability of 0, so that a replay can go on past an action that it would not have taken."""


class Stop(BaseException):
    """Leaves the reference's loop from inside a step."""


@dataclass(slots=True)
class Arrival:
    """The reference is about to take a step."""

    number: int
    """Counted from 0 over all episodes."""
    log_probability: float
    """Of its draws so far, apart from that of this action."""
    action: Any
    probabilities: Sequence[float] | None
    """If the action came straight from a draw."""
    follows_hidden_draw: bool


class Playback(Dice):
    """Both the environment and the generator: steps give what the student saw, and draws what the student did.

    The last `choice(n_actions, p=...)` before a step is the draw of its action. All other draws are hidden.
    """

    def __init__(
        self, env: Any, episodes: list[list[Step]], script: Sequence[int], on_step: Callable[[Arrival, Step], None]
    ) -> None:
        super().__init__(script)
        self._env, self._episodes, self._on_step = env, episodes, on_step
        self.observation_space, self.action_space = env.observation_space, env.action_space
        self._n_actions = getattr(env.action_space, "n", None)
        self._episode, self._t, self._steps_taken = -1, 0, 0
        self._steps: list[Step] = []
        self._action_roll: Roll | None = None
        self._rolls_counted, self._log_probability = 0, 0.0

    def __getattr__(self, name: str) -> Any:
        is_the_environments = not name.startswith("_") and not hasattr(np.random.Generator, name)
        return getattr(self._env, name) if is_the_environments else super().__getattr__(name)

    @property
    def moment(self) -> tuple[int, bool]:
        """As a Recorder's."""
        return self._steps_taken, self._t == len(self._steps)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        could_be_action = p is not None and size is None and isinstance(a, int | np.integer) and a == self._n_actions
        if not could_be_action or self._t == len(self._steps):
            return super().choice(a, size, replace, p)
        taken, position = self._steps[self._t].a, len(self.rolls)
        option = self.script[position] if position < len(self.script) else taken
        self.rolls.append(Roll(np.asarray(p).tolist(), option))
        self._action_roll = self.rolls[-1] if option == taken else None
        return option

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        if self._t or self._episode < 0:
            self._expect_episode_over()
            self._episode, self._t = self._episode + 1, 0
        if self._episode == len(self._episodes):
            played = len(self._episodes)
            raise Failure(f"It played too few episodes: {played}.", "episode-count" if played else None)
        self._steps = self._episodes[self._episode]
        return self._steps[0].s, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._t == len(self._steps):
            text = f"It left episode {self._episode} after {self._t:,} steps, before it was over."
            raise Failure(text, "episode-cut-short")
        step, roll = self._steps[self._t], self._action_roll
        self._action_roll = None
        if roll and roll.option == action:
            roll.is_hidden = False
        else:
            roll = None
        follows_hidden_draw = self._count_hidden_rolls()
        probabilities = roll.probabilities if roll else None
        self._on_step(
            Arrival(self._steps_taken, self._log_probability, action, probabilities, follows_hidden_draw), step
        )
        if not roll and not np.array_equal(action, step.a):
            raise mismatch(f"At step {self._t} of episode {self._episode} it took the wrong action.", step.a, action)
        if roll:
            self._log_probability += math.log(roll.probabilities[roll.option] or IMPOSSIBLE)
        self._t, self._steps_taken = self._t + 1, self._steps_taken + 1
        return step.s_next, step.r, step.terminated, step.truncated, {}

    def finish(self) -> float:
        """Fails unless the student's loop ended here too. Gives the log of this branch's probability."""
        self._expect_episode_over()
        played = max(self._episode, 0) + bool(self._t)
        if played != len(self._episodes):
            raise mismatch("It played too many episodes.", len(self._episodes), played, "episode-count")
        self._count_hidden_rolls()
        return self._log_probability

    def _expect_episode_over(self) -> None:
        if 0 < self._t < len(self._steps):
            raise mismatch(f"It took too many steps in episode {self._episode}.", len(self._steps), self._t)

    def _count_hidden_rolls(self) -> bool:
        """Adds those since the last step to the probability, and says whether any could have gone another way."""
        had_choice = False
        for roll in self.rolls[self._rolls_counted :]:
            if roll.is_hidden:
                self._log_probability += math.log(roll.probabilities[roll.option] or IMPOSSIBLE)
                had_choice = had_choice or roll.probabilities[roll.option] != 1
        self._rolls_counted = len(self.rolls)
        return had_choice
