"""Grades many synthetic submissions on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from rlgrade.classroom.pool import Finished, Pool
from rlgrade.course.layout import Course
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.grader import Grader
from rlgrade.results import Result
from rlgrade.sandbox.launcher import Confinement
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission


def grade_all(
    course: Course,
    seed: int | None,
    work: list[tuple[Submission, str | None]],
    confinement: Confinement = "if-possible",
) -> Iterator[tuple[int, Result]]:
    """Each submission's position and result, as they finish.

    With a submission goes the one function in which it differs from the reference, if there is one.
    Then only the exercises that run that function are graded.
    """
    with Pool(partial(_job, course, seed, confinement), os.cpu_count() or 1) as pool:
        for (position, _), report in pool.run(enumerate(work)):
            if isinstance(report, Result):
                yield position, report
            elif not isinstance(report, Finished):
                raise report
            elif report.crash:
                raise GraderFault(report.crash)


def _affected(course: Course, submission: Submission, changed: str) -> list[str]:
    program = Program(submission, course.assignment(submission.assignment).points)
    return [name for name in program.exercises if name == changed or changed in program.exercises_used(name)]


@contextmanager
def _job(course: Course, seed: int | None, confinement: Confinement) -> Iterator[Callable[[Any], Iterable[Any]]]:
    with Grader(course, seed, confinement) as grader:

        def work(task: tuple[int, tuple[Submission, str | None]]) -> Iterator[Result | Exception]:
            submission, changed = task[1]
            try:
                yield grader.grade(submission, _affected(course, submission, changed) if changed else None)
            except (GraderFault, UsageError) as error:
                yield error

        yield work
