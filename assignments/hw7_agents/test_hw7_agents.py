"""Public tests of homework 7. Run `rlgrade check`, or `pytest` in this folder.

The hidden tests, which set your grade, try every rule in the docstrings on many more inputs.
`same_agent` makes an object of your class and takes it through `steps`: each is the arguments of `update`, or a
`call` of another method. After each step it looks up what a correct object can have reached, with any random draws.
With `overwrite`, it fills your tables with other numbers before each step.
"""

import pytest

from rlgrade.envs import Chooser, Scripted
from rlgrade.envs.spy_agent import SpyAgent
from rlgrade.rl import call, expect_seeded_agent, same_agent, same_loop
from rlgrade.testing import grades, seeded_rng


def check_loop(student, solution, ending, only):
    env = Scripted(3, 2, [([0, 1, 1, 2], [2.5, -100, 3], ending), ([2, 0, 1], [-1, 4], ending)], bonus=0.5)
    same_loop(student.run_agent, solution.run_agent, env, SpyAgent(2), 3, Chooser(2, seed=0), only=only)


@grades("run_agent", weight=2)
@pytest.mark.parametrize("ending", ["terminated", "truncated", "both"])
def test_updates(student, solution, ending):
    """The agent is told of each step"""
    check_loop(student, solution, ending, "callbacks")


@grades("run_agent")
@pytest.mark.parametrize("ending", ["terminated", "truncated"])
def test_choices(student, solution, ending):
    """Each action comes from one call of choose, on the agent's current row"""
    check_loop(student, solution, ending, "choices")


@grades("run_agent")
@pytest.mark.parametrize("ending", ["terminated", "truncated"])
def test_returns(student, solution, ending):
    """It returns each episode's sum of rewards"""
    check_loop(student, solution, ending, "result")


def check_double_q(student, solution, steps, **options):
    args = (2, 3, 0.25, 0.75, seeded_rng(0))
    same_agent(student.DoubleQ, solution.DoubleQ, *args, steps=steps, state=["Q1", "Q2"], overwrite=True, **options)


@grades("DoubleQ")
def test_sum_of_rows(student, solution):
    """Both tables start at zero, and values gives the sum of their rows"""
    check_double_q(student, solution, [call("values", 0), call("values", 1)])


@grades("DoubleQ", weight=3)
@pytest.mark.parametrize(
    "steps",
    [
        [(0, 1, 2.0, 1, False)],
        [(1, 0, -3.0, 0, False), (0, 2, 1.5, 1, False), (1, 1, 4.0, 1, False), (0, 0, 0.5, 1, False)],
    ],
)
def test_select_and_value(student, solution, steps):
    """One table learns: it selects the next action, and the other values it"""
    check_double_q(student, solution, steps, draws=0, runs=8)


@grades("DoubleQ")
def test_double_terminated(student, solution):
    """On a terminated step, one table moves towards the reward alone"""
    check_double_q(student, solution, [(0, 1, 2.0, 1, True), (1, 2, -7.0, 0, True)], draws=0, runs=8)


@grades("DoubleQ")
def test_coin(student, solution):
    """A fair coin picks the table that learns"""
    check_double_q(student, solution, [(0, 1, 20.0, 1, True)], repeats=300)


LENGTH, SAMPLE = call("__len__"), call("sample", seeded_rng(0))
FIRST, SECOND = call("add", 0, 1, 2.5, 3, False), call("add", 1, 0, -1.0, 2, True)
THIRD, FIRST_AGAIN = call("add", 1, 1, 0.0, 0, False), call("add", 0, 1, 7.0, 4, True)


@grades("Model")
def test_length(student, solution):
    """Its length is the number of different pairs"""
    steps = [LENGTH, FIRST, LENGTH, SECOND, THIRD, LENGTH, FIRST_AGAIN, LENGTH, FIRST_AGAIN, LENGTH]
    same_agent(student.Model, solution.Model, steps=steps)


@grades("Model", weight=2)
@pytest.mark.parametrize(
    "steps",
    [[FIRST, SAMPLE], [SECOND, SAMPLE, LENGTH], [FIRST, FIRST_AGAIN, SAMPLE, FIRST, SAMPLE], [FIRST, THIRD, SAMPLE]],
)
def test_samples(student, solution, steps):
    """A sample is a pair that was seen, with its latest outcome, and leaves the model as it is"""
    same_agent(student.Model, solution.Model, steps=steps, draws=0, runs=5)


