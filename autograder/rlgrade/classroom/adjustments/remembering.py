"""Which adjustments files the term reads. One that was given once is read again by every later run."""

from collections.abc import Collection, Sequence
from pathlib import Path

from rlgrade.classroom.adjustments.file import AdjustmentsFile, parse
from rlgrade.classroom.term.record import GivenFile, Term
from rlgrade.errors import UsageError
from rlgrade.text import listed


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def parsed(given: GivenFile, assignments: Collection[str]) -> AdjustmentsFile:
    try:
        return parse(given.text, assignments)
    except ValueError as error:
        raise UsageError(f"{given.path}: {error}") from None


def update_files(
    term: Term, path: Path | None, assignments: Sequence[str], new: Sequence[str], known: Collection[str]
) -> list[str]:
    """Reads the term's files again, and adds `path` as the file for `assignments`. Returns notices.

    `new` are the assignments that this run brought into the term, and `known` all that a file may name.
    """
    if path:
        _give(term, path, assignments, known)
    notices = []
    for given in term.adjustments:
        if given.path and Path(given.path).exists():
            given.text = read_text(Path(given.path))
        elif given.path:
            notices.append(f"{given.path} is no longer there, so the term's copy of it was used.")
    latest = term.adjustments[-1] if term.adjustments else None
    if new and not path and latest and latest.path:
        if parsed(latest, known).unnamed_settings():
            notices.append(
                f"{Path(latest.path).name} was given for {listed(latest.assignments)}, and some of it names no "
                f"assignment. To use all of it for {listed(new)} too, give it again with --adjustments."
            )
        else:
            latest.assignments += new
    return notices


def _give(term: Term, path: Path, assignments: Sequence[str], known: Collection[str]) -> None:
    file = GivenFile(str(path.resolve()), read_text(path), [])
    others = []
    for earlier in term.adjustments:
        was_moved = Path(earlier.path).name == path.name and not Path(earlier.path).exists()
        if earlier.path == file.path or was_moved:
            file.assignments += earlier.assignments
        elif rest := [name for name in earlier.assignments if name not in assignments]:
            others.append(GivenFile(earlier.path, earlier.text, rest))
    added = [name for name in assignments if name not in file.assignments]
    if added and file.assignments and ("", "due") in parsed(file, known).unnamed_settings():
        raise UsageError(
            f"{path}: late.due would be the due date of {listed([*file.assignments, *added])} alike. "
            f"Give each its own, in a table such as [late.{added[0]}]."
        )
    file.assignments += added
    term.adjustments = [*others, file]
