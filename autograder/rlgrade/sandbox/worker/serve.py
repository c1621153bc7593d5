"""A worker's life: answer requests until the grader hangs up."""

import io
import os
import pickle
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import IO, Any, NoReturn

import numpy as np

from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.breakpoints import BREAKPOINTS
from rlgrade.sandbox.worker.calls import Callee, describe, reseed_other_generators
from rlgrade.sandbox.worker.frames import student_frames
from rlgrade.sandbox.worker.importer import Importer, Step
from rlgrade.sandbox.worker.preloading import preload
from rlgrade.sandbox.worker.printed import Printed
from rlgrade.sandbox.worker.probe import find_breaches
from rlgrade.sandbox.worker.signals import tell_own_signals_apart
from rlgrade.sandbox.worker.surroundings import Surroundings

RECURSION_LIMIT = 5000
"""A recursive return over a long episode is right."""


class Session:
    """Each public method is a request."""

    probe = staticmethod(find_breaches)

    def begin(
        self, name: str, helpers: dict[str, list[Step]], replacements: dict[str, bytes], surroundings: Surroundings
    ) -> dict[str, Any]:
        reseed_other_generators()  # even code that draws from the wrong one gets the same feedback every time
        functions = {exercise: _replacement(pickle.loads(code)) for exercise, code in replacements.items()}
        self._importer = Importer(name, helpers, functions)
        self._callee = Callee(self._look_up)
        surroundings.install()
        return {}

    def run(self, step: Step) -> dict[str, Any]:
        importer = self._importer
        try:
            importer.run(step)
            outcome = {}
        except BaseException as error:
            outcome = describe(error)
        skipped, importer.skipped = importer.skipped, []
        return outcome | {"skipped": skipped, "set_aside": importer.has_set_aside}

    def apply(self, function: Callable[..., Any], args: tuple[Any, ...]) -> dict[str, Any]:
        """Runs one of the engine's own functions on the student's module."""
        return {"value": function(self._importer.module, *args)}

    def call(self, payload: bytes, times: int | None) -> dict[str, Any]:
        return self._callee.answer(payload, times)

    def _look_up(self, name: str) -> Any:
        if name not in vars(self._importer.module):
            raise NameError(f"{name} is not defined")
        return getattr(self._importer.module, name)


def _replacement(reference: Callable[..., Any]) -> Callable[..., Any]:
    if isinstance(reference, type):
        return reference

    def replacement(*args: Any, **kwargs: Any) -> Any:
        result = reference(*args, **kwargs)
        if result is not None:
            return result
        # A student's in-place update may return its tables, and their loop may rely on that.
        tables = [arg for arg in (*args, *kwargs.values()) if isinstance(arg, np.ndarray)]
        return tables[0] if len(tables) == 1 else tuple(tables)

    return replacement


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    session, printed = Session(), Printed()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), printed, printed
    sys.setrecursionlimit(RECURSION_LIMIT)
    warnings.simplefilter("ignore")
    tell_own_signals_apart()

    def reply(message: dict[str, Any]) -> None:
        extras = {"cpu": time.process_time(), "printed": printed.count, "output": printed.excerpt()}
        extras["breakpoint"] = BREAKPOINTS.were_met
        try:
            payload = wire.encode(message | extras)
        except Exception:
            payload = wire.encode({"unsendable": True} | extras)
        wire.send(replies, payload)

    def report_place(_signal: int, frame: FrameType | None) -> None:
        reply({"lines": student_frames(reversed(list(traceback.walk_stack(frame))))})
        os._exit(0)

    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, report_place)
    try:
        reply({"pid": os.getpid()})
        while True:
            request, *arguments = pickle.loads(wire.receive(requests))
            printed.clear()
            BREAKPOINTS.were_met = False
            try:
                message = getattr(session, request)(*arguments)
            except BaseException as error:
                message = describe(error)
            reply(message)
    finally:
        os._exit(0)


def serve_standard_streams(packages: list[str]) -> NoReturn:
    """For systems without a safe fork, where each worker is a new process."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(Path.cwd())))
    preload(packages)
    serve(requests, replies)
