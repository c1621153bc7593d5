"""The mazes of Sutton and Barto's chapter 8. In a map, # is a wall, S the start and G the goal."""

from collections.abc import Sequence
from typing import Any

from rlgrade.envs.tabular import Outcome, Table, TableEnv

Map = Sequence[str]
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))
"""The actions are up, right, down and left."""
DYNA_MAZE = (
    ".......#G",
    "..#....#.",
    "S.#....#.",
    "..#......",
    ".....#...",
    ".........",
)
"""Example 8.1."""


def walled_maze(wall: str) -> Map:
    """The maze of Examples 8.2 and 8.3, with this row between the start and the goal."""
    return "........G", ".........", ".........", wall, ".........", "...S....."


def _table(rows: Map) -> Table:
    height, width = len(rows), len(rows[0])

    def outcome(s: int, move: tuple[int, int]) -> Outcome:
        row, column = s // width + move[0], s % width + move[1]
        if not (0 <= row < height and 0 <= column < width) or rows[row][column] == "#":
            return 1.0, s, 0.0, False
        arrives = rows[row][column] == "G"
        return 1.0, row * width + column, float(arrives), arrives

    return {s: {a: [outcome(s, move)] for a, move in enumerate(MOVES)} for s in range(height * width)}


class Maze(TableEnv):
    """Cells are numbered row by row. A move into a wall or off the edge stays put. Only reaching the goal pays, 1."""

    def __init__(self, rows: Map = DYNA_MAZE) -> None:
        self.rows = rows
        super().__init__(_table(rows), "".join(rows).index("S"))


class ChangingMaze(Maze):
    """Its walls become those of `later_rows` after `change_at` steps, counted over all episodes."""

    def __init__(self, rows: Map, later_rows: Map, change_at: int) -> None:
        super().__init__(rows)
        self.later_rows, self.change_at, self.steps = later_rows, change_at, 0

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self.steps == self.change_at:
            self.P = _table(self.later_rows)
        self.steps += 1
        return super().step(action)
