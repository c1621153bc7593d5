"""rlgrade new"""

import argparse
import shlex
from pathlib import Path

from rlgrade.authoring.new import add_assignment
from rlgrade.course.layout import SETTINGS_FILE, Course, load_course
from rlgrade.errors import UsageError
from rlgrade.plotting.confined import draw_all
from rlgrade.plotting.picture import save_pictures
from rlgrade.submission.finding import find_submissions
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ID", help="a new name, or a shipped assignment's to copy that one")
    parser.add_argument("--course", type=Path, metavar="DIR", help="the course (this folder); a new one is started")


def run(args: argparse.Namespace) -> int:
    if args.course is None and not Path(SETTINGS_FILE).is_file():
        raise UsageError(
            f"This folder has no {SETTINGS_FILE}. Name a course, or a folder for a new one, with --course."
        )
    root = args.course or Path()
    written, is_copy = add_assignment(args.assignment, root)
    if is_copy:
        lines = [f"Copied the shipped {args.assignment} into {root}: {len(written)} files."]
    else:
        lines = [f"Wrote {path}" for path in written + _draw_figures(load_course(root), args.assignment, root)]
    options = f"--course {shlex.quote(str(root))}"
    lines += [
        "Change the solution, the tests and the points as you like. Then:",
        f"    rlgrade stubs {options}",
        f"    rlgrade check-solutions --assignment {args.assignment} {options}",
    ]
    print(printable("\n".join(lines)))
    return 0


def _draw_figures(course: Course, name: str, root: Path) -> list[Path]:
    assignment = course.assignment(name)
    (solution,) = find_submissions(assignment.solution, [assignment], required=True)
    folder = root / assignment.folder.relative_to(course.root) / "figures"
    drawings = draw_all(course, solution, "if-possible", lambda *progress: None)
    return [file for drawing in drawings for file in save_pictures(drawing, folder)]
