"""Loads a student's file into this process, unconfined, with the statements that a worker ran."""

import linecache
import marshal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import CodeType, FrameType, ModuleType

from rlgrade.sandbox.connection import Worker
from rlgrade.sandbox.worker.calls import reseed_other_generators
from rlgrade.sandbox.worker.importer import STUDENT_MARK, Importer, Step
from rlgrade.sandbox.worker.serve import RECURSION_LIMIT
from rlgrade.submission.loading.loader import Loader


def load_here(loader: Loader, worker: Worker, file: Path | None) -> ModuleType:
    """`file` is the main module's, if it is a .py file on disk."""
    submission = loader.program.submission
    main, helpers = loader.steps_run_by(worker)
    names = {module: f"<{module}.py>" for module in helpers}
    names[""] = str(file.resolve()) if file else f"<{Path(submission.file).name}>"
    for module, name in names.items():  # where pdb and tracebacks read their lines
        linecache.cache[name] = (0, None, [f"{line}\n" for line in submission.lines[module]], name)

    reseed_other_generators()
    sys.setrecursionlimit(RECURSION_LIMIT)
    replace(loader.surroundings, skips_breakpoints=False).install()
    renamed = {module: [_in_file(step, names[module]) for step in steps] for module, steps in helpers.items()}
    importer = Importer(submission.assignment, renamed)
    for step in main:
        with suppress(Exception, SystemExit):  # grading goes on past it too, and `check` names it
            importer.run(_in_file(step, names[""]))
    return importer.module


def is_students(frame: FrameType) -> bool:
    return STUDENT_MARK in frame.f_globals


def _in_file(step: Step, name: str) -> Step:
    def renamed(code: CodeType) -> CodeType:
        constants = tuple(renamed(each) if isinstance(each, CodeType) else each for each in code.co_consts)
        return code.replace(co_filename=name, co_consts=constants)

    return step._replace(compiled=marshal.dumps(renamed(marshal.loads(step.compiled))))
