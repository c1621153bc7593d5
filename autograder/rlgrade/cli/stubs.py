"""rlgrade stubs"""

import argparse

from rlgrade.authoring.generated import generated_files
from rlgrade.cli.options import add_course_options
from rlgrade.course.layout import Assignment, load_course
from rlgrade.errors import UsageError
from rlgrade.saving import save
from rlgrade.submission.loading.statements import split


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite a stub even if someone has worked in it")
    add_course_options(parser)


def run(args: argparse.Namespace) -> int:
    assignments = load_course(args.course, args.settings).assignments.values()
    for assignment in assignments:
        if not args.force and _holds_work(assignment):
            raise UsageError(f"{assignment.stub} holds someone's work. Move it away first, or pass --force.")
    files = {path: text for assignment in assignments for path, text in generated_files(assignment).items()}
    for path, text in files.items():
        if not path.is_file() or path.read_text(encoding="utf-8-sig") != text:
            save(path, text.encode())
            print(f"Wrote {path}")
    return 0


def _holds_work(assignment: Assignment) -> bool:
    if not assignment.stub.is_file():
        return False
    try:
        statements = list(split(assignment.stub.read_text(encoding="utf-8-sig"), assignment.stub.name))
    except (SyntaxError, ValueError):
        return True
    return any(statement.binds & assignment.points.keys() and not statement.is_stub for statement in statements)
