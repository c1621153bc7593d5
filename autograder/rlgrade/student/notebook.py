"""The `%rlgrade` magic. Being a magic, it is passed over without a note when the notebook is graded."""

import sys
from pathlib import Path
from typing import Any

from rlgrade.course.layout import SETTINGS_FILE, Course, nearest_course
from rlgrade.course.settings import Settings
from rlgrade.errors import UsageError
from rlgrade.grading.suite import Suite
from rlgrade.plotting import show_figures
from rlgrade.plotting.notebook import displaying_as_text
from rlgrade.plotting.printing import Excerpt, printing_to
from rlgrade.student.folder.blanks import refresh
from rlgrade.student.folder.layout import folder_around
from rlgrade.student.kernel import check_in_kernel
from rlgrade.student.portability import objection

USAGE = "Use `%rlgrade check ID [EXERCISE ...]` or `%rlgrade plot ID`."


def load_ipython_extension(shell: Any) -> None:
    def rlgrade(line: str) -> None:
        """%rlgrade check ID [EXERCISE ...] runs public tests, and %rlgrade plot ID draws the experiments."""
        try:
            _run(line.split(), shell)
        except UsageError as error:
            print(error, file=sys.stderr)

    shell.register_magic_function(rlgrade)
    if folder := folder_around(Path.cwd()):  # on Colab nothing else creates the experiments
        for line in refresh(folder):
            print(line)


def _run(words: list[str], shell: Any) -> None:
    course = _course()
    match words:
        case ["check", name, *exercises]:
            suite = Suite(course, course.assignment(name), course.settings.seed, public=True)
            unknown = [exercise for exercise in exercises if exercise not in suite.checks]
            if unknown:
                raise UsageError(f"{name} has no exercise {unknown[0]}. It has {', '.join(suite.checks)}.")
            for exercise in exercises or suite.checks:
                print(_check(course.settings, suite, exercise, shell))
        case ["plot", name]:
            show_figures(name, shell.user_ns)
        case _:
            raise UsageError(USAGE)


def _check(settings: Settings, suite: Suite, exercise: str, shell: Any) -> str:
    namespace, cells = shell.user_ns, shell.history_manager.input_hist_parsed
    if exercise in namespace and (reason := objection(exercise, namespace, cells, settings)):
        return reason
    printed = Excerpt()
    with displaying_as_text(), printing_to(printed):
        verdict = check_in_kernel(suite, exercise, namespace, settings.limits.cpu_seconds)
    return f"{printed}\n{verdict}".lstrip("\n")


def _course() -> Course:
    try:
        return nearest_course(Path.cwd())
    except UsageError as error:
        if any((folder / SETTINGS_FILE).exists() for folder in (Path.cwd(), *Path.cwd().parents)):
            raise
        raise UsageError("This notebook is not running inside the handout's folder. Go there with %cd.") from error
