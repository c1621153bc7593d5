"""run_bandit is held to the reference, which is paid the very rewards that the student's pulls were."""

import gymnasium as gym
import numpy as np
import pytest

from rlgrade.envs import BernoulliBandit, GaussianBandit, Recorder, Spy
from rlgrade.rl import record
from rlgrade.testing import Failure, Unjudged, expect_close, grades, mismatch, unpack

from ..strategies import LONG_RUN

WIDE_INTEGERS = ("int64", "int32", "uint64", "uint32")


class SameRewards(gym.Env):
    """Pays these rewards in turn, so that a spare reset or a seed, which have their own check, hide nothing else."""

    def __init__(self, n_arms, rewards):
        self.action_space, self.rewards, self.pulls = gym.spaces.Discrete(n_arms), rewards, []

    def step(self, arm):
        reward = self.rewards[len(self.pulls)] if len(self.pulls) < len(self.rewards) else 0.0
        self.pulls.append(arm)
        return 0, reward, False, False, {}


def play_both(student, solution, env, answer, horizon, seed):
    """The student's run, and the reference's result and calls of choose. Fails unless they pull the same arms."""
    run = record(student.run_bandit, Recorder(env, seed), Spy(answer), horizon)
    steps = [step for steps in run.episodes for step in steps]
    our_env, our_choose = SameRewards(env.action_space.n, [step.r for step in steps]), Spy(answer)
    result = solution.run_bandit(our_env, our_choose, horizon)
    if len(steps) != len(our_env.pulls):
        raise mismatch("It made the wrong number of pulls.", len(steps), len(our_env.pulls))
    expect_close([step.a for step in steps], our_env.pulls, "list of arms passed to env.step")
    return run, result, our_choose.log


def in_no_order(t, counts, means):
    """`t` counts the earlier calls, so that asking twice for one pull shows."""
    return (t * t + t // 2) % len(counts)


RUNS = [
    (GaussianBandit([1, -1]), in_no_order, 5),
    (BernoulliBandit([0.2, 0.5, 0.8]), in_no_order, 30),
    (BernoulliBandit([0.0, 1.0]), in_no_order, 6),
    (BernoulliBandit([1.0]), in_no_order, 1),
    (GaussianBandit([0, 5, 9]), lambda t, counts, means: 2, 2),  # fewer pulls than arms, and no round of first pulls
    (GaussianBandit(np.arange(12) * -100), lambda t, counts, means: 11 - t % 12, 30),
]


@grades("run_bandit", weight=2)
@pytest.mark.parametrize("env, answer, horizon", RUNS)
def test_pulls(student, solution, seed, env, answer, horizon):
    """It makes the pulls that choose asks for, and returns their arms and rewards"""
    run, expected, _ = play_both(student, solution, env, answer, horizon, seed)
    for name, got, due in zip(("arms", "rewards"), unpack(run.result, "arms", "rewards"), expected, strict=True):
        expect_close(got, due, name)


@grades("run_bandit", weight=2)
@pytest.mark.parametrize(
    "env, answer, horizon", [*RUNS, (GaussianBandit([0.5, -1]), lambda t, counts, means: int(t == 1), 305)]
)
def test_estimates(student, solution, seed, env, answer, horizon):
    """For each pull, choose is asked once, with the counts and means so far"""
    run, _, calls = play_both(student, solution, env, answer, horizon, seed)
    if len(run.callbacks[0]) != len(calls):
        raise mismatch("It did not call choose once for each pull.", len(run.callbacks[0]), len(calls))
    for position, name in enumerate(("counts", "means") if calls else ()):
        got, expected = ([call[position] for call in log] for log in (run.callbacks[0], calls))
        try:
            expect_close(got, expected, f"list of the {name} that it gave to choose")
        except Failure as failure:
            failure.symptom = None  # a wrong shape here is not that of its result
            raise


@grades("run_bandit", weight=0.5, diagnose=False)
def test_counts_are_integers(student):
    """The counts that choose gets are full-size integers"""
    (calls,) = record(student.run_bandit, GaussianBandit([1, -1]), Spy(in_no_order), 4).callbacks
    if not calls:
        raise Unjudged("It never called choose.")
    for counts, means in calls:
        dtype = np.asarray(counts).dtype.name
        if dtype not in WIDE_INTEGERS and np.asarray(means).dtype.name in WIDE_INTEGERS:
            raise Unjudged("It gave choose integers as the means, and not as the counts.")
        if dtype not in WIDE_INTEGERS:
            raise mismatch("The counts that it gives to choose have the wrong dtype.", dtype, "int64", "float-counts")


@grades("run_bandit", weight=0.5, diagnose=False)
def test_reset(student):
    """It resets the environment once, without a seed"""
    run = record(student.run_bandit, GaussianBandit([1, -1]), Spy(in_no_order), 30)
    if not run.episodes:
        raise Failure("It made no pull.")
    if any(seed is not None for seed in run.resets):
        raise Failure("It passed a seed of its own to env.reset, but the environment arrives seeded.", "reseeds")
    if len(run.resets) > 1:
        raise mismatch("It reset the environment too often.", len(run.resets), 1, "spare-reset")


@grades("run_bandit", weight=0.5, slow=True, diagnose=False)
def test_long_run(student):
    """A very long run is played and returned in full"""
    env = Recorder(BernoulliBandit([0.0, 1.0]), 0)
    outcome = student.run_bandit.outcome(env, lambda counts, means: 1, LONG_RUN)
    n_pulls = sum(len(arms) for _, arms in outcome.logs[0])
    if n_pulls != LONG_RUN:
        is_capped = 0 < n_pulls < LONG_RUN - 2  # and not just one off, which the short runs show
        raise mismatch("It made the wrong number of pulls.", n_pulls, LONG_RUN, "run-cut-short" if is_capped else None)
    for name, got in zip(("arms", "rewards"), unpack(outcome.value, "arms", "rewards"), strict=True):
        expect_close(got, np.ones(LONG_RUN), name)
