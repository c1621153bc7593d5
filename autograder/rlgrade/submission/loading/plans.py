"""The ways to load a program, from the quickest to the most faithful."""

from dataclasses import dataclass
from enum import Enum, auto

from rlgrade.sandbox.worker.importer import Step
from rlgrade.submission.loading.statements import Statement


class Mode(Enum):
    SLICED = auto()
    """Only what the exercises seem to need."""
    WHOLE = auto()
    """Every statement, though scratch code still cannot overwrite a function, module or builtin."""
    PLAIN = auto()
    """Every statement, with just the effect that it has when Python imports the file."""


@dataclass(frozen=True)
class Plan:
    mode: Mode
    main: list[Statement]
    helpers: dict[str, list[Statement]]

    @property
    def statements(self) -> list[Statement]:
        return [*self.main, *(statement for helper in self.helpers.values() for statement in helper)]

    def step(self, statement: Statement) -> Step:
        if self.mode is Mode.PLAIN:
            return Step(statement.compiled_as_written, statement.line, stops_module=True)
        if statement.is_definition or statement.is_import:
            return Step(statement.compiled, statement.line)
        return Step(statement.compiled, statement.line, tuple(statement.binds), tuple(statement.reads_as_data))
