"""Values as a student reads them."""

from typing import Any

import numpy as np

from rlgrade.sandbox.worker.wire import Opaque
from rlgrade.text import clipped, printable

_MAX_SHOWN = 24
_MAX_DEPTH = 4


class Unshowable:
    """Something of which only the type's name is known."""

    _type_name: str


def show(value: Any, depth: int = 0) -> str:
    """Short and safe, whatever the worker sent."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 10_000 or (value.ndim and not value.size and value.shape != (0,)):
            return f"an array of shape {value.shape}"
        value = value.tolist()
    if isinstance(value, list | tuple | set | dict):
        return _container(value, depth)
    if isinstance(value, float):
        return repr(float(f"{value:.12g}"))
    if isinstance(value, Opaque):
        return f"a {printable(value.type_name)}"
    if isinstance(value, Unshowable):
        return f"a {printable(value._type_name)}"
    return clipped(repr(value), 100)


def _container(container: Any, depth: int) -> str:
    most = _MAX_SHOWN // 2**depth if depth < _MAX_DEPTH else 0
    members = list(container)[:most]
    if isinstance(container, dict):
        brackets = "{}"
        items = [f"{_key(key, depth)}: {show(container[key], depth + 1)}" for key in members]
    else:
        brackets = "[]"
        items = [show(member, depth + 1) for member in members]
    if len(members) < len(container):
        items.append("...")
    return clipped(brackets[0] + ", ".join(items) + brackets[1], 300)


def _key(key: Any, depth: int) -> str:
    shown = show(key, depth + 1)
    return f"({shown[1:-1]})" if isinstance(key, tuple) else shown
