"""Holds the reference solutions to numbers that come from outside this project.

Figures and examples are those of Sutton and Barto, Reinforcement Learning: An Introduction, 2nd edition.
"""

import gymnasium as gym
import numpy as np
import pytest

from rlgrade.course.importing import import_solution
from rlgrade.course.layout import load_course
from rlgrade.envs import BernoulliBandit, RandomWalk, TableEnv

hw1, hw2, hw3, hw4, hw5 = (
    import_solution(load_course().assignment(name).solution)
    for name in ("hw1_returns", "hw2_mdp", "hw3_prediction", "hw4_control", "hw5_bandits")
)
ONE_DECIMAL = 0.051
TOL = 1e-11
WALK_VALUES = np.arange(1, 6) / 6
COIN_FLIP = np.full((7, 2), 0.5)
OPTIMAL_RETURNS = {
    "CliffWalking-v1": -13,
    "CliffWalkingSlippery-v1": -64.709176,
    "Taxi-v4": 7.93,
    "FrozenLake-v1": 0.823529,  # without the time limit
}


def gridworld(size, outcome):
    """`outcome(s, s_next)` says what a move does; `s_next` is `s` for a move into the wall."""

    def neighbours(row, column):
        cells = np.clip([(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)], 0, size - 1)
        return cells @ (size, 1)

    table = {
        s: {a: [(1.0, *outcome(s, s_next))] for a, s_next in enumerate(neighbours(*divmod(s, size)))}
        for s in range(size**2)
    }
    return hw2.mdp_from_env(TableEnv(table))


def corner_world():
    return gridworld(4, lambda s, s_next: (s, 0, True) if s in (0, 15) else (s_next, -1, s_next in (0, 15)))


def jump_world():
    jumps = {1: (21, 10, False), 3: (13, 5, False)}
    return gridworld(5, lambda s, s_next: jumps.get(s, (s_next, -1 if s_next == s else 0, False)))


def value_of(P, R, actions, gamma):
    return hw2.policy_evaluation(P, R, hw1.deterministic_policy(actions, R.shape[1]), gamma, TOL)


@pytest.mark.parametrize(
    ("world", "gamma", "first_row"),
    [
        pytest.param(corner_world, 1.0, [0, -14, -20, -22], id="figure 4.1"),
        pytest.param(jump_world, 0.9, [3.3, 8.8, 4.4, 5.3, 1.5], id="figure 3.2"),
    ],
)
def test_values_of_the_random_policy(world, gamma, first_row):
    P, R = world()
    V = hw2.policy_evaluation(P, R, np.full(R.shape, 0.25), gamma, TOL)
    assert V[: len(first_row)] == pytest.approx(first_row, abs=ONE_DECIMAL)


def test_both_planners_give_the_optimal_values_of_figure_3_5():
    P, R = jump_world()
    published = pytest.approx([22.0, 24.4, 22.0, 19.4, 17.5], abs=ONE_DECIMAL)
    assert hw2.value_iteration(P, R, 0.9, TOL)[:5] == published
    assert value_of(P, R, hw2.policy_iteration(P, R, 0.9), 0.9)[:5] == published


@pytest.mark.parametrize(("env_id", "optimum"), OPTIMAL_RETURNS.items())
def test_optimal_returns(env_id, optimum):
    env = gym.make(env_id)
    P, R = hw2.mdp_from_env(env)
    starts, published = env.unwrapped.initial_state_distrib, pytest.approx(optimum, abs=1e-6)
    assert starts @ hw2.value_iteration(P, R, 1.0, TOL) == published
    # Policy iteration needs some discount, and one this slight changes no choice.
    assert starts @ value_of(P, R, hw2.policy_iteration(P, R, 0.9999), 1.0) == published


def test_exact_values_of_example_6_2():
    V = hw2.policy_evaluation(*hw2.mdp_from_env(RandomWalk()), COIN_FLIP, 1.0, TOL)
    assert V[1:6] == pytest.approx(WALK_VALUES)


@pytest.mark.parametrize("first_visit", [True, False])
def test_monte_carlo_learns_example_6_2(first_visit):
    rng = np.random.default_rng(0)
    episodes = [hw1.rollout(RandomWalk(), lambda s: hw1.sample_action(COIN_FLIP, s, rng), 1000) for _ in range(3000)]
    assert hw3.mc_prediction(episodes, 7, 1.0, None, first_visit)[1:6] == pytest.approx(WALK_VALUES, abs=0.05)


def test_td_learns_example_6_2():
    V = hw3.td0_prediction(RandomWalk(), COIN_FLIP, 3000, 0.01, 1.0, np.random.default_rng(0))
    assert V[1:6] == pytest.approx(WALK_VALUES, abs=0.06)


def test_q_learning_finds_the_optimal_return_on_the_cliff():
    env = gym.make("CliffWalking-v1")
    Q, _ = hw4.train_q_learning(env, 200, 0.5, 1.0, lambda _: 0.1, np.random.default_rng(0))
    _, _, rewards, terminated = hw1.rollout(env, lambda s: Q[s].argmax(), 100)
    assert terminated
    assert hw1.discounted_return(np.array(rewards), 1.0) == OPTIMAL_RETURNS["CliffWalking-v1"]


def test_ucb1_keeps_auers_bound_where_uniform_play_breaks_it():
    env, horizon = BernoulliBandit([0.9, 0.4, 0.3, 0.1]), 4000
    env.reset(seed=0)
    gaps = env.means[0] - env.means[1:]
    bound = np.sum(8 * np.log(horizon) / gaps + (1 + np.pi**2 / 3) * gaps)

    def regret(choose):
        return hw5.cumulative_regret(env.means, hw5.run_bandit(env, choose, horizon)[0])[-1]

    assert regret(lambda counts, means: hw5.ucb1_arm(counts, means, np.sqrt(2))) < bound
    assert regret(lambda counts, means: counts.argmin()) > bound
