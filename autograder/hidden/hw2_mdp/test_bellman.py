import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import (
    KINDS,
    arrays,
    inner_rates,
    kinds,
    moderate_kinds,
    probabilities,
    rates,
    tables,
    tie_width,
)
from rlgrade.testing import as_indices, grades, mismatch, same_result

from ..strategies import ENDS
from .mdps import UNEVEN, mdps, real_mdp

UNEVEN_WITH_VALUES = (*UNEVEN, np.array([-4.0, 8.0, 1.0]))
TINY_CHANCES = np.array([[0.9995, 0.0005], [1e-7, 1 - 1e-7]])


@st.composite
def mdps_with_values(draw, kinds=kinds):
    P, R = draw(mdps(kinds=kinds))
    return P, R, draw(arrays((len(R),), kinds))


@st.composite
def tables_with_policies(draw):
    Q = draw(tables())
    return Q, draw(probabilities(Q.shape))


@grades("q_from_v", weight=2)
@given(model=mdps_with_values(), gamma=inner_rates)
@example(model=UNEVEN_WITH_VALUES, gamma=0.3719)
@example(model=(TINY_CHANCES[:, None], np.ones((2, 1)), np.array([4.0, -8.0])), gamma=0.5)
@example(model=(np.ones((1, 1, 1)), np.ones((1, 1)), np.array([0.1])), gamma=0.9995)
def test_look_ahead(student, solution, model, gamma):
    """The one-step look-ahead"""
    same_result(student.q_from_v, solution.q_from_v, *model, gamma)


@grades("q_from_v", weight=0.5)
@pytest.mark.parametrize("gamma", [0.0, 1.0])
def test_look_ahead_with_gamma_at_its_ends(student, solution, gamma):
    """The look-ahead with gamma of 0 or 1"""
    same_result(student.q_from_v, solution.q_from_v, *UNEVEN_WITH_VALUES, gamma)


@grades("q_from_v", weight=0.5)
@pytest.mark.parametrize("gamma", ENDS)
@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalkingSlippery-v1"])
def test_look_ahead_on_real_tables(student, solution, name, gamma):
    """The look-ahead on FrozenLake and the slippery cliff"""
    P, R = real_mdp(solution.original, name)
    same_result(student.q_from_v, solution.q_from_v, P, R, np.cos(np.arange(len(R))), gamma)


@grades("v_from_q")
@given(case=tables_with_policies())
@example(case=(np.array([[0.1, -8.0, 3.0], [-2.0, 0.0, -5.0]]), np.array([[0.25, 0.75, 0.0], [0.5, 0.125, 0.375]])))
@example(case=(np.array([[1.0, 4.0], [-8.0, 2.0]]), TINY_CHANCES))
@example(case=(np.array([[3.0]]), np.array([[1.0]])))
def test_policy_average(student, solution, case):
    """Each action's value is weighted by its probability"""
    same_result(student.v_from_q, solution.v_from_q, *case)


def expect_as_good(got, expected, Q):
    """Any action is right that is worth as much as the reference's."""
    actions, states = as_indices(got, (len(Q),), range(Q.shape[1])), np.arange(len(Q))
    ours = Q[states, expected]
    worse = np.abs(Q[states, actions] - ours) > tie_width(ours)
    if worse.any():
        s = worse.argmax()
        raise mismatch(f"Its action in state {s} is not a best one.", int(actions[s]), int(expected[s]))


@grades("policy_from_q", weight=2)
@given(Q=tables())
@example(Q=np.array([[2.0]]))
@example(Q=np.array([[1.0, 3.0, 3.0], [-2.0, -5.0, -2.0]]))
@example(Q=np.eye(300)[[299, 0, 130]])
def test_best_action_from_q(student, solution, Q):
    """A best action in every state"""
    expect_as_good(student.policy_from_q(Q), solution.policy_from_q(Q), Q)


@grades("policy_from_q")
@pytest.mark.parametrize("kind", KINDS)
def test_all_sizes_of_value(student, solution, kind):
    """A best action among values of any size, tied or nearly so"""
    Q = KINDS[kind](np.array([[7, 3, 2, 5], [4, 1, 8, 6], [0, 1, 2, 4]]))
    expect_as_good(student.policy_from_q(Q), solution.policy_from_q(Q), Q)


def expect_greedy(student, solution, P, R, V, gamma):
    got, expected = student.policy_from_v(P, R, V, gamma), solution.policy_from_v(P, R, V, gamma)
    expect_as_good(got, expected, solution.action_scores(P, R, V, gamma))


def with_close_rewards(P, V, gamma, Q):
    """`(P, R, V)` whose look-ahead is `Q`. If its actions are close, any error in the look-ahead reorders them."""
    return P, (Q - gamma * (P @ V)).round(7), V


@grades("policy_from_v", weight=2)
@given(model=mdps_with_values(), gamma=rates)
@example(model=UNEVEN_WITH_VALUES, gamma=0.5)
@example(model=(np.zeros((1, 3, 1)), np.array([[1.0, 2.0, 2.0]]), np.ones(1)), gamma=0.5)
@example(model=(np.ones((1, 2, 1)), np.array([[-2e12, -1e12]]), np.ones(1)), gamma=0.5)
def test_best_action_from_v(student, solution, model, gamma):
    """A best action by the one-step look-ahead"""
    expect_greedy(student, solution, *model, gamma)


@grades("policy_from_v")
@settings(max_examples=30)
@given(model=mdps_with_values(moderate_kinds), gamma=inner_rates, gap=st.sampled_from([0.25, 0.01, 1e-5]))
def test_close_calls(student, solution, model, gamma, gap):
    """Close calls between reward now and value later"""
    P, R, V = model
    ranks = R.argsort(axis=1, kind="stable")
    expect_greedy(student, solution, *with_close_rewards(P, V, gamma, gap * ranks), gamma)


@grades("policy_from_v")
@pytest.mark.parametrize("best", [0, 1])
@pytest.mark.parametrize("level, gap", [(0.0, 0.25), (0.0, 1e-5), (-100.0, 0.005)])
@pytest.mark.parametrize("gamma", [*ENDS, 0.9])
def test_close_calls_at_the_edges(student, solution, gamma, level, gap, best):
    """Close calls around 0 and far below it, with any gamma from 0 to 1"""
    P, R, V = UNEVEN_WITH_VALUES
    Q = np.full(R.shape, level)
    Q[:, best] += gap
    same_result(student.policy_from_v, solution.policy_from_v, *with_close_rewards(P, V, gamma, Q), gamma)
