"""Public tests of homework 1. Run `rlgrade check`, or `pytest` in this folder.

These are a few worked examples. The hidden tests, which set your grade, go further: they try every rule
in the docstrings on many more inputs. `student.f(...)` calls your `f`, and `Live("...")` is an argument
that is built from that expression.
"""

import numpy as np

from rlgrade.testing import (
    Live,
    as_numbers,
    expect_close,
    expect_draws,
    expect_repeatable,
    grades,
    mismatch,
    seeded_rng,
    unpack,
)

PARTS = ("states", "actions", "rewards", "terminated")
ALWAYS_0 = Live("lambda observation: 0")
P = np.array([[[0.5, 0.5], [0.9, 0.1]], [[0.2, 0.8], [0.7, 0.3]]])
POLICY = np.array([[0.25, 0.75], [0.4, 0.6]])


@grades("discounted_return")
def test_return_of_three_rewards(student):
    """Later rewards count for less"""
    hints = {
        "The first reward is not discounted: the powers of gamma start at 0.": 2.5,
        "That is the plain sum. Weight rewards[k] by gamma to the power k.": 13.0,
        "The discounts run backwards. The first reward counts in full, and the last the least.": 10.25,
        "The last reward is left out.": 3.0,
    }
    expect_close(student.discounted_return(np.array([1.0, 4.0, 8.0]), 0.5), 5.0, hints=hints)


@grades("discounted_return")
def test_return_at_the_edges(student):
    """No rewards, gamma = 0 and gamma = 1"""
    expect_close(student.discounted_return(np.array([]), 0.9), 0.0)
    expect_close(student.discounted_return(np.array([3, 5]), 0.0), 3.0)
    expect_close(student.discounted_return(np.array([3, -5]), 1.0), -2.0)


@grades("returns_to_go")
def test_return_from_every_step(student):
    """Each step has its own return"""
    hints = {
        "The returns are in reverse order: entry 0 is the return from the first step.": [8.0, 8.0, 5.0],
        "Discount from step t, not from the start of the episode.": [5.0, 4.0, 2.0],
        "A return adds up the rewards that follow, so work from the last step back.": [1.0, 4.5, 10.25],
    }
    expect_close(student.returns_to_go(np.array([1.0, 4.0, 8.0]), 0.5), [5.0, 8.0, 8.0], hints=hints)


@grades("returns_to_go")
def test_integer_rewards(student):
    """Integer rewards have fractional returns"""
    hints = {"Your array holds integers, which cuts off fractions. np.zeros_like copies the dtype.": [2, 2, 1]}
    expect_close(student.returns_to_go(np.array([1, 2, 1]), 0.5), [2.25, 2.5, 1.0], hints=hints)


@grades("deterministic_policy")
def test_one_row_per_state(student):
    """Row s has its 1 at actions[s]"""
    hints = {"Rows are states and columns are actions; yours are swapped.": [[0, 0, 1], [1, 0, 0], [0, 1, 0]]}
    expect_close(student.deterministic_policy(np.array([1, 2, 0]), 3), [[0, 1, 0], [0, 0, 1], [1, 0, 0]], hints=hints)


@grades("deterministic_policy")
def test_unused_action(student):
    """An action that is never taken still has a column"""
    expect_close(student.deterministic_policy(np.array([1, 1]), 3), [[0, 1, 0], [0, 1, 0]])


@grades("sample_action")
def test_action_frequencies(student):
    """Actions come up as often as the state's row says"""
    policy = np.array([[1.0, 0.0, 0.0], [0.25, 0.0, 0.75]])
    expect_draws(student.sample_action, [policy, 1], {0: 0.25, 2: 0.75}, seed=0, n=200)


@grades("sample_action")
def test_sampling_uses_rng(student):
    """Equal seeds give equal actions"""
    expect_repeatable(lambda: student.sample_action.repeat(40, POLICY, 1, seeded_rng(0)))


@grades("random_action")
def test_discrete_space(student):
    """A Discrete space need not start at 0"""
    space = Live("gym.spaces.Discrete(2, start=5)")
    expect_draws(student.random_action, [space], {5: 0.5, 6: 0.5}, seed=0, n=100)
    expect_repeatable(lambda: student.random_action.repeat(40, space, seeded_rng(0)))


@grades("random_action")
def test_box_space(student):
    """A Box action has the space's shape, dtype and bounds"""
    space = Live("gym.spaces.Box(np.float32([-3, 10]), np.float32([-2, 20]))")
    action = student.random_action(space, seeded_rng(0))
    first, second = as_numbers(action, (2,))
    if not (-3 <= first <= -2 and 10 <= second <= 20):
        hint = "Each coordinate has its own bounds, in space.low and space.high."
        raise mismatch("Its action is outside the space.", action, "from [-3, 10] to [-2, 20]", hint=hint)
    if (dtype := np.asarray(action).dtype) != np.float32:
        hint = "rng draws float64. Convert the action to the space's dtype."
        raise mismatch("Its action has the wrong dtype.", str(dtype), "'float32'", hint=hint)


@grades("rollout")
def test_whole_episode(student):
    """An episode that terminates"""
    episode = student.rollout(Live("Recorder(Corridor(3), seed=0)"), ALWAYS_0, 10)
    states, actions, rewards, terminated = unpack(episode, *PARTS)
    if np.shape(states) == (3,):
        hint = "Keep both the first observation and the last."
        raise mismatch("There should be one more state than actions.", states, [0, 1, 2, 3], hint=hint)
    expect_close(states, [0, 1, 2, 3], "`states`")
    expect_close(actions, [0, 0, 0], "`actions`")
    expect_close(rewards, [-1, -1, -1], "`rewards`")
    expect_close(terminated, True, "`terminated`")


@grades("rollout")
def test_running_out_of_time(student):
    """Truncation and max_steps end an episode without terminating it"""
    hints = {"Running out of time is not termination. Return the last step's `terminated` alone.": True}
    for env, max_steps in [("Corridor(9)", 2), ("gym.wrappers.TimeLimit(Corridor(9), 2)", 5)]:
        episode = student.rollout(Live(f"Recorder({env}, seed=0)"), ALWAYS_0, max_steps)
        states, _, _, terminated = unpack(episode, *PARTS)
        expect_close(states, [0, 1, 2], "`states`")
        expect_close(terminated, False, "`terminated`", hints=hints)


@grades("trajectory_probability")
def test_two_steps(student):
    """Both the policy and the environment have a say in every step"""
    hints = {
        "The policy's probability of each action is missing.": 0.02,
        "The probability of each transition is missing.": 0.3,
        "The last step is left out.": 0.075,
    }
    got = student.trajectory_probability(P, POLICY, np.array([0, 1, 0]), np.array([1, 0]))
    expect_close(got, 0.006, hints=hints)


@grades("trajectory_probability")
def test_no_steps(student):
    """A trajectory with no actions is certain"""
    expect_close(student.trajectory_probability(P, POLICY, np.array([1]), np.array([], dtype=int)), 1.0)
