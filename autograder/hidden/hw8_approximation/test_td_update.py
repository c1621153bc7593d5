import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, inner_rates, moderate_kinds, numbers, sizes
from rlgrade.testing import Failure, expect_close, grades, mismatch

from ..strategies import ENDS

W, X, X_NEXT = np.array([1.0, -2.0, 0.5]), np.array([2.0, 0.5, -1.0]), np.array([0.25, -3.0, 4.0])


@st.composite
def vectors(draw):
    """`(w, x, x_next)`"""
    shape = (draw(sizes),)
    return tuple(draw(arrays(shape, moderate_kinds)) for _ in range(3))


def read_only(array):
    """Or else a mistaken reference that updates `x` would pass for code that updates nothing."""
    return np.broadcast_to(array, array.shape)


def expect_same_weights(student, solution, w, x, r, x_next, *rest):
    """Judges `w` alone, so that a changed `x_next` does not hide it. Gives the arguments that were changed."""
    changed = student.semi_gradient_td_update.outcome(w, x, r, x_next, *rest, may_change=True).changed
    expected = w.copy()
    solution.semi_gradient_td_update(expected, read_only(x), r, read_only(x_next), *rest)
    try:
        expect_close(changed.get(0, w), expected, "w afterwards", atol=1e-12 * (1 + np.abs(expected).max()))
    except Failure as failure:
        failure.symptom = None if 0 in changed else "unchanged"
        raise
    return changed


@grades("semi_gradient_td_update", weight=3)
@settings(max_examples=30)
@given(vectors=vectors(), r=numbers, alpha=inner_rates, gamma=inner_rates)
@example(vectors=(W, X, X_NEXT), r=3.0, alpha=0.25, gamma=0.75)
@example(vectors=(W, X, X), r=-1.0, alpha=0.1, gamma=0.9)
@example(vectors=(np.array([2.0]), np.array([3.0]), np.array([-0.5])), r=1.5, alpha=0.25, gamma=0.75)
@example(vectors=(W, X, X_NEXT), r=4321.5, alpha=0.25, gamma=0.75)
def test_ordinary_step(student, solution, vectors, r, alpha, gamma):
    """An ordinary step bootstraps from the next features"""
    w, x, x_next = vectors
    expect_same_weights(student, solution, w, x, r, x_next, False, alpha, gamma)


@grades("semi_gradient_td_update", weight=1.5)
@settings(max_examples=15)
@given(vectors=vectors(), r=numbers, alpha=inner_rates, gamma=inner_rates)
@example(vectors=(W, X, X_NEXT), r=3.0, alpha=0.25, gamma=0.75)
def test_terminal_step(student, solution, vectors, r, alpha, gamma):
    """On a terminal step, the target is the reward alone"""
    w, x, x_next = vectors
    expect_same_weights(student, solution, w, x, r, x_next, True, alpha, gamma)


@grades("semi_gradient_td_update", weight=0.5)
@pytest.mark.parametrize("alpha", ENDS)
@pytest.mark.parametrize("gamma", ENDS)
def test_rates_at_their_ends(student, solution, alpha, gamma):
    """Rates of 0 or 1"""
    expect_same_weights(student, solution, W, X, 3.0, X_NEXT, False, alpha, gamma)


@grades("semi_gradient_td_update", weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
@pytest.mark.parametrize("x", [[1, 0, 1], [2, -1, 3]])
def test_integer_features(student, solution, x, terminated):
    """Integer features and rewards"""
    expect_same_weights(student, solution, W, np.array(x), 2, np.array([0, 1, 1]), terminated, 0.3, 0.75)


@grades("semi_gradient_td_update", weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
def test_features_unchanged(student, solution, terminated):
    """Only w changes"""
    changed = expect_same_weights(student, solution, W, X, 3.0, X_NEXT, terminated, 0.25, 0.75)
    for position, name, before in [(1, "x", X), (3, "x_next", X_NEXT)]:
        if position in changed:
            raise mismatch(f"It changed {name}.", changed[position], before, "input-changed")
