"""Gradescope's results.json. All text is marked as plain, since some of it is the student's."""

from typing import Any

from rlgrade.course.layout import Assignment
from rlgrade.course.questions import worth
from rlgrade.course.settings import Visibility
from rlgrade.results import ExerciseResult, Result
from rlgrade.submission.written import Written
from rlgrade.text import clipped, printable

Document = dict[str, Any]
LONGEST_ANSWER = 20_000
_PLAIN = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def graded(public: Result, hidden: Result, visibility: Visibility) -> Document:
    """Only entries with the hidden visibility draw on `hidden`. There is no total: Gradescope adds the scores up."""
    summary = [public.problem] if public.problem else [f"{public.file} was graded.", *public.notes]
    tests = [_entry("Your submission", "\n".join(summary), not public.problem, visibility.public)]
    if not public.problem:
        tests += [_exercise(f"Public tests: {each.name}", each, visibility.public) for each in public.exercises]
    for exercise in hidden.exercises:
        points = {"score": exercise.score, "max_score": exercise.max_score}
        tests.append(_exercise(exercise.name, exercise, visibility.hidden) | points)
        tests[-1]["extra_data"] = {"mistake": exercise.mistake}
    return _document("The public tests carry no points. Your grade comes from the hidden tests.", tests)


def with_written(document: Document, assignment: Assignment, written: Written) -> Document:
    """Adds an entry for each written question. It has no score, as staff mark these in Gradescope itself."""
    tests = []
    for number, points in assignment.questions.items():
        answers = [f"From {each.file}:\n{clipped(each.text, LONGEST_ANSWER)}" for each in written.to(number)]
        missing = [f"No answer was found. Hand in {assignment.answers.name}, or your notebook.", *written.notes]
        name = f"Question {number} ({worth(points)}, marked by hand)"
        tests.append(_entry(name, printable("\n\n".join(answers or missing)), bool(answers), "visible"))
    output = f"{document['output']} Written answers are marked by hand, and their points are added later."
    return document | {"output": output, "tests": document["tests"] + tests}


def not_graded(cause: str) -> Document:
    """Gradescope refuses results without a score, so the text says what this 0 means. Only staff see the cause."""
    text = "The grader did not finish, so this 0 is not a grade. Please tell your instructor."
    tests = [_entry("Not graded", text, False, "visible"), _entry("Cause", cause, False, "hidden")]
    return _document(text, tests) | {"score": 0}


def _document(output: str, tests: list[Document]) -> Document:
    return {"output": output, **_PLAIN, "stdout_visibility": "hidden", "tests": tests}


def _exercise(name: str, exercise: ExerciseResult, visibility: str) -> Document:
    return _entry(name, exercise.message, exercise.status == "passed", visibility)


def _entry(name: str, output: str, passed: bool, visibility: str) -> Document:
    return {"name": name, "status": "passed" if passed else "failed", "output": output, "visibility": visibility}
