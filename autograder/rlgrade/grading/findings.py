"""Puts an attempt at one exercise into the result record: its checks, its mistakes and the evidence for them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, get_args

from rlgrade.course.settings import Rubric
from rlgrade.grading.attempt import Attempt
from rlgrade.grading.prints import printed_on_a_pass
from rlgrade.grading.rubric import with_marks
from rlgrade.grading.trial import Trial
from rlgrade.results import CheckResult, Curve, ExerciseResult, Finding, Kind, Verdict
from rlgrade.testing.failure import Unjudged
from rlgrade.text import listed

if TYPE_CHECKING:
    from rlgrade.grading.diagnosis.diagnose import Cause

Evidence = Callable[[Trial], list[str]]


def exercise_result(attempt: Attempt, evidence: Evidence | None = None, remarks: Sequence[str] = ()) -> ExerciseResult:
    """With `evidence`, nothing that the attempt's own worker sent is shown."""
    points, checks = attempt.suite.assignment.points[attempt.exercise], _check_results(attempt)
    curves = [] if evidence else [seen for seen in attempt.observations if isinstance(seen, Curve)]
    curve = curves[-1] if curves else None
    if not attempt.failed:
        printed = printed_on_a_pass(attempt) if attempt.suite.public and not evidence else []
        message = "\n".join([*printed, *remarks])
        return ExerciseResult(attempt.exercise, points, points, "passed", message=message, checks=checks, curve=curve)

    # Correct work never needs these.
    from rlgrade.grading.diagnosis.diagnose import diagnose
    from rlgrade.grading.feedback import counterexample

    show = evidence or (lambda trial: counterexample(trial, attempt.program, attempt.suite.public))
    diagnosis = diagnose(attempt)
    findings = [_finding(cause, show, is_helped=evidence is not None) for cause in diagnosis.causes]
    details, hint = [], ""
    if diagnosis.unexplained:
        hint = _hint(attempt, diagnosis.unexplained)
        details += ["There is another fault too." if findings else "", hint, *show(diagnosis.unexplained)]
    shown = [diagnosis.unexplained, *(cause.evidence for cause in diagnosis.causes)]
    if attempt.ran_away and attempt.failed[-1] not in shown:
        details += show(attempt.failed[-1])
    mistakes = list(dict.fromkeys(finding.id for finding in findings if finding.id))
    result = ExerciseResult(
        name=attempt.exercise,
        score=0,
        max_score=points,
        status="failed",
        mistake=mistakes[0] if mistakes else None,
        diagnosis=findings[0].message if findings else hint,
        checks=checks,
        curve=curve,
        mistakes=mistakes,
        findings=findings,
        is_explained=diagnosis.is_complete,
        details="\n".join(filter(None, [*details, *remarks])),
    )
    # Marked by the usual costs for now, so that which of two attempts is the better does not hang on the settings.
    return with_marks([result], Rubric())[0]


def remarks_on(broken: Sequence[str]) -> list[str]:
    """For a failed exercise, given those that it uses which have not passed."""
    return [f"It uses {listed(broken)}, which may be the cause: get that right first."] if broken else []


def _check_results(attempt: Attempt) -> list[CheckResult]:
    verdicts: dict[object, Verdict] = dict.fromkeys(attempt.passed, "passed")
    for trial in attempt.failed:
        verdicts[trial.check] = "not judged" if isinstance(trial.failure, Unjudged) else "failed"
    return [
        CheckResult(check.title, check in attempt.passed, verdicts.get(check, "not tried"), check.grading.weight)
        for check in attempt.checks
    ]


def _finding(cause: "Cause", show: Evidence, is_helped: bool) -> Finding:
    opening = ["This is what is left once your other mistake is undone."] if cause.is_repaired and not is_helped else []
    evidence = "\n".join([*opening, *show(cause.evidence)])
    first, *others = cause.suspects
    if not others:
        return Finding(first.id, first.kind, first.message, evidence)
    mildest = min((suspect.kind for suspect in cause.suspects), key=get_args(Kind).index)
    readings = "".join(f"\n- {suspect.message}" for suspect in cause.suspects)
    return Finding(
        None, mildest, f"What your code does fits each of these, so look for any of them:{readings}", evidence
    )


def _hint(attempt: Attempt, trial: Trial) -> str:
    return (
        f"Hint: {trial.failure.hint}" if trial.failure and trial.failure.hint and attempt.suite.names_mistakes else ""
    )
