"""Dyna-Q and Dyna-Q+. With overwritten tables, each planning update shows which pair was drawn."""

import pytest
from hypothesis import example, given, settings

from rlgrade.rl.strategies import inner_rates, transitions
from rlgrade.testing import grades

from .agents import expect_steps, story

DYNA = ("DynaQ", "DynaQPlus")
ONWARD, BACK, LAST = (0, 1, 2.5, 1, False), (1, 0, -3.0, 0, False), (1, 1, 6.0, 2, True)


@grades(*DYNA, weight=1.5)
@settings(max_examples=5)
@given(steps=transitions(3, 2, most=4), alpha=inner_rates, gamma=inner_rates)
@example(steps=story(1, 8, ending=0), alpha=0.25, gamma=0.75)
@example(steps=[LAST, (0, 0, -1.5, 1, True)], alpha=0.1, gamma=0.9)
def test_real_steps(student, solution, exercise, seed, steps, alpha, gamma):
    """Without planning, each step is a Q-learning update"""
    expect_steps(student, solution, exercise, seed, steps, alpha=alpha, gamma=gamma, n_planning=0)


@grades(*DYNA, weight=2)
@pytest.mark.parametrize(
    "n_planning, outcomes",
    [
        (1, [(2.5, 1, False)]),
        (3, [(2.5, 0, False)]),
        (2, [(-4.0, 1, True)]),
        (120, [(1.5, 0, False)]),
        (1, [(2.5, 1, False), (-1.0, 2, True), (3.0, 0, False)]),
    ],
)
def test_one_pair(student, solution, exercise, seed, n_planning, outcomes):
    """With one pair in the model, there are n_planning updates on its latest outcome"""
    steps, alpha = [(0, 0, *outcome) for outcome in outcomes], 0.25 if n_planning < 10 else 0.01
    expect_steps(student, solution, exercise, seed, steps, shape=(3, 1), alpha=alpha, n_planning=n_planning, kappa=0.0)


@grades("DynaQ", weight=3)
@pytest.mark.parametrize(
    "n_planning, steps",
    [
        (1, [ONWARD, BACK, ONWARD, BACK, ONWARD]),
        (1, [LAST, ONWARD, ONWARD, LAST, ONWARD, LAST]),
        (1, story(2, 8, (3, 2))),
        (2, [ONWARD, BACK, LAST, ONWARD]),
    ],
)
def test_planning(student, solution, exercise, seed, n_planning, steps):
    """With several pairs in the model, each planning update is on one of them, with its own outcome"""
    expect_steps(student, solution, exercise, seed, steps, runs=6, n_planning=n_planning)


@grades("DynaQ", weight=2)
@pytest.mark.parametrize(
    "shape, steps",
    [
        ((2, 5), [(0, 2, 20.5, 1, False), *((1, a, 21.25 + a, 0, False) for a in range(5))]),
        ((3, 2), [(1, 1, 20.25, 2, True), (0, 1, 21.25, 1, False)]),
    ],
)
def test_uniform(student, solution, exercise, seed, shape, steps):
    """Every pair in the model is equally likely to be planned"""
    # With gamma 0 the values are right whatever the target's mistakes, so those do not hide the draws.
    expect_steps(student, solution, exercise, seed, steps, repeats=220, shape=shape, gamma=0.0)


@grades(*DYNA)
def test_independent(student, solution, exercise, seed):
    """Each planning update has a draw of its own"""
    steps = [(0, 0, 20.25, 1, False), (1, 0, 21.25, 0, False)]
    options = {"shape": (2, 1), "gamma": 0.0, "n_planning": 2, "kappa": 0.0}
    expect_steps(student, solution, exercise, seed, steps, repeats=60, **options)


@grades("DynaQPlus", weight=3)
@pytest.mark.parametrize(
    "n_planning, kappa, steps",
    [
        (1, 0.5, [(0, 0, 2.5, 1, False), *[(1, 0, -3.0, 0, False)] * 4]),
        (1, 2.0, [(0, 0, 2.5, 1, True), *[(1, 0, -3.0, 2, False)] * 4]),
        (1, 0.3, [(s, 0, 1.5, 2, s == 1) for s in (0, 1, 0, 0, 1, 1, 0)]),
        (2, 0.3, [(0, 0, 2.5, 1, False), (1, 0, -3.0, 0, False), (1, 0, 1.0, 0, False), (0, 0, 4.0, 1, False)]),
    ],
)
def test_bonus(student, solution, exercise, seed, n_planning, kappa, steps):
    """With a single action, planning adds the bonus for the time since a pair was tried"""
    expect_steps(student, solution, exercise, seed, steps, runs=6, shape=(3, 1), n_planning=n_planning, kappa=kappa)


@grades("DynaQPlus", weight=1.5)
@pytest.mark.parametrize(
    "shape, steps",
    [
        ((3, 2), [(1, 0, 2.5, 2, False)] * 3),
        ((3, 3), [(1, 1, 6.0, 0, True)] * 2),
        ((3, 2), [(1, 0, 2.5, 2, False), (1, 1, -3.0, 0, False), (1, 0, 1.0, 2, False), (1, 1, -3.0, 0, False)]),
    ],
)
def test_untried_actions(student, solution, exercise, seed, shape, steps):
    """With kappa 0, planning is right in a state with untried actions"""
    expect_steps(student, solution, exercise, seed, steps, runs=8, shape=shape, kappa=0.0)


@grades("DynaQPlus", weight=1.5)
@pytest.mark.parametrize(
    "steps",
    [
        [ONWARD] * 3,
        [ONWARD, BACK],
        [ONWARD, ONWARD, LAST, LAST, ONWARD],
        [ONWARD, (0, 0, 1.0, 2, False), ONWARD, BACK, BACK],
    ],
)
def test_bonus_of_untried_actions(student, solution, exercise, seed, steps):
    """With several actions, tried and untried pairs each get their own bonus"""
    expect_steps(student, solution, exercise, seed, steps, runs=8, kappa=0.7)


@grades("DynaQPlus", weight=1.5)
def test_untried_actions_are_planned(student, solution, exercise, seed):
    """Every pair in the model, tried or not, is equally likely to be planned"""
    steps = [(0, 1, 20.25, 1, False), (1, 0, 21.25, 2, False)]
    expect_steps(student, solution, exercise, seed, steps, repeats=60, alpha=0.3, gamma=0.9, kappa=0.0)
