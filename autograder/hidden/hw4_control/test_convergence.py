"""Learning on the real cliff, and on one made from the seed, where a memorised table is of no use.

Thresholds come from `make calibrate`, and the handout states them. Returns are those of the recorded steps.
"""

import random
from functools import cache

import gymnasium as gym
import numpy as np

from rlgrade.envs import Cliff, TableEnv
from rlgrade.rl import record
from rlgrade.testing import Margin, as_numbers, best_of, grades, mismatch, observe, seeded_rng, unpack

from ..curves import curve

RUNS = 8


class Learning:
    """One training run on a deterministic toy-text environment."""

    def __init__(self, student, exercise, env, n_episodes, alpha, gamma, epsilon, seed):
        run = record(student[exercise], env, n_episodes, alpha, gamma, lambda i: epsilon, seeded_rng(seed))
        self.table, self.episodes = env.unwrapped.P, run.episodes
        self.Q = as_numbers(unpack(run.result, "Q", "episode_returns")[0], (len(self.table), 4), "Q")
        self.returns = [sum(step.r for step in steps) for steps in self.episodes]
        if len(self.episodes) != n_episodes:
            raise mismatch("It played the wrong number of episodes.", len(self.episodes), n_episodes)

    def greedy_return(self):
        """Of the greedy path, cut off after 100 steps."""
        s, total = self.episodes[0][0].s, 0
        for _ in range(100):
            _, s, reward, terminated = self.table[s][int(self.Q[s].argmax())][0]
            total += reward
            if terminated:
                break
        return total


@cache
def real_cliff():
    """Without gymnasium's wrappers, which only check how it is used."""
    return gym.make("CliffWalking-v1").unwrapped


def own_cliff(seed):
    """A small cliff with shuffled actions, and the return of its shortest path."""
    chance = random.Random(seed)
    columns = chance.choice([4, 5])
    return Cliff(3, columns, moves="".join(chance.sample("URDL", 4))), -(columns + 1)


def learn_real_cliff(student, exercise, method, n_episodes, alpha, seed):
    learning = Learning(student, exercise, real_cliff(), n_episodes, alpha, 1.0, 0.1, seed)
    observe(student, curve(f"{method} on CliffWalking", "episode", "return", learning.returns))
    return learning


@grades("train_q_learning", weight=2, slow=True, diagnose=False)
def test_q_learning_finds_the_shortest_path(student, exercise, seed):
    """On the cliff, its greedy policy takes the shortest path"""

    def real(run):
        learning = learn_real_cliff(student, exercise, "Q-learning", 80, 1.0, RUNS * seed + run)
        return [Margin("Q-learning's greedy return on CliffWalking", learning.greedy_return(), low=-13)]

    def own(run):
        env, best = own_cliff(seed)
        learning = Learning(student, exercise, env, 30, 1.0, 1.0, 0.1, RUNS * seed + run)
        return [
            Margin(
                "Q-learning's loss against the shortest path on a small cliff", best - learning.greedy_return(), high=0
            )
        ]

    best_of(RUNS, student, real)
    best_of(RUNS, student, own)


@grades("train_sarsa", "train_expected_sarsa", weight=2, slow=True, diagnose=False)
def test_on_policy_keeps_off_the_edge(student, exercise, seed):
    """On the cliff, it learns to keep off the edge, and so earns more than Q-learning while training"""
    method, n_episodes, alpha = ("SARSA", 140, 0.5) if exercise == "train_sarsa" else ("Expected SARSA", 100, 1.0)

    def real(run):
        learning = learn_real_cliff(student, exercise, method, n_episodes, alpha, RUNS * seed + run)
        states = np.array([step.s for steps in learning.episodes[-40:] for step in steps])
        return [
            Margin(
                f"{method}'s mean return in the last 40 episodes on CliffWalking",
                np.mean(learning.returns[-40:]),
                low=-42,
            ),
            Margin(
                f"{method}'s share of those steps spent beside the cliff",
                np.mean((states > 24) & (states < 35)),
                high=0.3,
            ),
        ]

    def own(run):
        learning = Learning(student, exercise, own_cliff(seed)[0], 40, alpha, 1.0, 0.1, RUNS * seed + run)
        return [
            Margin(
                f"{method}'s median return in the last 20 episodes on a small cliff",
                np.median(learning.returns[-20:]),
                low=-11,
            )
        ]

    best_of(RUNS, student, real)
    best_of(RUNS, student, own)


@grades("train_mc_control", weight=2, slow=True, diagnose=False)
def test_monte_carlo_converges(student, exercise, seed):
    """It finds the best action in every state of a small task"""
    right = random.Random(seed).choices(range(4), k=3)
    # Three doors in a row: the right action leads on, and out of the last with 10. Any other ends the episode with -1.
    table = {
        s: {a: [(1.0, min(s + 1, 2), 10 * (s == 2), s == 2) if a == right[s] else (1.0, s, -1, True)] for a in range(4)}
        for s in range(3)
    }

    def measure(run):
        learning = Learning(student, exercise, TableEnv(table), 120, None, 0.9, 0.3, RUNS * seed + run)
        observe(student, curve("Monte Carlo control on three doors", "episode", "return", learning.returns))
        return [Margin("Monte Carlo's greedy return on three doors", learning.greedy_return(), low=10)]

    best_of(RUNS, student, measure)
