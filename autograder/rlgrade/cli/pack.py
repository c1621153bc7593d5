"""rlgrade pack"""

import argparse
import os
from pathlib import Path

from rlgrade.cli.own_work import add_work_arguments, chosen_work, public_grader
from rlgrade.errors import UsageError
from rlgrade.results import Result
from rlgrade.student.packing import pack
from rlgrade.student.progress import NOT_FINAL, is_started
from rlgrade.student.written import own_answers
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_work_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="for the zips, one per assignment (submit)")


def run(args: argparse.Namespace) -> int:
    course, selection = chosen_work(args)
    # Not beside the work, where an old zip would be taken for a second answer.
    home = course.root if Path.cwd().resolve().is_relative_to(course.root) else Path()
    out = args.out or home / "submit"
    with public_grader(course, selection, args) as grader:
        results = [(work, grader.grade(work)) for work in selection.submissions()]
    answers = own_answers(selection, [result for _, result in results])
    started = [(work, result) for work, result in results if is_started(result) or answers[work.assignment].is_started]
    if not started:
        assignments = ", ".join(work.assignment for work, _ in results)
        raise UsageError(f"Nothing to pack: no exercise of {assignments} is started.")
    refusals = []
    for work, result in started:
        target = out / f"{work.assignment}.zip"
        try:
            if result.problem:
                raise UsageError(result.problem)
            names = pack(work, selection.place(work.assignment), answers[work.assignment], target)
        except UsageError as error:
            refusals.append(f"{work.assignment} was not packed. {error}")
            if result.problem and target.exists():
                refusals.append(f"{target} is older, and lacks your latest changes.")
        else:
            remarks = _remarks(result) + answers[work.assignment].remarks
            print(printable("\n  ".join([f"Packed {_short(target)}: {', '.join(names)}", *remarks])))
    if refusals:
        raise UsageError("\n".join(refusals))
    print(NOT_FINAL)
    return 0


def _short(path: Path) -> str:
    return os.path.relpath(path) if path.resolve().is_relative_to(Path.cwd().resolve()) else str(path)


def _remarks(result: Result) -> list[str]:
    remarks = [f"Public tests: {result.score:g}/{result.max_score:g}"]
    for status in ("failed", "not started"):
        names = [exercise.name for exercise in result.exercises if exercise.status == status]
        if names:
            remarks.append(f"{status.capitalize()}: {', '.join(names)}")
    return remarks + [f"Note: {note}" for note in result.notes] + _warnings(result)


def _warnings(result: Result) -> list[str]:
    """Each flag's reason once, unless a note gives it."""
    flags: dict[str, str] = {}
    for flag in result.flags:
        flags.setdefault(flag.partition(": ")[2] or flag, flag)
    return [f"Warning: {flag}" for reason, flag in flags.items() if not any(reason in note for note in result.notes)]
