"""What is asked of every agent."""

import numpy as np
import pytest

from rlgrade.rl import call, expect_seeded_agent
from rlgrade.testing import grades

from .agents import AGENTS, arguments, expect_steps, story, tables_of


@grades(*AGENTS, weight=0.5)
@pytest.mark.parametrize("shape", [(3, 2), (2, 4), (3, 3), (1, 1)])
def test_values(student, solution, exercise, seed, shape):
    """Its tables start at zero, and values gives the row to act on and changes nothing"""
    reads = [call("values", s) for s in range(shape[0])]
    expect_steps(student, solution, exercise, seed, reads, shape=shape)


@grades(*AGENTS, weight=0.5)
def test_values_after_learning(student, solution, exercise, seed):
    """After updates, values follows the tables"""
    steps = [(0, 1, 2.0, 1, False), call("values", 0), (1, 0, -3.0, 0, False), call("values", 0), call("values", 1)]
    expect_steps(student, solution, exercise, seed, steps, overwrite=False)


@grades(*AGENTS, weight=0.5)
@pytest.mark.parametrize("alpha, gamma", [(0.0, 0.5), (1.0, 0.5), (0.5, 0.0), (0.5, 1.0), (1, 1)])
def test_rates_at_their_ends(student, solution, exercise, seed, alpha, gamma):
    """Updates are right with rates of 0 or 1"""
    steps = [(0, 1, 2.0, 1, False), (1, 0, -3.5, 0, False), (1, 0, 5.0, 2, True)]
    expect_steps(student, solution, exercise, seed, steps, alpha=alpha, gamma=gamma)


@grades(*AGENTS, weight=0.5)
@pytest.mark.parametrize(
    "shape, steps",
    [
        ((1, 1), [(0, 0, 1.0, 0, False), (0, 0, -2.5, 0, False), (0, 0, 4.0, 0, True)]),
        ((2, 2), [(0, 1, 3, 1, False), (1, 0, -2, 0, False), (0, 1, 7, 1, True)]),
        ((2, 3), [(np.int64(1), np.int64(2), 1.5, np.int64(0), False), (1, 2, -4.0, 1, False), (0, 0, 1.0, 1, False)]),
        ((2, 2), [(0, 1, 4321.5, 1, False), (1, 1, 0.001234, 0, False), (1, 0, -1e6, 0, True)]),
    ],
)
def test_other_inputs(student, solution, exercise, seed, shape, steps):
    """From zero, updates are right with other shapes, types and sizes of reward"""
    expect_steps(student, solution, exercise, seed, steps, overwrite=False, shape=shape, alpha=0.3719, gamma=0.9)


@grades(*AGENTS, weight=0.5, diagnose=False)
def test_is_seeded(student, exercise, seed):
    """Two objects share nothing, and all randomness comes from rng"""
    args = arguments(exercise, seed, shape=(4, 2), alpha=0.1, n_planning=2)
    expect_seeded_agent(student[exercise], *args, steps=story(0, 45, (4, 2)), state=tables_of(exercise))
