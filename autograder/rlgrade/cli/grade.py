"""rlgrade grade"""

import argparse
from pathlib import Path

from rlgrade.api import grade
from rlgrade.cli.options import add_grading_options
from rlgrade.course.layout import load_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a .py file, notebook, folder or zip")
    add_grading_options(parser)


def run(args: argparse.Namespace) -> int:
    course = load_course(args.course, args.settings)
    results = grade(args.path, args.assignment, seed=args.seed, course=course, unconfined=args.unconfined)
    if args.json:
        from rlgrade.grading.json_document import json_document

        print(json_document(results))
        return 0
    from rlgrade.grading.terminal import make_console, print_result, print_total

    console = make_console()
    for result in results:
        print_result(result, console)
    if len(results) > 1:
        print_total(results, console)
    return 0
