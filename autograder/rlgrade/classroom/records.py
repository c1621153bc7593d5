"""Who handed in what, and the grade that each gets."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from rlgrade.results import Result
from rlgrade.submission.finding.files import Parts

Layout = Literal["plain", "Canvas", "Moodle", "Blackboard", "Gradescope"]


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    email: str = ""
    group: str = ""
    late: bool = False
    submitted: datetime | None = None

    @property
    def label(self) -> str:
        """Tells this student from all the others. In a plain class it is the folder's name."""
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name


@dataclass
class HandIn:
    """The work of one student, or of one group."""

    students: list[Student]
    entries: dict[str, Parts] = field(default_factory=dict)
    """The download's files and folders that belong to it, each with the path that the student gave it."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Grade:
    """One student's standing on one assignment."""

    student: Student
    assignment: str
    result: Result | None
    fault: str = ""
    """Why there is no result. The fault is the grader's, so the student has no score rather than 0."""
    late_percent: float = 0
    override: float | None = None
    comment: str = ""

    @property
    def score(self) -> float | None:
        if self.override is not None or self.result is None:
            return self.override
        return round(self.result.score * (1 - self.late_percent / 100), 2)

    @property
    def is_settled(self) -> bool:
        """Whether the score may go into a gradebook without the instructor looking first."""
        return self.override is not None or (self.result is not None and not self.result.problem)

    @property
    def flag(self) -> str:
        """Why the instructor should look at this work, if they should."""
        if self.result is None:
            return f"Not graded, through a fault of the grader: {self.fault}"
        if self.override is not None:
            return ""
        if self.result.problem:
            return self.result.problem
        if all(exercise.status == "not started" for exercise in self.result.exercises):
            return f"No exercise in {self.result.file} was started. It may be the wrong file."
        return "" if self.result.score else f"{self.result.file} earned no points at all."

    @property
    def adjustment(self) -> str:
        if self.override is not None:
            return "set by the instructor"
        return f"{self.late_percent:g}% off for lateness" if self.late_percent else ""
