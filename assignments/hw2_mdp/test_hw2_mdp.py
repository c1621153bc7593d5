"""Public tests of homework 2. Run `rlgrade check`, or `pytest` in this folder.

These are a few worked examples. The hidden tests, which set your grade, go further: they try every rule
in the docstrings on many more inputs. `student.f(...)` calls your `f`, and `Live("...")` is an argument
that is built from that expression.
"""

import numpy as np

from rlgrade.testing import Live, expect_close, grades, unpack

# In state 0, action 0 stays and pays 1; action 1 moves to state 1 and pays nothing.
# In state 1, action 0 stays and pays 3; action 1 ends the episode and pays 4.
P = np.array([[[1.0, 0.0], [0.0, 1.0]], [[0.0, 1.0], [0.0, 0.0]]])
R = np.array([[1.0, 0.0], [3.0, 4.0]])
TOL, ALLOWED_ERROR = 1e-8, 1e-5


@grades("mdp_from_env")
def test_repeated_outcomes(student):
    """One next state may be listed twice"""
    table = "{0: {0: [(0.25, 1, 4.0, False), (0.75, 1, 8.0, False)]}, 1: {0: [(1.0, 0, 0.0, False)]}}"
    transitions, rewards = unpack(student.mdp_from_env(Live(f"TableEnv({table})")), "P", "R")
    hints = {"A later outcome overwrites an earlier one. Add them up.": [[[0, 0.75]], [[1, 0]]]}
    expect_close(transitions, [[[0, 1]], [[1, 0]]], "`P`", hints=hints)
    hints = {
        "Weight each reward by its probability.": [[12], [0]],
        "R[s, a] is the sum over all outcomes, not the last one alone.": [[6], [0]],
    }
    expect_close(rewards, [[7], [0]], "`R`", hints=hints)


@grades("mdp_from_env")
def test_outcomes_that_end_the_episode(student):
    """An outcome that ends the episode counts in R and not in P"""
    table = "{0: {0: [(0.5, 0, 0.0, False), (0.5, 0, 6.0, True)]}}"
    transitions, rewards = unpack(student.mdp_from_env(Live(f"TableEnv({table})")), "P", "R")
    expect_close(transitions, [[[0.5]]], "`P`", hints={"Leave outcomes with `terminated` out of P.": [[[1]]]})
    expect_close(rewards, [[3]], "`R`", hints={"The reward of the last step still counts.": [[0]]})


@grades("q_from_v")
def test_look_ahead(student):
    """The reward, plus the discounted value of what comes next"""
    hints = {
        "The next state's value is not discounted.": [[3, 8], [11, 4]],
        "Discount the next state's value only, not the reward.": [[1.5, 4], [5.5, 2]],
        "The reward R[s, a] is missing.": [[1, 4], [4, 0]],
    }
    expect_close(student.q_from_v(P, R, np.array([2.0, 8.0]), 0.5), [[2, 4], [7, 4]], hints=hints)


@grades("q_from_v")
def test_look_ahead_with_chance(student):
    """Three actions, with several outcomes each"""
    transitions = np.array([[[0.5, 0.5], [0.25, 0.0], [0.0, 1.0]], [[1.0, 0.0], [0.25, 0.75], [0.0, 0.0]]])
    got = student.q_from_v(transitions, np.zeros((2, 3)), np.array([4.0, -8.0]), 1.0)
    expect_close(got, [[-2, 1, -8], [4, -5, 0]])


@grades("v_from_q")
def test_weighted_actions(student):
    """Action values are weighted by the policy"""
    hints = {
        "That is the best action's value. Average over the policy's actions.": [8, 2],
        "That is the plain mean. Weight each action by its probability.": [6, -2],
        "Sum over the actions (axis 1), not over the states.": [0, 3],
    }
    got = student.v_from_q(np.array([[4.0, 8.0], [-6.0, 2.0]]), np.array([[0.75, 0.25], [0.5, 0.5]]))
    expect_close(got, [5, -2], hints=hints)


