"""Models and the queue as arrays. All draws of a call are made at once, and Dyna-Q+ counts each pair's wait."""

import numpy as np


def run_agent(env, agent, n_episodes, choose):
    returns = np.zeros(n_episodes)
    for episode in range(n_episodes):
        s, over = env.reset()[0], False
        a = choose(agent.values(s))
        while not over:
            s_next, r, terminated, truncated, _ = env.step(a)
            agent.update(s=s, a=a, r=r, s_next=s_next, terminated=terminated)
            returns[episode] += r
            s, a, over = s_next, choose(agent.values(s_next)), terminated | truncated
    return returns


class DoubleQ:
    def __init__(self, n_states, n_actions, alpha, gamma, rng):
        self.both = np.zeros((2, n_states, n_actions))
        self.Q1, self.Q2 = self.both
        self.alpha, self.gamma, self.rng = alpha, gamma, rng

    def values(self, s):
        return self.both[:, s].sum(axis=0)

    def update(self, s, a, r, s_next, terminated):
        i = self.rng.integers(2)
        row = self.both[i, s_next]
        best = self.rng.choice(np.flatnonzero(np.isclose(row, row.max())))
        target = r + self.gamma * (1 - terminated) * self.both[1 - i, s_next, best]
        self.both[i, s, a] += self.alpha * (target - self.both[i, s, a])


class Model:
    def __init__(self):
        self.table = np.empty((0, 5))

    def add(self, s, a, r, s_next, terminated):
        others = (self.table[:, :2] != (s, a)).any(axis=1)
        self.table = np.vstack([self.table[others], (s, a, r, s_next, terminated)])

    def __len__(self):
        return len(self.table)

    def sample(self, rng):
        s, a, r, s_next, terminated = rng.choice(self.table)
        return np.int64(s), np.int64(a), r, np.int64(s_next), np.bool_(terminated)


class Planner:
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning):
        self.Q, self.R = np.zeros((2, n_states, n_actions))
        self.next = np.full((n_states, n_actions), -1)
        self.goes_on = np.ones((n_states, n_actions))
        self.alpha, self.gamma, self.n_planning = alpha, gamma, n_planning

    def values(self, s):
        return self.Q[s].copy()

    def store(self, s, a, r, s_next, terminated):
        self.R[s, a], self.next[s, a], self.goes_on[s, a] = r, s_next, not terminated

    def error(self, at):
        return self.R[at] + self.gamma * self.goes_on[at] * self.Q[self.next[at]].max(axis=-1) - self.Q[at]

    def drawn(self, rng):
        return map(tuple, rng.choice(np.argwhere(self.next >= 0), size=self.n_planning))


class DynaQ(Planner):
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, rng):
        super().__init__(n_states, n_actions, alpha, gamma, n_planning)
        self.rng = rng

    def update(self, s, a, r, s_next, terminated):
        self.store(s, a, r, s_next, terminated)
        for at in [(s, a), *self.drawn(self.rng)]:
            self.Q[at] += self.alpha * self.error(at)


class DynaQPlus(Planner):
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, kappa, rng):
        super().__init__(n_states, n_actions, alpha, gamma, n_planning)
        self.kappa, self.rng, self.tau = kappa, rng, np.zeros((n_states, n_actions))

    def update(self, s, a, r, s_next, terminated):
        self.next[s, self.next[s] < 0] = s
        self.store(s, a, r, s_next, terminated)
        self.tau += 1
        self.tau[s, a] = 0
        for at in [(s, a), *self.drawn(self.rng)]:
            self.Q[at] += self.alpha * (self.error(at) + self.kappa * np.sqrt(self.tau[at]))


class PrioritizedSweeping(Planner):
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, theta):
        super().__init__(n_states, n_actions, alpha, gamma, n_planning)
        self.theta, self.priority = theta, np.zeros((n_states, n_actions))

    def offer(self, at):
        size = np.abs(self.error(at))
        self.priority[at] = np.maximum(self.priority[at], size * (size > self.theta))

    def update(self, s, a, r, s_next, terminated):
        self.store(s, a, r, s_next, terminated)
        self.offer((s, a))
        for _ in range(self.n_planning):
            if self.priority.any():
                at = np.unravel_index(self.priority.argmax(), self.priority.shape)
                self.priority[at] = 0
                self.Q[at] += self.alpha * self.error(at)
                self.offer(np.nonzero(self.next == at[0]))
