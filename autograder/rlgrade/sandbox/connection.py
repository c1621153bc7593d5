"""The grader's handle on one worker process."""

import pickle
import shutil
from contextlib import suppress
from typing import Any

from rlgrade.sandbox.processes import Process
from rlgrade.sandbox.watchdog import Budget, Watchdog
from rlgrade.sandbox.worker import wire

Reply = dict[str, Any]
"""Whatever the worker claims, except for "stopped": only the grader sets that, when the worker is gone."""
_PARTS: dict[str, Any] = {
    **dict.fromkeys(["raised", "text", "tail", "refused"], str),
    **dict.fromkeys(["pid", "printed", "imports", "unsendable", "unreceived"], int),
    **dict.fromkeys(["lines", "breaches"], list),
    **dict.fromkeys(["changed", "logs"], dict),
    "symptom": str | None,
    "cpu": float,
    "value": object,
}


class Worker:
    def __init__(self, process: Process, watchdog: Watchdog, scratch: str, memory_mb: float) -> None:
        self._process, self._watchdog, self._scratch, self._memory_mb = process, watchdog, scratch, memory_mb
        self._requests = self._pid = 0
        self._exit_status: int | None = None
        self.cpu = 0.0
        self.greeting = self._exchange(None)  # no student code has run yet, so this one can be believed
        self._pid = self.greeting.get("pid", 0)
        self._budget = Budget(self._pid, 0, 0, memory_mb)

    @property
    def alive(self) -> bool:
        return self._exit_status is None

    def allow(self, seconds: float) -> None:
        """Starts a new CPU budget, for all requests from now on."""
        self._budget = self._watchdog.budgets[self._pid] = Budget(self._pid, seconds, self.cpu, self._memory_mb)

    def request(self, *request: Any) -> Reply:
        if not self.alive:
            return {"stopped": "exit", "status": self._exit_status}
        budget = self._budget
        self._requests += 1
        budget.request = self._requests
        reply = self._exchange(pickle.dumps(request))
        budget.request = None
        if budget.overrun:
            self.close()
            return {**reply, "stopped": budget.overrun, "seconds": budget.seconds}
        return reply

    def _exchange(self, pickled: bytes | None) -> Reply:
        try:
            if pickled:
                wire.send(self._process.requests, pickled)
            reply = wire.decode(wire.receive(self._process.replies))
        except (EOFError, OSError):
            return {"stopped": "exit", "status": self.close()}
        except ValueError:
            reply = None
        if type(reply) is not dict or not all(isinstance(part, _PARTS.get(name, ())) for name, part in reply.items()):
            self.close()
            return {"stopped": "garbled"}
        self.cpu = max(self.cpu, reply.get("cpu", 0.0))
        return reply

    def close(self) -> int:
        if self._exit_status is None:
            self._watchdog.budgets.pop(self._pid, None)
            self._exit_status = self._process.end()
            for stream in (self._process.requests, self._process.replies):
                with suppress(OSError):
                    stream.close()
            shutil.rmtree(self._scratch, ignore_errors=True)
        return self._exit_status
