from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from rlgrade.testing import grades, same_update

from ..strategies import ENDS, NUMBERS, fill, inner_rates, of_every_kind

STEPS = ("sarsa_step", "q_learning_step", "expected_sarsa_step")


def transition(kind, rng, n_actions, self_loop=False):
    """`(Q, s, a, r, s_next, a_next)`. Any state may be terminal, whatever its row holds."""
    n_states = rng.integers(2, 5) if n_actions > 2 else 2
    s, s_next = rng.permutation(n_states)[:2].tolist()
    a, a_next = rng.integers(n_actions, size=2).tolist()
    r = NUMBERS[rng.integers(len(NUMBERS))]
    return fill(kind, rng, (n_states, n_actions)), s, a, r, s if self_loop else s_next, a_next


def expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, epsilon):
    Q, s, a, r, s_next, a_next = transition
    args = {
        "sarsa_step": (Q, s, a, r, s_next, a_next, terminated, alpha, gamma),
        "q_learning_step": (Q, s, a, r, s_next, terminated, alpha, gamma),
        "expected_sarsa_step": (Q, s, a, r, s_next, terminated, alpha, gamma, epsilon),
    }
    same_update(student[exercise], solution[exercise], *args[exercise])


@grades(*STEPS, weight=2)
@settings(max_examples=10)
@given(transitions=of_every_kind(transition), alpha=inner_rates, gamma=inner_rates, epsilon=inner_rates)
def test_ordinary_step(student, solution, exercise, transitions, alpha, gamma, epsilon):
    """An ordinary step bootstraps from the next state"""
    for step in transitions:
        expect_same_step(student, solution, exercise, step, False, alpha, gamma, epsilon)


@grades(*STEPS)
@settings(max_examples=4)
@given(transitions=of_every_kind(transition), alpha=inner_rates, gamma=inner_rates)
def test_terminal_step(student, solution, exercise, transitions, alpha, gamma):
    """A terminal step does not bootstrap"""
    for step in transitions:
        expect_same_step(student, solution, exercise, step, True, alpha, gamma, 0.1)


@grades(*STEPS, weight=0.5)
@settings(max_examples=3)
@given(transitions=of_every_kind(partial(transition, self_loop=True)), alpha=inner_rates, gamma=inner_rates)
def test_self_loop(student, solution, exercise, transitions, alpha, gamma):
    """A step that stays in the same state"""
    for step, terminated in product(transitions, (False, True)):
        expect_same_step(student, solution, exercise, step, terminated, alpha, gamma, 0.3)


@grades(*STEPS, weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
def test_rates_at_their_ends(student, solution, exercise, terminated):
    """Rates at or near 0 or 1, and tiny errors"""
    transition = (np.array([[1.0, 7.0, 0.0], [-2.0, 4.0, 4.0]]), 0, 1, 3.0, 1, 0)
    for alpha, gamma, epsilon in product(ENDS, ENDS, ENDS if exercise == "expected_sarsa_step" else [0]):
        expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, epsilon)
    for scale, r, rate in ((1000.0, 500.001, 0.5), (0.0, 1e-9, 0.5), (1.0, 3.0, 0.0004), (1.0, 3.0, 0.9995)):
        tiny_change = (np.array([[scale, 0.0], [scale, scale / 2]]), 0, 0, r, 1, 0)
        expect_same_step(student, solution, exercise, tiny_change, terminated, rate, rate, rate)
