"""Public tests of homework 3. Run `rlgrade check`, or `pytest` in this folder.

These are a few worked examples. The hidden tests, which set your grade, go further: they try every rule
in the docstrings on many more inputs. `student.f(...)` calls your `f`, and `Live("...")` is an argument
that is built from that expression.
"""

import numpy as np

from rlgrade.testing import Live, expect_close, expect_repeatable, grades, seeded_rng

V = np.array([1.0, 4.0])
REVISIT = ([0, 1, 0, 2], [0, 0, 0], [1.0, 0.0, 8.0], True)  # at gamma = 0.5 its returns are 3, 4 and 8
BOOTSTRAPS = "When `terminated` is true there is no next value: the target is just r."


def table_after(function, table, *args):
    """The table as the function left it."""
    return function.outcome(table, *args, may_change=True).changed.get(0, table)


@grades("sample_average_update")
def test_third_sample(student):
    """The mean of three samples"""
    hints = {"`count` already includes the new sample.": 3.5, "That is the change. Add it to the old value.": 2.0}
    expect_close(student.sample_average_update(2.0, 8.0, 3), 4.0, hints=hints)


@grades("sample_average_update")
def test_first_sample(student):
    """The first sample replaces the old value"""
    expect_close(student.sample_average_update(7.0, -2.5, 1), -2.5)


@grades("constant_step_update")
def test_quarter_step(student):
    """A quarter of the way to the target"""
    hints = {
        "alpha is the weight of the target, not of the old value.": 8.0,
        "Step by alpha times the error, target - value, not by alpha times the target.": 4.5,
        "It moves away from the target. The error is target - value.": 0.0,
    }
    expect_close(student.constant_step_update(2.0, 10.0, 0.25), 4.0, hints=hints)


@grades("constant_step_update")
def test_no_step_and_whole_step(student):
    """alpha = 0 and alpha = 1"""
    expect_close(student.constant_step_update(2.0, 10.0, 0.0), 2.0)
    expect_close(student.constant_step_update(2.0, 10.0, 1.0), 10.0)


@grades("mc_prediction")
def test_first_visit(student):
    """Only the earliest visit to a state counts"""
    hints = {
        "That is the last visit. Going backwards, the first one that you meet is the latest.": [8, 4, 0],
        "Every visit is counted, although `first_visit` is true.": [5.5, 4, 0],
        "The returns are not discounted.": [9, 8, 0],
    }
    expect_close(student.mc_prediction([REVISIT], 3, 0.5, None, True), [3, 4, 0], hints=hints)


@grades("mc_prediction")
def test_every_visit(student):
    """Every visit counts when first_visit is false"""
    hints = {"Only the first visit is counted, although `first_visit` is false.": [3, 4, 0]}
    expect_close(student.mc_prediction([REVISIT], 3, 0.5, None, False), [5.5, 4, 0], hints=hints)


@grades("mc_prediction")
def test_two_episodes(student):
    """Sample averages and constant steps, over two episodes"""
    episodes = [([0, 1], [0], [4.0], True), ([0, 1], [0], [8.0], False)]
    hints = {"N(s) counts over all episodes, so do not start it again.": [8, 0], "A truncated episode counts.": [4, 0]}
    expect_close(student.mc_prediction(episodes, 2, 1.0, None, True), [6, 0], hints=hints)
    hints = {"When `alpha` is a number, it is the step size.": [6, 0]}
    expect_close(student.mc_prediction(episodes, 2, 1.0, 0.5, True), [5, 0], hints=hints)


@grades("td_error")
def test_error_of_a_step(student):
    """The target minus the current value"""
    hints = {
        "The sign is flipped: the error is target - V[s].": -3.0,
        "That is the target. Subtract V[s].": 4.0,
        "The next state's value is not discounted.": 5.0,
    }
    expect_close(student.td_error(V, 0, 2.0, 1, False, 0.5), 3.0, hints=hints)


@grades("td_error")
def test_error_of_the_last_step(student):
    """A terminal state is worth nothing, whatever V holds"""
    expect_close(student.td_error(V, 0, 2.0, 1, True, 0.5), 1.0, hints={BOOTSTRAPS: 3.0})


@grades("td0_update")
def test_update_in_place(student):
    """V[s] moves towards the target, in place"""
    hints = {
        "V did not change. Assign to V[s]: a copy or a returned value is not seen.": V,
        "Step by alpha times the error, not by alpha times the target.": [1.4, 4],
    }
    expect_close(table_after(student.td0_update, V, 0, 2.0, 1, False, 0.1, 0.5), [1.3, 4], "`V`", hints=hints)


@grades("td0_update")
def test_update_of_the_last_step(student):
    """The last step does not bootstrap"""
    got = table_after(student.td0_update, V, 0, 2.0, 1, True, 0.1, 0.5)
    expect_close(got, [1.1, 4], "`V`", hints={BOOTSTRAPS: [1.3, 4]})


@grades("td0_prediction")
def test_two_walks(student):
    """Two episodes along a corridor"""
    hints = {
        "V starts again in every episode, or only one episode is played.": [-0.5, -0.5, 0],
        "The last step of an episode needs its update too.": [-0.75, 0, 0],
        "The next state's value is not discounted.": [-1, -0.75, 0],
    }
    got = student.td0_prediction(Live("Recorder(Corridor(2), seed=0)"), np.ones((3, 1)), 2, 0.5, 0.5, seeded_rng(0))
    expect_close(got, [-0.875, -0.75, 0], hints=hints)


@grades("td0_prediction")
def test_truncation(student):
    """A truncated episode ends, and its last step still bootstraps"""
    env = Live("Recorder(gym.wrappers.TimeLimit(TableEnv({0: {0: [(1.0, 0, 4.0, False)]}}), 2), seed=0)")
    hints = {"Only `terminated` removes the bootstrap term; `truncated` does not.": [3]}
    expect_close(student.td0_prediction(env, np.ones((1, 1)), 1, 0.5, 0.5, seeded_rng(0)), [3.5], hints=hints)


@grades("td0_prediction")
def test_following_the_policy(student):
    """Actions come from the policy, and are drawn with rng"""
    env, right, uniform = Live("Recorder(RandomWalk(), seed=0)"), np.tile([0.0, 1.0], (7, 1)), np.full((7, 2), 0.5)
    expect_close(student.td0_prediction(env, right, 2, 0.5, 1.0, seeded_rng(0)), [0, 0, 0, 0, 0.25, 0.75, 0])
    expect_repeatable(lambda: student.td0_prediction(env, uniform, 8, 0.5, 1.0, seeded_rng(0)))
