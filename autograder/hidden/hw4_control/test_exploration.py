from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import grades, same_result

from ..epsilon_greedy import EXPLORING, TIED, expect_epsilon_greedy, expect_seeded
from ..strategies import inner_rates, rates, rows, rows_of_every_kind, seeds

untied_rows = rows().map(lambda q: q + (q == q.max()).cumsum() * (q == q.max()) * (1 + abs(q.max())) / 4)
episodes = st.sampled_from([1, 0, 2, 3, 7, 10, 50, 99, 100, 101, 999, 5000, 10**6])


@grades("epsilon_greedy_probs")
@settings(max_examples=40)
@given(q=untied_rows, epsilon=inner_rates)
def test_one_best_action(student, solution, q, epsilon):
    """One best action"""
    same_result(student.epsilon_greedy_probs, solution.epsilon_greedy_probs, q, epsilon)


@grades("epsilon_greedy_probs")
@settings(max_examples=7)
@given(rows=rows_of_every_kind, epsilon=inner_rates)
@example(rows=[np.array(q, float) for q in ([1, 1, 2], [1, 1, 0, 1], [0] * 5, [0, 2, 2, 2, 1, 2])], epsilon=0.5)
def test_ties_and_ends(student, solution, rows, epsilon):
    """Ties, near ties, and epsilon of 0 or 1"""
    for q, value in product(rows, (epsilon, 0.0, 1.0)):
        same_result(student.epsilon_greedy_probs, solution.epsilon_greedy_probs, q, value)


@grades("epsilon_greedy")
@settings(max_examples=5)
@given(rows=rows_of_every_kind, run=seeds)
def test_greedy(student, solution, exercise, seed, rows, run):
    """With epsilon 0 it draws evenly from the best actions"""
    for q in rows:
        expect_epsilon_greedy(student, solution, exercise, q, 0.0, seed + run, n=12)


@grades("epsilon_greedy", weight=2, slow=True)
@pytest.mark.parametrize("q, epsilon", EXPLORING)
def test_exploration(student, solution, exercise, seed, q, epsilon):
    """It explores at the right rate, over all actions"""
    expect_epsilon_greedy(student, solution, exercise, q, epsilon, seed, n=1000)


@grades("epsilon_greedy", weight=2, slow=True)
@pytest.mark.parametrize("q, epsilon", TIED)
def test_ties(student, solution, exercise, seed, q, epsilon):
    """Tied best actions are equally likely"""
    expect_epsilon_greedy(student, solution, exercise, q, epsilon, seed, n=600)


@grades("epsilon_greedy")
def test_is_seeded(student, exercise, seed):
    """Draws vary, and equal seeds repeat them"""
    expect_seeded(student, exercise, seed)


@grades("linear_epsilon")
@settings(max_examples=40)
@given(one=rates, other=rates, duration=st.sampled_from([4, 1, 2, 10, 37, 1000, 10**6]))
def test_linear_decay(student, solution, one, other, duration):
    """A straight line from start to end, and then end"""
    start, end = max(one, other), min(one, other)
    for episode in sorted({0, 1, duration // 3, duration - 1, duration, duration + 1, 3 * duration}):
        same_result(student.linear_epsilon, solution.linear_epsilon, episode, start, end, duration)


@grades("exponential_epsilon")
@settings(max_examples=60)
@given(start=rates, end=rates, rate=st.sampled_from([0.5, 0.9, 1.0, 0.99, 0.999, 0.999999, 0.01]), episode=episodes)
def test_exponential_decay(student, solution, start, end, rate, episode):
    """Start times rate to the power of the episode, never below end"""
    for at, floor in ((episode, end), (episode, 0.0), (0, end), (2, end / 16)):
        same_result(student.exponential_epsilon, solution.exponential_epsilon, at, start, floor, rate)
