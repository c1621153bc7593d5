"""The calls that one case of a check makes to the student's code, and their replies."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from rlgrade.sandbox.connection import Reply
from rlgrade.submission.record import Submission
from rlgrade.testing.crashes import failure_in
from rlgrade.testing.failure import mismatch
from rlgrade.testing.sending import packed, refuse_if_unreceivable


@dataclass(slots=True)
class Call:
    function: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    times: int | None = None
    payload: bytes = field(init=False)

    def __post_init__(self) -> None:
        self.payload = packed(self.function, self.args, self.kwargs)

    def with_args(self, args: tuple[Any, ...]) -> "Call":
        return replace(self, args=args)


@dataclass(slots=True)
class Exchange:
    call: Call
    reply: Reply
    memo: dict[str, Any] = field(default_factory=dict)
    """What a check worked out from the reply. Diagnosis goes over the same exchange many times."""


Answer = Callable[[Call], Exchange]


@dataclass(slots=True)
class Outcome:
    value: Any
    changed: dict[int | str, Any]
    """The new contents of each argument that was changed, by position or keyword."""
    logs: dict[int | str, Any]
    """The `log` of each argument that keeps one, such as a Recorder or a Spy."""
    memo: dict[str, Any]


@dataclass
class Conversation:
    answer: Answer
    submission: Submission
    known_wrong: bool = False
    """Whether this exercise has failed an earlier check."""
    exchanges: list[Exchange] = field(default_factory=list)
    observations: list[Any] = field(default_factory=list)
    """Curves for the student's page, and Margins for calibration."""

    def make(self, call: Call, may_change: bool = False) -> Outcome:
        __tracebackhide__ = True
        exchange = self.answer(call)
        self.exchanges.append(exchange)
        reply = exchange.reply
        if reply.get("unreceived"):
            refuse_if_unreceivable(call.payload)
        if "value" not in reply or "stopped" in reply:
            raise failure_in(reply, self.submission)
        outcome = Outcome(reply["value"], reply["changed"], reply["logs"], exchange.memo)
        if outcome.changed and not may_change:
            place, now = next(iter(outcome.changed.items()))
            before = call.kwargs[place] if isinstance(place, str) else call.args[place]
            raise mismatch("It changed one of its arguments.", now, before, "input-changed")
        return outcome
