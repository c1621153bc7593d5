"""Tries an exercise again before it loses points for how it was loaded, or for a budget that it nearly met."""

import ast
from collections.abc import Iterator
from functools import cached_property

from rlgrade.grading.attempt import Attempt
from rlgrade.grading.suite import Suite
from rlgrade.sandbox.connection import Incident
from rlgrade.sandbox.worker.origins import written_names
from rlgrade.submission.loading.loader import Loader
from rlgrade.submission.loading.plans import Mode

LONGER = 1.25
"""A second try gets more time, or chance would decide again."""
SHORTER = 0.25
"""Of the budget, to see whether a loop is still endless once the whole module has run."""


class Tries:
    def __init__(self, suite: Suite, loader: Loader, cpu_seconds: float) -> None:
        self._suite, self._loader, self._program, self._seconds = suite, loader, loader.program, cpu_seconds
        self.ran_everything = False
        """Whether a result that counts came from the whole module."""
        self.incidents: dict[tuple[str, bool], list[Incident]] = {}
        """By exercise, and whether it was helped with reference code."""

    def best(self, name: str, replacements: dict[str, bytes] | None = None) -> Attempt:
        """The attempt that counts. The workers of the others are closed."""
        best = self._attempt(name, replacements, Mode.SLICED, self._seconds)
        if best.failed:
            is_endless = any(each.is_overrun and not each.is_close for each in best.worker.incidents)
            seconds = self._seconds * SHORTER if is_endless else self._seconds
            for mode in self._fuller_modes(name):
                other = self._attempt(name, replacements, mode, seconds)
                # A function that the slice lacks altogether is better judged with the whole module.
                lacking = name in self._program.unwritten and mode is Mode.WHOLE
                if other.share > best.share or (lacking and other.share == best.share):
                    best, other, self.ran_everything = other, best, True
                other.worker.close()
                if not best.failed:
                    break
        self.incidents[name, bool(replacements)] = list(best.worker.incidents)
        return best

    @cached_property
    def unwritten(self) -> set[str]:
        """The exercises that are missing or still stubs, even once the whole module has run."""
        program = self._program
        stubs, doubtful = {}, False
        for name in program.exercises:
            definition = program.function_or_class(name)
            if name in program.unwritten or not program.binds(name):
                stubs[name] = _lines_of(definition)
                is_decorated = bool(definition and definition.decorator_list)
                doubtful = doubtful or is_decorated or program.has_star_import or program.may_lack_set_up(name)
        if not doubtful:
            return set(stubs)
        worker = self._loader.load(mode=Mode.WHOLE)
        written = worker.request("apply", written_names, (stubs,)).get("value")
        worker.close()
        return {name for name in stubs if name not in written} if isinstance(written, list) else program.unwritten

    def _fuller_modes(self, name: str) -> Iterator[Mode]:
        if self._program.may_lack_set_up(name):
            yield Mode.WHOLE
        if self._loader.differs_from_python or self._program.uses_reflection(name):
            yield Mode.PLAIN

    def _attempt(self, name: str, replacements: dict[str, bytes] | None, mode: Mode, seconds: float) -> Attempt:
        attempt = self._run(name, replacements, mode, seconds)
        if attempt.failed and any(incident.is_close for incident in attempt.worker.incidents):
            second = self._run(name, replacements, mode, self._seconds * LONGER)
            if second.share > attempt.share:
                return second
            second.worker.close()
        return attempt

    def _run(self, name: str, replacements: dict[str, bytes] | None, mode: Mode, seconds: float) -> Attempt:
        worker = self._loader.load(replacements, mode)
        return Attempt(self._suite, self._program, name, worker, seconds).run()


def _lines_of(definition: ast.FunctionDef | ast.ClassDef | None) -> range:
    if definition is None:
        return range(0)
    first = min(node.lineno for node in (definition, *definition.decorator_list))
    return range(first, (definition.end_lineno or first) + 1)
