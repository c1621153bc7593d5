"""Runs one case of one check, and says how it went."""

from collections.abc import Callable
from dataclasses import dataclass

import pytest

from rlgrade.course.solution import Solution
from rlgrade.errors import GraderFault
from rlgrade.grading.collect import Check
from rlgrade.grading.examples import Case
from rlgrade.props import Misuse
from rlgrade.sandbox.connection import Reply
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.calls import make_call
from rlgrade.testing.compare import own_copies
from rlgrade.testing.failure import Failure
from rlgrade.testing.showing import show
from rlgrade.testing.student import Call, Student


@dataclass(slots=True)
class Trial:
    check: Check
    case: Case
    student: Student
    failure: Failure | None = None
    error: BaseException | None = None
    """What the test raised, if that was not a Failure."""
    skipped: bool = False


def run_trial(check: Check, case: Case, student: Student, solution: Solution | None, seed: int) -> Trial:
    trial = Trial(check, case, student)
    values = {"student": student, "solution": solution, "seed": seed, "exercise": check.exercise}
    try:
        check.body(**case, **{name: values[name] for name in check.fixtures})
    except Failure as failure:
        trial.failure = failure
    except pytest.skip.Exception:
        trial.skipped = True
    except GraderFault:
        raise
    except (Exception, Misuse, pytest.fail.Exception) as error:
        trial.skipped = type(error).__name__ == "UnsatisfiedAssumption"
        if not trial.skipped:
            trial.failure, trial.error = _unexplained(error, student), error
    return trial


def _unexplained(error: BaseException, student: Student) -> Failure:
    """For a bare `assert`, or a test that tripped over an odd result. The test's own text is not shown."""
    got = f"\n    got: {show(student.calls[-1][1].get('value'))}" if student.calls else ""
    judged = isinstance(error, AssertionError | pytest.fail.Exception)
    return Failure(
        f"Its result {'is wrong' if judged else 'does not have the form that the docstring describes'}.{got}"
    )


def answered_by(solution: Solution) -> Callable[[Call], Reply]:
    """Lets a reference, or a mistaken variation of it, sit the test in this process."""

    def answer(call: Call) -> Reply:
        args = [arg if not hasattr(arg, "copy") else own_copies([arg])[0] for arg in call.args]
        reply: Reply = wire.decode(wire.encode(make_call(solution[call.name], args, call.driver)))
        return reply

    return answer
