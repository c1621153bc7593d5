"""Checks for functions that draw one action, against the exact probabilities of the reference."""

from collections import defaultdict

import numpy as np

from rlgrade.testing import expect_draws, expect_repeatable, mismatch, seeded_rng


class _Scripted:
    """Stands in for `rng`: notes the probabilities of the one draw that a reference makes, and dictates its result."""

    def __init__(self, outcome):
        self.outcome, self.probabilities = outcome, [1.0]

    def choice(self, n, p):
        self.probabilities = p
        return self.outcome

    def integers(self, n):
        return self.choice(n, np.full(n, 1 / n))


def chances_of(reference, *args):
    """The probability of each result of `reference(*args, rng)`."""
    first = _Scripted(0)
    chances = defaultdict(float, {int(reference(*args, first)): float(first.probabilities[0])})
    for outcome, probability in enumerate(first.probabilities[1:], 1):
        if probability > 0:
            chances[int(reference(*args, _Scripted(outcome)))] += float(probability)
    return chances


def same_distribution(theirs, ours, *args, seed, n):
    expect_draws(theirs, args, chances_of(ours, *args), seed, n)


def same_draws_for_equal_seeds(theirs, *args, seed):
    """For arguments on which no result has a probability above 0.6."""
    draws = expect_repeatable(lambda: theirs.repeat(100, *args, seeded_rng(seed)))
    if all(np.array_equal(draw, draws[0]) for draw in draws):
        raise mismatch("It gave one result 100 times in a row, so it does not draw from rng.", draws[0], "a variety")
