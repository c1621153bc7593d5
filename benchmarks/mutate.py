"""Makes every cosmic-ray mutant of the references. seeds.py grades them."""

import ast
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from rlgrade.course.layout import Assignment
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission

EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")


@dataclass(frozen=True)
class Mutant:
    function: str
    exercise: str
    line: str
    submission: Submission


def mutants(assignment: Assignment) -> Iterator[Mutant]:
    source = assignment.solution.read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    operators = [kind() for kind in map(get_operator, sorted(operator_names())) if not kind.arguments()]
    for owner, function in _functions_in(source):
        start, end = function.body[bool(ast.get_docstring(function))].lineno - 1, function.end_lineno
        before, body, after = "".join(lines[:start]), lines[start:end], "".join(lines[end:])
        for operator in operators:
            occurrence = 0
            while (mutated := mutate_code("def f():\n" + "".join(body), operator, occurrence)) is not None:
                occurrence += 1
                new = mutated.splitlines(keepends=True)[1:]
                line = next((ours for ours, theirs in zip(new, body, strict=True) if ours != theirs), None)
                if line and _compiles(text := before + "".join(new) + after):
                    submission = Submission("mutant", assignment.id, source=text)
                    yield Mutant(function.name, _exercise_for(owner, source, assignment), line.strip(), submission)


def _functions_in(source: str) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each function and method, with the name of the top-level definition that holds it."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from ((node.name, member) for member in node.body if isinstance(member, ast.FunctionDef))


def _compiles(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def equivalent_mutants() -> set[tuple[str, str]]:
    """Each as its function and its changed line."""
    reasons = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8"))["equivalent"]
    return {pair for entry in reasons for pair in product(entry["functions"], entry["lines"])}


def _exercise_for(function: str, source: str, assignment: Assignment) -> str:
    """The function itself or, for a helper, the first exercise that calls it."""
    if function in assignment.points:
        return function
    program = Program(Submission("", assignment.id, source=source), [*assignment.points, function])
    return next(name for name in assignment.points if function in program.exercises_used(name))
