"""Holds homework 8's solution, and the parts that its checks compare with, to independent facts."""

import gymnasium as gym
import numpy as np
import pytest

from rlgrade.course.layout import load_course
from rlgrade.course.solution import Reference
from rlgrade.envs import RandomMDP, Recorder

ASSIGNMENTS = load_course().assignments
UNIT_SQUARE = (np.zeros(2), np.ones(2))


@pytest.fixture(scope="module", params=["written", "parts"])
def hw8(request):
    return getattr(Reference(ASSIGNMENTS["hw8_approximation"]), request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_shared_tiles_fall_off_linearly_with_distance(hw8):
    def tiles(value):
        return set(hw8.tile_indices(np.array([value]), np.zeros(1), np.ones(1), 4, 8))

    assert [len(tiles(0.3) & tiles(0.3 + strips / 32)) for strips in range(10)] == [8, 7, 6, 5, 4, 3, 2, 1, 0, 0]


def test_each_tiling_has_its_own_indices(hw8, rng):
    indices = np.array([hw8.tile_indices(point, *UNIT_SQUARE, 3, 2) for point in rng.uniform(-0.5, 1.5, (1000, 2))])
    assert [set(column) for column in indices.T] == [set(range(16)), set(range(16, 32))]


def test_the_fourier_basis_is_orthogonal_on_a_line(hw8):
    X = np.array([hw8.fourier_features(np.array([s + 0.5]), np.zeros(1), np.array([50]), 4) for s in range(50)])
    products = X.T @ X / 50
    assert products == pytest.approx(np.diag([1, 0.5, 0.5, 0.5, 0.5]))


def test_the_last_frequency_changes_fastest(hw8):
    assert hw8.fourier_features(np.array([0.0, 0.5]), *UNIT_SQUARE, 2) == pytest.approx([1, 0, -1] * 3)


def test_w_to_2w_grows_as_in_section_11_2(hw8):
    w = np.array([10.0])
    hw8.semi_gradient_td_update(w, np.array([1.0]), 0.0, np.array([2.0]), False, 0.1, 0.9)
    assert w == pytest.approx([10 * (1 + 0.1 * (2 * 0.9 - 1))])


def test_lstd_is_the_fixed_point_of_td(hw8, rng):
    (X, X_next), rewards, terminated = rng.normal(size=(2, 40, 3)), rng.normal(size=40), rng.random(40) < 0.3
    w, ridge = hw8.lstd(X, rewards, X_next, terminated, 0.9, 1e-3), 1e-3
    total_step = np.zeros(3)
    for transition in zip(X, rewards, X_next, terminated, strict=True):
        moved = w.copy()
        hw8.semi_gradient_td_update(moved, *transition, 1.0, 0.9)
        total_step += moved - w
    assert np.abs(w).min() > 0.01
    assert total_step == pytest.approx(ridge * w, abs=1e-10)


def test_lstd_gives_the_values_of_example_6_2(hw8):
    s, s_next = np.repeat(np.arange(1, 6), 2), np.repeat(np.arange(1, 6), 2) + [-1, 1] * 5
    one_hot = np.eye(7, 5, k=-1)
    w = hw8.lstd(one_hot[s], 1.0 * (s_next == 6), one_hot[s_next], s_next % 6 == 0, 1.0, 1e-3)
    assert w == pytest.approx(np.arange(1, 6) / 6, abs=0.005)


def test_sarsa_with_one_hot_features_is_tabular_sarsa(hw8):
    hw4 = Reference(ASSIGNMENTS["hw4_control"]).written
    envs = [Recorder(RandomMDP(4, 3, ending=0.1, time_limit=8), 0) for _ in range(2)]
    rngs = [np.random.default_rng(1) for _ in range(2)]
    Q, returns = hw4.train_sarsa(envs[0], 30, 0.3, 0.9, lambda i: 0.4, rngs[0])
    W, own_returns = hw8.train_linear_sarsa(
        envs[1], lambda s: np.eye(4)[s], 4, 30, 0.3, 0.9, lambda q: hw4.epsilon_greedy(q, 0.4, rngs[1])
    )
    assert np.allclose(W.T, Q)
    assert own_returns == returns


def test_tiles_and_sarsa_learn_mountain_car(hw8):
    env = Recorder(gym.make("MountainCar-v0", max_episode_steps=2000), 0)
    low, high = env.observation_space.low, env.observation_space.high

    def features(observation):
        return np.bincount(hw8.tile_indices(observation, low, high, 8, 8), minlength=648).astype(float)

    _, returns = hw8.train_linear_sarsa(env, features, 648, 30, 0.5 / 8, 1.0, np.argmax)
    assert returns[0] < -800 and np.mean(returns[-10:]) > -300


def test_the_buffer_draws_uniformly_from_the_latest(hw8, rng):
    buffer, x = hw8.ReplayBuffer(4), np.zeros(1)
    for i in range(10):
        x[:] = i
        buffer.add(x, i, -i, x + 1, i % 2 == 0)
    X, actions, rewards, X_next, terminated = buffer.sample(4000, rng)
    assert np.bincount(actions) / 4000 == pytest.approx([0] * 6 + [0.25] * 4, abs=0.03)
    for column in (X[:, 0], -rewards, X_next[:, 0] - 1):
        assert np.array_equal(column, actions)
    assert np.array_equal(terminated, actions % 2 == 0)


def test_dqn_targets_are_those_of_q_learning(hw8, rng):
    hw4 = Reference(ASSIGNMENTS["hw4_control"]).written
    Q, rewards, terminated = rng.normal(size=(6, 3)), rng.normal(size=6), np.arange(6) % 3 == 0
    for i, target in enumerate(hw8.dqn_targets(rewards, Q, terminated, 0.9)):
        table = Q.copy()
        hw4.q_learning_step(table, 0, 0, rewards[i], i, terminated[i], 1.0, 0.9)
        assert target == pytest.approx(table[0, 0])


def test_double_targets_have_no_maximisation_bias(hw8, rng):
    (online, target), rewards, terminated = rng.normal(size=(2, 4000, 2)), np.zeros(4000), np.zeros(4000, dtype=bool)
    single = hw8.dqn_targets(rewards, target, terminated, 1.0)
    assert single.mean() == pytest.approx(1 / np.sqrt(np.pi), abs=0.05)  # the mean of the larger of two normals
    assert hw8.double_dqn_targets(rewards, online, target, terminated, 1.0).mean() == pytest.approx(0, abs=0.05)
    assert np.array_equal(hw8.double_dqn_targets(rewards, target, target, terminated, 1.0), single)


@pytest.mark.parametrize("delta", [0.3, 1.0, 50.0])
def test_the_huber_gradient_matches_finite_differences(hw8, rng, delta):
    q, rest = rng.normal(size=(8, 3)), (rng.integers(3, size=8), rng.normal(size=8), delta)
    _, gradient = hw8.huber_loss(q, *rest)
    for index in np.ndindex(q.shape):
        nudge = np.zeros(q.shape)
        nudge[index] = 1e-6
        slope = (hw8.huber_loss(q + nudge, *rest)[0] - hw8.huber_loss(q - nudge, *rest)[0]) / 2e-6
        assert gradient[index] == pytest.approx(slope, abs=1e-7)


@pytest.mark.parametrize("error, loss", [(0, 0), (1, 0.5), (-2, 2), (2 + 1e-9, 2), (-5, 8)])
def test_the_huber_loss_joins_its_pieces_at_delta(hw8, error, loss):
    assert hw8.huber_loss(np.array([[error]]), np.array([0]), np.zeros(1), 2.0)[0] == pytest.approx(loss)
