import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.rl import expect_seeded_draws, same_draws
from rlgrade.rl.strategies import KINDS, inner_rates, rates, rows
from rlgrade.testing import grades, same_result

from ..epsilon_greedy import EXPLORING, TIED
from ..strategies import untied_rows


@grades("epsilon_greedy_probs", weight=2)
@settings(max_examples=40)
@given(q=untied_rows(), epsilon=inner_rates)
def test_one_best_action(student, solution, q, epsilon):
    """With one best action, each has its share"""
    same_result(student.epsilon_greedy_probs, solution.epsilon_greedy_probs, q, epsilon)


@grades("epsilon_greedy_probs")
@pytest.mark.parametrize("q", [[1, 1, 2], [1, 1, 0, 1], [0] * 5, [0, 2, 2, 2, 1, 2], [-3, -1, -1], [1e9, 1e9, 0]])
def test_ties_share(student, solution, q):
    """Tied best actions share the greedy choice"""
    same_result(student.epsilon_greedy_probs, solution.epsilon_greedy_probs, np.array(q, dtype=float), 0.25)


@grades("epsilon_greedy_probs")
@pytest.mark.parametrize("kind", KINDS)
def test_all_sizes_of_value(student, solution, kind):
    """The best actions are found among values of any size, however close"""
    for codes in ([1, 0, 2], [2, 1, 0, 3], [4, 8]):
        same_result(student.epsilon_greedy_probs, solution.epsilon_greedy_probs, KINDS[kind](np.array(codes)), 0.25)


@grades("epsilon_greedy_probs")
@settings(max_examples=20)
@given(q=rows(), epsilon=st.sampled_from([0.0, 1.0]))
@example(q=np.array([1.0, 3.0]), epsilon=0.0)
@example(q=np.array([1.0, 3.0]), epsilon=1.0)
def test_epsilon_at_its_ends(student, solution, q, epsilon):
    """Epsilon of 0 or 1"""
    same_result(student.epsilon_greedy_probs, solution.epsilon_greedy_probs, q, epsilon)


@grades("epsilon_greedy", weight=2, slow=True)
@pytest.mark.parametrize("q, epsilon", EXPLORING)
def test_exploration(student, solution, seed, q, epsilon):
    """With one best action, it explores at the right rate and over all actions"""
    same_draws(student.epsilon_greedy, solution.epsilon_greedy, np.array(q), epsilon, seed=seed, n=900)


@grades("epsilon_greedy", slow=True)
@pytest.mark.parametrize("q, epsilon", TIED)
def test_ties(student, solution, seed, q, epsilon):
    """Tied best actions are equally likely"""
    same_draws(student.epsilon_greedy, solution.epsilon_greedy, np.array(q), epsilon, seed=seed, n=600)


@grades("epsilon_greedy")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("codes", [[1, 0, 2], [2, 1, 0, 3], [4, 8]])
def test_greedy(student, solution, seed, kind, codes):
    """With epsilon 0 it draws evenly from the best actions, among values of any size"""
    same_draws(student.epsilon_greedy, solution.epsilon_greedy, KINDS[kind](np.array(codes)), 0.0, seed=seed, n=24)


@grades("epsilon_greedy", weight=0.5, diagnose=False)
def test_is_seeded(student, seed):
    """All its randomness comes from rng"""
    # Both a tie and exploration, as either may use the wrong generator.
    expect_seeded_draws(student.epsilon_greedy, np.array([1.0, 0.0, 1.0]), 0.5, seed=seed)


@st.composite
def lines(draw):
    """`(start, end, duration)`"""
    end, start = sorted(draw(st.lists(rates, min_size=2, max_size=2, unique=True)))
    return start, end, draw(st.sampled_from([4, 2, 1, 10, 37, 1000, 10**6]))


@grades("linear_epsilon", weight=2)
@settings(max_examples=30)
@given(line=lines())
@example(line=(1.0, 0.0, 1))
@example(line=(0.5, 0.5, 4))
@example(line=(0.9, 0.1, 10**6))
def test_linear_decay(student, solution, line):
    """A straight line from start, over the duration"""
    duration = line[2]
    for episode in sorted({0, 1, duration // 3, duration - 1} - {duration}):
        same_result(student.linear_epsilon, solution.linear_epsilon, episode, *line)


@grades("linear_epsilon")
@settings(max_examples=20)
@given(line=lines())
@example(line=(1.0, 0.0, 1))
def test_linear_floor(student, solution, line):
    """From the end of the duration on, it is end"""
    duration = line[2]
    for episode in (duration, duration + 1, 3 * duration):
        same_result(student.linear_epsilon, solution.linear_epsilon, episode, *line)


decay_rates = st.sampled_from([0.5, 0.9, 1.0, 0.99, 0.999, 0.999999, 0.01])
episodes = st.sampled_from([1, 0, 2, 3, 7, 10, 50, 99, 100, 101, 999, 5000, 10**6])


@grades("exponential_epsilon", weight=2)
@given(start=rates, rate=decay_rates, episode=episodes)
@example(start=0.0, rate=0.5, episode=1)
@example(start=0.75, rate=1.0, episode=7)
@example(start=0.75, rate=0.999999, episode=10**6)
def test_exponential_decay(student, solution, start, rate, episode):
    """Start times rate to the power of the episode"""
    same_result(student.exponential_epsilon, solution.exponential_epsilon, episode, start, 0.0, rate)


@grades("exponential_epsilon")
@given(start=rates, end=inner_rates, rate=decay_rates, episode=episodes)
@example(start=0.25, end=0.5, rate=0.5, episode=0)
@example(start=0.25, end=0.5, rate=1.0, episode=3)
def test_exponential_floor(student, solution, start, end, rate, episode):
    """It falls as far as end, and no further"""
    for at, floor in ((episode, end), (2, end / 16)):
        same_result(student.exponential_epsilon, solution.exponential_epsilon, at, start, floor, rate)
