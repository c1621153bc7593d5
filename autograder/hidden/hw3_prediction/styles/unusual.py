"""Homework 3 with fractions, dataclasses, generators and reseeded resets."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np

SEED_LIMIT = 2**32


@dataclass(slots=True)
class Estimate:
    value: float = 0.0
    count: int = 0

    def absorb(self, target, alpha):
        self.count += 1
        self.value = constant_step_update(self.value, target, 1 / self.count if alpha is None else alpha)


def sample_average_update(value, target, count):
    return float((Fraction(float(value)) * (int(count) - 1) + Fraction(float(target))) / int(count))


def constant_step_update(old, new, step, /):
    return new - (1 - step) * (new - old)


def _visits(episode, gamma, first_visit):
    states, _, rewards, _ = episode
    returns = accumulate(reversed(rewards), lambda later, r: r + gamma * later, initial=0.0)
    backwards = list(zip(reversed(states), returns, strict=True))[1:]
    yield from dict(backwards).items() if first_visit else backwards


def mc_prediction(episodes, n_states, gamma, alpha, first_visit):
    table = defaultdict(Estimate)
    for episode in episodes:
        for s, target in _visits(episode, gamma, first_visit):
            table[s].absorb(target, alpha)
    return tuple(table[s].value for s in range(n_states))


def td_error(V, s, r, s_next, terminated, gamma):
    return np.dot((1, (gamma, 0)[bool(terminated)], -1), (r, V[s_next], V[s]))


def td0_update(V, s, r, s_next, terminated, alpha, gamma):
    delta = td_error(V, s, r, s_next, terminated, gamma)
    V += alpha * delta * (np.arange(len(V)) == s)
    return V, delta


def _transitions(env, policy, rng):
    def draw(s):
        return (policy[s] / rng.exponential(size=policy.shape[1])).argmax()

    s, _ = env.reset(seed=int(rng.integers(SEED_LIMIT)))
    a, flags = draw(s), ()
    while not any(flags):
        s_next, r, *flags, _ = env.step(a)
        a = draw(s_next)
        yield s, r, s_next, flags[0]
        s = s_next


def td0_prediction(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(len(policy))
    experience = [step for _ in range(n_episodes) for step in _transitions(env, policy, rng)]
    for step in experience:
        V, _ = td0_update(V, *step, alpha, gamma)
    return tuple(V)
