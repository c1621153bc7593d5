"""The course's own experiments and handouts agree, and the references' figures show what the handouts say."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from rlgrade.course.importing import import_solution
from rlgrade.course.layout import load_course
from rlgrade.course.solution import Solution
from rlgrade.plotting import Lab
from rlgrade.plotting.experiments import experiments_of

ASSIGNMENTS = load_course().assignments
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS.values(), ids=list(ASSIGNMENTS))


def reference_figure(assignment_id, name):
    assignment = ASSIGNMENTS[assignment_id]
    (experiment,) = [each for each in experiments_of(assignment) if each.name == name]
    solution = Solution(vars(import_solution(assignment.solution)))
    made = experiment.run(Lab({need: solution[need] for need in experiment.needs}, lambda done, total: None))
    return made[0] if isinstance(made, tuple) else made


def curves(axes):
    return {line.get_label().split(":")[0]: np.asarray(line.get_ydata()) for line in axes.lines}


@each_assignment
def test_the_handout_shows_every_figure(assignment):
    names = [each.name for each in experiments_of(assignment)]
    shown = re.findall(r"\]\(figures/(\w+\.(?:png|gif))\)", assignment.handout.read_text(encoding="utf-8"))
    assert list(dict.fromkeys(Path(file).stem for file in shown)) == names
    assert {file.name for file in (assignment.folder / "figures").iterdir()} == set(shown)


@each_assignment
def test_experiments_declare_the_exercises_that_they_call(assignment):
    declared = {need for each in experiments_of(assignment) for need in each.needs}
    called = set(re.findall(r"\blab\.(\w+)", assignment.experiments.read_text(encoding="utf-8"))) - set(dir(Lab))
    assert called == declared <= set(assignment.points)


@each_assignment
def test_stubs_skip_every_figure(assignment, plot):
    status, output, figures = plot(assignment.id)
    assert (status, figures) == (0, set())
    assert output.count("Skipped") == len(experiments_of(assignment))


@pytest.mark.long
@each_assignment
def test_references_draw_every_figure(assignment, plot):
    status, output, figures = plot(assignment.id, assignment.solution)
    assert status == 0, output
    assert figures >= {each.name for each in experiments_of(assignment) if not each.simulators}


@pytest.mark.envs
def test_the_random_agent_plays_the_simulators_of_the_envs_extra(plot):
    status, output, figures = plot("hw1_returns", ASSIGNMENTS["hw1_returns"].solution)
    assert status == 0, output
    assert "larger_worlds" in figures, output


@pytest.mark.long
def test_the_start_decides_who_leads_early_and_td_settles_lower():
    from_zero, from_half = map(curves, reference_figure("hw3_prediction", "mc_against_td").axes)
    for step in (r"$\alpha$ = 0.2", r"$\alpha$ = 0.05"):
        td, monte_carlo = f"TD(0), {step}", f"Monte Carlo, {step}"
        assert from_zero[td][2] > from_zero[monte_carlo][2]
        assert from_zero[td][-1] < from_zero[monte_carlo][-1]
        assert (from_half[td] < from_half[monte_carlo] + 0.005).all()


def test_the_lowered_walk_makes_the_updates_of_a_start_from_a_half():
    assignment = ASSIGNMENTS["hw3_prediction"]
    solution, script = import_solution(assignment.solution), runpy.run_path(str(assignment.experiments))
    lab = Lab({name: getattr(solution, name) for name in assignment.points}, lambda done, total: None)
    for method in ("_monte_carlo", "_temporal_difference"):
        (estimates,) = script[method](lab, 0.1, [1], seed=0, start=0.5)
        assert set(estimates.round(9)) - {0.5} in ({0.45}, {0.55})


@pytest.mark.long
def test_q_learning_takes_the_edge_and_earns_the_least():
    learning, paths = reference_figure("hw4_control", "cliff").axes
    late = {name: curve[-8:].mean() for name, curve in curves(learning).items()}
    assert min(late, key=late.get) == "Q-learning"
    returns = {name: int(total) for name, total in (line.get_label().split(": return ") for line in paths.lines)}
    assert returns["Q-learning"] == -13 > max(returns["SARSA"], returns["Expected SARSA"])


def test_taxi_comes_near_its_optimum():
    title = reference_figure("hw4_control", "taxi").get_suptitle()
    assert 7.7 < float(re.search(r"averages (\S+)", title)[1]) <= 7.93


@pytest.mark.long
def test_cartpole_ends_far_above_random():
    _, smoothed, random_level = reference_figure("hw4_control", "cartpole").axes[0].lines
    assert smoothed.get_ydata()[-4:].mean() > 4 * random_level.get_ydata()[0]


@pytest.mark.long
def test_a_fixed_bound_locks_on_and_ucb1_does_not():
    labels = [
        label.get_text() for label in reference_figure("hw5_bandits", "confidence_level").axes[1].get_xticklabels()
    ]
    locked = {label.split()[0]: int(label.split()[-3]) for label in labels}
    assert locked["95%"] > locked["UCB1"] == 0


@each_assignment
def test_the_handout_has_each_exercise_in_order_with_its_points(assignment):
    headings = re.findall(r"^### .*", assignment.handout.read_text(encoding="utf-8"), re.MULTILINE)
    assert headings == [f"### `{name}` ({points:g} points)" for name, points in assignment.points.items()]
