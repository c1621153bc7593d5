"""Holds homework 6's solution to identities, to exact expectations and to values from Sutton and Barto, 2nd edition."""

import itertools

import numpy as np
import pytest
from gymnasium.wrappers import TimeLimit

from rlgrade.course.importing import import_solution
from rlgrade.course.layout import load_course
from rlgrade.envs import Cliff, LongWalk, Loop, RandomMDP, Recorder, Scripted

hw1, hw2, hw3, hw4, hw6 = (
    import_solution(load_course().assignment(name).solution)
    for name in ("hw1_returns", "hw2_mdp", "hw3_prediction", "hw4_control", "hw6_multistep")
)
REWARDS, VALUES = np.random.default_rng(0).normal(size=7), np.random.default_rng(1).normal(size=8)
TARGET, BEHAVIOUR = np.array([[0.9, 0.1], [0.3, 0.7], [0.0, 1.0]]), np.array([[0.5, 0.5], [0.8, 0.2], [0.4, 0.6]])
either_ending = pytest.mark.parametrize("terminated", [True, False])


def close(expected):
    return pytest.approx(np.asarray(expected), abs=1e-12)


def rng():
    return np.random.default_rng(0)


def noisy():
    """Its episodes end in both ways."""
    return Recorder(RandomMDP(3, 2, ending=0.15, time_limit=6), seed=0)


def test_ratios_turn_every_trajectorys_probability_into_the_targets():
    P = rng().dirichlet(np.ones(3), size=(3, 2))
    for states, actions in itertools.product(
        itertools.product(range(3), repeat=3), itertools.product(range(2), repeat=2)
    ):
        ratios = hw6.importance_ratios(TARGET, BEHAVIOUR, np.array(states), np.array(actions))
        for t, ratio in enumerate(ratios):
            rest = np.array(states[t:]), np.array(actions[t:])
            under_target, under_behaviour = (hw1.trajectory_probability(P, each, *rest) for each in (TARGET, BEHAVIOUR))
            assert ratio * under_behaviour == close(under_target)


@pytest.mark.parametrize("weighted", [True, False])
def test_episodes_in_exact_proportion_give_the_targets_values(weighted):
    # State 0 leads to 1 and that to 2, which ends the episode. The behaviour flips a coin, so each path is as likely.
    R, P = np.array([[1.0, -2.0], [4.0, 0.5], [3.0, 7.0]]), np.zeros((3, 2, 3))
    P[0, :, 1] = P[1, :, 2] = 1
    paths = itertools.product(range(2), repeat=3)
    episodes = [([0, 1, 2, 0], list(actions), list(R[range(3), actions]), True) for actions in paths]
    estimates = hw6.off_policy_mc_prediction(episodes, TARGET, np.full((3, 2), 0.5), 0.9, weighted)
    assert estimates == close(hw2.policy_evaluation(P, R, TARGET, 0.9, 1e-13))


@pytest.mark.parametrize("weighted", [True, False])
def test_on_policy_it_is_every_visit_monte_carlo(weighted):
    env, luck = noisy(), rng()
    episodes = [hw1.rollout(env, lambda s: hw1.sample_action(BEHAVIOUR, s, luck), 100) for _ in range(10)]
    estimates = hw6.off_policy_mc_prediction(episodes, BEHAVIOUR, BEHAVIOUR, 0.9, weighted)
    assert estimates == close(hw3.mc_prediction(episodes, 3, 0.9, None, False))


def test_example_5_5_is_worth_one_and_the_weighted_estimate_is_exact():
    target, env, luck = np.tile([1.0, 0.0], (2, 1)), Recorder(Loop(), seed=0), rng()
    assert hw2.policy_evaluation(*hw2.mdp_from_env(Loop()), target, 1.0, 1e-13)[0] == pytest.approx(1)
    episodes = [hw1.rollout(env, lambda s: luck.integers(2), 1000) for _ in range(200)]
    assert hw6.off_policy_mc_prediction(episodes, target, np.full((2, 2), 0.5), 1.0, True)[0] == close(1)


@either_ending
def test_one_step_and_lambda_zero_are_the_td_targets(terminated):
    errors = [hw3.td_error(VALUES, t, r, t + 1, terminated and t == 6, 0.9) for t, r in enumerate(REWARDS)]
    assert hw6.n_step_returns(REWARDS, VALUES, terminated, 1, 0.9) == close(errors + VALUES[:-1])
    assert hw6.lambda_returns(REWARDS, VALUES, terminated, 0.9, 0.0) == close(errors + VALUES[:-1])


@either_ending
def test_a_large_n_and_lambda_one_are_the_monte_carlo_returns(terminated):
    returns = hw1.returns_to_go(np.append(REWARDS, 0 if terminated else VALUES[-1]), 0.9)[:-1]
    assert hw6.n_step_returns(REWARDS, VALUES, terminated, 7, 0.9) == close(returns)
    assert hw6.n_step_returns(REWARDS, VALUES, terminated, 99, 0.9) == close(returns)
    assert hw6.lambda_returns(REWARDS, VALUES, terminated, 0.9, 1.0) == close(returns)


