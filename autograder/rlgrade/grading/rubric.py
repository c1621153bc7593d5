"""Turns what was found into marks. It needs only the result record, so a new rubric runs nobody's code again."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rlgrade.course.settings import Rubric
from rlgrade.results import CheckResult, ExerciseResult, Finding

MOST_CHOICES = 2000
ROUNDING = 0.025
KIND_NAMES = {"slip": "a slip", "misconception": "a misconception", "algorithm": "another algorithm"}


def with_marks(exercises: Sequence[ExerciseResult], rubric: Rubric) -> list[ExerciseResult]:
    """One assignment's exercises, with their scores, costs and messages."""
    failed = [exercise for exercise in exercises if exercise.status == "failed" and exercise.checks]

    def total(repeats: dict[str, set[str]]) -> float:
        return sum(_score(exercise, rubric, repeats[exercise.name]) for exercise in failed)

    # A mistake is charged in full where that costs most. Otherwise, to make it once more could raise the total.
    repeats = min(itertools.islice(_ways_to_charge(failed), MOST_CHOICES), key=total)
    return [_marked(each, rubric, repeats[each.name]) if each in failed else each for each in exercises]


def _ways_to_charge(failed: list[ExerciseResult]) -> Iterator[dict[str, set[str]]]:
    """Each gives, for every exercise, the mistakes that count as repeats in it."""
    places: dict[str, list[str]] = defaultdict(list)
    for exercise in sorted(failed, key=lambda exercise: -exercise.max_score):
        for finding in exercise.findings:
            if finding.kind != "algorithm":
                places[identity(finding)].append(exercise.name)
    for in_full in itertools.product(*places.values()):
        repeats: dict[str, set[str]] = defaultdict(set)
        for (mistake, names), charged in zip(places.items(), in_full, strict=True):
            for name in set(names) - {charged}:
                repeats[name].add(mistake)
        yield repeats


def identity(finding: Finding) -> str:
    """A general id, such as parameter-ignored, is the same mistake only if it is about the same thing."""
    return finding.message if finding.id is None or finding.id.startswith("parameter") else finding.id


def _fraction(finding: Finding, rubric: Rubric, repeats: Collection[str]) -> float:
    percent: float = rubric.mistakes.get(finding.id or "", getattr(rubric, finding.kind))
    return percent / 100 * (rubric.repeated / 100 if identity(finding) in repeats else 1)


def _share_of_checks(exercise: ExerciseResult) -> float:
    return sum(each.weight for each in exercise.checks if each.passed) / sum(each.weight for each in exercise.checks)


def _score(exercise: ExerciseResult, rubric: Rubric, repeats: Collection[str]) -> float:
    left = 1 - sum(_fraction(finding, rubric, repeats) for finding in exercise.findings)
    if not exercise.is_explained:
        # A fault with no name costs at least a slip, or else to hide a slip behind it would raise the score.
        left = min(left, 1 - rubric.slip / 100, _share_of_checks(exercise))
    return exercise.max_score * max(left, 0)


def _marked(exercise: ExerciseResult, rubric: Rubric, repeats: Collection[str]) -> ExerciseResult:
    points, score = exercise.max_score, round(_score(exercise, rubric, repeats), 2)
    by_checks = not exercise.is_explained and score == round(points * _share_of_checks(exercise), 2)
    findings, left = [], points
    for finding in exercise.findings:
        cost = 0 if by_checks else min(round(points * _fraction(finding, rubric, repeats), 2), round(left, 2))
        findings.append(replace(finding, cost=cost, is_repeat=identity(finding) in repeats))
        left -= cost
    # What the findings do not account for, beyond rounding, is laid to the failed checks.
    checks = _priced(exercise.checks, left - score if left - score > ROUNDING else 0)
    lines = [line for finding in findings for line in (finding.message, finding.evidence)]
    lines += [exercise.details, *_account(findings, checks, score, points)]
    return replace(exercise, score=score, findings=findings, checks=checks, message="\n".join(filter(None, lines)))


def _priced(checks: list[CheckResult], lost: float) -> list[CheckResult]:
    weight = sum(check.weight for check in checks if not check.passed)
    return [replace(check, cost=0 if check.passed else round(lost * check.weight / weight, 2)) for check in checks]


def price(finding: Finding) -> str:
    repeat = ", charged in full in another exercise" if finding.is_repeat else ""
    return f"-{finding.cost:g} for {KIND_NAMES[finding.kind]}{f' ({finding.id})' if finding.id else ''}{repeat}"


def _account(findings: list[Finding], checks: list[CheckResult], score: float, points: float) -> list[str]:
    lines = [f"Marks: {score:g} of {points:g}."]
    lines += [f"    {price(finding)}" for finding in findings if finding.cost]
    return lines + [f"    -{check.cost:g} {check.verdict}: {check.title}" for check in checks if check.cost]
