from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.testing import as_numbers, grades, mismatch

from ..strategies import rngs

ORDINARY_RANGES = [(0, 1), (-1, 1), (-2.4, 2.4), (-8, -2), (2, 10), (-0.21, 0.21), (-500, 1500)]
NARROW_RANGES = [(0, 1e-3), (-1e-6, 1e-6), (0, 1e-9), (-1e6, 1e6)]


@st.composite
def grids(draw, ranges, places):
    """`(observation, low, high, bins)`. A place is "middle" or "edge" of a cell, "low", "high" or "outside"."""
    rng, dimensions = draw(rngs), draw(st.sampled_from([1, 2, 3, 4, 6]))
    bins = rng.choice([2, 3, 4, 5, 1, 10, 7, 50], dimensions)
    low, high = np.array(ranges, dtype=float)[rng.integers(len(ranges), size=dimensions)].T.copy()
    fractions = {
        "middle": (rng.integers(bins) + rng.choice([0.25, 0.5, 0.75], dimensions)) / bins,
        "edge": (rng.integers(bins) + rng.choice([0.001, 0.999, 0.0, 0.9999], dimensions)) / bins,
        "low": np.zeros(dimensions),
        "high": np.ones(dimensions),
        "outside": rng.choice([-0.01, 1.01, -0.5, 1.5, -1000, 1000], dimensions),
    }
    fraction = np.array([fractions[rng.choice(places)][i] for i in range(dimensions)])
    observation = np.array([float(f"{x:.7g}") for x in low + fraction * (high - low)])
    dtype = draw(st.sampled_from([np.float64, np.float64, np.float32]))
    return observation.astype(dtype), low.astype(dtype), high.astype(dtype), bins


def expect_same_cell(student, solution, observation, low, high, bins):
    got = as_numbers(student.discretize(observation, low, high, bins), ())
    observation, low, high = (array.astype(float) for array in (observation, low, high))
    expected = solution.discretize(observation, low, high, bins)
    if got != expected:
        rounding = 8 * np.finfo(np.float32).eps * np.maximum(np.abs(low), np.abs(high))
        nudged = (observation + rounding * signs for signs in product((-1, 1), repeat=len(bins)))
        if not any(got == solution.discretize(nearby, low, high, bins) for nearby in nudged):
            raise mismatch("It gave the wrong cell.", got, expected)


@grades("discretize", weight=2)
@given(grid=grids(ORDINARY_RANGES, ["middle", "middle", "edge"]))
def test_inside(student, solution, grid):
    """Equal cells, numbered in row-major order"""
    expect_same_cell(student, solution, *grid)


@grades("discretize", weight=2)
@given(grid=grids(ORDINARY_RANGES, ["high", "low", "outside", "outside"]))
def test_on_and_past_the_bounds(student, solution, grid):
    """Values on or past the bounds fall in the nearest cell"""
    expect_same_cell(student, solution, *grid)


@grades("discretize")
@settings(max_examples=30)
@given(grid=grids(NARROW_RANGES, ["middle", "middle", "high"]), whole=st.integers(-1, 9))
def test_other_scales(student, solution, grid, whole):
    """Very narrow and very wide ranges, and integer arrays"""
    expect_same_cell(student, solution, *grid)
    expect_same_cell(student, solution, np.array([whole, 5]), np.array([0, -3]), np.array([7, 8]), np.array([3, 4]))
