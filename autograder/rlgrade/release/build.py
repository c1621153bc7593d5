"""Puts a release together in memory, so that nothing is written unless all of it is sound."""

from dataclasses import dataclass
from pathlib import Path

from rlgrade.course.layout import ENGINE, Course
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.grader import Grader
from rlgrade.release.bundles import bundle_files, require_otter
from rlgrade.release.handout import handout_files, left_out, zip_files
from rlgrade.release.leaks import find_leaks
from rlgrade.release.requirements import require_declared_imports
from rlgrade.release.writing import write_release
from rlgrade.student.folder.layout import TOP as HANDOUT
from rlgrade.submission.record import Submission
from rlgrade.zipping import within, zipped

BUNDLES = "autograder"
MOST_LEAKS = 10


@dataclass(frozen=True)
class Release:
    handout: Path
    bundles: list[Path]
    left_out: list[str]
    """The files in the assignments' folders that students do not get."""


def release(course: Course, out: Path, *, with_bundles: bool = True) -> Release:
    if with_bundles:
        require_otter()
    if any(out.resolve().is_relative_to(folder) for folder in (*course.secrets, course.root / "assignments", ENGINE)):
        raise UsageError(f"{out} lies among the files that a release is made from. Choose another --out.")
    require_declared_imports(course)
    _require_sound_tests(course)
    try:
        handout = handout_files(course)
        if leaks := find_leaks(course, handout):
            if len(leaks) > MOST_LEAKS:
                leaks[MOST_LEAKS:] = [f"and {len(leaks) - MOST_LEAKS} more."]
            opening = "Nothing was written, because the handout would give answers away:"
            raise UsageError("\n  ".join([opening, *leaks]))
        bundles = within(BUNDLES, bundle_files(course, handout)) if with_bundles else {}
        archive = zipped(within(HANDOUT, zip_files(handout)))
        write_release(out, within(HANDOUT, handout) | {f"{HANDOUT}.zip": archive} | bundles, HANDOUT)
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}.") from None
    return Release(out / HANDOUT, [out / path for path in bundles], left_out(course, handout))


def _require_sound_tests(course: Course) -> None:
    """A broken course would otherwise show only once students have it. The public tests are run for the handout."""
    with Grader(course, confinement="if-possible", threads=2) as grader:
        for assignment in course.assignments.values():
            grader.suite(assignment.id)
            source = assignment.solution.read_text(encoding="utf-8-sig")
            for exercise in grader.grade(Submission("", assignment.id, assignment.solution.name, source)).exercises:
                if exercise.status != "passed":
                    raise GraderFault(f"{assignment.solution} loses points on {exercise.name}:\n{exercise.message}")
