"""Environments given by a toy-text table `P[s][a] = [(probability, s_next, reward, terminated), ...]`."""

from typing import Any

import gymnasium as gym

Outcome = tuple[float, int, float, bool]
Table = dict[int, dict[int, list[Outcome]]]


class TableEnv(gym.Env[int, int]):
    def __init__(self, P: Table, start: int = 0) -> None:
        self.P, self.start, self.state = P, start, start
        self.observation_space = gym.spaces.Discrete(len(P))  # type: ignore[assignment]
        self.action_space = gym.spaces.Discrete(len(P[0]))  # type: ignore[assignment]

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.start
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        outcomes = self.P[self.state][action]
        luck = self.np_random.random() if len(outcomes) > 1 else 0.0
        for outcome in outcomes:
            luck -= outcome[0]
            if luck < 0:
                break
        _, self.state, reward, terminated = outcome
        return self.state, reward, terminated, False, {}


class Corridor(TableEnv):
    """One action, which moves from state 0 towards the terminal state `length`. Every step pays -1."""

    def __init__(self, length: int) -> None:
        self.length = length
        super().__init__({s: {0: [(1.0, min(s + 1, length), -1.0, s + 1 >= length)]} for s in range(length + 1)})


class RandomWalk(TableEnv):
    """Sutton and Barto's Example 6.2: states 1 to `n` in a row, between the terminal states 0 and `n + 1`.

    Episodes start in the middle. Action 0 moves left and 1 moves right; only leaving on the right pays, 1.
    Under the uniform policy with gamma = 1, state `s` is worth s / (n + 1).
    """

    def __init__(self, n: int = 5) -> None:
        self.n = n

        def outcome(s: int, s_next: int) -> Outcome:
            if s in (0, n + 1):
                return 1.0, s, 0.0, True
            return 1.0, s_next, float(s_next == n + 1), s_next in (0, n + 1)

        super().__init__({s: {0: [outcome(s, s - 1)], 1: [outcome(s, s + 1)]} for s in range(n + 2)}, (n + 1) // 2)


class Cliff(TableEnv):
    """CliffWalking on a grid of any size. `moves` says which of up, right, down and left each action is."""

    def __init__(self, rows: int = 4, columns: int = 12, moves: str = "URDL") -> None:
        self.rows, self.columns, self.moves = rows, columns, moves
        start, goal = (rows - 1) * columns, rows * columns - 1

        def outcome(s: int, move: str) -> Outcome:
            row = min(max(s // columns + (move == "D") - (move == "U"), 0), rows - 1)
            column = min(max(s % columns + (move == "R") - (move == "L"), 0), columns - 1)
            s_next = row * columns + column
            return (1.0, start, -100, False) if start < s_next < goal else (1.0, s_next, -1, s_next == goal)

        super().__init__({s: {a: [outcome(s, move)] for a, move in enumerate(moves)} for s in range(goal + 1)}, start)
