"""The figures of Homework 6, drawn with your functions by `rlgrade plot hw6_multistep`. Change them as you like."""

import random
from collections.abc import Callable, Sequence
from functools import partial

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

from rlgrade.envs import Cliff, LongWalk, Loop, RandomWalk
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import CLIFF_MAP, band, level, new_figure
from rlgrade.plotting.episodes import Camera, Episode
from rlgrade.plotting.scenes import Grid

Predictor = Callable[[gym.Env, float, float, np.random.Generator], np.ndarray]
"""From an environment, n or lambda, alpha and a generator to the estimates."""
Choose = Callable[[np.ndarray], int]
Trainer = Callable[[gym.Env, float, Choose], object]

WALK_VALUES = np.arange(1, 20) / 10 - 1
WALK_POLICY = np.full((21, 2), 0.5)
WALK_RUNS, WALK_EPISODES = 30, 5
ALPHAS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
CLIFF_RUNS, CLIFF_EPISODES, CLIFF_ALPHA, CLIFF_EPSILON = 20, 60, 0.3, 0.05


@experiment("off_policy_mc_prediction")
def importance_sampling(lab: Lab) -> Figure:
    figure = new_figure("Ordinary against weighted importance sampling, from episodes of coin flips")
    errors, estimates = figure.subplots(1, 2)

    n_runs, counts, right = 200, (1, 2, 5, 10, 20, 50, 100), 0.7
    odds = (1 - right) / right
    true_value = (1 - odds**3) / (1 - odds**6)  # the chance of leaving on the right, from the middle
    runs = [_estimates(lab, RandomWalk(), [1 - right, right], counts, seed) for seed in lab.track(range(n_runs))]
    for name, values in zip(("ordinary", "weighted"), np.swapaxes(runs, 0, 1), strict=True):
        band(errors, counts, (values - true_value) ** 2, name, marker=".")
    title = f"The five-state walk: mean of {n_runs} runs"
    errors.set(title=title, ylabel="squared error at the start (log scale)", yscale="log")

    many = np.unique(np.geomspace(1, 10_000, 25).astype(int)).tolist()
    for seed in lab.track(range(8)):
        ordinary, weighted = _estimates(lab, Loop(), [1.0, 0.0], many, seed)
        estimates.plot(many, ordinary, color="C0", linewidth=1, label=None if seed else "ordinary")
        estimates.plot(many, weighted, color="C1", linewidth=1, label=None if seed else "weighted")
    level(estimates, 1, "true value")
    estimates.set(title="The loop: eight runs", ylabel="estimate", ylim=(-0.1, 3))
    for axes in (errors, estimates):
        axes.set(xlabel="episodes (log scale)", xscale="log")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.legend()
    return figure


@experiment("n_step_td_prediction")
def error_against_n(lab: Lab) -> Figure:
    def predict(env: gym.Env, n: float, alpha: float, rng: np.random.Generator) -> np.ndarray:
        return lab.n_step_td_prediction(env, WALK_POLICY, WALK_EPISODES, n, alpha, 1.0, rng)

    return _walk_figure(lab, "n-step TD", predict, "n", (1, 2, 4, 8, 16, 64))


@experiment("td_lambda_prediction")
def error_against_lambda(lab: Lab) -> Figure:
    def predict(env: gym.Env, lam: float, alpha: float, rng: np.random.Generator) -> np.ndarray:
        return lab.td_lambda_prediction(env, WALK_POLICY, WALK_EPISODES, alpha, 1.0, lam, rng)

    return _walk_figure(lab, r"TD($\lambda$)", predict, r"$\lambda$", (0.0, 0.4, 0.7, 0.9, 0.97, 1.0))


@experiment("train_sarsa_lambda")
def cliff(lab: Lab) -> tuple[Figure, Animation]:
    def train(env: gym.Env, lam: float, choose: Choose) -> object:
        return lab.train_sarsa_lambda(env, CLIFF_EPISODES, CLIFF_ALPHA, 1.0, lam, choose)

    runs = {rf"$\lambda$ = {lam:g}": _cliff_runs(lab, train, lam) for lam in (0.0, 0.4, 0.8)}
    panels = [
        Panel(f"{label}, episode {number}", Grid(CLIFF_MAP), runs[label][0][number - 1])
        for label in (r"$\lambda$ = 0", r"$\lambda$ = 0.8")
        for number in (1, 20)
    ]
    animation = Animation(r"SARSA($\lambda$) at the start, and 20 episodes in", *panels, columns=2)
    return _cliff_figure(r"SARSA($\lambda$)", runs), animation


