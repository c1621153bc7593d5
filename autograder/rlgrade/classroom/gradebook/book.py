"""What Canvas's gradebook and Moodle's worksheet have in common."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rlgrade.classroom.gradebook.sheet import Row, Sheet, plain_title
from rlgrade.classroom.records import Layout, Student
from rlgrade.errors import UsageError


class Book(ABC):
    platform: Layout

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        """`layout` is that of the download, and says what kind of id the students have."""
        self.sheet, self.layout = sheet, layout
        self._for_layouts: dict[Layout, Book] = {layout: self}
        self._rows_by_id: dict[str, list[Row]] = defaultdict(list)
        for row in self.student_rows:
            for identifier in {plain_id(text) for text in self.ids(row)} - {""}:
                self._rows_by_id[identifier].append(row)

    @property
    @abstractmethod
    def student_rows(self) -> list[Row]: ...

    @abstractmethod
    def ids(self, row: Row) -> Iterable[str]: ...

    @abstractmethod
    def name(self, row: Row) -> str: ...

    @abstractmethod
    def student(self, row: Row) -> Student:
        """With the platform's own id."""

    @abstractmethod
    def school_ids(self, row: Row) -> dict[str, str]:
        """The student's number, under "sis", and their "login"."""

    @abstractmethod
    def score_columns(self, assignments: Sequence[str], titles: Mapping[str, str]) -> dict[str, int]:
        """The column for each assignment that has one. `titles` are the instructor's choices, by assignment."""

    @abstractmethod
    def maximum(self, row: Row, column: int) -> float | None: ...

    @abstractmethod
    def lock(self, row: Row, column: int) -> str:
        """Why the cell must stay as it is, if it must."""

    @property
    @abstractmethod
    def decimal_mark(self) -> str:
        """The one to write scores with."""

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    def for_layout(self, layout: Layout) -> "Book":
        if layout not in self._for_layouts:
            self._for_layouts[layout] = type(self)(self.sheet, layout)
        return self._for_layouts[layout]

    def has_id(self, identifier: str) -> bool:
        return plain_id(identifier) in self._rows_by_id

    def misread_scores(self, column: int) -> list[Row]:
        """The rows whose cell the platform would import as another number."""
        return []

    def rows_of(self, student: Student) -> list[Row]:
        """The rows that get this student's score: several for a group, none if there is any doubt."""
        if student.could_be:
            return []
        for identifier in filter(None, (student.id or student.name, student.email)):
            if rows := self._rows_by_id.get(plain_id(identifier)):
                return rows if len(rows) == 1 else []
        return []

    @property
    def comment_column(self) -> int | None:
        return None

    def with_title(self, title: str, columns: Sequence[int]) -> list[int]:
        """Those of `columns` with this title. Canvas's number in brackets may be left off."""
        header = self.sheet.header
        wanted = plain_title(title)
        return [each for each in columns if wanted in (plain_title(header[each]), plain_title(bare(header[each])))]

    def titled(self, title: str, columns: Sequence[int]) -> int:
        found = self.with_title(title, columns)
        if len(found) != 1:
            raise UsageError(
                f"{self.sheet.path} has {len(found) or 'no'} columns titled {title!r}. {self.offer(columns)}"
            )
        return found[0]

    def offer(self, columns: Sequence[int]) -> str:
        titles = ", ".join(repr(self.sheet.header[column]) for column in columns)
        return f"Choose one with --column: {titles}." if columns else "Create the assignment, then export it again."


def bare(title: str) -> str:
    return re.sub(r"\(\d+\)\s*$", "", title)


def plain_id(text: str) -> str:
    """The same for an id as it was issued and as a spreadsheet rewrote it: 001234, 1234.0, 1,234, ="1234"."""
    text = text.strip().lstrip("'=").strip('"').strip().casefold()
    if match := re.fullmatch(r"(\d+|\d{1,3}(?:[,.\s']\d{3})+)(?:[.,]00?)?", text):
        return re.sub(r"\D", "", match[1]).lstrip("0") or "0"
    return text
