"""PPO's objective and its gradient, each judged by itself."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.rl.strategies import arrays, indices, moderate_kinds, sizes
from rlgrade.testing import expect_close, grades, is_close, unpack

NAMES = ("objective", "gradient")
each_result = pytest.mark.parametrize("name", NAMES)
# None of these lies on an edge, for any of the clips below.
LOG_RATIOS = np.array([0.0, 0.125, -0.125, 0.5, -0.5, 1.5, -2.0, 0.25, -0.25, 0.03125])
clips = st.sampled_from([0.2, 0.1, 0.3, 0.5, 0.02, 0.9])


def samples(log_ratios, advantages, clip=0.25):
    """The arguments, with old log probabilities that differ from one sample to the next."""
    old_log_probs = -2.0 - np.arange(len(log_ratios)) % 3 / 2
    return old_log_probs + log_ratios, old_log_probs, np.array(advantages), clip


@st.composite
def batches(draw):
    shape = (draw(sizes),)
    log_ratios = LOG_RATIOS[draw(indices(shape, len(LOG_RATIOS)))]
    return samples(log_ratios, draw(arrays(shape, moderate_kinds)), draw(clips))


def students(student, args, name):
    return unpack(student.ppo_objective(*args), *NAMES)[NAMES.index(name)]


def references(solution, args, name):
    *vectors, clip = args
    return solution.ppo_objective(*map(np.copy, vectors), clip)[NAMES.index(name)]


def expect_result(student, solution, args, name):
    # Large advantages may cancel in the mean, and rounding is then relative to them.
    rounding = 1e-12 * np.abs(args[2]).max()
    expect_close(students(student, args, name), references(solution, args, name), name, atol=rounding)


INSIDE = [samples([0.0], [2.0]), samples([0.125], [-3.0]), samples([0.0, 0.125, -0.25], [3.0, 2.0, -0.5])]
POSITIVE = [samples([0.5], [3.0]), samples([-0.5], [3.0]), samples([0.5, -0.5, 0.125], [1.5, 4.0, 0.5])]
NEGATIVE = [samples([0.5], [-3.0]), samples([-0.5], [-3.0]), samples([0.5, -0.5, 0.125], [-1.5, -4.0, -0.5])]


@grades("ppo_objective")
@each_result
@pytest.mark.parametrize("args", INSIDE)
def test_between_the_edges(student, solution, args, name):
    """Ratios between the edges"""
    expect_result(student, solution, args, name)


@grades("ppo_objective")
@pytest.mark.parametrize("args", POSITIVE)
def test_objective_with_positive_advantages(student, solution, args):
    """The objective, with positive advantages and ratios beyond either edge"""
    expect_result(student, solution, args, "objective")


@grades("ppo_objective")
@pytest.mark.parametrize("args", NEGATIVE)
def test_objective_with_negative_advantages(student, solution, args):
    """The objective, with negative advantages and ratios beyond either edge"""
    expect_result(student, solution, args, "objective")


@grades("ppo_objective")
@pytest.mark.parametrize("args", POSITIVE)
def test_gradient_with_positive_advantages(student, solution, args):
    """The gradient, with positive advantages and ratios beyond either edge"""
    expect_result(student, solution, args, "gradient")


@grades("ppo_objective")
@pytest.mark.parametrize("args", NEGATIVE)
def test_gradient_with_negative_advantages(student, solution, args):
    """The gradient, with negative advantages and ratios beyond either edge"""
    expect_result(student, solution, args, "gradient")


@grades("ppo_objective")
@each_result
@settings(max_examples=10)
@given(args=batches())
def test_mixed_batches(student, solution, args, name):
    """Batches that mix all the cases, with other values of clip"""
    expect_result(student, solution, args, name)


@grades("ppo_objective", weight=0.5)
@each_result
@pytest.mark.parametrize(
    "args",
    [
        samples(np.log([1.25 + 1e-6, 1.25 - 1e-6, 0.75 + 1e-6, 0.75 - 1e-6]), [1.0, 2.0, -3.0, -4.0]),
        samples([0.5, -0.5, 0.125, -0.125], [1.0, 2.0, -3.0, -4.0], clip=0.0),
        samples([0.5, -0.5, 0.125], [0.0, 2.0, 0.0]),
        samples([0.5, -0.5, 0.125], [3e6, 2e6, -1e6]),
        samples([0.5, -0.5, 0.125], [3e-9, 2e-9, -1e-9]),
        samples([25.0, 0.5], [-1.0, 1.0]),
        samples([-25.0, 12.0], [1.0, 1.0]),
        samples([0.5, -0.5, 0.125], [3, 2, -5]),
        (np.array([-1, -3, 0]), np.array([-2, -2, 0]), np.array([1.5, 2.5, -1.0]), 0.25),
        (np.array([1.5, -40.0]), np.array([1.375, -40.5]), np.array([2.0, -1.0]), 0.25),
        samples(np.resize(LOG_RATIOS, 1100), np.resize([1.0, -2.0, 0.5], 1100)),
    ],
)
def test_unusual_batches(student, solution, args, name):
    """Ratios just off an edge or far beyond it, clip = 0, integers, unusual sizes of number, and a long batch"""
    expect_result(student, solution, args, name)


@grades("ppo_objective", weight=0.25)
@pytest.mark.parametrize("ratio, advantage", [(1.5, 2.0), (1.5, -2.0), (0.5, 2.0), (0.5, -2.0)])
def test_on_an_edge(student, solution, ratio, advantage):
    """On an edge, the gradient is that of one side or the other"""
    below, on, above = (
        (np.log([ratio]) + nudge, np.zeros(1), np.array([advantage]), 0.5) for nudge in (-1e-11, 0, 1e-11)
    )
    got = students(student, on, "gradient")
    if not is_close(got, references(solution, above, "gradient")):
        expect_close(got, references(solution, below, "gradient"), "gradient")
