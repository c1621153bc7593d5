"""Marks one submission, exercise by exercise, so that one bug costs points once."""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.findings import exercise_result, remarks_on
from rlgrade.grading.follow_through import replacements_for, unhelped_evidence, without_inherited
from rlgrade.grading.passes import Passes, pass_key
from rlgrade.grading.retrying import Tries
from rlgrade.grading.suite import Suite
from rlgrade.results import ExerciseResult
from rlgrade.submission.loading.loader import Loader
from rlgrade.text import listed


class Marking:
    def __init__(self, suite: Suite, loader: Loader, cpu_seconds: float, passes: Passes | None = None) -> None:
        self._suite, self._loader, self._passes = suite, loader, passes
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
        failed = {used: marks[used].result() for used in broken}
        replacements = replacements_for(name, self._uses[name], failed, self._program, self._suite)
        if replacements:
            return self._mark_with_replacements(name, replacements, failed)
        if self._passes is None:
            return self._mark_alone(self.tries.best(name), broken)
        return self._mark_unless_known(name, broken, self._passes)

    def _mark_unless_known(self, name: str, broken: list[str], passes: Passes) -> ExerciseResult:
        key = pass_key(self._program, name)
        known = passes.get(key)
        if known:
            self._loader.load_once()  # the notes say what failed to load
            return known
        result = self._mark_alone(self.tries.best(name), broken)
        # These two leave notes of their own, which a remembered pass would not.
        if result.status == "passed" and not self.tries.ran_everything and not self._loader.met_breakpoint:
            passes[key] = result
        return result

    def _mark_alone(self, attempt: Attempt, broken: list[str]) -> ExerciseResult:
        self.observations += attempt.observations
        if not attempt.failed:
            self._loader.release(attempt.worker)
            return exercise_result(attempt)
        with closing(attempt.worker):
            return exercise_result(attempt, remarks=remarks_on(broken))

    def _mark_with_replacements(
        self, name: str, replacements: dict[str, bytes], broken: dict[str, ExerciseResult]
    ) -> ExerciseResult:
        """The helped worker holds reference code, so only verdicts and our own words come from it."""
        helped = self.tries.best(name, replacements)
        help_given = f"a correct {listed(replacements)} in place of yours"
        with closing(helped.worker):
            if not helped.failed:
                remark = f"Full marks: it passes with {help_given}. One bug costs points once."
                return exercise_result(helped, lambda trial: [], [remark])
            alone = self.tries.best(name)
            classes = [broken[each] for each in replacements if self._program.is_class(each)]
            if classes and alone.failed:
                return self._mark_over_classes(helped, alone, classes, help_given)
            if alone.share > helped.share:
                return self._mark_alone(alone, [])
            with closing(alone.worker):
                return _failed_despite_help(helped, alone, help_given)

    def _mark_over_classes(
        self, helped: Attempt, alone: Attempt, classes: list[ExerciseResult], help_given: str
    ) -> ExerciseResult:
        """Code that relies on the insides of a class cannot use the reference's, so it is also marked as it is."""
        with closing(alone.worker):
            as_it_is = exercise_result(alone, remarks=remarks_on([each.name for each in classes]))
            if _errors_in(helped) - _errors_in(alone):  # the replacement does not fit, so it shows nothing
                return without_inherited(as_it_is, classes, own=())
            with_help = _failed_despite_help(helped, alone, help_given)
        as_it_is = without_inherited(as_it_is, classes, own=with_help.mistakes)
        return with_help if with_help.score > as_it_is.score else as_it_is


def _errors_in(attempt: Attempt) -> set[str]:
    replies = [exchange.reply for trial in attempt.failed for exchange in trial.exchanges]
    return {str(reply["raised"]) for reply in replies if "raised" in reply}


def _failed_despite_help(helped: Attempt, alone: Attempt, help_given: str) -> ExerciseResult:
    remark = f"It fails even with {help_given}. The values shown are from your code as it is."
    return exercise_result(helped, partial(unhelped_evidence, alone), [remark])
