"""Finds a simple condition on the arguments that holds in every failing call, and too regularly to be chance."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from rlgrade.grading.attempt import Attempt

CHANCE = 1e-4
Condition = Callable[[Sequence[Any]], bool]


def only_when(attempt: Attempt, parameters: Sequence[str]) -> tuple[str, str] | None:
    failing, passing, first = [], [], []
    for trial in attempt.every_trial():
        calls = [call.shown_args for call, _ in trial.student.calls if call.shown_args is not None]
        first += calls[:1]
        failing += calls[-1:] if trial.failure else []
        passing += calls[:-1] if trial.failure else calls
    if not failing or not attempt.worker.alive or any(len(args) != len(parameters) for args in failing + passing):
        return None
    found = [
        (mistake, f"Your function is wrong only when {description}.{advice}")
        for mistake, description, advice, holds in _conditions(parameters, failing[0])
        if all(map(holds, failing))
        and not all(map(holds, first))  # a test that always starts there never got to try the other values
        and (sum(map(holds, failing + passing)) / len(failing + passing)) ** len(failing) < CHANCE
    ]
    return found[0] if len(found) == 1 else None


def _conditions(parameters: Sequence[str], example: Sequence[Any]) -> Iterator[tuple[str, str, str, Condition]]:
    def equals(i: int, value: float) -> Condition:
        return lambda args: type(args[i]) in (int, float) and args[i] == value

    def same(i: int, j: int) -> Condition:
        return lambda args: args[i] == args[j]

    for i, name in enumerate(parameters):
        yield (
            "zero-special-case",
            f"{name} is 0",
            " In Python 0 is false, so it is easily taken for 'none'.",
            equals(i, 0),
        )
        yield "one-special-case", f"{name} is 1", "", equals(i, 1)
    for i, j in combinations([i for i, value in enumerate(example) if type(value) is int], 2):
        yield "equal-arguments", f"{parameters[i]} equals {parameters[j]}", "", same(i, j)
