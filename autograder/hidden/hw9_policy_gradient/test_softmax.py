"""The softmax, and the score of a softmax policy."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, moderate_kinds, rows, sizes
from rlgrade.testing import as_numbers, expect_close, grades, same_result

from .overflow import same_without_overflow


@grades("softmax", weight=4)
@settings(max_examples=15)
@given(preferences=rows(kinds=moderate_kinds))
@example(preferences=np.array([1.0, 2.0]))
@example(preferences=np.array([-3.0]))
@example(preferences=np.array([0.0, 0.0, 0.0]))
@example(preferences=np.array([2.0, -1.0, 2.0, 0.5]))
@example(preferences=np.array([1e-5, -2e-5, 0.0]))
@example(preferences=np.array([9.0, -9.0, -4.0]))
@example(preferences=np.sin(np.arange(300.0)))
def test_vector(student, solution, preferences):
    """The probabilities for a vector of preferences"""
    same_result(student.softmax, solution.softmax, preferences)


@grades("softmax", weight=1.5)
@pytest.mark.parametrize(
    "preferences",
    [
        [25.0, 26.0],
        [75.0, 40.0, 76.0],
        [300.0, 301.0],
        [600.0, 601.0],
        [1000.0, 1001.0],
        [-1000.0, -1001.0],
        [-1e4, 1e4],
        [1e4, -1e4, 9999.5, 0.0],
        [-1e4, -9998.0, -9999.0],
        [-1e4, 3.0, 2.0],
    ],
)
def test_large_preferences(student, solution, preferences):
    """Very large preferences, of either sign"""
    same_without_overflow(student.softmax, solution.softmax, np.array(preferences))


@grades("softmax")
@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (1, 3), (2, 3), (3, 2), (3, 1), (1, 1)])
def test_rows(student, solution, shape):
    """Each row of a matrix has its own softmax"""
    same_result(student.softmax, solution.softmax, varied(shape))


@grades("softmax", weight=0.5)
@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 3, 3), (2, 3, 4), (2, 1, 2, 3)])
def test_more_axes(student, solution, shape):
    """With three or four axes, it works along the last"""
    same_result(student.softmax, solution.softmax, varied(shape))


@grades("softmax", weight=0.5)
@pytest.mark.parametrize(
    "preferences",
    [[[0.0, 1.0], [1000.0, 1002.0]], [[1e4, 9999.0], [-9997.0, -1e4]], [[-900.0, -901.0], [3.0, 1.0]]],
)
def test_rows_far_apart(student, solution, preferences):
    """One row may be far above another"""
    same_without_overflow(student.softmax, solution.softmax, np.array(preferences))


@grades("softmax", weight=0.5)
@pytest.mark.parametrize("preferences", [[1, 2], [3, -1, 0], [4, 4, 4]])
def test_integer_preferences(student, solution, preferences):
    """Preferences that are integers"""
    same_result(student.softmax, solution.softmax, np.array(preferences))


def varied(shape):
    """Quarters, such that no two rows or columns have the same softmax."""
    return (np.arange(1, np.prod(shape) + 1) ** 2 % 13 / 4).reshape(shape)


@st.composite
def choices(draw):
    """`(theta, x, a)`, with preferences small enough that every action has some chance."""
    n_actions, n_features = draw(st.sampled_from([2, 3, 4, 7])), draw(sizes)
    theta, x = draw(arrays((n_actions, n_features), moderate_kinds)), draw(arrays((n_features,), moderate_kinds))
    return theta / 8, x / 2, draw(st.integers(0, n_actions - 1))


SQUARE = np.array([[1.0, 0.0, -1.0], [0.5, 0.25, 0.0], [-0.5, 1.0, 0.75]])
UNIFORM_CHOICE = np.zeros((2, 2)), np.array([1.0, 3.0]), 1
ALL_FEATURES_ONE = SQUARE, np.ones(3), 0
SQUARE_CHOICE = SQUARE, np.array([0.5, -1.0, 2.0]), 1
WIDE_CHOICE = SQUARE[:2], np.array([2.0, 0.0, -1.5]), 0
TALL_CHOICE = SQUARE[:, :2], np.array([1.5, -0.5]), 2


def expect_score_rows(student, solution, theta, x, a, judged):
    got = as_numbers(student.softmax_score(theta, x, a), theta.shape)
    expected = as_numbers(solution.softmax_score(theta.copy(), x.copy(), a), theta.shape)
    for b in judged:
        expect_close(got[b], expected[b], f"row {b}")


@grades("softmax_score", weight=2)
@settings(max_examples=15)
@given(choice=choices())
@example(choice=UNIFORM_CHOICE)
@example(choice=ALL_FEATURES_ONE)
@example(choice=SQUARE_CHOICE)
@example(choice=WIDE_CHOICE)
@example(choice=TALL_CHOICE)
def test_row_of_the_action(student, solution, choice):
    """The row of the action taken"""
    theta, x, a = choice
    expect_score_rows(student, solution, theta, x, a, [a])


@grades("softmax_score", weight=2)
@settings(max_examples=15)
@given(choice=choices())
@example(choice=UNIFORM_CHOICE)
@example(choice=ALL_FEATURES_ONE)
@example(choice=SQUARE_CHOICE)
@example(choice=WIDE_CHOICE)
@example(choice=TALL_CHOICE)
def test_other_rows(student, solution, choice):
    """The rows of the other actions"""
    theta, x, a = choice
    expect_score_rows(student, solution, theta, x, a, [b for b in range(len(theta)) if b != a])


@grades("softmax_score", weight=0.5)
@pytest.mark.parametrize(
    "theta, x, a",
    [
        ([[1.0], [-0.5]], [2.0], 1),
        ([[1.0], [-0.5], [0.0]], [-1.0], 0),
        ([[1.0, -2.0]], [0.5, 3.0], 0),
        ([[2.0]], [3.0], 0),
    ],
)
def test_one_feature_or_action(student, solution, theta, x, a):
    """A single feature, or a single action"""
    same_result(student.softmax_score, solution.softmax_score, np.array(theta), np.array(x), a)


@grades("softmax_score", weight=0.5)
@pytest.mark.parametrize(
    "theta, x, a",
    [
        ([[500.0, 1.0], [500.0, 0.0]], [2.0, 1.0], 0),
        ([[-500.0, 1.0], [-500.0, 0.0]], [2.0, 1.0], 1),
        ([[100.0, 0.0], [-100.0, 0.0]], [100.0, 1.0], 1),
        ([[20.0, 0.0], [-20.0, 1.0]], [1.0, 3.0], 1),
    ],
)
def test_score_with_large_preferences(student, solution, theta, x, a):
    """Very large preferences, and an action that is all but impossible"""
    same_without_overflow(student.softmax_score, solution.softmax_score, np.array(theta), np.array(x), a)
