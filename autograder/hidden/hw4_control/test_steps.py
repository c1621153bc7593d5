import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import KINDS, arrays, inner_rates, kinds, numbers
from rlgrade.testing import grades, same_update

from ..strategies import ENDS

STEPS = ("sarsa_step", "q_learning_step", "expected_sarsa_step")


@st.composite
def transitions(draw, self_loop=False):
    """`(Q, s, a, r, s_next, a_next)`. Any state may be terminal, whatever its row holds."""
    n_states, n_actions = draw(st.integers(2, 4)), draw(st.sampled_from([2, 3, 1, 4, 7, 12]))
    s, s_next = draw(st.permutations(range(n_states)))[:2]
    a, a_next = draw(st.integers(0, n_actions - 1)), draw(st.integers(0, n_actions - 1))
    Q = draw(arrays((n_states, n_actions), kinds))
    return Q, s, a, draw(numbers), s if self_loop else s_next, a_next


def expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, epsilon):
    Q, s, a, r, s_next, a_next = transition
    args = {
        "sarsa_step": (Q, s, a, r, s_next, a_next, terminated, alpha, gamma),
        "q_learning_step": (Q, s, a, r, s_next, terminated, alpha, gamma),
        "expected_sarsa_step": (Q, s, a, r, s_next, terminated, alpha, gamma, epsilon),
    }
    same_update(student[exercise], solution[exercise], *args[exercise])


@grades(*STEPS, weight=3)
@settings(max_examples=60)
@given(transition=transitions(), alpha=inner_rates, gamma=inner_rates, epsilon=inner_rates)
def test_ordinary_step(student, solution, exercise, transition, alpha, gamma, epsilon):
    """An ordinary step bootstraps from the next state"""
    expect_same_step(student, solution, exercise, transition, False, alpha, gamma, epsilon)


@grades(*STEPS)
@settings(max_examples=25)
@given(transition=transitions(), alpha=inner_rates, gamma=inner_rates)
def test_terminal_step(student, solution, exercise, transition, alpha, gamma):
    """A terminal step moves the entry towards the reward alone"""
    expect_same_step(student, solution, exercise, transition, True, alpha, gamma, 0.1)


@grades(*STEPS, weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
@settings(max_examples=12)
@given(transition=transitions(self_loop=True), alpha=inner_rates, gamma=inner_rates)
def test_self_loop(student, solution, exercise, terminated, transition, alpha, gamma):
    """A step that stays in the same state"""
    expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, 0.3)


@grades(*STEPS, weight=0.5)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("s, a, s_next, a_next", [(1, 1, 0, 0), (0, 2, 1, 1), (1, 2, 1, 2)])
def test_all_sizes_of_value(student, solution, exercise, kind, s, a, s_next, a_next):
    """Values of any size, tied or nearly so"""
    Q = KINDS[kind](np.array([[7, 3, 2, 5], [4, 9, 1, 6]]))
    expect_same_step(student, solution, exercise, (Q, s, a, -0.75, s_next, a_next), False, 0.25, 0.9, 0.3)


@grades(*STEPS, weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
@pytest.mark.parametrize("alpha", ENDS)
@pytest.mark.parametrize("gamma", ENDS)
def test_rates_at_their_ends(student, solution, exercise, terminated, alpha, gamma):
    """Rates of 0 or 1"""
    transition = (np.array([[1.0, 7.0, 0.0], [-2.0, 4.0, 4.0]]), 0, 1, 3.0, 1, 0)
    for epsilon in ENDS if exercise == "expected_sarsa_step" else [0]:
        expect_same_step(student, solution, exercise, transition, terminated, alpha, gamma, epsilon)


@grades(*STEPS, weight=0.5)
@pytest.mark.parametrize("terminated", [False, True])
@pytest.mark.parametrize(
    "old, r, rate", [(1000.0, 500.001, 0.5), (0.0, 1e-9, 0.5), (1.0, 3.0, 4e-4), (1.0, 3.0, 0.9995)]
)
def test_tiny_changes(student, solution, exercise, terminated, old, r, rate):
    """Tiny errors, and rates close to 0 or 1"""
    transition = (np.array([[old, 0.0], [old, old / 2]]), 0, 0, r, 1, 0)
    expect_same_step(student, solution, exercise, transition, terminated, rate, rate, rate)
