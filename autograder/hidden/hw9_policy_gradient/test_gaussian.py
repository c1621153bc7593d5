"""The two scores of a normal distribution, each judged by itself."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, moderate_kinds, sizes
from rlgrade.testing import expect_close, grades, unpack

NAMES = ("score for mean", "score for log_std")


@st.composite
def normals(draw):
    """`(mean, log_std, action)`"""
    vectors = arrays((draw(sizes),), moderate_kinds)
    return draw(vectors), draw(vectors) / 8, draw(vectors)


def vectors_of(*lists):
    return tuple(map(np.array, lists))


STANDARD = vectors_of([1.0], [0.0], [4.0])
ONE_COORDINATE = vectors_of([1.0], [0.5], [-2.0])
AT_THE_MEAN = vectors_of([2.0, -1.0], [0.5, -1.0], [2.0, -1.0])
SEVERAL = vectors_of([1.0, -2.0, 0.5], [0.5, -1.0, 0.25], [4.0, -2.5, 0.0])


def expect_score(student, solution, normal, name):
    position = NAMES.index(name)
    got = unpack(student.gaussian_score(*normal), *NAMES)[position]
    expect_close(got, solution.gaussian_score(*map(np.copy, normal))[position], name)


@grades("gaussian_score", weight=3)
@settings(max_examples=12)
@given(normal=normals())
@example(normal=STANDARD)
@example(normal=ONE_COORDINATE)
@example(normal=AT_THE_MEAN)
@example(normal=SEVERAL)
def test_mean(student, solution, normal):
    """The score with respect to the mean"""
    expect_score(student, solution, normal, "score for mean")


@grades("gaussian_score", weight=3)
@settings(max_examples=12)
@given(normal=normals())
@example(normal=STANDARD)
@example(normal=ONE_COORDINATE)
@example(normal=AT_THE_MEAN)
@example(normal=SEVERAL)
def test_log_std(student, solution, normal):
    """The score with respect to log_std"""
    expect_score(student, solution, normal, "score for log_std")


@grades("gaussian_score")
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "normal",
    [
        vectors_of([0.0], [-7.0], [0.002]),
        vectors_of([0.0], [-12.0], [-3e-5]),
        vectors_of([5.0], [6.0], [-800.0]),
        vectors_of([1.0, 0.0], [0.25, -0.5], [90.0, -60.0]),
    ],
)
def test_extremes(student, solution, normal, name):
    """Very narrow and very wide normals, and actions far out in a tail"""
    expect_score(student, solution, normal, name)


@grades("gaussian_score", weight=0.5)
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("normal", [vectors_of([1, 0], [1, -1], [4, -2]), vectors_of([1, 0], [0.5, -0.25], [2.5, 1.0])])
def test_integers(student, solution, normal, name):
    """Arguments that are integers"""
    expect_score(student, solution, normal, name)
