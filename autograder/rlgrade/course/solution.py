"""A reference solution, loaded in the trusted process, and variations of it."""

import ast
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

from rlgrade.submission.loading.slicing import Dependencies
from rlgrade.submission.loading.statements import split

MAX_LOOP_PASSES = 30_000


class Solution:
    """Its functions are attributes, as in a module: `solution.f(...)`, or `solution["f"](...)`."""

    def __init__(self, source: str, namespace: dict[str, Any], original: "Solution | None" = None) -> None:
        self.source, self._namespace = source, namespace
        self.original = original or self
        """The real reference, for making inputs: in diagnosis, `solution` is a mistaken one."""

    @classmethod
    def load(cls, path: Path) -> "Solution":
        source, namespace = path.read_text(encoding="utf-8-sig"), {"__name__": path.stem}
        exec(compile(source, path, "exec"), namespace)
        return cls(source, namespace)

    def __getitem__(self, name: str) -> Any:
        return self._namespace[name]

    def __getattr__(self, name: str) -> Any:
        if name not in self._namespace:
            raise AttributeError(f"the solution has no {name}")
        return self._namespace[name]

    def replacing(self, **functions: Callable[..., Any]) -> "Solution":
        """A copy in which these functions stand in for their namesakes, for the other functions too."""
        namespace = dict(self._namespace)
        for name, value in self._namespace.items():
            if isinstance(value, FunctionType) and value.__globals__ is self._namespace:
                namespace[name] = FunctionType(value.__code__, namespace, name, value.__defaults__, value.__closure__)
                namespace[name].__kwdefaults__ = value.__kwdefaults__
        namespace.update(functions)
        return Solution(self.source, namespace, self.original)

    def redefining(self, definitions: str) -> "Solution":
        """A copy with some functions defined anew. Its `while` loops give up, as a mistake may not converge."""
        copy = self._bounded.replacing()
        exec(compile(_BoundLoops().visit(ast.parse(definitions)), "<mistake>", "exec"), copy._namespace)
        return copy

    @cached_property
    def _bounded(self) -> "Solution":
        namespace = {"__name__": self._namespace["__name__"], "_passes": _passes}
        exec(compile(_BoundLoops().visit(ast.parse(self.source)), "<solution>", "exec"), namespace)
        return Solution(self.source, namespace, self.original)

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(list(split(self.source, "<solution>")))


def _passes() -> Iterator[int]:
    yield from range(MAX_LOOP_PASSES)
    raise TimeoutError("the loop does not end")


class _BoundLoops(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> ast.AST:
        self.generic_visit(loop)
        bounded = ast.parse(f"for _pass in _passes():\n if not ({ast.unparse(loop.test)}): break").body[0]
        assert isinstance(bounded, ast.For)
        bounded.body += loop.body
        return bounded
