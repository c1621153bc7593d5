"""`n_step_returns` and `lambda_returns`. Each case has both an `n` and a `lam`, and each function gets its own."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, inner_rates, moderate_kinds
from rlgrade.testing import grades, same_result

from .no_steps import blaming_the_lack_of_steps

BOTH = ("n_step_returns", "lambda_returns")
REWARDS, VALUES = np.array([1.0, -2.0, 4.5, 3.0, 7.0]), np.array([5.0, 8.0, -3.0, 2.5, 6.0, 16.0])


def expect_same_returns(student, solution, exercise, rewards, values, terminated, gamma, n, lam):
    rest = (n, gamma) if exercise == "n_step_returns" else (gamma, lam)
    same_result(student[exercise], solution[exercise], rewards, values, terminated, *rest)


@st.composite
def episodes(draw):
    length = draw(st.sampled_from([3, 2, 4, 1, 6, 9]))
    return draw(arrays((length,), moderate_kinds)), draw(arrays((length + 1,), moderate_kinds))


horizons = st.sampled_from([2, 3, 1, 4, 7])


@grades(*BOTH, weight=3)
@settings(max_examples=15)
@given(episode=episodes(), gamma=inner_rates, n=horizons, lam=inner_rates)
@example(episode=(REWARDS[:3], VALUES[:4]), gamma=0.5, n=2, lam=0.25)
@example(episode=(REWARDS, VALUES), gamma=0.75, n=3, lam=0.9)
@example(episode=(REWARDS, np.zeros(6)), gamma=0.75, n=3, lam=0.25)
@example(episode=(np.zeros(5), np.append(VALUES[:5], 0)), gamma=0.75, n=2, lam=0.25)
def test_terminated(student, solution, exercise, episode, gamma, n, lam):
    """The returns of an episode that terminated"""
    expect_same_returns(student, solution, exercise, *episode, True, gamma, n, lam)


@grades(*BOTH, weight=3)
@settings(max_examples=15)
@given(episode=episodes(), gamma=inner_rates, n=horizons, lam=inner_rates)
@example(episode=(REWARDS[:3], VALUES[:4]), gamma=0.5, n=2, lam=0.25)
@example(episode=(REWARDS, VALUES), gamma=0.75, n=3, lam=0.9)
@example(episode=(np.zeros(5), VALUES), gamma=0.75, n=3, lam=0.25)
def test_truncated(student, solution, exercise, episode, gamma, n, lam):
    """The returns of an episode that did not terminate"""
    expect_same_returns(student, solution, exercise, *episode, False, gamma, n, lam)


@grades(*BOTH)
@pytest.mark.parametrize("terminated", [True, False])
@pytest.mark.parametrize("n, lam", [(1, 0.0), (5, 1.0), (6, 1.0), (1000, 1.0)])
def test_td_and_monte_carlo(student, solution, exercise, terminated, n, lam):
    """Looking one step ahead, and all the way to the end"""
    expect_same_returns(student, solution, exercise, REWARDS, VALUES, terminated, 0.75, n, lam)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("terminated", [True, False])
@pytest.mark.parametrize("gamma", [0.0, 1.0])
@pytest.mark.parametrize("n, lam", [(2, 0.25), (4, 0.9)])
def test_gamma_at_its_ends(student, solution, exercise, terminated, gamma, n, lam):
    """gamma = 0 and gamma = 1"""
    expect_same_returns(student, solution, exercise, REWARDS, VALUES, terminated, gamma, n, lam)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("terminated", [True, False])
@pytest.mark.parametrize(
    "rewards, values",
    [
        (REWARDS.astype(int), VALUES),
        (REWARDS, VALUES.astype(int)),
        (REWARDS.astype(int), VALUES.astype(int)),
        (REWARDS * 1e6, VALUES * 1e6),
        (REWARDS * 1e-7, VALUES * 1e-7),
    ],
)
def test_other_numbers(student, solution, exercise, rewards, values, terminated):
    """Integer arrays, and large and tiny numbers"""
    expect_same_returns(student, solution, exercise, rewards, values, terminated, 0.75, 2, 0.25)


@grades(*BOTH, weight=0.5)
@pytest.mark.parametrize("terminated", [True, False])
@pytest.mark.parametrize("n, lam", [(1, 0.9), (3, 0.25)])
def test_shortest_episodes(student, solution, exercise, terminated, n, lam):
    """Episodes of one step, and of none"""
    expect_same_returns(student, solution, exercise, REWARDS[:1], VALUES[:2], terminated, 0.75, n, lam)
    with blaming_the_lack_of_steps():
        expect_same_returns(student, solution, exercise, REWARDS[:0], VALUES[:1], terminated, 0.75, n, lam)


@grades(*BOTH, weight=0.5, slow=True)
@pytest.mark.parametrize("terminated, gamma, n, lam", [(True, 0.0004, 3, 0.5), (False, 0.999, 130, 0.99)])
def test_long_episode(student, solution, exercise, terminated, gamma, n, lam):
    """A long episode"""
    # Long enough for 0.0004**t to reach 0, and short enough to average every n-step return in plain loops.
    times = np.arange(151)
    rewards, values = times[:-1] % 11 - 4.25, times % 7 + 0.5
    expect_same_returns(student, solution, exercise, rewards, values, terminated, gamma, n, lam)


@grades("n_step_returns", weight=0.5)
def test_end_past_256(student, solution, exercise):
    """The end of an episode of 300 steps"""
    # `is` in place of == works on small integers only.
    times = np.arange(301)
    expect_same_returns(student, solution, exercise, times[:-1] % 11 - 4.25, times % 7 + 0.5, True, 0.9, 2, 0.5)
