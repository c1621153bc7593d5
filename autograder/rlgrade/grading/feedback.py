"""The message that a student reads about one exercise."""

from collections.abc import Iterable
from textwrap import indent

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.trial import Trial
from rlgrade.testing.showing import call_as_code
from rlgrade.text import printable


def listed(names: Iterable[str]) -> str:
    *others, last = sorted(names)
    return f"{', '.join(others)} and {last}" if others else last


def failing_call(trial: Trial) -> list[str]:
    """The check's title and the call. It holds nothing that came from the worker."""
    lines = [f"Failed: {trial.check.title}."]
    call = trial.student.calls[-1][0] if trial.student.calls else None
    if call and call.shown_args is not None:
        definition = trial.student.program.definition(call.name)
        parameters = [arg.arg for arg in definition.args.args] if definition and not definition.args.posonlyargs else []
        code = call_as_code(call.name, call.shown_args, parameters)
        if any("Recorder(" in line or "Env(" in line or "Spy(" in line for line in code):
            code.insert(0, "from rlgrade.props import *")
        lines += [f"    {line}" for line in code]
    return lines


def counterexample(trial: Trial, with_output: bool) -> list[str]:
    assert trial.failure
    lines = [*failing_call(trial), trial.failure.text]
    tail = trial.student.calls[-1][1].get("tail", "") if with_output and trial.student.calls else ""
    if tail.strip():
        lines += ["It printed:", indent(printable("\n".join(tail[-600:].splitlines()[-8:])), "    ")]
    return lines


def other_failures(attempt: Attempt) -> list[str]:
    lines = []
    for trial in attempt.failed[1:]:
        lines.append(f"Also failed: {trial.check.title}.")
    untried = len(attempt.checks) - len(attempt.passed) - len(attempt.failed)
    return lines + [f"That left {untried} more of its checks untried."] * bool(untried)
