"""`rlgrade plot` on unfinished, broken and endless work."""

import nbformat
import pytest
from matplotlib.image import imread

from rlgrade import stalling

RETURNS = """
def discounted_return(rewards, gamma):
    return sum(gamma**k * r for k, r in enumerate(rewards))

def returns_to_go(rewards, gamma):
    return [discounted_return(rewards[t:], gamma) for t in range(len(rewards))]
"""
ONE_STEP = """
def random_action(space, rng):
    return space.sample()

def rollout(env, act, max_steps):
    observation, _ = env.reset()
    return [observation, observation], [act(observation)], [1.0], True
"""


def test_finished_figures_are_drawn_and_the_others_skipped(plot):
    status, output, figures = plot("hw1_returns", code=RETURNS + "\nwhile True:\n    pass\n")
    assert (status, figures) == (0, {"return_and_gamma"})
    assert "Skipped random_agents: write random_action, rollout first." in output
    assert imread("plots/return_and_gamma.png").std() > 0


def test_the_work_and_the_output_folder_can_be_named(plot, handout):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(RETURNS)]), "hw1_returns.ipynb")
    assert plot("hw1_returns", "hw1_returns.ipynb", "--out", "new/folder")[0] == 0
    assert [file.name for file in (handout / "new/folder").iterdir()] == ["return_and_gamma.png"]


def test_an_unwritten_function_that_another_calls_is_named(plot):
    code = "\ndef discounted_return(rewards, gamma):\n    return rollout(1, 2, 3)\n"
    status, output, _ = plot("hw1_returns", code=RETURNS + code)
    assert status == 0
    assert "Skipped return_and_gamma: write rollout first." in output


def test_an_error_shows_the_students_line_and_later_figures_are_still_drawn(plot, course, handout):
    source = course.assignment("hw2_mdp").solution.read_text()
    source += "\ndef value_iteration(P, R, gamma, tol):\n    return R[999]\n"
    (handout / "hw2_mdp.py").write_text(source)
    status, output, figures = plot("hw2_mdp", "hw2_mdp.py")
    assert (status, figures) == (1, {"policy_improvement"})
    assert "Could not draw frozen_lake: your code raised IndexError" in output
    assert f"In value_iteration, at line {len(source.splitlines())}:\n    return R[999]" in output


def test_an_error_in_a_helper_module_names_the_module(plot, handout):
    (handout / "assignments/hw1_returns/sums.py").write_text("def total(rewards):\n    return rewards.summ()\n")
    code = "\nimport sums\ndef discounted_return(rewards, gamma):\n    return sums.total(rewards)\n"
    assert "line 2 of your module sums:\n    return rewards.summ()" in plot("hw1_returns", code=RETURNS + code)[1]


def test_a_result_that_cannot_be_drawn_points_to_the_functions(plot):
    code = "\ndef returns_to_go(rewards, gamma):\n    print(rewards)\n"
    status, output, figures = plot("hw1_returns", code=RETURNS + code)
    assert (status, figures) == (1, set())
    assert "Check the parameters and results of discounted_return, returns_to_go" in output


def test_a_learner_that_never_leaves_the_start_of_the_cliff_is_stopped(plot):
    code = """
def linear_epsilon(*arguments):
    return 0.1

exponential_epsilon = linear_epsilon

def train_q_learning(env, *arguments):
    env.reset()
    while True:
        try:
            env.step(3)
        except Exception:
            pass
"""
    status, output, _ = plot("hw4_control", code=code)
    assert status == 1
    assert "Could not draw epsilon_schedules: your code was stopped" in output
    assert "env.step(3)" in output


def test_a_loop_that_uses_no_environment_is_stopped(plot, monkeypatch):
    monkeypatch.setattr(stalling, "PATIENCE_SECONDS", 0.5)
    code = "\ndef discounted_return(rewards, gamma):\n    while True:\n        gamma = abs(gamma)\n"
    status, output, _ = plot("hw1_returns", code=RETURNS + code)
    assert status == 1
    assert "without progress" in output
    assert "In discounted_return" in output


