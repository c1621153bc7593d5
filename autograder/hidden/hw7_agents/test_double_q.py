"""Double Q-learning. Overwritten tables have no ties, and the two disagree about the best action."""

import pytest
from hypothesis import example, given, settings

from rlgrade.rl.strategies import inner_rates, transitions
from rlgrade.testing import grades

from .agents import expect_steps, story


def never_terminated(steps):
    return [(*step[:4], False) for step in steps]


@grades("DoubleQ", weight=4)
@settings(max_examples=6)
@given(steps=transitions(3, 4, most=5).map(never_terminated), alpha=inner_rates, gamma=inner_rates)
@example(steps=story(1, 10, (3, 4), ending=0), alpha=0.25, gamma=0.75)
@example(steps=story(2, 10, (3, 4), ending=0), alpha=0.1, gamma=0.9)
def test_ordinary_steps(student, solution, exercise, seed, steps, alpha, gamma):
    """One table learns: it selects the next action, and the other values it"""
    expect_steps(student, solution, exercise, seed, steps, runs=3, shape=(3, 4), alpha=alpha, gamma=gamma)


@grades("DoubleQ", weight=1.5)
@pytest.mark.parametrize("steps", [[(0, 1, 2.0, 2, True)], story(3, 6, ending=1)])
def test_terminal_steps(student, solution, exercise, seed, steps):
    """On a terminated step, one table moves towards the reward alone"""
    expect_steps(student, solution, exercise, seed, steps, runs=5)


@grades("DoubleQ")
@pytest.mark.parametrize("number", [4, 5])
def test_from_zero(student, solution, exercise, seed, number):
    """From zero tables, where actions tie, each update is right"""
    expect_steps(student, solution, exercise, seed, story(number, 10, (2, 2)), overwrite=False, runs=2, shape=(2, 2))


@grades("DoubleQ", weight=2)
@pytest.mark.parametrize("terminated, repeats", [(True, 200), (False, 600)])
def test_coin(student, solution, exercise, seed, terminated, repeats):
    """A fair coin picks the table that learns"""
    # With gamma 0 the values are right whatever the target's mistakes, so those do not hide the coin.
    steps = [(0, 1, 7.25, 1, terminated)]
    expect_steps(student, solution, exercise, seed, steps, repeats=repeats, shape=(2, 2), gamma=0.0)
