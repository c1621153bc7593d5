"""grades.csv: a row for each student and assignment, and a column for each exercise."""

from collections.abc import Sequence

from rlgrade.classroom.records import Grade
from rlgrade.classroom.spreadsheet import BOM, as_text, csv_text, number
from rlgrade.classroom.summary import Summary
from rlgrade.text import printable

BEFORE_EXERCISES = ("student", "id", "group", "assignment", "score", "max_score")
AFTER_EXERCISES = ("earned", "late", "adjustment", "comment", "needs_a_look", "file", "mistakes")


def grades_csv(summaries: Sequence[Summary]) -> bytes:
    exercises = list(dict.fromkeys(name for summary in summaries for name in summary.assignment.points))
    rows = [_row(grade, summary.max_score, exercises) for summary in summaries for grade in summary.grades]
    return (BOM + csv_text([[*BEFORE_EXERCISES, *exercises, *AFTER_EXERCISES], *rows])).encode()


def _row(grade: Grade, max_score: float, exercises: list[str]) -> list[str]:
    student, result = grade.student, grade.result
    done = result.exercises if result else []
    scores = {exercise.name: exercise.score for exercise in done}
    cells = [
        *(student.label, student.id, student.group, grade.assignment, grade.score, max_score),
        *map(scores.get, exercises),
        *(result and result.score, "yes" if student.late else "", grade.adjustment, grade.comment, grade.flag),
        result and result.file,
        ", ".join(f"{exercise.name}: {mistake}" for exercise in done for mistake in exercise.mistakes),
    ]
    return [_cell(cell) for cell in cells]


def _cell(value: object) -> str:
    if isinstance(value, float | int):
        return number(value)
    return as_text(" ".join(line.strip() for line in printable(str(value or "")).split("\n")))
