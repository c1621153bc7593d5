"""Inheritance, dataclasses, properties, a heap with lazy removal, and draws from other distributions."""

import heapq
import itertools
from collections import namedtuple
from dataclasses import dataclass

import numpy as np

Experience = namedtuple("Experience", "s a r s_next terminated")
TICKETS = itertools.count()


def _rewards(env, agent, choose):
    s, *_ = env.reset()
    for _ in itertools.count():
        agent.values(s)  # a spare look does no harm
        s_next, r, *flags, _ = env.step(a := choose(np.array(agent.values(s))))
        agent.update(*Experience(s, a, r, s_next, flags[0]))
        yield r
        if any(flags):
            return
        s = s_next


def run_agent(env, agent, n_episodes, choose):
    env.reset()
    return tuple(sum(_rewards(env, agent, choose)) for _ in range(n_episodes))


@dataclass
class DoubleQ:
    n_states: int
    n_actions: int
    alpha: float
    gamma: float
    rng: np.random.Generator

    def __post_init__(self):
        self._tables = {sign: np.zeros((self.n_states, self.n_actions)) for sign in (1, -1)}

    Q1 = property(lambda self: self._tables[1])
    Q2 = property(lambda self: self._tables[-1])

    def values(self, s):
        return tuple(self.Q1[s] + self.Q2[s])

    def update(self, s, a, r, s_next, terminated):
        sign = 1 if self.rng.normal() > 0 else -1
        learner, judge = self._tables[sign], self._tables[-sign]
        _, worth = max(zip(learner[s_next], judge[s_next], strict=True))
        learner[s, a] -= self.alpha * (learner[s, a] - r - (0 if terminated else self.gamma * worth))
        return self


class Model(dict):
    def add(self, *transition):
        self[transition[:2]] = Experience(*transition)
        return self

    def sample(self, rng):
        return next(itertools.islice(self.values(), rng.exponential(size=len(self)).argmin(), None))


class DynaQ:
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, rng):
        self.Q, self.memory = np.zeros((n_states, n_actions)), Model()
        self.alpha, self.gamma, self.n_planning = alpha, gamma, n_planning
        self.luck = rng and np.random.default_rng(rng.integers(2**63))

    def values(self, s):
        return self.Q[s]

    def surprise(self, e):
        return e.r + (0 if e.terminated else self.gamma * max(self.Q[e.s_next])) - self.Q[e.s, e.a]

    def learn(self, e):
        self.Q[e.s, e.a] += self.alpha * self.surprise(e)

    def imagine(self):
        return Experience(*self.memory.sample(self.luck))

    def update(self, *transition):
        self.memory.add(*transition)
        self.learn(Experience(*transition))
        for _ in range(self.n_planning):
            self.learn(self.imagine())


class DynaQPlus(DynaQ):
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, kappa, rng):
        super().__init__(n_states, n_actions, alpha, gamma, n_planning, rng)
        self.kappa, self.clock, self.stamps = kappa, 0, {}

    def imagine(self):
        e = super().imagine()
        return e._replace(r=e.r + self.kappa * (self.clock - self.stamps[e.s, e.a]) ** 0.5)

    def update(self, s, a, *outcome):
        for b in range(self.Q.shape[1]):
            if (s, b) not in self.stamps:
                self.stamps[s, b] = 0
                self.memory.add(s, b, 0, s, False)
        self.clock = self.stamps[s, a] = self.clock + 1
        super().update(s, a, *outcome)


class PrioritizedSweeping(DynaQ):
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, theta):
        super().__init__(n_states, n_actions, alpha, gamma, n_planning, None)
        self.theta, self.heap, self.live = theta, [], {}

    def offer(self, e):
        urgency, pair = abs(self.surprise(e)), (e.s, e.a)
        if urgency > self.theta and (pair not in self.live or urgency > -self.live[pair][0]):
            self.live[pair] = (-urgency, -next(TICKETS), pair)  # of equal pairs, the newest goes first
            heapq.heappush(self.heap, self.live[pair])

    def update(self, *transition):
        self.memory.add(*transition)
        self.offer(Experience(*transition))
        left = self.n_planning
        while left and self.heap:
            entry = heapq.heappop(self.heap)
            if self.live.get(pair := entry[2]) == entry:
                del self.live[pair]
                self.learn(self.memory[pair])
                for e in self.memory.values():
                    if e.s_next == pair[0]:
                        self.offer(e)
                left -= 1
