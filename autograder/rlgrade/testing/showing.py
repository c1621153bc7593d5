"""Values and calls as a student reads them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlgrade.sandbox.worker.wire import Opaque
from rlgrade.text import clipped, printable

MAX_ARGUMENT = 2000
_MAX_SHOWN = 24


def show(value: Any, depth: int = 0) -> str:
    """Short and safe, whatever the worker sent."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 10_000 or (value.ndim and not value.size and value.shape != (0,)):
            return f"an array of shape {value.shape}"
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = [show(item, depth + 1) for item in value[: _MAX_SHOWN >> depth]] if depth < 4 else []
        return clipped(f"[{', '.join(items + ['...'] * (len(items) < len(value)))}]", 300)
    if isinstance(value, float):
        return repr(float(f"{value:.12g}"))
    if isinstance(value, Opaque | dict):
        return f"a {printable(value.type_name) if isinstance(value, Opaque) else 'dict'}"
    return clipped(repr(value), 100)


def as_code(value: Any) -> str:
    """An expression that makes one of our own arguments again, exactly."""
    if isinstance(value, np.ndarray):
        if value.size > MAX_ARGUMENT:
            return f"...  # an array of shape {value.shape}, too large to show"
        dtype = "" if value.dtype == np.array(value.tolist()).dtype else f", dtype=np.{value.dtype}"
        return f"np.array({value.tolist()}{dtype})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(as_code, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def call_as_code(function: str, args: Sequence[Any], parameters: Sequence[str]) -> list[str]:
    """Lines to paste. Tables get variables of their own, so that they can be looked at afterwards."""
    if len(parameters) < len(args):
        parameters = [f"argument_{i + 1}" for i in range(len(args))]
    lines: list[str] = []
    passed: list[str] = []
    for name, arg in zip(parameters, args, strict=False):
        code = as_code(arg)
        if len(code) > MAX_ARGUMENT:
            code = f"...  # too long to show; it starts {code[:80]}"
        if name.startswith("argument_") or not isinstance(arg, int | float | np.generic | None):
            lines.append(f"{name} = {code}")
            passed.append(name if all("=" not in earlier for earlier in passed) else f"{name}={name}")
        else:
            passed.append(f"{name}={code}")
    return [*lines, f"{function}({', '.join(passed)})"]
