"""The figures of Homework 1, drawn with your functions by `rlgrade plot hw1_returns`. Change them as you like."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

from rlgrade.envs import Cliff
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import CLIFF_LANDMARKS, CLIFF_MAP, cliff_path, grid, new_figure
from rlgrade.plotting.episodes import Episode
from rlgrade.plotting.scenes import CartPole, Grid, Pendulum

UP, RIGHT, DOWN = 0, 1, 2


@experiment("discounted_return", "returns_to_go")
def return_and_gamma(lab: Lab) -> Figure:
    figure = new_figure("The discount decides which rewards matter")
    choice, reach = figure.subplots(1, 2)
    now, later = np.array([1]), np.array([0] * 10 + [10])
    gammas = np.linspace(0, 1, 101)
    for label, rewards in {"1 now": now, "10 after ten steps": later}.items():
        choice.plot(gammas, [lab.discounted_return(rewards, gamma) for gamma in gammas], label=label)
    choice.set(title="Take it now, or wait?", xlabel=r"$\gamma$", ylabel="return $G_0$")
    choice.legend()
    for gamma in (1.0, 0.95, 0.8, 0.5, 0.0):
        reach.plot(lab.returns_to_go(later, gamma), marker="o", markersize=4, label=rf"$\gamma$ = {gamma:g}")
    reach.set(title="The return from each step while waiting", xlabel="step $t$", ylabel="return $G_t$")
    reach.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


@experiment("deterministic_policy", "sample_action", "rollout", "trajectory_probability")
def two_policies(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure("One plan, followed always or 91% of the time: 200 episodes each", height=4.8)
    plan = np.full((4, 12), RIGHT)
    plan[3, 0], plan[:, -1] = UP, DOWN
    plan[:2] = DOWN
    certain = np.asarray(lab.deterministic_policy(plan.ravel(), 4))
    policies = {"Deterministic": certain, "Stochastic": np.where(certain == 1, 0.91, 0.03)}
    planned_states = np.array([36, *range(24, 36), 47])
    P = np.zeros((48, 4, 48))
    for s, moves in Cliff().P.items():
        for a, [(_, s_next, _, _)] in moves.items():
            P[s, a, s_next] = 1  # nothing on this cliff is left to chance

    panels = []
    for (name, policy), (paths, returns) in zip(policies.items(), figure.subplots(2, 2, sharex="col"), strict=True):
        episodes = _cliff_episodes(lab, policy, 200)
        chance = lab.trajectory_probability(P, policy, planned_states, plan.ravel()[planned_states[:-1]])
        grid(paths, CLIFF_MAP, CLIFF_LANDMARKS)
        for (states, *_), shift in zip(episodes, np.linspace(-0.2, 0.2, len(episodes)), strict=True):
            walked = np.array(states, dtype=float)
            falls = 1 + np.flatnonzero((walked[1:] == 36) & ~np.isin(walked[:-1], (24, 36)))
            cliff_path(paths, walked[falls - 1], shift, color="C1", marker="v", markersize=4, linestyle="", zorder=3)
            cliff_path(paths, np.insert(walked, falls, np.nan), shift, color="C0", alpha=0.12, linewidth=1)
        paths.set_title(f"{name}: the planned trajectory has probability {chance:.2f}")
        totals = [sum(rewards) for _, _, rewards, _ in episodes]
        returns.hist(totals, bins=np.arange(min(totals) // 10 * 10, 1, 10))
        returns.set(title=f"mean return {np.mean(totals):.1f}", ylabel="episodes")
        unlucky = episodes[np.argsort(totals)[39]]
        panels.append(Panel(name, Grid(CLIFF_MAP), _episode(*unlucky)))
    paths.set_xlabel("a triangle marks a fall")
    returns.set_xlabel("undiscounted return")
    return figure, Animation("Of 200 episodes under each policy, the 40th worst", *panels)


@experiment("random_action", "rollout")
def random_agents(lab: Lab) -> tuple[Figure, Animation]:
    figure = _random_play(lab, ["Taxi-v4", "CartPole-v1", "Pendulum-v1"], n_episodes=100)
    panels = []
    for env_id, scene in {"CartPole-v1": CartPole(), "Pendulum-v1": Pendulum()}.items():
        played = _random_rollout(lab, lab.seeded(env_id, 0), np.random.default_rng(0))
        panels.append(Panel(env_id, scene, _episode(*played)))
    return figure, Animation("A random agent", *panels)


@experiment("random_action", "rollout", simulators=["Box2D", "mujoco", "ale_py"])
def larger_worlds(lab: Lab) -> Figure:
    # The prefix makes gymnasium import ale_py, which registers the Atari games.
    return _random_play(lab, ["LunarLanderContinuous-v3", "Ant-v5", "ale_py:ALE/Breakout-v5"], n_episodes=30)


def _cliff_episodes(lab: Lab, policy: np.ndarray, n_episodes: int) -> list[Any]:
    env, rng = lab.seeded(Cliff(), 0), np.random.default_rng(0)
    return [lab.rollout(env, lambda s: lab.sample_action(policy, s, rng), 200) for _ in range(n_episodes)]


def _random_play(lab: Lab, env_ids: Sequence[str], n_episodes: int) -> Figure:
    figure = new_figure(f"A random agent: the returns of {n_episodes} episodes")
    for axes, env_id in zip(figure.subplots(1, len(env_ids)), env_ids, strict=True):
        with lab.seeded(env_id, 0) as env:
            totals, lengths, terminated = np.transpose(_random_episodes(lab, env, n_episodes))
        endings = {"terminated": totals[terminated == 1], "truncated": totals[terminated == 0]}
        axes.hist(list(endings.values()), bins=15, stacked=True, label=list(endings))
        title = f"{env_id.split(':')[-1]}\nmean return {totals.mean():.1f} in {lengths.mean():.0f} steps"
        axes.set(title=title, xlabel="undiscounted return", ylabel="episodes")
        axes.locator_params(nbins=5, integer=True)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _random_episodes(lab: Lab, env: gym.Env, n_episodes: int) -> list[tuple[float, int, bool]]:
    rng, summaries = np.random.default_rng(0), []
    for _ in lab.track(range(n_episodes)):
        _, _, rewards, terminated = _random_rollout(lab, env, rng)
        summaries.append((sum(rewards), len(rewards), terminated))
    return summaries


def _random_rollout(lab: Lab, env: gym.Env, rng: np.random.Generator) -> Any:
    return lab.rollout(env, lambda _: lab.random_action(env.action_space, rng), 1000)


def _episode(states: Any, _actions: Any, rewards: Any, terminated: bool) -> Episode:
    return Episode(list(states), list(rewards), "terminated" if terminated else "truncated")