@experiment("train_n_step_sarsa")
def n_step_cliff(lab: Lab) -> Figure:
    def train(env: gym.Env, n: float, choose: Choose) -> object:
        return lab.train_n_step_sarsa(env, CLIFF_EPISODES, n, CLIFF_ALPHA, 1.0, choose)

    return _cliff_figure("n-step SARSA", {f"n = {n}": _cliff_runs(lab, train, n) for n in (1, 2, 4)})


def _estimates(lab: Lab, env: RandomWalk | Loop, row: list[float], counts: Sequence[int], seed: int) -> np.ndarray:
    """Both estimates of the start, after each number of episodes, for a target that has `row` in every state."""
    env.reset(seed=seed)
    coin = random.Random(seed)
    episodes = [_coin_flips(env, coin) for _ in range(max(counts))]
    target, behaviour = np.tile(row, (len(env.P), 1)), np.full((len(env.P), 2), 0.5)
    return np.array(
        [
            [lab.off_policy_mc_prediction(episodes[:n], target, behaviour, 1.0, weighted)[env.start] for n in counts]
            for weighted in (False, True)
        ]
    )


def _coin_flips(env: gym.Env, coin: random.Random) -> tuple[list[int], list[int], list[float], bool]:
    states, actions, rewards, terminated = [env.reset()[0]], [], [], False
    while not terminated:
        actions.append(coin.randrange(2))
        state, reward, terminated, _, _ = env.step(actions[-1])
        states.append(state)
        rewards.append(float(reward))
    return states, actions, rewards, True


def _walk_figure(lab: Lab, method: str, predict: Predictor, name: str, settings: Sequence[float]) -> Figure:
    """Every setting meets the same walks, so that their differences are not luck."""
    errors = np.zeros((WALK_RUNS, len(settings), len(ALPHAS)))
    for seed, i, j in lab.track(list(np.ndindex(errors.shape))):
        with np.errstate(all="ignore"):  # accumulating traces diverge at large step sizes
            V = predict(lab.seeded(LongWalk(), seed), settings[i], ALPHAS[j], np.random.default_rng(seed))
            errors[seed, i, j] = np.sqrt(np.mean((np.asarray(V)[1:20] - WALK_VALUES) ** 2))
    errors = np.fmin(errors, 10)  # far off the chart, but finite
    figure = new_figure(f"{method} on the 19-state walk after {WALK_EPISODES} episodes: mean of {WALK_RUNS} runs")
    by_alpha, at_best = figure.subplots(1, 2, sharey=True)
    means = errors.mean(axis=0)
    for setting, curve in zip(settings, means, strict=True):
        by_alpha.plot(ALPHAS, curve, marker=".", label=f"{name} = {setting:g}")
    by_alpha.set(title="At each step size", xlabel=r"$\alpha$", ylabel="root-mean-square error", ylim=(0, 0.6))
    by_alpha.legend(loc="lower center", ncols=3)
    positions = np.arange(len(settings))
    band(at_best, positions, errors[:, positions, means.argmin(axis=1)], "best", color="0.25", marker="o")
    at_best.set_xticks(positions, [f"{setting:g}" for setting in settings])
    at_best.set(title="At the best step size for each", xlabel=name)
    return figure


def _cliff_runs(lab: Lab, train: Trainer, setting: float) -> list[list[Episode]]:
    cameras = [Camera(Cliff()) for _ in range(CLIFF_RUNS)]
    for seed in lab.track(range(CLIFF_RUNS)):
        train(lab.seeded(cameras[seed], seed), setting, partial(_epsilon_greedy, CLIFF_EPSILON, random.Random(seed)))
    return [camera.episodes for camera in cameras]


def _cliff_figure(method: str, runs: dict[str, list[list[Episode]]]) -> Figure:
    rates = rf"$\alpha$ = {CLIFF_ALPHA} and $\varepsilon$ = {CLIFF_EPSILON}"
    figure = new_figure(f"{method} on the cliff, with {rates}: median and middle half of {CLIFF_RUNS} runs")
    axes = figure.subplots()
    for label, each in runs.items():
        returns = [[sum(episode.rewards) for episode in episodes] for episodes in each]
        low, median, high = np.percentile(returns, [25, 50, 75], axis=0)
        numbers = np.arange(1, len(median) + 1)
        (line,) = axes.plot(numbers, median, label=label)
        axes.fill_between(numbers, low, high, color=line.get_color(), alpha=0.18, linewidth=0)
    level(axes, -13, "optimal, without exploring")
    axes.set(xlabel="episode", ylabel="return", ylim=(-150, 0))
    axes.legend(loc="lower right")
    return figure


def _epsilon_greedy(epsilon: float, luck: random.Random, q: np.ndarray) -> int:
    if luck.random() < epsilon:
        return luck.randrange(len(q))
    return max(luck.sample(range(len(q)), len(q)), key=lambda a: q[a])
