"""`rlgrade plot`: draws an assignment's experiments with the student's own functions."""

import argparse
from pathlib import Path

from rlgrade.course.layout import nearest_course
from rlgrade.errors import UsageError
from rlgrade.plotting.drawing import draw
from rlgrade.plotting.experiments import experiments_of
from rlgrade.plotting.work import Work
from rlgrade.submission.finding import find_submissions
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The code runs unconfined, so use this only on work that you trust."
    parser.add_argument("assignment", metavar="ID", help="such as hw4_control")
    parser.add_argument("path", type=Path, nargs="?", metavar="PATH", help="your work (the assignment's folder)")
    parser.add_argument("--out", type=Path, default=Path("plots"), metavar="DIR", help="for the figures (plots)")


def run(args: argparse.Namespace) -> int:
    """The status is 1 if some figure failed. One that was only skipped is no failure."""
    assignment = nearest_course(Path.cwd()).assignment(args.assignment)
    experiments = experiments_of(assignment)
    (submission,) = find_submissions(args.path or assignment.folder, [assignment], required=True)
    if submission.problem:
        raise UsageError(submission.problem)
    work, failed = Work.load(submission, assignment.points), False
    for experiment in experiments:
        drawing = draw(experiment, work)
        failed |= drawing.failed
        if drawing.png:
            _save(args.out / f"{drawing.name}.png", drawing.png)
        else:
            print(drawing.excuse, flush=True)
    return int(failed)


def _save(file: Path, png: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(png)
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}. Choose another folder with --out.") from None
    print(printable(f"Drew {file}"), flush=True)
