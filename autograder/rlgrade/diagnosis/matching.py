"""Decides whether a student's function behaves as a mistaken reference does."""

import pickle
import warnings
from typing import Any

import numpy as np

from rlgrade.checks.failure import Runaway
from rlgrade.checks.student import Call, Student
from rlgrade.checks.trial import Trial, answered_by, run_trial
from rlgrade.course.solution import Solution
from rlgrade.grading.attempt import Attempt
from rlgrade.sandbox.worker import Reply


def behaves_like(attempt: Attempt, mistaken: Solution) -> bool:
    """True if the mistake accounts for a failure, and no case of any check speaks against it."""
    evidence = [trial for trial in attempt.failed if trial.check.diagnose]
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        accounted_for = False
        for trial in evidence:
            fits = _fits(attempt, trial, mistaken)
            if fits is False:
                return False
            accounted_for |= bool(fits)
        if not accounted_for:
            return False
        for check in attempt.checks:
            attempt.renew_budget(check)
            for case in attempt.suite.cases(check) if check.diagnose else ():
                trial = attempt.trial(check, case)
                if not any(trial is seen for seen in evidence) and _fits(attempt, trial, mistaken) is False:
                    return False
    return True


def _fits(attempt: Attempt, trial: Trial, mistaken: Solution) -> bool | None:
    """Whether the case passes with the mistake as its reference, or both gave the same reply. None: it cannot tell."""
    if isinstance(trial.failure, Runaway):
        return False
    earlier = trial.student.calls

    def answer(call: Call) -> Reply:
        position = len(student.calls)
        if position < len(earlier) and _same_call(call, earlier[position][0]):
            return earlier[position][1]
        return attempt.ask(call)

    student = Student(answer, attempt.submission)
    retrial = run_trial(trial.check, trial.case, student, mistaken, attempt.suite.seed)
    if retrial.skipped:
        return None
    if not retrial.failure:
        return True
    if not student.calls:
        return False
    call, reply = student.calls[-1]
    if reply.get("logs") and "raised" not in reply:  # the replay has spoken, and running a loop again is slow
        return False
    return _same_reply(reply, answered_by(mistaken)(call))


def _same_call(one: Call, other: Call) -> bool:
    if one.name != other.name or one.driver != other.driver or len(one.args) != len(other.args):
        return False
    return all(a is b or pickle.dumps(a) == pickle.dumps(b) for a, b in zip(one.args, other.args, strict=True))


def _same_reply(theirs: Reply, ours: Reply) -> bool:
    return all(_same(theirs.get(part), ours.get(part)) for part in ("raised", "text", "value", "changed"))


def _same(theirs: Any, ours: Any) -> bool:
    if isinstance(ours, dict):
        return (
            isinstance(theirs, dict) and theirs.keys() == ours.keys() and all(_same(theirs[k], ours[k]) for k in ours)
        )
    if isinstance(ours, str | None):
        return isinstance(theirs, str | None) and theirs == ours
    try:
        return np.shape(theirs) == np.shape(ours) and np.allclose(theirs, ours, 1e-9, 1e-12, equal_nan=True)
    except (TypeError, ValueError):  # parts of different shapes
        return (
            isinstance(theirs, list)
            and isinstance(ours, list)
            and len(theirs) == len(ours)
            and all(map(_same, theirs, ours))
        )
