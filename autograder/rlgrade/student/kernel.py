"""Runs one exercise's public tests on the functions as they are defined right now in a notebook's kernel."""

import inspect
import textwrap
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any, cast

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.findings import exercise_result
from rlgrade.grading.suite import Suite
from rlgrade.plotting.work import Place, Work
from rlgrade.sandbox.connection import Reply, Worker
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.calls import Callee
from rlgrade.sandbox.worker.serve import Printed
from rlgrade.stalling import Stalled, watchdog
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission

WALL_FACTOR = 3
"""A kernel's call is timed by the clock, so it gets more than the CPU budget."""


class KernelWorker:
    """Takes a worker's place, and calls the kernel's own objects."""

    alive = True

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self._namespace, self._seconds = namespace, 0.0
        self._callee = Callee(namespace.__getitem__, self._note)
        self.first_error: tuple[BaseException, Place | None] | None = None

    def allow(self, seconds: float) -> None:
        self._seconds = seconds

    def request(self, _kind: str, payload: bytes, times: int | None) -> Reply:
        printed = Printed()
        with redirect_stdout(printed), watchdog(self._seconds * WALL_FACTOR):
            reply = self._callee.answer(payload, times)
        if reply.get("raised") == Stalled.__name__:
            return {"stopped": "cpu", "seconds": self._seconds}
        return cast(Reply, wire.decode(wire.encode(reply | {"tail": printed.tail})))

    def _note(self, error: BaseException) -> None:
        self.first_error = self.first_error or (error, Work(self._namespace).place_of(error))


def check_in_kernel(suite: Suite, exercise: str, namespace: Mapping[str, Any], cpu_seconds: float) -> str:
    """What the student reads."""
    if not callable(namespace.get(exercise)):
        return f"{exercise} is not defined. Run its cell first."
    submission = Submission("", suite.assignment.id, source=_source(namespace[exercise]))
    program, worker = Program(submission, [exercise]), KernelWorker(namespace)
    attempt = Attempt(suite, program, exercise, cast(Worker, worker), cpu_seconds).run()
    if not attempt.failed:
        return f"{exercise} passes its public tests. This is not final: the hidden tests go further."
    error, place = worker.first_error or (None, None)
    if isinstance(error, NotImplementedError) and place:
        unwritten = "is not started" if place.function == exercise else f"needs {place.function}, which is not started"
        return f"{exercise} {unwritten}. Once you have written it, run its cell again."
    lines = [
        f"{exercise} passes {len(attempt.passed)} of its {len(attempt.checks)} public tests.",
        exercise_result(attempt).message,
        f"It stopped in {place.function}, at {place.where}:\n    {place.code.strip()}" if place else "",
    ]
    return "\n".join(filter(None, lines))


def _source(function: Any) -> str:
    """Only for the wording of feedback, such as the names of the parameters."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        compile(source, "<cell>", "exec")
    except (OSError, TypeError, SyntaxError):
        return ""
    return source
