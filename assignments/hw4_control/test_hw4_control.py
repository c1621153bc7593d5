"""Public tests of homework 4. Run `rlgrade check`, or `pytest` in this folder.

These are a few worked examples. The hidden tests, which set your grade, go further: they try every rule
in the docstrings on many more inputs. `student.f(...)` calls your `f`, and `Live("...")` is an argument
that is built from that expression.
"""

import numpy as np

from rlgrade.testing import Live, as_numbers, expect_close, expect_draws, expect_repeatable, grades, seeded_rng, unpack

Q = np.array([[1.0, 0.0], [4.0, 8.0]])
TD_LEARNERS = ("train_sarsa", "train_q_learning", "train_expected_sarsa")
CORRIDOR = Live("Recorder(Corridor(2), seed=0)")  # one action; each of its two steps pays -1
TWO_DOORS = Live("Recorder(TableEnv({0: {0: [(1.0, 0, -1.0, True)], 1: [(1.0, 0, 1.0, True)]}}), seed=0)")
GREEDY = Live("lambda episode: 0.0")
UNCHANGED = "Q did not change. Assign to Q[s, a]: a copy or a returned value is not seen."
BOOTSTRAPS = "When `terminated` is true there is no next value: the target is just r."


def expect_step(step, args, expected, hints):
    """After `step(Q, *args)`, Q[0, 0] is `expected` and the rest is as it was."""
    after = step.outcome(Q, *args, may_change=True).changed.get(0, Q)
    expect_close(as_numbers(after, Q.shape, "`Q`")[0, 0], expected, "`Q[0, 0]`", hints={UNCHANGED: 1.0, **hints})
    expect_close(after, [[expected, 0], [4, 8]], "`Q`")


def train(learner, env, n_episodes, alpha, gamma, epsilon):
    return unpack(learner(env, n_episodes, alpha, gamma, epsilon, seeded_rng(0)), "Q", "episode_returns")


@grades("epsilon_greedy_probs")
def test_one_best_action(student):
    """Every action, the best included, gets a share of epsilon"""
    hints = {
        "The best action gets its share of epsilon too, on top of 1 - epsilon.": [0.05, 0.8, 0.05, 0.05],
        "Exploration is spread over all the actions, the best included.": [0.2 / 3, 0.8, 0.2 / 3, 0.2 / 3],
        "epsilon is the chance of exploring, not of being greedy.": [0.2, 0.4, 0.2, 0.2],
    }
    got = student.epsilon_greedy_probs(np.array([-3.0, -1.0, -2.0, -4.0]), 0.2)
    expect_close(got, [0.05, 0.85, 0.05, 0.05], hints=hints)


@grades("epsilon_greedy_probs")
def test_tied_actions(student):
    """Tied best actions share 1 - epsilon"""
    hints = {"argmax finds only the first of the best actions.": [0.05, 0.85, 0.05, 0.05]}
    got = student.epsilon_greedy_probs(np.array([1.0, 3.0, 3.0, 0.0]), 0.2)
    expect_close(got, [0.05, 0.45, 0.45, 0.05], hints=hints)


@grades("epsilon_greedy")
def test_exploring(student):
    """It explores with probability epsilon, and draws with rng"""
    q = np.array([1.0, 3.0, 2.0])
    expect_draws(student.epsilon_greedy, [q, 0.3], {0: 0.1, 1: 0.8, 2: 0.1}, seed=0, n=200)
    expect_repeatable(lambda: student.epsilon_greedy.repeat(40, q, 0.9, seeded_rng(0)))


@grades("epsilon_greedy")
def test_breaking_ties(student):
    """Tied best actions are equally likely"""
    expect_draws(student.epsilon_greedy, [np.array([3.0, 1.0, 3.0]), 0.0], {0: 0.5, 2: 0.5}, seed=0, n=100)


@grades("linear_epsilon")
def test_along_the_line(student):
    """A straight line from start to end"""
    hints = {
        "The line reaches `end` at episode `duration`, not one episode earlier.": 5 / 6,
        "The line heads for 0. It should head for `end`.": 0.75,
    }
    expect_close(student.linear_epsilon(0, 1.0, 0.5, 4), 1.0)
    expect_close(student.linear_epsilon(1, 1.0, 0.5, 4), 0.875, hints=hints)


@grades("linear_epsilon")
def test_after_the_line(student):
    """It stays at end"""
    expect_close(student.linear_epsilon(6, 1.0, 0.5, 4), 0.5, hints={"It should stop falling at `end`.": 0.25})


@grades("exponential_epsilon")
def test_decay(student):
    """Each episode multiplies epsilon by rate"""
    hints = {"Episodes count from 0, so episode 0 uses `start` itself.": 0.4}
    expect_close(student.exponential_epsilon(0, 0.8, 0.05, 0.5), 0.8, hints=hints)
    expect_close(student.exponential_epsilon(3, 0.8, 0.05, 0.5), 0.1)


@grades("exponential_epsilon")
def test_floor(student):
    """It never falls below end"""
    hints = {"It should stop falling at `end`.": 0.05}
    expect_close(student.exponential_epsilon(4, 0.8, 0.3, 0.5), 0.3, hints=hints)


@grades("sarsa_step")
def test_sarsa_target(student):
    """The target uses the next action"""
    hints = {"That is Q-learning's target. SARSA uses Q[s_next, a_next].": 2.75, "gamma is missing.": 2.25}
    expect_step(student.sarsa_step, (0, 0, 2.0, 1, 0, False, 0.25, 0.75), 2.0, hints)


