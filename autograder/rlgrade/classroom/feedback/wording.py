"""One row's feedback as plain text, for where a page cannot go."""

import html
import re
from collections.abc import Iterator

from rlgrade.classroom.records import Grade
from rlgrade.classroom.spreadsheet import number
from rlgrade.results import ExerciseResult
from rlgrade.text import clipped, printable

LONGEST_REASON = 300


def full_text(grade: Grade) -> str:
    lines = [f"Feedback on {grade.assignment} for {grade.student.label}", "", *_overview(grade)]
    if grade.result and not grade.result.problem:
        lines += grade.result.notes
        for exercise in grade.result.exercises:
            lines += ["", _points(exercise)]
            lines += [f"    {line}" for line in exercise.message.split("\n") if line]
    for line in _written(grade):
        lines += ["", line]
    return printable("\n".join(lines)) + "\n"


def moodle_comment(grade: Grade, earlier: str) -> str:
    """A short account, as the HTML that Moodle takes it for. What staff wrote in the cell `earlier` stays."""
    lines = list(_overview(grade))
    if grade.result and not grade.result.problem:
        lost = [exercise for exercise in grade.result.exercises if exercise.status != "passed"]
        lines += [f"{_points(exercise)}. {_reason(exercise)}" for exercise in lost]
    opening, closing = f"Feedback on {grade.assignment}:", f"(End of the feedback on {grade.assignment}.)"
    text = printable("\n".join([opening, *lines, *_written(grade), closing]))
    ours = html.escape(text, quote=False).replace("\n", " <br>")
    both, count = re.subn(f"(?s){re.escape(opening)}.*{re.escape(closing)}", lambda _: ours, earlier)
    return both if count else " <br>".join(filter(str.strip, [earlier, ours]))


def _overview(grade: Grade) -> Iterator[str]:
    if grade.is_settled:
        yield f"Score: {number(grade.score or 0)} of {number(grade.max_score)}."
    if grade.is_missing:
        yield "Nothing was handed in."
    elif grade.account:
        yield f"The work earned {number(grade.earned)}."
    for line in grade.account:
        points = f" ({'+' if line.points > 0 else ''}{number(line.points)})" if line.points else ""
        yield f"{line.label}{points}. {line.comment}".strip()
    if grade.comment:
        yield grade.comment
    if grade.result and grade.result.problem:
        yield f"This work could not be graded. {grade.result.problem}"


def _points(exercise: ExerciseResult) -> str:
    return f"{exercise.name}: {number(exercise.score)} of {number(exercise.max_score)}"


def _reason(exercise: ExerciseResult) -> str:
    named = " ".join(finding.message for finding in exercise.findings)
    return named or clipped(exercise.message.partition("\n")[0], LONGEST_REASON)


def _written(grade: Grade) -> Iterator[str]:
    for mark in grade.written:
        if mark.points is not None and grade.result:
            yield f"Question {mark.question}: {number(mark.points)} of {number(mark.most)}. {mark.comment}".strip()
