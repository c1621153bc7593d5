"""The mistaken references that a failing exercise is compared with: the course's own first, then general kinds."""

import inspect
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from rlgrade.course.layout import Assignment
from rlgrade.course.solution import Solution
from rlgrade.grading.diagnosis.catalogue import Edit, Mistake, load_mistakes, parameters_that_may_be_ignored
from rlgrade.grading.diagnosis.symptoms import GENERAL
from rlgrade.grading.suite import Suite

Function = Callable[..., Any]
_CONSTANTS: dict[Any, tuple[Any, ...]] = {float: (1.0, 0.0, 0.9, 0.99, 0.1, 0.5, 0.95), bool: (False, True), int: (0,)}
_DISTORTIONS: list[tuple[str, str, Function]] = [
    ("wrong-sign", "Your result has the right size and the wrong sign.", np.negative),
    ("off-by-one", "Your result is always 1 too large. Indices count from 0.", lambda x: np.add(x, 1)),
    ("off-by-one", "Your result is always 1 too small.", lambda x: np.subtract(x, 1)),
    ("reversed-result", "Your result is in reverse order.", lambda x: x[::-1]),
    ("fractions-lost", "Your result loses its fractions. Look for an integer array or conversion.", np.trunc),
    ("precision-lost", "Your result has only float32 precision. Compute in float64.", np.float32),
    *(
        ("precision-lost", "Your result is rounded. Return it at full precision.", partial(np.round, decimals=digits))
        for digits in (2, 3, 4, 5, 6, 8)
    ),
]


@dataclass
class Suspect:
    id: str
    message: str
    build: Callable[[], Solution]

    @cached_property
    def solution(self) -> Solution:
        return self.build()


class Suspects:
    def __init__(self, assignment: Assignment, solution: Solution | None) -> None:
        self._solution = solution
        self._mistakes = load_mistakes(assignment) if solution else []
        self.may_ignore = parameters_that_may_be_ignored(assignment) if solution else []
        self._by_exercise: dict[str, list[Suspect]] = {}

    def for_symptom(self, exercise: str, symptom: str | None) -> tuple[str, str] | None:
        """The course's own name for this symptom in this exercise, or else the general one."""
        for mistake in self._mistakes:
            if symptom and mistake.symptom == symptom and any(exercise in edit.functions for edit in mistake.edits):
                return mistake.id, mistake.message
        return (symptom, GENERAL[symptom]) if symptom in GENERAL else None

    def for_behaviour(self, exercise: str) -> list[Suspect]:
        if exercise not in self._by_exercise and self._solution:
            self._by_exercise[exercise] = [
                *self._declared(self._solution, exercise),
                *_general(self._solution, exercise, self.may_ignore),
            ]
        return self._by_exercise.get(exercise, [])

    def _declared(self, solution: Solution, exercise: str) -> Iterator[Suspect]:
        """Its own mistakes, then those of the functions that its reference calls: a student may have inlined them."""
        called = solution.dependencies.names_reached([exercise]) - {exercise}
        told_by_results = [mistake for mistake in self._mistakes if not mistake.symptom and not mistake.alike]
        for functions, mistake in itertools.product(({exercise}, called), told_by_results):
            for edit in mistake.edits:
                for function in sorted(functions & set(edit.functions)):
                    yield _edited(solution, mistake, edit, function)


@lru_cache(maxsize=32)
def suspects_of(suite: Suite) -> Suspects:
    """Kept, so that a class builds each mistaken reference once."""
    return Suspects(suite.assignment, suite.solution)


def _edited(solution: Solution, mistake: Mistake, edit: Edit, function: str) -> Suspect:
    return Suspect(
        mistake.id, mistake.message, lambda: solution.redefining(edit.definition(solution.source, function)[1])
    )


def _general(solution: Solution, exercise: str, may_ignore: list[str]) -> Iterator[Suspect]:
    bounded = solution.redefining("")
    reference = bounded[exercise]

    def suspect(id: str, message: str, before: Function = lambda args: args, after: Function = lambda x: x) -> Suspect:
        return Suspect(
            id, message, lambda: bounded.replacing(**{exercise: lambda *args: after(reference(*before(args)))})
        )

    def setting(changes: Callable[[tuple[Any, ...]], dict[int, Any]]) -> Function:
        return lambda args: [changes(args).get(i, arg) for i, arg in enumerate(args)]

    parameters = list(enumerate(inspect.signature(solution[exercise]).parameters.values()))
    yield suspect(
        "copy-updated",
        GENERAL["copy-updated"],
        lambda args: [a.copy() if isinstance(a, np.ndarray) else a for a in args],
    )
    for i, parameter in parameters:
        for value in _CONSTANTS.get(parameter.annotation, ()) if parameter.name not in may_ignore else ():
            message = f"Your function ignores {parameter.name}: it behaves as if it were always {value}."
            yield suspect("parameter-ignored", message, setting(lambda args, i=i, value=value: {i: value}))  # type: ignore[misc]
        if parameter.annotation in (float, bool):
            opposite = f"{'not' if parameter.annotation is bool else '1 -'} {parameter.name}"
            flip = setting(lambda args, i=i: {i: type(args[i])(1 - args[i])})  # type: ignore[misc]
            yield suspect("parameter-flipped", f"Your function uses {opposite} where {parameter.name} belongs.", flip)
    for (i, one), (j, other) in itertools.permutations(parameters, 2):
        if one.annotation == other.annotation:
            message = f"Your function uses {other.name} where {one.name} belongs."
            yield suspect("parameter-confused", message, setting(lambda args, i=i, j=j: {i: args[j]}))  # type: ignore[misc]
            if i < j:
                swap = setting(lambda args, i=i, j=j: {i: args[j], j: args[i]})  # type: ignore[misc]
                yield suspect("parameters-swapped", f"{one.name} and {other.name} have changed places.", swap)
    for id, message, distort in _DISTORTIONS:
        yield suspect(id, message, after=distort)
