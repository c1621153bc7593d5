"""What intake hands to the grader: one student's work on one assignment, as Python source."""

from bisect import bisect_right
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Submission:
    student: str
    assignment: str
    file: str = ""
    """The chosen file's path inside what the student handed in."""
    source: str = ""
    """Text that Python can compile, unless `problem` is set."""
    helpers: dict[str, str] = field(default_factory=dict)
    """The source of the student's own modules that `source` imports, by dotted name. A package has an entry too."""
    cells: tuple[tuple[int, int], ...] = ()
    """For a notebook: the first line in `source` of each cell, with the cell's number."""
    notes: tuple[str, ...] = ()
    problem: str | None = None
    """Why there is nothing to grade, in words for the student."""

    def place(self, line: int) -> str:
        """A line of `source`, as the student would look for it."""
        if not self.cells:
            return f"line {line}"
        first_line, cell = self.cells[max(bisect_right(self.cells, line, key=lambda entry: entry[0]) - 1, 0)]
        return f"cell {cell}, line {line - first_line + 1}"
