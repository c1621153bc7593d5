"""The two feature maps. No point lies near a tile's inner edge, where either neighbour would be right."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import expect_close, grades, in_worker, mismatch, same_result

UNIT_RANGE = [(0, 1)]
ORDINARY_RANGES = [(-1, 1), (0, 1), (-1.2, 0.6), (-0.07, 0.07), (-8, -2), (2, 10), (-500, 1500)]
EXTREME_RANGES = [(0, 1e-3), (-1e-6, 1e-6), (0, 1e-9), (-1e6, 1e6)]
ON_A_BOUND = [1.0, 0.0]
PAST_A_BOUND = [1.5, -0.5, 1.01, -0.01, 1000, -1000]


@st.composite
def points(draw, d, fractions, ranges, dtype=float):
    """`(observation, low, high)`. Each value lies one of `fractions` of the way along its range."""
    coordinates = []
    for _ in range(d):
        low, high = draw(st.sampled_from(ranges))
        value = low + draw(st.sampled_from(fractions)) * (high - low)
        coordinates.append((float(f"{value:.7g}"), low, high))
    return tuple(np.array(column, dtype) for column in zip(*coordinates, strict=True))


@st.composite
def tilings(draw, ranges=ORDINARY_RANGES, fractions=None, dimensions=(2, 1, 3, 4), dtype=float):
    """The arguments of `tile_indices`. Unless `fractions` are given, the point is inside the bounds."""
    n_tiles, n_tilings = draw(st.sampled_from([2, 3, 4, 1, 8, 10])), draw(st.sampled_from([2, 3, 4, 1, 8, 5, 16]))
    n_strips = n_tiles * n_tilings  # between the edges of all tilings
    inside = [(strip + offset) / n_strips for strip in range(n_strips) for offset in (0.4, 0.75, 0.02, 0.98)]
    return *draw(points(draw(st.sampled_from(dimensions)), fractions or inside, ranges, dtype)), n_tiles, n_tilings


@st.composite
def bases(draw, ranges=ORDINARY_RANGES, fractions=(0.2, 0.3, 0.55, 0.9, 0.125, 0.013), dimensions=(2, 3, 4)):
    """The arguments of `fourier_features`."""
    d = draw(st.sampled_from(dimensions))
    return *draw(points(d, fractions, ranges)), draw(st.sampled_from([1, 2, 3, 5, 7] if d < 3 else [1, 2, 3]))


def point(observation, low, high, dtype=float):
    return np.array(observation, dtype), np.array(low, dtype), np.array(high, dtype)


@grades("tile_indices")
@settings(max_examples=15)
@given(args=tilings(UNIT_RANGE, dimensions=[1]))
@example(args=(*point([0.7], [0], [1]), 3, 4))
def test_tiles_on_a_line(student, solution, args):
    """From 0 to 1 in one dimension, each tiling has its shift and its own indices"""
    same_result(student.tile_indices, solution.tile_indices, *args)


@grades("tile_indices", weight=2)
@settings(max_examples=30)
@given(args=tilings(dimensions=[2, 3, 4]))
@example(args=(*point([0.3, 5.9], [-1, 2], [1, 10]), 4, 1))
@example(args=(*point([-0.7, 8.9], [-1, 2], [1, 10]), 3, 2))
@example(args=(*point([0.9, 0.1, 0.6, 0.3, 0.8, 0.7], [0] * 6, [1] * 6), 4, 8))
def test_tiles_inside(student, solution, args):
    """Inside the bounds, in several dimensions"""
    same_result(student.tile_indices, solution.tile_indices, *args)


@grades("tile_indices")
@settings(max_examples=15)
@given(args=tilings(fractions=ON_A_BOUND))
@example(args=(*point([1], [0], [1]), 2, 2))
@example(args=(*point([-1.2, 0.07], [-1.2, -0.07], [0.6, 0.07]), 8, 8))
def test_tiles_on_the_bounds(student, solution, args):
    """u = 0 and u = 1 follow the formula"""
    same_result(student.tile_indices, solution.tile_indices, *args)


@grades("tile_indices")
@settings(max_examples=15)
@given(args=tilings(fractions=PAST_A_BOUND))
@example(args=(*point([1.35], [0], [1]), 3, 4))
@example(args=(*point([-0.4], [0], [1]), 3, 4))
@example(args=(*point([0.7, 2.6], [0, 0], [1, 1]), 2, 3))
def test_tiles_past_the_bounds(student, solution, args):
    """A value past a bound counts as that bound"""
    same_result(student.tile_indices, solution.tile_indices, *args)


@grades("tile_indices", weight=0.5)
@settings(max_examples=10)
@given(args=tilings(EXTREME_RANGES))
@example(args=(*point([7.1e-10, 4e-7], [0, -1e-6], [1e-9, 1e-6]), 4, 3))
def test_tiles_at_other_scales(student, solution, args):
    """Very narrow and very wide ranges"""
    same_result(student.tile_indices, solution.tile_indices, *args)


@grades("tile_indices", weight=0.5)
@pytest.mark.parametrize("dtype", [int, np.float32])
@pytest.mark.parametrize("value", [1, 4, 6])
def test_tiles_of_other_types(student, solution, dtype, value):
    """Integer and float32 arrays"""
    same_result(student.tile_indices, solution.tile_indices, *point([value, 5], [0, -3], [7, 8], dtype), 3, 2)


def gives_integers(function, *args):
    return np.asarray(function(*args)).dtype.kind in "iu"


@grades("tile_indices", weight=0.5)
def test_indices_are_integers(student, solution):
    """The indices are integers"""
    args = (*point([0.3, 0.8], [0, 0], [1, 1]), 3, 4)
    same_result(student.tile_indices, solution.tile_indices, *args)
    if not in_worker(gives_integers, student.tile_indices, *args).value:
        raise mismatch("Its result cannot index an array.", "floats", "integers", "float-indices")


@grades("fourier_features")
@settings(max_examples=10)
@given(args=bases(UNIT_RANGE, dimensions=[1]))
@example(args=(*point([0.2], [0], [1]), 3))
def test_waves_on_a_line(student, solution, args):
    """From 0 to 1 in one dimension, one cosine for each frequency"""
    same_result(student.fourier_features, solution.fourier_features, *args)


@grades("fourier_features", weight=2)
@settings(max_examples=25)
@given(args=bases())
@example(args=(*point([-0.4, 9], [-1, 2], [1, 10]), 2))
@example(args=(*point([0.1, 0.25, 0.7], [0, 0, 0], [1, 1, 1]), 2))
def test_waves_inside(student, solution, args):
    """In several dimensions, one cosine for each vector c, in row-major order"""
    same_result(student.fourier_features, solution.fourier_features, *args)


@grades("fourier_features")
@settings(max_examples=12)
@given(args=bases(fractions=ON_A_BOUND + PAST_A_BOUND, dimensions=[1, 2]))
@example(args=(*point([1.3], [0], [1]), 2))
@example(args=(*point([0.3, -0.4], [0, 0], [1, 1]), 2))
@example(args=(*point([1, 0.3], [0, 0], [1, 1]), 2))
def test_waves_at_the_bounds(student, solution, args):
    """A value on or past a bound counts as that bound"""
    same_result(student.fourier_features, solution.fourier_features, *args)


@grades("fourier_features", weight=0.5)
@pytest.mark.parametrize(
    "args",
    [
        (*point([0.3], [0], [1]), 0),
        (*point([0.3, 0.6], [0, 0], [1, 1]), 0),
        (*point([0.3, 0.6], [0, 0], [1, 1]), 11),  # two digits, for code that counts in text
    ],
)
def test_other_orders(student, solution, args):
    """Order 0, and a high order"""
    same_result(student.fourier_features, solution.fourier_features, *args)


@grades("fourier_features", weight=0.5)
@pytest.mark.parametrize(
    "args",
    [
        (*point([7e-10, 4e-7], [0, -1e-6], [1e-9, 1e-6]), 2),
        (*point([3e5, 2e-4], [-1e6, 0], [1e6, 1e-3]), 1),
    ],
)
def test_waves_at_other_scales(student, solution, args):
    """Very narrow and very wide ranges"""
    same_result(student.fourier_features, solution.fourier_features, *args)


@grades("fourier_features", weight=0.5)
@pytest.mark.parametrize("dtype, atol", [(int, 1e-12), (np.float32, 1e-5)])
def test_waves_of_other_types(student, solution, dtype, atol):
    """Integer and float32 arrays"""
    args = (*point([3, 5], [0, -3], [7, 8], dtype), 2)
    expect_close(student.fourier_features(*args), solution.fourier_features(*args), atol=atol)
