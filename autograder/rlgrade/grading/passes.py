"""Remembers which code passed, so that a change to one function does not run the others again."""

import hashlib
import json
from typing import Protocol

from rlgrade.results import ExerciseResult
from rlgrade.submission.loading.program import Program


class Passes(Protocol):
    """A dict will do. One store serves one course, seed and kind of test."""

    def get(self, key: str, /) -> ExerciseResult | None: ...

    def __setitem__(self, key: str, result: ExerciseResult, /) -> None: ...


def pass_key(program: Program, exercise: str) -> str:
    submission = program.submission
    code = [statement.text for statement in program.statements_that_matter(exercise)]
    parts = [submission.assignment, exercise, code, submission.helpers, bool(submission.cells)]
    return hashlib.sha256(json.dumps([*parts, "__future__" in submission.source]).encode()).hexdigest()
