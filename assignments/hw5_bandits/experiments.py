"""The figures of Homework 5, drawn with your functions by `rlgrade plot hw5_bandits`. Change them as you like."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlgrade.envs import BernoulliBandit, GaussianBandit
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import band, block_means, new_figure
from rlgrade.plotting.episodes import Episode
from rlgrade.plotting.scenes import Scene

Rule = Callable[[np.ndarray, np.ndarray], int]
Bandit = BernoulliBandit | GaussianBandit
TWO_ARMS = (0.0, 0.5)
PULLS_SHOWN = 160


@experiment("run_bandit", "cumulative_regret", "epsilon_greedy_arm", "ucb1_arm", "thompson_arm")
def regret(lab: Lab) -> Figure:
    true_means, n_runs, horizon = np.array([0.9, 0.4, 0.3, 0.1]), 20, 5000
    figure = new_figure(f"Regret on Bernoulli arms of 0.9, 0.4, 0.3 and 0.1: mean of {n_runs} runs")
    linear, logarithmic = figure.subplots(1, 2)
    rng, pulls = np.random.default_rng(0), np.arange(1, horizon + 1)

    def thompson(counts: np.ndarray, means: np.ndarray) -> int:
        successes = np.rint(counts * means).astype(int)
        return lab.thompson_arm(successes, counts - successes, rng)

    rules = {r"$\varepsilon$ = 0.1": _epsilon_rule(lab, 0.1), "UCB1": _ucb_rule(lab, np.sqrt(2)), "Thompson": thompson}
    for name, rule in rules.items():
        regrets = _regrets(lab, BernoulliBandit(true_means), rule, n_runs, horizon)
        for axes in (linear, logarithmic):
            band(axes, pulls, regrets, name)
    gaps = np.array([0.5, 0.6, 0.8])
    auer = 8 * np.log(pulls) * np.sum(1 / gaps) + (1 + np.pi**2 / 3) * gaps.sum()
    linear.plot(pulls, auer, color="0.25", linestyle="--", label="Auer's bound for UCB1")
    linear.plot(pulls, pulls * gaps.sum() / len(true_means), color="0.25", linestyle=":", label="uniform play")
    linear.set(xlabel="pulls", ylabel="regret", ylim=(0, 1.1 * auer[-1]))
    logarithmic.set(xlabel="pulls (log scale)", ylabel="regret", xscale="log", xlim=(10, horizon))
    logarithmic.xaxis.set_major_formatter("{x:g}")
    figure.legend(*linear.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


@experiment("run_bandit", "cumulative_regret", "confidence_bound_arm", "ucb1_arm")
def confidence_level(lab: Lab) -> tuple[Figure, Animation]:
    n_runs, horizon = 200, 1000
    figure = new_figure(rf"Fixed confidence levels on two Gaussian arms, 0.5 apart with $\sigma$ = 1: {n_runs} runs")
    curves, outcomes = figure.subplots(1, 2)
    rules = {f"{confidence:.1%}".replace(".0", ""): _bound_rule(lab, confidence) for confidence in (0.8, 0.95, 0.999)}
    rules["UCB1"] = _ucb_rule(lab, np.sqrt(2))
    labels, worst_seed = [], {}
    for index, (name, rule) in enumerate(rules.items()):
        regrets = _regrets(lab, GaussianBandit(TWO_ARMS), rule, n_runs, horizon)
        band(curves, np.arange(1, horizon + 1), regrets, name)
        outcomes.plot(index + np.linspace(-0.25, 0.25, n_runs), regrets[:, -1], ".", alpha=0.6)
        # Locked on: all through the second half, the regret grew by the whole gap at every pull.
        locked = np.sum(regrets[:, -1] - regrets[:, -1 - horizon // 2] == 0.5 * (horizon // 2))
        labels.append(f"{name}\nmedian {np.median(regrets[:, -1]):.0f}\n{locked} locked on")
        worst_seed[name] = int(np.argmax(regrets[:, -1]))
    curves.set(title="The average run", xlabel="pulls", ylabel="regret")
    curves.legend(loc="upper left")
    outcomes.set(title="Every run", ylabel=f"regret after {horizon:,} pulls")
    outcomes.set_xticks(range(len(rules)), labels)
    panels = [Panel(name, Estimates(), _watched(lab, rules[name], worst_seed["95%"])) for name in ("95%", "UCB1")]
    return figure, Animation("The worst run of the 95% bound, and UCB1 with the same luck", *panels)


@experiment("run_bandit", "epsilon_greedy_arm", "ucb1_arm")
def testbed(lab: Lab) -> Figure:
    n_runs, horizon = 200, 1000
    figure = new_figure(f"The 10-armed testbed: mean of {n_runs} bandits")
    earned, best_share = figure.subplots(1, 2)
    true_means = np.random.default_rng(1).standard_normal((n_runs, 10))
    rules = {rf"$\varepsilon$ = {epsilon:g}": _epsilon_rule(lab, epsilon) for epsilon in (0.0, 0.01, 0.1)}
    rules["UCB, $c$ = 2"] = _ucb_rule(lab, 2.0)
    blocks = np.unique(np.geomspace(1, horizon + 1, 70).round().astype(int)) - 1  # single pulls at first, then longer
    for name, rule in rules.items():
        arms = _pulls(lab, [GaussianBandit(means) for means in true_means], rule, horizon)
        pulled_means = np.take_along_axis(true_means, arms, axis=1)
        band(earned, *block_means(pulled_means, blocks), name)
        band(best_share, *block_means(pulled_means == true_means.max(axis=1, keepdims=True), blocks), name)
    earned.set(xlabel="pulls (log scale)", ylabel="expected reward of the pull", xscale="log")
    earned.xaxis.set_major_formatter("{x:g}")
    best_share.set(xlabel="pulls", ylabel="share of pulls on the best arm", ylim=(0, 1))
    earned.legend(loc="lower right")
    return figure


class Estimates(Scene):
    """The sample means of the two arms over time, with a dot for each pull. A state is `(counts, means)`."""

    height = 3.0

    def draw_background(self, axes: Axes) -> None:
        for arm, mean in enumerate(TWO_ARMS):
            axes.axhline(mean, color=f"C{arm}", linestyle="--", linewidth=1)
        axes.set(xlim=(-3, PULLS_SHOWN), ylim=(-3, 2), xlabel="pulls", ylabel="sample mean (dashed: true mean)")

    def draw_step(self, axes: Axes, states: Sequence[tuple[np.ndarray, np.ndarray]]) -> None:
        counts, means = np.transpose(states, (1, 2, 0))
        for arm in range(len(TWO_ARMS)):
            pulled = np.diff(counts[arm], prepend=0) > 0
            known = np.where(counts[arm] > 0, means[arm], np.nan)
            axes.plot(known, color=f"C{arm}", linewidth=1, marker=".", markevery=pulled, drawstyle="steps-post")


def _watched(lab: Lab, rule: Rule, seed: int) -> Episode:
    """What the rule is shown before each pull."""
    states = []

    def watching(counts: np.ndarray, means: np.ndarray) -> int:
        states.append((np.array(counts), np.array(means)))
        return rule(counts, means)

    lab.run_bandit(lab.seeded(GaussianBandit(TWO_ARMS), seed), watching, PULLS_SHOWN + 1)
    captions = [f"pulls: {best:g} of the best arm, {other:g} of the other" for (other, best), _ in states]
    return Episode(states, captions=captions)


def _epsilon_rule(lab: Lab, epsilon: float) -> Rule:
    rng = np.random.default_rng(0)
    return lambda _, means: lab.epsilon_greedy_arm(means, epsilon, rng)


def _ucb_rule(lab: Lab, c: float) -> Rule:
    return lambda counts, means: lab.ucb1_arm(counts, means, c)


def _bound_rule(lab: Lab, confidence: float) -> Rule:
    return lambda counts, means: lab.confidence_bound_arm(counts, means, 1.0, confidence)


def _pulls(lab: Lab, bandits: Sequence[Bandit], rule: Rule, horizon: int) -> np.ndarray:
    """The arms pulled, with one row for each bandit."""
    runs = [lab.run_bandit(lab.seeded(bandit, seed), rule, horizon) for seed, bandit in enumerate(lab.track(bandits))]
    return np.array([arms for arms, _ in runs], dtype=int)


def _regrets(lab: Lab, bandit: Bandit, rule: Rule, n_runs: int, horizon: int) -> np.ndarray:
    arms_by_run = _pulls(lab, [bandit] * n_runs, rule, horizon)
    return np.array([lab.cumulative_regret(bandit.means, arms) for arms in arms_by_run])