@grades("Model")
@pytest.mark.parametrize("steps", [[FIRST, SECOND, THIRD], [FIRST, THIRD, THIRD, THIRD, THIRD]])
def test_uniform_samples(student, solution, steps):
    """Every pair is equally likely"""
    same_agent(student.Model, solution.Model, steps=[*steps, SAMPLE], repeats=400)


DYNA = ("DynaQ", "DynaQPlus")
THERE, BACK, HOME = (0, 0, 2.5, 1, False), (1, 0, -3.0, 0, False), (1, 0, 6.0, 2, True)


def check_dyna(student, solution, exercise, steps, n_actions=1, n_planning=1, kappa=0.5, **options):
    last = (kappa, seeded_rng(0)) if exercise == "DynaQPlus" else (seeded_rng(0),)
    args = (3, n_actions, 0.25, 0.75, n_planning, *last)
    same_agent(
        student[exercise], solution[exercise], *args, steps=steps, state=["Q"], overwrite=True, draws=0, **options
    )


@grades(*DYNA)
def test_row(student, solution, exercise):
    """Q starts at zero, and values gives its row"""
    check_dyna(student, solution, exercise, [call("values", 1), THERE, call("values", 0)], n_actions=2, n_planning=0)


@grades(*DYNA, weight=2)
@pytest.mark.parametrize("steps", [[THERE, (2, 1, 1.0, 0, False), BACK, (1, 1, -0.5, 2, False)], [HOME]])
def test_without_planning(student, solution, exercise, steps):
    """Without planning, each step is a Q-learning update"""
    check_dyna(student, solution, exercise, steps, n_actions=2, n_planning=0)


@grades(*DYNA, weight=2)
@pytest.mark.parametrize("n_planning, steps", [(3, [(1, 0, 2.5, 1, False)]), (2, [HOME]), (1, [BACK, HOME, BACK])])
def test_one_pair(student, solution, exercise, n_planning, steps):
    """With one pair in the model, there are n_planning updates on its latest outcome"""
    check_dyna(student, solution, exercise, steps, n_planning=n_planning)


@grades("DynaQ", weight=2)
@pytest.mark.parametrize("steps", [[THERE, BACK], [HOME, (0, 1, 1.0, 1, False), HOME]])
def test_several_pairs(student, solution, exercise, steps):
    """With several pairs in the model, each planning update is on one of them, with its own outcome"""
    check_dyna(student, solution, exercise, steps, n_actions=2, runs=8)


@grades(*DYNA)
@pytest.mark.parametrize("n_planning, steps", [(1, [HOME, THERE]), (2, [THERE, (2, 0, 1.0, 1, False)])])
def test_draws(student, solution, exercise, n_planning, steps):
    """Each planning update draws anew from all the pairs"""
    check_dyna(
        student,
        solution,
        exercise,
        steps,
        n_planning=n_planning,
        kappa=0.0,
        repeats=20 if exercise == "DynaQPlus" else 60,
    )


@grades("DynaQPlus", weight=3)
@pytest.mark.parametrize("steps", [[THERE, BACK, BACK, BACK], [THERE, HOME, THERE, THERE, HOME]])
def test_bonus(student, solution, exercise, steps):
    """With a single action, planning adds the bonus for the time since a pair was tried"""
    check_dyna(student, solution, exercise, steps, runs=8)


@grades("DynaQPlus", weight=2)
@pytest.mark.parametrize("steps", [[BACK, BACK], [HOME, (1, 1, 4.0, 0, False), THERE]])
def test_untried_actions(student, solution, exercise, steps):
    """With two actions, tried and untried pairs each have their own outcome and bonus"""
    check_dyna(student, solution, exercise, steps, n_actions=2, runs=10)


@grades("DynaQPlus")
def test_untried_actions_are_drawn(student, solution, exercise):
    """Untried actions are planned as often as tried ones"""
    check_dyna(student, solution, exercise, [BACK], n_actions=3, kappa=0.0, repeats=15)


