"""The MDPs that planning is checked on. All are small enough for plain nested loops."""

import pickle
from functools import cache

import gymnasium as gym
import numpy as np
from hypothesis import strategies as st

from ..strategies import fill, fill_probabilities, moderate_kinds, rngs

_answers = {}


def remembered(reference, *args):
    """`reference(*args)`, worked out for the first student only. The arguments must be plain data."""
    key = reference, pickle.dumps(args)
    if key not in _answers:
        _answers[key] = reference(*args)
    return _answers[key]


@cache
def real_mdp(solution, name):
    return solution.mdp_from_env(gym.make(name))


@st.composite
def mdps(draw, carry_on=(1.0, 1.0, 1.0, 0.5, 0.0), kinds=moderate_kinds):
    """`(P, R)`. Each action's chance that the episode carries on is one of `carry_on`."""
    rng, n_states, n_actions = draw(rngs), draw(st.sampled_from([2, 3, 1, 4, 5])), draw(st.sampled_from([2, 3, 1, 4]))
    P = fill_probabilities(rng, (n_states, n_actions, n_states)) * rng.choice(carry_on, (n_states, n_actions, 1))
    return P, fill(draw(kinds), rng, (n_states, n_actions))


def one_slow_state(n_states, reward):
    """Every state ends the episode at once, except one in the middle that pays `reward` for ever."""
    P, R, slow = np.zeros((n_states, 1, n_states)), np.ones((n_states, 1)), n_states // 2
    P[slow, 0, slow], R[slow] = 1.0, reward
    return P, R


def chain(n_states, onward):
    """Action `onward` moves on, and pays 100 at the far end. The other action pays 1 and ends the episode."""
    P, R = np.zeros((n_states, 2, n_states)), np.ones((n_states, 2))
    P[:, onward] = np.eye(n_states, k=1)
    R[:, onward] = 0.0
    R[-1, onward] = 100.0
    return P, R


def now_or_later(gamma, ratio):
    """State 0 offers an income of 1 a step for ever, or `ratio` times its worth at once."""
    P, R = np.zeros((2, 2, 2)), np.ones((2, 2))
    P[0, 1, 1] = P[1, :, 1] = 1.0
    R[0] = round(ratio * gamma / (1 - gamma), 4), 0.0
    return P, R
