"""rlgrade check-solutions"""

import argparse
from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from rlgrade.authoring.audit.claims import Claim, claims
from rlgrade.authoring.audit.files import cost_problems, file_problems, recommendations
from rlgrade.authoring.audit.run import grade_all
from rlgrade.cli.options import add_course_options, natural
from rlgrade.course.layout import Assignment, load_course
from rlgrade.errors import UsageError
from rlgrade.grading.terminal import make_console
from rlgrade.sandbox.trust import confinement_for
from rlgrade.submission.finding import find_submissions
from rlgrade.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, nargs="?", metavar="PATH", help="your own solutions, which must get full marks"
    )
    parser.add_argument("--assignment", metavar="ID", help="check only this one")
    parser.add_argument("--only", metavar="TEXT", help="try only what has this in its name, such as a mistake's id")
    parser.add_argument("--seed", type=natural, metavar="N", help="in place of the course's seed")
    parser.add_argument("--unconfined", action="store_true", help="run the code even where it cannot be confined")
    add_course_options(parser)


def run(args: argparse.Namespace) -> int:
    course, console = load_course(args.course, args.settings), make_console()
    assignments = [course.assignment(args.assignment)] if args.assignment else list(course.assignments.values())
    tried: Counter[tuple[str, str]] = Counter()
    problems: list[tuple[str, str, str]] = []
    if args.path:
        yours = find_submissions(args.path, assignments, student="your solution", required=args.path.is_dir())
        to_prove = [Claim("your solutions", submission) for submission in yours]
        if not to_prove:
            raise UsageError(f"{args.path} holds no solution to any assignment.")
    else:
        to_prove = [claim for assignment in assignments for claim in claims(assignment, course.settings.costs)]
        to_prove = [claim for claim in to_prove if (args.only or "") in f"{claim.topic}: {claim.submission.student}"]
        for assignment in assignments:
            for advice in recommendations(assignment):
                console.print(Text(f"{assignment.id}: {advice}", "dim"), soft_wrap=True)
        problems += [(each.id, "files", problem) for each in assignments for problem in file_problems(each)]
        problems += [("settings", "files", problem) for problem in cost_problems(course)]
        tried.update((assignment.id, "files") for assignment in assignments)
    work = [claim.job for claim in to_prove]
    results = grade_all(course, args.seed, work, confinement_for(course, args.path, args.unconfined))
    for name, _, problem in problems:
        _print_problem(console, name, problem)
    quiet = not console.is_terminal
    for position, result in track(results, "Grading", len(to_prove), console=console, transient=True, disable=quiet):
        claim = to_prove[position]
        tried[result.assignment, claim.topic] += 1
        if objection := claim.objection(result):
            problems.append((result.assignment, claim.topic, objection))
            _print_problem(console, result.assignment, f"{result.student} {objection}")
    topics = list(dict.fromkeys([*(["files"] if not args.path else []), *(claim.topic for claim in to_prove)]))
    console.print(_table(assignments, topics, tried, Counter(problem[:2] for problem in problems)))
    console.print(Text(f"Problems: {len(problems)}", "bold red") if problems else Text("All is well.", "bold green"))
    return 1 if problems else 0


def _print_problem(console: Console, assignment: str, problem: str) -> None:
    console.print(Text.assemble((f"{assignment}: ", "bold red"), printable(problem), "\n"), soft_wrap=True)


def _table(
    assignments: list[Assignment], topics: list[str], tried: Counter[tuple[str, str]], failed: Counter[tuple[str, str]]
) -> Table:
    table = Table(Column("assignment", no_wrap=True), *topics, box=None)
    for assignment in assignments:
        cells = []
        for topic in topics:
            total, wrong = tried[assignment.id, topic], failed[assignment.id, topic]
            text = ("FAILED" if wrong else "ok") if topic == "files" else f"{total - wrong}/{total}"
            cells.append(Text(text, "bold red" if wrong else "green"))
        table.add_row(assignment.id, *cells)
    return table
