"""The figures of Homework 8, drawn with your code by `rlgrade plot hw8_approximation`. Change them as you like."""

from collections.abc import Callable
from itertools import chain, pairwise
from typing import Any

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import band, block_means, new_figure
from rlgrade.plotting.episodes import Camera, Episode, play
from rlgrade.plotting.network import Adam, Network
from rlgrade.plotting.scenes import CartPole, MountainCar

Features = Callable[[Any], np.ndarray]
WALK_STATES, WALK_JUMP = 200, 20
CAR_LOW, CAR_HIGH = np.array([-1.2, -0.07]), np.array([0.5, 0.07])
CAR_TILES = CAR_TILINGS = 8
CAR_RUNS, CAR_EPISODES = 3, 100
POLE_SCALE = np.array([1.0, 1.0, 0.1, 1.0])  # a network learns best from inputs of about the same size
DQN_RUNS, DQN_STEPS, DQN_GAMMA, DQN_BATCH, STEPS_BETWEEN_COPIES = 3, 8000, 0.99, 64, 200
HUBER_DELTA = 10.0  # a fall is a rare, large error, and with a small delta the network learns too little from it


@experiment("tile_indices", "fourier_features", "semi_gradient_td_update", "lstd")
def random_walk(lab: Lab) -> Figure:
    figure = new_figure(f"Linear prediction on a random walk with {WALK_STATES} states")
    fits, errors = figure.subplots(1, 2)
    states, truth, ends = np.arange(WALK_STATES), _true_walk_values(), (np.array([0.0]), np.array([WALK_STATES]))
    feature_maps = {
        "1 tiling of 5 tiles": _tile_features(lab, *ends, 5, 1),
        "8 tilings of 5 tiles": _tile_features(lab, *ends, 5, 8),
        "Fourier, order 5": lambda observation: lab.fourier_features(observation, *ends, 5),
    }
    tables = {name: np.array([x(np.array([s + 0.5])) for s in states]) for name, x in feature_maps.items()}

    def by_lstd(table: np.ndarray, episodes: list[list[Any]]) -> np.ndarray:
        s, r, s_next, terminated = (np.array(column) for column in zip(*chain(*episodes), strict=True))
        return table @ lab.lstd(table[s], r, table[s_next], terminated, 1.0, 0.01)

    many = _walks(1000, seed=0)
    for name, table in tables.items():
        fits.plot(states, by_lstd(table, many), label=name)
    fits.plot(states, truth, color="0.25", linestyle="--", linewidth=1, label="true value")
    fits.set(title=f"LSTD's values after {len(many):,} episodes", xlabel="state", ylabel="value")
    fits.legend()

    table, counts = tables["Fourier, order 5"], range(10, 101, 10)
    runs = [_walks(counts[-1], seed) for seed in range(1, 9)]
    for color, alpha in [("C3", 0.005), ("C4", 0.05)]:
        values = [table @ _td_weights(lab, table, run, alpha)[:, counts] for run in lab.track(runs)]
        rms = np.sqrt(np.mean((np.array(values) - truth[:, None]) ** 2, axis=1))
        band(errors, counts, rms, rf"semi-gradient TD, $\alpha$ = {alpha}", color=color)
    rms = np.sqrt([[np.mean((by_lstd(table, run[:n]) - truth) ** 2) for n in counts] for run in runs])
    band(errors, counts, rms, "LSTD", color="C2")
    errors.set(title=f"With the Fourier basis: mean of {len(runs)} runs", xlabel="episodes", ylabel="RMS error")
    errors.set_ylim(bottom=0)
    errors.legend()
    return figure


