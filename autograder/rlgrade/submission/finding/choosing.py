"""Chooses, among the candidates for one assignment, the file to grade."""

from collections.abc import Iterable
from dataclasses import replace

from rlgrade.submission.finding.candidates import Candidate
from rlgrade.submission.finding.names import Likeness
from rlgrade.submission.record import Submission
from rlgrade.text import clipped, listed, printable

MOST_NAMES = 5
MOST_SLIP_NOTES = 10


def choose(student: str, candidates: list[Candidate]) -> Submission:
    started = _without_wrappers([candidate for candidate in candidates if candidate.written])
    best, *others = sorted(started or candidates, key=_rank)
    others = [
        other
        for other in others
        if started and other.module not in best.helpers.values() and not best.same_answer(other)
    ]
    if rivals := [other for other in others if _is_as_likely(other, best)]:
        names = shown_paths(candidate.module.file.path for candidate in (best, *rivals))
        problem = f"It is ambiguous which file to grade: {names} hold different answers. Hand in only one of them."
        return Submission(student, best.assignment.id, problem=problem)
    path, code = shown(best.module.file.path), best.module.code
    if best.problem:
        return Submission(student, best.assignment.id, path, problem=f"{path} {best.problem}")
    notes = []
    if others:
        notes.append(f"{path} was graded, and not {shown_paths(other.module.file.path for other in others)}.")
    helpers, slips, scripts = {}, list(code.script.slips), {"": code.script}
    for name, helper in best.helpers.items():
        if helper is None:
            helpers[name] = ""
        elif helper.code.problem:
            notes.append(f"{shown(helper.file.path)}, which is imported, {helper.code.problem}")
        else:
            helpers[name], scripts[name] = helper.code.script.source, helper.code.script
            slips += [replace(slip, module=name) for slip in helper.code.script.slips]
    source, cells = code.script.source, tuple(code.script.cells)
    submission = Submission(student, best.assignment.id, path, source, helpers, cells, slips=tuple(slips))
    notes += map(submission.describe, slips[:MOST_SLIP_NOTES])
    if len(slips) > MOST_SLIP_NOTES:
        notes.append(f"{len(slips) - MOST_SLIP_NOTES} more pieces of code could not be read, and were skipped.")
    originals = {name: script.original for name, script in scripts.items() if script.slips and script.original}
    return replace(submission, notes=tuple(notes), originals=originals)


def shown(path: str) -> str:
    return clipped(printable(path).replace("\n", "\\n"), 200)


def shown_paths(paths: Iterable[str]) -> str:
    return listed(map(shown, paths), MOST_NAMES)


def _rank(candidate: Candidate) -> tuple[object, ...]:
    file = candidate.module.file
    return -candidate.likeness, -len(candidate.written), candidate.module.is_notebook, len(file.path), file.path


def _without_wrappers(candidates: list[Candidate]) -> list[Candidate]:
    """Drops the files, such as tests, that only import their answers from one other candidate."""
    modules = {candidate.module for candidate in candidates}

    def is_wrapper(candidate: Candidate) -> bool:
        origins = set(candidate.exercises.values())
        named = candidate.likeness == Likeness.SAME and not candidate.module.is_notebook
        return not candidate.own and not named and len(origins) == 1 and origins <= modules

    return [candidate for candidate in candidates if not is_wrapper(candidate)]


def _is_as_likely(other: Candidate, best: Candidate) -> bool:
    if other.likeness == best.likeness:
        return True
    # The better name does not settle it when the other file is further along and is no backup.
    return other.likeness > Likeness.SIDE_FILE and not other.problem and other.written > best.written
