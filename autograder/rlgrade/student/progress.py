"""Shows public results, and what to do next."""

import shlex
from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.text import Text

from rlgrade.grading.terminal import print_result
from rlgrade.results import Result
from rlgrade.student.written import OwnAnswers
from rlgrade.text import printable

NOT_FINAL = "This score is not final: your grade comes from hidden tests, which go further."


def is_started(result: Result) -> bool:
    """A note counts: it may be about the only cell that was written, which does not parse."""
    return bool(result.problem or result.notes or result.flags) or any(
        each.status != "not started" for each in result.exercises
    )


def next_step(results: Sequence[Result], answers: Mapping[str, OwnAnswers]) -> str:
    """Work under way comes before an assignment that has not been started."""
    for result in sorted(results, key=lambda result: not is_started(result)):
        if result.problem and result.file:
            return f"Next: fix {result.file}, so that it can be read."
        if result.problem:
            return f"Next: keep your answers in one file, or name it: rlgrade check {result.assignment} FILE"
        for exercise in result.exercises:
            if exercise.status != "passed":
                return f"Next: {'fix' if exercise.status == 'failed' else 'write'} {exercise.name} in {result.file}."
        own = answers[result.assignment]
        if own.unanswered:
            return f"Next: answer question {own.unanswered[0]} in {own.assignment.answers.name} or the notebook."
    return "Every public test passes. Reread the docstrings for cases that they leave out, then run `rlgrade pack`."


def debug_command(result: Result, options: Sequence[str]) -> str | None:
    """For the first exercise that ran and failed."""
    for exercise in result.exercises:
        if exercise.status == "failed" and exercise.checks:
            return shlex.join(["rlgrade", "debug", result.assignment, exercise.name, *options])
    return None


def print_progress(
    results: Sequence[Result], console: Console, options: Sequence[str], answers: Mapping[str, OwnAnswers]
) -> None:
    """`options` are those by which `rlgrade debug` finds the same work."""
    started = [result for result in results if is_started(result) or answers[result.assignment].is_started]
    shown = started or results[:1]
    for result in shown:
        print_result(result, console)
        if command := debug_command(result, options):
            console.print(Text(printable(f"To step through a failing call: {command}\n")), soft_wrap=True)
        if remarks := answers[result.assignment].remarks:
            console.print(Text(printable("\n".join([*remarks, ""]))), soft_wrap=True)
    others = [result.assignment for result in results if result not in shown]
    if others:
        console.print(Text(f"Not started: {', '.join(others)}", "dim"))
    console.print(Text(NOT_FINAL, "dim"))
    console.print(Text(printable(next_step(results, answers)), "bold"))
