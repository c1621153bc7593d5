"""Hypothesis strategies that the assignments share.

An array is drawn as a kind and a seed, and filled by numpy. That is many times quicker than drawing each entry,
and the kinds aim at what breaks RL code: ties, near ties, all-negative rows, and very large or small values.
"""

import numpy as np
from hypothesis import strategies as st

ENDS = (0.5, 0.0, 1.0)
"""A rate's two ends and one value between, for tests that try every combination."""

seeds = st.integers(0, 2**16)
rngs = seeds.map(np.random.default_rng)
sizes = st.sampled_from([2, 3, 1, 4, 2, 3, 5, 7, 12])
inner_rates = st.sampled_from([0.25, 0.9, 0.1, 0.5, 0.75, 0.99, 0.03, 0.3719, 0.9995, 0.0004])
rates = st.one_of(inner_rates, st.sampled_from([0.0, 1.0, 0.6]))
NUMBERS = [1.0, -1.0, 0.0, 2.5, -0.75, 3, -100, 0, 0.001234, 4321.5, -7.123456789]
numbers = st.sampled_from(NUMBERS)


def tie_width(value):
    """Values this close may be treated as tied or not: numpy.isclose's defaults, doubled to be safe."""
    return 2 * (1e-8 + 1e-5 * np.abs(value))


def _near_ties(level):
    """Values just too far apart to count as tied."""
    return lambda rng, shape: level - 2 * tie_width(level) * rng.permuted(np.indices(shape)[-1] % 3, axis=-1)


KINDS = {
    "whole": lambda rng, shape: rng.integers(-4, 6, shape) * 1.0,
    "tied": lambda rng, shape: rng.integers(0, 2, shape) + rng.choice([-3.0, -1.0, 0.0, 1.0]),
    "negative": lambda rng, shape: rng.integers(-20, -2, shape) / 2,
    "quarters": lambda rng, shape: rng.integers(-20, 21, shape) / 4,
    "real": lambda rng, shape: rng.normal(0, 3, shape),
    "near 0": _near_ties(0.0),
    "near 1": _near_ties(1.0),
    "near -100": _near_ties(-100.0),
    "large": lambda rng, shape: rng.integers(1, 9, shape) * rng.choice([1e3, 1e12]),
    "very negative": lambda rng, shape: rng.integers(1, 9, shape) * -1e12,
    "small": lambda rng, shape: rng.integers(-9, 10, shape) * 1e-5,
}
kinds = st.sampled_from(list(KINDS))
moderate_kinds = st.sampled_from(["whole", "negative", "quarters", "real", "tied"])


def fill(kind, rng, shape):
    """A float64 array. In each row, a value is either the maximum or clearly below it."""
    values = KINDS[kind](rng, shape)
    if not values.size:
        return values
    best = values.max(axis=-1, keepdims=True)
    return np.where(best - values < tie_width(best), best, values)


def fill_probabilities(rng, shape):
    """Rows that sum to 1: certain, in quarters with some zeros, all different, or with some tiny entries."""
    n, kind = shape[-1], rng.choice(["certain", "quarters", "quarters", "different", "tiny"])
    if kind in ("different", "tiny") and n > 1:
        return rng.dirichlet(np.full(n, 1.0 if kind == "different" else 0.1), shape[:-1])
    draws = 1 if kind == "certain" else 4
    return rng.multinomial(draws, np.full(n, 1 / n), shape[:-1]) / draws


@st.composite
def rows(draw, sizes=sizes, kinds=kinds):
    return fill(draw(kinds), draw(rngs), (draw(sizes),))


@st.composite
def tables(draw, kinds=kinds):
    return fill(draw(kinds), draw(rngs), (draw(sizes), draw(sizes)))


@st.composite
def of_every_kind(draw, build):
    """A list with one `build(kind, rng, size)` per kind, so that no seed misses a kind. Most are small."""
    rng, largest = draw(rngs), draw(sizes)
    return [build(kind, rng, int(rng.integers(min(2, largest), largest + 1))) for kind in KINDS]


rows_of_every_kind = of_every_kind(lambda kind, rng, size: fill(kind, rng, (size,)))


@st.composite
def policies(draw):
    return fill_probabilities(draw(rngs), (draw(sizes), draw(sizes)))
