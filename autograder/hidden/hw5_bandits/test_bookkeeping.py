import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlgrade.testing import Live, expect_close, grades, mismatch, same_result, same_update, unpack

from ..recording import expect_same_play, recorded
from ..strategies import numbers, rngs, rows

WIDE_INTEGERS = ("int64", "int32", "uint64", "uint32")


@st.composite
def estimates(draw, pulls):
    """`(counts, means, arm)`, where the arm has been pulled one of `pulls` times."""
    rng, means = draw(rngs), draw(rows())
    counts, arm = rng.integers(5, size=len(means)), int(rng.integers(len(means)))
    counts[arm] = draw(st.sampled_from(pulls))
    return counts, np.where(counts > 0, means, 0.0), arm


@grades("update_estimates", weight=2)
@settings(max_examples=70)
@given(state=estimates([1, 2, 3, 9, 150, 10**6]), reward=numbers)
@example(state=(np.array([1]), np.array([1000.0]), 0), reward=1000.001)
def test_running_mean(student, solution, state, reward):
    """The count and the mean of the pulled arm move, and nothing else"""
    same_update(student.update_estimates, solution.update_estimates, *state, reward)


@grades("update_estimates")
@settings(max_examples=20)
@given(state=estimates([0]), reward=numbers)
def test_first_pull(student, solution, state, reward):
    """An arm's first pull"""
    same_update(student.update_estimates, solution.update_estimates, *state, reward)


@st.composite
def pulls(draw):
    rng, true_means = draw(rngs), draw(rows())
    whole = (true_means == true_means.round()).all() and rng.random() < 0.5
    return true_means.astype(int) if whole else true_means, rng.integers(len(true_means), size=draw(st.integers(1, 8)))


@grades("cumulative_regret")
@settings(max_examples=70)
@given(history=pulls())
@example(history=(np.array([0.1, 0.9, 0.5]), Live("np.arange(1500) % 3")))
def test_regret(student, solution, history):
    """The running sum of gaps to the best arm"""
    same_result(student.cumulative_regret, solution.cumulative_regret, *history)


def expect_same_run(student, solution, env, arm, horizon, seed):
    """`arm` is an expression in `counts`, `means` and `t`, the number of earlier calls."""
    env, choose = recorded(env, seed), Live(f"Spy(lambda t, counts, means: {arm})")
    outcome = student.run_bandit.outcome(env, choose, horizon)
    our_env, our_choose = env.build(), choose.build()
    expected = solution.run_bandit(our_env, our_choose, horizon)
    got = unpack(outcome.value, "arms", "rewards")
    expect_same_play(outcome.logs, our_env, our_choose)
    for (counts, _), (our_counts, _) in zip(outcome.logs[1][:1], our_choose.log, strict=False):
        if (counts := np.asarray(counts)).dtype.name not in WIDE_INTEGERS and our_counts.dtype.kind == "i":
            raise mismatch(
                "The counts that it passes to choose are not full-size integers.",
                str(counts.dtype),
                "int64",
                "float-counts",
            )
    for name, theirs, ours in zip(("arms", "rewards"), got, expected, strict=True):
        expect_close(theirs, ours, f"`{name}`")


@grades("run_bandit", weight=2)
@pytest.mark.parametrize(
    "env, horizon",
    [("BernoulliBandit([1.0])", 1), ("GaussianBandit([1, -1])", 5), ("BernoulliBandit([0.2, 0.5, 0.8])", 30)],
)
def test_short_runs(student, solution, seed, env, horizon):
    """Each pull is chosen, made, recorded and learned from"""
    expect_same_run(student, solution, env, "(t * t + t // 2) % len(counts)", horizon, seed)


@grades("run_bandit")
@pytest.mark.parametrize(
    "env, arm, horizon",
    [
        ("GaussianBandit([0, 5, 9])", "2", 2),  # fewer pulls than arms, and no round of first pulls
        ("GaussianBandit(np.arange(12) * -100)", "np.argmax(means)", 30),
    ],
)
def test_other_runs(student, solution, seed, env, arm, horizon):
    """Few pulls and many arms"""
    expect_same_run(student, solution, env, arm, horizon, seed)


@grades("run_bandit", weight=0.5)
def test_long_run(student, solution, seed):
    """A long run"""
    expect_same_run(
        student, solution, "GaussianBandit([0.5, -1])", "int(t == 1)", student.run_bandit.past_any_cap(300) + 5, seed
    )
