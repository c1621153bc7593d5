from itertools import product

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import grades, same_result, same_update

from ..strategies import ENDS, inner_rates, numbers, rates, rows, seeds

TD = ("td_error", "td0_update")


@grades("sample_average_update")
@settings(max_examples=80)
@given(value=numbers, target=numbers, count=st.sampled_from([2, 1, 3, 4, 10, 77, 1500, 10**7]))
@example(value=1000.0, target=1000.001, count=2)
@example(value=0.0, target=1e-9, count=2)
def test_running_mean(student, solution, value, target, count):
    """The mean after one more sample"""
    same_result(student.sample_average_update, solution.sample_average_update, float(value), target, count)


@grades("constant_step_update")
@given(value=numbers, target=numbers, alpha=inner_rates)
@example(value=1000.0, target=1000.001, alpha=0.5)
@example(value=0.0, target=1e-9, alpha=0.5)
def test_constant_step(student, solution, value, target, alpha):
    """A step of size alpha towards the target"""
    for step in (alpha, 0.0, 1.0):
        same_result(student.constant_step_update, solution.constant_step_update, float(value), target, step)


@st.composite
def transitions(draw):
    """`(V, s, r, s_next)`. In small tables `s_next` is often `s`, and any state may be terminal."""
    V, pick = draw(rows()), draw(seeds)
    return V, pick % len(V), draw(numbers), pick // 13 % len(V)


def expect_same_td(student, solution, exercise, transition, terminated, alpha, gamma):
    if exercise == "td_error":
        same_result(student.td_error, solution.td_error, *transition, terminated, gamma)
    else:
        same_update(student.td0_update, solution.td0_update, *transition, terminated, alpha, gamma)


@grades(*TD, weight=2)
@given(transition=transitions(), alpha=inner_rates, gamma=inner_rates)
@example(transition=(np.full(2, 1000.0), 0, 500.001, 1), alpha=0.5, gamma=0.5)
@example(transition=(np.zeros(2), 0, 1e-9, 1), alpha=0.5, gamma=0.5)
def test_ordinary_step(student, solution, exercise, transition, alpha, gamma):
    """An ordinary step bootstraps from the next state"""
    expect_same_td(student, solution, exercise, transition, False, alpha, gamma)


@grades(*TD)
@settings(max_examples=30)
@given(transition=transitions(), alpha=rates, gamma=rates)
def test_terminal_step(student, solution, exercise, transition, alpha, gamma):
    """A terminal step does not bootstrap"""
    expect_same_td(student, solution, exercise, transition, True, alpha, gamma)


@grades(*TD)
@settings(max_examples=8)
@given(transition=transitions())
def test_rates_at_their_ends(student, solution, exercise, transition):
    """Rates of 0 or 1"""
    for terminated, alpha, gamma in product((False, True), ENDS, ENDS):
        expect_same_td(student, solution, exercise, transition, terminated, alpha, gamma)
