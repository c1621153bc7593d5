"""The `%rlgrade` magic. Being a magic, it is passed over without a note when the notebook is graded."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rlgrade.course.layout import SETTINGS_FILE, Course, nearest_course
from rlgrade.errors import UsageError
from rlgrade.grading.suite import Suite
from rlgrade.plotting import show_figures
from rlgrade.student import verdicts
from rlgrade.student.failed_cells import FailedCells
from rlgrade.student.folder.blanks import refresh
from rlgrade.student.folder.installing import is_out_of_date, runs_from
from rlgrade.student.folder.layout import folder_around
from rlgrade.student.kernel import Kernel
from rlgrade.student.kernel_work import kernel_work
from rlgrade.student.portability import objection
from rlgrade.text import listed

USAGE = "Use `%rlgrade check ID [EXERCISE ...]`, `%rlgrade debug [ID] EXERCISE` or `%rlgrade plot ID`."


def load_ipython_extension(shell: Any) -> None:
    failed_cells = FailedCells(shell.user_ns)
    shell.events.register("pre_run_cell", failed_cells.pre_run_cell)
    shell.events.register("post_run_cell", failed_cells.post_run_cell)

    def rlgrade(line: str) -> None:
        """`check ID [EXERCISE ...]` runs public tests, `debug [ID] EXERCISE` opens pdb, and `plot ID` draws."""
        try:
            _run(line.split(), shell, failed_cells.outdated())
        except UsageError as error:
            print(error, file=sys.stderr)

    shell.register_magic_function(rlgrade)
    if folder := folder_around(Path.cwd()):  # on Colab nothing else creates the experiments
        for line in refresh(folder):
            print(line)
        if runs_from(folder) and is_out_of_date(folder):
            print(f"This release has a newer rlgrade. Run `python3 install.py` in {folder}, then restart the kernel.")


def _run(words: list[str], shell: Any, outdated: list[str]) -> None:
    course = _course()
    namespace, settings = shell.user_ns, course.settings

    def old_code_in(name: str, exercises: Iterable[str]) -> str | None:
        work = kernel_work(name, namespace)
        used = [each for each in outdated if any(each in work.names_used(exercise) for exercise in exercises)]
        return _about_old_code(used) if used else None

    match words:
        case ["check", name, *exercises]:
            suite = _suite(course, name, exercises)
            kernel, cells = Kernel(suite, namespace, settings), shell.history_manager.input_hist_parsed
            for exercise in exercises or suite.checks:
                if reason := old_code_in(name, [exercise]):
                    print(verdicts.failed(f"{exercise} was not checked.\n{reason}"))
                elif exercise in namespace and (reason := objection(exercise, namespace, cells, settings)):
                    print(verdicts.failed(reason))
                else:
                    print(kernel.check(exercise))
        case ["debug", *names, exercise] if len(names) <= 1:
            name = names[0] if names else _assignment_with(exercise, course)
            if reason := old_code_in(name, [exercise]):
                raise UsageError(reason)
            Kernel(_suite(course, name, [exercise]), namespace, settings).debug(exercise)
        case ["plot", name]:
            if reason := old_code_in(name, course.assignment(name).points):
                print(verdicts.failed(reason))
            show_figures(name, namespace)
        case _:
            raise UsageError(USAGE)


def _about_old_code(names: list[str]) -> str:
    return (
        f"The cell that defines {listed(names)} ended in an error, so the notebook still has the older code.\n"
        "Mend that cell and run it again."
    )


def _suite(course: Course, name: str, exercises: list[str]) -> Suite:
    suite = Suite(course, course.assignment(name), course.settings.seed, public=True)
    unknown = [exercise for exercise in exercises if exercise not in suite.checks]
    if unknown:
        raise UsageError(f"{name} has no exercise {unknown[0]}. It has {', '.join(suite.checks)}.")
    return suite


def _assignment_with(exercise: str, course: Course) -> str:
    having = [each.id for each in course.assignments.values() if exercise in each.points]
    if not having:
        raise UsageError(f"There is no exercise {exercise}. {USAGE}")
    if len(having) > 1:
        raise UsageError(f"Name the assignment too, as in `%rlgrade debug {having[0]} {exercise}`.")
    return having[0]


def _course() -> Course:
    try:
        return nearest_course(Path.cwd())
    except UsageError as error:
        if any((folder / SETTINGS_FILE).exists() for folder in (Path.cwd(), *Path.cwd().parents)):
            raise
        raise UsageError("This notebook is not running inside the handout's folder. Go there with %cd.") from error