@grades("sarsa_step")
def test_sarsa_last_step(student):
    """The last step does not bootstrap"""
    expect_step(student.sarsa_step, (0, 0, 2.0, 1, 0, True, 0.25, 0.75), 1.25, {BOOTSTRAPS: 2.0})


@grades("q_learning_step")
def test_q_learning_target(student):
    """The target uses the best next value"""
    hints = {
        "The next value is not discounted.": 3.25,
        "Use the largest value in Q[s_next], not the index of it.": 1.4375,
        "Use the largest value in Q[s_next], not that of the action just taken.": 2.0,
    }
    expect_step(student.q_learning_step, (0, 0, 2.0, 1, False, 0.25, 0.75), 2.75, hints)


@grades("q_learning_step")
def test_q_learning_last_step(student):
    """The last step does not bootstrap"""
    expect_step(student.q_learning_step, (0, 0, 2.0, 1, True, 0.25, 0.75), 1.25, {BOOTSTRAPS: 2.75})


@grades("expected_sarsa_step")
def test_expected_sarsa_target(student):
    """The target averages over the epsilon-greedy policy"""
    hints = {
        "That is Q-learning's target. Average over the epsilon-greedy probabilities.": 2.75,
        "That is the plain mean. Weight each action by its epsilon-greedy probability.": 2.375,
    }
    expect_step(student.expected_sarsa_step, (0, 0, 2.0, 1, False, 0.25, 0.75, 0.2), 2.675, hints)


@grades("expected_sarsa_step")
def test_expected_sarsa_last_step(student):
    """The last step does not bootstrap"""
    expect_step(student.expected_sarsa_step, (0, 0, 2.0, 1, True, 0.25, 0.75, 0.2), 1.25, {BOOTSTRAPS: 2.675})


@grades(*TD_LEARNERS)
def test_corridor(student, exercise):
    """Two episodes along a corridor"""
    table, returns = train(student[exercise], CORRIDOR, 2, 0.5, 0.5, GREEDY)
    hints = {
        "Q starts again in every episode, or only one episode is played.": [[-0.5], [-0.5], [0]],
        "The last step of an episode needs its update too.": [[-0.75], [0], [0]],
        "The next value is not discounted.": [[-1], [-0.75], [0]],
    }
    expect_close(table, [[-0.875], [-0.75], [0]], "`Q`", hints=hints)
    hints = {"An episode's return is its plain reward sum.": [-1.5, -1.5], "Start each sum at 0.": [-2, -4]}
    expect_close(returns, [-2, -2], "`episode_returns`", hints=hints)


@grades(*TD_LEARNERS)
def test_truncation(student, exercise):
    """A truncated episode ends, and its last step still bootstraps"""
    env = Live("Recorder(gym.wrappers.TimeLimit(TableEnv({0: {0: [(1.0, 0, 4.0, False)]}}), 2), seed=0)")
    table, _ = train(student[exercise], env, 1, 0.5, 0.5, GREEDY)
    hints = {"Only `terminated` removes the bootstrap term; `truncated` does not.": [[3]]}
    expect_close(table, [[3.5]], "`Q`", hints=hints)


@grades("train_mc_control")
def test_mean_returns(student):
    """Q is the mean discounted return when alpha is None"""
    table, returns = train(student.train_mc_control, CORRIDOR, 2, None, 0.5, GREEDY)
    expect_close(table, [[-1.5], [-1], [0]], "`Q`", hints={"The returns are not discounted.": [[-2], [-1], [0]]})
    expect_close(returns, [-2, -2], "`episode_returns`")


@grades("train_mc_control")
def test_first_visit(student):
    """Only the earliest visit counts, here with a constant step"""
    env = Live("Recorder(gym.wrappers.TimeLimit(TableEnv({0: {0: [(1.0, 0, 4.0, False)]}}), 2), seed=0)")
    hints = {
        "That is the last visit. Going backwards, the first one that you meet is the latest.": [[2]],
        "When `alpha` is a number, it is the step size.": [[8]],
    }
    expect_close(train(student.train_mc_control, env, 1, 0.5, 1.0, GREEDY)[0], [[4]], "`Q`", hints=hints)


@grades(*TD_LEARNERS, "train_mc_control")
def test_schedule(student, exercise):
    """It explores while epsilon is 1, and takes the better door once it is 0"""
    table, returns = train(student[exercise], TWO_DOORS, 60, 1.0, 1.0, Live("lambda episode: float(episode < 45)"))
    expect_close(table, [[-1, 1]], "`Q`")
    last = as_numbers(returns, (60,), "`episode_returns`")[45:]
    expect_close(last, np.ones(15), "`episode_returns[45:]`")


@grades("discretize")
def test_cell_numbers(student):
    """The last coordinate changes fastest"""
    hints = {"The first coordinate changes fastest in your numbering; it should be the last.": 1}
    got = student.discretize(np.array([0.7, -0.9]), np.array([0.0, -1.0]), np.array([1.0, 1.0]), np.array([2, 3]))
    expect_close(got, 3, hints=hints)


@grades("discretize")
def test_outside_the_range(student):
    """A value outside the range, or at its top, falls in the nearest cell"""
    low, high, bins = np.array([0.0]), np.array([1.0]), np.array([4])
    hints = {"The last cell is number bins - 1.": 4}
    for value, cell in [(1.0, 3), (7.0, 3), (-7.0, 0), (0.45, 1)]:
        expect_close(student.discretize(np.array([value]), low, high, bins), cell, hints=hints)
