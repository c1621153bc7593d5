"""Generalised advantage estimation."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, inner_rates, moderate_kinds
from rlgrade.testing import grades, same_result

from ..strategies import ENDS

REWARDS = np.array([1.0, -2.0, 4.5, 3.0, 0.5, -1.0])
VALUES = np.array([2.0, 0.5, -1.0, 7.0, -3.5, 1.5, 5.0])
LAST_VALUES = np.array([8.0, -6.0, 2.5, -4.0, 9.0, 3.0])


def flags(endings):
    """`endings` has a letter for each step: T is terminated, c cut short by truncation, B both, and . neither."""
    return np.array([each in "TB" for each in endings]), np.array([each in "cB" for each in endings])


def batch(endings, rewards=REWARDS, values=VALUES, last_values=LAST_VALUES):
    """The five arrays, as a real rollout gives them: within an episode, next_values[t] is values[t + 1]."""
    n_steps, (terminated, truncated) = len(endings), flags(endings)
    next_values = np.where(terminated | truncated, last_values[:n_steps], values[1 : n_steps + 1])
    return rewards[:n_steps], values[:n_steps], next_values, terminated, truncated


@st.composite
def batches(draw, letters):
    endings = draw(st.text(letters, min_size=2, max_size=7))
    numbers = arrays((len(endings) + 1,), moderate_kinds)
    return batch(endings, draw(numbers), draw(numbers), draw(numbers))


def expect_advantages(student, solution, steps, gamma=0.75, lam=0.4):
    same_result(student.gae, solution.gae, *steps, gamma, lam)


@grades("gae", weight=3)
@settings(max_examples=10)
@given(steps=batches("."), gamma=inner_rates, lam=inner_rates)
@example(steps=batch("."), gamma=0.75, lam=0.4)
@example(steps=batch(".."), gamma=0.75, lam=0.4)
@example(steps=batch("...."), gamma=0.75, lam=0.4)
def test_unfinished_episode(student, solution, steps, gamma, lam):
    """Within an episode that outlasts the batch"""
    expect_advantages(student, solution, steps, gamma, lam)


@grades("gae", weight=2)
@pytest.mark.parametrize("endings", ["T", ".T", "T.", "TT", "..T", ".T..", "T..T.T"])
def test_termination(student, solution, endings):
    """In batches with terminations, which remove the next value and stop the sum"""
    expect_advantages(student, solution, batch(endings))


@grades("gae", weight=2)
@pytest.mark.parametrize("endings", ["c", ".c", "c.", "cc", "..c", ".c..", "c..c.c"])
def test_truncation(student, solution, endings):
    """In batches with truncations, which keep the next value and stop the sum"""
    expect_advantages(student, solution, batch(endings))


@grades("gae")
@settings(max_examples=12)
@given(steps=batches("..TcB"), gamma=inner_rates, lam=inner_rates)
@example(steps=batch("B"), gamma=0.75, lam=0.4)
@example(steps=batch("B."), gamma=0.75, lam=0.4)
@example(steps=batch(".B..B"), gamma=0.75, lam=0.4)
@example(steps=batch(".c.TB."), gamma=0.9, lam=0.75)
def test_mixed_endings(student, solution, steps, gamma, lam):
    """In batches with all kinds of ending, and steps with both flags"""
    expect_advantages(student, solution, steps, gamma, lam)


@grades("gae", weight=0.5)
@pytest.mark.parametrize("endings", ["..", "..T."])
def test_next_values_as_given(student, solution, endings):
    """next_values need not repeat values"""
    n_steps = len(endings)
    expect_advantages(student, solution, (REWARDS[:n_steps], VALUES[:n_steps], LAST_VALUES[:n_steps], *flags(endings)))


@grades("gae", weight=0.5)
@pytest.mark.parametrize("gamma", ENDS)
@pytest.mark.parametrize("lam", ENDS)
@pytest.mark.parametrize("endings", ["...", ".T.c."])
def test_rates_at_their_ends(student, solution, gamma, lam, endings):
    """gamma and lam of 0 or 1"""
    expect_advantages(student, solution, batch(endings), gamma, lam)


@grades("gae", weight=0.5)
@pytest.mark.parametrize(
    "rewards, values",
    [
        ([1, -2, 5], [0.5, 0.25, -1.5, 2.0]),
        ([1, -2, 5], [3, 0, -1, 7]),
        ([1.5, -2.25, 5.0], [3, 0, -1, 7]),
        ([0.0, 0.0, 0.0], [0.5, 0.0, -1.5, 0.0]),
        ([3e5, -1e5, 2e5], [1e5, 0.0, -4e5, 2e5]),
        ([3e-6, -1e-6, 2e-6], [1e-6, 0.0, -4e-6, 2e-6]),
    ],
)
def test_other_numbers(student, solution, rewards, values):
    """Rewards and values that are integers, zero, large or tiny"""
    expect_advantages(student, solution, batch("...", np.array(rewards), np.array(values), np.array(values)))


@grades("gae", weight=0.5)
@pytest.mark.parametrize("n_steps, gamma, lam", [(1100, 1.0, 0.9995), (170, 0.1, 0.1)])
def test_long_batch(student, solution, n_steps, gamma, lam):
    """A long batch"""
    t = np.arange(n_steps + 1)
    expect_advantages(student, solution, batch("." * n_steps, REWARDS[t % 6], VALUES[t % 7], t), gamma, lam)
