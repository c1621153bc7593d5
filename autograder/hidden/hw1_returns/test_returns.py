import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.testing import Live, grades, same_result

from ..strategies import ENDS, inner_rates, rows

RETURNS = ("discounted_return", "returns_to_go")


@grades(*RETURNS, weight=2)
@given(rewards=rows(), gamma=inner_rates)
def test_discounting(student, solution, exercise, rewards, gamma):
    """Later rewards are discounted"""
    same_result(student[exercise], solution[exercise], rewards, gamma)


@grades(*RETURNS)
@settings(max_examples=20)
@given(rewards=st.lists(st.integers(-5, 5), max_size=6))
def test_edges(student, solution, exercise, rewards):
    """Integer rewards, no rewards, and gamma of 0 or 1"""
    for gamma in ENDS:
        same_result(student[exercise], solution[exercise], np.array(rewards, dtype=int), gamma)
        same_result(student[exercise], solution[exercise], np.array(rewards, dtype=float), gamma)


@grades(*RETURNS, slow=True)
@pytest.mark.parametrize("length, gamma", [(40, 0.5), (150, 1.0), (1200, 0.999), (1200, 0.5)])
def test_long_episodes(student, solution, exercise, length, gamma):
    """Long episodes"""
    length = student[exercise].past_any_cap(length, most=2 * length + 100)
    # 0.5 ** 1075 is 0 in float64, so dividing by the discount fails here.
    same_result(student[exercise], solution[exercise], Live(f"1 + np.cos(np.arange({length}))"), gamma)
