"""What grading will lose of a student's work, for reasons that have nothing to do with their answers."""

from collections.abc import Iterator
from dataclasses import replace

from rlgrade.grading.grader import Grader
from rlgrade.results import Result
from rlgrade.submission.reading.versions import too_new
from rlgrade.submission.record import Submission


def checked(work: Submission, grader: Grader) -> Result:
    """The result, with a note on each file that this Python reads and the course's does not."""
    result = grader.grade(work)
    return replace(result, notes=[*result.notes, *too_new_notes(work, grader.course.settings.python)])


def too_new_notes(work: Submission, python: str) -> Iterator[str]:
    for module, source in {"": work.source, **work.helpers}.items():
        error = too_new(source, python)
        if error:
            line = error.lineno or 1
            place = f"line {line} of your module {module}" if module else f"{work.place(line)} of {work.file}"
            yield f"Grading uses Python {python}, which cannot read {place}: {error.msg}. Write it another way."


def warnings_of(result: Result) -> list[str]:
    """The flags, without those that a note or the problem says already."""
    return [f"Warning: {flag}" for flag in result.flags if flag not in (*result.notes, result.problem)]
