"""Synthetic grades, for the tests that need no grading."""

from rlgrade.classroom.records import Grade
from rlgrade.classroom.summary import summarise
from rlgrade.course.layout import load_course
from rlgrade.results import ExerciseResult, Finding, Result

COURSE = load_course()
HW1 = "hw1_returns"
SOLUTION = COURSE.assignments[HW1].solution.read_text()


def grade(student, *failures, assignment=HW1, **result_fields):
    """Full marks, apart from the ExerciseResults in `failures`."""
    failed = {failure.name: failure for failure in failures}
    points = COURSE.assignments[assignment].points
    exercises = [failed.get(name) or ExerciseResult(name, most, most, "passed") for name, most in points.items()]
    return Grade(student, assignment, Result(student.label, assignment, exercises, 0, **result_fields))


def lost(points, evidence="", **fields):
    if mistake := fields.get("mistake"):
        finding = Finding(mistake, "slip", fields.get("diagnosis", mistake), evidence, cost=points)
        fields |= {"mistakes": [mistake], "findings": [finding], "is_explained": True}
    return ExerciseResult("rollout", 20 - points, 20, "failed", **fields)


def summaries(*grades):
    return summarise(grades, COURSE.assignments)
