"""The suspects for each exercise, and the mistaken references that they stand for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from rlgrade.course.solution import Solution
from rlgrade.grading.diagnosis.catalogue import Catalogue
from rlgrade.grading.diagnosis.general import general_suspects
from rlgrade.grading.diagnosis.suspect import Suspect, Theory
from rlgrade.grading.expected import Expected, tabled_solution
from rlgrade.rl import symptoms as rl_symptoms
from rlgrade.testing import symptoms

SYMPTOMS = symptoms.SYMPTOMS | rl_symptoms.SYMPTOMS


class Lineup(ABC):
    may_ignore: list[str]
    """The parameters that correct code need not use."""

    def __init__(self) -> None:
        self.suspects = cache(self._find_suspects)

    @abstractmethod
    def _find_suspects(self, exercise: str) -> list[Suspect]:
        """The declared mistakes, its own before those of the exercises that it may have inlined, then the general."""

    @abstractmethod
    def can_combine(self, one: Suspect, other: Suspect) -> bool: ...

    @abstractmethod
    def mistaken(self, exercise: str, theory: Theory) -> AbstractContextManager[Solution]: ...

    def for_symptom(self, exercise: str, symptom: str | None) -> Suspect | None:
        """Under the course's own name for this symptom in this exercise, or else the general one."""
        for suspect in self.suspects(exercise):
            if symptom and suspect.symptom == symptom:
                return suspect
        return _general_symptom(symptom) if symptom in SYMPTOMS else None


@cache
def _general_symptom(symptom: str) -> Suspect:
    return Suspect(symptom, *SYMPTOMS[symptom], symptom=symptom)


class LiveLineup(Lineup):
    def __init__(self, catalogue: Catalogue, original: Solution) -> None:
        super().__init__()
        self.catalogue, self._original = catalogue, original
        self.may_ignore = catalogue.may_ignore

    def _find_suspects(self, exercise: str) -> list[Suspect]:
        suspects = []
        for variant in dict.fromkeys(
            self.catalogue.variants(exercise, directly=True) + self.catalogue.variants(exercise)
        ):
            mistake = variant.mistake
            if not mistake.alike:
                change = None if mistake.symptom else variant
                suspects.append(
                    Suspect(mistake.id, mistake.kind, mistake.message, change=change, symptom=mistake.symptom)
                )
        return suspects + list(general_suspects(self._original[exercise], self.may_ignore))

    def can_combine(self, one: Suspect, other: Suspect) -> bool:
        return not (one.change and other.change and one.change.part is other.change.part)

    @contextmanager
    def mistaken(self, exercise: str, theory: Theory) -> Iterator[Solution]:
        with self.catalogue.making(suspect.change for suspect in theory if suspect.change) as changed:
            function = changed[exercise]
            for suspect in theory:
                function = suspect.distort(function) if suspect.distort else function
            yield changed.over({exercise: function}, self._original)


class TabledLineup(Lineup):
    """A student's folder has no reference to change, only the results of each mistake by itself."""

    def __init__(self, expected: Expected) -> None:
        super().__init__()
        self._expected, self.may_ignore = expected, []

    def _find_suspects(self, exercise: str) -> list[Suspect]:
        return [
            Suspect(each.id, each.kind, each.message, each.is_general, each.table or None, symptom=each.symptom)
            for each in self._expected.mistakes(exercise)
        ]

    def can_combine(self, one: Suspect, other: Suspect) -> bool:
        """They combine if they change different results."""
        return not (one.change and other.change and one.change.keys() & other.change.keys())

    def mistaken(self, exercise: str, theory: Theory) -> AbstractContextManager[Solution]:
        table = {key: entry for suspect in theory for key, entry in (suspect.change or {}).items()}
        return nullcontext(tabled_solution(self._expected, table))
