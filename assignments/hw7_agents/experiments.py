"""The figures of Homework 7, drawn with your code by `rlgrade plot hw7_agents`. Change them as you like."""

import random
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

from rlgrade.envs.casino import DOOR, GO_IN, TABLES, Casino
from rlgrade.envs.mazes import DYNA_MAZE, ChangingMaze, Maze, walled_maze
from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import band, block_means, level, new_figure
from rlgrade.plotting.episodes import Camera
from rlgrade.plotting.scenes import Grid

GAMMA, EPSILON = 0.95, 0.1
SHORTEST_PATH = 14


@experiment("run_agent", "DoubleQ", "DynaQ")
def maximisation_bias(lab: Lab) -> Figure:
    n_runs, n_episodes = 150, 300
    makers = {
        "Q-learning": lambda rng: lab.DynaQ(3, 10, 0.1, 1.0, 0, rng),  # Dyna-Q without planning
        "Double Q-learning": lambda rng: lab.DoubleQ(3, 10, 0.1, 1.0, rng),
    }
    figure = new_figure(f"Maximisation bias: mean of {n_runs} runs")
    choices, estimates = figure.subplots(1, 2)
    for n_tables, (name, make) in enumerate(makers.items(), start=1):
        gamblers = [_Gambler(make(np.random.default_rng(seed))) for seed in range(n_runs)]
        for seed in lab.track(range(n_runs)):
            lab.run_agent(lab.seeded(Casino(), seed), gamblers[seed], n_episodes, _epsilon_greedy(seed))
        blocks = range(0, n_episodes + 1, 10)
        band(choices, *block_means([100 * np.array(each.went_in) for each in gamblers], blocks), name)
        band(estimates, *block_means([np.array(each.worth) / n_tables for each in gamblers], blocks), name)
    level(choices, 100 * EPSILON / 2, "the best, given exploration")
    level(estimates, -0.1, "true value")
    choices.set(title="How often it goes in", xlabel="episode", ylabel="% of episodes", ylim=(0, 100))
    estimates.set(title="What it thinks that going in is worth", xlabel="episode", ylabel="mean of its tables")
    choices.legend()
    return figure


