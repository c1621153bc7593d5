"""Homework 1 with recursion, generators, Gumbel noise and logarithms."""

from __future__ import annotations

import copy
import math
from dataclasses import dataclass
from functools import singledispatch
from itertools import accumulate, islice
from typing import NamedTuple

import gymnasium as gym

SEED_LIMIT = 2**63


class Episode(NamedTuple):
    states: tuple
    actions: tuple
    rewards: tuple
    terminated: bool


@dataclass(frozen=True)
class Backup:
    gamma: float

    def __call__(self, later, reward):
        return float(reward) + self.gamma * later


def discounted_return(xs, discount, /):
    if len(xs) <= 1:
        return math.fsum(xs)
    half = len(xs) // 2
    return discounted_return(xs[:half], discount) + discount**half * discounted_return(xs[half:], discount)


def returns_to_go(rewards, gamma):
    return tuple(accumulate(reversed(rewards), Backup(gamma), initial=0.0))[:0:-1]


def deterministic_policy(actions, n_actions):
    return tuple(tuple(float(a == chosen) for a in range(n_actions)) for chosen in actions)


def sample_action(policy, state, rng):
    return max((math.log(p) + rng.gumbel(), a) for a, p in enumerate(policy[state]) if p > 0)[1]


@singledispatch
def random_action(space, rng):
    twin = copy.deepcopy(space)
    twin.seed(int(rng.integers(SEED_LIMIT)))
    return twin.sample()


@random_action.register(gym.spaces.Discrete)
def _random_integer(space, rng):
    return space.start + rng.permutation(int(space.n))[-1]


def _play(env, act, state):
    over = False
    while not over:
        action = act(state)
        state, reward, *flags, _ = env.step(action)
        over = any(flags)
        yield state, action, reward, flags[0]


def rollout(env, act, max_steps):
    first, _ = env.reset(seed=None)
    states, actions, rewards, ends = zip(*islice(_play(env, act, first), max_steps), strict=True)
    return Episode((first, *states), actions, rewards, ends[-1])


def trajectory_probability(P, policy, states, actions):
    steps = zip(states[:-1], actions, states[1:], strict=True)
    factors = [p for s, a, s2 in steps for p in (policy[s, a], P[s, a, s2])]
    return math.exp(math.fsum(map(math.log, factors))) if all(factors) else 0
