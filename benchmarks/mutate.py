"""Grades every cosmic-ray mutant of the references. Each must lose points, or be recorded as equivalent."""

import argparse
import ast
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import msgspec
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from rlgrade.authoring.audit.run import grade_all
from rlgrade.course.layout import Assignment, load_course
from rlgrade.course.settings import Limits
from rlgrade.submission.record import Submission

EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")


@dataclass(frozen=True)
class Mutant:
    function: str
    line: str
    submission: Submission


def mutants(assignment: Assignment) -> Iterator[Mutant]:
    source = assignment.solution.read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    operators = [kind() for kind in map(get_operator, sorted(operator_names())) if not kind.arguments()]
    for function in [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]:
        start, end = function.body[bool(ast.get_docstring(function))].lineno - 1, function.end_lineno
        before, body, after = "".join(lines[:start]), lines[start:end], "".join(lines[end:])
        for operator in operators:
            occurrence = 0
            while (mutated := mutate_code("def f():\n" + "".join(body), operator, occurrence)) is not None:
                occurrence += 1
                new = mutated.splitlines(keepends=True)[1:]
                line = next((ours for ours, theirs in zip(new, body, strict=True) if ours != theirs), None)
                if line and _compiles(text := before + "".join(new) + after):
                    yield Mutant(function.name, line.strip(), Submission("mutant", assignment.id, source=text))


def _compiles(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", metavar="ID")
    args, course = parser.parse_args(), load_course()
    # Many mutants never end. The references need a small part of this, and an equivalent one must still pass.
    course = replace(course, settings=msgspec.structs.replace(course.settings, limits=Limits(cpu_seconds=0.4)))
    reasons = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8"))["equivalent"]
    recorded = {pair for entry in reasons for pair in product(entry["functions"], entry["lines"])}
    every = [mutant for name in args.assignments or course.assignments for mutant in mutants(course.assignment(name))]
    results = grade_all(course, None, [(mutant.submission, mutant.function) for mutant in every])
    survivors = [every[position] for position, result in results if result.score == result.max_score]
    unexplained = sorted({(mutant.function, mutant.line) for mutant in survivors} - recorded)
    for function, line in unexplained:
        print(f"SURVIVED {function}: {line}")
    print(f"{len(every)} mutants: {len(every) - len(survivors)} caught, {len(unexplained)} survivors not explained")
    return int(bool(unexplained))


if __name__ == "__main__":
    raise SystemExit(main())
