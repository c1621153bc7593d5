"""From a submission's source to its definitions, without the top-level code that is no part of the answer."""

from collections.abc import Collection

from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission


def unwritten(submission: Submission, exercises: Collection[str]) -> set[str]:
    """The exercises that are missing or still stubs."""
    return Program(submission, exercises).unwritten
