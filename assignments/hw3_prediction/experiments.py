"""The figures of Homework 3, drawn with your functions by `rlgrade plot hw3_prediction`. Change them as you like."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from rlgrade.envs import RandomWalk
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import band, new_figure
from rlgrade.plotting.episodes import Episode
from rlgrade.plotting.scenes import WalkWithValues

STATES = np.arange(1, 6)
TRUE_VALUES = STATES / 6
COIN_FLIP = np.full((7, 2), 0.5)


@experiment("mc_prediction", "td0_update")
def learning_as_it_walks(lab: Lab) -> Animation:
    alpha, rng = 0.3, np.random.default_rng(17)
    episodes = [_walk(rng) for _ in range(8)]
    mc_values, td_values = np.zeros(7), np.zeros(7)
    mc_moments, td_moments, captions = [], [], []
    for number, (states, _, rewards, _) in enumerate(episodes, start=1):
        for t, s in enumerate(states):
            has_ended = t == len(rewards)
            if t > 0:
                lab.td0_update(td_values, states[t - 1], rewards[t - 1], s, has_ended, alpha, 1.0)
            if has_ended:
                mc_values = lab.mc_prediction(episodes[:number], 7, 1.0, alpha, True)
            mc_moments.append((s, np.array(mc_values)))
            td_moments.append((s, td_values.copy()))
            captions.append(f"episode {number}, step {t}")
    scene = WalkWithValues(TRUE_VALUES)
    return Animation(
        rf"The same {len(episodes)} walks, with $\alpha$ = {alpha}. Only the right end pays",
        Panel("First-visit Monte Carlo", scene, Episode(mc_moments, captions=captions)),
        Panel("TD(0)", scene, Episode(td_moments, captions=captions)),
    )


@experiment("mc_prediction", "td0_prediction")
def random_walk_estimates(lab: Lab) -> Figure:
    figure = new_figure(r"One run on the random walk, with $\alpha$ = 0.1")
    counts = (3, 10, 30, 100, 300)
    methods = {"First-visit Monte Carlo": _monte_carlo, "TD(0)": _temporal_difference}
    for axes, (title, method) in zip(figure.subplots(1, 2, sharey=True), methods.items(), strict=True):
        for count, V in zip(counts, method(lab, 0.1, counts, 0), strict=True):
            axes.plot(STATES, V, marker="o", markersize=4, label=f"{count} episodes")
        axes.plot(STATES, TRUE_VALUES, color="0.25", linestyle="--", label="true values")
        axes.set(title=title, xlabel="state", ylabel="estimated value", xticks=STATES)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    return figure


@experiment("mc_prediction", "td0_prediction")
def mc_against_td(lab: Lab) -> Figure:
    n_runs, counts = 40, (1, 3, 10, 25, 50, 100, 300)
    figure = new_figure(f"Error on the random walk: mean of {n_runs} runs, with two standard errors", height=4.2)
    starts = {"Estimates start at 0": 0.0, "Estimates start at 0.5, as in the book": 0.5}
    for axes, (title, start) in zip(figure.subplots(1, 2, sharey=True), starts.items(), strict=True):
        for alpha, style in {0.2: "-", 0.05: "--", None: ":"}.items():
            step = "step size 1/N" if alpha is None else rf"$\alpha$ = {alpha}"
            runs = [_monte_carlo(lab, alpha, counts, seed, start) for seed in lab.track(range(n_runs))]
            band(axes, counts, _rms_error(runs), f"Monte Carlo, {step}", color="C1", linestyle=style)
            if alpha is not None:
                runs = [_temporal_difference(lab, alpha, counts, seed, start) for seed in lab.track(range(n_runs))]
                band(axes, counts, _rms_error(runs), f"TD(0), {step}", color="C0", linestyle=style)
        axes.set(title=title, xlabel="episodes (log scale)", ylabel="root-mean-square error", xscale="log", ylim=0)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(axis="y", color="0.9")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def _monte_carlo(lab: Lab, alpha: float | None, counts: Sequence[int], seed: int, start: float = 0.0) -> np.ndarray:
    """The estimates after each number of episodes in `counts`."""
    rng = np.random.default_rng(seed)
    episodes = [_walk(rng, start) for _ in range(max(counts))]
    tables = [lab.mc_prediction(episodes[:count], 7, 1.0, alpha, True) for count in counts]
    return start + np.array(tables)[:, STATES]


def _temporal_difference(lab: Lab, alpha: float, counts: Sequence[int], seed: int, start: float = 0.0) -> np.ndarray:
    """Equal seeds make each shorter run the beginning of the longer ones."""
    tables = []
    for count in counts:
        env = lab.seeded(_lowered_walk(start), seed)
        tables.append(lab.td0_prediction(env, COIN_FLIP, count, alpha, 1.0, np.random.default_rng(seed)))
    return start + np.array(tables)[:, STATES]


def _lowered_walk(start: float) -> RandomWalk:
    """Both ends pay `start` less. Learning this from zeros, and adding `start` back, is learning from `start`."""
    env = RandomWalk()
    env.P[1][0] = [(1.0, 0, 0.0 - start, True)]
    env.P[5][1] = [(1.0, 6, 1.0 - start, True)]
    return env


def _walk(rng: np.random.Generator, start: float = 0.0) -> tuple[list[int], list[int], list[float], bool]:
    """One episode of `_lowered_walk(start)`, made from coin flips."""
    states, flips = [3], []
    while 0 < states[-1] < 6:
        flips.append(int(rng.random() < 0.5))
        states.append(states[-1] + 2 * flips[-1] - 1)
    rewards = [0.0] * len(flips)
    rewards[-1] = float(states[-1] == 6) - start
    return states, flips, rewards, True


def _rms_error(runs: list[np.ndarray]) -> np.ndarray:
    return np.sqrt(np.mean((np.array(runs) - TRUE_VALUES) ** 2, axis=-1))
