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
    could_be: tuple["Student", ...] = ()
    """The readings of a file name that does not tell whose work it is. Such a student has no id."""

    @property
    def label(self) -> str:
        """Tells this student from all the others. In a plain class it is the folder's name."""
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name

    @property
    def doubt(self) -> str:
        if not self.could_be:
            return ""
        readings = " or ".join(student.label for student in self.could_be)
        return f"The file name can be read as {readings}, and no gradebook decides which. Enter this score by hand."


@dataclass
class HandIn:
    """The work of one student, or of one group."""

    students: list[Student]
    entries: dict[str, Parts] = field(default_factory=dict)
    """The download's files and folders that belong to it, each with the path that the student gave it."""
    notes: list[str] = field(default_factory=list)
    late_entries: set[str] = field(default_factory=set)
    """The entries that the platform marked late."""
    set_aside: list[str] = field(default_factory=list)
    """Entries that belong to it and are not graded, such as receipts and earlier attempts."""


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
        """Why the instructor should look at this work, a reason on each line. Empty if there is none."""
        return "\n".join(reason for reason in (self.student.doubt, *self._doubts_about_score()) if reason)

    def _doubts_about_score(self) -> list[str]:
        result = self.result
        if result is None:
            return [f"Not graded, through a fault of the grader: {self.fault}"]
        if self.override is not None:
            return []
        if result.problem:
            return [result.problem, *result.flags]
        if all(exercise.status == "not started" for exercise in result.exercises):
            return [f"No exercise in {result.file} was started. It may be the wrong file.", *result.flags]
        if not result.score:
            return [f"{result.file} earned no points at all.", *result.flags]
        return result.flags

    @property
    def adjustment(self) -> str:
        if self.override is not None:
            return "set by the instructor"
        return f"{self.late_percent:g}% off for lateness" if self.late_percent else ""
