"""Prioritized sweeping. The reference follows every way of breaking a tie.

Where a priority may equal theta, all numbers are sums of halves and quarters, so that no rounding decides it.
"""

import pytest
from hypothesis import given, settings

from rlgrade.rl.strategies import inner_rates, transitions
from rlgrade.testing import grades

from .agents import expect_steps, story

SWEEPING = "PrioritizedSweeping"
CHAIN = [(0, 0, 0.0, 1, False), (1, 1, 0.0, 2, False), (2, 0, 0.0, 3, False)]


def from_zero(student, solution, seed, steps, shape=(5, 2), alpha=0.5, gamma=0.75, theta=0.125, **settings):
    options = {"shape": shape, "alpha": alpha, "gamma": gamma, "theta": theta}
    expect_steps(student, solution, SWEEPING, seed, steps, overwrite=False, **options, **settings)


@grades(SWEEPING, weight=2)
@pytest.mark.parametrize("terminated", [False, True])
@pytest.mark.parametrize("n_planning, alpha, gamma", [(1, 0.25, 0.75), (3, 0.1, 0.9), (0, 0.25, 0.75)])
def test_no_predecessors(student, solution, seed, terminated, n_planning, alpha, gamma):
    """A pair that nothing leads to gets one planning update, if n_planning allows"""
    steps = [(0, a, r, s_next, terminated) for a, r, s_next in [(1, 12.5, 1), (0, -14.0, 2), (1, -11.0, 2), (0, 9, 1)]]
    expect_steps(student, solution, SWEEPING, seed, steps, n_planning=n_planning, alpha=alpha, gamma=gamma)


@grades(SWEEPING, weight=1.5)
@pytest.mark.parametrize(
    "theta, steps",
    [
        (2.0, [(0, 0, r, 1, True) for r in (1.5, -1.75, 2.0, -2.0, 2.25)]),
        (0.5, [(0, 0, 0.25, 1, False), (0, 1, -0.625, 1, False)]),
        (0.0, [(0, 0, 2.0**-12, 1, False)]),
        (3.0, [(0, 0, 0.0, 1, False), (1, 0, 8.0, 2, True), (1, 1, 10.0, 2, True)]),
    ],
)
def test_threshold(student, solution, seed, theta, steps):
    """Q is right when priorities are below, at and just above theta"""
    from_zero(student, solution, seed, steps, theta=theta, n_planning=2)


@grades(SWEEPING, weight=3)
@pytest.mark.parametrize(
    "n_planning, steps",
    [
        (2, [*CHAIN, (3, 1, 16.0, 4, True)]),
        (6, [*CHAIN, (3, 1, 16.0, 4, False)]),
        (4, [(0, 0, 0.0, 2, False), (0, 1, 0.0, 2, False), (1, 0, 0.0, 2, False), (2, 1, 8.0, 3, False)]),
        (3, [(1, 0, 8.0, 2, False), (0, 0, 0.0, 1, False), (1, 0, -16.0, 2, False)]),
        (3, [(0, 0, 8.0, 1, True), (1, 0, 4.0, 2, False)]),
    ],
)
def test_predecessors(student, solution, seed, n_planning, steps):
    """A change in a state's value is swept back to the pairs that lead there"""
    from_zero(student, solution, seed, steps, n_planning=n_planning)


@grades(SWEEPING)
@pytest.mark.parametrize("n_planning, alpha, terminated", [(3, 0.5, False), (2, 0.5, True), (120, 0.01, False)])
def test_leading_to_itself(student, solution, seed, n_planning, alpha, terminated):
    """A pair that leads back to its own state enters the queue again"""
    from_zero(student, solution, seed, [(1, 0, 8.0, 1, terminated)], alpha=alpha, n_planning=n_planning)


FAN = [(0, 0, 0.0, 3, False), (1, 0, 1.0, 3, False), (2, 0, -2.0, 3, False), (3, 0, 16.0, 4, True)]
IDLE = (4, 1, 0.0, 4, True)
"""It has no error, so the call only goes on with the queue."""


@grades(SWEEPING, weight=2)
@pytest.mark.parametrize(
    "steps",
    [
        [*FAN, IDLE, IDLE, IDLE, IDLE],
        [*FAN, (3, 1, 64.0, 4, False), IDLE, IDLE, IDLE, IDLE],
        [*FAN, (3, 0, -7.0, 4, False), (2, 1, 4.5, 4, False), IDLE, IDLE, IDLE, IDLE],
    ],
)
def test_waiting(student, solution, seed, steps):
    """Q is right when several pairs wait in the queue from one call to the next"""
    from_zero(student, solution, seed, steps, n_planning=1)


@grades(SWEEPING)
@pytest.mark.parametrize(
    "n_planning, steps",
    [
        (3, [(0, 0, 8.0, 1, False), (0, 0, 12.0, 2, False), (1, 0, 16.0, 3, False), (2, 0, 4.0, 3, False)]),
        (1, [*FAN, (2, 0, 0.5, 4, True), IDLE, IDLE, IDLE]),
    ],
)
def test_changed_outcomes(student, solution, seed, n_planning, steps):
    """Q is right after a pair's outcome has changed"""
    from_zero(student, solution, seed, steps, n_planning=n_planning)


@grades(SWEEPING, weight=2)
@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("n_planning, theta", [(1, 0.3137), (2, 2.3137), (3, 1.3137)])
def test_busy_queue(student, solution, seed, number, n_planning, theta):
    """Q is right over many steps in a small world"""
    steps = story(10 * n_planning + number, 16)
    expect_steps(student, solution, SWEEPING, seed, steps, overwrite=number > 0, n_planning=n_planning, theta=theta)


@grades(SWEEPING, weight=0.5)
@settings(max_examples=6)
@given(steps=transitions(3, 2, most=8), alpha=inner_rates, gamma=inner_rates)
def test_generated(student, solution, seed, steps, alpha, gamma):
    """Q is right on generated steps and rates"""
    expect_steps(student, solution, SWEEPING, seed, steps, alpha=alpha, gamma=gamma, n_planning=2)
