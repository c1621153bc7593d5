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
from rlgrade.submission import Submission


def grade_all(course: Course, seed: int | None, submissions: list[Submission]) -> Iterator[tuple[int, Result]]:
    """Each submission's position and result, as they finish. They are the instructor's own code."""
    with Pool(partial(_job, course, seed), os.cpu_count() or 1) as pool:
        for (position, _), report in pool.run(enumerate(submissions)):
            if isinstance(report, Result):
                yield position, report
            elif not isinstance(report, Finished):
                raise report
            elif report.crash:
                raise GraderFault(report.crash)


@contextmanager
def _job(course: Course, seed: int | None) -> Iterator[Callable[[Any], Iterable[Any]]]:
    with Grader(course, seed, "if-possible") as grader:

        def work(task: tuple[int, Submission]) -> Iterator[Result | Exception]:
            try:
                yield grader.grade(task[1])
            except (GraderFault, UsageError) as error:
                yield error

        yield work
