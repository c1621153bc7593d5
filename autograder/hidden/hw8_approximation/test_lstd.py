import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import seeds
from rlgrade.testing import expect_close, grades

WORST_CONDITION = 300
TOLERANCE = 2e-9
"""Of the largest weight. At WORST_CONDITION, the rounding of every sound method is far below it."""
gammas = st.sampled_from([0.75, 0.5, 0.9, 0.99, 0.1])
ridges = st.sampled_from([0.5, 2.0, 0.1, 1.0, 10.0])


def is_well_conditioned(X, X_next, terminated, gamma, ridge):
    """After each transition, as promised. At the end also without the ridge, so that to leave it out has one effect."""
    differences = X - gamma * np.where(terminated[:, None], 0, X_next)
    sums = np.cumsum(X[:, :, None] * differences[:, None, :], axis=0)
    matrices = [*(sums + ridge * np.eye(X.shape[1])), sums[-1]]
    sizes = np.linalg.svd(matrices, compute_uv=False)
    return (sizes[:, -1] * WORST_CONDITION > np.maximum(sizes[:, 0], 1)).all()


def batch(seed, n, d, ends, gamma, ridge):
    """The arguments of `lstd`, for n >= d transitions in tenths, of which those in `ends` are terminated."""
    rng, terminated = np.random.default_rng(seed), np.isin(np.arange(n), ends)
    while True:
        X, X_next = rng.integers(-20, 21, (2, n, d)) / 10
        if is_well_conditioned(X, X_next, terminated, gamma, ridge):
            return X, rng.choice([1.0, -2.0, 3.5, 0.5, -0.75, 4.0], n), X_next, terminated, gamma, ridge


def expect_same_solution(student, solution, X, rewards, X_next, *rest, tolerance=TOLERANCE):
    got = student.lstd(X, rewards, X_next, *rest)
    expected = solution.lstd(X.copy(), rewards.copy(), X_next.copy(), *rest)
    expect_close(got, expected, atol=tolerance * np.abs(expected).max() + 1e-12)


@grades("lstd", weight=2)
@settings(max_examples=4)
@pytest.mark.parametrize("n, d", [(1, 1), (3, 1), (2, 2), (3, 2), (7, 4)])
@given(seed_of_batch=seeds, gamma=gammas, ridge=ridges)
def test_no_terminal_step(student, solution, n, d, seed_of_batch, gamma, ridge):
    """With no terminated transition, w solves the system"""
    expect_same_solution(student, solution, *batch(seed_of_batch, n, d, [], gamma, ridge))


@grades("lstd", weight=1.5)
@settings(max_examples=3)
@pytest.mark.parametrize("n, d, ends", [(3, 2, [2]), (4, 2, [1]), (6, 3, [0, 3, 5]), (3, 2, [0, 1, 2]), (1, 1, [0])])
@given(seed_of_batch=seeds, gamma=gammas, ridge=ridges)
def test_terminal_steps(student, solution, n, d, ends, seed_of_batch, gamma, ridge):
    """A terminated transition counts, with zeros for its next features"""
    expect_same_solution(student, solution, *batch(seed_of_batch, n, d, ends, gamma, ridge))


@grades("lstd", weight=0.5)
@pytest.mark.parametrize("d, ends", [(2, [0]), (3, [1]), (4, [0, 3])])
def test_square_batch(student, solution, seed, d, ends):
    """With as many transitions as features, some of them terminated"""
    expect_same_solution(student, solution, *batch(seed, d, d, ends, 0.75, 0.5))


@grades("lstd")
@pytest.mark.parametrize("ridge, tolerance", [(0.5, TOLERANCE), (3.0, TOLERANCE), (1e-3, 1e-6)])
@pytest.mark.parametrize(
    "X, rewards, X_next",
    [
        ([[1.5, 0.0]], [2.0], [[0.5, 1.0]]),
        ([[1.0, 0.0, 0.5], [0.25, 0.0, 2.0]], [2.0, -3.0], [[0.25, 1.0, 0.5], [-1.0, 0.5, 0.75]]),
    ],
)
def test_unseen_feature(student, solution, X, rewards, X_next, ridge, tolerance):
    """With fewer transitions than features, the ridge makes the system solvable"""
    args = (np.array(X), np.array(rewards), np.array(X_next), np.zeros(len(X), dtype=bool), 0.75, ridge)
    expect_same_solution(student, solution, *args, tolerance=tolerance)


@grades("lstd", weight=0.5)
@pytest.mark.parametrize("gamma", [0.0, 1.0])
def test_gamma_at_its_ends(student, solution, seed, gamma):
    """Gamma of 0 or 1"""
    expect_same_solution(student, solution, *batch(seed, 4, 2, [3], gamma, 0.5))


@grades("lstd", weight=0.5)
@pytest.mark.parametrize("reward_type", [int, float])
def test_integer_arrays(student, solution, reward_type):
    """Integer arrays"""
    X, X_next = np.array([[1, 0], [2, 1], [0, 3]]), np.array([[0, 1], [1, -1], [1, 1]])
    rewards = np.array([1.5, -2.25, 4.5]).astype(reward_type)
    expect_same_solution(student, solution, X, rewards, X_next, np.array([False, False, True]), 0.75, 0.5)


@grades("lstd", weight=0.5)
def test_long_batch(student, solution, seed):
    """Over a thousand transitions"""
    expect_same_solution(student, solution, *batch(seed, 1100, 2, range(49, 1100, 50), 0.5, 2.0))
