"""rlgrade check"""

import argparse
from collections.abc import Sequence
from contextlib import suppress

from rlgrade.cli.own_work import add_work_arguments, chosen_work, public_grader
from rlgrade.errors import UsageError
from rlgrade.grading.grader import Grader
from rlgrade.results import Result
from rlgrade.student.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_work_arguments(parser)
    parser.add_argument("--watch", action="store_true", help="check again each time you save, until Ctrl+C")
    parser.add_argument("--json", action="store_true", help="print JSON: one document, or one line per check")


def run(args: argparse.Namespace) -> int:
    course, selection = chosen_work(args)
    options = _debug_options(selection, args)
    with public_grader(course, selection, args) as grader:
        if args.watch:
            with suppress(KeyboardInterrupt):
                _watch(selection, grader, args.json, options)
        else:
            _show(selection, [grader.grade(work) for work in selection.submissions()], args.json, options)
    return 0


def _debug_options(selection: Selection, args: argparse.Namespace) -> list[str]:
    options = [str(selection.path)] if selection.path else []
    for option, value in (("--course", args.course), ("--settings", args.settings)):
        options += [option, str(value)] if value else []
    return options


def _show(selection: Selection, results: Sequence[Result], as_json: bool, options: list[str]) -> None:
    if as_json:
        from rlgrade.grading.json_document import json_document

        print(json_document(results), flush=True)
    else:
        from rlgrade.grading.terminal import make_console
        from rlgrade.student.progress import print_progress
        from rlgrade.student.written import own_answers

        print_progress(results, make_console(), options, own_answers(selection, results))


def _watch(selection: Selection, grader: Grader, as_json: bool, options: list[str]) -> None:
    from rlgrade.grading.terminal import make_console
    from rlgrade.student.watching import results_on_save
    from rlgrade.text import printable

    console = make_console()
    console.stderr = as_json
    grader.passes = {}
    for results in results_on_save(selection, grader):
        if not as_json:
            console.clear()
        if isinstance(results, UsageError):
            console.print(printable(str(results)), style="red")
        else:
            _show(selection, results, as_json, options)
        if not as_json:
            console.print("Watching: save a file to check again. Ctrl+C stops.", style="dim")
        _warm_up(selection, grader)


def _warm_up(selection: Selection, grader: Grader) -> None:
    """Does the slow start-up work while the student is editing, so that the next check is quick."""
    grader.launcher.method  # noqa: B018 - it probes the confinement
    for assignment in selection.assignments:
        grader.suite(assignment.id).lineup  # noqa: B018 - it imports the diagnosis
