"""Homework 2 with a model class, generators, series doubling and recursion."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

MARGIN = 1e-9
DOUBLINGS = 50
FIRST_GUESS = -7.0


class Tables(NamedTuple):
    P: tuple
    R: tuple


@dataclass(frozen=True)
class Model:
    P: np.ndarray
    R: np.ndarray
    gamma: float

    def look_ahead(self, V):
        return self.R + np.tensordot(self.P, self.gamma * np.asarray(V), 1)

    def evaluate(self, policy):
        """Sum the Neumann series, doubling the number of terms each time."""
        power = self.gamma * (policy[..., None] * self.P).sum(1)
        V = (policy * self.R).sum(1)
        for _ in range(DOUBLINGS):
            V, power = V + power @ V, power @ power
            if power.max() < 1e-20:
                break
        return V

    def sweeps(self):
        V = np.full(len(self.R), FIRST_GUESS)
        while True:
            yield V
            V = self.look_ahead(V).max(1)

    def improve(self, actions):
        Q = self.look_ahead(self.evaluate(np.identity(self.R.shape[1])[list(actions)]))
        better = tuple(
            new if q[new] > q[old] + MARGIN else old for q, old, new in zip(Q, actions, policy_from_q(Q), strict=True)
        )
        return actions if better == actions else self.improve(better)


def mdp_from_env(env):
    rules = env.unwrapped.P
    states, actions = range(len(rules)), range(len(rules[0]))

    def row(outcomes):
        return sum((np.eye(1, len(states), s2)[0] * p * (not end) for p, s2, _, end in outcomes), np.zeros(len(states)))

    return Tables(
        tuple(tuple(row(rules[s][a]) for a in actions) for s in states),
        tuple(tuple(math.fsum(p * r for p, _, r, _ in rules[s][a]) for a in actions) for s in states),
    )


def q_from_v(P, R, V, gamma):
    return tuple(map(tuple, Model(P, R, gamma).look_ahead(V)))


def v_from_q(Q, policy):
    return np.diag(Q @ policy.T)


def policy_evaluation(P, R, policy, gamma, _tol):
    return tuple(Model(P, R, gamma).evaluate(policy))


def value_iteration(P, R, gamma, tol):
    return next(tuple(old) for old, new in pairwise(Model(P, R, gamma).sweeps()) if abs(new - old).max() <= tol)


def policy_from_q(Q):
    return tuple(max(zip(row, range(len(row)), strict=True))[1] for row in Q)


def policy_from_v(P, R, V, gamma):
    pick = random.Random(len(V)).choice
    return tuple(pick([a for a, q in enumerate(row) if q == max(row)]) for row in q_from_v(P, R, V, gamma))


def policy_iteration(P, R, gamma):
    return Model(P, R, gamma).improve((R.shape[1] - 1,) * len(R))