def check_sweeping(student, solution, steps, n_planning, theta=0.25, overwrite=False, alpha=0.5):
    theirs, ours = student.PrioritizedSweeping, solution.PrioritizedSweeping
    args = (4, 2, alpha, 0.75, n_planning, theta)
    same_agent(theirs, ours, *args, steps=steps, state=["Q"], overwrite=overwrite)


@grades("PrioritizedSweeping")
def test_sweeping_row(student, solution):
    """Q starts at zero, and values gives its row"""
    check_sweeping(student, solution, [call("values", 2)], 1, overwrite=True)


@grades("PrioritizedSweeping", weight=2)
@pytest.mark.parametrize("terminated", [False, True])
def test_one_update(student, solution, terminated):
    """A pair that nothing leads to gets one planning update"""
    steps = [(0, 1, 20.5, 1, terminated), (0, 0, -20.0, 2, terminated), (0, 1, 11.0, 3, terminated)]
    check_sweeping(student, solution, steps, 2, overwrite=True, alpha=0.25)


@grades("PrioritizedSweeping")
@pytest.mark.parametrize(
    "steps",
    [
        [(0, 0, r, 1, True) for r in (1.5, 2.0, -2.5)],
        [(0, 0, 0.0, 1, False), (1, 0, 5.0, 2, False), (1, 1, 6.0, 2, False)],
    ],
)
def test_theta(student, solution, steps):
    """Q is right when priorities are below, at and just above theta"""
    check_sweeping(student, solution, steps, 2, theta=2.0)


@grades("PrioritizedSweeping", weight=3)
@pytest.mark.parametrize(
    "steps",
    [
        [(0, 0, 0.0, 1, False), (1, 0, 0.0, 2, False), (2, 1, 8.0, 3, True)],
        [(0, 0, 0.0, 2, False), (1, 1, 0.0, 2, False), (2, 0, 8.0, 3, False)],
        [(0, 0, 4.0, 1, True), (1, 0, 8.0, 1, False)],
    ],
)
def test_backwards(student, solution, steps):
    """A change in a state's value is swept back to the pairs that lead there"""
    check_sweeping(student, solution, steps, 3)


@grades("PrioritizedSweeping")
def test_left_in_the_queue(student, solution):
    """What is left in the queue when an episode ends is updated in the next call"""
    check_sweeping(student, solution, [(0, 0, 0.0, 1, False), (1, 0, 8.0, 2, True), (3, 1, 0.0, 2, False)], 1)


BUSY = [(0, 0, 3.0, 2, False), (1, 0, -5.0, 2, False), (0, 1, 1.0, 2, True), (2, 0, 16.0, 3, True)]
BUSY += [(2, 1, 12.0, 0, False), (1, 0, 2.0, 0, False), (3, 0, 7.5, 1, False), (0, 0, -1.0, 3, False)]
BUSY += [(2, 0, -4.0, 2, False), (3, 1, 0.5, 2, True), (1, 1, 6.0, 3, False), (0, 1, 1.0, 2, True)]


@grades("PrioritizedSweeping", weight=2)
@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("n_planning", [1, 2])
def test_queue(student, solution, n_planning, overwrite):
    """Q is right when several pairs wait in the queue from one call to the next"""
    check_sweeping(student, solution, BUSY, n_planning, theta=0.7071, overwrite=overwrite)


@grades("Model", "DoubleQ", *DYNA, "PrioritizedSweeping", weight=0.5, diagnose=False)
def test_seeds(student, exercise):
    """Two objects share nothing, and equal seeds give equal results"""
    rng, steps, state = seeded_rng(0), BUSY, ["Q1", "Q2"] if exercise == "DoubleQ" else ["Q"]
    if exercise == "Model":
        args, steps, state = [], [FIRST, LENGTH, SECOND, LENGTH, THIRD, *[SAMPLE] * 8], []
    else:
        own = {"DoubleQ": [rng], "DynaQ": [2, rng], "DynaQPlus": [2, 0.5, rng], "PrioritizedSweeping": [2, 0.25]}
        args = [4, 2, 0.1, 0.9, *own[exercise]]
    expect_seeded_agent(student[exercise], *args, steps=steps, state=state, other_seed=False)
