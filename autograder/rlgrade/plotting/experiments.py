"""Declares experiments, and finds those of an assignment."""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rlgrade.course.layout import Assignment
from rlgrade.errors import UsageError
from rlgrade.plotting.lab import Lab

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from rlgrade.plotting.animation import Animation

Drawer = Callable[[Lab], "Figure | Animation | tuple[Figure, Animation]"]


@dataclass(frozen=True)
class Experiment:
    run: Drawer
    needs: tuple[str, ...]
    simulators: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.run.__name__


def experiment(*needs: str, simulators: Sequence[str] = ()) -> Callable[[Drawer], Experiment]:
    """Marks a function of an experiments.py that returns a figure, an animation or both, which are named after it.

    `needs` are the exercises that it calls, and `simulators` the modules that it needs from the envs extra.
    """
    return lambda run: Experiment(run, needs, tuple(simulators))


def experiments_file(assignment: Assignment) -> Path:
    if not assignment.experiments.is_file():
        raise UsageError(f"{assignment.id} has no experiments: {assignment.experiments} does not exist.")
    return assignment.experiments


def experiments_in(file: Path) -> list[Experiment]:
    return [value for value in runpy.run_path(str(file)).values() if isinstance(value, Experiment)]


def experiments_of(assignment: Assignment) -> list[Experiment]:
    return experiments_in(experiments_file(assignment))
