"""Undoes what earlier objects left in their class, its default arguments or its module.

Otherwise a dict in a class body would spoil every check but the first, in ways that no pasted call shows. One check is
about such sharing, and the others see whether the rest is right.
"""

import copy
import inspect
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from rlgrade.sandbox.worker.importer import STUDENT_MARK

LARGEST = 1000
"""A container that starts with more items than this is data, not state."""
_COUNTERS = (int, float)


def clear_leftovers(kind: Any) -> None:
    """Puts all that this class can reach back as it was at the first call."""
    for restore in _restorers(kind):
        restore()


@cache
def _restorers(kind: Any) -> list[Callable[[], Any]]:
    restorers: list[Callable[[], Any]] = []
    seen, waiting = set(), [kind]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, dict | list | set | deque) and len(value) <= LARGEST:
            restorers.append(partial(_refill, value, copy.copy(value)))
            waiting += value.values() if isinstance(value, dict) else value
        elif inspect.isfunction(value) and _is_students(value):
            waiting += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            for name, used in _globals_of(value):
                waiting.append(used)
                if isinstance(used, _COUNTERS):
                    restorers.append(partial(value.__globals__.__setitem__, name, used))
        elif inspect.isclass(value) and _is_students(value):
            members = {name: member for name, member in vars(value).items() if not _is_pythons(name, member)}
            waiting += [*value.__bases__, *members.values()]
            restorers += [partial(setattr, value, *item) for item in members.items() if isinstance(item[1], _COUNTERS)]
        elif _is_students(type(value)) and hasattr(value, "__dict__"):
            waiting += [type(value), vars(value)]
    return restorers


def _is_students(code: Any) -> bool:
    """A module that is not loaded is that of a declared mistake, which came as a pickle."""
    module = sys.modules.get(code.__module__)
    return module is None or STUDENT_MARK in vars(module)


def _is_pythons(name: str, member: Any) -> bool:
    return name.startswith("__") and not inspect.isfunction(member)


def _globals_of(function: Any) -> Iterator[tuple[str, Any]]:
    return ((name, function.__globals__[name]) for name in function.__code__.co_names if name in function.__globals__)


def _refill(container: Any, contents: Any) -> None:
    container.clear()
    (container.update if isinstance(container, dict | set) else container.extend)(contents)
