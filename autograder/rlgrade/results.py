"""The one result record, which every renderer reads."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

import msgspec

Status = Literal["passed", "failed", "not started"]
Kind = Literal["slip", "misconception", "algorithm"]
Verdict = Literal["passed", "failed", "not judged", "not tried"]


@dataclass(frozen=True)
class CheckResult:
    title: str
    passed: bool
    verdict: Verdict = "passed"
    """A check is not judged when another fault hides what it is about, and not tried after a runaway."""
    weight: float = 1
    cost: float = 0
    """In points. It is 0 where the mistakes found set the marks."""


@dataclass(frozen=True)
class Finding:
    """One mistake in one exercise."""

    id: str | None
    """None where the evidence fits several."""
    kind: Kind
    message: str
    evidence: str = ""
    cost: float = 0
    """In points."""
    is_repeat: bool = False
    """Whether it is charged in full in another exercise."""


@dataclass(frozen=True)
class Curve:
    """A student's learning or regret curve `y`, and the range from `low` to `high` that correct code stays in."""

    title: str
    x_label: str
    y_label: str
    x: list[float]
    y: list[float]
    low: list[float]
    high: list[float]


@dataclass(frozen=True)
class Passage:
    """Lines `first` to `last` of the student's source. A notebook's lines are counted through all its code cells."""

    module: str
    """A helper module, or "" for the file that was graded."""
    first: int
    last: int
    marked: list[int] = field(default_factory=list, hash=False)
    """The lines that the feedback names."""


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    score: float
    max_score: float
    status: Status
    mistake: str | None = None
    """The first of `mistakes`."""
    diagnosis: str = ""
    """What the first mistake is, in words. `message` includes it."""
    message: str = ""
    """All that the student reads, as plain text. Lines indented by four spaces are code or values."""
    checks: list[CheckResult] = field(default_factory=list)
    curve: Curve | None = None
    mistakes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    is_explained: bool = False
    """Whether the findings account for every failure, and so set the marks."""
    details: str = ""
    """The part of `message` that is about no finding, nor about the marks."""
    passages: list[Passage] = field(default_factory=list, compare=False)
    """Where the code is, if it lost points. The same work laid out differently still has an equal result."""


@dataclass(frozen=True)
class Result:
    """One student's result on one assignment."""

    student: str
    assignment: str
    exercises: list[ExerciseResult]
    seed: int
    file: str = ""
    notes: list[str] = field(default_factory=list)
    """What was skipped or assumed while loading the work."""
    problem: str | None = None
    """Why the work could not be graded at all. It scores 0, and the instructor should look at it."""
    flags: list[str] = field(default_factory=list)
    """Each loss of points that may not be about RL, as "exercise: reason". Staff should look at these."""

    @property
    def score(self) -> float:
        return round(sum(exercise.score for exercise in self.exercises), 2)

    @property
    def max_score(self) -> float:
        return round(sum(exercise.max_score for exercise in self.exercises), 2)

    def to_dict(self) -> dict[str, Any]:
        totals = {"score": self.score, "max_score": self.max_score}
        return {"student": self.student, "assignment": self.assignment, **totals, **asdict(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return msgspec.convert(data, cls)
