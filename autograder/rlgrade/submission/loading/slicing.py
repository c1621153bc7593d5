"""Chooses the top-level statements that a set of names seems to depend on, in linear time.

It is a quick guess that leaves experiments out. Before it costs points, the whole module is tried.
"""

import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from rlgrade.submission.loading.statements import Statement

REFLECTION = {"globals", "eval", "exec", "vars", "__name__"}
"""Code that uses these can reach any name without mentioning it."""


class Dependencies:
    def __init__(self, statements: Sequence[Statement], exercises: Collection[str] = ()) -> None:
        """Only a student's module, which comes with `exercises`, is taken to hold scratch code."""
        self.statements = [statement for statement in statements if not statement.is_main_block]
        self._exercises = set(exercises)
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._readers: dict[str, list[Statement]] = defaultdict(list)
        self._changers: dict[str, list[Statement]] = defaultdict(list)
        self._changing_definitions: dict[str, list[Statement]] = defaultdict(list)
        self._find_binders()
        self._reach_an_exercise = self._definitions_using(self._exercises)
        self._find_changers()

    def last_binder(self, name: str) -> Statement | None:
        return self._binders[name][-1] if self._binders.get(name) else None

    def names_reached(self, roots: Iterable[str]) -> set[str]:
        """`roots`, and every global name that their values may be made from or use when called."""
        return self.reach(roots)[0]

    def needed(self, roots: Collection[str]) -> list[Statement]:
        names, chosen = self.reach(roots)
        if names & REFLECTION:
            quiet = [statement for statement in self.statements if not statement.does_work]
            _, chosen = self.reach([*names, *(name for statement in quiet for name in statement.binds)])
        return [statement for statement in self.statements if statement in chosen or statement.is_star_import]

    def reach(self, roots: Iterable[str], across_modules: bool = False) -> tuple[set[str], set[Statement]]:
        """The names that `roots` lead to, and the statements that bind or change them."""
        names: set[str] = set()
        chosen: set[Statement] = set()
        followed: set[str] = set()
        waiting = list(roots)
        while waiting:
            name = waiting.pop()
            if name in names:
                continue
            names.add(name)
            set_up = self._set_up_calling(self._changing_definitions.get(name, []), followed)
            for statement in (*self._binders.get(name, ()), *self._changers.get(name, ()), *set_up):
                if statement not in chosen:
                    chosen.add(statement)
                    waiting += statement.mentions if across_modules else statement.reads
        return names, chosen

    def is_experiment(self, statement: Statement) -> bool:
        return statement.does_work and not statement.calls.isdisjoint(self._reach_an_exercise)

    def _find_binders(self) -> None:
        holds_code = set(dir(builtins)) if self._exercises else set()
        for statement in self.statements:
            for name in statement.reads:
                self._readers[name].append(statement)
            for name in statement.binds:
                if name not in holds_code or statement.may_bind_code(name, self._exercises):
                    self._binders[name].append(statement)
            if self._exercises and (statement.is_definition or statement.is_import):
                holds_code |= statement.binds

    def _find_changers(self) -> None:
        # `np.random.seed(0)`, `plot(train)` and `run(GAMMA)` leave a module, function or number what it was.
        data = {name for name, binders in self._binders.items() if any(binder.may_bind_data for binder in binders)}
        for statement in self.statements:
            changed = statement.rebinds_later | (statement.changes & data)
            if statement.is_assignment and not statement.calls & self._exercises:
                changed |= statement.changes  # such as an attribute set on a function or a class
            changers = self._changing_definitions if statement.is_definition else self._changers
            for name in changed:
                changers[name].append(statement)

    def _definitions_using(self, roots: set[str]) -> set[str]:
        found, waiting = set(roots), list(roots)
        while waiting:
            for reader in self._readers.get(waiting.pop(), ()):
                if reader.is_definition:
                    waiting += reader.binds - found
                    found |= reader.binds
        return found

    def _set_up_calling(self, definitions: list[Statement], followed: set[str]) -> list[Statement]:
        """The statements that may call one of `definitions`. Names in `followed` were dealt with before."""
        found = []
        waiting = [name for definition in definitions for name in definition.binds]
        while waiting:
            name = waiting.pop()
            if name in followed:
                continue
            followed.add(name)
            for reader in self._readers.get(name, ()):
                if reader.is_definition:
                    waiting += reader.binds
                if reader.is_decorated or (reader.does_work and reader.reads.isdisjoint(self._reach_an_exercise)):
                    found.append(reader)
        return found
