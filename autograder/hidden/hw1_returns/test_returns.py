import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import inner_rates, rows
from rlgrade.testing import grades, same_result

from ..strategies import ENDS

RETURNS = ("discounted_return", "returns_to_go")


@grades(*RETURNS, weight=3)
@given(rewards=rows(), gamma=inner_rates)
@example(rewards=np.array([1.0, 4.0, 8.0]), gamma=0.5)
@example(rewards=np.array([3.0]), gamma=0.25)
@example(rewards=np.array([0.0, -1.0, 0.0, 0.0, 2.5, 0.0]), gamma=0.3719)
@example(rewards=np.array([-2e-5, 1e-5, 3e-5]), gamma=0.9995)
@example(rewards=np.array([1.0, 2.0, 3e12]), gamma=0.0004)
def test_discounting(student, solution, exercise, rewards, gamma):
    """Later rewards are discounted"""
    same_result(student[exercise], solution[exercise], rewards, gamma)


@grades(*RETURNS, weight=0.5)
@settings(max_examples=20)
@given(rewards=st.lists(st.integers(-5, 5), min_size=1, max_size=6), gamma=st.sampled_from([0.5, 0.9, 0.0, 1.0]))
@example(rewards=[1, 2, 1], gamma=0.5)
@example(rewards=[-3, 1, -2, 5], gamma=0.9)
def test_integer_rewards(student, solution, exercise, rewards, gamma):
    """Rewards that are integers"""
    same_result(student[exercise], solution[exercise], np.array(rewards), gamma)


@grades(*RETURNS, weight=0.5)
@pytest.mark.parametrize("gamma", [0.0, 1.0])
@pytest.mark.parametrize("rewards", [[3.0, 5.0], [-2.5], [0.0, 1.5, -4.0, 2.0], [1, -2, 4], [-1.0] * 6])
def test_gamma_at_its_ends(student, solution, exercise, rewards, gamma):
    """Gamma of 0 or 1"""
    same_result(student[exercise], solution[exercise], np.array(rewards), gamma)


@grades(*RETURNS, weight=0.5)
@pytest.mark.parametrize("gamma", ENDS)
@pytest.mark.parametrize("rewards", [np.array([]), np.array([], dtype=int), np.array([2.5])])
def test_short_episodes(student, solution, exercise, rewards, gamma):
    """Episodes with one reward or none"""
    same_result(student[exercise], solution[exercise], rewards, gamma)


@grades(*RETURNS, slow=True)
@pytest.mark.parametrize("length, gamma", [(40, 0.5), (150, 1.0), (1200, 0.999), (1200, 0.5)])
def test_long_episodes(student, solution, exercise, length, gamma):
    """Long episodes"""
    # No longer than this, as summing afresh for each step is a fair way, and discounted_return may build on it.
    if exercise == "discounted_return" and gamma == 0.999:
        length = 2500
    # 0.5 ** 1075 is 0 in float64, so dividing by the discount fails here.
    same_result(student[exercise], solution[exercise], 1 + np.cos(np.arange(length)), gamma)
