"""The loss and its gradient are judged apart, and so are small and large errors."""

import numpy as np
import pytest

from rlgrade.testing import Failure, expect_close, grades, same_result, unpack

SMALL, LARGE = [0.4375, -0.25, 0.875, -0.75], [2.25, -3.5, 1.125, -40.0]
MIXED = [0.4375, -3.0, 2.5, -0.75, 1.0625, -0.9375, 0.0]
"""Errors, as multiples of delta."""
SHAPES = [(2, 3), (3, 2), (3, 3), (7, 4)]
DELTAS = [1.0, 0.5, 3.0]


def batch(seed, shape, errors, delta):
    """The arguments of `huber_loss`, with these errors in turn. The first two actions are the same, and not best."""
    n, n_actions = shape
    rng = np.random.default_rng(seed)
    q, actions = rng.integers(-20, 21, shape) / 4, (np.maximum(np.arange(n), 1) * (n_actions - 1)) % n_actions
    q[0, actions[0]] = q[0].min() - 1
    return q, actions, q[np.arange(n), actions] - delta * np.resize(errors, n), delta


def expect_same(part, student, solution, q, actions, targets, delta):
    got = unpack(student.huber_loss(q, actions, targets, delta), "loss", "gradient")
    expected = solution.huber_loss(q.copy(), actions.copy(), targets.copy(), delta)
    position = ["loss", "gradient"].index(part)
    expect_close(got[position], expected[position], part)


@grades("huber_loss")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("delta", DELTAS)
def test_loss_of_small_errors(student, solution, seed, shape, delta):
    """The loss, where all errors are within delta"""
    expect_same("loss", student, solution, *batch(seed, shape, SMALL, delta))


@grades("huber_loss", weight=1.5)
@pytest.mark.parametrize("shape, errors", [((2, 3), [2.25, 1.5]), ((3, 2), LARGE), ((4, 4), MIXED), ((7, 4), MIXED)])
@pytest.mark.parametrize("delta", DELTAS)
def test_loss_of_large_errors(student, solution, seed, shape, errors, delta):
    """The loss, where errors exceed delta"""
    expect_same("loss", student, solution, *batch(seed, shape, errors, delta))


@grades("huber_loss")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("delta", DELTAS)
def test_gradient_of_small_errors(student, solution, seed, shape, delta):
    """The gradient, where all errors are within delta"""
    expect_same("gradient", student, solution, *batch(seed, shape, SMALL, delta))


@grades("huber_loss", weight=1.5)
@pytest.mark.parametrize("shape, errors", [((2, 3), [2.25, 1.5]), ((3, 2), LARGE), ((4, 4), MIXED), ((7, 4), MIXED)])
@pytest.mark.parametrize("delta", DELTAS)
def test_gradient_of_large_errors(student, solution, seed, shape, errors, delta):
    """The gradient, where errors exceed delta"""
    expect_same("gradient", student, solution, *batch(seed, shape, errors, delta))


@grades("huber_loss", weight=0.5)
@pytest.mark.parametrize(
    "shape, errors, delta",
    [
        ((1, 3), SMALL, 0.5),
        ((1, 2), [-2.0], 3.0),
        ((1, 1), LARGE, 0.5),
        ((3, 1), MIXED, 0.5),
        ((7, 2), MIXED, 0.0123),
        ((64, 2), MIXED, 1234.5),
    ],
)
def test_other_sizes(student, solution, seed, shape, errors, delta):
    """One transition or one action, and a tiny or a large delta"""
    same_result(student.huber_loss, solution.huber_loss, *batch(seed, shape, errors, delta))


@grades("huber_loss", weight=0.5)
def test_errors_of_delta(student, solution, seed):
    """Errors of exactly delta, where the pieces meet"""
    args = batch(seed, (2, 3), [1.0, -1.0], 0.75)
    got = student.huber_loss(*args)
    try:
        expect_close(got, solution.huber_loss(*batch(seed, (2, 3), [1 + 1e-12, -1 - 1e-12], 0.75)))
    except Failure:  # with a mistake made, the pieces may not meet, and then either of them will do
        expect_close(got, solution.huber_loss(*args))


@grades("huber_loss", weight=0.5)
@pytest.mark.parametrize("targets, delta", [([2, 9, -3], 2), ([0.5, 6.25, -2.5], 1.5)])
def test_integer_arrays(student, solution, targets, delta):
    """Integer arrays"""
    q, actions = np.array([[1, 4], [7, 2], [0, -3]]), np.array([0, 1, 0])
    same_result(student.huber_loss, solution.huber_loss, q, actions, np.array(targets), delta)
