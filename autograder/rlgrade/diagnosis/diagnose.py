"""Gives a failure its name. A wrong name is worse than none, so each step needs positive evidence."""

from rlgrade.diagnosis import clues
from rlgrade.diagnosis.matching import behaves_like
from rlgrade.grading.attempt import Attempt
from rlgrade.loading.program import Program


def diagnose(attempt: Attempt, program: Program) -> tuple[str | None, str]:
    """The mistake's id and explanation; with no id, there may still be the check's own hint."""
    named = _by_behaviour(attempt) or _by_symptom(attempt, program) or _by_unused_parameter(attempt, program)
    hints = [trial.failure.hint for trial in attempt.failed if trial.failure and trial.failure.hint]
    if hints and (not named or attempt.suite.public):
        return None, f"Hint: {hints[0]}"
    return named or (None, "")


def _by_behaviour(attempt: Attempt) -> tuple[str, str] | None:
    for suspect in attempt.suite.suspects.for_behaviour(attempt.exercise) if not attempt.ran_away else ():
        if behaves_like(attempt, suspect.solution):
            return suspect.id, suspect.message
    return None


def _by_symptom(attempt: Attempt, program: Program) -> tuple[str, str] | None:
    exercise = attempt.exercise
    symptoms = [trial.failure.symptom for trial in attempt.failed if trial.failure]
    if not attempt.passed and clues.uses_old_api(program, exercise):
        symptoms.insert(0, "loop-old-api")
    if "not-repeatable" in symptoms and clues.uses_other_generator(program, exercise):
        symptoms.insert(0, "other-generator")
    return next(filter(None, (attempt.suite.suspects.for_symptom(exercise, symptom) for symptom in symptoms)), None)


def _by_unused_parameter(attempt: Attempt, program: Program) -> tuple[str, str] | None:
    solution, calls = attempt.suite.solution, attempt.failed[0].student.calls
    if solution is None or not calls or "value" not in calls[-1][1]:
        return None
    binder = solution.dependencies.last_binder(attempt.exercise)
    unused_by_reference = clues.unused_parameters(binder.node if binder else None)  # type: ignore[arg-type]
    unused = clues.unused_parameters(program.definition(attempt.exercise))
    names = [
        name for i, name in unused.items() if i not in unused_by_reference and i < len(calls[-1][0].shown_args or ())
    ]
    if not names:
        return None
    return "parameter-ignored", f"Your function never uses {', '.join(names)}, and the answer depends on it."
