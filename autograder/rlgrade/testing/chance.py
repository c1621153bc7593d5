"""Checks on random behaviour, each with a proven bound on how often it fails correct code."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlgrade.sandbox.worker import wire
from rlgrade.testing.failure import Failure, mismatch
from rlgrade.testing.forms import as_numbers
from rlgrade.testing.leniency import leniency
from rlgrade.testing.showing import show
from rlgrade.testing.student import Student, StudentFunction, conversation_of

FALSE_ALARM = 1e-11
"""The most often that one comparison of a count with its probability fails correct code."""
MAX_COMPARISONS = 50_000
"""No submission meets more than this, which makes 1 in 2 million. The project's tests count them."""
CONVICTION = math.log(2 / FALSE_ALARM)
DOUBT = 12.0
"""In diagnosis, this much evidence against a mistake rules it out."""
SUSPICION = 2.2
"""About 2.1 standard errors. Below it, drawing stops; that can only spare correct code."""
LOOKS = 7


def seeded_rng(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed)


def enough_to_fail() -> float:
    return DOUBT if leniency.get().diagnosing else CONVICTION


def evidence(hits: int, trials: int, probability: float) -> float:
    """trials * KL(share || probability). By Chernoff's bound it exceeds x with probability at most 2 exp(-x)."""
    total = 0.0
    for count, chance in ((hits, probability), (trials - hits, 1 - probability)):
        if count:
            total += count * math.log(count / trials / chance) if chance > 0 else math.inf
    return total


def expect_distribution(
    draw: Callable[[int, int], np.ndarray], probabilities: Sequence[float], n: int, name: Callable[[int], str]
) -> None:
    """Fails unless events happen with these probabilities. `draw(times, batch)` counts each in that many new trials.

    It starts with `n` trials, and doubles them while any count looks suspicious.
    """
    __tracebackhide__ = True
    counts, trials = np.zeros(len(probabilities), dtype=int), 0
    for look in range(LOOKS):
        more = n * 2**look - trials
        counts, trials = counts + draw(more, look), trials + more
        scores = [evidence(hits, trials, p) for hits, p in zip(counts.tolist(), probabilities, strict=True)]
        worst = scores.index(max(scores))
        if scores[worst] < SUSPICION + math.log(max(len(scores) / 4, 1)):  # the worst of many counts is often high
            return
        if scores[worst] > enough_to_fail():
            due = trials * probabilities[worst]
            text = f"In {trials:,} calls, {name(worst)} came up too {'often' if counts[worst] > due else 'rarely'}."
            raise mismatch(text, f"{counts[worst]:,} times", f"about {due:,.0f} times")


def expect_draws(theirs: StudentFunction, args: Sequence[Any], chances: Mapping[int, float], seed: int, n: int) -> None:
    """Fails unless `theirs(*args, rng)` returns each of these whole numbers with its probability, and no other."""
    __tracebackhide__ = True
    possible = sorted(result for result, chance in chances.items() if chance > 0)

    def draw(times: int, batch: int) -> np.ndarray:
        results = theirs.repeat(times, *args, seeded_rng(seed * LOOKS + batch))
        counts = Counter(result if type(result) is int else float(as_numbers(result, ())) for result in results)
        for result in counts:
            if result not in possible:
                text = f"In {times:,} calls it gave a result that has probability 0."
                raise mismatch(text, result, f"one of {show(possible)}")
        return np.array([counts[result] for result in possible])

    expect_distribution(draw, [chances[result] for result in possible], n, lambda i: f"the result {possible[i]}")


def expect_repeatable(run: Callable[[], Any]) -> Any:
    """Fails unless `run`, which calls the student with fixed seeds, gives the same thing twice. Returns that."""
    __tracebackhide__ = True
    first, second = run(), run()
    if wire.encode(first) != wire.encode(second):
        text = (
            f"Two runs with equal seeds gave different results.\n    first:  {show(first)}\n    second: {show(second)}"
        )
        raise Failure(text, "not-repeatable")
    return first


@dataclass(frozen=True)
class Margin:
    """A measurement of one run, and the range that it must fall in."""

    name: str
    value: float
    low: float = -math.inf
    high: float = math.inf

    @property
    def met(self) -> bool:
        return self.low <= self.value <= self.high

    @property
    def requirement(self) -> str:
        bounds = {"at least": self.low, "at most": self.high}
        return " and ".join(f"{words} {bound:g}" for words, bound in bounds.items() if math.isfinite(bound))


def best_of(runs: int, student: Student, measure: Callable[[int], Sequence[Margin]]) -> None:
    """Fails unless one of `runs` independent runs meets all its margins. An unlucky run just costs another."""
    __tracebackhide__ = True
    conversation = conversation_of(student)
    if conversation.known_wrong:
        runs = min(runs, 2)  # the many runs are there to protect correct code
    for run in range(runs):
        margins = measure(run)
        conversation.observations += margins
        if all(margin.met for margin in margins):
            return
    missed = next(margin for margin in margins if not margin.met)
    text = f"None of {runs} runs was good enough. In the last, this fell short: {missed.name}."
    raise mismatch(text, round(missed.value, 3), missed.requirement)
