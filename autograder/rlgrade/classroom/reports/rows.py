"""The short words and numbers that stand for a grade in the pages' tables."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rlgrade.classroom.records import Grade
from rlgrade.classroom.spreadsheet import number

GROUPS = {
    "look": "needs a look",
    "waiting": "no score yet",
    "missing": "not handed in",
    "late": "late",
    "adjusted": "adjusted",
}
"""What the class page can narrow its students to, by tag."""


class Cell(NamedTuple):
    exercise: str
    text: str
    has_lost: bool


def standing(grade: Grade) -> str:
    """Why there is no final score. Empty if there is one."""
    if grade.is_settled:
        return ""
    if grade.result is None:
        return "not handed in" if grade.is_missing else "not graded"
    if grade.result.problem:
        return "could not be graded"
    return "not fully marked" if grade.unmarked else "waiting for the days late"


def short_score(grade: Grade) -> str:
    if grade.is_settled and grade.score is not None:
        return number(grade.score)
    return "\N{EN DASH}" if grade.is_missing else "?"


def remarks(grade: Grade) -> str:
    late = "late" if grade.student.late and not grade.account else ""
    words = ("needs a look" if grade.flag else "", standing(grade), late, grade.adjustment, grade.student.group)
    return "; ".join(filter(None, words))


def tags(grades: Iterable[Grade]) -> str:
    """The keys of `GROUPS` that fit any of one student's grades."""
    found = set()
    for grade in grades:
        fits = {
            "look": grade.flag,
            "waiting": not grade.is_settled and not grade.is_missing,
            "missing": grade.is_missing,
            "late": grade.student.late or grade.days_late,
            "adjusted": grade.account,
        }
        found |= {tag for tag in GROUPS if fits[tag]}
    return " ".join(sorted(found))


def other_names(grades: Iterable[Grade]) -> str:
    """What a student can be found by, besides the label."""
    names = {name for grade in grades for name in (grade.student.email, grade.student.group) if name}
    return " ".join(sorted(names))


def exercise_cells(grade: Grade, exercises: Mapping[str, float]) -> list[Cell]:
    """With any regrade. They are empty for work that was not graded."""
    is_graded = grade.result is not None and not grade.result.problem
    cells = []
    for name, most in exercises.items():
        score = grade.exercise_score(name) if is_graded else None
        cells.append(Cell(name, "", False) if score is None else Cell(name, number(score), score < round(most, 2)))
    return cells
