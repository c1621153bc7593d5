"""Runs compiled statements as a module, serving the student's helper modules from memory."""

import marshal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Importer:
    def __init__(
        self, name: str, helpers: dict[str, list[bytes]], replacements: dict[str, Callable[..., Any]] | None = None
    ) -> None:
        self._helpers, self._replacements = helpers, replacements or {}
        for earlier in [finder for finder in sys.meta_path if isinstance(finder, Importer)]:
            sys.meta_path.remove(earlier)
            for helper in earlier._helpers:
                sys.modules.pop(helper, None)
        sys.meta_path.append(self)  # last, so that a file of theirs never hides numpy
        name = f"{name}_main" if name in helpers else name  # a notebook may import the .py file of the same name
        self.module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up here
        self._prepare(self.module)

    def run(self, compiled: bytes, module: ModuleType | None = None) -> None:
        namespace = vars(module or self.module)
        try:
            exec(marshal.loads(compiled), namespace)
        finally:
            # After every statement, so that aliases and default arguments see the replacement too.
            namespace.update(self._replacements)

    def _prepare(self, module: ModuleType) -> None:
        vars(module).update(self._replacements, __file__=f"{module.__name__}.py")

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self._helpers)  # relative imports depend on it
        return ModuleSpec(name, self, is_package=is_package) if name in self._helpers else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._prepare(module)
        for compiled in self._helpers[module.__name__]:
            with suppress(Exception, SystemExit):  # a missing name is reported where an exercise uses it
                self.run(compiled, module)
