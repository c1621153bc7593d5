"""What `rlgrade class` shows in the terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from rlgrade.classroom.spreadsheet import number
from rlgrade.classroom.summary import Summary
from rlgrade.text import clipped, printable

MOST_MISTAKES = 3
MOST_FLAGS = 10
LONGEST_LINE = 600


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    console = Console(stderr=True)
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def summary_text(summaries: Sequence[Summary], notices: Sequence[str]) -> str:
    lines = [line for summary in summaries for line in (*_summary_lines(summary), "")]
    if notices:
        lines += [*notices, ""]
    return "".join(f"{_one_line(line)}\n" for line in lines)


def _summary_lines(summary: Summary) -> Iterator[str]:
    averages = f", mean {summary.mean:.1f}, median {number(summary.median)} out of {number(summary.max_score)}"
    graded = f"{summary.assignment.id}: {len(summary.scores)} of {len(summary.grades)} graded"
    yield graded + averages if summary.scores else graded
    if mistakes := summary.mistakes[:MOST_MISTAKES]:
        yield "  Commonest mistakes:"
        yield from (f"    {len(each.students)} x {', '.join(each.exercises)}: {each.diagnosis}" for each in mistakes)
    flagged = [grade for grade in summary.grades if grade.flag]
    flagged.sort(key=lambda grade: (grade.result is not None, grade.is_settled))  # those with no score come first
    if flagged:
        yield "  Needs a look:"
        yield from (f"    {grade.student.label}: {grade.flag}" for grade in flagged[:MOST_FLAGS])
    if len(flagged) > MOST_FLAGS:
        yield f"    and {len(flagged) - MOST_FLAGS} more, on the class page"


def _one_line(text: str) -> str:
    line = printable(text).replace("\n    ", ": ").replace("\n", " ")
    return line if len(line) <= LONGEST_LINE else f"{clipped(line, LONGEST_LINE)} (in full on the class page)"
