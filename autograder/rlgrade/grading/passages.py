"""Finds the student's code behind an exercise that lost points, and the lines in it that the feedback names."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from rlgrade.results import ExerciseResult, Passage
from rlgrade.submission.loading.program import Program
from rlgrade.submission.loading.statements import Statement
from rlgrade.submission.reading.definitions import names_with
from rlgrade.submission.record import Slip, Submission

MOST_PASSAGES = 8
PLACE = re.compile(
    r"(?:^At|^Then at|\bSkipped) (?:cell (?P<cell>\d{1,9}), )?line (?P<line>\d{1,9})"
    r"(?: of your module (?P<module>[\w.]+))?",
    re.MULTILINE,
)
"""`Submission.place`, in a traceback or a skipped statement's note. Read from the text, so that the two agree."""
MISNAMED = re.compile(r"Did you mean (?P<name>\w+) to be named")


def with_passages(exercise: ExerciseResult, program: Program) -> ExerciseResult:
    if exercise.status == "passed":
        return exercise
    submission = program.submission
    marked = list(dict.fromkeys(_places_in(exercise.message, submission)))
    misnamed = MISNAMED.search(exercise.message) if exercise.status == "not started" else None
    statements = _statements_behind(misnamed["name"] if misnamed else exercise.name, program)
    spans = [_span_of(statement, submission) for statement in statements]
    # The named lines come before the helpers, so that they are not among those cut off.
    spans[1:1] = [_span_around(module, line, program) for module, line in marked]
    passages = [
        replace(span, marked=[line for module, line in marked if _holds(span, module, line)])
        for span in list(dict.fromkeys(spans))[:MOST_PASSAGES]
    ]
    return replace(exercise, passages=passages)


def _holds(span: Passage, module: str, line: int) -> bool:
    return module == span.module and span.first <= line <= span.last


def _places_in(message: str, submission: Submission) -> Iterator[tuple[str, int]]:
    above_cell = {cell: first_line - 1 for first_line, cell in submission.cells}
    for place in PLACE.finditer(message):
        module = place["module"] or ""
        line = int(place["line"]) + above_cell.get(int(place["cell"] or 0), 0)
        if 0 < line <= len(submission.lines.get(module, [])):
            yield module, line


def _statements_behind(name: str, program: Program) -> list[Statement]:
    """Its definition, then the helpers and constants that it uses. Other exercises have their own feedback."""
    binders: dict[str, Statement] = {}
    in_modules: dict[str, Statement] = {}
    for statement in program.statements_behind(name):
        for word in statement.binds:
            if not statement.is_import:
                binders[word] = statement
                if statement.module:
                    in_modules[word] = statement
            elif word in in_modules:
                binders[word] = in_modules[word]
    found: list[Statement] = []
    wanted = [name]
    for word in wanted:  # it grows as more are found
        if word in binders and binders[word] not in found and len(found) < MOST_PASSAGES:
            found.append(binders[word])
            wanted += sorted(_names_used_by(binders[word]) - set(program.exercises))
    return found


def _names_used_by(statement: Statement) -> set[str]:
    """Without those that appear only in annotations."""
    node = statement.node
    if not isinstance(node, ast.FunctionDef):
        return statement.mentions
    running = [*node.body, *node.decorator_list, *node.args.defaults]
    used = {word for part in running for word in names_with(part, ast.Load)}
    return statement.mentions - (statement.reads - used)


def _span_around(module: str, line: int, program: Program) -> Passage:
    for slip in program.submission.slips:
        if (slip.module, slip.line) == (module, line) and slip.placeholder:
            return _span_left_out(slip, program.submission)
    if statement := program.statement_at(module, line):
        span = _span_of(statement, program.submission)
        if _holds(span, module, line):
            return span
    return Passage(module, line, line)


def _span_of(statement: Statement, submission: Submission) -> Passage:
    for slip in submission.slips:
        if (slip.module, slip.placeholder) == (statement.module, statement.line):
            return _span_left_out(slip, submission)
    node = statement.node
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return Passage(statement.module, first, node.end_lineno or first)


def _span_left_out(slip: Slip, submission: Submission) -> Passage:
    """A definition that cannot be read has become a placeholder, with empty lines for the rest of it."""
    lines, top = submission.lines[slip.module], slip.placeholder or slip.line
    cell_starts = {first_line for first_line, _ in submission.cells} if not slip.module else set()
    last = max(top, slip.line)
    while last < len(lines) and not lines[last].strip() and last + 1 not in cell_starts:
        last += 1
    return Passage(slip.module, min(top, slip.line), last)
