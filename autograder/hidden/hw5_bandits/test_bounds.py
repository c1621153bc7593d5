import math

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import as_index, grades, mismatch

from ..strategies import rngs, rows, tie_width

RULES = ("ucb1_arm", "confidence_bound_arm")
scales = st.sampled_from([1.0, 2.0, 0.5, math.sqrt(2), 0.1, 30.0])
confidences = st.sampled_from([0.95, 0.9, 0.99, 0.75, 0.6, 0.975, 0.99999])


def bounds(solution, exercise, counts, means, *parameters):
    helper = solution._ucb1_bounds if exercise == "ucb1_arm" else solution._confidence_bounds
    return helper(counts, means, *parameters)


def parameters_for(exercise, scale, confidence):
    return (scale,) if exercise == "ucb1_arm" else (scale, confidence)


def parameters_without_bonus(exercise, scale):
    return (0.0,) if exercise == "ucb1_arm" else (scale, 0.5)


def expect_best_bound(student, solution, exercise, counts, means, parameters):
    """Any arm is right whose bound is as high as that of the reference's."""
    args = (counts, means, *parameters)
    arm, expected = as_index(student[exercise](*args), range(len(counts))), solution[exercise](*args)
    if arm != expected:
        theirs, ours = bounds(solution, exercise, *args)[[arm, expected]]
        if theirs != ours and not (math.isfinite(ours) and abs(theirs - ours) <= tie_width(ours)):
            why = (
                f"Arm {expected} has not been pulled"
                if ours == math.inf
                else f"Its arm's bound is {theirs:.9g}, and the best is {ours:.9g}"
            )
            raise mismatch(f"{why}.", arm, expected)


@st.composite
def histories(draw, untried=False):
    """`(counts, means)`"""
    rng, means = draw(rngs), draw(rows())
    counts = rng.integers(1, draw(st.sampled_from([4, 10, 100, 5000])), len(means))
    if untried:
        counts[rng.integers(len(means), size=rng.choice([1, 1, 2, 20]))] = 0
    return counts, np.where(counts > 0, means, 0.0)


@grades(*RULES, weight=2)
@given(history=histories(), scale=scales, confidence=confidences)
def test_highest_bound(student, solution, exercise, history, scale, confidence):
    """The arm with the highest bound"""
    for parameters in (parameters_for(exercise, scale, confidence), parameters_without_bonus(exercise, scale)):
        expect_best_bound(student, solution, exercise, *history, parameters)


@grades(*RULES)
@settings(max_examples=40)
@given(history=histories(untried=True), scale=scales, confidence=confidences)
@example(history=(np.array([3, 0]), np.array([1e15, 0.0])), scale=1.0, confidence=0.95)
@example(history=(np.array([0, 3]), np.array([0.0, 1e15])), scale=1.0, confidence=0.95)
def test_untried_arms(student, solution, exercise, history, scale, confidence):
    """An arm not yet pulled comes first"""
    for parameters in (parameters_for(exercise, scale, confidence), parameters_without_bonus(exercise, scale)):
        expect_best_bound(student, solution, exercise, *history, parameters)


@grades(*RULES, weight=2)
@settings(max_examples=40)
@given(history=histories(), scale=scales, confidence=confidences)
@example(history=(np.array([1, 2]), None), scale=30.0, confidence=0.99999)
@example(history=(np.array([10**6, 50_000]), None), scale=0.1, confidence=0.6)
def test_close_calls(student, solution, exercise, history, scale, confidence):
    """Close calls, which only the exact bonus decides"""
    counts, parameters = history[0], parameters_for(exercise, scale, confidence)
    bonus = bounds(solution.original, exercise, counts, np.zeros(len(counts)), *parameters)
    ranks = counts.argsort(kind="stable").argsort()
    # Means that cancel the bonuses leave the bounds just `gap` apart: once in favour of much-pulled arms, once against.
    for level, gap, digits in ((100, 1e-2, 3), (-100, -1e-2, 3), (0, 1e-6, 7), (0, -1e-6, 7)):
        expect_best_bound(student, solution, exercise, counts, (level + gap * ranks - bonus).round(digits), parameters)
    # Means that cancel a multiple of the bonus show how far off a wrong one is, which tells mistakes apart.
    for multiple in 3 ** np.random.default_rng(counts).uniform(-1, 1, 4):
        expect_best_bound(student, solution, exercise, counts, (-multiple * bonus).round(4), parameters)
    expect_best_bound(student, solution, exercise, counts, ranks / 1000, parameters_without_bonus(exercise, scale))
