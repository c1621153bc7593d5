from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import as_numbers, grades, mismatch

ORDINARY_RANGES = [(0, 1), (-1, 1), (-2.4, 2.4), (-8, -2), (2, 10), (-0.21, 0.21), (-500, 1500)]
NARROW_RANGES = [(0, 1e-3), (-1e-6, 1e-6), (0, 1e-9), (-1e6, 1e6)]


IN_A_CELL = [0.5, 0.25, 0.75]
NEAR_AN_EDGE = [0.001, 0.999, 0.0, 0.9999]
ON_OR_PAST_A_BOUND = [1.0, 0.0, 1.5, -0.5, 1.01, -0.01, 1000, -1000]


@st.composite
def coordinates(draw, ranges, within_cell=(), of_range=()):
    """`(value, low, high, bins)`. The value lies that far within some cell, or that far along the whole range."""
    (low, high), bins = draw(st.sampled_from(ranges)), draw(st.sampled_from([2, 3, 4, 5, 1, 10, 7, 50]))
    fractions = [(cell + offset) / bins for cell in range(bins) for offset in within_cell] + list(of_range) * bins
    value = low + draw(st.sampled_from(fractions)) * (high - low)
    return float(f"{value:.7g}"), low, high, bins


@st.composite
def grids(draw, coordinates):
    """`(observation, low, high, bins)`"""
    dimensions, dtype = draw(st.sampled_from([1, 2, 3, 4, 6])), draw(st.sampled_from([float, float, np.float32]))
    observation, low, high, bins = zip(*(draw(coordinates) for _ in range(dimensions)), strict=True)
    return np.array(observation, dtype), np.array(low, dtype), np.array(high, dtype), np.array(bins)


def expect_same_cell(student, solution, observation, low, high, bins):
    got = as_numbers(student.discretize(observation, low, high, bins), ())
    observation, low, high = (array.astype(float) for array in (observation, low, high))
    expected = solution.discretize(observation, low, high, bins)
    if got != expected:
        rounding = 8 * np.finfo(np.float32).eps * np.maximum(np.abs(low), np.abs(high))
        nudged = (observation + rounding * signs for signs in product((-1, 1), repeat=len(bins)))
        if not any(got == solution.discretize(nearby, low, high, bins) for nearby in nudged):
            raise mismatch("It gave the wrong cell.", f"{got:.12g}", expected)


@grades("discretize", weight=2)
@given(grid=grids(coordinates(ORDINARY_RANGES, within_cell=IN_A_CELL + NEAR_AN_EDGE)))
def test_inside(student, solution, grid):
    """Equal cells, numbered in row-major order"""
    expect_same_cell(student, solution, *grid)


@grades("discretize", weight=2)
@given(grid=grids(coordinates(ORDINARY_RANGES, of_range=ON_OR_PAST_A_BOUND)))
def test_on_and_past_the_bounds(student, solution, grid):
    """Values on or past the bounds fall in the nearest cell"""
    expect_same_cell(student, solution, *grid)


@grades("discretize")
@settings(max_examples=30)
@given(grid=grids(coordinates(NARROW_RANGES, within_cell=IN_A_CELL, of_range=[1.0])))
@example(grid=(np.array([7.5e-10, 5e-7]), np.array([0, -1e-6]), np.array([1e-9, 1e-6]), np.array([10, 10])))
def test_other_scales(student, solution, grid):
    """Very narrow and very wide ranges"""
    expect_same_cell(student, solution, *grid)


@grades("discretize", weight=0.5)
@pytest.mark.parametrize("value", range(-1, 10))
def test_integer_arrays(student, solution, value):
    """Integer arrays"""
    expect_same_cell(student, solution, np.array([value, 5]), np.array([0, -3]), np.array([7, 8]), np.array([3, 4]))
