"""The figures of Homework 2, drawn with your functions by `rlgrade plot hw2_mdp`. Change them as you like."""

from collections.abc import Sequence
from dataclasses import dataclass

import gymnasium as gym
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import MAPS
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlgrade.plotting import Lab, experiment
from rlgrade.plotting.animation import Animation, Panel
from rlgrade.plotting.charts import CLIFF_LANDMARKS, CLIFF_MAP, grid, new_figure, shade
from rlgrade.plotting.episodes import play
from rlgrade.plotting.scenes import Grid

TOL = 1e-6


@dataclass(frozen=True)
class World:
    rows: Sequence[str]
    landmarks: dict[str, str]
    arrows: str
    number_format: str


LAKE = World(MAPS["4x4"], {"H": "hole", "G": "goal"}, "←↓→↑", ".3f")
CLIFF = World(CLIFF_MAP, CLIFF_LANDMARKS, "↑→↓←", ".1f")


@experiment("mdp_from_env", "value_iteration", "policy_from_v")
def frozen_lake(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure("Optimal values and actions on FrozenLake, which starts at the top left")
    for axes, gamma in zip(figure.subplots(1, 3), lab.track([0.5, 0.9, 0.99]), strict=True):
        V, actions = _solve(lab, "FrozenLake-v1", gamma)
        _show(axes, LAKE, V, actions)
        axes.set_title(rf"$\gamma$ = {gamma}")
    panels = _before_and_after(lab, "FrozenLake-v1", LAKE, V, actions)
    return figure, Animation(rf"FrozenLake, planned with $\gamma$ = {gamma}", *panels)


@experiment("mdp_from_env", "value_iteration", "policy_from_v")
def cliff_values(lab: Lab) -> tuple[Figure, Animation]:
    figure = new_figure("Optimal values and actions on the cliff, which starts at the bottom left", height=6.2)
    cliffs = {"Plain": "CliffWalking-v1", "Slippery": "CliffWalkingSlippery-v1"}
    cases = [(gamma, name) for gamma in (0.5, 0.9, 1.0) for name in cliffs]
    for axes, (gamma, name) in zip(figure.subplots(3, 2).flat, lab.track(cases), strict=True):
        V, actions = _solve(lab, cliffs[name], gamma)
        _show(axes, CLIFF, V, actions)
        axes.set_title(rf"{name}, $\gamma$ = {gamma:g}")
    panels = _before_and_after(lab, cliffs[name], CLIFF, V, actions)
    return figure, Animation(rf"The {name.lower()} cliff, planned with $\gamma$ = {gamma:g}", *panels)


@experiment("mdp_from_env", "policy_evaluation", "policy_from_v", "policy_iteration")
def policy_improvement(lab: Lab) -> Figure:
    gamma = 0.99
    figure = new_figure(rf"The values of three policies on FrozenLake, at $\gamma$ = {gamma}")
    P, R = map(np.asarray, lab.mdp_from_env(gym.make("FrozenLake-v1")))
    random_values = np.asarray(lab.policy_evaluation(P, R, np.full(R.shape, 0.25), gamma, TOL))
    policies = {
        "Greedy on the random policy's values": lab.policy_from_v(P, R, random_values, gamma),
        "After policy iteration": lab.policy_iteration(P, R, gamma),
    }
    first, *others = figure.subplots(1, 3)
    _show(first, LAKE, random_values, None, limits=(0, 1))
    first.set_title("Uniformly random")
    for axes, (title, actions) in zip(others, policies.items(), strict=True):
        # A fixed policy leaves an MDP with a single action in each state.
        taken = np.arange(len(R))[:, None], np.asarray(actions, dtype=int)[:, None]
        values = lab.policy_evaluation(P[taken], R[taken], np.ones((len(R), 1)), gamma, TOL)
        _show(axes, LAKE, values, actions, limits=(0, 1))
        axes.set_title(title)
    return figure


def _solve(lab: Lab, env_id: str, gamma: float) -> tuple[np.ndarray, np.ndarray]:
    P, R = map(np.asarray, lab.mdp_from_env(gym.make(env_id)))
    V = np.asarray(lab.value_iteration(P, R, gamma, TOL))
    return V, lab.policy_from_v(P, R, V, gamma)


def _before_and_after(lab: Lab, env_id: str, world: World, V: np.ndarray, actions: np.ndarray) -> list[Panel]:
    rng = np.random.default_rng(0)
    aimless = play(lab.seeded(env_id, 0), lambda _: rng.integers(4), most_steps=80)
    planned = play(lab.seeded(env_id, 0), lambda s: int(actions[s]))
    arrows = [world.arrows[int(action)] for action in actions]
    return [
        Panel("Before planning: random actions", Grid(world.rows), aimless),
        Panel("After planning", Grid(world.rows, V, arrows), planned),
    ]


def _show(
    axes: Axes, world: World, V: np.ndarray, actions: np.ndarray | None, limits: tuple[float, float] | None = None
) -> None:
    """A heat map of `V`, darker where better, with each state's value and arrow."""
    cells = np.array([list(row) for row in world.rows])
    shade(axes, world.rows, world.landmarks, V, limits)
    grid(axes, world.rows, world.landmarks)
    size = 7 if cells.shape[1] > 4 else 10
    for s, (row, column) in enumerate(np.ndindex(cells.shape)):
        if cells[row, column] not in world.landmarks:
            axes.text(column, row + 0.25, format(V[s], world.number_format), ha="center", va="center", fontsize=size)
            if actions is not None:
                axes.text(column, row - 0.15, world.arrows[int(actions[s])], ha="center", va="center", size=1.8 * size)
