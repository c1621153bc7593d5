"""Finds the assignments in what one student handed in."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rlgrade.course.layout import Assignment
from rlgrade.errors import UsageError
from rlgrade.submission.finding import limits
from rlgrade.submission.finding.candidates import Candidate
from rlgrade.submission.finding.choosing import choose, shown, shown_paths
from rlgrade.submission.finding.files import File, files_at
from rlgrade.submission.finding.library import Library, make_library
from rlgrade.submission.finding.limits import Allowance, TooMuch
from rlgrade.submission.finding.modules import Module
from rlgrade.submission.finding.names import SUFFIX, Likeness, kind_of, likeness
from rlgrade.submission.finding.unpacking import unpacked
from rlgrade.submission.record import Submission

MOST_REFUSALS = 3


def find_submissions(
    path: Path, assignments: Sequence[Assignment], *, student: str | None = None, required: bool = False
) -> list[Submission]:
    """The work in one student's .py file, notebook, folder or zip: a Submission for each assignment found.

    With `required` there is one for each assignment asked for, whose `problem` says why if it was not found.
    """
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        raise UsageError(f"{path} does not exist.")
    real = path.resolve()  # the caller's own link is followed, and none inside it
    name = real.name if real.is_dir() else path.name
    files = files_at(real, () if real.is_dir() else (name,))
    beside = real.parent if real.is_file() and kind_of(name) != "zip" else None
    student = SUFFIX.sub("", name) if student is None else student
    return submissions_in(files, assignments, student, assignments if required else (), beside)


def submissions_in(
    files: Iterable[File],
    assignments: Sequence[Assignment],
    student: str,
    required: Sequence[Assignment] = (),
    beside: Path | None = None,
) -> list[Submission]:
    """As `find_submissions`, for listed files. A lone file's helper modules are looked for in the folder `beside`."""
    if not assignments:
        return []
    try:
        files = unpacked(files)
        parsing = Allowance(limits.TOTAL_SOURCE_BYTES, f"{limits.TOTAL_SOURCE_BYTES // limits.MB} MB of code")
        python = assignments[0].python
        modules = [Module(file, parsing, python) for file in files if kind_of(file.name) in ("python", "notebook")]
        modules += [written for module in modules for written in module.written_modules()]
        candidates = _candidates(modules, assignments, make_library(modules, beside, assignments, parsing))
        return [
            choose(student, candidates[assignment.id])
            if candidates[assignment.id]
            else Submission(student, assignment.id, problem=_why_nothing(assignment, files, modules))
            for assignment in assignments
            if candidates[assignment.id] or assignment in required
        ]
    except TooMuch as reason:
        return [Submission(student, assignment.id, problem=str(reason)) for assignment in required]


def _candidates(
    modules: list[Module], assignments: Sequence[Assignment], library: Library | None
) -> dict[str, list[Candidate]]:
    possible = {}
    for assignment in assignments:
        words = re.compile("|".join([*map(re.escape, assignment.points), r"import\s*\*"]).encode())
        possible[assignment.id] = [
            Candidate(module, assignment, library)
            for module in modules
            if likeness(module.file.name, assignment.id) >= Likeness.SIMILAR or module.mentions(words)
        ]
    everything = [candidate for candidates in possible.values() for candidate in candidates]
    evident = {candidate for candidate in everything if candidate.is_evident}
    if not any(candidate.written for candidate in evident):
        # Nothing else was started, so a renamed file with only a few of the functions must be the work.
        partial = [each for each in everything if each.own and each.written and each.likeness > Likeness.SIDE_FILE]
        most = max((len(candidate.own) for candidate in partial), default=0)
        evident.update(candidate for candidate in partial if len(candidate.own) == most)
    return {name: [each for each in candidates if each in evident] for name, candidates in possible.items()}


def _why_nothing(assignment: Assignment, files: list[File], modules: list[Module]) -> str:
    opening = f"Nothing to grade was found for {assignment.id}."
    if not files:
        return f"{opening} The submission is empty."
    causes = {file.path: file.refusal for file in files if file.refusal}
    causes |= {each.file.path: each.code.problem for each in modules[:MOST_REFUSALS] if each.code.problem}
    if causes:
        return "\n".join([opening, *[f"{shown(path)} {cause}" for path, cause in causes.items()][:MOST_REFUSALS]])
    if not modules:
        handed_in = shown_paths(file.path for file in files)
        return f"{opening} Hand in a .py file, a notebook or a zip of them, not {handed_in}."
    return (
        f"{opening} Its functions, such as {next(iter(assignment.points))}, "
        f"are not defined at the top level of {shown_paths(module.file.path for module in modules)}."
    )
