"""Keeps scratch code such as `sum = 0` from costing a function, module or builtin that an exercise uses."""

import builtins
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


class ScratchValues:
    """What one module's top-level code wrote over such names. Only later top-level code sees these values."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self.values: dict[str, Any] = {}

    @contextmanager
    def kept_apart(self, binds: Iterable[str], uses: Iterable[str]) -> Iterator[None]:
        """For one statement, which may assign to the names in `binds`, and reads those in `uses` as data."""
        namespace = self._namespace
        lent = {name: self.values[name] for name in uses if name in self.values}
        before = {name: namespace.get(name, getattr(builtins, name, None)) for name in (*binds, *lent)}
        namespace.update(lent)
        try:
            yield
        finally:
            for name, old in before.items():
                new = namespace.get(name, getattr(builtins, name, None))
                if _is_code(old) and not _is_code(new):
                    self.values[name], namespace[name] = new, old
                elif new is not old:
                    self.values.pop(name, None)


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)
