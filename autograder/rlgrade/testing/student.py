"""The `student` fixture: the student's functions, called as if they were in this process."""

import marshal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rlgrade.sandbox.connection import Reply
from rlgrade.submission.loading.program import Program
from rlgrade.testing.crashes import failure_in
from rlgrade.testing.failure import mismatch


@dataclass(slots=True)
class Call:
    name: str
    args: tuple[Any, ...]
    driver: bytes | None
    shown_args: tuple[Any, ...] | None
    """The arguments of the plain call that stands for this one in feedback, if there is one."""


@dataclass(slots=True)
class Outcome:
    value: Any
    changed: dict[int, Any]
    """The new contents of each argument that was changed, by position."""
    logs: dict[int, Any]
    """The log of each Recorder or Spy, by position."""


class Student:
    """`student.f(...)` or `student["f"](...)` calls the student's `f`."""

    def __init__(self, answer: Callable[[Call], Reply], program: Program) -> None:
        self._answer, self.program = answer, program
        self.calls: list[tuple[Call, Reply]] = []
        self.known_wrong = False
        """Whether this exercise has failed an earlier check."""
        self.observations: list[Any] = []
        """A check may add a Curve for the student's page, or a Margin for calibration."""

    def __getitem__(self, name: str) -> "StudentFunction":
        return StudentFunction(self, name)

    def __getattr__(self, name: str) -> "StudentFunction":
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        return "student"

    def make(self, call: Call, may_change: bool) -> Outcome:
        __tracebackhide__ = True
        reply = self._answer(call)
        self.calls.append((call, reply))
        if "value" not in reply or "stopped" in reply:
            raise failure_in(reply, self.program.submission)
        outcome = Outcome(reply["value"], reply["changed"], reply["logs"])
        if outcome.changed and not may_change:
            position, now = next(iter(outcome.changed.items()))
            raise mismatch("It changed one of its arguments.", now, call.args[position], "input-changed")
        return outcome


class StudentFunction:
    def __init__(self, student: Student, name: str) -> None:
        self._student, self.name = student, name

    def __call__(self, *args: Any) -> Any:
        """Its result. The check fails if it raises, runs away or changes an argument."""
        __tracebackhide__ = True
        return self.outcome(*args).value

    def outcome(self, *args: Any, may_change: bool = False) -> Outcome:
        __tracebackhide__ = True
        return self._student.make(Call(self.name, args, None, args), may_change)

    def repeat(self, times: int, *args: Any) -> list[Any]:
        """The results of many calls with the same argument objects, so an `rng` carries on from one to the next."""
        __tracebackhide__ = True
        results: list[Any] = self._student.make(Call(self.name, (times, *args), _REPEAT, args), False).value
        if len(results) != times:
            raise ValueError("the worker left out results")
        return results

    def past_any_cap(self, usual: int, most: int = 20_000) -> int:
        """A length for a long input: `usual`, or just past the largest number up to `most` in the student's code.

        A cap on steps is a number in the code, so only code that could have one pays for a very long run.
        """
        sizes = self._student.program.sizes_mentioned(self.name)
        return max([usual, *(size + 5 for size in sizes if size <= most)])

    def drive(self, driver: Callable[..., Any], *args: Any) -> Outcome:
        """Runs `driver(function, *args)` in the worker. It may use only its arguments and `rlgrade.props`."""
        __tracebackhide__ = True
        return self._student.make(Call(self.name, args, marshal.dumps(driver.__code__), None), False)


def _repeat(function: Callable[..., Any], times: int, *args: Any) -> list[Any]:
    return [function(*args) for _ in range(times)]


_REPEAT = marshal.dumps(_repeat.__code__)
