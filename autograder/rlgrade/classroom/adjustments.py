"""The instructor's late penalty and per-student overrides, from a small TOML file."""

import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from rlgrade.classroom.records import Grade, Student
from rlgrade.course.layout import Course
from rlgrade.errors import UsageError


@dataclass(frozen=True)
class Override:
    score: float | dict[str, float] | None = None
    late: bool | None = None
    comment: str = ""


@dataclass(frozen=True)
class Adjustments:
    late_percent: float = 0
    due: datetime | None = None
    overrides: dict[str, Override] = field(default_factory=dict)
    """By the student's label."""

    def apply(self, grades: Sequence[Grade]) -> list[Grade]:
        assignments = list(dict.fromkeys(grade.assignment for grade in grades))
        for label, override in self.overrides.items():
            if isinstance(override.score, float | int) and len(assignments) > 1:
                raise UsageError(
                    f"The adjustments give {label} one score, and {len(assignments)} assignments were graded. "
                    f"Say which it is for, as in score.{assignments[0]} = {override.score:g}"
                )
        return [self._adjusted(grade) for grade in grades]

    def _adjusted(self, grade: Grade) -> Grade:
        override = self.overrides.get(grade.student.label, Override())
        late = self._is_late(grade.student) if override.late is None else override.late
        return replace(
            grade,
            student=replace(grade.student, late=late),
            late_percent=self.late_percent if late else 0,
            override=override.score.get(grade.assignment) if isinstance(override.score, dict) else override.score,
            comment=override.comment,
        )

    def _is_late(self, student: Student) -> bool:
        if not (self.due and student.submitted):
            return student.late
        # Blackboard's times have no zone, and are read as the same local time as `due`.
        return student.submitted > (self.due if student.submitted.tzinfo else self.due.replace(tzinfo=None))


def read_adjustments(path: Path, students: Sequence[Student], course: Course, assignment: str | None) -> Adjustments:
    try:
        data = _known(tomllib.loads(path.read_text(encoding="utf-8-sig")), "the file", ("late", "students"))
        late = _known(data.get("late", {}), "[late]", ("percent", "due"))
        names = [assignment] if assignment else course.assignments
        most = max(sum(course.assignment(name).points.values()) for name in names)
        overrides = _overrides(_known(data.get("students", {}), "[students]"), students, course, most)
        return Adjustments(_percent(late.get("percent", 0)), _due(late.get("due"), students), overrides)
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None


def _known(table: Any, where: str, keys: Sequence[str] | None = None) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"{where} must be a table, not {table!r}")
    for key in table:
        if keys and key not in keys:
            raise ValueError(f"{where} takes {', '.join(keys)}, and not {key!r}")
    return table


def _number(value: Any, where: str, most: float) -> float:
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise ValueError(f"{where} must be a number from 0 to {most:g}, not {value!r}")
    return float(value)


def _percent(value: Any) -> float:
    percent = _number(value, "late.percent", 100)
    if 0 < percent < 1:
        raise ValueError(f"late.percent is {percent:g}, which looks like a fraction. For a tenth off, write 10")
    return percent


def _due(due: Any, students: Sequence[Student]) -> datetime | None:
    if due is None:
        return None
    example = "such as 2030-03-01T23:59:59-05:00, without quotes"
    if not isinstance(due, datetime):
        raise ValueError(f"late.due must be a date with a time, {example}, not {str(due)!r}")
    times = [student.submitted for student in students if student.submitted]
    if not times:
        raise ValueError("late.due cannot be applied: only Gradescope and Blackboard downloads say when work came in")
    if not due.tzinfo and any(time.tzinfo for time in times):
        raise ValueError(f"late.due needs its offset from UTC, {example}")
    return due


def _overrides(tables: dict[str, Any], students: Sequence[Student], course: Course, most: float) -> dict[str, Override]:
    labels: dict[str, set[str]] = defaultdict(set)
    for student in students:
        for name in filter(None, (student.label, student.name, student.id, student.email)):
            labels[_folded(name)].add(student.label)
    overrides = {}
    for name, table in tables.items():
        matches = {name} if name in labels[_folded(name)] else labels[_folded(name)]
        if len(matches) != 1:
            found = f"could be {' or '.join(sorted(matches))}" if matches else "is not in this download"
            raise ValueError(f"the student {name!r} {found}. Write the student or the id as grades.csv has it")
        (label,) = matches
        if label in overrides:
            raise ValueError(f"the student {label} is listed twice")
        overrides[label] = _override(
            _known(table, f"the student {name!r}", ("score", "late", "comment")), name, course, most
        )
    return overrides


def _override(table: dict[str, Any], name: str, course: Course, most: float) -> Override:
    override = Override(**table)
    if isinstance(override.score, dict):
        for assignment, score in _known(override.score, f"the score of {name!r}", list(course.assignments)).items():
            _number(score, f"the score of {name!r}", sum(course.assignment(assignment).points.values()))
    elif override.score is not None:
        _number(override.score, f"the score of {name!r}", most)
    if not isinstance(override.late, bool | None):
        raise ValueError(f"late must be true or false for {name!r}, not {override.late!r}")
    if not isinstance(override.comment, str):
        raise ValueError(f"the comment for {name!r} must be text in quotes")
    return override


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
