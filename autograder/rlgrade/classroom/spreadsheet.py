"""Writes CSV that a spreadsheet shows as it is meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from rlgrade.text import printable

# Also after a semicolon or a tab, where a spreadsheet with other settings would begin a new cell.
FORMULA_START = re.compile(r"""(^|[;\t])(?=[\s"]*[=+\-@])""")
BOM = "\ufeff"
"""Without it, Excel reads UTF-8 as a local code page and garbles accents."""


def as_text(cell: str) -> str:
    """`cell`, with an apostrophe wherever a spreadsheet would start a formula."""
    return FORMULA_START.sub(r"\1'", cell)


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def table(rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file of our own. None is an empty cell."""
    return (BOM + csv_text([_cell(value) for value in row] for row in rows)).encode()


def _cell(value: object) -> str:
    if isinstance(value, float | int):
        return number(value)
    if not value:
        return ""
    return as_text(" ".join(line.strip() for line in printable(str(value)).split("\n")))
