"""Moodle's offline grading worksheet: a row for each participant in one assignment."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rlgrade.classroom.gradebook.book import Book
from rlgrade.classroom.gradebook.sheet import Row, plain_title
from rlgrade.classroom.records import Student
from rlgrade.errors import UsageError

PARTICIPANT = re.compile(r"\s*(?P<word>[^\d\s,;|\"][^\d,;|\"]*?)\s*(?P<id>\d+)\s*")
FEWEST_COLUMNS = 6


def is_header(rows: list[Row]) -> bool:
    return {"identifier", "grade"} <= {plain_title(title) for title in rows[0].cells}


def is_translated_header(rows: list[Row]) -> bool:
    """In any language, the first column holds a word and a number."""
    return len(rows) == 2 and len(rows[0].cells) >= FEWEST_COLUMNS and bool(PARTICIPANT.fullmatch(rows[1].cells[0]))


class MoodleBook(Book):
    platform = "Moodle"

    @property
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
        if team := self._team(student.name):
            return team
        return [row for row in super().rows_of(student) if self._could_be(row, student)]

    def is_late(self, student: Student) -> bool:
        """Moodle's download has no late mark, but its worksheet says "... 2 hours 5 mins late"."""
        return any(re.search(r"\blate\b", self.sheet.cell(row, "Status")) for row in self.rows_of(student))

    def score_columns(self, assignments: Sequence[str], title: str | None) -> dict[str, int]:
        if len(assignments) > 1:
            raise UsageError(
                f"A Moodle worksheet is for one assignment. Choose it with --assignment: {', '.join(assignments)}."
            )
        if self.sheet.column("Scale") is not None:
            raise UsageError(f"{self.sheet.path} is graded on a scale. Set the assignment's grade type to points.")
        columns = range(1, len(self.sheet.header))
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

    def _team(self, name: str) -> list[Row]:
        """The members of the team with this name. A download's names have lost some of their punctuation."""
        name = unicodedata.normalize("NFC", name)
        teams = {self.sheet.cell(row, "Group") for row in self.student_rows} - {""}
        alike = {name} if name in teams else {team for team in teams if plain_title(team) == plain_title(name)}
        if len(alike) != 1:
            return []
        return [row for row in self.student_rows if self.sheet.cell(row, "Group") in alike]

    def _participant(self, row: Row) -> re.Match[str] | None:
        return PARTICIPANT.fullmatch(row.cells[self.sheet.column("Identifier") or 0])

    def _could_be(self, row: Row, student: Student) -> bool:
        """The id decides. The name only guards against a team's number, so one word in common is enough."""
        participant = self._participant(row)
        in_sheet = f"{participant and participant['word']} {self.name(row)}"
        if not self.sheet.is_utf8 and not student.name.isascii():
            return True  # its accented letters cannot be compared
        return bool(_words(in_sheet) & _words(student.name))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", name).casefold()))
