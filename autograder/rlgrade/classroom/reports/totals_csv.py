"""totals.csv, with a row for each student and a column for each assignment, and changes.csv."""

from collections import defaultdict
from collections.abc import Sequence

from rlgrade.classroom.records import Grade
from rlgrade.classroom.spreadsheet import table
from rlgrade.classroom.term.record import Change


def totals_csv(grades: Sequence[Grade]) -> bytes:
    """Work that was not handed in adds nothing. While any other score is open, there is no total."""
    assignments = list(dict.fromkeys(grade.assignment for grade in grades))
    by_student: dict[str, dict[str, Grade]] = defaultdict(dict)
    for grade in grades:
        by_student[grade.student.label][grade.assignment] = grade
    header = ["student", "id", "email", *assignments, "total", "max_total", "slip_days_used", "missing", "open"]
    return table([header, *(_row(own, assignments) for own in by_student.values())])


def _row(own: dict[str, Grade], assignments: list[str]) -> list[object]:
    student = next(iter(own.values())).student
    scores = {name: grade.score or 0 for name, grade in own.items() if grade.is_settled}
    missing = [name for name, grade in own.items() if grade.is_missing and name not in scores]
    still_open = [name for name in own if name not in scores and name not in missing]
    return [
        *(student.label, student.id, student.email),
        *map(scores.get, assignments),
        None if still_open else sum(scores.values()),
        sum(grade.max_score for grade in own.values()),
        sum(grade.slip_days for grade in own.values()),
        ", ".join(missing),
        ", ".join(still_open),
    ]


def changes_csv(changes: Sequence[Change]) -> bytes:
    rows = [[each.time, each.student, each.assignment, each.before, each.after, each.why] for each in changes]
    return table([["time", "student", "assignment", "before", "after", "why"], *rows])
