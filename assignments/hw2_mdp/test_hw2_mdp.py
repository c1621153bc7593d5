"""Public tests of homework 2. Run `rlgrade check`, or `pytest` in this folder.

The hidden tests, which set your grade, try every rule in the docstrings on many more inputs.
`student.f(...)` calls your `f`, and `solution.f(...)` looks up what a correct one gives for these very arguments.
"""

import numpy as np
import pytest

from rlgrade.envs import TableEnv
from rlgrade.testing import as_indices, as_numbers, expect_close, grades, mismatch, same_result, unpack

VALUES = ("policy_evaluation", "value_iteration")

# In state 0, action 0 stays and pays 1; action 1 moves to state 1 and pays nothing.
# In state 1, action 0 stays and pays 3; action 1 ends the episode and pays 4.
SMALL_P = np.array([[[1.0, 0.0], [0.0, 1.0]], [[0.0, 1.0], [0.0, 0.0]]])
SMALL_R = np.array([[1.0, 0.0], [3.0, 4.0]])

# Here actions have several outcomes, and each may end the episode. In state 2, all do.
CHANCY_P = np.array(
    [
        [[0.5, 0.25, 0.0], [0.0, 0.25, 0.5]],
        [[0.0, 0.5, 0.25], [0.0, 0.125, 0.0]],
        [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]],
    ]
)
CHANCY_R = np.array([[1.0, -2.0], [0.5, 3.0], [8.0, -1.0]])
CHANCY_POLICY = np.array([[0.75, 0.25], [0.4, 0.6], [1.0, 0.0]])

TABLES = [
    {0: {0: [(0.25, 1, 4.0, False), (0.75, 1, 7.0, False)]}, 1: {0: [(1.0, 0, 0.0, False)]}},
    {0: {0: [(0.25, 0, 2.0, False), (0.75, 0, 6.0, True)]}},
    {0: {0: [(0.5, 0, 1.0, False), (0.5, 0, 1.0, False)]}},
    {
        0: {0: [(0.75, 1, 4.0, True), (0.25, 0, -2.0, False)], 1: [(1.0, 1, 1.0, False)]},
        1: {0: [(1.0, 0, -1.0, False)], 1: [(1.0, 1, 3.0, True)]},
    },
]


@grades("mdp_from_env")
@pytest.mark.parametrize("table", TABLES)
def test_transitions(student, solution, table):
    """P adds up the chances of the outcomes that do not end the episode"""
    expected, _ = solution.mdp_from_env(TableEnv(table))
    P, _ = unpack(student.mdp_from_env(TableEnv(table)), "P", "R")
    expect_close(P, expected, "P")


@grades("mdp_from_env")
@pytest.mark.parametrize("table", TABLES)
def test_rewards(student, solution, table):
    """R is the expected reward over all outcomes"""
    _, expected = solution.mdp_from_env(TableEnv(table))
    _, R = unpack(student.mdp_from_env(TableEnv(table)), "P", "R")
    expect_close(R, expected, "R")


@grades("q_from_v")
@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.0, 1.0])
def test_look_ahead(student, solution, gamma):
    """The reward, plus the discounted value of what comes next"""
    same_result(student.q_from_v, solution.q_from_v, SMALL_P, SMALL_R, np.array([2.0, 8.0]), gamma)


@grades("q_from_v")
@pytest.mark.parametrize(
    "P, R, V",
    [
        (CHANCY_P, CHANCY_R, [4.0, -8.0, 1.0]),
        (np.array([[[0.9995, 0.0005]], [[0.25, 0.5]]]), np.ones((2, 1)), [0.1, 100.0]),
    ],
)
def test_look_ahead_with_chance(student, solution, P, R, V):
    """The look-ahead when actions have several outcomes"""
    same_result(student.q_from_v, solution.q_from_v, P, R, np.array(V), 0.75)


