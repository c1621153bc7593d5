"""Has the job processes read a class's hand-ins, and grade the work that has no saved result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from rlgrade.classroom.job import Fault, Found, GradingTask, Plan, ReadingTask, Task, job
from rlgrade.classroom.pool import Finished, Pool
from rlgrade.classroom.roster import Roster
from rlgrade.classroom.store import SavedPasses, Store, result_key
from rlgrade.classroom.term.record import Work
from rlgrade.results import Result
from rlgrade.submission.record import Submission

TRIES = 2


@dataclass
class Reading:
    """What one hand-in holds, by assignment."""

    found: dict[str, Found] = field(default_factory=dict)
    lacking: dict[str, Found] = field(default_factory=dict)
    """For the assignments that it should hold and does not: why not."""
    fault: str = ""

    @property
    def handed_in(self) -> list[str]:
        return [name for name, found in self.found.items() if not found.is_helper]


@contextmanager
def job_processes(plan: Plan, jobs: int) -> Iterator["Jobs"]:
    with Pool(partial(job, plan), jobs) as pool:
        yield Jobs(plan, pool)


class Jobs:
    def __init__(self, plan: Plan, pool: Pool) -> None:
        self._plan, self._pool = plan, pool

    def read(self, roster: Roster, advance: Callable[[], None]) -> list[Reading]:
        readings = [Reading() for _ in roster.hand_ins]
        tasks = [ReadingTask(number, roster.path, roster.root, each) for number, each in enumerate(roster.hand_ins)]
        for task, outcome in self._outcomes(tasks, advance):
            if isinstance(outcome, Fault):
                readings[task.number].fault = outcome.reason
            else:
                readings[task.number].found[outcome.submission.assignment] = outcome
        return readings

    def read_lacking(self, roster: Roster, readings: list[Reading], assignments: Sequence[str]) -> None:
        """Only when all hand-ins have been read is it known what each should hold."""
        tasks = [
            ReadingTask(number, roster.path, roster.root, hand_in, tuple(assignments))
            for number, (hand_in, reading) in enumerate(zip(roster.hand_ins, readings, strict=True))
            if not reading.fault and not reading.found.keys() >= set(assignments)
        ]
        for task, outcome in self._outcomes(tasks):
            reading = readings[task.number]
            if isinstance(outcome, Fault):
                reading.fault = outcome.reason
            elif outcome.submission.assignment not in reading.found:
                reading.lacking[outcome.submission.assignment] = replace(outcome, is_lacking=True)

    def grade(self, ungraded: Sequence[tuple[Work, Submission]], store: Store, advance: Callable[[], None]) -> int:
        """Gives each work its result or its fault. Returns how many results are new."""
        conditions = (self._plan.course.fingerprint, self._plan.seed, self._plan.confinement)
        waiting: dict[str, list[Work]] = {}
        tasks = []
        for work, submission in ungraded:
            work.result, work.fault = result_key(submission, conditions), ""
            if work.result in waiting or store.load(work.result):
                advance()
            else:
                tasks.append(GradingTask(work.result, submission, SavedPasses(store.out, conditions)))
            waiting.setdefault(work.result, []).append(work)
        new = 0
        for task, outcome in self._outcomes(tasks, advance):
            if isinstance(outcome, Result):
                # The job does not save it: Ctrl-C kills its worker, and the result of that must not be kept.
                store.save(task.key, outcome)
                new += 1
            else:
                for work in waiting[task.key]:
                    work.result, work.fault = "", outcome.reason
        return new

    def _outcomes(self, tasks: Sequence[Task], advance: Callable[[], None] = lambda: None) -> Iterator[tuple[Any, Any]]:
        """Each report with its task. A task that meets a fault is tried again, and only a last fault is reported."""
        for tries_left in reversed(range(TRIES)):
            failed = []
            for task, report in self._pool.run(tasks):
                if isinstance(report, Exception):
                    raise report
                if isinstance(report, Finished):
                    if tries_left == TRIES - 1:
                        advance()
                    if not report.crash:
                        continue
                    report = Fault(report.crash)
                if isinstance(report, Fault) and tries_left:
                    failed.append(task)
                else:
                    yield task, report
            tasks = failed
