"""rlgrade release"""

import argparse
from pathlib import Path

from rlgrade.cli.options import add_course_options
from rlgrade.course.layout import load_course
from rlgrade.release.build import release
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for student/ and autograder/")
    parser.add_argument("--handout-only", action="store_true", help="make no bundles, so Otter is not needed")
    add_course_options(parser)


def run(args: argparse.Namespace) -> int:
    course = load_course(args.course, args.settings)
    made = release(course, args.out, with_bundles=not args.handout_only)
    lines = ["For students (searched for solutions and hidden tests; none found):"]
    lines += [f"  {made.handout}/", f"  {made.handout}.zip"]
    if made.bundles:
        lines += ["For Gradescope and Otter (these hold the solutions):", *(f"  {path}" for path in made.bundles)]
    if made.left_out:
        lines += ["Left out of the handout (to hand a file out, put it in data/):", *(f"  {p}" for p in made.left_out)]
    if course.settings.seed == 0:
        lines.append("The seed is 0, which anyone can guess. Set your own in the settings before a real course.")
    print(printable("\n".join(lines)))
    return 0
