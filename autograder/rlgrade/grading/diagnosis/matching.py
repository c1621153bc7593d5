"""Decides whether a student's function behaves as a mistaken reference does."""

import pickle
import warnings
from itertools import chain
from typing import Any

import numpy as np

from rlgrade.course.solution import Solution
from rlgrade.grading.attempt import Attempt
from rlgrade.grading.trial import Trial, answered_by, run_trial
from rlgrade.sandbox.connection import Reply
from rlgrade.testing.failure import Runaway
from rlgrade.testing.student import Call, Student


def behaves_like(attempt: Attempt, mistaken: Solution) -> bool:
    """True if the mistake accounts for a wrong result, and no case of any check speaks against it."""
    failures = [trial for trial in attempt.failed if trial.check.diagnose]  # these rule out nearly every suspect
    others = (trial for trial in attempt.every_trial() if not any(trial is failure for failure in failures))
    accounted_for = False
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        for trial in chain(failures, others) if failures else ():
            # Not ending is too common a trait to be the only evidence.
            fits = (accounted_for or not isinstance(trial.failure, Runaway)) and _fits(attempt, trial, mistaken)
            if fits is False:
                return False
            accounted_for |= bool(fits and trial.failure)
    return accounted_for


def _fits(attempt: Attempt, trial: Trial, mistaken: Solution) -> bool | None:
    """Whether the case passes with the mistake as its reference, or both gave the same reply. None: it cannot tell."""
    earlier = trial.student.calls
    if isinstance(trial.failure, Runaway):
        return answered_by(mistaken)(earlier[-1][0]).get("raised") == "TimeoutError"

    def answer(call: Call) -> Reply:
        position = len(student.calls)
        if position < len(earlier) and _same_call(call, earlier[position][0]):
            return earlier[position][1]
        return attempt.ask(call)

    student = Student(answer, attempt.program)
    retrial = run_trial(trial.check, trial.case, student, mistaken, attempt.suite.seed)
    if retrial.skipped or (isinstance(retrial.failure, Runaway) and not attempt.worker.alive):
        return None
    if not retrial.failure:
        return True
    calls = earlier[-1:] + student.calls[-1:]
    if not calls or any(reply.get("logs") for _, reply in calls):  # the replay has spoken, and loops are slow
        return False
    return all(_same_reply(reply, answered_by(mistaken)(call)) for call, reply in calls)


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
        return np.shape(theirs) == np.shape(ours) and np.allclose(
            theirs, np.asarray(ours, float), 1e-9, 0, equal_nan=True
        )
    except (TypeError, ValueError):  # parts of different shapes
        return (
            isinstance(theirs, list)
            and isinstance(ours, list)
            and len(theirs) == len(ours)
            and all(map(_same, theirs, ours))
        )
