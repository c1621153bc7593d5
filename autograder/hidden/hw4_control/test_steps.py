from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.testing import grades, same_update

from ..strategies import ENDS, fill, inner_rates, kinds, numbers, rates, rngs, sizes

STEPS = ("sarsa_step", "q_learning_step", "expected_sarsa_step")


@st.composite
def transitions(draw, self_loop=False):
    """`(Q, s, a, r, s_next, a_next)`. Any state may be terminal, whatever its row holds."""
    rng, n_states, n_actions = draw(rngs), draw(st.sampled_from([2, 3, 4])), draw(sizes)
    s, s_next = rng.permutation(n_states)[:2].tolist()
    a, a_next = rng.integers(n_actions, size=2).tolist()
    return fill(draw(kinds), rng, (n_states, n_actions)), s, a, draw(numbers), s if self_loop else s_next, a_next


def expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, epsilon):
    Q, s, a, r, s_next, a_next = transition
    args = {
        "sarsa_step": (Q, s, a, r, s_next, a_next, terminated, alpha, gamma),
        "q_learning_step": (Q, s, a, r, s_next, terminated, alpha, gamma),
        "expected_sarsa_step": (Q, s, a, r, s_next, terminated, alpha, gamma, epsilon),
    }
    same_update(student[exercise], solution[exercise], *args[exercise])


@grades(*STEPS, weight=2)
@settings(max_examples=70)
@given(transition=transitions(), alpha=inner_rates, gamma=inner_rates, epsilon=inner_rates)
def test_ordinary_step(student, solution, exercise, transition, alpha, gamma, epsilon):
    """An ordinary step bootstraps from the next state"""
    expect_same_step(student, solution, exercise, transition, False, alpha, gamma, epsilon)


@grades(*STEPS)
@settings(max_examples=25)
@given(transition=transitions(), alpha=rates, gamma=rates)
def test_terminal_step(student, solution, exercise, transition, alpha, gamma):
    """A terminal step does not bootstrap"""
    expect_same_step(student, solution, exercise, transition, True, alpha, gamma, 0.1)


@grades(*STEPS, weight=0.5)
@settings(max_examples=25)
@given(transition=transitions(self_loop=True), alpha=inner_rates, gamma=inner_rates)
def test_self_loop(student, solution, exercise, transition, alpha, gamma):
    """A step that stays in the same state"""
    for terminated in (False, True):
        expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, 0.3)


@grades(*STEPS, weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
def test_rates_at_their_ends(student, solution, exercise, terminated):
    """Rates of 0 or 1"""
    transition = (np.array([[1.0, 7.0, 0.0], [-2.0, 4.0, 4.0]]), 0, 1, 3.0, 1, 0)
    for alpha, gamma, epsilon in product(ENDS, ENDS, ENDS if exercise == "expected_sarsa_step" else [0]):
        expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, epsilon)
