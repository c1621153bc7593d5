"""Which broken prerequisites an exercise is given the reference for. One bug costs points once, and no work none."""

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rlgrade.course.settings import Rubric
from rlgrade.grading.attempt import Attempt
from rlgrade.grading.rubric import identity, with_marks
from rlgrade.grading.suite import Suite
from rlgrade.grading.trial import Trial
from rlgrade.results import ExerciseResult
from rlgrade.submission.loading.program import Program
from rlgrade.testing.failure import Mismatch
from rlgrade.text import listed

LEAST_OPERATIONS = 3
_OPERATIONS = (ast.BinOp, ast.AugAssign, ast.Compare, ast.Subscript, ast.Call, ast.For, ast.While)


def replacements_for(
    name: str, used: Collection[str], broken: Mapping[str, ExerciseResult], program: Program, suite: Suite
) -> dict[str, bytes]:
    """`used` are the exercises that the student's `name` calls, and `broken` the results of those that did not pass."""
    reference = suite.reference
    if not broken or suite.public or reference is None:
        return {}
    attempted = {each for each in used if each not in broken or _is_attempted(broken[each], program)}
    allowed = attempted.union(*(reference.uses(each) for each in (name, *attempted)))
    # One whose reference calls `name` would bring the answer along.
    return {each: reference.packed(each) for each in broken if each in allowed and name not in reference.uses(each)}


def _is_attempted(result: ExerciseResult, program: Program) -> bool:
    """It passes half of its checks, or it computes something: from most of its parameters, or the right idea."""
    if result.status == "not started":
        return False
    if 2 * sum(check.passed for check in result.checks) >= len(result.checks) > 0:
        return True
    definition = program.function_or_class(result.name)
    if definition is None:
        return False
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
    helpers = filter(None, map(program.function_or_class, mentioned - set(program.exercises)))
    nodes += [node for helper in helpers for node in ast.walk(helper)]
    parameters = program.parameters(result.name)
    uses_most = 3 * len(mentioned.intersection(parameters)) >= 2 * len(parameters)
    computes = sum(isinstance(node, _OPERATIONS) for node in nodes) >= LEAST_OPERATIONS
    # To forget gamma is a real attempt, though it may leave half of the parameters unused.
    has_the_idea = result.is_explained and all(finding.kind != "algorithm" for finding in result.findings)
    return (uses_most or has_the_idea) and computes and "NotImplementedError" not in mentioned


def without_inherited(
    result: ExerciseResult, classes: Sequence[ExerciseResult], own: Collection[str]
) -> ExerciseResult:
    """Drops the slips and misconceptions that were found in classes which this exercise uses.

    `own` are those that it makes with the reference's classes too. Another algorithm stays, as it hides the rest.
    """
    theirs = {identity(finding) for each in classes for finding in each.findings if finding.kind != "algorithm"}
    kept = [finding for finding in result.findings if identity(finding) not in theirs or finding.id in own]
    if not result.is_explained or len(kept) == len(result.findings):
        return result
    names = listed([each.name for each in classes])
    if not kept:
        message = f"Full marks: its only mistakes are those of {names}, which it uses. One bug costs points once."
        checks = [replace(check, passed=True, verdict="passed", cost=0) for check in result.checks]
        return ExerciseResult(result.name, result.max_score, result.max_score, "passed", message=message, checks=checks)
    mistakes = [finding.id for finding in kept if finding.id]
    details = f"It also has a mistake of {names}, which costs points only there."
    first = mistakes[0] if mistakes else None
    own_part = replace(
        result, findings=kept, mistakes=mistakes, mistake=first, diagnosis=kept[0].message, details=details
    )
    return with_marks([own_part], Rubric())[0]


def unhelped_evidence(alone: Attempt, helped: Trial) -> list[str]:
    """The case that failed with help, as it goes in a worker that holds no reference code."""
    from rlgrade.grading.feedback import counterexample

    alone.renew_budget(helped.check)
    own = alone.trial(helped.check, helped.case) if alone.worker.alive else alone.failed[0]
    lines = counterexample(own if own.failure else alone.failed[0], alone.program, with_output=False)
    if own.case is helped.case and isinstance(helped.failure, Mismatch) and own.exchanges:
        stopped_short = "value" not in own.exchanges[-1].reply
        lines += [f"    expected: {helped.failure.expected}"] if stopped_short else []
    return lines
