"""rlgrade debug"""

import argparse
from contextlib import closing
from pathlib import Path

from rlgrade.cli.options import add_course_options
from rlgrade.cli.own_work import own_course, public_grader
from rlgrade.course.layout import Course
from rlgrade.errors import UsageError
from rlgrade.grading.grader import Grader
from rlgrade.grading.retrying import Tries
from rlgrade.sandbox.trust import require_own_work
from rlgrade.student.debugging.choosing import rerun_for
from rlgrade.student.debugging.own_process import is_students, load_here
from rlgrade.student.debugging.session import debug
from rlgrade.student.selection import Selection, file_of, select
from rlgrade.submission.loading.loader import Loader
from rlgrade.submission.loading.program import Program
from rlgrade.submission.record import Submission


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [ID] [FUNCTION] [PATH] [options]"
    parser.add_argument(
        "words",
        nargs="*",
        metavar="ID FUNCTION PATH",
        help="such as hw4_control (this folder's, or all); an exercise (the first that fails); your work",
    )
    parser.add_argument("--unconfined", action="store_true", help="run a file from outside your own folder")
    add_course_options(parser)


def run(args: argparse.Namespace) -> int:
    course = own_course(args)
    selection, exercise = _meaning(args.words, course)
    require_own_work(course, selection.path, args.unconfined)
    with public_grader(course, selection, args) as grader:
        work, exercise = _chosen(selection, exercise, grader)
        settings, suite = course.settings, grader.suite(work.assignment)
        program, seconds = Program(work, suite.assignment.points), settings.limits.cpu_seconds
        # The call is found in a worker, which can be stopped if it never ends.
        with closing(Loader(program, grader.launcher, seconds, settings)) as loader:
            tries = Tries(suite, loader, seconds)
            if program.is_unreadable(exercise):
                raise UsageError(" ".join([f"{exercise} cannot be run.", *map(work.describe, work.slips)]))
            if exercise in tries.unwritten:
                raise UsageError(f"{exercise} is not started.")
            attempt = tries.best(exercise)
            rerun = rerun_for(attempt)
    file = file_of(work, selection.place(work.assignment))
    module = load_here(loader, attempt.worker, None if work.cells else file)
    debug(rerun, lambda name: getattr(module, name), is_students)
    return 0


def _meaning(words: list[str], course: Course) -> tuple[Selection, str | None]:
    exercises = {name for assignment in course.assignments.values() for name in assignment.points}
    rest = list(words)
    name = rest.pop(0) if rest and rest[0] in course.assignments else None
    exercise = rest.pop(0) if rest and rest[0] in exercises else None
    if len(rest) > 1 or (rest and not Path(rest[0]).exists()):
        raise UsageError(f"{rest[0]} is no assignment, exercise or file. Use `rlgrade debug [ID] [FUNCTION] [PATH]`.")
    return select(course, name, Path(rest[0]) if rest else None), exercise


def _chosen(selection: Selection, exercise: str | None, grader: Grader) -> tuple[Submission, str]:
    having = [each.id for each in selection.assignments if exercise is None or exercise in each.points]
    works = [work for work in selection.submissions() if work.assignment in having]
    if not works:
        raise UsageError(f"There is no {exercise} in {', '.join(each.id for each in selection.assignments)}.")
    if exercise and len(works) > 1:
        raise UsageError(f"Name the assignment too, as in `rlgrade debug {works[0].assignment} {exercise}`.")
    for work in works:
        if work.problem:
            raise UsageError(work.problem)
        failed = [exercise] if exercise else [e.name for e in grader.grade(work).exercises if e.status == "failed"]
        if failed:
            return work, failed[0]
    raise UsageError("Nothing that you have started fails a public test. To step through a function anyway, name it.")
