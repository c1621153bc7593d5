"""Stops code that makes no progress, such as a sweep that never converges."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 45.0
"""For an experiment, between two reports of progress. It leaves room for plain loops on a slow laptop."""
GRACE_SECONDS = 15.0
"""How much longer a worker gets before it is killed."""


def stalled_reason(seconds: float) -> str:
    return f"your code was stopped after {seconds:g} seconds without progress. Does its loop end?"


class Stalled(BaseException):
    """Not an Exception, so that a student's `except Exception` cannot hide it."""


@contextmanager
def watchdog(seconds: float, clock: Callable[[], float] = time.monotonic) -> Iterator[Callable[[], None]]:
    """Raises Stalled in the block when `seconds` pass without a call of the function that it yields."""
    watched, finished, last_progress = threading.get_ident(), threading.Event(), clock()

    def note_progress() -> None:
        nonlocal last_progress
        last_progress = clock()

    def watch() -> None:
        while not finished.wait(seconds / 10):
            if clock() - last_progress > seconds:
                note_progress()
                # Unlike an alarm signal, this also works on Windows and outside the main thread.
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(watched), ctypes.py_object(Stalled))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield note_progress
    finally:
        finished.set()
