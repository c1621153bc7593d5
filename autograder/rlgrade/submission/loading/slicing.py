"""Chooses the top-level statements that a set of names depends on."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from rlgrade.submission.loading.statements import IMPORTS, Statement

REFLECTION = {"globals", "eval", "exec", "vars", "__name__"}
"""Code that uses these can reach any name without mentioning it."""


class Dependencies:
    def __init__(self, statements: Sequence[Statement], exercises: Collection[str] = ()) -> None:
        self.statements = [statement for statement in statements if not statement.is_main_block]
        self._exercises = set(exercises)
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds:
                if not self._overwrites_exercise(statement, name):
                    self._binders[name].append(statement)
        self._changers: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in self._changed_by(statement):
                self._changers[name].append(statement)

    def last_binder(self, name: str) -> Statement | None:
        return self._binders[name][-1] if self._binders.get(name) else None

    def names_reached(self, roots: Iterable[str]) -> set[str]:
        """`roots`, and every global name that their values may be made from or use when called."""
        reached, waiting = set(), list(roots)
        while waiting:
            name = waiting.pop()
            if name not in reached:
                reached.add(name)
                for statement in self._shaping(name):
                    waiting += statement.reads
        return reached

    def needed(self, roots: Collection[str]) -> list[Statement]:
        names = self.names_reached(roots)
        if names & REFLECTION:
            quiet = [statement for statement in self.statements if not statement.does_work]
            names = self.names_reached([*names, *(name for statement in quiet for name in statement.binds)])
        chosen = {statement for name in names for statement in self._shaping(name)}
        return [statement for statement in self.statements if statement in chosen or statement.is_star_import]

    def _shaping(self, name: str) -> list[Statement]:
        return [*self._binders.get(name, ()), *self._changers.get(name, ())]

    def _overwrites_exercise(self, statement: Statement, name: str) -> bool:
        """As in `rollout = rollout(env, act, 10)`: an experiment, which must not cost the definition."""
        return name in self._exercises and name in self._binders and statement.does_work and name in statement.calls

    def _changed_by(self, statement: Statement) -> set[str]:
        """The globals that running `statement` may change, itself or through the functions that it calls."""
        changed: set[str] = set()
        running = [] if statement.is_definition else [statement]
        if statement.does_work or getattr(statement.node, "decorator_list", None):
            called = self._definitions_reached(statement)
            if statement.is_definition or not any(definition.binds & self._exercises for definition in called):
                running += called  # set-up code; what calls an exercise is an experiment
        for code in running:
            changed |= code.rebinds_later | {name for name in code.changes if self._is_mutable_data(name)}
        if isinstance(statement.node, ast.Assign) and not statement.calls & self._exercises:
            changed |= statement.changes  # such as an attribute set on a function or a class
        return changed

    def _definitions_reached(self, statement: Statement) -> list[Statement]:
        reached, waiting = [], list(statement.reads)
        while waiting:
            for binder in self._binders.get(waiting.pop(), ()):
                if binder.is_definition and binder not in reached:
                    reached.append(binder)
                    waiting += binder.reads
        return reached

    def _is_mutable_data(self, name: str) -> bool:
        """`np.random.seed(0)`, `plot(train)` and `run(GAMMA)` leave a module, function or number what it was."""
        return any(
            not (binder.is_definition or isinstance(binder.node, IMPORTS) or binder.assigns_constant)
            for binder in self._binders.get(name, ())
        )
