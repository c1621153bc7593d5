"""Moodle's offline grading worksheet: a row for each participant in one assignment."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from rlgrade.classroom.gradebook.book import Book
from rlgrade.classroom.gradebook.sheet import Row, plain_title
from rlgrade.classroom.records import Student
from rlgrade.errors import UsageError

PARTICIPANT = re.compile(r"\s*(?P<word>[^\d\s,;|\"][^\d,;|\"]*?)\s*(?P<id>\d+)\s*")
FEWEST_COLUMNS = 6
EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
LATE = re.compile(r"\b((?:\d+ \w+ )*)late\b")
"""As in "Submitted for grading - 1 day 2 hours late"."""
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
TIME_FORMATS = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")


def is_header(rows: list[Row]) -> bool:
    return {"identifier", "grade"} <= {plain_title(title) for title in rows[0].cells}


def is_translated_header(rows: list[Row]) -> bool:
    """In any language, the first column holds a word and a number."""
    return len(rows) == 2 and len(rows[0].cells) >= FEWEST_COLUMNS and bool(PARTICIPANT.fullmatch(rows[1].cells[0]))


class MoodleBook(Book):
    platform = "Moodle"

    @cached_property
    def student_rows(self) -> list[Row]:
        return [row for row in self.sheet.rows if self._participant(row)]

    def ids(self, row: Row) -> Iterable[str]:
        participant = self._participant(row)
        numbers = [participant["id"]] if participant and self.layout in ("Moodle", "plain") else []
        if self.layout == "Moodle":
            return numbers
        email = self.sheet.cell(row, "Email address")
        return [
            *numbers,
            email,
            email.partition("@")[0],
            self.sheet.cell(row, "ID number"),
            self.sheet.cell(row, "Username"),
        ]

    def name(self, row: Row) -> str:
        if not self._is_english:
            return row.cells[1].strip()
        return self.sheet.cell(row, "Full name") or self.sheet.cell(row, "Identifier")

    def rows_of(self, student: Student) -> list[Row]:
        may_have_teams = self.sheet.column("Group") is not None or not self._is_english
        if self.layout != "Moodle" or not may_have_teams:
            return super().rows_of(student)
        # A team's download has the team's name and number, and that number may be some participant's too.
        if team := self.team(student.name):
            return team
        return [row for row in super().rows_of(student) if self._could_be(row, student)]

    def student(self, row: Row) -> Student:
        participant = self._participant(row)
        email = self.sheet.cell(row, "Email address")
        if not self._is_english:
            email = next(filter(EMAIL.fullmatch, row.cells[:FEWEST_COLUMNS]), "")
        return Student(self.name(row), participant["id"] if participant else "", email)

    def school_ids(self, row: Row) -> dict[str, str]:
        return {"sis": self.sheet.cell(row, "ID number"), "login": self.sheet.cell(row, "Username")}

    def with_times(self, student: Student, rows: Sequence[Row]) -> Student:
        """Moodle's download has no late mark and no time, but an English worksheet has both."""
        if self.sheet.column("Status") is None:
            return student
        status = " ".join(self.sheet.cell(row, "Status") for row in rows)
        late = LATE.search(status)
        submitted = _time(self.sheet.cell(rows[0], "Last modified (submission)"))
        if "Extension granted" in status:  # Moodle counts from the student's own due date, and we could not
            submitted = None
        return replace(student, late=bool(late), late_by=_duration(late[1]) if late else None, submitted=submitted)

    @property
    def comment_column(self) -> int | None:
        return self.sheet.column("Feedback comments")

    def score_columns(self, assignments: Sequence[str], titles: Mapping[str, str]) -> dict[str, int]:
        if len(assignments) > 1:
            raise UsageError(
                f"A Moodle worksheet is for one assignment. Choose it with --assignment: {', '.join(assignments)}."
            )
        if self.sheet.column("Scale") is not None:
            raise UsageError(f"{self.sheet.path} is graded on a scale. Set the assignment's grade type to points.")
        columns, title = range(1, len(self.sheet.header)), titles.get(assignments[0])
        column = self.sheet.column("Grade") if title is None else self.titled(title, columns)
        if column is None:
            raise UsageError(f"{self.sheet.path} has no column 'Grade'. {self.offer(columns)}")
        return {assignments[0]: column}

    def maximum(self, row: Row, column: int) -> float | None:
        titled = self.sheet.column("Maximum Grade")
        if titled is None and self.sheet.column("Grade") is None and column + 1 < len(row.cells):
            titled = column + 1  # where it is in every language
        if titled is None:
            return None
        # Moodle writes up to five decimals and never marks thousands, but an English spreadsheet may.
        may_mark_thousands = self._is_english and self.sheet.delimiter == ","
        return self.sheet.maximum(row, titled, thousands_marks="," if may_mark_thousands else "")

    def lock(self, row: Row, column: int) -> str:
        is_locked = self.sheet.cell(row, "Grade can be changed").casefold() in ("no", "false", "0")
        return "the student has a locked grade" if is_locked else ""

    @property
    def decimal_mark(self) -> str:
        return "."  # Moodle reads a point in every language, and in English it reads 8,5 as 8

    def misread_scores(self, column: int) -> list[Row]:
        if not self._is_english:
            return []
        with_decimal_comma = [row for row in self.student_rows if re.search(r"\d,0*[1-9]", row.cells[column])]
        return [row for row in with_decimal_comma if not self.lock(row, column)]

    def to_bytes(self) -> bytes:
        return self.sheet.to_bytes(",")

    @property
    def _is_english(self) -> bool:
        return self.sheet.column("Identifier") is not None

    def team(self, name: str) -> list[Row]:
        """The members of the team with this name. A download's names have lost some of their punctuation."""
        name = unicodedata.normalize("NFC", name)
        teams = self._teams
        alike = {name} if name in teams else {team for team in teams if plain_title(team) == plain_title(name)}
        return teams[alike.pop()] if len(alike) == 1 else []

    @cached_property
    def _teams(self) -> dict[str, list[Row]]:
        teams: dict[str, list[Row]] = {}
        for row in self.student_rows:
            if name := self.sheet.cell(row, "Group"):
                teams.setdefault(name, []).append(row)
        return teams

    def _participant(self, row: Row) -> re.Match[str] | None:
        return PARTICIPANT.fullmatch(row.cells[self.sheet.column("Identifier") or 0])

    def _could_be(self, row: Row, student: Student) -> bool:
        """The id decides. The name only guards against a team's number, so one word in common is enough."""
        participant = self._participant(row)
        in_sheet = f"{participant and participant['word']} {self.name(row)}"
        if not self.sheet.is_utf8 and not student.name.isascii():
            return True  # its accented letters cannot be compared
        return bool(_words(in_sheet) & _words(student.name))


def _time(text: str) -> datetime | None:
    for form in TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def _duration(text: str) -> timedelta | None:
    """Moodle rounds down to two units, so "1 day" is a little more than a day."""
    parts = re.findall(rf"(\d+) ({'|'.join(SECONDS)})", text)
    return timedelta(seconds=1 + sum(int(count) * SECONDS[unit] for count, unit in parts)) if parts else None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", name).casefold()))
