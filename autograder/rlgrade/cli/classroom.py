"""`rlgrade class`: grades everyone in a download, and writes the gradebook and the pages."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from rlgrade.classroom.adjustments import Adjustments, read_adjustments
from rlgrade.classroom.gradebook.book import Book
from rlgrade.classroom.gradebook.filling import fill, read_gradebook
from rlgrade.classroom.job import Plan
from rlgrade.classroom.out_folder import check_apart_from_work, check_replaceable, report_folders
from rlgrade.classroom.records import Grade
from rlgrade.classroom.reports.class_files import CLASS_PAGE, GRADEBOOK, GRADES, class_file_names, write_class_files
from rlgrade.classroom.reports.class_terminal import progress_bar, summary_text
from rlgrade.classroom.reports.pages import STUDENTS_FOLDER
from rlgrade.classroom.roster import Roster, read_roster
from rlgrade.classroom.run import ClassRun, grade_class
from rlgrade.classroom.store import Store
from rlgrade.classroom.summary import summarise
from rlgrade.cli.options import add_grading_options, natural
from rlgrade.course.layout import Course, load_course
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.json_document import json_document
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="a folder or zip with an entry for each student, or an LMS's download")
    add("--out", type=Path, metavar="DIR", required=True, help="where the grades, pages and saved results go")
    add("--jobs", type=natural, metavar="N", help="how many students to grade at once (default: one for each core)")
    add("--gradebook", type=Path, metavar="CSV", help="a Canvas gradebook or Moodle worksheet; a copy is filled in")
    add("--column", metavar="TITLE", help="the gradebook's column to fill, if its title does not tell")
    add("--adjustments", type=Path, metavar="TOML", help="a late penalty and per-student overrides")
    add_grading_options(parser)


def run(args: argparse.Namespace) -> int:
    _check_call(args)
    course = load_course(args.course, args.settings)
    # The instructor's files are read first, so that a slip in them shows before the wait and not after it.
    roster, book = _read_roster_and_gradebook(args, course)
    check_apart_from_work(args.out, roster)
    check_replaceable(args.out, class_file_names(roster.students, has_gradebook=book is not None))
    adjustments = Adjustments()
    if args.adjustments:
        adjustments = read_adjustments(args.adjustments, roster.students, course, args.assignment)
    if book and args.assignment:
        book.score_columns([course.assignment(args.assignment).id], args.column)

    class_run = _grade(args, course, roster)
    grades = adjustments.apply([_with_late_mark(grade, book) for grade in class_run.grades])
    summaries = summarise(grades, course.assignments)
    notices = _notices(roster, adjustments, grades)
    filled = None
    try:
        if book:
            filled = fill(book, summaries, args.column)
            notices += filled.notices
    finally:  # a gradebook that cannot be filled holds up nothing else
        write_class_files(args.out, args.path.resolve().name, summaries, notices, filled.data if filled else None)

    report = summary_text(summaries, notices) + _where(args.out, roster, class_run, filled is not None)
    print(report, file=sys.stderr if args.json else sys.stdout)
    if args.json:
        print(json_document([grade.result for grade in grades if grade.result]))
    if faults := [grade for grade in grades if grade.result is None]:
        raise GraderFault(
            f"{len(faults)} of {len(grades)} rows have no result. The same command tries only those again."
        )
    return 0


def _check_call(args: argparse.Namespace) -> None:
    out = args.out.resolve()
    if args.jobs == 0:
        raise UsageError("--jobs must be 1 or more.")
    if args.column is not None and not args.gradebook:
        raise UsageError("--column needs --gradebook.")
    if out.is_file():
        raise UsageError(f"--out names a file, {args.out}. It should name a folder.")
    if args.gradebook and args.gradebook.resolve() in (out / GRADES, out / GRADEBOOK):
        raise UsageError(f"{args.gradebook} would be overwritten. Move it out of {args.out}, or rename it.")


def _read_roster_and_gradebook(args: argparse.Namespace, course: Course) -> tuple[Roster, Book | None]:
    own_files = [path for path in (args.gradebook, args.adjustments, args.settings) if path]
    own_files += report_folders(args.out)
    if not args.gradebook:
        return read_roster(args.path, course.assignments, own_files), None
    # The layout is not known yet, and only Canvas's file names need the gradebook's ids to be read.
    book = read_gradebook(args.gradebook, "Canvas")
    roster = read_roster(args.path, course.assignments, own_files, in_gradebook=book.has_id)
    return roster, book.for_layout(roster.layout)


def _grade(args: argparse.Namespace, course: Course, roster: Roster) -> ClassRun:
    required = (course.assignment(args.assignment).id,) if args.assignment else ()
    seed = course.settings.seed if args.seed is None else args.seed
    plan = Plan(
        course,
        required or tuple(course.assignments),
        seed,
        "if-possible" if args.unconfined else "full",
        Store(args.out),
    )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with progress_bar(len(roster.hand_ins)) as advance:
            return grade_class(roster, plan, args.jobs or cores, required, advance)
    except KeyboardInterrupt:
        print("The results so far are saved. The same command carries on from there.", file=sys.stderr)
        raise


def _with_late_mark(grade: Grade, book: Book | None) -> Grade:
    return replace(grade, student=replace(grade.student, late=True)) if book and book.is_late(grade.student) else grade


def _notices(roster: Roster, adjustments: Adjustments, grades: list[Grade]) -> list[str]:
    notices = []
    if roster.strays:
        notices.append(f"Not taken for any student's work: {', '.join(roster.strays)}. To grade one, rename it.")
    if adjustments.late_percent and not any(grade.student.late for grade in grades):
        notices.append(f"The late penalty applied to nobody: no one in this {roster.layout} download is marked late.")
    return notices


def _where(out: Path, roster: Roster, class_run: ClassRun, has_gradebook: bool) -> str:
    places = {"Grades": GRADES, "To upload": GRADEBOOK, "Class page": CLASS_PAGE, "Student pages": STUDENTS_FOLDER}
    if not has_gradebook:
        del places["To upload"]
    lines = [f"{what + ':':15}{out / name}" for what, name in places.items()]
    opening = f"Students: {len(roster.students)} ({roster.layout} layout). Newly graded: {class_run.newly_graded}."
    return printable("\n".join([opening, *lines]))
