"""Puts an object of the student's through many calls in one trip."""

import copy
import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rlgrade.sandbox.worker.leftovers import clear_leftovers


class Planned(NamedTuple):
    """One step of a check."""

    method: str
    args: tuple[Any, ...]
    tables: dict[str, np.ndarray]
    """To write into the object before each call."""
    has_result: bool
    times: int = 1


def take_steps(
    make: Callable[..., Any],
    args: Sequence[Any],
    plan: Sequence[Planned],
    state: Sequence[str],
    other: tuple[Sequence[Any], Sequence[Planned]] | None = None,
) -> list[list[Any]]:
    """Makes an object and calls its methods. Gives the results, then each `state` attribute's value after each call.

    Each list starts with an entry for the new object. `other` has the arguments and steps of a second object, which
    takes one of its steps before each of the first's.
    """
    clear_leftovers(make)
    agent, second = make(*args), make(*other[0]) if other else None
    histories = [[None], *([copy.deepcopy(getattr(agent, name))] for name in state)]
    for number, step in enumerate(plan):
        if other:
            _take(second, other[1][number])
        for _ in range(step.times):
            result = _take(agent, step)
            for history, value in zip(histories, [result, *(getattr(agent, name) for name in state)], strict=True):
                history.append(copy.deepcopy(value))
    return histories


def _take(agent: Any, step: Planned) -> Any:
    for name, table in step.tables.items():
        getattr(agent, name)[...] = table
    result = getattr(agent, step.method)(*step.args)
    return result if step.has_result else None


def holds_other_generator(make: Callable[..., Any], args: Sequence[Any]) -> bool:
    """Whether a new object keeps a generator that it was not given."""
    kept = getattr(make(*args), "__dict__", {}).values()
    generators = [
        each for each in kept if isinstance(each, np.random.Generator | np.random.RandomState | random.Random)
    ]
    return any(all(each is not arg for arg in args) for each in generators)
