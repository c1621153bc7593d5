"""Runs compiled statements as a module, serving the student's helper modules from memory."""

import marshal
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from rlgrade.sandbox.worker.scratch import ScratchValues

STUDENT_MARK = "__submitted__"
"""A global of each of the student's modules."""


class Step(NamedTuple):
    """One top-level statement."""

    compiled: bytes
    line: int
    binds: tuple[str, ...] = ()
    """The names that it must not overwrite with scratch values."""
    uses: tuple[str, ...] = ()
    """The names for which it is given an earlier scratch value."""
    stops_module: bool = False
    """Whether an error in it fails the import of its helper module."""


class Importer:
    def __init__(
        self, name: str, helpers: dict[str, list[Step]], replacements: dict[str, Callable[..., Any]] | None = None
    ) -> None:
        self._helpers, self._replacements = helpers, replacements or {}
        self._scratch: dict[ModuleType, ScratchValues] = {}
        self.skipped: list[tuple[str, int, str, str]] = []
        """The module, line, error and message of each helper's statement that failed."""
        for earlier in [finder for finder in sys.meta_path if isinstance(finder, Importer)]:
            sys.meta_path.remove(earlier)
            for helper in earlier._helpers:
                sys.modules.pop(helper, None)
        sys.meta_path.insert(0, self)  # first, so that a package that happens to be installed never hides their file
        name = f"{name}_main" if name in helpers else name  # a notebook may import the .py file of the same name
        self.module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up here
        self._prepare(self.module)

    def run(self, step: Step, module: ModuleType | None = None) -> None:
        module = module or self.module
        namespace = vars(module)
        try:
            with self._scratch[module].kept_apart(step.binds, step.uses):
                exec(marshal.loads(step.compiled), namespace)
        finally:
            # After every statement, so that aliases and default arguments see the replacement too.
            namespace.update(self._replacements)

    @property
    def has_set_aside(self) -> bool:
        return any(scratch.values for scratch in self._scratch.values())

    def _prepare(self, module: ModuleType) -> None:
        self._scratch[module] = ScratchValues(vars(module))
        vars(module)[STUDENT_MARK] = True
        vars(module).update(self._replacements, __file__=f"{module.__name__}.py")

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self._helpers)  # relative imports depend on it
        return ModuleSpec(name, self, is_package=is_package) if name in self._helpers else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._prepare(module)
        for step in self._helpers[module.__name__]:
            try:
                self.run(step, module)
            except (Exception, SystemExit) as error:
                if step.stops_module:
                    raise
                self.skipped.append((module.__name__, step.line, type(error).__name__, str(error)[:300]))
