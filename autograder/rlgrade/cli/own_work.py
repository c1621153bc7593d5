"""The arguments by which `check` and `pack` find a student's own work."""

import argparse
from pathlib import Path

from rlgrade.cli.options import add_course_options
from rlgrade.course.layout import Course, load_course, nearest_course
from rlgrade.student.selection import Selection, select


def add_work_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", metavar="ID", help="such as hw4_control (this folder's, or all)")
    parser.add_argument("path", type=Path, nargs="?", metavar="PATH", help="your work (the assignment's folder)")
    add_course_options(parser)


def chosen_work(args: argparse.Namespace) -> tuple[Course, Selection]:
    course = load_course(args.course or nearest_course(Path.cwd()).root, args.settings)
    return course, select(course, args.assignment, args.path)
