"""Gives a failure its name. A wrong name is worse than none, so each step needs positive evidence."""

import inspect

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.diagnosis import clues
from rlgrade.grading.diagnosis.conditions import only_when
from rlgrade.grading.diagnosis.matching import behaves_like
from rlgrade.grading.diagnosis.suspects import suspects_of
from rlgrade.testing.failure import Runaway


def diagnose(attempt: Attempt) -> tuple[str | None, str]:
    """The mistake's id and explanation; with no id, there may still be the check's own hint."""
    named = _by_behaviour(attempt) or _by_symptom(attempt) or _by_parameters(attempt)
    hints = [trial.failure.hint for trial in attempt.failed if trial.failure and trial.failure.hint]
    if hints and (not named or attempt.suite.public):
        return None, f"Hint: {hints[0]}"
    return named or (None, "")


def _by_behaviour(attempt: Attempt) -> tuple[str, str] | None:
    if isinstance(attempt.failed[0].failure, Runaway):
        return None
    for suspect in suspects_of(attempt.suite).for_behaviour(attempt.exercise):
        if behaves_like(attempt, suspect.solution):
            return suspect.id, suspect.message
    return None


def _by_symptom(attempt: Attempt) -> tuple[str, str] | None:
    exercise = attempt.exercise
    symptoms = [trial.failure.symptom for trial in attempt.failed if trial.failure]
    if not attempt.passed and clues.uses_old_api(attempt.program, exercise):
        symptoms.insert(0, "loop-old-api")
    if "not-repeatable" in symptoms and clues.uses_other_generator(attempt.program, exercise):
        symptoms.insert(0, "other-generator")
    return next(filter(None, (suspects_of(attempt.suite).for_symptom(exercise, symptom) for symptom in symptoms)), None)


def _by_parameters(attempt: Attempt) -> tuple[str, str] | None:
    solution, calls = attempt.suite.solution, attempt.failed[0].student.calls
    if solution is None or not calls or "stopped" in calls[-1][1]:
        return None
    parameters = list(inspect.signature(solution[attempt.exercise]).parameters)
    unused = clues.unused_parameters(attempt.program.definition(attempt.exercise)) if "value" in calls[-1][1] else {}
    may_ignore = suspects_of(attempt.suite).may_ignore
    if names := [name for i, name in unused.items() if i < len(parameters) and parameters[i] not in may_ignore]:
        return "parameter-ignored", f"Your function never uses {', '.join(names)}, and the answer depends on it."
    # Only where one call decides each verdict can a failure be tied to that call's arguments.
    return None if calls[-1][0].driver or calls[-1][1].get("logs") else only_when(attempt, parameters)
