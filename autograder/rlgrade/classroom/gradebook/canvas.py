"""Canvas's gradebook export: a row for each student and a column for each assignment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rlgrade.classroom.gradebook.book import Book, bare
from rlgrade.classroom.gradebook.sheet import Row, plain_title
from rlgrade.classroom.records import Student
from rlgrade.errors import UsageError

SCHOOL_IDS = ("SIS User ID", "SIS Login ID")
STUDENT_COLUMNS = (
    "Student",
    "LastName",
    "FirstName",
    "ID",
    *SCHOOL_IDS,
    "Integration ID",
    "Root Account",
    "Section",
    "Notes",
)
TOTAL = re.compile(r"(?:current|final|override)(?:score|points|grade|status)$")
HOMEWORK_NUMBER = re.compile(r"(?<![a-z])(?:hw|homework|assignment)[\W_]*0*(\d+)", re.IGNORECASE)


def is_header(rows: list[Row]) -> bool:
    titles = {plain_title(title) for title in rows[0].cells}
    return "id" in titles and bool(titles & {"student", "lastname"})


class CanvasBook(Book):
    platform = "Canvas"

    @cached_property
    def student_rows(self) -> list[Row]:
        return [row for row in self.sheet.rows if any(self.sheet.cell(row, title) for title in ("ID", *SCHOOL_IDS))]

    def ids(self, row: Row) -> Iterable[str]:
        # Canvas's number and the school's are different series, and one student's may equal another's.
        titles = {
            "Canvas": ("ID",),
            "plain": ("ID", *SCHOOL_IDS),
            "Moodle": (),
            "Blackboard": SCHOOL_IDS,
            "Gradescope": SCHOOL_IDS,
        }[self.layout]
        return [self.sheet.cell(row, title) for title in titles]

    def name(self, row: Row) -> str:
        return ", ".join(filter(None, (self.sheet.cell(row, title) for title in ("Student", "LastName", "FirstName"))))

    def student(self, row: Row) -> Student:
        return Student(self.name(row), self.sheet.cell(row, "ID"))

    def school_ids(self, row: Row) -> dict[str, str]:
        return {"sis": self.sheet.cell(row, "SIS User ID"), "login": self.sheet.cell(row, "SIS Login ID")}

    def score_columns(self, assignments: Sequence[str], titles: Mapping[str, str]) -> dict[str, int]:
        others = {plain_title(each) for each in STUDENT_COLUMNS}
        header = enumerate(map(plain_title, self.sheet.header))
        columns = [column for column, each in header if each not in others and not TOTAL.search(each)]
        if len(assignments) == 1 and assignments[0] in titles:
            return {assignments[0]: self.titled(titles[assignments[0]], columns)}
        found = {
            name: self.with_title(titles[name], columns) if name in titles else self._likely_columns(name, columns)
            for name in assignments
        }
        chosen = {name: likely[0] for name, likely in found.items() if len(likely) == 1}
        if not chosen or len(set(chosen.values())) < len(chosen):
            names = ", ".join(assignments)
            raise UsageError(f"It is not clear which column of {self.sheet.path} is for {names}. {self.offer(columns)}")
        return chosen

    def maximum(self, row: Row, column: int) -> float | None:
        rows = [row for row in self._points_rows if re.search(r"\d", row.cells[column])]
        return self.sheet.maximum(rows[0], column) if rows else None

    def lock(self, row: Row, column: int) -> str:
        cell = row.cells[column].strip().casefold()
        if cell in ("ex", "excused"):
            return "the student is excused"
        if cell == "n/a":
            return "the cell says N/A, and Canvas discards a score for work that is not assigned to the student"
        if any(plain_title(points.cells[column]) == "readonly" for points in self._points_rows):
            return "the column is read only"
        return ""

    @property
    def decimal_mark(self) -> str:
        return self.sheet.decimal_mark  # Canvas reads either

    def to_bytes(self) -> bytes:
        return self.sheet.to_bytes(";" if self.sheet.delimiter == ";" else ",")  # the two that Canvas reads

    @cached_property
    def _points_rows(self) -> list[Row]:
        """The row "Points Possible" or, as that label may be translated, the rows above the first student."""
        labelled = [row for row in self.sheet.rows if "pointspossible" in map(plain_title, row.cells)]
        if labelled or not self.student_rows:
            return labelled
        return self.sheet.rows[: self.sheet.rows.index(self.student_rows[0])]

    def _likely_columns(self, assignment: str, columns: list[int]) -> list[int]:
        titles = {column: bare(self.sheet.header[column]) for column in columns}
        if named := [column for column in columns if plain_title(assignment) in plain_title(titles[column])]:
            return named
        number = HOMEWORK_NUMBER.findall(assignment)
        return [column for column in columns if number and HOMEWORK_NUMBER.findall(titles[column]) == number]
