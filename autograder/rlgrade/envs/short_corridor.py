"""A task on which the best policy must be random, if it cannot tell the states apart."""

from typing import Any

from rlgrade.envs.tabular import Outcome, TableEnv


class ShortCorridor(TableEnv):
    """Sutton and Barto's Example 13.1: states 0 to 2 in a row, and then the goal. Every step pays -1.

    Action 0 moves left and 1 moves right, except in state 1, where they are reversed. Left of state 0 is a wall.
    A policy may never arrive, so step number `time_limit` is truncated.
    """

    GOAL = 3

    def __init__(self, time_limit: int = 1000) -> None:
        self.time_limit, self._steps = time_limit, 0

        def outcome(s: int, a: int) -> Outcome:
            if s == self.GOAL:
                return 1.0, s, 0.0, True
            moves_right = (a == 1) != (s == 1)
            s_next = s + 1 if moves_right else max(s - 1, 0)
            return 1.0, s_next, -1.0, s_next == self.GOAL

        super().__init__({s: {a: [outcome(s, a)] for a in range(2)} for s in range(self.GOAL + 1)})

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        self._steps = 0
        return super().reset(seed=seed)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        self._steps += 1
        s_next, reward, terminated, _, info = super().step(action)
        return s_next, reward, terminated, self._steps == self.time_limit, info
