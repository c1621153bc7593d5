"""Mistakes that any function can have in its parameters or its result, whatever it computes."""

import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rlgrade.grading.diagnosis.suspect import Function, Suspect
from rlgrade.results import Kind
from rlgrade.testing.mistakes import MISCONCEPTION, OTHER_ALGORITHM, SLIP

_CONSTANTS: dict[Any, tuple[Any, ...]] = {float: (1.0, 0.0, 0.9, 0.99, 0.1, 0.5, 0.95), bool: (False, True), int: (0,)}
_RESULTS: list[tuple[str, Kind, str, Function]] = [
    ("wrong-sign", MISCONCEPTION, "Your result has the right size and the wrong sign.", np.negative),
    ("off-by-one", SLIP, "Your result is always 1 too large. Indices count from 0.", partial(np.add, 1)),
    ("off-by-one", SLIP, "Your result is always 1 too small.", partial(np.add, -1)),
    ("reversed-result", SLIP, "Your result is in reverse order.", lambda result: result[::-1]),
    ("fractions-lost", SLIP, "Your result loses its fractions. Look for an integer array or conversion.", np.trunc),
]
Changes = Callable[[Sequence[Any]], dict[int, Any]]
"""From a call's arguments to the new values of some, by position."""


def general_suspects(reference: Function, may_ignore: Sequence[str]) -> Iterator[Suspect]:
    parameters = list(enumerate(inspect.signature(reference).parameters.values()))
    for position, parameter in parameters:
        if parameter.name not in may_ignore:
            yield from _one_parameter(position, parameter)
    for (i, one), (j, other) in itertools.permutations(parameters, 2):
        if one.annotation == other.annotation and one.annotation is not one.empty:
            message = f"Your function behaves as if {other.name} stood where {one.name} belongs."
            yield _in_arguments("parameter-confused", message, partial(_copied, {i: j}))
            if i < j:
                message = f"Your function behaves as if {one.name} and {other.name} had changed places."
                yield _in_arguments("parameters-swapped", message, partial(_copied, {i: j, j: i}))
    for id, kind, message, alter in () if inspect.isclass(reference) else _RESULTS:
        yield Suspect(id, kind, message, is_general=True, distort=partial(_with_result, alter))


def _one_parameter(position: int, parameter: inspect.Parameter) -> Iterator[Suspect]:
    for value in _CONSTANTS.get(parameter.annotation, ()):
        message = f"Your function behaves as if {parameter.name} were always {value}."
        suspect = _in_arguments("parameter-ignored", message, partial(_fixed, position, value))
        removes_a_term = value == 0 and parameter.annotation is float  # such as all learning, or all of the future
        yield replace(suspect, ignores=position, kind=OTHER_ALGORITHM if removes_a_term else suspect.kind)
    if parameter.annotation in (float, bool):
        opposite = f"not {parameter.name}" if parameter.annotation is bool else f"1 - {parameter.name}"
        message = f"Your function behaves as if {opposite} stood where {parameter.name} belongs."
        yield _in_arguments("parameter-flipped", message, partial(_flipped, position))


def _fixed(position: int, value: Any, args: Sequence[Any]) -> dict[int, Any]:
    return {position: value}


def _flipped(position: int, args: Sequence[Any]) -> dict[int, Any]:
    return {position: type(args[position])(1 - args[position])}


def _copied(sources: dict[int, int], args: Sequence[Any]) -> dict[int, Any]:
    if any(np.shape(args[position]) != np.shape(args[source]) for position, source in sources.items()):
        raise ValueError("arrays of other shapes may broadcast without end")
    return {position: args[source] for position, source in sources.items()}


def _in_arguments(id: str, message: str, changes: Changes) -> Suspect:
    def distort(function: Function) -> Function:
        def distorted(*args: Any, **kwargs: Any) -> Any:
            new = changes(args)
            return function(*(new.get(position, arg) for position, arg in enumerate(args)), **kwargs)

        return distorted

    kind: Kind = SLIP if id == "parameters-swapped" else MISCONCEPTION
    return Suspect(id, kind, message, is_general=True, distort=distort)


def _with_result(alter: Function, function: Function) -> Function:
    return lambda *args, **kwargs: alter(function(*args, **kwargs))
