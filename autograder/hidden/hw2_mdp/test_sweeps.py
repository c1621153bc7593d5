"""Policy evaluation and value iteration.

A loop that runs away ends the exercise's checks, and one without gamma does so wherever episodes never end. So such
MDPs come last.
"""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import probabilities
from rlgrade.testing import Failure, expect_close, grades
from rlgrade.testing.compare import is_close

from ..strategies import LONG_RUN
from .mdps import UNEVEN, answer, mdps, one_slow_state, real_mdp

VALUES = ("policy_evaluation", "value_iteration")
ALLOWED_ERROR = 10 + 1  # in units of tol * horizon; the 1 is the reference's own error
ENDING = (0.75, 0.75, 0.5, 0.0)
"""Chances of carrying on with which an episode lasts 4 steps at most, on average."""
gammas = st.sampled_from([0.5, 0.9, 0.25, 0.75])


def with_policy(P, R):
    """`(P, R, policy)`, with a different probability for each action."""
    weights = 1.0 + np.arange(R.size).reshape(R.shape) % 5
    return P, R, weights / weights.sum(axis=1, keepdims=True)


def one_way(P, R, policy):
    """With no way back to an earlier state, sweeps in place give just what sweeps with two arrays give.

    So a loop that stops too soon can be recognised in either style.
    """
    is_onward = np.triu(np.ones((len(R), len(R)), dtype=bool))
    return np.where(is_onward[:, None], P, 0.0), R, policy


@st.composite
def tasks(draw, carry_on):
    """`(P, R, policy)`"""
    P, R = draw(mdps(carry_on))
    return P, R, draw(probabilities(R.shape))


def one_way_tasks(carry_on):
    return tasks(carry_on).map(lambda task: one_way(*task))


def arguments(exercise, task, gamma, tol):
    P, R, policy = task
    return (P, R, policy, gamma, tol) if exercise == "policy_evaluation" else (P, R, gamma, tol)


def expect_values(student, solution, exercise, task, gamma, tol, longest_episode=None):
    args = arguments(exercise, task, gamma, tol)
    allowed = ALLOWED_ERROR * tol * (longest_episode if gamma == 1 else 1 / (1 - gamma))
    expect_close(student[exercise](*args), answer(solution, exercise, *args), atol=allowed)


@grades(*VALUES, weight=2)
@settings(max_examples=15)
@given(task=tasks(ENDING), gamma=gammas)
@example(task=with_policy(*UNEVEN), gamma=0.75)
@example(task=with_policy(UNEVEN[0], UNEVEN[1] - 5), gamma=0.75)
def test_discounted(student, solution, exercise, task, gamma):
    """The values of small discounted MDPs"""
    expect_values(student, solution, exercise, task, gamma, 1e-3)


@grades(*VALUES)
@settings(max_examples=10)
@given(task=one_way_tasks(ENDING), gamma=gammas, tol=st.sampled_from([1e-6, 1e-9]))
@example(task=one_way(*with_policy(*UNEVEN)), gamma=0.75, tol=1e-9)
def test_small_tolerances(student, solution, exercise, task, gamma, tol):
    """The values are as accurate as a small tol asks"""
    expect_values(student, solution, exercise, task, gamma, tol)


@grades(*VALUES)
@pytest.mark.parametrize("gamma", [0.0, 1.0])
@settings(max_examples=6)
@given(task=one_way_tasks(ENDING))
@example(task=one_way(*with_policy(0.75 * UNEVEN[0], UNEVEN[1])))
def test_gamma_at_its_ends(student, solution, exercise, gamma, task):
    """The values with gamma of 0 or 1"""
    expect_values(student, solution, exercise, task, gamma, 1e-10, longest_episode=4)


@grades(*VALUES, slow=True)
@pytest.mark.parametrize(
    "n_states, reward, gamma, tol",
    [
        (1, -1.0, 0.9, 1e-4),  # values that fall
        (1, 1.0, 0.9, 1e-4),  # values that rise
        (2, -1.0, 0.9, 1e-4),  # one falls while the other is steady
        (1, 0.01, 0.9, 1e-13),  # finer than any tolerance of their own
        (1, 1e4, 0.9, 1e-6),  # a relative tolerance stops too soon
        (40, 1.0, 0.8, 1e-4),  # so does the mean change, or the last state's
    ],
)
def test_stopping(student, solution, exercise, n_states, reward, gamma, tol):
    """A value that settles slowly comes as close as tol asks"""
    expect_values(student, solution, exercise, with_policy(*one_slow_state(n_states, reward, 0.99)), gamma, tol)


@grades(*VALUES)
@settings(max_examples=10)
@given(task=tasks((1.0, 1.0, 1.0, 0.5)), gamma=gammas)
@example(task=with_policy(*one_slow_state(1, 1.0, 1.0)), gamma=0.5)
def test_continuing(student, solution, exercise, task, gamma):
    """The values of MDPs whose episodes may never end"""
    expect_values(student, solution, exercise, task, gamma, 1e-3)


@grades(*VALUES, weight=0.5, slow=True, diagnose=False)
def test_many_sweeps(student, exercise):
    """With gamma near 1, the value is reached however many sweeps that takes"""
    tol = 1e-9
    gamma = round((40 * tol) ** (1 / LONG_RUN), 4)  # after LONG_RUN sweeps the error is about 40 * tol * horizon
    horizon = 1 / (1 - gamma)
    got = student[exercise](*arguments(exercise, with_policy(*one_slow_state(1, 1.0, 1.0)), gamma, tol))
    try:
        expect_close(got, [horizon], atol=ALLOWED_ERROR * tol * horizon)
    except Failure as failure:
        round_counts = [cap + off for cap in range(200, LONG_RUN, 100) for off in (-1, 0, 1)]
        if any(is_close(got, [horizon * (1 - gamma**sweeps)]) for sweeps in round_counts):
            failure.symptom = "sweep-cap"
        raise


@grades(*VALUES, weight=0.5, slow=True, diagnose=False)
@pytest.mark.parametrize("gamma", [0.9, 1.0])
def test_cycles(student, solution, exercise, gamma):
    """States that lead to each other get values as accurate as a small tol asks"""
    expect_values(student, solution.original, exercise, with_policy(*UNEVEN), gamma, 1e-10, longest_episode=8)


@grades(*VALUES, slow=True, diagnose=False)
@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalkingSlippery-v1"])
def test_real_tables(student, solution, exercise, name):
    """The values of FrozenLake and the slippery cliff"""
    task = with_policy(*real_mdp(solution.original, name))
    if name == "FrozenLake-v1":
        expect_values(student, solution.original, exercise, task, 0.95, 1e-6)
    elif exercise == "value_iteration":
        expect_values(student, solution.original, exercise, task, 1.0, 1e-3, longest_episode=70)
    else:
        expect_values(student, solution.original, exercise, task, 0.8, 1e-3)