@grades("v_from_q")
def test_more_actions_than_states(student):
    """There is one value per state"""
    expect_close(student.v_from_q(np.array([[1.0, -2.0, 3.0]]), np.array([[0.0, 1.0, 0.0]])), [-2])


@grades("policy_evaluation")
def test_value_of_a_policy(student):
    """A policy that mixes its actions"""
    hints = {
        "That is one sweep. Repeat until the values stop changing.": [0.5, 3],
        "Those are the optimal values. Average over the policy's actions; take no maximum.": [3, 6],
    }
    got = student.policy_evaluation(P, R, np.array([[0.5, 0.5], [1.0, 0.0]]), 0.5, TOL)
    expect_close(got, [8 / 3, 6], atol=ALLOWED_ERROR, hints=hints)


@grades("policy_evaluation")
def test_falling_values(student):
    """Negative rewards, with gamma = 1"""
    hints = {"Values can fall too. Compare the absolute change with tol.": [-0.5, -3.5]}
    got = student.policy_evaluation(P, -R, np.full((2, 2), 0.5), 1.0, TOL)
    expect_close(got, [-8, -7], atol=ALLOWED_ERROR, hints=hints)


@grades("value_iteration")
def test_optimal_values(student):
    """It pays to wait for the larger reward"""
    hints = {"That is one sweep. Repeat until the values stop changing.": [1, 4]}
    expect_close(student.value_iteration(P, R, 0.75, TOL), [9, 12], atol=ALLOWED_ERROR, hints=hints)


@grades("value_iteration")
def test_all_rewards_negative(student):
    """The best value may be below zero"""
    hints = {"The best action's value can be negative, so a search for it cannot start at 0.": [0, 0]}
    expect_close(student.value_iteration(P, R - 5, 0.5, TOL), [-5.5, -1], atol=ALLOWED_ERROR, hints=hints)


@grades("policy_from_q")
def test_best_actions(student):
    """One best action per state"""
    hints = {"Return the best action, not its value.": [3, 7], "That is the worst action.": [0, 1]}
    expect_close(student.policy_from_q(np.array([[1.0, 3.0, 2.0], [5.0, 4.0, 7.0]])), [1, 2], hints=hints)


@grades("policy_from_q")
def test_negative_action_values(student):
    """All values may be negative"""
    hints = {"The best value can be negative, so a search for it cannot start at 0.": [0]}
    expect_close(student.policy_from_q(np.array([[-5.0, -2.0, -3.0]])), [1], hints=hints)


@grades("policy_from_v")
def test_looking_ahead_for_actions(student):
    """The next state's value counts, as well as the reward"""
    hints = {"That is the action with the best reward. Add the value of the next state.": [0, 1]}
    expect_close(student.policy_from_v(P, R, np.array([2.0, 8.0]), 0.5), [1, 0], hints=hints)


@grades("policy_from_v")
def test_short_sighted_actions(student):
    """With a small gamma the reward decides"""
    hints = {"The next state's value is not discounted.": [1, 0]}
    expect_close(student.policy_from_v(P, R, np.array([2.0, 8.0]), 0.1), [0, 1], hints=hints)


@grades("policy_iteration")
def test_optimal_policy(student):
    """The optimal policy depends on gamma"""
    hints = {"That is the action with the best reward. Evaluate and improve until nothing changes.": [0, 1]}
    expect_close(student.policy_iteration(P, R, 0.75), [1, 0], hints=hints)
    expect_close(student.policy_iteration(P, R, 0.1), [0, 1])


@grades("policy_iteration")
def test_several_improvements(student):
    """A distant reward takes several rounds to be noticed"""
    # In a row of three states, action 0 quits for 1 and action 1 moves on. Moving on from the last pays 10.
    transitions = np.zeros((3, 2, 3))
    transitions[0, 1, 1] = transitions[1, 1, 2] = 1.0
    rewards = np.array([[1.0, 0.0], [1.0, 0.0], [1.0, 10.0]])
    hints = {"It stops after one improvement. Repeat until nothing improves.": [0, 0, 1]}
    expect_close(student.policy_iteration(transitions, rewards, 0.9), [1, 1, 1], hints=hints)
