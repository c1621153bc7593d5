"""Looks for the mistakes that together account for everything a function did.

It starts from none. It takes the cheapest cases that are not yet accounted for, and adds a mistake that accounts for
one of them and spoils no other. If no single one does, it tries pairs.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from rlgrade.grading.diagnosis.retrial import Fit, Retrials, cost_of
from rlgrade.grading.diagnosis.suspect import CLOSER_LOOK, Suspect, Theory
from rlgrade.grading.diagnosis.suspects import Lineup
from rlgrade.grading.trial import Trial
from rlgrade.testing.failure import Runaway

MOST_MISTAKES = 4
MOST_WORK = 9000
"""About a second."""
CHEAP = 12
PROBES_PER_CHECK = 2
GUARDS = 25


@dataclass
class Search:
    retrials: Retrials
    lineup: Lineup
    exercise: str
    trials: list[Trial]
    """In the order of their checks."""
    suspects: list[Suspect]

    def __post_init__(self) -> None:
        self._cheapest_first = sorted(self.trials, key=lambda trial: int(cost_of(trial) // 4))
        self._visited: set[frozenset[Suspect]] = set()
        self.partial: list[Theory] = []
        """The theories met on the way, which account for some failures and not for all."""

    def explain(self) -> Theory | None:
        theory = self._extend((), with_pairs=False)
        if theory is None:
            self._visited.clear()
            theory = self._extend((), with_pairs=True)
        return None if theory is None else self._without_needless(theory)

    def misfits(self, theory: Theory) -> Iterator[Trial]:
        return (trial for trial in self._cheapest_first if self.retrials.fit(theory, trial) is Fit.CONTRADICTED)

    def is_complete(self, theory: Theory) -> bool:
        return next(self.misfits(theory), None) is None

    def with_rivals(self, theory: Theory, member: Suspect) -> list[Suspect]:
        """It and the other declared mistakes that do as well in its place, less any that a closer look rules out."""
        rest = without(theory, member)
        probe = next(self.misfits(rest))
        others = [each for each in self._addable(rest) if not each.is_general and each.id != member.id]
        fitting = [
            each for each in others if self._accounts_for(rest, (each,), probe) and self.is_complete((*rest, each))
        ]
        if not fitting:
            return [member]
        candidates = [member, *fitting]
        standing = [each for each in candidates if self.is_complete((*rest, each, CLOSER_LOOK))]
        return list({each.id: each for each in standing or candidates}.values())

    def _extend(self, theory: Theory, with_pairs: bool) -> Theory | None:
        if self.is_complete(theory):
            return theory
        if len(theory) >= MOST_MISTAKES or frozenset(theory) in self._visited:
            return None
        self._visited.add(frozenset(theory))
        self.partial.append(theory)
        for larger in self._steps_from(theory, with_pairs):
            found = self._extend(larger, with_pairs)
            if found is not None:
                return found
        return None

    def _steps_from(self, theory: Theory, with_pairs: bool) -> Iterator[Theory]:
        """Larger theories, the most promising first."""
        singles = [(suspect,) for suspect in self._addable(theory)]
        for probe in self._probes(theory):
            yield from self._best_first(theory, singles, probe)
            excuse = self._excuse_for(theory, probe)
            if excuse:
                yield (*theory, excuse)
        for trial in self.misfits(theory) if any(isinstance(each.failure, Runaway) for each in self.trials) else ():
            excuse = self._excuse_for(theory, trial)
            if excuse and isinstance(trial.failure, Runaway):
                yield (*theory, excuse)
        first = self._first_probe(theory)
        if with_pairs and first:
            declared = [each for (each,) in singles if not each.is_general or not each.alters_reference]
            pairs = [pair for pair in itertools.combinations(declared, 2) if self._can_combine(*pair)]
            yield from (theory + pair for pair in pairs if self._accounts_for(theory, pair, first, is_optional=True))

    def _best_first(self, theory: Theory, additions: list[tuple[Suspect]], probe: Trial) -> Iterator[Theory]:
        """One that completes the theory comes before any that would need more."""
        promising = []
        for addition in additions:
            if self._accounts_for(theory, addition, probe, is_optional=True):
                if self.is_complete(theory + addition):
                    yield theory + addition
                promising.append(theory + addition)
        yield from sorted(promising, key=lambda larger: sum(1 for _ in self._cheap_misfits(larger)))

    def _accounts_for(self, theory: Theory, addition: Theory, probe: Trial, is_optional: bool = False) -> bool:
        if is_optional and self.retrials.work > MOST_WORK:
            return False
        larger, fit = theory + addition, self.retrials.fit
        guards = (trial for trial in self._cheap() if fit(theory, trial) is Fit.EXPLAINED)
        if cost_of(probe) > CHEAP and any(
            fit(larger, each) is Fit.CONTRADICTED for each in itertools.islice(guards, 6)
        ):
            return False
        if fit(larger, probe) not in (Fit.EXPLAINED, Fit.EXCUSED):
            return False
        return not any(fit(larger, each) is Fit.CONTRADICTED for each in itertools.islice(guards, GUARDS))

    def _cheap(self) -> Iterator[Trial]:
        """The later examples of a check are the larger, and tell more mistakes apart."""
        return (trial for trial in reversed(self.trials) if cost_of(trial) <= CHEAP and trial.check.grading.diagnose)

    def _cheap_misfits(self, theory: Theory) -> Iterator[Trial]:
        return (trial for trial in self._cheap() if self.retrials.fit(theory, trial) is Fit.CONTRADICTED)

    def _probes(self, theory: Theory) -> Iterator[Trial]:
        """A few cases of each check: one that shows only one of two mistakes lets them be found one at a time."""
        taken: list[Trial] = []
        for trial in self.misfits(theory):
            is_enough = sum(each.check is trial.check for each in taken) >= PROBES_PER_CHECK
            if not is_enough and not isinstance(trial.failure, Runaway):  # too many mistakes never end
                taken.append(trial)
                yield trial

    def _first_probe(self, theory: Theory) -> Trial | None:
        return next((trial for trial in self.misfits(theory) if not isinstance(trial.failure, Runaway)), None)

    def _excuse_for(self, theory: Theory, trial: Trial) -> Suspect | None:
        _, failure = self.retrials.verdict(theory, trial)
        excuse = self.lineup.for_symptom(self.exercise, (failure and failure.symptom) or None)
        return excuse if excuse and all(each.id != excuse.id for each in theory) else None

    def _addable(self, theory: Theory) -> list[Suspect]:
        tried = [each for each in self.suspects if not each.symptom]
        return [each for each in tried if all(self._can_combine(each, member) for member in theory)]

    def _can_combine(self, one: Suspect, other: Suspect) -> bool:
        return one.id != other.id and self.lineup.can_combine(one, other)

    def _without_needless(self, theory: Theory) -> Theory:
        for member in theory:
            if self.is_complete(without(theory, member)):
                theory = without(theory, member)
        return theory


def without(theory: Theory, member: Suspect) -> Theory:
    return tuple(each for each in theory if each is not member)