def test_missing_simulators_skip_their_figure(plot, handout):
    experiments = handout / "assignments/hw1_returns/experiments.py"
    experiments.write_text(experiments.read_text().replace('"Box2D", "mujoco", "ale_py"', '"no_such", "simulator"'))
    status, output, figures = plot("hw1_returns", code=ONE_STEP)
    assert (status, figures) == (0, {"random_agents"})
    assert "Skipped larger_worlds: it needs no_such, simulator, from the optional extra rlgrade[envs]." in output


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["hw9"], "", "There is no assignment 'hw9'"),
        (["hw1_returns", "nowhere.py"], "", "nowhere.py does not exist"),
        (["hw1_returns", "course.toml"], "", "Nothing to grade"),
        (["hw1_returns", "--out", "course.toml"], RETURNS, "Choose another folder"),
    ],
)
def test_unusable_input_is_a_usage_error(plot, arguments, code, message):
    status, output, _ = plot(*arguments, code=code)
    assert status == 2
    assert message in output


def test_an_assignment_without_experiments_says_so(plot, handout):
    (handout / "assignments/hw1_returns/experiments.py").unlink()
    status, output, _ = plot("hw1_returns")
    assert status == 2
    assert "hw1_returns has no experiments" in output


def returns_with(line):
    return RETURNS.replace("    return sum(", f"    {line}\n    return sum(")


@pytest.mark.parametrize("line", ["print(gamma)", "import sys; sys.stderr.write('x' * 9999)"])
def test_printing_is_shown_and_cut(plot, line):
    status, output, figures = plot("hw1_returns", code=returns_with(line))
    assert (status, figures) == (0, {"return_and_gamma"})
    assert "Printed while drawing return_and_gamma:" in output
    assert "[Output cut here" in output
    assert len(output) < 3000


@pytest.mark.parametrize("line", ["open({0!r}, 'w')", "print(open({0!r}).read())"])
def test_the_code_cannot_reach_the_users_files(plot, handout, line):
    (handout / "diary.txt").write_text("a private thought")
    status, output, _ = plot("hw1_returns", code=returns_with(line.format(str(handout / "diary.txt"))))
    assert (status, "PermissionError" in output, "private thought" in output) == (1, True, False)
    assert (handout / "diary.txt").read_text() == "a private thought"


def test_code_that_ends_the_worker_costs_one_figure(plot):
    status, output, figures = plot("hw1_returns", code=returns_with("import os; os._exit(3)") + ONE_STEP)
    assert (status, "random_agents" in figures) == (1, True)
    assert "Could not draw return_and_gamma: the code ended the whole program" in output


def test_code_that_sleeps_through_the_watchdog_is_stopped(plot, monkeypatch):
    monkeypatch.setattr(stalling, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(stalling, "GRACE_SECONDS", 0.5)
    status, output, _ = plot("hw1_returns", code=returns_with("import time; time.sleep(9999)"))
    assert (status, "without progress" in output) == (1, True)


def test_it_replaces_its_own_figure_and_no_other_file(plot, handout):
    figure = handout / "plots/return_and_gamma.png"
    plot("hw1_returns", code=RETURNS)
    first = figure.read_bytes()
    assert plot("hw1_returns", code=RETURNS.replace("gamma**k", "gamma"))[2] == {"return_and_gamma"}
    assert figure.read_bytes() != first

    edited = first[:100] + b"!" + first[100:]
    figure.write_bytes(edited)
    _, output, figures = plot("hw1_returns")
    assert (figure.read_bytes(), figures) == (edited, {"return_and_gamma", "return_and_gamma-2"})
    assert "kept return_and_gamma.png" in output


OWN_EXPERIMENT = """
from pathlib import Path
from rlgrade.plotting import experiment
from rlgrade.plotting.charts import new_figure

@experiment()
def mine(lab):
    print((Path(__file__).parent / "data/title.txt").read_text())
    return new_figure("")
"""


def test_an_experiment_reads_the_assignments_data(plot, handout):
    (handout / "assignments/hw1_returns/data").mkdir()
    (handout / "assignments/hw1_returns/data/title.txt").write_text("from the data")
    (handout / "assignments/hw1_returns/experiments.py").write_text(OWN_EXPERIMENT)
    _, output, figures = plot("hw1_returns")
    assert (figures, "from the data" in output) == ({"mine"}, True)


@pytest.mark.parametrize("ending, words", [("1 / 0", "ZeroDivisionError"), ("mine.run.__name__ = '../up'", "a name")])
def test_broken_experiments_are_explained(plot, handout, ending, words):
    (handout / "assignments/hw1_returns/experiments.py").write_text(OWN_EXPERIMENT + ending)
    status, output, _ = plot("hw1_returns")
    assert (status, "experiments.py cannot be run" in output, words in output) == (2, True, True)
