"""Correct: generators, sparse traces, returns that grow as rewards arrive, and multinomial draws."""

import operator
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate

import numpy as np


def importance_ratios(target, behaviour, states, actions):
    steps = [target[pair] / behaviour[pair] for pair in zip(states, actions, strict=False)]
    return tuple(accumulate(reversed(steps), operator.mul))[::-1]


def off_policy_mc_prediction(episodes, target, behaviour, gamma, weighted):
    samples = defaultdict(list)
    for states, actions, rewards, _ in episodes:
        returns = list(accumulate(reversed(rewards), lambda G, r: r + gamma * G))[::-1]
        for s, ratio, G in zip(states, importance_ratios(target, behaviour, states, actions), returns, strict=False):
            samples[s].append((ratio, G))

    def estimate(pairs):
        divisor = sum(ratio for ratio, _ in pairs) if weighted else len(pairs)
        return divisor and sum(ratio * G for ratio, G in pairs) / divisor

    return tuple(estimate(samples[s]) for s in range(len(target)))


def n_step_returns(rewards, values, terminated, n, gamma):
    worth = [*values[:-1], 0 if terminated else values[-1]]
    returns = worth
    for _ in range(min(n, len(rewards))):
        returns = [r + gamma * G for r, G in zip(rewards, returns[1:], strict=True)] + worth[-1:]
    return returns[:-1]


def lambda_returns(rewards, values, terminated, gamma, lam):
    @cache
    def G(t):
        if t == len(rewards) - 1:
            return rewards[t] + (0 if terminated else gamma * values[-1])
        return rewards[t] + gamma * (values[t + 1] + lam * (G(t + 1) - values[t + 1]))

    return [G(t) for t in reversed(range(len(rewards)))][::-1]


def experience(env, n_episodes, entry_for, act):
    """Yields each step as (entry, reward, next entry or None, whether the episode is over)."""
    for _ in range(n_episodes):
        entry, is_over = entry_for(env.reset()[0]), False
        while not is_over:
            s, r, terminated, truncated, _ = env.step(act(entry))
            after, is_over = None if terminated else entry_for(s), terminated or truncated
            yield entry, r, after, is_over
            entry = after


@dataclass
class Visit:
    entry: tuple
    earned: float = 0.0
    weight: float = 1.0


class NStep:
    def __init__(self, table, n, alpha, gamma):
        self.table, self.n, self.alpha, self.gamma, self.visits = table, n, alpha, gamma, deque()

    def __call__(self, entry, r, after, is_over):
        self.visits.append(Visit(entry))
        for visit in self.visits:
            visit.earned += visit.weight * r
            visit.weight *= self.gamma
        while len(self.visits) > (0 if is_over else self.n - 1):
            visit = self.visits.popleft()
            G = visit.earned if after is None else visit.earned + visit.weight * self.table[after]
            self.table[visit.entry] -= self.alpha * (self.table[visit.entry] - G)


class Traces:
    def __init__(self, table, alpha, gamma, lam, mark):
        self.table, self.alpha, self.gamma, self.lam, self.mark, self.traces = table, alpha, gamma, lam, mark, Counter()

    def __call__(self, entry, r, after, is_over):
        delta = r - self.table[entry] + (0 if after is None else self.gamma * self.table[after])
        self.traces[entry] = self.mark(self.traces[entry])
        for each, trace in self.traces.items():
            self.table[each] += self.alpha * trace * delta
            self.traces[each] = trace * self.gamma * self.lam
        if is_over:
            self.traces.clear()


def predict(env, policy, n_episodes, rng, learner):
    for step in experience(env, n_episodes, int, lambda s: rng.multinomial(1, policy[s]).argmax()):
        learner(*step)
    return learner.table


def control(env, n_episodes, choose, learner):
    rewards = [[]]
    for step in experience(env, n_episodes, lambda s: (s, choose(learner.table[s])), operator.itemgetter(1)):
        learner(*step)
        rewards[-1].append(step[1])
        rewards += [[]] * step[3]
    return [learner.table, tuple(reduce(operator.add, each) for each in rewards[:-1])]


def blank(env):
    return np.zeros((env.observation_space.n, env.action_space.n))


def n_step_td_prediction(env, policy, n_episodes, n, alpha, gamma, rng):
    return predict(env, policy, n_episodes, rng, NStep(np.zeros(env.observation_space.n), n, alpha, gamma))


def td_lambda_prediction(env, policy, n_episodes, alpha, gamma, lam, rng):
    return predict(env, policy, n_episodes, rng, Traces(np.zeros(len(policy)), alpha, gamma, lam, lambda z: z + 1))


def sarsa_lambda_step(Q, Z, s, a, r, s_next, a_next, terminated, alpha, gamma, lam):
    change = alpha * ((r if terminated else r + gamma * Q[s_next, a_next]) - Q[s, a])
    Z[s, a] = 1
    for pair in zip(*Z.nonzero(), strict=True):
        Q[pair] += change * Z[pair]
        Z[pair] = lam * Z[pair] * gamma


def train_sarsa_lambda(env, n_episodes, alpha, gamma, lam, choose):
    return control(env, n_episodes, choose, Traces(blank(env), alpha, gamma, lam, lambda z: 1))


def train_n_step_sarsa(env, n_episodes, n, alpha, gamma, choose):
    return control(env, n_episodes, choose, NStep(blank(env), n, alpha, gamma))
