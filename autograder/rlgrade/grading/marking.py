"""Marks one submission, exercise by exercise, so that one bug costs points once."""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.feedback import counterexample, failing_call, listed, other_failures
from rlgrade.grading.retrying import Tries
from rlgrade.grading.suite import Suite
from rlgrade.results import CheckResult, Curve, ExerciseResult
from rlgrade.submission.loading.loader import Loader


class Marking:
    def __init__(self, suite: Suite, loader: Loader, cpu_seconds: float) -> None:
        self._suite, self._loader = suite, loader
        self.tries = Tries(suite, loader, cpu_seconds)
        self._unwritten = self.tries.unwritten
        self._program, self._points = loader.program, suite.assignment.points
        self._uses = {name: self._program.exercises_used(name) for name in self._points}
        self.observations: list[Any] = []

    def mark(self, names: Collection[str], threads: int) -> list[ExerciseResult]:
        # What an exercise uses includes all that those use, so this order puts prerequisites first.
        order = sorted(names, key=lambda name: len(self._uses[name]))
        marks: dict[str, Future[ExerciseResult]] = {}
        pool = ThreadPoolExecutor(threads)
        try:
            for name in order:
                marks[name] = pool.submit(self._mark, name, names, marks)
            return [marks[name].result() for name in self._points if name in marks]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _mark(self, name: str, names: Collection[str], marks: dict[str, Future[ExerciseResult]]) -> ExerciseResult:
        if name in self._unwritten:
            return ExerciseResult(name, 0.0, self._points[name], "not started", message="Not started.")
        if self._program.is_unreadable(name):
            return ExerciseResult(name, 0.0, self._points[name], "failed", message="It could not be run.")
        # Two functions that only call each other must not both be paid for the other's replacement.
        prerequisites = [used for used in self._uses[name] if used in names and name not in self._uses[used]]
        broken = sorted(used for used in prerequisites if marks[used].result().status != "passed")
        replacements = self._replacements(name, broken)
        if replacements:
            return self._mark_with_replacements(name, replacements)
        return self._mark_alone(self._attempt(name), broken)

    def _replacements(self, name: str, broken: list[str]) -> dict[str, list[bytes]]:
        """The reference for each broken prerequisite, unless the reference for `name` would come along with it."""
        if self._suite.solution is None or not broken:
            return {}
        reference = self._suite.solution.dependencies
        safe = [used for used in broken if name not in reference.names_reached([used])]
        return {used: [statement.compiled for statement in reference.needed([used])] for used in safe}

    def _attempt(self, name: str, replacements: dict[str, list[bytes]] | None = None) -> Attempt:
        return self.tries.best(name, replacements)

    def _mark_alone(self, attempt: Attempt, broken: list[str]) -> ExerciseResult:
        self.observations += attempt.observations
        curve = next((seen for seen in reversed(attempt.observations) if isinstance(seen, Curve)), None)
        if not attempt.failed:
            self._loader.release(attempt.worker)
            return self._result(attempt, [], curve=curve)
        mistake, diagnosis = self._diagnose(attempt)
        lines = counterexample(attempt.smallest_failure(), self._suite.public) + other_failures(attempt)
        if attempt.ran_away and len(attempt.failed) > 1:
            lines += counterexample(attempt.failed[-1], self._suite.public)
        if broken:
            lines.append(f"It uses {listed(broken)}, which may be the cause: get that right first.")
        attempt.worker.close()
        return self._result(attempt, lines, mistake, diagnosis, curve)

    def _mark_with_replacements(self, name: str, replacements: dict[str, list[bytes]]) -> ExerciseResult:
        """The helped worker holds reference code, so only verdicts and our own words come from it."""
        helped = self._attempt(name, replacements)
        mistake, diagnosis = self._diagnose(helped) if helped.failed else (None, "")
        helped.worker.close()
        help_given = f"a correct {listed(replacements)} in place of yours"
        if not helped.failed:
            return self._result(helped, [f"Full marks: it passes with {help_given}. One bug costs points once."])
        alone = self._attempt(name)
        if alone.share > helped.share:
            return self._mark_alone(alone, [])
        alone.worker.close()
        first, own = helped.failed[0], alone.failed[0]
        same_failure = own.case is first.case and str(own.failure) == str(first.failure)
        lines = counterexample(own, False) if same_failure else failing_call(first)
        lines += [*other_failures(helped), f"It fails even with {help_given}."]
        return self._result(helped, lines, mistake, diagnosis)

    def _diagnose(self, attempt: Attempt) -> tuple[str | None, str]:
        from rlgrade.grading.diagnosis.diagnose import diagnose  # correct work never needs it

        return diagnose(attempt)

    def _result(
        self,
        attempt: Attempt,
        lines: list[str],
        mistake: str | None = None,
        diagnosis: str = "",
        curve: Curve | None = None,
    ) -> ExerciseResult:
        points = self._points[attempt.exercise]
        return ExerciseResult(
            name=attempt.exercise,
            score=round(points * attempt.share, 2) if attempt.failed else points,
            max_score=points,
            status="failed" if attempt.failed else "passed",
            mistake=mistake,
            diagnosis=diagnosis,
            message="\n".join(filter(None, [diagnosis, *lines])),
            checks=[CheckResult(check.title, check in attempt.passed) for check in attempt.checks],
            curve=curve,
        )
