from itertools import combinations

import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete

from rlgrade.rl import expect_seeded_draws, same_draws
from rlgrade.testing import Failure, Unjudged, as_numbers, expect_distribution, grades, mismatch, seeded_rng

STRETCHES = [(0, 0.02), (0.02, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 0.98), (0.98, 1.01)]
"""Of a coordinate's range. The last takes in `high` itself."""
VECTOR = Box(np.float32([0, -3, 10]), np.float32([1, -1, 500]))
MATRIX = Box(np.array([[0, 1.0], [-9, 4]]), np.array([[1e-3, 1], [9, 5]]), dtype=np.float64)
SINGLE = Box(2.0, 6.0, (1,))
BLOCK = Box(-3.0, -1.0, (2, 1, 3))


@grades("random_action", weight=3)
@pytest.mark.parametrize(
    "n, start, draws", [(1, 3, 5), (2, 0, 300), (6, 0, 1000), (3, -1, 300), (4, 5, 300), (40, -50, 1500)]
)
def test_discrete(student, solution, seed, n, start, draws):
    """Uniform over a Discrete space, wherever it starts"""
    space = Discrete(n, start=start)
    student.random_action(space, seeded_rng(seed))  # first by itself, so that a crash can be matched with a mistake's
    same_draws(student.random_action, solution.random_action, space, seed=seed, n=draws)


def drawn_fractions(student, box, times, seed):
    """One row per draw, each coordinate as a fraction of its range. Coordinates with no range are left out."""
    actions = student.random_action.repeat(times, box, seeded_rng(seed))
    if np.size(actions[0]) != box.low.size:
        as_numbers(actions[0], box.shape)
    values = as_numbers(actions, (times, *np.shape(actions[0])), "list of actions").reshape(times, -1)
    low, high = box.low.ravel().astype(float), box.high.ravel().astype(float)
    outside = ~((low <= values) & (values <= high)).all(axis=1)
    if outside.any():
        raise mismatch("Its action lies outside the space.", values[outside][0], f"from {low} to {high}", "outside-box")
    wide = low < high
    return (values[:, wide] - low[wide]) / (high - low)[wide]


def expect_frequencies(count, events, n, symptom):
    """`events` maps the name of each event that `count(times, batch)` counts to its probability."""
    try:
        expect_distribution(count, list(events.values()), n, list(events).__getitem__)
    except Failure as failure:
        if "came up" in failure.text:
            failure.symptom = symptom
        raise


def expect_continuous(fractions):
    # Among 300 float32 draws, even one repeat has a chance below 1%; nine have none worth counting.
    for i, column in enumerate(fractions[:300].T):
        distinct = len(set(column.tolist()))
        if distinct <= len(column) - 9:
            text = f"In {len(column)} calls, coordinate {i} took too few different values."
            raise mismatch(text, distinct, len(column), "box-not-uniform")


def expect_uniform(student, box, draws, seed):
    events = {
        f"coordinate {i} at {low:.0%} to {min(high, 1):.0%} of its range": min(high, 1) - low
        for i in range(np.count_nonzero(box.low < box.high))
        for low, high in STRETCHES
    }

    def count(times, batch):
        fractions = drawn_fractions(student, box, times, 10 * seed + batch)
        expect_continuous(fractions)
        return np.array([np.count_nonzero((low <= u) & (u < high)) for u in fractions.T for low, high in STRETCHES])

    expect_frequencies(count, events, draws, "box-not-uniform")


@grades("random_action", weight=2, diagnose=False)
@pytest.mark.parametrize("box, draws", [(VECTOR, 600), (MATRIX, 300), (SINGLE, 600), (BLOCK, 200)])
def test_box_is_uniform(student, seed, box, draws):
    """Each coordinate of a Box is uniform between its own bounds"""
    expect_uniform(student, box, draws, seed)


@grades("random_action", diagnose=False)
@pytest.mark.parametrize("box, draws", [(VECTOR, 600), (MATRIX, 300), (BLOCK, 200)])
def test_box_is_independent(student, seed, box, draws):
    """The coordinates of a Box are drawn independently"""
    pairs = list(combinations(range(np.count_nonzero(box.low < box.high)), 2))
    events = {f"coordinates {i} and {j} in the same quarter of their ranges": 0.25 for i, j in pairs}

    def count(times, batch):
        quarters = (4 * drawn_fractions(student, box, times, 10 * seed + batch)).astype(int)
        return np.array([np.count_nonzero(quarters[:, i] == quarters[:, j]) for i, j in pairs])

    try:
        expect_frequencies(count, events, draws, "coordinates-dependent")
    except Failure:
        try:
            expect_uniform(student, box, draws, seed)
        except Failure as failure:  # an uneven spread would look like dependence
            raise Unjudged(failure.text, failure.symptom) from None
        raise


@grades("random_action", weight=0.5, diagnose=False)
@pytest.mark.parametrize("box", [VECTOR, MATRIX, SINGLE, BLOCK, Box(-1.0, 1.0, (2,))])
def test_box_form(student, seed, box):
    """A Box action is an array with the space's shape and dtype"""
    actions = student.random_action.repeat(5, box, seeded_rng(seed))
    for action in actions:
        as_numbers(action, box.shape)
        if not isinstance(action, np.ndarray) or action.dtype != box.dtype:
            kind = str(action.dtype) if isinstance(action, np.ndarray) else f"a Python {type(action).__name__}"
            raise mismatch("Its action does not have the space's dtype.", kind, str(box.dtype), "wrong-dtype")
    if all(np.array_equal(action, actions[0]) for action in actions):
        raise Unjudged("It always gives the same action.", "box-not-uniform")


@grades("random_action", weight=0.5, diagnose=False)
@pytest.mark.parametrize("space", [Discrete(5), VECTOR])
def test_random_action_is_seeded(student, seed, space):
    """All its randomness comes from rng"""
    expect_seeded_draws(student.random_action, space, seed=seed)
