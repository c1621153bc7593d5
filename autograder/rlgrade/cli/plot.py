"""rlgrade plot"""

import argparse
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from rlgrade.cli.own_work import add_common_options, own_course
from rlgrade.errors import UsageError
from rlgrade.plotting.confined import draw_all
from rlgrade.plotting.picture import Drawing, save_pictures
from rlgrade.sandbox.trust import confinement_for
from rlgrade.submission.finding import find_submissions
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ID", help="such as hw4_control")
    parser.add_argument("path", type=Path, nargs="?", metavar="PATH", help="your work (the assignment's folder)")
    parser.add_argument("--out", type=Path, default=Path("plots"), metavar="DIR", help="for the pictures (plots)")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    """The status is 1 if some figure failed. One that was only skipped is no failure."""
    course = own_course(args)
    assignment = course.assignment(args.assignment)
    (submission,) = find_submissions(args.path or assignment.folder, [assignment], required=True)
    if submission.problem:
        raise UsageError(submission.problem)
    for note in submission.notes:
        print(printable(f"Note: {note}"))

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, auto_refresh=False, disable=not console.is_terminal)
    task = bar.add_task("", total=None)

    def show_progress(name: str, done: int, total: int) -> None:
        bar.update(task, description=name, completed=done, total=total or 1)
        bar.start()
        bar.refresh()

    failed = False
    drawings = draw_all(course, submission, confinement_for(course, args.path, args.unconfined), show_progress)
    try:
        with closing(drawings):
            for drawing in drawings:
                bar.live.stop()
                _report(drawing, args.out)
                failed |= drawing.failed
    finally:
        bar.live.stop()
    return int(failed)


def _report(drawing: Drawing, folder: Path) -> None:
    if drawing.printed:
        print(drawing.output)
    if not drawing.pictures:
        print(drawing.excuse, flush=True)
        return
    try:
        files = save_pictures(drawing, folder)
    except (OSError, UsageError) as error:
        raise UsageError(f"{error} Choose another folder with --out.") from None
    for file in files:
        message = f"Drew {file}"
        if file.stem != drawing.name:
            kept = file.with_stem(drawing.name).name
            message += f", and kept {kept}, which may be your own. Delete that one to free its name."
        elif file.suffix == ".gif":
            message += ", an animation: a web browser plays it."
        print(printable(message), flush=True)
