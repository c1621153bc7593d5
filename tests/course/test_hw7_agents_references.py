"""Holds the reference of hw7_agents, and its environments, to facts that do not come from it."""

from collections import deque

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rlgrade.course.importing import import_solution
from rlgrade.course.layout import load_course
from rlgrade.envs.casino import Casino
from rlgrade.envs.mazes import ChangingMaze, Maze, walled_maze

COURSE = load_course()
hw4, hw7 = (import_solution(COURSE.assignment(name).solution) for name in ("hw4_control", "hw7_agents"))
GAMMA = 0.95


def distances_to_goal(maze):
    """By breadth-first search backwards."""
    goal = "".join(maze.rows).index("G")
    distances, waiting = {goal: 0}, deque([goal])
    while waiting:
        cell = waiting.popleft()
        for s, _, _, s_next, _ in every_step(maze):
            if s_next == cell and s not in distances:
                distances[s] = distances[cell] + 1
                waiting.append(s)
    return distances


def every_step(maze):
    cells = [s for s, letter in enumerate("".join(maze.rows)) if letter not in "#G"]
    return [(s, a, r, s_next, ends) for s in cells for a in range(4) for _, s_next, r, ends in maze.P[s][a]]


def random_steps(n):
    rng = np.random.default_rng(0)
    return [(*rng.integers([4, 2]), rng.normal(), rng.integers(4), rng.random() < 0.2) for _ in range(n)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "env", [Maze(), ChangingMaze(walled_maze("########."), walled_maze(".########"), 99), Casino()]
)
def test_the_environments_pass_check_env(env):
    check_env(env, skip_render_check=True)


def test_the_maze_of_example_8_1_has_47_cells_and_takes_14_steps():
    distances = distances_to_goal(Maze())
    assert (len(distances), distances[Maze().start]) == (47, 14)


@pytest.mark.parametrize("wall, steps", [("########.", 10), (".########", 16), (".#######.", 10)])
def test_the_gap_on_the_right_is_the_shorter_way(wall, steps):
    maze = Maze(walled_maze(wall))
    assert distances_to_goal(maze)[maze.start] == steps


def test_a_changing_maze_changes_after_so_many_steps_across_episodes():
    env, cells = ChangingMaze(["S#G"], ["S.G"], 2), []
    for _ in range(3):
        env.reset()
        cells.append(env.step(1)[0])
    assert cells == [0, 0, 1]


@pytest.mark.parametrize(
    "agent",
    [hw7.DynaQ(54, 4, 1.0, GAMMA, 100, np.random.default_rng(0)), hw7.PrioritizedSweeping(54, 4, 1.0, GAMMA, 999, 0)],
)
def test_planning_on_the_whole_maze_finds_the_optimal_values(agent):
    steps = every_step(Maze())
    for step in steps + steps[:60]:
        agent.update(*step)
    for s, distance in distances_to_goal(Maze()).items():
        assert agent.values(s).max() == pytest.approx(GAMMA ** (distance - 1) if distance else 0)


def test_without_planning_both_dynas_are_the_q_learning_of_homework_4():
    Q, rng = np.zeros((4, 2)), np.random.default_rng(0)
    agents = hw7.DynaQ(4, 2, 0.3, GAMMA, 0, rng), hw7.DynaQPlus(4, 2, 0.3, GAMMA, 0, 5.0, rng)
    for step in random_steps(100):
        hw4.q_learning_step(Q, *step, 0.3, GAMMA)
        for agent in agents:
            agent.update(*step)
    assert all(np.allclose(agent.Q, Q) for agent in agents)


def test_with_equal_tables_a_double_update_is_a_q_learning_update():
    agent, Q = hw7.DoubleQ(4, 2, 0.3, GAMMA, np.random.default_rng(0)), np.random.default_rng(1).normal(size=(4, 2))
    for step in random_steps(20):
        agent.Q1[...] = agent.Q2[...] = before = Q.copy()
        agent.update(*step)
        hw4.q_learning_step(Q, *step, 0.3, GAMMA)
        assert np.allclose(agent.Q1 + agent.Q2, before + Q)


def test_q_learning_overrates_a_noisy_state_and_double_q_learning_does_not():
    rng, worth = np.random.default_rng(0), []
    for _ in range(200):
        agents = hw7.DynaQ(3, 10, 1.0, 1.0, 0, rng), hw7.DoubleQ(3, 10, 1.0, 1.0, rng)
        for agent in agents:
            for a in list(range(10)) * 4:
                agent.update(1, a, rng.normal(), 2, True)
            agent.update(0, 0, 0.0, 1, False)
        worth.append([agent.values(0)[0] for agent in agents])
    # 1.539 is the mean of the largest of ten standard normal numbers.
    assert np.mean(worth, axis=0) == pytest.approx([1.539, 0], abs=0.22)


def test_with_no_discount_dyna_q_plus_learns_the_bonus_itself():
    agent = hw7.DynaQPlus(1, 3, 1.0, 0.0, 100, 0.5, np.random.default_rng(0))
    for a in [1] * 5 + [2] * 4:
        agent.update(0, a, 0.0, 0, False)
    assert agent.values(0) == pytest.approx([0.5 * 9**0.5, 0.5 * 4**0.5, 0])
