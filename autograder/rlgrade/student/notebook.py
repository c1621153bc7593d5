"""The `%rlgrade` magic. Being a magic, it is passed over without a note when the notebook is graded."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rlgrade.course.layout import SETTINGS_FILE, Course, nearest_course
from rlgrade.errors import UsageError
from rlgrade.grading.suite import Suite
from rlgrade.plotting import show_figures
from rlgrade.student.kernel import check_in_kernel

USAGE = "Use `%rlgrade check ID [EXERCISE ...]` or `%rlgrade plot ID`."


def load_ipython_extension(shell: Any) -> None:
    def rlgrade(line: str) -> None:
        """%rlgrade check ID [EXERCISE ...] runs public tests, and %rlgrade plot ID draws the experiments."""
        try:
            _run(line.split(), shell.user_ns)
        except UsageError as error:
            print(error, file=sys.stderr)

    shell.register_magic_function(rlgrade)


def _run(words: list[str], namespace: Mapping[str, Any]) -> None:
    course = _course()
    match words:
        case ["check", name, *exercises]:
            suite = Suite(course, course.assignment(name), course.settings.seed, public=True)
            if unknown := [exercise for exercise in exercises if exercise not in suite.checks]:
                raise UsageError(f"{name} has no exercise {unknown[0]}. It has {', '.join(suite.checks)}.")
            for exercise in exercises or suite.checks:
                print(check_in_kernel(suite, exercise, namespace, course.settings.limits.cpu_seconds))
        case ["plot", name]:
            show_figures(name, namespace)
        case _:
            raise UsageError(USAGE)


def _course() -> Course:
    try:
        return nearest_course(Path.cwd())
    except UsageError as error:
        if any((folder / SETTINGS_FILE).exists() for folder in (Path.cwd(), *Path.cwd().parents)):
            raise
        raise UsageError("This notebook is not running inside the handout's folder. Go there with %cd.") from error