@grades("v_from_q")
@pytest.mark.parametrize(
    "Q, policy",
    [
        ([[4.0, 8.0], [-6.0, 2.0]], [[0.75, 0.25], [0.5, 0.5]]),
        ([[1.0, -2.0, 3.0]], [[0.0, 1.0, 0.0]]),
        ([[0.1, 5.0, -3.0], [2.0, 7.0, 100.0]], [[0.2, 0.0, 0.8], [0.9, 0.0995, 0.0005]]),
    ],
)
def test_weighted_actions(student, solution, Q, policy):
    """Action values are weighted by the policy"""
    same_result(student.v_from_q, solution.v_from_q, np.array(Q), np.array(policy))


def arguments(exercise, P, R, policy, gamma, tol):
    return (P, R, policy, gamma, tol) if exercise == "policy_evaluation" else (P, R, gamma, tol)


def expect_values(student, solution, exercise, P, R, policy, gamma, tol):
    args = arguments(exercise, P, R, policy, gamma, tol)
    horizon = 4 if gamma == 1 else 1 / (1 - gamma)  # no episode in CHANCY_P is expected to last longer than 4 steps
    # The error may be 10 * tol * horizon, and the expected values have a little of their own.
    expect_close(student[exercise](*args), solution[exercise](*args), atol=11 * tol * horizon)


@grades(*VALUES, weight=2)
@pytest.mark.parametrize(
    "R, gamma", [(CHANCY_R, 0.5), (CHANCY_R, 0.9), (CHANCY_R - 9, 0.75), (-CHANCY_R, 0.75), (CHANCY_R, 0.0)]
)
def test_discounted_values(student, solution, exercise, R, gamma):
    """The discounted values, whether rewards are positive or negative"""
    expect_values(student, solution, exercise, CHANCY_P, R, CHANCY_POLICY, gamma, 1e-6)


@grades(*VALUES)
def test_undiscounted_values(student, solution, exercise):
    """The values with gamma = 1"""
    expect_values(student, solution, exercise, CHANCY_P, CHANCY_R, CHANCY_POLICY, 1.0, 1e-9)


@grades(*VALUES)
@pytest.mark.parametrize("rewards", [[1.0], [-1.0], [-1.0, 2.0], [1.0, 2.0]])
def test_slow_values(student, solution, exercise, rewards):
    """A value that settles slowly comes as close as tol asks"""
    n_states = len(rewards)
    P = np.zeros((n_states, 1, n_states))
    P[0, 0, 0] = 0.95
    expect_values(student, solution, exercise, P, np.array(rewards)[:, None], np.ones((n_states, 1)), 0.9, 1e-12)


@grades(*VALUES)
def test_continuing_task(student, solution, exercise):
    """The values when an episode may go on for ever"""
    expect_values(student, solution, exercise, SMALL_P, SMALL_R, np.array([[0.5, 0.5], [1.0, 0.0]]), 0.75, 1e-6)


@grades(*VALUES, weight=0.5, slow=True, diagnose=False)
def test_many_sweeps(student, exercise):
    """With gamma near 1, the value is reached however many sweeps that takes"""
    # One state pays 1 for ever. It is worth 200, and after n sweeps from zero it has 200 * (1 - gamma**n).
    gamma, tol = 0.995, 1e-7
    got = student[exercise](*arguments(exercise, np.ones((1, 1, 1)), np.ones((1, 1)), np.ones((1, 1)), gamma, tol))
    (value,) = as_numbers(got, (1,))
    if not abs(value - 200) <= 10 * tol * 200:
        is_capped = any(abs(value - 200 * (1 - gamma**n)) < 1e-8 for n in (200, 500, 1000, 2000))
        raise mismatch("Its result is wrong.", got, [200.0], "sweep-cap" if is_capped else None)


@grades("policy_from_q")
@pytest.mark.parametrize(
    "Q",
    [
        [[1.0, 3.0, 2.0], [5.0, 4.0, 7.0]],
        [[-5.0, -2.0, -3.0]],
        [[-9.0, 2.0], [0.5, -0.25], [-0.75, -0.5]],
        [[0.5, 0.50004, 0.25], [4.0, 0.0, 1.0], [-2e12, -3e12, -1e12]],
    ],
)
def test_best_actions(student, solution, Q):
    """One best action per state"""
    same_result(student.policy_from_q, solution.policy_from_q, np.array(Q))


