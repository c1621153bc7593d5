"""The figures of Homework 3, drawn with your functions by `rlgrade plot hw3_prediction`. Change them as you like."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from rlgrade.envs import RandomWalk
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.charts import band, new_figure

STATES = np.arange(1, 6)
TRUE_VALUES = STATES / 6
COIN_FLIP = np.full((7, 2), 0.5)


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
    n_runs, counts = 40, (1, 3, 10, 25, 50, 100, 200, 500)
    figure = new_figure(f"Error on the random walk: mean of {n_runs} runs, with two standard errors")
    left, right = figure.subplots(1, 2, sharey=True)
    for color, alpha in enumerate([0.2, 0.05, None]):
        label = "step size 1/N" if alpha is None else rf"$\alpha$ = {alpha}"
        runs = [_monte_carlo(lab, alpha, counts, seed) for seed in lab.track(range(n_runs))]
        band(left, counts, _rms_error(runs), label, color=f"C{color}", marker=".")
        if alpha is not None:
            runs = [_temporal_difference(lab, alpha, counts, seed) for seed in lab.track(range(n_runs))]
            band(right, counts, _rms_error(runs), label, color=f"C{color}", marker=".")
    for axes, title in [(left, "First-visit Monte Carlo"), (right, "TD(0)")]:
        axes.set(title=title, xlabel="episodes (log scale)", ylabel="root-mean-square error", xscale="log", ylim=0)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(axis="y", color="0.9")
        axes.legend()
    return figure


def _monte_carlo(lab: Lab, alpha: float | None, counts: Sequence[int], seed: int) -> np.ndarray:
    """The estimates after each number of episodes in `counts`."""
    rng = np.random.default_rng(seed)
    episodes = [_walk(rng) for _ in range(max(counts))]
    return np.array([lab.mc_prediction(episodes[:count], 7, 1.0, alpha, True) for count in counts])[:, STATES]


def _temporal_difference(lab: Lab, alpha: float, counts: Sequence[int], seed: int) -> np.ndarray:
    """Equal seeds make each shorter run the beginning of the longer ones."""
    tables = [
        lab.td0_prediction(lab.seeded(RandomWalk(), seed), COIN_FLIP, count, alpha, 1.0, np.random.default_rng(seed))
        for count in counts
    ]
    return np.array(tables)[:, STATES]


def _walk(rng: np.random.Generator) -> tuple[list[int], list[int], list[float], bool]:
    """One episode of the random walk, made from coin flips."""
    states, flips = [3], []
    while 0 < states[-1] < 6:
        flips.append(int(rng.random() < 0.5))
        states.append(states[-1] + 2 * flips[-1] - 1)
    return states, flips, [float(s == 6) for s in states[1:]], True


def _rms_error(runs: list[np.ndarray]) -> np.ndarray:
    return np.sqrt(np.mean((np.array(runs) - TRUE_VALUES) ** 2, axis=-1))
