"""The model, as its length and its samples show it."""

import numpy as np
import pytest
from hypothesis import example, given, settings

from rlgrade.rl import call, expect_seeded_agent, same_agent
from rlgrade.rl.strategies import transitions
from rlgrade.sandbox.worker.leftovers import clear_leftovers
from rlgrade.testing import expect_close, grades, in_worker, mismatch, seeded_rng

LENGTH = call("__len__")
MANY_PAIRS = 1200
UNEVEN = [(0, 2, 0.5, 1, False), *((1, a, a - 1.5, 0, a == 3) for a in range(5))]
"""One pair in state 0 and five in state 1."""


def added(steps):
    return [call("add", *step) for step in steps]


def expect_same(student, solution, steps, **options):
    same_agent(student.Model, solution.Model, steps=steps, draws=0, **options)


@grades("Model", weight=2)
@settings(max_examples=6)
@given(steps=transitions(3, 2, most=6))
@example(steps=[(0, 1, 1.0, 1, False), (0, 0, 1.0, 1, False), (1, 0, 2.0, 0, True), (0, 1, 3.0, 2, False)])
@example(steps=[(1, 11, 1.0, 0, False), (11, 1, 1.0, 0, False), (1, 11, 1.0, 0, False), (0, 111, 0.0, 0, False)])
@example(steps=[(np.int64(2), np.int64(1), 1, np.int64(0), False), (2, 1, 0, 0, False)])
def test_length(student, solution, steps):
    """Its length is the number of different pairs"""
    expect_same(student, solution, [LENGTH, *(each for add in added(steps) for each in (add, LENGTH))])


@grades("Model", weight=2)
@pytest.mark.parametrize(
    "outcomes",
    [
        [(2.5, 3, False)],
        [(-7.123456789, 0, True)],
        [(2.5, 3, False), (-1.0, 4, False), (0.0, 0, False)],
        [(4, 3, True), (4, 3, False), (6, 2, True)],
    ],
)
def test_latest_outcome(student, solution, seed, outcomes):
    """With one pair, a sample is that pair with its latest outcome"""
    adds = added((2, 1, *outcome) for outcome in outcomes)
    expect_same(student, solution, [each for add in adds for each in (add, call("sample", seeded_rng(seed)))], runs=4)


@grades("Model", weight=2)
@pytest.mark.parametrize("steps", [UNEVEN, [(0, 0, 1.0, 1, False), (1, 1, 2.0, 2, True), (0, 0, -3.0, 2, False)]])
def test_samples(student, solution, seed, steps):
    """A sample is a pair that was seen, with its own outcome, and leaves the model as it is"""
    samples = [call("sample", seeded_rng(seed))] * 4
    expect_same(student, solution, [*added(steps), *samples, LENGTH], runs=4)


@grades("Model", weight=3)
@pytest.mark.parametrize(
    "first, later", [(UNEVEN[:2], UNEVEN[2:]), (UNEVEN[:1], [(1, 0, r, 0, False) for r in range(6)])]
)
def test_uniform(student, solution, seed, first, later):
    """Every pair is equally likely"""
    sample = call("sample", seeded_rng(seed))  # the early one catches a list of the pairs that is made only once
    expect_same(student, solution, [*added(first), sample, *added(later), sample], repeats=300)


def filled(model_class, n_pairs):
    clear_leftovers(model_class)
    model = model_class()
    for s in range(n_pairs):
        model.add(s // 4, s % 4, 1.0, 0, False)
    return model


def length_with(model_class, n_pairs):
    return len(filled(model_class, n_pairs))


@grades("Model", weight=0.5)
def test_many_pairs(student, solution):
    """It keeps more than a thousand pairs"""
    got = in_worker(length_with, student.Model, MANY_PAIRS).value
    expect_close(got, length_with(solution.Model, MANY_PAIRS), "length")


def states_sampled(model_class, n_pairs, rng):
    model = filled(model_class, n_pairs)
    return [int(model.sample(rng)[0]) for _ in range(200)]


@grades("Model", weight=0.5, slow=True, diagnose=False)
def test_old_and_new_pairs(student, seed):
    """In a large model, the oldest and the newest pairs are both sampled"""
    states = in_worker(states_sampled, student.Model, MANY_PAIRS, seeded_rng(seed)).value
    sixths = {6 * 4 * s // MANY_PAIRS for s in states}  # correct code misses one with chance below 1e-14
    if sixths != set(range(6)):
        raise mismatch("Its samples come from only some sixths of the pairs.", sorted(sixths), list(range(6)))


@grades("Model", weight=0.5, diagnose=False)
def test_is_seeded(student, seed):
    """Two models share nothing, and all randomness comes from rng"""
    adds = [each for add in added(UNEVEN) for each in (add, LENGTH)]
    expect_seeded_agent(student.Model, steps=[*adds, *[call("sample", seeded_rng(seed))] * 18])
