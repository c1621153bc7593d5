import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.envs import RandomWalk
from rlgrade.testing import Failure, best_of, expect_close, grades

from ..strategies import ENDS, inner_rates, rngs
from .random_walk import error_margin


def random_episode(rng, n_states, length):
    rewards = rng.integers(-4, 6, length) if rng.random() < 0.5 else rng.integers(-8, 9, length) / 4
    states, actions = rng.integers(n_states, size=length + 1), rng.integers(2, size=length)
    return states.tolist(), actions.tolist(), rewards.tolist(), bool(rng.random() < 0.6)


@st.composite
def experience(draw):
    """`(episodes, n_states)`, with so few states that most episodes revisit some, and at times one never seen."""
    rng, n_states, longest = draw(rngs), draw(st.integers(1, 4)), draw(st.sampled_from([3, 5, 9]))
    episodes = [random_episode(rng, n_states, rng.integers(1, longest + 1)) for _ in range(draw(st.integers(1, 4)))]
    return episodes, n_states + int(rng.integers(2))


def expect_same_estimates(student, solution, episodes, n_states, gamma, alpha, first_visit):
    args = (episodes, n_states, gamma, alpha, first_visit)
    got = student.mc_prediction(*args)
    try:
        expect_close(got, solution.mc_prediction(*args), atol=1e-10)
    except Failure as forwards:
        backwards = solution.replacing(_visits=lambda *episode: solution._visits(*episode)[::-1])
        try:
            expect_close(got, backwards.mc_prediction(*args), atol=1e-10)
        except Failure:
            raise forwards from None


@grades("mc_prediction", weight=2)
@settings(max_examples=40)
@given(data=experience(), gamma=inner_rates)
def test_first_visit(student, solution, data, gamma):
    """First-visit sample averages"""
    expect_same_estimates(student, solution, *data, gamma, None, True)


@grades("mc_prediction", weight=2)
@settings(max_examples=40)
@given(data=experience(), gamma=inner_rates)
def test_every_visit(student, solution, data, gamma):
    """Every-visit sample averages"""
    expect_same_estimates(student, solution, *data, gamma, None, False)


@grades("mc_prediction", weight=2)
@settings(max_examples=30)
@given(data=experience(), gamma=inner_rates, alpha=inner_rates)
def test_constant_alpha(student, solution, data, gamma, alpha):
    """A constant step size"""
    for first_visit in (True, False):
        expect_same_estimates(student, solution, *data, gamma, alpha, first_visit)


@grades("mc_prediction", slow=True)
@pytest.mark.parametrize("first_visit", [True, False])
def test_edges(student, solution, seed, first_visit):
    """Rates of 0 or 1, no episodes, many episodes and long ones"""
    rng = np.random.default_rng(seed)
    short = [random_episode(rng, 3, 6) for _ in range(3)]
    for gamma in ENDS:
        for alpha in (None, *ENDS):
            expect_same_estimates(student, solution, short, 3, gamma, alpha, first_visit)
    expect_same_estimates(student, solution, [], 2, 0.5, None, first_visit)
    expect_same_estimates(student, solution, walks(seed), 7, 0.9, None, first_visit)
    expect_same_estimates(
        student, solution, [random_episode(rng, 300, 1100)], 300, 0.5 if first_visit else 0.999, None, first_visit
    )


@cache
def walks(seed):
    env, coin, episodes = RandomWalk(), random.Random(seed), []
    for _ in range(300):
        states, actions, rewards, terminated = [env.reset()[0]], [], [], False
        while not terminated:
            actions.append(coin.randrange(2))
            state, reward, terminated, _, _ = env.step(actions[-1])
            states.append(state)
            rewards.append(reward)
        episodes.append((states, actions, rewards, True))
    return episodes


@grades("mc_prediction", slow=True, diagnose=False)
def test_converges(student, seed):
    """The estimates approach the true values of the random walk"""

    def measure(run):
        return [error_margin("Monte Carlo", student.mc_prediction(walks(10 * seed + run), 7, 1.0, None, True), 0.08)]

    best_of(6, student, measure)
