"""What must be true of a course, each as a synthetic submission and the verdict that it should get."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from rlgrade.course.layout import Assignment
from rlgrade.course.stubs import make_stub
from rlgrade.grading.diagnosis.catalogue import load_mistakes
from rlgrade.results import Result
from rlgrade.submission.record import Submission

CONSTANTS = ("None", "0", "1.0", "[]", "[0.0, 0.0]")


@dataclass(frozen=True)
class Claim:
    topic: str
    submission: Submission
    """Its `student` says which one it is."""
    earns_nothing: bool = False
    wrong_function: str | None = None
    mistake: str | None = None

    def objection(self, result: Result) -> str | None:
        """Why the result goes against the claim, if it does."""
        if self.earns_nothing:
            paid = [exercise.name for exercise in result.exercises if exercise.score]
            return f"earns points for {', '.join(paid)}" if paid else None
        for exercise in result.exercises:
            lost = exercise.score < exercise.max_score
            if exercise.name != self.wrong_function:
                if lost:
                    return f"loses points on {exercise.name}:\n{exercise.message}"
            elif not lost:
                return "gets full marks"
            elif exercise.mistake != self.mistake:
                return f"is named {exercise.mistake}, not {self.mistake}:\n{exercise.message}"
        return None


def styles(assignment: Assignment) -> list[Submission]:
    """The correct solutions that the course keeps besides the reference."""
    paths = sorted((assignment.hidden / "styles").glob("*.py"))
    return [Submission(path.stem, assignment.id, path.name, path.read_text(encoding="utf-8-sig")) for path in paths]


def claims(assignment: Assignment) -> Iterator[Claim]:
    solution = assignment.solution.read_text(encoding="utf-8-sig")

    def written(label: str, source: str) -> Submission:
        ast.parse(source, f"{assignment.id}: {label}")
        return Submission(label, assignment.id, f"{assignment.id}.py", source)

    yield Claim("reference", written("the reference", solution))
    yield Claim("stub and constants", written("the stub", make_stub(solution)), earns_nothing=True)
    for constant in CONSTANTS:
        source = make_stub(solution).replace("raise NotImplementedError", f"return {constant}")
        yield Claim("stub and constants", written(f"return {constant}", source), earns_nothing=True)
    for style in styles(assignment):
        yield Claim("other styles", style)
    for mistake in load_mistakes(assignment):
        for number, (function, source) in enumerate(mistake.variants(solution), 1):
            if function in assignment.points:
                submission = written(f"{mistake.id} in {function} (variant {number})", source)
                yield Claim("mistakes", submission, wrong_function=function, mistake=mistake.alike or mistake.id)
