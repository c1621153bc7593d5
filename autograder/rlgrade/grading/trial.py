"""Runs one case of one check, and says how it went."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rlgrade.course.solution import Solution
from rlgrade.errors import GraderFault, Misuse
from rlgrade.grading.collect import Check
from rlgrade.grading.examples import Case
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.calls import Callee
from rlgrade.testing.compare import own_copy
from rlgrade.testing.conversation import Answer, Call, Conversation, Exchange
from rlgrade.testing.failure import Failure
from rlgrade.testing.showing import show
from rlgrade.testing.student import Student

_SKIPPING = ("Skipped", "UnsatisfiedAssumption")
"""What pytest.skip and hypothesis.assume raise. They go by name, so that neither library need be imported."""


@dataclass(eq=False, slots=True)
class Trial:
    check: Check
    case: Case
    conversation: Conversation
    failure: Failure | None = None
    error: BaseException | None = None
    """What the test raised, if that was not a Failure."""
    skipped: bool = False

    @property
    def exchanges(self) -> list[Exchange]:
        return self.conversation.exchanges


def run_trial(check: Check, case: Case, conversation: Conversation, solution: Solution | None, seed: int) -> Trial:
    trial = Trial(check, case, conversation)
    fixtures = {"student": Student(conversation), "solution": solution, "seed": seed, "exercise": check.exercise}
    arguments = {name: own_copy(value) for name, value in case.items()}  # every student gets the same cases
    try:
        check.body(**arguments, **{name: fixtures[name] for name in check.fixtures})
    except Failure as failure:
        trial.failure = failure
    except GraderFault as fault:
        fault.args = (f"{check.id}: {fault}",)
        raise
    except BaseException as error:
        if type(error).__name__ in _SKIPPING:
            trial.skipped = True
        elif isinstance(error, Exception | Misuse) or type(error).__name__ == "Failed":
            trial.failure, trial.error = _unworded(error, conversation), error
        else:
            raise
    return trial


def _unworded(error: BaseException, conversation: Conversation) -> Failure:
    """For a bare `assert`, or a test that tripped over an odd result. The test's own text is not shown."""
    got = f"\n    got: {show(conversation.exchanges[-1].reply.get('value'))}" if conversation.exchanges else ""
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return Failure(f"Its result is wrong.{got}")
    return Failure(f"Its result does not have the form that the docstring describes.{got}")


def answered_by(look_up: Callable[[str], Any]) -> Answer:
    """Lets a reference, or a mistaken one, take the student's place in this process."""
    callee = Callee(look_up)

    def answer(call: Call) -> Exchange:
        return Exchange(call, wire.decode(wire.encode(callee.answer(call.payload, call.times))))

    return answer