@either_ending
def test_the_lambda_return_is_the_weighted_mean_of_the_n_step_returns(terminated):
    terms = [0.4 * 0.6 ** (n - 1) * hw6.n_step_returns(REWARDS, VALUES, terminated, n, 0.9) for n in range(1, 80)]
    assert hw6.lambda_returns(REWARDS, VALUES, terminated, 0.9, 0.6) == close(sum(terms))


def test_one_step_and_lambda_zero_are_td0():
    V = hw3.td0_prediction(noisy(), BEHAVIOUR, 20, 0.3, 0.9, rng())
    assert hw6.n_step_td_prediction(noisy(), BEHAVIOUR, 20, 1, 0.3, 0.9, rng()) == close(V)
    assert hw6.td_lambda_prediction(noisy(), BEHAVIOUR, 20, 0.3, 0.9, 0.0, rng()) == close(V)


def test_a_large_n_and_lambda_one_are_monte_carlo():
    # With no state twice in an episode, TD(1)'s errors add up to the return exactly.
    scripts = [([0, 1, 2, 3], [1, -2, 4], "terminated"), ([2, 0, 1, 3], [3, 5, -1], "terminated")]
    V = hw3.mc_prediction([(states, [0] * 3, rewards, True) for states, rewards, _ in scripts], 4, 0.9, 0.3, False)
    assert hw6.n_step_td_prediction(Scripted(4, 1, scripts), np.ones((4, 1)), 2, 9, 0.3, 0.9, rng()) == close(V)
    assert hw6.td_lambda_prediction(Scripted(4, 1, scripts), np.ones((4, 1)), 2, 0.3, 0.9, 1.0, rng()) == close(V)


@either_ending
def test_without_revisits_the_loops_move_towards_their_returns(terminated):
    ending = "terminated" if terminated else "truncated"
    # The first episode gives every state a value, so that the second has something to bootstrap from.
    scripts = [(range(8, -1, -1), VALUES, "terminated"), (range(1, 9), REWARDS, ending)]

    def expect_moved(train, returns):
        before, after = (np.ravel(train(Scripted(9, 1, scripts), n_episodes))[1:] for n_episodes in (1, 2))
        assert after[:-1] == close(before[:-1] + 0.3 * (returns(before) - before[:-1]))

    def n_step(values):
        return hw6.n_step_returns(REWARDS, values, terminated, 3, 0.9)

    def blended(values):
        return hw6.lambda_returns(REWARDS, values, terminated, 0.9, 0.6)

    expect_moved(lambda env, count: hw6.n_step_td_prediction(env, np.ones((9, 1)), count, 3, 0.3, 0.9, rng()), n_step)
    expect_moved(lambda env, count: hw6.train_n_step_sarsa(env, count, 3, 0.3, 0.9, np.argmax)[0], n_step)
    expect_moved(
        lambda env, count: hw6.td_lambda_prediction(env, np.ones((9, 1)), count, 0.3, 0.9, 0.6, rng()), blended
    )
    expect_moved(lambda env, count: hw6.train_sarsa_lambda(env, count, 0.3, 0.9, 0.6, np.argmax)[0], blended)


@pytest.mark.parametrize("train, rates", [("train_n_step_sarsa", (1, 0.3, 0.9)), ("train_sarsa_lambda", (0.3, 0.9, 0))])
def test_one_step_and_lambda_zero_are_sarsa(train, rates):
    Q, returns = hw4.train_sarsa(TimeLimit(Cliff(3, 4), 12), 30, 0.3, 0.9, lambda i: 0.2, rng())
    luck = rng()
    got = getattr(hw6, train)(TimeLimit(Cliff(3, 4), 12), 30, *rates, lambda q: hw4.epsilon_greedy(q, 0.2, luck))
    assert got[0] == close(Q)
    assert got[1] == returns


def test_on_example_7_1_the_middle_beats_both_ends():
    policy, true_values = np.full((21, 2), 0.5), np.linspace(-0.9, 0.9, 19)
    assert hw2.policy_evaluation(*hw2.mdp_from_env(LongWalk()), policy, 1.0, 1e-12)[1:20] == pytest.approx(
        true_values, abs=1e-8
    )

    def error(predict, *rates):
        tables = [predict(LongWalk(), policy, 5, *rates, np.random.default_rng(seed)) for seed in range(8)]
        return np.sqrt(np.mean((np.array(tables)[:, 1:20] - true_values) ** 2, axis=1)).mean()

    alphas = (0.05, 0.4, 0.8)
    one, four, many = (min(error(hw6.n_step_td_prediction, n, alpha, 1.0) for alpha in alphas) for n in (1, 4, 64))
    assert four < min(one, many)
    assert error(hw6.td_lambda_prediction, 0.4, 1.0, 0.7) < min(one, many)
