"""Makes one call and describes what happened. The grader calls reference functions the same way."""

import marshal
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from rlgrade import props
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.frames import student_lines


@dataclass(frozen=True)
class Live:
    """An argument that is not plain data, such as an environment, as the expression that makes it.

    The expression may use the names in `rlgrade.props`. It is also what the student sees in the failing call.
    """

    source: str

    def build(self) -> Any:
        return eval(_compiled(self.source), vars(props))

    def __repr__(self) -> str:
        return self.source


@lru_cache(maxsize=4096)
def _compiled(source: str) -> CodeType:
    return compile(source, "<argument>", "eval")


def make_call(function: Callable[..., Any], args: Sequence[Any], driver: bytes | None) -> dict[str, Any]:
    """Calls `function(*args)`, or `driver(function, *args)` for the marshalled code of a driver."""
    args = [arg.build() if type(arg) is Live else arg for arg in args]
    before = [_snapshot(arg) for arg in args]
    try:
        value = FunctionType(marshal.loads(driver), vars(props))(function, *args) if driver else function(*args)
        changed = {i: arg for i, arg in enumerate(args) if before[i] is not None and before[i] != _snapshot(arg)}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return describe(error)
    logs = {i: arg.log for i, arg in enumerate(args) if isinstance(arg, props.Recorder | props.Spy)}
    return {"value": value, "changed": changed, "logs": logs}


def _snapshot(arg: Any) -> object:
    if type(arg) is np.ndarray:
        return arg.shape, arg.tobytes()
    return wire.encode(arg) if type(arg) is list else None


def describe(error: BaseException) -> dict[str, Any]:
    return {
        "raised": "MemoryError" if isinstance(error, MemoryError) else type(error).__name__,
        "text": str(error)[:1000],
        "lines": student_lines(traceback.walk_tb(error.__traceback__))[-20:],
        "symptom": error.symptom if isinstance(error, props.Misuse) else None,
    }
