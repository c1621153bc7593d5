"""The quick part of `make check-solutions`: all its claims, except that only one mistake per function is tried."""

import doctest
import runpy
from types import ModuleType

import pytest

from rlgrade.authoring.audit.claims import claims
from rlgrade.authoring.audit.files import file_problems
from rlgrade.course.layout import load_course
from rlgrade.grading.grader import Grader

COURSE = load_course()
ASSIGNMENTS = pytest.mark.parametrize("assignment", COURSE.assignments.values(), ids=COURSE.assignments)


def sample_of_claims():
    for assignment in COURSE.assignments.values():
        covered = set()
        for claim in claims(assignment):
            if claim.wrong_function is None or claim.wrong_function not in covered:
                covered.add(claim.wrong_function)
                yield pytest.param(claim, id=f"{assignment.id}: {claim.submission.student}")


@pytest.fixture(scope="module")
def grader():
    with Grader(COURSE, confinement="if-possible") as grader:
        yield grader


@pytest.mark.parametrize("claim", list(sample_of_claims()))
def test_claim(grader, claim):
    assert claim.objection(grader.grade(claim.submission)) is None


@ASSIGNMENTS
def test_every_function_has_a_declared_mistake(assignment):
    assert {claim.wrong_function for claim in claims(assignment)} - {None} == set(assignment.points)


@ASSIGNMENTS
def test_stubs_and_points_are_in_step(assignment):
    assert list(file_problems(assignment)) == []


@ASSIGNMENTS
def test_every_docstring_has_a_true_example(assignment):
    module = ModuleType("solution")
    vars(module).update(runpy.run_path(str(assignment.solution)))
    for name in assignment.points:
        (example,) = doctest.DocTestFinder().find(getattr(module, name), name, module=False, globs=dict(vars(module)))
        failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
        assert (failed, attempted > 0) == (0, True), name
