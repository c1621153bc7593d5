"""Options that several commands share."""

import argparse
from pathlib import Path


def add_course_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--course", type=Path, metavar="DIR", help="a course folder, in place of the installed course")
    parser.add_argument("--settings", type=Path, metavar="FILE", help="settings, in place of the course's course.toml")


def add_grading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--assignment", metavar="ID", help="grade only this one, such as hw4_control")
    parser.add_argument("--seed", type=natural, metavar="N", help="in place of the course's seed")
    parser.add_argument("--json", action="store_true", help="print one JSON document and nothing else")
    parser.add_argument("--unconfined", action="store_true", help="run the code even where it cannot be confined")
    add_course_options(parser)


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)
