"""From a submission's source to its definitions, without the top-level code that is no part of the answer."""

from collections.abc import Collection
from contextlib import suppress
from types import ModuleType

from rlgrade.sandbox.worker.importer import Importer
from rlgrade.submission.loading.plans import Mode
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission


def unwritten(submission: Submission, exercises: Collection[str]) -> set[str]:
    """The exercises that are missing or still stubs."""
    return Program(submission, exercises).unwritten


def load_module(submission: Submission, exercises: Collection[str]) -> ModuleType:
    """Runs the definitions in this very process, so it is for one's own work only. Grading uses a worker."""
    plan = Program(submission, exercises).plan(Mode.SLICED)
    helpers = {name: [plan.step(statement) for statement in helper] for name, helper in plan.helpers.items()}
    importer = Importer(submission.assignment, helpers)
    for statement in plan.main:
        with suppress(Exception, SystemExit):
            importer.run(plan.step(statement))
    return importer.module
