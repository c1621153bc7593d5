"""Code with no margin for ties runs away on them, which ends the exercise's checks. So tied actions come last."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import tie_width
from rlgrade.testing import Failure, as_indices, grades, mismatch

from .mdps import UNEVEN, answer, chain, mdps, now_or_later, real_mdp, tied_but_for_rounding
from .parts import policy_iteration

PAST_FIFTY_ROUNDS = 53
"""States in a chain. Plain loops take time that grows as the fourth power of this."""
gammas = st.sampled_from([0.5, 0.9, 0.0, 0.75])


def worth(P, R, actions, gamma):
    states = np.arange(len(R))
    return np.linalg.solve(np.eye(len(R)) - gamma * P[states, actions], R[states, actions])


def expect_optimal(student, solution, P, R, gamma):
    """Any policy is right that is worth as much as the reference's, in every state."""
    actions = as_indices(student.policy_iteration(P, R, gamma), (len(R),), range(R.shape[1]))
    expected = answer(solution, "policy_iteration", P, R, gamma)
    if np.array_equal(actions, expected):
        return
    theirs, ours = worth(P, R, actions, gamma), worth(P, R, expected, gamma)
    loss = np.abs(ours - theirs)
    if loss.max() > tie_width(np.abs(ours).max()) / (1 - gamma):
        s = np.where(actions != expected, loss, -1).argmax()
        text = f"Its policy is not optimal: from state {s} it is worth {theirs[s]:.6g}, and the best is {ours[s]:.6g}."
        raise mismatch(text, actions, expected)


def has_no_ties(task):
    (P, R), gamma = task
    Q = R + gamma * (P @ worth(P, R, policy_iteration(P, R, gamma), gamma))
    shortfalls = Q.max(axis=1, keepdims=True) - Q
    return np.count_nonzero(shortfalls < 1e-9) == len(R)


@grades("policy_iteration")
@pytest.mark.parametrize(
    "gamma, ratio",
    [(0.5, 1.5), (0.5, 0.998), (0.5, 1.002), (0.9, 0.998), (0.9, 1.002), (0.99, 0.99), (0.99, 1.01)],
)
def test_patience(student, solution, gamma, ratio):
    """A reward now is weighed against a lasting income"""
    expect_optimal(student, solution, *now_or_later(gamma, ratio), gamma)


@grades("policy_iteration", weight=0.5)
@pytest.mark.parametrize("level, gap", [(0.0, 1e-6), (0.0, 5e-3), (-100.0, 0.05)])
def test_close_calls(student, solution, level, gap):
    """A slightly better action is preferred"""
    R = level + np.array([[0.0, gap], [gap, 0.0], [0.0, gap]])
    expect_optimal(student, solution, np.zeros((3, 2, 3)), R, 0.5)


@grades("policy_iteration", slow=True)
@pytest.mark.parametrize("n_states, upward", [(3, True), (4, True), (4, False), (8, True), (PAST_FIFTY_ROUNDS, False)])
def test_many_rounds(student, solution, n_states, upward):
    """A distant reward is found, however many rounds of improvement that takes"""
    expect_optimal(student, solution, *chain(n_states, 1, upward), 0.98)


@grades("policy_iteration", weight=2)
@settings(max_examples=40)
@given(task=st.tuples(mdps(), gammas).filter(has_no_ties))
@example(task=(UNEVEN, 0.0))
@example(task=(UNEVEN, 0.9))
@example(task=((UNEVEN[0], UNEVEN[1] - 5), 0.75))
def test_optimal_policy(student, solution, task):
    """An optimal policy for small MDPs"""
    mdp, gamma = task
    expect_optimal(student, solution, *mdp, gamma)


EXACT_TIES = [
    (np.zeros((1, 3, 1)), np.array([[1.0, 2.0, 2.0]])),
    (np.ones((1, 2, 1)), np.zeros((1, 2))),
    (UNEVEN[0][:, [0, 1, 1, 0]] / 2, UNEVEN[1][:, [0, 1, 1, 0]]),
]
ROUNDED_TIES = [tied_but_for_rounding(number) for number in range(90)]  # some code cycles on only one in five


@grades("policy_iteration", slow=True)
@pytest.mark.parametrize("mdp", EXACT_TIES + ROUNDED_TIES)
def test_ties(student, solution, mdp):
    """It ends with an optimal policy when actions tie"""
    try:
        expect_optimal(student, solution, *mdp, 0.95)
    except Failure as failure:
        if failure.symptom == "never-ends":  # it did end on every MDP of the earlier checks
            failure.symptom = "cycles-on-ties"
        raise


@grades("policy_iteration", weight=0.5, slow=True, diagnose=False)
@pytest.mark.parametrize("n_states, upward", [(4, False), (16, True)])
def test_chains_with_actions_swapped(student, solution, n_states, upward):
    """A distant reward is found when action 0 leads to it"""
    expect_optimal(student, solution.original, *chain(n_states, 0, upward), 0.98)


@grades("policy_iteration", weight=0.5, slow=True, diagnose=False)
def test_frozen_lake(student, solution):
    """An optimal policy for FrozenLake"""
    expect_optimal(student, solution.original, *real_mdp(solution.original, "FrozenLake-v1"), 0.9)
