"""What `rlgrade class` shows in the terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from rlgrade.classroom.records import Grade
from rlgrade.classroom.reports.class_files import CHANGES, CLASS_PAGE, GRADES, TOTALS
from rlgrade.classroom.reports.pages import STUDENTS_FOLDER
from rlgrade.classroom.spreadsheet import number
from rlgrade.classroom.summary import Summary
from rlgrade.classroom.term.record import Change
from rlgrade.classroom.term.reporting import Report
from rlgrade.text import clipped, printable

MOST_MISTAKES = 3
MOST_FLAGS = 10
MOST_CHANGES = 20
LONGEST_LINE = 600


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    console = Console(stderr=True)
    columns = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def summary_text(summaries: Sequence[Summary], notices: Sequence[str], *, briefly: bool = False) -> str:
    if briefly:
        lines = [*(line for summary in summaries for line in _brief_lines(summary)), ""]
    else:
        lines = [line for summary in summaries for line in (*_summary_lines(summary), "")]
    if notices:
        lines += [*notices, ""]
    return "".join(f"{_one_line(line)}\n" for line in lines)


def changes_text(changes: Sequence[Change]) -> str:
    if not changes:
        return ""
    lines = [f"{len(changes)} {'score' if len(changes) == 1 else 'scores'} changed:"]
    # A score that was already given matters more than one that is new.
    for each in sorted(changes, key=lambda change: change.before is None)[:MOST_CHANGES]:
        before, after = ("none" if score is None else number(score) for score in (each.before, each.after))
        lines.append(f"  {each.student}, {each.assignment}: {before} to {after} ({each.why})")
    if len(changes) > MOST_CHANGES:
        lines.append(f"  and {len(changes) - MOST_CHANGES} more, in {CHANGES}")
    return "".join(f"{_one_line(line)}\n" for line in (*lines, ""))


def where_text(out: Path, report: Report, newly_graded: int) -> str:
    places = [("Grades", GRADES), ("Totals", TOTALS), ("Class page", CLASS_PAGE), ("Student pages", STUDENTS_FOLDER)]
    places += [("To upload", name) for name in report.to_upload]
    lines = [f"{what + ':':15}{out / name}" for what, name in places]
    opening = f"Students: {report.students}. Newly graded: {newly_graded}. Scores changed: {len(report.changes)}."
    return printable("\n".join([opening, *lines]))


def _headline(summary: Summary) -> str:
    averages = f", mean {summary.mean:.1f}, median {number(summary.median)} out of {number(summary.max_score)}"
    missing = sum(grade.is_missing and not grade.is_settled for grade in summary.grades)
    waiting = sum(bool(grade.waiting_for) for grade in summary.grades)
    graded = f"{summary.assignment.id}: {len(summary.scores)} of {len(summary.grades) - missing} graded"
    rest = [f"{count} {what}" for count, what in ((waiting, "with no score yet"), (missing, "not handed in")) if count]
    return "; ".join([graded + averages if summary.scores else graded, *rest])


def _brief_lines(summary: Summary) -> Iterator[str]:
    """Of the flags, only those that hold a score back."""
    yield _headline(summary) + (f"; {len(summary.flagged)} to look at" if summary.flagged else "")
    yield from _flag_lines([grade for grade in summary.flagged if grade.score is None])


def _summary_lines(summary: Summary) -> Iterator[str]:
    yield _headline(summary)
    if mistakes := summary.mistakes[:MOST_MISTAKES]:
        yield "  Commonest mistakes:"
        yield from (f"    {len(each.students)} x {', '.join(each.exercises)}: {each.diagnosis}" for each in mistakes)
    # Those with no score come first.
    yield from _flag_lines(sorted(summary.flagged, key=lambda grade: (grade.result is not None, grade.is_settled)))


def _flag_lines(flagged: Sequence[Grade]) -> Iterator[str]:
    if flagged:
        yield "  Needs a look:"
        yield from (f"    {grade.student.label}: {grade.flag}" for grade in flagged[:MOST_FLAGS])
    if len(flagged) > MOST_FLAGS:
        yield f"    and {len(flagged) - MOST_FLAGS} more, on the class page"


def _one_line(text: str) -> str:
    line = printable(text).replace("\n    ", ": ").replace("\n", " ")
    return line if len(line) <= LONGEST_LINE else f"{clipped(line, LONGEST_LINE)} (in full on the class page)"
