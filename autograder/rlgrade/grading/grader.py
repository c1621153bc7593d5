"""Grades any number of submissions with one course and seed."""

import traceback
from collections.abc import Collection
from contextlib import closing
from typing import TYPE_CHECKING, Any, Self

from rlgrade.course.layout import Course
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.rubric import with_marks
from rlgrade.results import ExerciseResult, Result
from rlgrade.sandbox.launcher import Confinement, Launcher
from rlgrade.submission.record import Submission

if TYPE_CHECKING:
    from rlgrade.grading.suite import Suite


class Grader:
    """Use it in a `with` block. Slow imports wait until the worker server is on its way, so that both run at once."""

    def __init__(
        self,
        course: Course,
        seed: int | None = None,
        confinement: Confinement = "full",
        *,
        public: bool = False,
        threads: int = 1,
    ) -> None:
        self.course, self._public, self._threads = course, public, threads
        self.seed = course.settings.seed if seed is None else seed
        self.launcher = Launcher(course.secrets, course.settings.limits.memory_mb, confinement)
        self._suites: dict[str, Suite] = {}
        self.worker_cpu = 0.0
        """CPU seconds that workers have used so far, for benchmarks."""
        self.observations: list[Any] = []
        """The curves and margins that checks noted about the latest submission, for calibration."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.launcher.close()

    def suite(self, assignment: str) -> "Suite":
        from rlgrade.grading.suite import Suite

        if assignment not in self._suites:
            self._suites[assignment] = Suite(self.course, self.course.assignment(assignment), self.seed, self._public)
        return self._suites[assignment]

    def grade(self, submission: Submission, only: Collection[str] | None = None) -> Result:
        """`only` names the exercises to mark, for a submission whose others are known to be right."""
        try:
            exercises, notes, problem = self._mark(submission, only)
        except (GraderFault, UsageError):
            raise
        except Exception as error:
            raise GraderFault(f"while grading {submission.assignment}:\n{traceback.format_exc()}") from error
        exercises = with_marks(exercises, self.course.settings.costs)
        notes = [*submission.notes, *notes]
        return Result(submission.student, submission.assignment, exercises, self.seed, submission.file, notes, problem)

    def _mark(
        self, submission: Submission, only: Collection[str] | None
    ) -> tuple[list[ExerciseResult], list[str], str | None]:
        from rlgrade.grading.marking import Marking
        from rlgrade.submission.loading.loader import Loader
        from rlgrade.submission.loading.program import Program

        points, problem = self.course.assignment(submission.assignment).points, submission.problem
        try:
            program = Program(submission, points) if problem is None else None
        except RecursionError:
            program, problem = None, f"{submission.file} is nested too deeply to be read."
        if program is None:
            zeros = [ExerciseResult(name, 0.0, points[name], "not started", message=problem or "") for name in points]
            return zeros, [], problem
        suite, seconds = self.suite(submission.assignment), self.course.settings.limits.cpu_seconds
        with closing(Loader(program, self.launcher, seconds)) as loader:
            marking = Marking(suite, loader, seconds)
            exercises = marking.mark(only or points, self._threads)
        self.worker_cpu += loader.cpu
        self.observations = marking.observations
        return exercises, loader.notes, None
