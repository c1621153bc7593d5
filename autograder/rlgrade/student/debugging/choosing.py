"""Which call to debug: the one that a check shows first."""

from dataclasses import dataclass

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.feedback import calls_made_in_bulk, counterexample, exchanges_shown, script_of, whole_script
from rlgrade.grading.findings import exercise_result
from rlgrade.grading.trial import Trial
from rlgrade.testing.conversation import Exchange


@dataclass(frozen=True)
class Rerun:
    description: str
    exchanges: list[Exchange]
    """The calls to make, each with the reply that it got in the check."""
    script: list[str]
    """The lines to run in their place, where the check made many calls in one trip."""


def rerun_for(attempt: Attempt) -> Rerun:
    if not attempt.failed:
        return _passing(attempt)
    shown: list[Trial] = []

    def note(trial: Trial) -> list[str]:
        shown.append(trial)
        return []

    exercise_result(attempt, note)
    trial = (shown or attempt.failed)[0]
    return _rerun(counterexample(trial, attempt.program, with_output=False), trial, attempt)


def _passing(attempt: Attempt) -> Rerun:
    """The first case that reaches a breakpoint, if any does."""
    trials = [attempt.trial(check, case) for check in attempt.checks for case in attempt.suite.cases(check)]
    trials = [trial for trial in trials if trial.exchanges]
    trial = next((each for each in trials if meets_breakpoint(exchanges_shown(each))), trials[0])
    call = [f"    {line}" for line in script_of(trial, attempt.program)]
    opening = f"{attempt.exercise} passes its public tests. This is one of their calls:"
    return _rerun([opening, *call], trial, attempt)


def _rerun(description: list[str], trial: Trial, attempt: Attempt) -> Rerun:
    script = whole_script(trial, attempt.program) if calls_made_in_bulk(trial) else []
    return Rerun("\n".join(description), exchanges_shown(trial), script)


def meets_breakpoint(exchanges: list[Exchange]) -> bool:
    return any(exchange.reply.get("breakpoint") for exchange in exchanges)
