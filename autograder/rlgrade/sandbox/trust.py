"""Whose code may run on a machine that cannot confine it. Every command follows this one rule."""

from pathlib import Path

from rlgrade.course.layout import Course
from rlgrade.errors import UsageError
from rlgrade.sandbox.launcher import Confinement


def confinement_for(course: Course, path: Path | None, unconfined: bool = False) -> Confinement:
    """For the work at `path`, or in the course's own folders if it is None. Code is confined wherever it can be."""
    return "if-possible" if unconfined or path is None or _is_own_work(course, path) else "full"


def require_own_work(course: Course, path: Path | None, unconfined: bool = False) -> None:
    """For a command that never confines the code."""
    if confinement_for(course, path, unconfined) == "full":
        raise UsageError(
            f"{path} is outside your own work's folder, and this command would run it unconfined, with access to all "
            "your files. If you wrote it or trust it, add --unconfined."
        )


def _is_own_work(course: Course, path: Path) -> bool:
    # A handout is all the student's. An instructor may well keep a class's downloads in the course's folder.
    folders = [course.root] if course.is_handout else [course.root / "assignments", course.root / "solutions"]
    return any(path.resolve().is_relative_to(folder) for folder in folders)
