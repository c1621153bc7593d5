"""One SARSA(lambda) update. Q and the traces are judged apart, so a fault in one does not hide the other."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, indices, inner_rates, moderate_kinds, numbers
from rlgrade.testing import Failure, expect_close, grades

Q = np.array([[1.0, -2.0, 3.5], [4.0, 8.0, -3.0], [6.0, 0.5, 2.0]])
Z = np.array([[0.5, 0.25, 0.0], [0.0, 0.75, 0.125], [0.375, 0.0, 0.625]])
NO_TRACES = np.zeros((3, 3))


def expect_same(name, student, solution, Q, Z, *rest):
    """`name` is the table to judge, "Q" or "Z"."""
    place, tables = "QZ".index(name), [Q.copy(), Z.copy()]
    changed = student.sarsa_lambda_step.outcome(Q, Z, *rest, may_change=True).changed
    solution.sarsa_lambda_step(*tables, *rest)
    try:
        expect_close(changed.get(place, (Q, Z)[place]), tables[place], f"{name} afterwards")
    except Failure as failure:
        failure.symptom = None if changed else "unchanged"
        raise


@st.composite
def steps(draw):
    """`(Q, Z, s, a, r, s_next, a_next)`."""
    shape = draw(st.sampled_from([(2, 2), (3, 2), (2, 4), (1, 1), (4, 1), (1, 3), (5, 5)]))
    states, actions = draw(indices((2,), shape[0])).tolist(), draw(indices((2,), shape[1])).tolist()
    tables = draw(arrays(shape, moderate_kinds)), draw(indices(shape, below=5)) / 4
    return *tables, states[0], actions[0], draw(numbers), states[1], actions[1]


@grades("sarsa_lambda_step", weight=4)
@settings(max_examples=15)
@given(step=steps(), alpha=inner_rates, gamma=inner_rates, lam=inner_rates)
@example(step=(Q, NO_TRACES, 0, 1, 2.0, 1, 0), alpha=0.25, gamma=0.75, lam=0.9)
@example(step=(Q, Z, 0, 2, 2.0, 1, 0), alpha=0.25, gamma=0.75, lam=0.9)
@example(step=(Q, Z, 1, 1, -1.0, 0, 0), alpha=0.1, gamma=0.9, lam=0.25)
@example(step=(Q, Z, 1, 1, 300, 1, 1), alpha=0.25, gamma=0.75, lam=0.9)
@example(step=(Q, Z, 2, 0, 0.0, 2, 1), alpha=0.25, gamma=0.75, lam=0.9)
def test_values(student, solution, step, alpha, gamma, lam):
    """Every entry of Q moves by its trace times the TD error"""
    expect_same("Q", student, solution, *step, False, alpha, gamma, lam)


@grades("sarsa_lambda_step", weight=1.5)
@pytest.mark.parametrize("traces", [NO_TRACES, Z])
@pytest.mark.parametrize("transition", [(0, 2, 2.0, 1, 0), (1, 1, -1.0, 1, 1), (2, 0, 0.0, 0, 2)])
def test_terminal_values(student, solution, traces, transition):
    """On a terminal step, Q learns from the reward alone"""
    expect_same("Q", student, solution, Q, traces, *transition, True, 0.25, 0.75, 0.9)


@grades("sarsa_lambda_step", weight=3)
@settings(max_examples=8)
@given(step=steps(), gamma=inner_rates, lam=inner_rates)
@example(step=(Q, NO_TRACES, 0, 1, 2.0, 1, 0), gamma=0.75, lam=0.9)
@example(step=(Q, Z, 0, 2, 2.0, 1, 0), gamma=0.75, lam=0.9)
@example(step=(Q, Z, 1, 1, -1.0, 0, 0), gamma=0.9, lam=0.25)
@example(step=(NO_TRACES, Z, 1, 1, 0.0, 0, 0), gamma=0.9, lam=0.25)  # a TD error of 0
def test_traces(student, solution, step, gamma, lam):
    """The visit's trace is set to 1, and then all traces decay"""
    expect_same("Z", student, solution, *step, False, 0.1, gamma, lam)


@grades("sarsa_lambda_step", weight=0.5)
@pytest.mark.parametrize("transition", [(0, 2, 2.0, 1, 0), (1, 1, -1.0, 1, 1)])
def test_terminal_traces(student, solution, transition):
    """The traces are right after a terminal step"""
    expect_same("Z", student, solution, Q, Z, *transition, True, 0.25, 0.75, 0.9)


@grades("sarsa_lambda_step", weight=0.5)
@pytest.mark.parametrize("name", ["Q", "Z"])
@pytest.mark.parametrize("end", [0.0, 1.0])
@pytest.mark.parametrize("position", range(3))
def test_rates_at_their_ends(student, solution, name, end, position):
    """Rates of 0 or 1"""
    rates = [end if i == position else rate for i, rate in enumerate([0.25, 0.75, 0.9])]
    for transition in (0, 2, 2.0, 1, 0), (1, 1, -1.0, 0, 0):
        expect_same(name, student, solution, Q, Z, *transition, False, *rates)


@grades("sarsa_lambda_step", weight=0.5)
@pytest.mark.parametrize("name", ["Q", "Z"])
def test_tiny_traces(student, solution, name):
    """Tiny traces count like any other"""
    traces = np.array([[5e-3, 5e-4, 0.0], [5e-5, 5e-6, 5e-7], [5e-8, 5e-9, 5e-11]])
    expect_same(name, student, solution, Q, traces, 0, 2, 4321.5, 1, 0, False, 0.25, 0.75, 0.9)
