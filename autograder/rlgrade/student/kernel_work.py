"""The functions that are defined right now in a notebook's kernel, read as a submission."""

import ast
import inspect
import linecache
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

from rlgrade.course.importing import PREFIX
from rlgrade.submission.record import Submission

_CELL = "cell "


@dataclass(frozen=True)
class KernelWork(Submission):
    """Each cell counts as a module, and enters `lines` when one of its frames is met."""

    namespace: Mapping[str, Any] = field(default_factory=dict)

    def place(self, line: int, module: str = "") -> str:
        return f"line {line} of its cell" if module.startswith(_CELL) else super().place(line, module)

    def names_used(self, name: str) -> set[str]:
        """It, and every name that its definition mentions, directly or through other definitions."""
        mentions = {
            definition.name: {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
            for definition in ast.parse(self.source).body
            if isinstance(definition, ast.FunctionDef | ast.ClassDef)
        }
        used, pending = set(), {name}
        while pending:
            current = pending.pop()
            used.add(current)
            pending |= mentions.get(current, set()) - used
        return used

    def is_students(self, frame: FrameType) -> bool:
        if frame.f_globals is self.namespace:
            return True
        file = Path(frame.f_code.co_filename)
        is_library = file.is_relative_to(sys.prefix) or "site-packages" in file.parts
        is_ours = str(frame.f_globals.get("__name__")).startswith(("rlgrade.", PREFIX))  # such as a test's lambda
        return not is_library and not is_ours and file.is_relative_to(Path.cwd())

    def module_of(self, frame: FrameType) -> str | None:
        if not self.is_students(frame):
            return None
        file = frame.f_code.co_filename
        module = _CELL + file if frame.f_globals is self.namespace else str(frame.f_globals.get("__name__"))
        if module not in self.lines:
            self.lines[module] = "".join(linecache.getlines(file)).split("\n")
        return module


def kernel_work(assignment: str, namespace: Mapping[str, Any]) -> KernelWork:
    definitions = [text for name, value in list(namespace.items()) for text in _definition(name, value, namespace)]
    return KernelWork("", assignment, source="\n".join(definitions), namespace=namespace)


def _definition(name: str, value: Any, namespace: Mapping[str, Any]) -> Iterator[str]:
    """Not inspect.getsource, which cannot find a class in a cell."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = [inspect.unwrap(member) for member in members if isinstance(member, FunctionType)]
    code = next((each.__code__ for each in functions if getattr(each, "__globals__", None) is namespace), None)
    if code is None:
        return
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        for node in ast.parse("".join(linecache.getlines(code.co_filename))).body:
            is_named = isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name
            if is_named and code.co_firstlineno <= (node.end_lineno or 0):
                yield ast.unparse(node)
                return
