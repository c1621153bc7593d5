"""Homework 9's solution and parts, held to facts that owe nothing to either: derivatives, identities and the book."""

import itertools
from statistics import NormalDist

import numpy as np
import pytest

from rlgrade.course.layout import load_course
from rlgrade.course.solution import Reference, Solution
from rlgrade.envs import Scripted, ShortCorridor


@pytest.fixture(scope="module", params=["solution", "parts"])
def hw9(request):
    reference = Reference(load_course().assignment("hw9_policy_gradient"))
    return Solution(vars(reference.written)) if request.param == "solution" else reference.solution


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def slope(function, point):
    """The gradient, by central differences."""
    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        nudge = np.zeros(point.shape)
        nudge[index] = 1e-6
        gradient[index] = (function(point + nudge) - function(point - nudge)) / 2e-6
    return pytest.approx(gradient, abs=1e-6)


def policy(theta, x):
    return np.exp(theta @ x) / np.exp(theta @ x).sum()


def test_softmax_is_the_gradient_of_log_sum_exp(hw9, rng):
    preferences = rng.normal(size=(2, 3, 4))
    assert hw9.softmax(preferences) == slope(lambda h: np.log(np.exp(h).sum(axis=-1)).sum(), preferences)


def test_softmax_ignores_a_shift_of_each_row(hw9, rng):
    preferences = rng.normal(size=(3, 3))
    assert hw9.softmax(preferences + np.array([[1e4], [0], [-1e4]])) == pytest.approx(hw9.softmax(preferences))


def test_softmax_score_is_the_gradient_of_the_log_probability(hw9, rng):
    theta, x = rng.normal(size=(3, 4)), rng.normal(size=4)
    for a in range(3):
        assert hw9.softmax_score(theta, x, a) == slope(lambda theta, a=a: np.log(policy(theta, x)[a]), theta)


def test_gaussian_scores_are_the_gradients_of_the_log_density(hw9, rng):
    mean, log_std, action = rng.uniform(-1, 1, size=(3, 4))

    def log_density(mean, log_std):
        return sum(np.log(NormalDist(m, np.exp(s)).pdf(a)) for m, s, a in zip(mean, log_std, action, strict=True))

    for_mean, for_log_std = hw9.gaussian_score(mean, log_std, action)
    assert for_mean == slope(lambda mean: log_density(mean, log_std), mean)
    assert for_log_std == slope(lambda log_std: log_density(mean, log_std), log_std)


@pytest.mark.parametrize("gamma", [0.0, 0.7, 1.0])
def test_reinforce_gradient_averages_to_the_gradient_of_the_return_whatever_the_baseline(hw9, rng, gamma):
    """On a tree of three choices, where each step's features, reward and baseline depend on the actions before it."""
    theta = rng.normal(size=(2, 3))
    histories = [actions for length in range(4) for actions in itertools.product(range(2), repeat=length)]
    features = {history: rng.normal(size=3) for history in histories}
    reward, baseline = ({history: rng.normal() for history in histories} for _ in range(2))
    episodes = [actions for actions in histories if len(actions) == 3]

    def chance(theta, actions):
        return np.prod([policy(theta, features[actions[:t]])[actions[t]] for t in range(3)])

    def expected_return(theta):
        return sum(chance(theta, each) * gamma**t * reward[each[: t + 1]] for each in episodes for t in range(3))

    def estimate(actions):
        steps = [(features[actions[:t]], actions[t], reward[actions[: t + 1]], baseline[actions[:t]]) for t in range(3)]
        return hw9.reinforce_gradient(theta, *map(np.array, zip(*steps, strict=True)), gamma)

    assert sum(chance(theta, each) * estimate(each) for each in episodes) == slope(expected_return, theta)


def test_with_no_critic_and_one_step_episodes_actor_critic_is_reinforce(hw9):
    def task():
        return Scripted(2, 3, [([0, 1], [1.0], "terminated")], bonus=-0.75), lambda s: np.array([1.0, -0.5]), 2, 30

    theta, returns = hw9.train_reinforce(*task(), 0.2, 0.9, np.random.default_rng(0))
    actor, _, actors_returns = hw9.train_actor_critic(*task(), 0.2, 0.0, 0.9, np.random.default_rng(0))
    assert (actor, actors_returns) == (pytest.approx(theta), returns)
    assert policy(theta, np.array([1.0, -0.5])).argmax() == 0


