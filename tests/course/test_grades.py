"""A quick sample of `make check-solutions`: the first claim on each topic, for each assignment."""

import doctest
import runpy
from types import ModuleType

import pytest

from rlgrade.authoring.audit.claims import claims
from rlgrade.authoring.audit.files import file_problems
from rlgrade.course.layout import load_course
from rlgrade.grading.diagnosis.catalogue import Catalogue
from rlgrade.grading.grader import Grader

COURSE = load_course()
ASSIGNMENTS = pytest.mark.parametrize("assignment", COURSE.assignments.values(), ids=COURSE.assignments)


def sample_of_claims():
    for assignment in COURSE.assignments.values():
        covered = set()
        for claim in claims(assignment, COURSE.settings.costs):
            if claim.topic not in covered:
                covered.add(claim.topic)
                yield pytest.param(claim, id=f"{assignment.id}: {claim.topic}: {claim.submission.student}")


@pytest.fixture(scope="module")
def graders():
    """By whether they run the public tests."""
    with (
        Grader(COURSE, confinement="if-possible") as hidden,
        Grader(COURSE, confinement="if-possible", public=True) as public,
    ):
        yield {False: hidden, True: public}


@pytest.mark.parametrize("claim", list(sample_of_claims()))
def test_claim(graders, claim):
    only = [claim.wrong_function] if claim.wrong_function else None
    assert claim.objection(graders[claim.is_public].grade(claim.submission, only)) is None


@ASSIGNMENTS
def test_every_function_has_a_declared_mistake(assignment):
    catalogue = Catalogue(assignment)
    assert [name for name in assignment.points if not catalogue.variants(name, directly=True)] == []


@ASSIGNMENTS
def test_stubs_and_points_are_in_step(assignment):
    assert list(file_problems(assignment)) == []


@ASSIGNMENTS
def test_every_docstring_has_a_true_example(assignment):
    module = ModuleType("solution")
    vars(module).update(runpy.run_path(str(assignment.solution)))
    for name in assignment.points:
        runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
        # A class has a docstring for each method too.
        for docstring in doctest.DocTestFinder().find(getattr(module, name), name, module=False, globs=vars(module)):
            runner.run(docstring)
        assert (runner.failures, runner.tries > 0) == (0, True), name
