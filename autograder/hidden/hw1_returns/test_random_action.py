from itertools import combinations

import numpy as np
import pytest

from rlgrade.testing import (
    Failure,
    Live,
    as_numbers,
    expect_distribution,
    expect_draws,
    grades,
    mismatch,
    seeded_rng,
)

from ..sampling import chances_of, same_draws_for_equal_seeds

PARTS = [(0, 0.02), (0.02, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 0.98), (0.98, 1.01)]


def expect_uniform_integers(student, solution, space, seed, n):
    expect_draws(student.random_action, [space], chances_of(solution.random_action, space.build()), seed, n)


def box_actions(student, space, times, seed):
    """One row per draw, each coordinate as a fraction of its range. Coordinates with no range are left out."""
    box, actions = space.build(), student.random_action.repeat(times, space, seeded_rng(seed))
    for action in actions:
        if type(action) is not np.ndarray or action.shape != box.shape or action.dtype != box.dtype:
            as_numbers(action, box.shape)
            kind = str(action.dtype) if type(action) is np.ndarray else f"a Python {type(action).__name__}"
            raise mismatch("Its action does not have the space's dtype.", kind, str(box.dtype), "wrong-dtype")
    values, low, high = np.array(actions, dtype=float).reshape(times, -1), box.low.ravel(), box.high.ravel()
    outside = ~((low <= values) & (values <= high)).all(axis=1)
    if outside.any():
        raise mismatch("Its action lies outside the space.", values[outside][0], f"from {low} to {high}", "outside-box")
    wide = low < high
    return (values[:, wide] - low[wide]) / (high.astype(float) - low)[wide]


def expect_uniform_box(student, space, seed, n):
    box = space.build()
    coordinates = range(np.count_nonzero(box.low < box.high))
    pairs = list(combinations(coordinates, 2))
    events = [
        (f"coordinate {i} at {low:.0%} to {min(high, 1):.0%} of its range", min(high, 1) - low)
        for i in coordinates
        for low, high in PARTS
    ]
    events += [(f"coordinates {i} and {j} in the same quarter of their ranges", 0.25) for i, j in pairs]

    def draw(times, batch):
        u = box_actions(student, space, times, 10 * seed + batch)
        _expect_continuous_and_separate(u[:300], pairs)
        quarter = (4 * u).astype(int)
        counts = [np.count_nonzero((low <= u[:, i]) & (u[:, i] < high)) for i in coordinates for low, high in PARTS]
        return np.array(counts + [np.count_nonzero(quarter[:, i] == quarter[:, j]) for i, j in pairs])

    expect_distribution(draw, [chance for _, chance in events], n, lambda event: events[event][0])


def _expect_continuous_and_separate(u, pairs):
    # Among 300 float32 draws, even one repeat has a chance below 1%; nine have none worth counting.
    for i, column in enumerate(u.T):
        if (distinct := len(set(column.tolist()))) <= len(u) - 9:
            raise mismatch(f"In {len(u)} calls, coordinate {i} took too few different values.", distinct, len(u))
    for i, j in pairs:
        if np.abs(u[:, i] - u[:, j]).max() < 1e-4:
            raise Failure(f"Coordinates {i} and {j} always sit at the same point of their ranges.", "one-draw-for-all")


@grades("random_action", weight=2)
@pytest.mark.parametrize(
    "n, start, draws", [(1, 3, 5), (2, 0, 300), (6, 0, 1000), (3, -1, 300), (4, 5, 300), (40, -50, 1500)]
)
def test_discrete(student, solution, seed, n, start, draws):
    """Uniform over a Discrete space, wherever it starts"""
    expect_uniform_integers(student, solution, Live(f"gym.spaces.Discrete({n}, start={start})"), seed, draws)


@grades("random_action", weight=2, diagnose=False)
@pytest.mark.parametrize(
    "space, draws",
    [
        ("gym.spaces.Box(np.float32([0, -3, 10]), np.float32([1, -1, 500]))", 600),
        ("gym.spaces.Box(np.array([[0, 1.0], [-9, 4]]), np.array([[1e-3, 1], [9, 5]]), dtype=np.float64)", 300),
        ("gym.spaces.Box(-2.0, 2.0, (1,))", 600),
        ("gym.spaces.Box(-1.0, 1.0, (2, 1, 3))", 200),
    ],
)
def test_box(student, seed, space, draws):
    """Uniform and independent in each coordinate of a Box, with its shape and dtype"""
    expect_uniform_box(student, Live(space), seed, draws)


@grades("random_action", diagnose=False)
def test_random_action_is_seeded(student, seed):
    """Draws vary, and equal seeds repeat them"""
    discrete, box = Live("gym.spaces.Discrete(5)"), Live("gym.spaces.Box(-1.0, 1.0, (2,))")
    for space in (discrete, box):
        same_draws_for_equal_seeds(student.random_action, space, seed=seed)
