"""The instructor's late penalty and per-student overrides, from a small TOML file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from rlgrade.classroom.records import AccountLine, Grade, Student
from rlgrade.course.layout import Course
from rlgrade.course.settings import Table
from rlgrade.errors import UsageError
from rlgrade.validation import convert, read_toml

Value = TypeVar("Value")

DUE_EXAMPLE = "such as 2030-03-01T23:59:59-05:00"
FILE_HINTS = {
    "": "The file takes [late] and [students.ID]",
    "late": "[late] takes percent and due",
    "late.percent": "It must be a number from 0 to 100",
    "late.due": f"It must be a date with a time, {DUE_EXAMPLE}",
    "students": "Each student has a table, such as [students.123]",
}
STUDENT_HINTS = {
    "": "A student's table takes score, late and comment",
    "score": "It must be a number, without quotes",
    "late": "It must be true or false",
    "comment": "It must be text in quotes",
}


class Late(Table, frozen=True):
    percent: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0
    due: datetime | None = None


class Override(Table, frozen=True):
    """Each setting is one value for all the student's work, or a table of values by assignment."""

    score: float | dict[str, float] | None = None
    late: bool | dict[str, bool] | None = None
    comment: str | dict[str, str] | None = None


class AdjustmentsFile(Table, frozen=True):
    late: Late = Late()
    students: dict[str, Any] = msgspec.field(default_factory=dict)
    """Each becomes an Override by itself, because msgspec's message would not name the student."""


@dataclass(frozen=True)
class Adjustments:
    late_percent: float = 0
    due: datetime | None = None
    overrides: dict[str, Override] = field(default_factory=dict)
    """By the student's label."""

    def apply(self, grades: Sequence[Grade]) -> list[Grade]:
        assignments = list(dict.fromkeys(grade.assignment for grade in grades))
        for label, override in self.overrides.items():
            if isinstance(override.score, float) and len(assignments) > 1:
                raise UsageError(
                    f"The adjustments give {label} one score, and {len(assignments)} assignments were graded. "
                    f"Say which it is for, as in score.{assignments[0]} = {override.score:g}"
                )
        return [self._adjusted(grade) for grade in grades]

    def _adjusted(self, grade: Grade) -> Grade:
        override = self.overrides.get(grade.student.label, Override())
        late = _value_for(grade.assignment, override.late)
        if late is None:
            late = self._is_late(grade.student)
        score, account = _value_for(grade.assignment, override.score), []
        if score is not None:
            account.append(AccountLine("Set by the instructor", round(score - grade.earned, 2)))
        elif late and self.late_percent:
            penalty = round(grade.earned * self.late_percent / 100, 2)
            account.append(AccountLine(f"{self.late_percent:g}% off for lateness", -penalty))
        return replace(
            grade,
            student=replace(grade.student, late=late),
            account=tuple(account),
            override=score,
            comment=_value_for(grade.assignment, override.comment) or "",
        )

    def _is_late(self, student: Student) -> bool:
        if not (self.due and student.submitted):
            return student.late
        # Blackboard's times have no zone, and are read as the same local time as `due`.
        due = self.due if student.submitted.tzinfo else self.due.replace(tzinfo=None)
        return student.submitted > due


def _value_for(assignment: str, setting: dict[str, Value] | Value | None) -> Value | None:
    return setting.get(assignment) if isinstance(setting, dict) else setting


def read_adjustments(path: Path, students: Sequence[Student], course: Course, assignment: str | None) -> Adjustments:
    try:
        file = read_toml(path, AdjustmentsFile)
    except UsageError as error:
        raise UsageError(_with_hint(str(error), FILE_HINTS)) from None
    overrides = {}
    try:
        _check_late(file.late, students)
        for name, table in file.students.items():
            label = _label_of(name, students)
            if label in overrides:
                raise ValueError(f"the student {label} is listed twice")
            overrides[label] = _override(name, table, course, assignment)
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    return Adjustments(file.late.percent, file.late.due, overrides)


def _with_hint(message: str, hints: dict[str, str]) -> str:
    """Adds what the setting takes to a message that says what is wrong with it."""
    if place := re.search(r", at `([\w.]+)[^`]*`$", message):
        return f"{message}. {hints[place[1]]}."
    return f"{message}. {hints['']}." if message.endswith("`") else message


def _check_late(late: Late, students: Sequence[Student]) -> None:
    if 0 < late.percent < 1:
        raise ValueError(f"late.percent is {late.percent:g}, which looks like a fraction. For a tenth off, write 10")
    if late.due is None:
        return
    times = [student.submitted for student in students if student.submitted]
    if not times:
        raise ValueError("late.due cannot be applied: only Gradescope and Blackboard downloads say when work came in")
    if not late.due.tzinfo and any(time.tzinfo for time in times):
        raise ValueError(f"late.due needs its offset from UTC, {DUE_EXAMPLE}")


def _label_of(name: str, students: Sequence[Student]) -> str:
    """The label of the one student whom the file calls `name`."""
    if any(student.label == name for student in students):
        return name
    labels = [student.label for student in students if _is_called(name, [student])]
    if not labels:
        labels = [student.label for student in students if _is_called(name, student.could_be)]
    if len(labels) != 1:
        found = f"could be {' or '.join(sorted(labels))}" if labels else "is not in this download"
        raise ValueError(f"the student {name!r} {found}. Write the student or the id as grades.csv has it")
    return labels[0]


def _is_called(name: str, students: Iterable[Student]) -> bool:
    names = [each for student in students for each in (student.label, student.name, student.id, student.email) if each]
    return _folded(name) in map(_folded, names)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _override(name: str, table: Any, course: Course, assignment: str | None) -> Override:
    try:
        override = convert(table, Override)
    except ValueError as error:
        raise ValueError(f"the student {name!r}: {_with_hint(str(error), STUDENT_HINTS)}") from None
    for setting, value in msgspec.structs.asdict(override).items():
        if isinstance(value, dict) and (unknown := value.keys() - course.assignments.keys()):
            raise ValueError(f"{setting} for {name!r} takes {', '.join(course.assignments)}, and not {min(unknown)!r}")
    if isinstance(override.score, dict):
        for each, score in override.score.items():
            _check_score(name, score, course, [each])
    elif override.score is not None:
        _check_score(name, override.score, course, [assignment] if assignment else course.assignments)
    return override


def _check_score(name: str, score: float, course: Course, assignments: Iterable[str]) -> None:
    most = max(sum(course.assignment(each).points.values()) for each in assignments)
    if not 0 <= score <= most:
        raise ValueError(f"the score of {name!r} must be a number from 0 to {most:g}, not {score:g}")