@experiment("run_agent", "DynaQ")
def dyna_maze(lab: Lab) -> tuple[Figure, Animation]:
    n_runs, n_episodes = 10, 40
    figure = new_figure(rf"Dyna-Q in the maze, with $\alpha$ = 0.1: mean of {n_runs} runs")
    curves, layout = figure.subplots(1, 2, width_ratios=(3, 2))
    films = {}
    for n_planning in (0, 5, 50):
        cameras = [Camera(Maze()) for _ in range(n_runs)]
        for seed in lab.track(range(n_runs)):
            agent = lab.DynaQ(54, 4, 0.1, GAMMA, n_planning, np.random.default_rng(seed))
            lab.run_agent(lab.seeded(cameras[seed], seed, 60_000), agent, n_episodes, _epsilon_greedy(seed))
        steps = [[len(episode.rewards) for episode in camera.episodes[1:]] for camera in cameras]
        band(curves, range(2, n_episodes + 1), steps, f"{n_planning} planning updates")
        cameras.sort(key=lambda camera: len(camera.episodes[0].rewards))
        films[n_planning] = cameras[n_runs // 2].episodes  # a run with a first episode of typical length
    level(curves, SHORTEST_PATH, f"the shortest path, {SHORTEST_PATH}")
    curves.set(title="From the second episode on", xlabel="episode", ylabel="steps", ylim=(0, 800))
    curves.legend()
    _draw_maze(layout, DYNA_MAZE, "The maze")
    panels = [
        Panel(f"{n_planning} planning updates: episode {number}", Grid(DYNA_MAZE), films[n_planning][number - 1])
        for n_planning in (0, 50)
        for number in (1, 4)
    ]
    return figure, Animation("Dyna-Q before and after three episodes of learning", *panels, columns=2)


@experiment("run_agent", "DynaQ", "DynaQPlus")
def changing_mazes(lab: Lab) -> Figure:
    n_runs = 5
    makers = {
        "Dyna-Q": lambda rng: lab.DynaQ(54, 4, 1.0, GAMMA, 10, rng),
        "Dyna-Q+": lambda rng: lab.DynaQPlus(54, 4, 1.0, GAMMA, 10, 0.001, rng),
    }
    worlds = {
        "Blocking": (walled_maze("########."), walled_maze(".########"), 1500, 4000),
        "Shortcut": (walled_maze(".########"), walled_maze(".#######."), 3000, 7000),
    }
    figure = new_figure(rf"When the maze changes, with $\kappa$ = 0.001: mean of {n_runs} runs", height=5.2)
    places = figure.subplot_mosaic("abcd;AABB", height_ratios=(1, 1.8))
    for (title, (before, after, change_at, n_steps)), keys in zip(worlds.items(), ("abA", "cdB"), strict=True):
        first, second, curves = (places[key] for key in keys)
        _draw_maze(first, before, f"{title}: at first")
        _draw_maze(second, after, f"after {change_at:,} steps")
        for name, make in makers.items():
            runs = []
            for seed in lab.track(range(n_runs)):
                env = ChangingMaze(before, after, change_at)
                runs.append(np.cumsum(_rewards(lab, env, make(np.random.default_rng(seed)), n_steps, seed)))
            band(curves, range(1, n_steps + 1), runs, name)
        curves.axvline(change_at, color="0.25", linestyle="--", linewidth=1)
        curves.set(xlabel="step", ylabel="goals reached so far")
        curves.legend(loc="upper left")
    return figure


@experiment("run_agent", "DynaQ", "PrioritizedSweeping")
def sweeping(lab: Lab) -> Figure:
    n_runs, n_episodes = 8, 14
    makers = {
        "Dyna-Q": lambda n_states, seed: lab.DynaQ(n_states, 4, 1.0, GAMMA, 5, np.random.default_rng(seed)),
        "prioritized sweeping": lambda n_states, seed: lab.PrioritizedSweeping(n_states, 4, 1.0, GAMMA, 5, 1e-4),
    }
    figure = new_figure(f"The same 5 planning updates a step, spent in two ways: mean of {n_runs} runs")
    for scale, axes in zip((1, 2), figure.subplots(1, 2), strict=True):
        rows = _enlarged(DYNA_MAZE, scale)
        for name, make in makers.items():
            steps = []
            for seed in lab.track(range(n_runs)):
                camera = Camera(Maze(rows))
                agent = make(54 * scale**2, seed)
                lab.run_agent(lab.seeded(camera, seed, 100_000), agent, n_episodes, _epsilon_greedy(seed))
                steps.append([len(episode.rewards) for episode in camera.episodes[1:]])
            label = f"{name}: {np.sum(steps) / n_runs:,.0f} steps in these episodes"
            axes.plot(range(2, n_episodes + 1), np.mean(steps, axis=0), "o-", markersize=3, label=label)
        axes.set(title=f"The maze with {54 * scale**2} cells", xlabel="episode", ylabel="steps", ylim=(0, None))
        axes.legend()
    return figure


def _epsilon_greedy(seed: int) -> Callable[[Any], int]:
    chance = random.Random(seed)  # quicker than numpy for single draws

    def choose(q: Any) -> int:
        values = np.asarray(q).tolist()
        best, explores = max(values), chance.random() < EPSILON
        return chance.choice([a for a, value in enumerate(values) if explores or not value < best])

    return choose


class _Gambler:
    """Offers an agent just two actions at the casino's door, and notes what it does and thinks there."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.went_in: list[bool] = []
        self.worth: list[float] = []

    def values(self, s: int) -> Any:
        return self.agent.values(s)[:2] if s == DOOR else self.agent.values(s)

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        self.agent.update(s, a, r, s_next, terminated)
        if s == DOOR:
            self.went_in.append(s_next == TABLES)
            self.worth.append(self.agent.values(DOOR)[GO_IN])


def _rewards(lab: Lab, maze: Maze, agent: Any, n_steps: int, seed: int) -> list[float]:
    """Those of the agent's first `n_steps`, over as many episodes as that takes."""
    camera, choose = Camera(gym.wrappers.TimeLimit(maze, n_steps)), _epsilon_greedy(seed)
    env = lab.seeded(camera, seed, 3 * n_steps)
    rewards: list[float] = []
    while len(rewards) < n_steps:
        lab.run_agent(env, agent, 1, choose)
        rewards += camera.episodes.pop().rewards
    return rewards[:n_steps]


def _enlarged(rows: tuple[str, ...], scale: int) -> list[str]:
    """Each cell becomes a square of cells. The first S is the start."""
    return ["".join(letter * scale for letter in row) for row in rows for _ in range(scale)]


def _draw_maze(axes: Any, rows: Any, title: str) -> None:
    Grid(rows).draw_background(axes)
    axes.set_title(title)