@grades("policy_from_q", weight=0.5)
def test_tied_actions(student, solution):
    """Where actions tie, any of them is right"""
    Q = np.array([[0.0, 3.0, 3.0, 1.0], [2.0, -4.0, 2.0, 0.0]])
    actions = as_indices(student.policy_from_q(Q), (2,), range(4))
    expect_close(Q[[0, 1], actions], Q[[0, 1], solution.policy_from_q(Q)], "chosen actions' value")


@grades("policy_from_v")
@pytest.mark.parametrize(
    "P, R, V, gamma",
    [
        (SMALL_P, SMALL_R, [2.0, 8.0], 0.5),
        (SMALL_P, SMALL_R, [2.0, 8.0], 0.1),
        (SMALL_P, SMALL_R, [2.0, 8.0], 0.0),
        (SMALL_P, SMALL_R, [1.0, 3.5], 0.5),
        (SMALL_P, SMALL_R - 9, [-6.0, -1.0], 0.75),
        (CHANCY_P, CHANCY_R, [4.0, -8.0, 1.0], 0.9),
        (CHANCY_P, CHANCY_R, [-2.0, 3.0, 7.0], 0.75),
        (CHANCY_P, CHANCY_R, [1.0, 9.0, 3.0], 1.0),
        (CHANCY_P, -CHANCY_R, [9.0, -2.0, -3.0], 0.6),
    ],
)
def test_looking_ahead_for_actions(student, solution, P, R, V, gamma):
    """A best action by the reward and the discounted value of what comes next"""
    same_result(student.policy_from_v, solution.policy_from_v, P, R, np.array(V), gamma)


@grades("policy_iteration", weight=2)
@pytest.mark.parametrize(
    "P, R, gamma",
    [
        (SMALL_P, SMALL_R, 0.75),
        (SMALL_P, SMALL_R, 0.1),
        (SMALL_P, SMALL_R, 0.3),
        (SMALL_P, SMALL_R, 0.0),
        (SMALL_P, SMALL_R - 5, 0.5),
        (CHANCY_P, CHANCY_R, 0.9),
        (CHANCY_P, -CHANCY_R, 0.5),
    ],
)
def test_optimal_policy(student, solution, P, R, gamma):
    """An optimal policy for small MDPs"""
    same_result(student.policy_iteration, solution.policy_iteration, P, R, gamma)


@grades("policy_iteration")
@pytest.mark.parametrize("gamma, now", [(0.5, 1.25), (0.5, 0.9995), (0.98, 48.5), (0.98, 49.5)])
def test_patience(student, solution, gamma, now):
    """A reward now is weighed against a lasting income"""
    # In state 0, action 0 ends the episode for `now`. Action 1 leads to state 1, where it pays 1 for ever.
    P = np.array([[[0.0, 0.0], [0.0, 1.0]], [[0.0, 1.0], [0.0, 1.0]]])
    same_result(student.policy_iteration, solution.policy_iteration, P, np.array([[now, 0.0], [0.5, 1.0]]), gamma)


@grades("policy_iteration", slow=True)
@pytest.mark.parametrize("n_states, step", [(3, 1), (4, -1), (12, 1)])
def test_several_improvements(student, solution, n_states, step):
    """A distant reward is found, however many rounds of improvement that takes"""
    # In a row of states, action 0 quits for 1 and action 1 moves on by `step`. Moving on from the last pays 10.
    P, R = np.zeros((n_states, 2, n_states)), np.zeros((n_states, 2))
    P[:, 1] = np.eye(n_states, k=step)
    R[:, 0] = 1.0
    R[-1 if step == 1 else 0, 1] = 10.0
    same_result(student.policy_iteration, solution.policy_iteration, P, R, 0.9)