@experiment("tile_indices", "train_linear_sarsa")
def mountain_car(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure(f"Semi-gradient SARSA on MountainCar, with {CAR_TILINGS} tilings: mean of {CAR_RUNS} runs")
    axes = figure.subplots()
    for share in (0.1, 0.5):
        runs = [_drive(lab, CAR_EPISODES, share / CAR_TILINGS, seed)[1] for seed in lab.track(range(CAR_RUNS))]
        lengths = [[len(episode.rewards) for episode in episodes] for episodes in runs]
        band(axes, *block_means(lengths, range(0, CAR_EPISODES + 1, 5)), rf"$\alpha$ = {share} / {CAR_TILINGS}")
    axes.set(xlabel="episode", ylabel="steps to the goal", yscale="log", ylim=(100, 2000))
    axes.set_yticks([100, 200, 400, 1000, 2000], ["100", "200", "400", "1,000", "2,000"])
    axes.minorticks_off()
    axes.legend()
    first, *_, last = runs[0]
    panels = Panel("The first episode", MountainCar(), first), Panel("The last", MountainCar(), last)
    return figure, Animation("Semi-gradient SARSA on MountainCar", *panels)


@experiment("tile_indices", "train_linear_sarsa")
def cost_to_go(lab: Lab) -> Figure:
    figure = new_figure("MountainCar's cost-to-go, under the path of the latest episode", height=3.4)
    positions, speeds = np.linspace(CAR_LOW, CAR_HIGH, 50).T
    features = _tile_features(lab, CAR_LOW, CAR_HIGH, CAR_TILES, CAR_TILINGS)
    X = np.array([[features(np.array([position, speed])) for position in positions] for speed in speeds])
    panels = figure.subplots(1, 3, sharey=True)
    for axes, n_episodes in zip(panels, lab.track([1, 12, 200]), strict=True):
        W, episodes = _drive(lab, n_episodes, 0.5 / CAR_TILINGS, seed=0)
        figure.colorbar(axes.pcolormesh(positions, speeds, -(X @ W.T).max(axis=-1), cmap="viridis"))
        axes.plot(*np.transpose(episodes[-1].states), color="white", linewidth=0.4 if n_episodes == 1 else 1)
        axes.set(title=f"After episode {n_episodes}", xlabel="position", xlim=(CAR_LOW[0], CAR_HIGH[0]))
    panels[0].set_ylabel("velocity")
    return figure


@experiment("semi_gradient_td_update")
def baird(lab: Lab) -> Figure:
    figure = new_figure("Baird's counterexample: every reward is 0, so every true value is 0")
    X = np.zeros((7, 8))
    X[:6, :6], X[:6, 7], X[6, 6:] = 2 * np.eye(6), 1, (1, 2)
    titles = {True: "Off-policy: only the steps into state 7 count", False: "On-policy: every step counts"}
    for axes, (is_off_policy, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        w, history = np.array([1.0, 1, 1, 1, 1, 1, 10, 1]), []
        states = np.random.default_rng(0).integers(7, size=1001)
        for s, s_next in pairwise(states):
            history.append(w.copy())
            ratio = 7.0 * (s_next == 6) if is_off_policy else 1.0
            lab.semi_gradient_td_update(w, X[s], 0.0, X[s_next], False, 0.01 * ratio, 0.99)
        weights = np.array(history)
        axes.plot(weights[:, :6], color="C0", linewidth=0.8, label=["$w_1$ to $w_6$"] + [""] * 5)
        axes.plot(weights[:, 6], color="C2", label="$w_7$")
        axes.plot(weights[:, 7], color="C1", label="$w_8$")
        axes.set(title=title, xlabel="step", ylabel="weight")
        axes.legend()
    return figure


@experiment("ReplayBuffer", "dqn_targets", "double_dqn_targets", "huber_loss")
def dqn(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure(f"DQN on CartPole: {DQN_RUNS} runs of each, and their mean")
    returns, values = figure.subplots(1, 2)
    methods = {"DQN": (False, DQN_STEPS), "Double DQN": (True, DQN_STEPS), "DQN, with a buffer of 1": (False, 1)}
    networks = {}
    for index, (name, (is_double, capacity)) in enumerate(methods.items()):
        runs = [_train_network(lab, is_double, capacity, seed) for seed in range(DQN_RUNS)]
        networks[name], lengths, estimates = zip(*runs, strict=True)
        shown = DQN_STEPS - 500  # the last episode is unfinished
        under_way = [np.repeat(each, each)[:shown] for each in lengths]
        for axes, curves, block in [(returns, under_way, 750), (values, estimates, 250)]:
            steps, means = block_means(curves, range(0, shown + 1, block))
            axes.plot(steps, means.T, color=f"C{index}", linewidth=0.6, alpha=0.4)
            axes.plot(steps, means.mean(axis=0), color=f"C{index}", linewidth=2, label=name if axes is returns else "")
    best_case = (1 - DQN_GAMMA ** (1 + steps / STEPS_BETWEEN_COPIES)) / (1 - DQN_GAMMA)
    values.plot(steps, best_case, "--", color="0.25", linewidth=1, label="one discounted reward for each copy")
    returns.set(title="While learning", xlabel="step", ylabel="return of the episode under way", ylim=(0, 520))
    values.set(title="The network's own estimate", xlabel="step", ylabel="largest Q of the state visited")
    figure.legend(loc="outside lower center", ncols=4)
    best = max((_balance(lab, network) for network in networks["DQN"]), key=lambda episode: len(episode.rewards))
    before = Panel("Before learning", CartPole(), _balance(lab, _new_network(0)))
    after = Panel(f"The best of the {DQN_RUNS} runs, afterwards", CartPole(), best)
    return figure, Animation("DQN's greedy policy on CartPole", before, after)


def _tile_features(lab: Lab, low: np.ndarray, high: np.ndarray, n_tiles: int, n_tilings: int) -> Features:
    def features(observation: np.ndarray) -> np.ndarray:
        x = np.zeros(n_tilings * (n_tiles + 1) ** len(low))
        x[np.asarray(lab.tile_indices(observation, low, high, n_tiles, n_tilings))] = 1.0
        return x

    return features


def _walks(n_episodes: int, seed: int) -> list[list[Any]]:
    """Episodes of `(s, r, s_next, terminated)`. To jump off the left end pays -1, and off the right end +1."""
    rng, episodes = np.random.default_rng(seed), []
    for _ in range(n_episodes):
        s, steps = int(rng.integers(WALK_STATES)), []
        while 0 <= s < WALK_STATES:
            landing = s + int(rng.random() * (2 * WALK_JUMP + 1)) - WALK_JUMP
            r = float(landing >= WALK_STATES) - float(landing < 0)
            steps.append((s, r, s if r else landing, r != 0))
            s = landing
        episodes.append(steps)
    return episodes


def _true_walk_values() -> np.ndarray:
    states, chance = np.arange(WALK_STATES), 1 / (2 * WALK_JUMP + 1)
    moves = chance * (np.abs(states[:, None] - states) <= WALK_JUMP)
    off_the_left = chance * np.maximum(WALK_JUMP - states, 0)
    return np.linalg.solve(np.eye(WALK_STATES) - moves, off_the_left[::-1] - off_the_left)


def _td_weights(lab: Lab, table: np.ndarray, episodes: list[list[Any]], alpha: float) -> np.ndarray:
    """Column n holds the weights after n episodes."""
    w = np.zeros(table.shape[1])
    history = [w.copy()]
    for steps in episodes:
        for s, r, s_next, terminated in steps:
            lab.semi_gradient_td_update(w, table[s].copy(), r, table[s_next].copy(), terminated, alpha, 1.0)
        history.append(w.copy())
    return np.transpose(history)


def _drive(lab: Lab, n_episodes: int, alpha: float, seed: int) -> tuple[np.ndarray, list[Episode]]:
    camera = Camera(gym.make("MountainCar-v0", max_episode_steps=2000, disable_env_checker=True))
    features = _tile_features(lab, CAR_LOW, CAR_HIGH, CAR_TILES, CAR_TILINGS)
    env, n_features = lab.seeded(camera, seed, step_budget=100_000), len(features(CAR_LOW))
    W, _ = lab.train_linear_sarsa(env, features, n_features, n_episodes, alpha, 1.0, lambda q: int(np.argmax(q)))
    return np.asarray(W), camera.episodes


def _new_network(seed: int) -> Network:
    return Network([4, 64, 64, 2], np.random.default_rng(seed), output_scale=0.1)


def _train_network(lab: Lab, is_double: bool, capacity: int, seed: int) -> tuple[Network, list[int], list[float]]:
    """The online network, the length of each episode, and the network's largest value at each step."""
    env, rng, buffer = (
        lab.seeded("CartPole-v1", seed),
        np.random.default_rng(DQN_RUNS + seed),
        lab.ReplayBuffer(capacity),
    )
    online, target = _new_network(seed), _new_network(seed)
    optimiser = Adam(online.parameters, step_size=1e-3)
    x, lengths, estimates = env.reset()[0] / POLE_SCALE, [0], []
    for step in range(DQN_STEPS):
        lab.progress(step // 500, DQN_STEPS // 500)
        q, epsilon = online.forward(x), np.interp(step, (0, 3000), (1.0, 0.02))
        a = int(rng.integers(2) if rng.random() < epsilon else q.argmax())
        observation, r, terminated, truncated, _ = env.step(a)
        buffer.add(x, a, r, observation / POLE_SCALE, terminated)
        estimates.append(q.max())
        lengths[-1] += 1
        if terminated or truncated:
            observation, _ = env.reset()
            lengths.append(0)
        x = observation / POLE_SCALE

        X, actions, rewards, X_next, ended = map(np.asarray, buffer.sample(DQN_BATCH, rng))
        if is_double:
            targets = lab.double_dqn_targets(rewards, online.forward(X_next), target.forward(X_next), ended, DQN_GAMMA)
        else:
            targets = lab.dqn_targets(rewards, target.forward(X_next), ended, DQN_GAMMA)
        _, gradient = lab.huber_loss(online.forward(X), actions.astype(int), np.asarray(targets), HUBER_DELTA)
        optimiser.descend(online.backward(np.asarray(gradient)))
        if step % STEPS_BETWEEN_COPIES == 0:
            target.copy_from(online)
    return online, lengths, estimates


def _balance(lab: Lab, network: Network) -> Episode:
    return play(
        lab.seeded("CartPole-v1", DQN_RUNS), lambda observation: network.forward(observation / POLE_SCALE).argmax()
    )
