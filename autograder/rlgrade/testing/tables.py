"""A reference function as a table of what it gave. Public tests use these, as students have no solution."""

import copy
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any

import numpy as np

from rlgrade.errors import GraderFault
from rlgrade.sandbox.worker import wire
from rlgrade.testing.pasting import Writer

Table = dict[str, bytes]
WorkOut = Callable[[Callable[..., Any]], Any]
"""From the real function to the entry."""
Entries = Callable[[str, str, WorkOut], bytes]
"""From a key, a function's name and the way to work the entry out, to the entry."""


def read_from(table: Mapping[str, bytes]) -> Entries:
    def entry(key: str, name: str, work_out: WorkOut) -> bytes:
        if key not in table:
            raise GraderFault(f"there is no expected result for this call of {name}. Was a public test changed?")
        return table[key]

    return entry


def entry_for(work_out: WorkOut, function: Callable[..., Any]) -> bytes:
    try:
        return wire.encode({"value": work_out(function)})
    except GraderFault:
        raise
    except Exception as error:  # a mistake may crash, and a student's code then crashes in the same way
        return wire.encode({"raised": type(error).__name__, "text": str(error)})


class Tabled:
    def __init__(self, name: str, entries: Entries) -> None:
        self._name, self._entries = name, entries

    def look_up(self, purpose: str, args: Sequence[Any], work_out: WorkOut) -> Any:
        """What `work_out` made of the real function, for these arguments."""
        code = Writer().code([self._name, purpose, list(args)])
        entry = wire.decode(self._entries(sha256(code.encode()).hexdigest()[:12], self._name, work_out))
        if "raised" in entry:
            raise type(entry["raised"], (Exception,), {})(entry["text"])
        return entry["value"]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given = copy.deepcopy((args, kwargs))
        result, afterwards = self.look_up("call", given, lambda function: _call(function, *copy.deepcopy(given)))
        for argument, contents in zip([*args, *kwargs.values()], afterwards, strict=True):
            if contents is not None and isinstance(argument, dict):
                argument.clear()
                argument.update(contents)
            elif contents is not None:
                argument[:] = contents
        return result


def _call(function: Callable[..., Any], args: Any, kwargs: Any) -> list[Any]:
    """The result, and the contents of each argument that was changed."""
    watched = [each if isinstance(each, np.ndarray | list | dict) else None for each in (*args, *kwargs.values())]
    before = [wire.encode(each) for each in watched]
    result = function(*args, **kwargs)
    return [result, [each if wire.encode(each) != old else None for each, old in zip(watched, before, strict=True)]]


def on_reference(function: Callable[..., Any], ours: Any, *args: Any) -> Any:
    """`function(ours, *args)`, as `in_worker` is for the student's code. In a public test it must give plain data."""
    if isinstance(ours, Tabled):
        return ours.look_up(function.__name__, args, lambda real: function(real, *copy.deepcopy(args)))
    return function(ours, *copy.deepcopy(args))
