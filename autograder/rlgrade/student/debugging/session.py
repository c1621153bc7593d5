"""Makes the calls under pdb. It stops at a breakpoint or an error, and with neither in sight, at the first line."""

import builtins
import pdb
import sys
import traceback
from bdb import BdbQuit
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any
from unittest import mock

import gymnasium as gym
import numpy as np

from rlgrade.errors import Misuse
from rlgrade.sandbox.worker.calls import Callee
from rlgrade.sandbox.worker.wire import Opaque
from rlgrade.student.debugging.choosing import Rerun, meets_breakpoint
from rlgrade.testing.conversation import Exchange
from rlgrade.testing.showing import show
from rlgrade.text import printable

KEYS = "p NAME prints, n runs a line, s steps into a call, u and d go up and down the calls, c continues, q quits."

IsStudents = Callable[[FrameType], bool]


class _Debugger(pdb.Pdb):
    """Shows the student's frames, and stops in no others."""

    def __init__(self, is_students: IsStudents) -> None:
        super().__init__(nosigint=True)  # Ctrl+C is then an error like any other, in a notebook too
        self._is_students = is_students

    def stop_here(self, frame: FrameType) -> bool:
        return self._is_students(frame) and super().stop_here(frame)

    def user_call(self, frame: FrameType, argument_list: Any) -> None:
        """Goes on to the function's first line."""

    def get_stack(self, f: FrameType | None, t: TracebackType | None) -> tuple[list[tuple[FrameType, int]], int]:
        stack, position = super().get_stack(f, t)
        own = [entry for entry in stack if self._is_students(entry[0])]
        above = sum(self._is_students(frame) for frame, _ in stack[: position + 1])
        return (own, max(above - 1, 0)) if own else (stack, position)


def debug(rerun: Rerun, look_up: Callable[[str], Any], is_students: IsStudents) -> None:
    stops_anyway = meets_breakpoint(rerun.exchanges) or any("raised" in each.reply for each in rerun.exchanges)
    first_line = "at your first line in the last call" if rerun.script else "at your first line"
    where = "at a breakpoint() or an error" if stops_anyway else first_line
    print(f"{printable(rerun.description)}\n\nRunning this call. The debugger stops {where}.\n{KEYS}\n", flush=True)
    debugger = _Debugger(is_students)

    def stop(*args: Any, **kwargs: Any) -> None:
        debugger.set_trace(sys._getframe(1))

    namespace = _Namespace(look_up)

    def run() -> None:
        value = _run_line(rerun.script[-1], namespace) if rerun.script else _call_again(rerun.exchanges, look_up)
        print(f"It returned {show(value)}.")

    try:
        # A notebook's kernel has a hook of its own, which stops only for JupyterLab's visual debugger.
        with mock.patch.object(sys, "breakpointhook", stop), mock.patch.object(pdb, "set_trace", stop):
            try:
                exec("\n".join(rerun.script[:-1]), namespace)
                run() if stops_anyway else debugger.runcall(run)
            finally:
                sys.settrace(None)
    except BdbQuit:
        pass
    except (Exception, Misuse, SystemExit, KeyboardInterrupt) as error:
        _post_mortem(error, is_students)


class _Namespace(dict[str, Any]):
    """For a script: the student's names, and the two imports that every stub has."""

    def __init__(self, look_up: Callable[[str], Any]) -> None:
        super().__init__(np=np, gym=gym)
        self._look_up = look_up

    def __missing__(self, name: str) -> Any:
        return getattr(builtins, name) if hasattr(builtins, name) else self._look_up(name)


def _run_line(line: str, namespace: _Namespace) -> Any:
    exec(f"result = {line}", namespace)  # the line may itself be an assignment
    return namespace["result"]


def _call_again(exchanges: list[Exchange], look_up: Callable[[str], Any]) -> Any:
    callee, value = Callee(look_up), None
    objects: dict[int, Any] = {}  # by the numbers that they had in the check
    callee.objects = objects  # type: ignore[assignment]
    for exchange in exchanges:
        function, args, kwargs = callee.unpack(exchange.call.payload)
        times, earlier = exchange.call.times, exchange.reply.get("value")
        value = function(*args, **kwargs) if times is None else [function(*args, **kwargs) for _ in range(times)]
        if isinstance(earlier, Opaque) and earlier.number is not None:
            objects[earlier.number] = value
    return value


def _post_mortem(error: BaseException, is_students: IsStudents) -> None:
    stack = [entry for entry in traceback.walk_tb(error.__traceback__) if is_students(entry[0])]
    lines = [*traceback.StackSummary.extract(iter(stack)).format(), *traceback.format_exception_only(error)]
    print(printable("".join(["Traceback (most recent call last):\n", *lines]).expandtabs()), end="", flush=True)
    if stack:
        debugger = _Debugger(is_students)
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