@pytest.mark.parametrize("ending, values", [("terminated", [2, 2]), ("truncated", [8 / 3, 10 / 3])])
def test_the_critic_settles_on_the_bellman_equations(hw9, ending, values):
    """V0 = 1 + V1 / 2 and V1 = 2, or V1 = 2 + V0 / 2 if the step back to state 0 is only truncated."""
    env = Scripted(2, 2, [([0, 1, 0], [1.0, 2.0], ending)])
    _, w, _ = hw9.train_actor_critic(env, lambda s: np.eye(2)[s], 2, 80, 0.1, 0.5, 0.5, np.random.default_rng(0))
    assert w == pytest.approx(values)


def lambda_return(rewards, values, gamma, lam):
    """From the first step, as the book's equation 12.3 mixes the n-step returns. `values` ends with the end's worth."""
    n_steps = len(rewards)
    returns = [gamma ** np.arange(n) @ rewards[:n] + gamma**n * values[n] for n in range(1, n_steps + 1)]
    return (1 - lam) * sum(lam**n * G for n, G in enumerate(returns[:-1])) + lam ** (n_steps - 1) * returns[-1]


@pytest.mark.parametrize("lam", [0.0, 0.6, 1.0])
def test_gae_is_the_lambda_return_less_the_value(hw9, rng, lam):
    steps, expected = [], []
    for length, terminated, truncated in [(4, True, False), (3, False, True), (1, True, True), (3, False, False)]:
        rewards, values = rng.normal(size=length), rng.normal(size=length + 1)
        worths = np.append(values[:-1], 0.0) if terminated else values
        for t in range(length):
            is_last = t == length - 1
            steps.append((rewards[t], values[t], values[t + 1], terminated and is_last, truncated and is_last))
            expected.append(lambda_return(rewards[t:], worths[t:], 0.9, lam) - values[t])
    assert hw9.gae(*map(np.array, zip(*steps, strict=True)), 0.9, lam) == pytest.approx(expected)


def test_ppo_gradient_is_that_of_its_objective(hw9, rng):
    log_probs, old_log_probs, advantages = rng.normal(0, 0.3, size=(3, 40))
    _, gradient = hw9.ppo_objective(log_probs, old_log_probs, advantages, 0.2)
    assert gradient == slope(lambda each: hw9.ppo_objective(each, old_log_probs, advantages, 0.2)[0], log_probs)
    assert 0 < np.count_nonzero(gradient) < 40


def test_ppo_objective_is_the_plain_one_with_a_ceiling(hw9, rng):
    log_ratios, advantages = rng.normal(0, 0.3, size=(2, 40))
    capped = np.minimum(np.exp(log_ratios) * advantages, advantages + 0.2 * np.abs(advantages))
    assert hw9.ppo_objective(log_ratios - 1, -np.ones(40), advantages, 0.2)[0] == pytest.approx(capped.mean())


def corridor_value(p):
    """Of the start, from the environment's own table, when right is chosen with probability p everywhere."""
    table, moves, rewards = ShortCorridor().P, np.zeros((4, 4)), np.zeros(4)
    for s, (a, chance) in itertools.product(table, enumerate([1 - p, p])):
        [(_, s_next, reward, terminated)] = table[s][a]
        rewards[s] += chance * reward
        moves[s, s_next] += 0 if terminated else chance
    return np.linalg.solve(np.eye(4) - moves, rewards)[0]


def test_the_short_corridor_is_example_13_1():
    """v0 = -1 + q v0 + p v1, v1 = -1 + p v0 + q v2 and v2 = -1 + q v1, with q = 1 - p, give v0 = -2 (2 - p) / (p q).

    Its derivative is zero where p^2 - 4 p + 2 is, at p = 2 - sqrt(2). There v0 = -6 - 4 sqrt(2).
    """
    chances = np.linspace(0.01, 0.99, 981)
    values = np.array([corridor_value(p) for p in chances])
    assert values == pytest.approx(-2 * (2 - chances) / (chances * (1 - chances)))
    assert chances[values.argmax()] == pytest.approx(2 - np.sqrt(2), abs=1e-3)
    assert values.max() == pytest.approx(-6 - 4 * np.sqrt(2), abs=1e-4)
    assert (chances[values.argmax()], values.max()) == (pytest.approx(0.59, abs=0.005), pytest.approx(-11.6, abs=0.06))
    # The book's two epsilon-greedy policies, with epsilon 0.1, are worth less than -44 and -82.
    assert -45 < corridor_value(0.95) < -44
    assert -83 < corridor_value(0.05) < -82


def test_the_short_corridor_truncates_each_episode_at_its_time_limit():
    env = ShortCorridor(time_limit=3)
    for _ in range(2):
        env.reset()
        assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]
