"""Checks again whenever a file is saved."""

from collections.abc import Iterator

import watchfiles

from rlgrade.errors import UsageError
from rlgrade.grading.grader import Grader
from rlgrade.results import Result
from rlgrade.student.selection import Selection
from rlgrade.student.written import own_answers
from rlgrade.submission.record import Submission
from rlgrade.submission.written import Written

QUIET_MS = 10
"""An editor's save is several events. The check starts once they have stopped for this long."""
POLL_MS = 1000
"""Some shared and synchronised folders send no events, so the files are also read this often."""


def results_on_save(selection: Selection, grader: Grader) -> Iterator[list[Result] | UsageError]:
    """The results at first, then those of the assignments that changed. A missing file is an error to show."""
    seen: dict[str, tuple[Submission, Written]] = {}
    last_error = ""
    for _ in _moments(selection):
        try:
            now = {work.assignment: (work, _written(selection, work)) for work in selection.submissions()}
            changed = [work for work, _ in now.values() if seen.get(work.assignment) != now[work.assignment]]
        except UsageError as error:
            if not seen and not last_error:
                raise
            if last_error != str(error):
                seen, last_error = {}, str(error)
                yield error
            continue
        if changed:
            seen |= now
            last_error = ""
            yield [grader.grade(work) for work in changed]


def _written(selection: Selection, work: Submission) -> Written:
    return own_answers(selection, [work])[work.assignment].written


def _moments(selection: Selection) -> Iterator[object]:
    yield None
    # A file is watched through its folder, as many editors save by replacing it.
    folders = [place if place.is_dir() else place.parent for place in selection.places]
    yield from watchfiles.watch(
        *folders,
        step=QUIET_MS,
        rust_timeout=POLL_MS,
        yield_on_timeout=True,
        recursive=all(place.is_dir() for place in selection.places),
        ignore_permission_denied=True,
    )
