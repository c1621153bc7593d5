"""Puts the grades into a gradebook, and lists every score that it left out or replaced."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rlgrade.classroom.feedback.wording import moodle_comment
from rlgrade.classroom.gradebook import canvas, moodle
from rlgrade.classroom.gradebook.book import Book
from rlgrade.classroom.gradebook.sheet import SAVE_AGAIN, Row, read_sheet
from rlgrade.classroom.records import Grade, Layout
from rlgrade.classroom.spreadsheet import number
from rlgrade.classroom.summary import Summary
from rlgrade.errors import UsageError

READERS = (
    (canvas.is_header, canvas.CanvasBook),
    (moodle.is_header, moodle.MoodleBook),
    (moodle.is_translated_header, moodle.MoodleBook),
)


@dataclass(frozen=True)
class Filled:
    data: bytes
    notices: list[str]


def read_gradebook(path: Path, layout: Layout) -> Book:
    for is_header, book in READERS:
        if sheet := read_sheet(path, is_header):
            return book(sheet, layout)
    raise UsageError(
        f"{path} is neither a Canvas gradebook, with the columns Student and ID, "
        f"nor a Moodle grading worksheet, with the columns Identifier and Grade. {SAVE_AGAIN}"
    )


def fill(
    book: Book, summaries: Sequence[Summary], titles: Mapping[str, str], rows_of: Callable[[Grade], list[Row]]
) -> Filled:
    """`titles` are the columns that the instructor chose, by assignment."""
    columns = book.score_columns([summary.assignment.id for summary in summaries], titles)
    notices = []
    for summary in summaries:
        if (name := summary.assignment.id) in columns:
            notices += _fill_column(book, summary, columns[name], rows_of)
        else:
            notices.append(f"{name} was left out: no one column is named for it. Use --assignment and --column.")
    if not book.sheet.is_utf8:
        notices.append(
            f"{book.sheet.path.name} is not UTF-8, so neither is its copy. If {book.platform} refuses it: {SAVE_AGAIN}"
        )
    return Filled(book.to_bytes(), notices)


def _fill_column(book: Book, summary: Summary, column: int, rows_of: Callable[[Grade], list[Row]]) -> list[str]:
    claims: dict[int, list[Grade]] = defaultdict(list)
    lists: dict[str, list[str]] = defaultdict(list)
    for grade in summary.grades:
        if grade.is_missing and grade.override is None:
            continue
        rows = rows_of(grade)
        for row in rows:
            claims[row.line].append(grade)
        if grade.student.could_be:
            lists["Not filled in, because the file name has more than one reading"].append(grade.student.label)
        elif not rows and grade.is_missing:
            lists["Unmatched: has a score set, but no one row of the gradebook is theirs"].append(grade.student.label)
        elif not rows:
            lists["Unmatched: handed in, but no one row of the gradebook has their id"].append(grade.student.label)
    doubtful = {row.line for grade in summary.grades for each in grade.student.could_be for row in book.rows_of(each)}
    filled, remark = 0, ""
    for row in book.student_rows:
        grades, name, before = claims[row.line], book.name(row), row.cells[column].strip()
        if not grades and row.line in doubtful:
            lists["Left as it was, because it is not clear whether a hand-in is theirs"].append(name)
            continue
        if reason := _reason_to_leave(book, row, column, grades):
            lists[reason].append(name)
            continue
        (grade,) = grades
        if not (maximum := book.maximum(row, column)):
            maximum, remark = grade.max_score, f", out of {number(grade.max_score)} as it states no maximum"
        elif maximum != grade.max_score:
            remark = f", scaled to {number(maximum)} points"
        score = _scaled(grade.score or 0, grade.max_score, maximum)
        if (comments := book.comment_column) is not None:
            row.cells[comments] = moodle_comment(grade, row.cells[comments])
        row.cells[column] = score.replace(".", book.decimal_mark)
        filled += 1
        if before.strip("-") and not _same_number(before, score):
            lists["An earlier score was replaced"].append(f"{name} ({before} to {row.cells[column]})")
        if grade.flag:
            lists["Filled in as earned, but needs a look"].append(name)
    for row in book.misread_scores(column):
        warning = f"Write a point for the comma before you upload, or {book.platform} drops the decimals"
        lists[warning].append(f"{book.name(row)} ({row.cells[column].strip()})")
    title = book.sheet.header[column].strip()
    opening = (
        f"{summary.assignment.id}: {filled} of {len(book.student_rows)} rows filled in the column {title!r}{remark}."
    )
    return [opening, *(f"{what}: {'; '.join(names)}." for what, names in lists.items())]


def _scaled(score: float, out_of: float, maximum: float) -> str:
    text = number(score * maximum / out_of)
    # Rounding must not pass a maximum such as 6.667, because Moodle skips a score above it.
    return str(maximum) if float(text) > maximum else text


def _reason_to_leave(book: Book, row: Row, column: int, grades: list[Grade]) -> str:
    if not grades:
        return "Unmatched: in the gradebook, but nothing in the download has their id"
    if len(grades) > 1:
        return "Left as it was, because several hand-ins have their id"
    if lock := book.lock(row, column):
        return f"Left as it was, because {lock}"
    if grades[0].waiting_for:
        return f"Left as it was, because it is waiting for {grades[0].waiting_for}"
    return "" if grades[0].is_settled else "Left as it was, because the work could not be graded"


def _same_number(cell: str, score: str) -> bool:
    try:
        return float(cell.replace(",", ".")) == float(score)
    except ValueError:
        return False
