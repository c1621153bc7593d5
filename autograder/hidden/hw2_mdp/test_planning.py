import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlgrade.testing import Failure, as_indices, expect_close, grades, mismatch

from ..strategies import fill_probabilities, rngs, seeds, tie_width
from .mdps import chain, mdps, now_or_later, one_slow_state, real_mdp, remembered

VALUES = ("policy_evaluation", "value_iteration")
ALLOWED_ERROR = 10 + 1  # in units of tol * horizon; the 1 is the reference's own error
tolerances = st.sampled_from([1e-6, 1e-3, 1e-9])


def expect_same_values(student, solution, exercise, mdp, gamma, tol, horizon=None, pick=0):
    P, R = mdp
    policy = [fill_probabilities(np.random.default_rng(pick), R.shape)] if exercise == "policy_evaluation" else []
    args = (P, R, *policy, gamma, tol)
    got, expected = student[exercise](*args), remembered(solution[exercise], *args)
    expect_close(got, expected, atol=ALLOWED_ERROR * tol * (horizon or 1 / (1 - gamma)))


@grades(*VALUES, weight=2)
@settings(max_examples=30)
@given(mdp=mdps(), gamma=st.sampled_from([0.5, 0.9, 0.25, 0.75]), tol=tolerances, pick=seeds)
def test_discounted(student, solution, exercise, mdp, gamma, tol, pick):
    """Small discounted MDPs"""
    expect_same_values(student, solution, exercise, mdp, gamma, tol, pick=pick)


@grades(*VALUES)
@settings(max_examples=12)
@given(mdp=mdps(carry_on=(0.75, 0.75, 0.5, 0.0)), pick=seeds)
def test_gamma_at_its_ends(student, solution, exercise, mdp, pick):
    """Gamma of 0 or 1"""
    expect_same_values(student, solution, exercise, mdp, 0.0, 1e-6, pick=pick)
    expect_same_values(student, solution, exercise, mdp, 1.0, 1e-10, horizon=4, pick=pick)


@grades(*VALUES, slow=True)
@pytest.mark.parametrize(
    "n_states, reward, gamma, tol",
    [
        (1, -1.0, 0.9, 1e-4),  # values that fall
        (1, 0.01, 0.9, 1e-13),  # finer than any tolerance of their own
        (1, 1e4, 0.9, 1e-6),  # a relative tolerance stops too soon
        (40, 1.0, 0.8, 1e-4),  # so does the mean change, or the last state's
    ],
)
def test_stopping(student, solution, exercise, n_states, reward, gamma, tol):
    """It stops only when no value changes by more than tol"""
    expect_same_values(student, solution, exercise, one_slow_state(n_states, reward), gamma, tol)


@grades(*VALUES, weight=0.5, slow=True)
def test_many_sweeps(student, solution, exercise):
    """With gamma near 1, it goes on for as many sweeps as it takes"""
    sweeps = student[exercise].past_any_cap(1200)
    # After that many sweeps the error is still 45 * tol * horizon.
    expect_same_values(student, solution, exercise, one_slow_state(1, 1.0), round(1 - 10 / sweeps, 6), 1e-6)


@grades(*VALUES, slow=True)
def test_real_tables(student, solution, exercise):
    """FrozenLake and the slippery cliff"""
    lake, cliff = real_mdp(solution.original, "FrozenLake-v1"), real_mdp(solution.original, "CliffWalkingSlippery-v1")
    expect_same_values(student, solution, exercise, lake, 0.95, 1e-6, pick=1)
    if exercise == "value_iteration":
        expect_same_values(student, solution, exercise, cliff, 1.0, 1e-3, horizon=70)
    else:
        expect_same_values(student, solution, exercise, cliff, 0.8, 1e-3, pick=1)


def expect_optimal(student, solution, P, R, gamma):
    """Any policy is right that is worth as much as the reference's, in every state."""
    states = np.arange(len(R))
    actions = as_indices(student.policy_iteration(P, R, gamma), states.shape, range(R.shape[1]))
    expected = remembered(solution.policy_iteration, P, R, gamma)
    if (actions == expected).all():
        return
    theirs, ours = (np.linalg.solve(np.eye(len(R)) - gamma * P[states, a], R[states, a]) for a in (actions, expected))
    loss = np.abs(ours - theirs)
    if loss.max() > tie_width(np.abs(ours).max()) / (1 - gamma):
        s = np.where(actions != expected, loss, -1).argmax()
        text = f"Its policy is not optimal: from state {s} it is worth {theirs[s]:.6g}, and the best is {ours[s]:.6g}."
        raise mismatch(text, actions, expected)


@grades("policy_iteration")
@pytest.mark.parametrize(
    "mdp, gamma",
    [
        *((now_or_later(gamma, ratio), gamma) for gamma in (0.5, 0.9) for ratio in (0.998, 1.002)),
        *((now_or_later(0.99, ratio), 0.99) for ratio in (0.99, 1.01)),
        ((np.zeros((2, 2, 2)), np.array([[0.0, 1e-6], [1e-6, 0.0]])), 0.5),
    ],
)
def test_patience(student, solution, mdp, gamma):
    """Close calls and distant rewards"""
    expect_optimal(student, solution, *mdp, gamma)


@grades("policy_iteration", weight=2)
@settings(max_examples=40)
@given(mdp=mdps(), gamma=st.sampled_from([0.5, 0.9, 0.0, 0.75]))
def test_optimal_policy(student, solution, mdp, gamma):
    """An optimal policy for small MDPs"""
    expect_optimal(student, solution, *mdp, gamma)


@grades("policy_iteration", slow=True)
def test_many_rounds(student, solution):
    """FrozenLake, and chains that take many rounds of improvement"""
    for onward in (0, 1):
        P, R = chain(student.policy_iteration.past_any_cap(16, most=64), onward)
        expect_optimal(student, solution, P, R, 0.98)
        P, R = chain(4, onward)
        expect_optimal(student, solution, P[::-1, :, ::-1].copy(), R[::-1].copy(), 0.9)  # the far end is state 0
    expect_optimal(student, solution, *real_mdp(solution.original, "FrozenLake-v1"), 0.9)


@st.composite
def tied_mdps(draw):
    """All actions but one are equally good, though rounding makes their values differ.

    Rounding is relative, so tiny rewards show it as well, and they spare an iterative evaluation most of its sweeps.
    """
    rng = draw(rngs)
    P, R = rng.dirichlet(np.ones(12), (12, 3)), np.full((12, 3), rng.choice([1.0, -0.7, 3.3]) * 2**-27)
    R[0, rng.integers(3)] = -1e-4
    return P, R


@grades("policy_iteration", slow=True)
@settings(max_examples=90)  # code with no margin for rounding cycles on about one in ten
@given(mdp=tied_mdps())
def test_ties(student, solution, mdp):
    """It ends when actions tie"""
    try:
        expect_optimal(student, solution, *mdp, 0.95)
    except Failure as failure:
        # A runaway ends the exercise, so one that got this far ended on every MDP of the earlier checks.
        failure.symptom = "cycles-on-ties" if failure.symptom == "never-ends" else failure.symptom
        raise
