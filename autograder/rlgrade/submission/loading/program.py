"""A submission, reduced to the statements that its exercises need."""

import ast
import sys
from collections.abc import Collection
from functools import cached_property

from rlgrade.sandbox.worker.frames import MAIN_FILE, helper_file
from rlgrade.submission.loading.slicing import Dependencies
from rlgrade.submission.loading.statements import IMPORTS, Statement, split
from rlgrade.submission.record import Submission


class Program:
    def __init__(self, submission: Submission, exercises: Collection[str]) -> None:
        self.submission, self.exercises = submission, exercises
        self._all = list(split(submission.source, MAIN_FILE))
        self._helpers = {name: list(split(source, helper_file(name))) for name, source in submission.helpers.items()}
        self._dependencies = Dependencies(self._all, exercises)
        # A helper module may import from the main one.
        imported_back = _mentioned([statement for helper in self._helpers.values() for statement in helper])
        self.statements = self._dependencies.needed({*exercises, *imported_back})

    @cached_property
    def helpers(self) -> dict[str, list[bytes]]:
        """The compiled statements of the student's own modules."""
        compiled = {}
        for name, statements in self._helpers.items():
            others = [self.statements, *(helper for helper in self._helpers.values() if helper is not statements)]
            roots = {*self.exercises, *_mentioned([statement for other in others for statement in other])}
            needed = Dependencies(statements, self.exercises).needed(roots)
            compiled[name] = [statement.compiled for statement in needed]
        return compiled

    @property
    def skipped(self) -> list[Statement]:
        """The statements left out that a student would expect to have run."""
        needed = set(self.statements)
        left_out = [statement for statement in self._dependencies.statements if statement not in needed]
        return [statement for statement in left_out if statement.does_work or _is_foreign_import(statement)]

    @cached_property
    def unwritten(self) -> set[str]:
        has_star = any(statement.is_star_import for statement in self.statements)
        binders = {name: self._dependencies.last_binder(name) for name in self.exercises}
        return {name for name, binder in binders.items() if (binder.is_stub if binder else not has_star)}

    def definition(self, name: str) -> ast.FunctionDef | None:
        binder = self._dependencies.last_binder(name)
        return binder.node if binder and isinstance(binder.node, ast.FunctionDef) else None

    def parameters(self, name: str) -> list[str]:
        definition = self.definition(name)
        return [arg.arg for arg in definition.args.args] if definition and not definition.args.posonlyargs else []

    def exercises_used(self, name: str) -> set[str]:
        return self._everywhere.names_reached([name]) & set(self.exercises) - {name}

    @cached_property
    def _everywhere(self) -> Dependencies:
        in_helpers = [statement for helper in self._helpers.values() for statement in helper]
        return Dependencies(in_helpers + self._all, self.exercises) if in_helpers else self._dependencies


def _mentioned(statements: list[Statement]) -> set[str]:
    names = set()
    for statement in statements:
        names |= statement.reads
        names |= {node.attr for node in statement.nodes if isinstance(node, ast.Attribute)}
        names |= {node.name for node in statement.nodes if isinstance(node, ast.alias)}
    return names


def _is_foreign_import(statement: Statement) -> bool:
    node = statement.node
    if not isinstance(node, IMPORTS):
        return False
    modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
    return any(name.partition(".")[0] not in {*sys.stdlib_module_names, "numpy", "gymnasium"} for name in modules)
