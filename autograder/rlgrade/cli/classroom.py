"""`rlgrade class`: adds a download to the term, and writes the gradebook, the pages and the feedback."""

import argparse
import os
import sys
from pathlib import Path

from rlgrade.classroom.job import Plan
from rlgrade.classroom.reports.class_files import GRADEBOOK, GRADES
from rlgrade.classroom.reports.class_terminal import changes_text, summary_text, where_text
from rlgrade.classroom.run import job_processes
from rlgrade.classroom.term.opening import open_term
from rlgrade.classroom.term.update import Update
from rlgrade.cli.options import add_grading_options, natural
from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.json_document import json_document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, nargs="?", metavar="PATH", help="a download to add; without one, scores are worked out anew")
    add("--out", type=Path, metavar="DIR", required=True, help="the term's folder, for grades, pages and feedback")
    add("--student", metavar="NAME", help="PATH is the work of this one student: an id, or a name as in grades.csv")
    add("--gradebook", type=Path, metavar="CSV", help="a Canvas gradebook or Moodle worksheet; a copy is filled in")
    add("--column", metavar="TITLE", help="the gradebook's column to fill, if its title does not tell")
    add("--adjustments", type=Path, metavar="TOML", help="late policy, extensions and regrades; later runs read it too")
    add("--grade-again", action="store_true", help="run the term's saved code again, after a change to the checks")
    add("--jobs", type=natural, metavar="N", help="how many students to grade at once (default: one for each core)")
    add_grading_options(parser)


def run(args: argparse.Namespace) -> int:
    _check_call(args)
    folder, term, course = open_term(args.out, args.course, args.settings, must_exist=args.path is None)
    update = Update(folder, term, course, args.assignment)
    if args.gradebook:
        update.read_gradebook(args.gradebook)
    if args.path:
        update.read_roster(args.path, args.student, [args.gradebook, args.adjustments, args.settings])

    sought = (args.assignment,) if args.assignment else tuple(course.assignments)
    seed = course.settings.seed if args.seed is None else args.seed
    plan = Plan(update.course, sought, seed, "if-possible" if args.unconfined else "full")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with job_processes(plan, args.jobs or cores) as jobs:
            update.add_download(jobs)
            # A slip in the instructor's files should show before the wait for grading, and not after it.
            update.check_inputs(args.adjustments, args.column)
            newly_graded = update.grade(jobs, everything=args.grade_again)
    except KeyboardInterrupt:
        print("The results so far are saved. The same command carries on from there.", file=sys.stderr)
        raise
    report = update.write_reports()

    briefly = not args.path and len(report.summaries) > 1
    text = summary_text(report.summaries, report.notices, briefly=briefly) + changes_text(report.changes)
    print(text + where_text(args.out, report, newly_graded), file=sys.stderr if args.json else sys.stdout)
    if args.json:
        print(json_document(report.results))
    if report.faults:
        again = "The same command tries only those again." if args.path else "--grade-again tries them again."
        raise GraderFault(f"{report.faults} of the hand-ins have no result. {again}")
    return 0


def _check_call(args: argparse.Namespace) -> None:
    out = args.out.resolve()
    if args.jobs == 0:
        raise UsageError("--jobs must be 1 or more.")
    if args.column is not None and not args.gradebook:
        raise UsageError("--column needs --gradebook.")
    if args.student is not None and not (args.path and args.student.strip()):
        raise UsageError("--student needs a name, and the path of that student's work.")
    if args.seed is not None and not (args.path or args.grade_again):
        raise UsageError("--seed needs a download, or --grade-again.")
    if out.is_file():
        raise UsageError(f"--out names a file, {args.out}. It should name a folder.")
    if args.gradebook and args.gradebook.resolve() in (out / GRADES, out / GRADEBOOK):
        raise UsageError(f"{args.gradebook} would be overwritten. Move it out of {args.out}, or rename it.")
