"""Explicit loops and lists, each class by itself. Ties go to the last, and draws come from rng.random()."""

import math

import numpy as np


def largest(row):
    best = row[0]
    for value in row:
        if value > best:
            best = value
    return best


def run_agent(env, agent, n_episodes, choose):
    totals = []
    for episode in range(n_episodes):
        state, _ = env.reset()
        totals.append(0)
        while True:
            action = choose(agent.values(state))
            next_state, reward, terminated, truncated, _ = env.step(action)
            agent.update(state, action, reward, next_state, terminated)
            totals[episode] += reward
            if terminated or truncated:
                break
            state = next_state
    return totals


class DoubleQ:
    def __init__(self, n_states, n_actions, alpha, gamma, rng):
        self.Q1 = np.zeros((n_states, n_actions))
        self.Q2 = np.zeros((n_states, n_actions))
        self.n_actions = n_actions
        self.alpha = alpha
        self.gamma = gamma
        self.rng = rng

    def values(self, s):
        return [self.Q1[s][a] + self.Q2[s][a] for a in range(self.n_actions)]

    def update(self, s, a, r, s_next, terminated):
        if self.rng.random() > 0.5:
            self.learn(self.Q1, self.Q2, s, a, r, s_next, terminated)
        else:
            self.learn(self.Q2, self.Q1, s, a, r, s_next, terminated)

    def learn(self, mine, theirs, s, a, r, s_next, terminated):
        best = 0
        for b in range(self.n_actions):
            if mine[s_next][b] >= mine[s_next][best]:
                best = b
        if not terminated:
            r = r + self.gamma * theirs[s_next][best]
        mine[s][a] = (1 - self.alpha) * mine[s][a] + self.alpha * r


class Model:
    def __init__(self):
        self.rows = []
        self.row_of = {}

    def add(self, s, a, r, s_next, terminated):
        if (s, a) not in self.row_of:
            self.row_of[s, a] = len(self.rows)
            self.rows.append(None)
        self.rows[self.row_of[s, a]] = [s, a, r, s_next, terminated]

    def __len__(self):
        return len(self.rows)

    def sample(self, rng):
        return list(self.rows[int(rng.random() * len(self.rows))])


def q_learning(Q, alpha, gamma, s, a, r, s_next, terminated):
    if not terminated:
        r = r + gamma * largest(Q[s_next])
    Q[s][a] = (1 - alpha) * Q[s][a] + alpha * r


class DynaQ:
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, rng):
        self.Q = np.zeros((n_states, n_actions))
        self.settings = alpha, gamma, n_planning
        self.rng = rng
        self.seen = []
        self.outcome = {}

    def values(self, s):
        return list(self.Q[s])

    def update(self, s, a, r, s_next, terminated):
        alpha, gamma, n_planning = self.settings
        q_learning(self.Q, alpha, gamma, s, a, r, s_next, terminated)
        if (s, a) not in self.outcome:
            self.seen.append((s, a))
        self.outcome[s, a] = r, s_next, terminated
        for _ in range(n_planning):
            pair = self.seen[int(self.rng.random() * len(self.seen))]
            q_learning(self.Q, alpha, gamma, *pair, *self.outcome[pair])


class DynaQPlus:
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, kappa, rng):
        self.Q = np.zeros((n_states, n_actions))
        self.settings = n_actions, alpha, gamma, n_planning, kappa
        self.rng = rng
        self.states = []
        self.outcome = {}
        self.time = 1

    def values(self, s):
        return list(self.Q[s])

    def update(self, s, a, r, s_next, terminated):
        n_actions, alpha, gamma, n_planning, kappa = self.settings
        q_learning(self.Q, alpha, gamma, s, a, r, s_next, terminated)
        if (s, a) not in self.outcome:
            self.states.append(s)
            for b in range(n_actions):
                self.outcome[s, b] = 0, s, False, 0
        self.outcome[s, a] = r, s_next, terminated, self.time
        for _ in range(n_planning):
            # Every modelled state has all its actions, so the book's two draws are uniform over the pairs.
            s = self.states[int(self.rng.random() * len(self.states))]
            a = int(self.rng.random() * n_actions)
            r, s_next, terminated, last = self.outcome[s, a]
            q_learning(self.Q, alpha, gamma, s, a, r + kappa * math.sqrt(self.time - last), s_next, terminated)
        self.time += 1


class PrioritizedSweeping:
    def __init__(self, n_states, n_actions, alpha, gamma, n_planning, theta):
        self.Q = np.zeros((n_states, n_actions))
        self.alpha = alpha
        self.gamma = gamma
        self.n_planning = n_planning
        self.theta = theta
        self.outcome = {}
        self.waiting = []

    def values(self, s):
        return list(self.Q[s])

    def push(self, s, a):
        r, s_next, terminated = self.outcome[s, a]
        if not terminated:
            r = r + self.gamma * largest(self.Q[s_next])
        priority = abs(r - self.Q[s][a])
        if priority <= self.theta:
            return
        for entry in self.waiting:
            if entry[1:] == [s, a]:
                entry[0] = max(entry[0], priority)
                return
        self.waiting.append([priority, s, a])

    def update(self, s, a, r, s_next, terminated):
        self.outcome[s, a] = r, s_next, terminated
        self.push(s, a)
        done = 0
        while self.waiting and done < self.n_planning:
            self.waiting.sort()
            _, s, a = self.waiting.pop()
            q_learning(self.Q, self.alpha, self.gamma, s, a, *self.outcome[s, a])
            for (s_before, a_before), (_, arrives_in, _) in self.outcome.items():
                if arrives_in == s:
                    self.push(s_before, a_before)
            done += 1
