"""Loads a program into workers, leaving out the statements that fail."""

import threading

from rlgrade.sandbox.connection import Worker
from rlgrade.sandbox.launcher import Launcher
from rlgrade.submission.loading.program import Program
from rlgrade.submission.loading.statements import Statement
from rlgrade.testing.crashes import failure_in
from rlgrade.text import clipped, printable

MAX_RUNAWAYS = 3
MAX_LISTED = 8


class Loader:
    """Serves one submission. Its workers are fresh, and end with it."""

    def __init__(self, program: Program, launcher: Launcher, cpu_seconds: float) -> None:
        self.program, self._launcher, self._seconds = program, launcher, 2 * cpu_seconds
        self._dropped: dict[Statement, str] = {}
        self._runaways = 0
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._all: list[Worker] = []

    def load(self, replacements: dict[str, bytes] | None = None) -> Worker:
        """A worker with a newly run copy of the module. One that is given `replacements` must not be released."""
        with self._lock:
            while True:
                worker = self._idle.pop() if self._idle and not replacements else self._start()
                if self._run_statements(worker, replacements or {}):
                    return worker

    def release(self, worker: Worker) -> None:
        """Saves the next exercise a fork. Only for a worker whose exercise passed."""
        self._idle.append(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.close()

    @property
    def cpu(self) -> float:
        return sum(worker.cpu for worker in self._all)

    def _start(self) -> Worker:
        self._all.append(self._launcher.start())
        return self._all[-1]

    def _run_statements(self, worker: Worker, replacements: dict[str, bytes]) -> bool:
        submission = self.program.submission
        worker.allow(self._seconds)
        worker.request("begin", submission.assignment, self.program.helpers, replacements)
        for statement in self.program.statements:
            if not worker.alive:
                return False
            if statement in self._dropped or (self._runaways >= MAX_RUNAWAYS and statement.does_work):
                continue
            reply = worker.request("run", statement.compiled)
            if "raised" in reply or "stopped" in reply:
                if replacements:  # nothing from this worker may reach a note, nor change how others load
                    return True
                self._dropped[statement] = failure_in(reply, submission).text.partition("\n")[0]
                self._runaways += not worker.alive
                if self._runaways > 2 * MAX_RUNAWAYS:
                    return True
        return worker.alive

    @property
    def notes(self) -> list[str]:
        # Failures come first, as they may be the cause of lost points.
        failures = sorted(self._dropped.items(), key=lambda failure: failure[0].line)[:MAX_LISTED]
        notes = [f"Skipped {self._quoted(statement)}. {reason}" for statement, reason in failures]
        if unneeded := self.program.skipped:
            places = ", ".join(map(self._quoted, unneeded[:MAX_LISTED]))
            more = f" and {len(unneeded) - MAX_LISTED} more" * (len(unneeded) > MAX_LISTED)
            notes.append(f"Skipped code that no exercise needs, which costs no points: {places}{more}.")
        return notes

    def _quoted(self, statement: Statement) -> str:
        code = clipped(printable(" ".join(statement.text[:200].split())), 40)
        return f"{self.program.submission.place(statement.line)} ({code})"
