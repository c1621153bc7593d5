"""What must be true of a course, each as a synthetic submission and the verdict that it should get."""

import ast
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cloudpickle

from rlgrade.authoring.audit.run import Job
from rlgrade.authoring.generated import stub_text
from rlgrade.course.layout import Assignment
from rlgrade.course.settings import Rubric
from rlgrade.grading.diagnosis.catalogue import Catalogue, Variant
from rlgrade.results import ExerciseResult, Result
from rlgrade.submission.record import Submission
from rlgrade.testing.mistakes import SLIP

CONSTANTS = ("None", "0", "1.0", "[]", "[0.0, 0.0]")
PAIRS_PER_EXERCISE = 4


@dataclass(frozen=True)
class Claim:
    topic: str
    submission: Submission
    """Its `student` says which one it is."""
    earns_nothing: bool = False
    wrong_function: str | None = None
    mistakes: tuple[str, ...] = ()
    with_callers: bool = False
    """Whether to grade the exercises that call the wrong function too. They must keep their marks."""
    most_kept: float = 1
    """The share of the wrong function's points that it may keep, if the mistakes named are its own."""

    @property
    def is_public(self) -> bool:
        return self.topic == "public"

    @property
    def job(self) -> Job:
        return Job(self.submission, self.wrong_function, self.with_callers, self.is_public, self.topic == "mistakes")

    def objection(self, result: Result) -> str | None:
        """Why the result goes against the claim, if it does."""
        if self.earns_nothing:
            paid = [exercise.name for exercise in result.exercises if exercise.score]
            return f"earns points for {', '.join(paid)}" if paid else None
        for exercise in result.exercises:
            if exercise.name == self.wrong_function:
                objection = self._objection_to(exercise)
            else:
                objection = f"loses points on {exercise.name}" if exercise.status != "passed" else None
            if objection:
                return f"{objection}:\n{exercise.message}" if exercise.message else objection
        return None

    def _objection_to(self, exercise: ExerciseResult) -> str | None:
        named = f"is named {' and '.join(exercise.mistakes)}" if exercise.mistakes else "gets no name"
        if self.is_public:
            if exercise.status == "passed":
                return "passes the public tests, though it costs more than a slip" if self.most_kept < 1 else None
            return f"{named} by the public tests" if set(exercise.mistakes) - set(self.mistakes) else None
        if exercise.status == "passed":
            return "gets full marks"
        if len(self.mistakes) == 1:
            advice = "" if exercise.mistakes else ". Add a small case that this mistake fails and others do not"
            return None if tuple(exercise.mistakes) == self.mistakes else f"{named}, not {self.mistakes[0]}{advice}"
        # One of two mistakes may hide the other, or both may add up to a third. Then only the loss is certain.
        is_overpaid = set(exercise.mistakes) == set(self.mistakes) and exercise.is_explained
        is_overpaid = is_overpaid and exercise.score > self.most_kept * exercise.max_score + 0.01
        return f"{named}, and keeps more than their costs leave" if is_overpaid else None


def styles(assignment: Assignment) -> list[Submission]:
    """The correct solutions that the course keeps besides the reference."""
    paths = sorted((assignment.hidden / "styles").glob("[!_]*.py"))
    return [Submission(path.stem, assignment.id, path.name, path.read_text(encoding="utf-8-sig")) for path in paths]


def claims(assignment: Assignment, rubric: Rubric) -> Iterator[Claim]:
    stub = stub_text(assignment)
    solution, catalogue = assignment.solution.read_text(encoding="utf-8-sig"), Catalogue(assignment)

    def written(label: str, source: str) -> Submission:
        return Submission(label, assignment.id, f"{assignment.id}.py", source)

    def making(label: str, exercise: str, variants: Sequence[Variant]) -> Submission:
        return written(label, _with_mistakes(solution, catalogue, exercise, variants))

    yield Claim("reference", written("the reference", solution))
    yield Claim("public", written("the reference", solution))
    yield Claim("stub and constants", written("the stub", stub), earns_nothing=True)
    for constant in CONSTANTS:
        source = stub.replace("raise NotImplementedError", f"return {constant}")
        yield Claim("stub and constants", written(f"return {constant}", source), earns_nothing=True)
    for style in styles(assignment):
        yield Claim("other styles", style)
        yield Claim("public", style)
    for exercise in assignment.points:
        variants = catalogue.variants(exercise, directly=True)
        for variant in variants:
            submission = making(_label([variant], exercise), exercise, [variant])
            about: dict[str, Any] = {"wrong_function": exercise, "mistakes": (_name(variant),)}
            yield Claim("mistakes", submission, **about, with_callers=variant is variants[0])
            yield Claim("public", submission, **about, most_kept=1 if variant.mistake.kind == SLIP else 0)
        for pair in _some_pairs(variants, random.Random(exercise)):
            submission, names = making(_label(pair, exercise), exercise, pair), tuple(map(_name, pair))
            costs = [rubric.mistakes.get(_name(each), getattr(rubric, each.mistake.kind)) for each in pair]
            kept = max(1 - sum(costs) / 100, 0)
            yield Claim("pairs", submission, wrong_function=exercise, mistakes=names, most_kept=kept)


def _name(variant: Variant) -> str:
    return variant.mistake.alike or variant.mistake.id


def _label(variants: Sequence[Variant], exercise: str) -> str:
    return " and ".join(f"{each.mistake.id} ({each.label})" for each in variants) + f" in {exercise}"


def _some_pairs(variants: list[Variant], chance: random.Random) -> list[tuple[Variant, Variant]]:
    pairs = [
        (one, other)
        for one, other in itertools.combinations(variants, 2)
        if one.part is not other.part and _name(one) != _name(other)
    ]
    return chance.sample(pairs, min(PAIRS_PER_EXERCISE, len(pairs)))


def _with_mistakes(solution: str, catalogue: Catalogue, exercise: str, variants: Sequence[Variant]) -> str:
    """The solution, with this one exercise replaced by a pickle of its mistaken version."""
    with catalogue.making(variants) as mistaken:
        data = cloudpickle.dumps(mistaken[exercise])
    module = ast.parse(solution)
    replacement = ast.parse(f"import pickle\n{exercise} = pickle.loads({data!r})").body
    for position, node in enumerate(module.body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == exercise:
            module.body[position : position + 1] = replacement
            return ast.unparse(module)
    return ast.unparse(ast.Module([*module.body, *replacement], []))
