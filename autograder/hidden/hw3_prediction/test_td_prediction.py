from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.testing import as_numbers, best_of, grades, seeded_rng

from ..likelihood import expect_likely
from ..recording import episodes_played, expect_no_memory, recorded
from ..replay import Playback, expect_same_table
from ..strategies import ENDS, fill_probabilities, inner_rates, seeds
from .random_walk import UNIFORM, error_margin

POLICY = np.array([[0.7, 0.2, 0.1], [0.0, 0.45, 0.55], [0.05, 0.9, 0.05]])


def expect_replay(student, solution, env, policy, n_episodes, alpha, gamma, seed, second_look=True):
    """V must be what the reference makes of the same steps, and the actions must follow the policy."""
    played_on = recorded(env, seed)
    outcome = student.td0_prediction.outcome(played_on, policy, n_episodes, alpha, gamma, seeded_rng(seed))
    episodes = episodes_played(outcome.logs[0], played_on, n_episodes)
    as_numbers(outcome.value, (len(policy),))
    playback = Playback(played_on.build(), episodes)
    expected = solution.td0_prediction(playback, policy, n_episodes, alpha, gamma, playback)
    expect_same_table(outcome.value, expected, episodes, "V")
    rows = policy[[step.s for steps in episodes for step in steps]]
    if expect_likely(playback.draws, rows) and second_look:
        expect_replay(student, solution, env, policy, 8 * n_episodes, alpha, gamma, seed + 1, second_look=False)


@grades("td0_prediction", weight=2)
@settings(max_examples=20)
@given(
    shape=st.sampled_from([(2, 2), (3, 2), (1, 1), (4, 3)]),
    n_episodes=st.integers(1, 5),
    alpha=inner_rates,
    gamma=inner_rates,
    run=seeds,
)
def test_updates(student, solution, seed, shape, n_episodes, alpha, gamma, run):
    """Every step is learned from, and terminal steps do not bootstrap"""
    policy = fill_probabilities(np.random.default_rng(run), shape)
    expect_replay(
        student,
        solution,
        f"RandomMDP({shape[0]}, {shape[1]}, ending=0.3)",
        policy,
        n_episodes,
        alpha,
        gamma,
        seed + run,
    )


@grades("td0_prediction")
@pytest.mark.parametrize("alpha, gamma", list(product(ENDS, ENDS)))
def test_truncation(student, solution, seed, alpha, gamma):
    """Truncation ends an episode but keeps the bootstrap"""
    expect_replay(student, solution, "RandomMDP(3, 3, ending=0.25, time_limit=2)", POLICY, 20, alpha, gamma, seed)


@grades("td0_prediction", slow=True)
def test_follows_the_policy(student, solution, seed):
    """Actions follow the policy, over many episodes and long ones"""
    many, long = student.td0_prediction.past_any_cap(300, most=5000), student.td0_prediction.past_any_cap(800)
    expect_replay(
        student, solution, "RandomMDP(3, 3, ending=0.4)", POLICY, many, 0.02, 0.9, seed, second_look=many <= 1000
    )
    expect_replay(
        student,
        solution,
        f"RandomMDP(3, 3, 0, time_limit={long})",
        POLICY,
        1,
        0.02,
        0.9,
        seed,
        second_look=long <= 3000,
    )


@grades("td0_prediction")
def test_is_seeded(student, solution, seed):
    """Equal seeds give equal results"""
    expect_no_memory(student.td0_prediction, "RandomMDP(3, 3, ending=0.2)", seed, POLICY, 15, 0.25, 0.9)
    expect_replay(student, solution, "Cliff(2, 3)", np.full((6, 4), 0.25), 3, 0.25, 0.9, seed)


@grades("td0_prediction", slow=True, diagnose=False)
def test_converges(student, seed):
    """The estimates approach the true values of the random walk"""

    def measure(run):
        env, rng = recorded("RandomWalk()", seed), seeded_rng(10 * seed + run)
        return [error_margin("TD(0)", student.td0_prediction(env, UNIFORM, 200, 0.08, 1.0, rng), 0.15)]

    best_of(6, student, measure)
