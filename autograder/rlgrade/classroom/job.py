"""What one job process does: reads a hand-in, and grades the parts that have no stored result."""

import faulthandler
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rlgrade.classroom.download import Download, open_download
from rlgrade.classroom.records import HandIn
from rlgrade.classroom.store import Store, result_key
from rlgrade.course.layout import Course
from rlgrade.course.settings import Rubric
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.rubric import with_marks
from rlgrade.results import Result
from rlgrade.submission.finding.files import Parts
from rlgrade.submission.finding.search import submissions_in
from rlgrade.submission.record import Submission

if TYPE_CHECKING:
    from rlgrade.grading.grader import Grader

READING_SECONDS = 120


@dataclass(frozen=True)
class Plan:
    course: Course
    assignments: tuple[str, ...]
    """Those to look for."""
    seed: int
    confinement: Literal["full", "if-possible"]
    store: Store


@dataclass(frozen=True)
class Task:
    number: int
    hand_in: HandIn
    required: tuple[str, ...]
    """The assignments that get a result even if they are not found."""


@dataclass(frozen=True)
class Graded:
    key: str
    result: Result
    is_new: bool
    is_on_time: bool
    """The work is in files with no late mark, although other files of the hand-in have one."""


@dataclass(frozen=True)
class Fault:
    assignment: str | None
    """None if the hand-in could not even be read."""
    reason: str


Report = Graded | Fault | UsageError | GraderFault
"""An error as a report means that nobody can be graded, and stops the run."""


@contextmanager
def job(plan: Plan, path: Path, root: Parts) -> Iterator[Callable[[Task], Iterator[Report]]]:
    with ExitStack() as cleanup:
        yield _Job(plan, path, root, cleanup).reports


class _Job:
    def __init__(self, plan: Plan, path: Path, root: Parts, cleanup: ExitStack) -> None:
        self._plan, self._path, self._root, self._cleanup = plan, path, root, cleanup
        self._grader: Grader | None = None

    def reports(self, task: Task) -> Iterator[Report]:
        try:
            on_time = self._on_time(task)
            for submission in self._read(task, task.hand_in.entries):
                yield self._grade(submission, is_on_time=_is_among(submission, on_time))
        except (UsageError, GraderFault) as error:
            yield error
        except Exception as error:
            yield Fault(None, repr(error))

    @cached_property
    def _download(self) -> Download:
        return open_download(self._path, self._root)

    def _on_time(self, task: Task) -> list[Submission]:
        """What the hand-in holds without its late files, if it has some. They may be another assignment's."""
        hand_in = task.hand_in
        entries = {entry: parts for entry, parts in hand_in.entries.items() if entry not in hand_in.late_entries}
        return self._read(task, entries) if hand_in.late_entries and entries else []

    def _read(self, task: Task, entries: dict[str, Parts]) -> list[Submission]:
        files = (file for entry, parts in entries.items() for file in self._download.files(entry, parts))
        sought = [self._plan.course.assignment(name) for name in self._plan.assignments]
        required = [self._plan.course.assignment(name) for name in task.required]
        # Python's parser cannot be interrupted, so a file that stalled it would otherwise hold up the class for ever.
        faulthandler.dump_traceback_later(READING_SECONDS, exit=True)
        try:
            return submissions_in(files, sought, task.hand_in.students[0].label, required)
        finally:
            faulthandler.cancel_dump_traceback_later()

    def _grade(self, submission: Submission, is_on_time: bool) -> Graded | Fault:
        plan = self._plan
        key = result_key(submission, (plan.course.fingerprint, plan.seed, plan.confinement))
        if stored := plan.store.load(key):
            return Graded(key, _marked_again(stored, plan.course.settings.costs), is_new=False, is_on_time=is_on_time)
        grader = self._grader or self._start_grader()
        try:
            return Graded(key, grader.grade(submission), is_new=True, is_on_time=is_on_time)
        except UsageError:
            raise
        except Exception as error:
            self._grader = None  # its state is unknown, so the next student gets a new one
            self._cleanup.close()
            return Fault(submission.assignment, str(error) if isinstance(error, GraderFault) else repr(error))

    def _start_grader(self) -> "Grader":
        from rlgrade.grading.grader import Grader  # a rerun with nothing new to grade never pays for this

        plan = self._plan
        self._grader = self._cleanup.enter_context(Grader(plan.course, seed=plan.seed, confinement=plan.confinement))
        return self._grader


def _marked_again(result: Result, rubric: Rubric) -> Result:
    """Marking writes each message anew, so the reasons for its flags are put back."""
    exercises = []
    for exercise in with_marks(result.exercises, rubric):
        prefix = f"{exercise.name}: "
        reasons = [flag.removeprefix(prefix) for flag in result.flags if flag.startswith(prefix)]
        unsaid = [reason for reason in reasons if reason not in exercise.message]
        exercises.append(replace(exercise, message="\n".join(filter(None, [exercise.message, *unsaid]))))
    return replace(result, exercises=exercises)


def _is_among(submission: Submission, others: list[Submission]) -> bool:
    def work(each: Submission) -> tuple[str, str, set[str]]:
        return each.assignment, each.source, set(each.helpers)

    return work(submission) in map(work, others)
