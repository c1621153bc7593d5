"""How each kind of world looks in an animation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rlgrade.plotting.charts import grid, shade

AGENT, TRAIL, GROUND, GOAL = "#d55e00", "#0072b2", "0.25", "#5b3a91"
LANDMARKS = {"#": "", "C": "cliff", "H": "hole", "G": "goal"}


class Scene(ABC):
    """To add a scene, write these two methods with ordinary matplotlib calls."""

    height = 2.6
    """Of one panel with its title, in inches."""
    frame_seconds = 0.1

    @abstractmethod
    def draw_background(self, axes: Axes) -> None:
        """Draws what never changes, once, and sets the limits of the axes."""

    @abstractmethod
    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        """Draws what moves, and is wiped after each frame. `states` is the episode so far: the last one is now."""


@dataclass
class Grid(Scene):
    """One letter per cell: # wall, C cliff, H hole, S start, G goal. A state is a cell's number, row by row."""

    rows: Sequence[str]
    values: ArrayLike | None = None
    """One for each cell, to shade it."""
    arrows: Sequence[str] = ()
    """A character for each cell, to show a policy."""

    frame_seconds = 0.16

    def __post_init__(self) -> None:
        self.height = 0.7 + min(2.6, 4.1 * len(self.rows) / len(self.rows[0]))

    def draw_background(self, axes: Axes) -> None:
        if self.values is not None:
            shade(axes, self.rows, LANDMARKS, self.values)
        grid(axes, self.rows, LANDMARKS)
        for cell, letter in enumerate("".join(self.rows)):
            row, column = divmod(cell, len(self.rows[0]))
            if letter == "S":
                axes.text(column, row + 0.47, "start", ha="center", va="bottom", fontsize=7.5)
            if len(self.arrows) and letter not in LANDMARKS:
                axes.text(column, row, self.arrows[cell], ha="center", va="center", fontsize=11, color="0.3")

    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        rows, columns = np.divmod(np.array(states, dtype=float), len(self.rows[0]))
        # A fall puts the agent back at the start, which is not a path that it walked.
        jumps = np.flatnonzero(np.abs(np.diff(rows)) + np.abs(np.diff(columns)) > 1)
        falls = [jump for jump in jumps if self._is_above_cliff(int(rows[jump]), int(columns[jump]))]
        breaks = np.array(falls, dtype=int) + 1
        axes.plot(np.insert(columns, breaks, np.nan), np.insert(rows, breaks, np.nan), color=TRAIL, linewidth=2)
        if falls:
            axes.plot(columns[falls], rows[falls] + 0.55, "v", color=AGENT, markersize=8)
        _draw_agent(axes, columns[-1], rows[-1])

    def _is_above_cliff(self, row: int, column: int) -> bool:
        return row + 1 < len(self.rows) and self.rows[row + 1][column] == "C"


@dataclass
class Walk(Scene):
    """States 1 to `n` in a row, between the terminal states 0 and `n + 1`."""

    n: int
    height = 1.4
    frame_seconds = 0.16

    def draw_background(self, axes: Axes) -> None:
        _draw_row_of_states(axes, self.n, 0)
        axes.set(xlim=(-0.6, self.n + 1.6), ylim=(-1, 1))
        axes.set_axis_off()

    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        _draw_agent(axes, states[-1], 0)


@dataclass
class WalkWithValues(Scene):
    """A walk under a bar for each estimate. A state is `(position, V)`, where `V` includes both terminal states."""

    true_values: ArrayLike
    """Of the states 1 to n."""
    limits: tuple[float, float] = (0, 1)
    height = 3.0
    frame_seconds = 0.3

    def __post_init__(self) -> None:
        low, high = self.limits
        self._states = np.arange(1, np.size(self.true_values) + 1)
        self._floor = low - 0.12 * (high - low)

    def draw_background(self, axes: Axes) -> None:
        (low, high), n = self.limits, len(self._states)
        _draw_row_of_states(axes, n, self._floor)
        axes.set(xlim=(-0.6, n + 1.6), ylim=(2 * self._floor - low, high), xticks=[], yticks=np.linspace(low, high, 3))
        axes.set_ylabel("estimate (dashed: true value)")
        axes.spines["bottom"].set_visible(False)
        axes.spines["left"].set_bounds(low, high)

    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        position, V = states[-1]
        estimates = np.clip(np.asarray(V)[self._states], *self.limits)
        axes.vlines(self._states, 0, estimates, color=TRAIL, linewidth=120 / (len(self._states) + 2))
        axes.plot(self._states, self.true_values, color=GROUND, linestyle="--", marker=".", zorder=3)
        _draw_agent(axes, position, self._floor)


class CartPole(Scene):
    """A state is an observation of CartPole-v1."""

    height = 2.1

    def draw_background(self, axes: Axes) -> None:
        axes.plot([-2.4, -2.4, 2.4, 2.4], [0.15, -0.13, -0.13, 0.15], color=GROUND)
        axes.set(xlim=(-2.75, 2.75), ylim=(-0.3, 1.3), aspect="equal")
        axes.set_axis_off()

    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        x, _, angle, _ = states[-1]
        axes.plot([x - 0.25, x + 0.25], [0, 0], color=TRAIL, linewidth=13, solid_capstyle="butt")
        axes.plot([x, x + np.sin(angle)], [0.1, 0.1 + np.cos(angle)], color=AGENT, linewidth=4, solid_capstyle="round")


class MountainCar(Scene):
    """A state is an observation of MountainCar-v0."""

    def draw_background(self, axes: Axes) -> None:
        positions = np.linspace(-1.2, 0.6, 100)
        axes.fill_between(positions, -1.2, np.sin(3 * positions), facecolor="0.9")
        axes.plot(positions, np.sin(3 * positions), color=GROUND)
        axes.plot([0.5, 0.5], [1, 1.45], color=GOAL, marker=">", markevery=[1], markersize=9)
        axes.set(xlim=(-1.27, 0.67), ylim=(-1.2, 1.65))
        axes.set_axis_off()

    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        position = states[-1][0]
        _draw_agent(axes, position, np.sin(3 * position) + 0.14)


class Pendulum(Scene):
    """A state is an observation of Pendulum-v1, whose angle is 0 upright and grows anticlockwise."""

    def draw_background(self, axes: Axes) -> None:
        axes.plot([0, 0], [0, 1.15], color="0.7", linestyle="--", linewidth=1)
        axes.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect="equal")
        axes.set_axis_off()

    def draw_step(self, axes: Axes, states: Sequence[Any]) -> None:
        cosine, sine, _ = states[-1]
        axes.plot([0, -sine], [0, cosine], color=AGENT, linewidth=7, solid_capstyle="round")
        axes.plot(0, 0, "o", color=GROUND, markersize=4)


def _draw_agent(axes: Axes, x: float, y: float) -> None:
    axes.plot(x, y, "o", color=AGENT, markersize=12, markeredgecolor="white", zorder=4)


def _draw_row_of_states(axes: Axes, n: int, y: float) -> None:
    axes.plot(range(n + 2), [y] * (n + 2), color="0.6", marker="o", markersize=8, markerfacecolor="white")
    axes.plot([0, n + 1], [y, y], "s", color=GROUND, markersize=11)
