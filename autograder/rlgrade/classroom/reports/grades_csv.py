"""grades.csv: a row for each student and assignment, and a column for each exercise."""

from collections.abc import Sequence

from rlgrade.classroom.records import Grade
from rlgrade.classroom.spreadsheet import table
from rlgrade.classroom.summary import Summary

BEFORE_EXERCISES = ("student", "id", "group", "assignment", "score", "max_score")
AFTER_EXERCISES = ("earned", "late", "adjustment", "comment", "needs_a_look", "file", "mistakes")
OF_THE_TERM = ("days_late", "slip_days", "status")


def grades_csv(summaries: Sequence[Summary]) -> bytes:
    grades = [grade for summary in summaries for grade in summary.grades]
    exercises = list(dict.fromkeys(name for summary in summaries for name in summary.assignment.points))
    questions = sorted({mark.question for grade in grades for mark in grade.written})
    header = [*BEFORE_EXERCISES, *exercises, *(f"question_{each}" for each in questions), *AFTER_EXERCISES]
    return table([[*header, *OF_THE_TERM], *(_row(grade, exercises, questions) for grade in grades)])


def _row(grade: Grade, exercises: list[str], questions: list[int]) -> list[object]:
    student, result = grade.student, grade.result
    done = result.exercises if result else []
    scores = {exercise.name: exercise.score for exercise in done}
    marks = {mark.question: mark.points for mark in grade.written if result}
    comments = [*(line.comment for line in grade.account), grade.comment]
    return [
        *(student.label, student.id, student.group, grade.assignment, grade.score, grade.max_score),
        *map(scores.get, exercises),
        *map(marks.get, questions),
        grade.earned if result else None,
        *("yes" if student.late else "", grade.adjustment, " ".join(filter(None, comments)), grade.flag),
        result and result.file,
        ", ".join(f"{exercise.name}: {mistake}" for exercise in done for mistake in exercise.mistakes),
        *(grade.days_late or None, grade.slip_days or None, _status(grade)),
    ]


def _status(grade: Grade) -> str:
    if grade.is_settled:
        return "final"
    if grade.is_missing:
        return "nothing handed in"
    return f"waiting for {grade.waiting_for}" if grade.waiting_for else "not graded"
