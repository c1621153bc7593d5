"""Puts one exercise through all its checks in one worker."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rlgrade.errors import GraderFault
from rlgrade.grading.collect import Check
from rlgrade.grading.examples import Case, shrink
from rlgrade.grading.suite import Suite
from rlgrade.grading.trial import Trial, answered_by, run_trial
from rlgrade.sandbox.connection import Reply, Worker
from rlgrade.submission.loading.program import Program
from rlgrade.testing.failure import Runaway
from rlgrade.testing.marks import SLOW_FACTOR
from rlgrade.testing.showing import as_code
from rlgrade.testing.student import Call, Student

READABLE_SIZE = 200
"""A failing call whose code is shorter than this is not worth shrinking."""


@dataclass
class Attempt:
    suite: Suite
    program: Program
    exercise: str
    worker: Worker
    cpu_seconds: float
    passed: list[Check] = field(default_factory=list)
    failed: list[Trial] = field(default_factory=list)
    """The first failing case of each check that failed."""
    trials: dict[tuple[Check, int], Trial] = field(default_factory=dict)
    """Every case tried, so that diagnosis need not ask again."""
    observations: list[Any] = field(default_factory=list)

    @property
    def checks(self) -> list[Check]:
        return self.suite.checks[self.exercise]

    @property
    def share(self) -> float:
        return sum(check.weight for check in self.passed) / sum(check.weight for check in self.checks)

    @property
    def ran_away(self) -> bool:
        return bool(self.failed) and isinstance(self.failed[-1].failure, Runaway)

    def run(self) -> "Attempt":
        for check in self.checks:
            cases = self.suite.cases(check)
            self.renew_budget(check)
            failing = next((trial for case in cases if (trial := self.trial(check, case)).failure), None)
            if not failing:
                self.passed.append(check)
                continue
            self._rule_out_own_fault(failing)
            self.failed.append(failing)
            if self.ran_away:
                break
        return self

    def renew_budget(self, check: Check) -> None:
        if self.worker.alive:
            self.worker.allow(self.cpu_seconds * (SLOW_FACTOR if check.slow else 1))

    def ask(self, call: Call) -> Reply:
        return self.worker.request("call", call.name, call.args, call.driver)

    def trial(self, check: Check, case: Case) -> Trial:
        """The student's showing on this case. It is run only the first time."""
        key = check, id(case)
        if key not in self.trials:
            student = Student(self.ask, self.program)
            student.known_wrong = bool(self.failed)
            trial = self.trials[key] = run_trial(check, case, student, self.suite.solution, self.suite.seed)
            if trial.skipped and not check.is_property:
                raise GraderFault(f"{check.id} skipped itself, which would give its points away")
            self.observations += student.observations
        return self.trials[key]

    def every_trial(self) -> Iterator[Trial]:
        """All cases that can tell mistakes apart, those after a failure too, for as long as the worker lives."""
        for check in self.checks:
            self.renew_budget(check)
            for case in self.suite.cases(check) if check.diagnose else ():
                if self.worker.alive or (check, id(case)) in self.trials:
                    yield self.trial(check, case)

    def smallest_failure(self) -> Trial:
        first = self.failed[0]
        calls = first.student.calls
        is_long = calls and len(as_code(calls[-1][0].args)) > READABLE_SIZE
        if not (is_long and first.check.is_property and self.worker.alive) or first.check.slow:
            return first
        self.renew_budget(first.check)

        def fails(case: Case) -> bool:
            failure = self.trial(first.check, case).failure
            return bool(failure) and not isinstance(failure, Runaway)

        return self.trial(first.check, shrink(first.check, first.case, self.suite.seed, fails))

    def _rule_out_own_fault(self, trial: Trial) -> None:
        """A case that the reference fails too is a broken test. Convergence runs are too slow to repeat."""
        suite, key = self.suite, (trial.check, id(trial.case))
        if suite.solution is None or key in suite.vouched_for or not (trial.error or trial.check.diagnose):
            return
        reference = Student(answered_by(suite.solution), self.program)
        own = run_trial(trial.check, trial.case, reference, suite.solution, suite.seed)
        if own.failure:
            cause = repr(own.error) if own.error else own.failure.text
            raise GraderFault(f"the reference solution fails {trial.check.id}: {cause}") from own.error
        suite.vouched_for.add(key)
