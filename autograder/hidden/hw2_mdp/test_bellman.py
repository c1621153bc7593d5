from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import Live, as_indices, expect_close, grades, mismatch, same_result, unpack

from ..strategies import (
    ENDS,
    fill,
    fill_probabilities,
    inner_rates,
    kinds,
    moderate_kinds,
    of_every_kind,
    rates,
    rngs,
    seeds,
    tables,
    tie_width,
)
from .mdps import mdps, real_mdp


@st.composite
def table_envs(draw):
    """Outcomes repeat next states, with different rewards, and end the episode or not whatever the next state."""
    rng, n_states, n_actions = draw(rngs), draw(st.integers(1, 3)), draw(st.integers(1, 3))

    def outcomes():
        chances = [[1.0], [0.5, 0.5], [0.25, 0.0, 0.75], [0.25, 0.25, 0.5]][rng.integers(4)]
        return [
            (p, int(rng.integers(n_states)), rng.integers(-6, 7).item() / 2, bool(rng.random() < 0.3)) for p in chances
        ]

    return Live(f"TableEnv({ {s: {a: outcomes() for a in range(n_actions)} for s in range(n_states)} })")


@cache
def model_of(reference, env):
    return reference(env.build())


def expect_same_model(student, solution, env):
    got, expected = unpack(student.mdp_from_env(env), "P", "R"), model_of(solution.mdp_from_env, env)
    for name, theirs, ours in zip("PR", got, expected, strict=True):
        expect_close(theirs, ours, name)


@grades("mdp_from_env")
@given(env=table_envs())
def test_small_tables(student, solution, env):
    """Repeated next states add up, and endings count in R only"""
    expect_same_model(student, solution, env)


@grades("mdp_from_env", slow=True)
@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalkingSlippery-v1", "Taxi-v4"])
def test_real_tables(student, solution, name):
    """FrozenLake, the slippery cliff and Taxi"""
    expect_same_model(student, solution, Live(f"gym.make({name!r})"))


@st.composite
def mdps_with_values(draw, kinds=kinds):
    P, R = draw(mdps(kinds=kinds))
    return P, R, fill(draw(kinds), draw(rngs), (len(R),))


@grades("q_from_v", weight=2)
@given(model=mdps_with_values(), gamma=inner_rates)
def test_look_ahead(student, solution, model, gamma):
    """The one-step look-ahead"""
    same_result(student.q_from_v, solution.q_from_v, *model, gamma)


@grades("q_from_v")
@pytest.mark.parametrize("gamma", ENDS)
@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalkingSlippery-v1"])
def test_look_ahead_on_real_tables(student, solution, name, gamma):
    """Real tables, and gamma of 0 or 1"""
    P, R = real_mdp(solution.original, name)
    same_result(student.q_from_v, solution.q_from_v, P, R, np.cos(np.arange(len(R))), gamma)


@grades("v_from_q")
@given(Q=tables(), pick=seeds)
def test_policy_average(student, solution, Q, pick):
    """Each action's value is weighted by its probability"""
    same_result(student.v_from_q, solution.v_from_q, Q, fill_probabilities(np.random.default_rng(pick), Q.shape))


def expect_as_good(got, expected, Q):
    """Any action is right that is worth as much as the reference's."""
    actions, states = as_indices(got, (len(Q),), range(Q.shape[1])), np.arange(len(Q))
    ours = Q[states, expected]
    worse = np.abs(Q[states, actions] - ours) > tie_width(ours)
    if worse.any():
        s = worse.argmax()
        raise mismatch(f"Its action in state {s} is not a best one.", actions[s], expected[s])


@grades("policy_from_q")
@settings(max_examples=8)
@given(tables=of_every_kind(lambda kind, rng, size: fill(kind, rng, (rng.integers(1, 6), size))))
@example(tables=[np.eye(300)[[299, 0, 130]]])
def test_best_action_from_q(student, solution, tables):
    """A best action in every state"""
    for Q in tables:
        expect_as_good(student.policy_from_q(Q), solution.policy_from_q(Q), Q)


def expect_greedy(student, solution, P, R, V, gamma):
    got, expected = student.policy_from_v(P, R, V, gamma), solution.policy_from_v(P, R, V, gamma)
    expect_as_good(got, expected, solution.q_from_v(P, R, V, gamma))


@grades("policy_from_v")
@given(model=mdps_with_values(), gamma=rates)
def test_best_action_from_v(student, solution, model, gamma):
    """A best action by the one-step look-ahead"""
    expect_greedy(student, solution, *model, gamma)


@grades("policy_from_v")
@settings(max_examples=25)
@given(model=mdps_with_values(moderate_kinds), gamma=inner_rates, gap=st.sampled_from([0.25, 0.01, 1e-5]))
def test_close_calls(student, solution, model, gamma, gap):
    """Close calls between reward now and value later, and gamma of 0 or 1"""
    P, R, V = model
    ranks = R.argsort(axis=1, kind="stable")
    for discount, level, step in ((gamma, 0, gap), (0.0, 0, gap), (1.0, 0, gap), (gamma, -100, 0.005)):
        # These rewards leave the actions just `step` apart, so any error in the look-ahead reorders them.
        close = (level + step * ranks - discount * (P @ V)).round(7)
        expect_greedy(student, solution, P, close, V, discount)
