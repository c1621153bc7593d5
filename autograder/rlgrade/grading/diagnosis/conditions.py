"""Finds a simple condition on the arguments that holds in every failing call, and too regularly to be chance."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from rlgrade.grading.diagnosis.suspect import Suspect
from rlgrade.grading.trial import Trial
from rlgrade.testing.mistakes import SLIP
from rlgrade.testing.student import StudentFunction

CHANCE = 1e-4
Arguments = Sequence[Any]


def only_when(wrong: list[Trial], right: list[Trial], parameters: Sequence[str]) -> Suspect | None:
    failing = [calls[-1] for calls in map(_plain_calls, wrong) if calls]
    passing = [args for trial in wrong for args in _plain_calls(trial)[:-1]]
    passing += [args for trial in right for args in _plain_calls(trial)]
    openings = [calls[0] for calls in map(_plain_calls, wrong + right) if calls]
    if len(failing) < len(wrong) or any(len(args) != len(parameters) for args in failing + passing):
        return None
    found = []
    for id, description, holds in _conditions(parameters, failing[0]):
        was_varied = not all(map(holds, openings))  # else the tests never got as far as other values
        usual = sum(map(holds, failing + passing)) / len(failing + passing)
        if all(map(holds, failing)) and was_varied and usual ** len(failing) < CHANCE:
            found.append(Suspect(id, SLIP, f"Your function is wrong only when {description}.", is_general=True))
    return found[0] if len(found) == 1 else None


def _plain_calls(trial: Trial) -> list[Arguments]:
    calls = [exchange.call for exchange in trial.exchanges]
    return [call.args for call in calls if isinstance(call.function, StudentFunction)]


def _conditions(
    parameters: Sequence[str], example: Arguments
) -> Iterator[tuple[str, str, Callable[[Arguments], bool]]]:
    for i, name in enumerate(parameters):
        yield "zero-special-case", f"{name} is 0", partial(_equals, i, 0)
        yield "one-special-case", f"{name} is 1", partial(_equals, i, 1)
        yield "empty-special-case", f"{name} is empty", partial(_has_length, i, 0)
        yield "single-special-case", f"{name} has a single entry", partial(_has_length, i, 1)
    for i, j in combinations([i for i, value in enumerate(example) if type(value) is int], 2):
        yield "equal-arguments", f"{parameters[i]} equals {parameters[j]}", partial(_are_equal, i, j)


def _equals(position: int, value: int, args: Arguments) -> bool:
    return type(args[position]) in (int, float) and args[position] == value


def _has_length(position: int, length: int, args: Arguments) -> bool:
    return isinstance(args[position], np.ndarray | list) and len(args[position]) == length


def _are_equal(i: int, j: int, args: Arguments) -> bool:
    return bool(args[i] == args[j])
