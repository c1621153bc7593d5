"""Each rollout is held to what the reference makes of the very steps that it took."""

import gymnasium as gym
import numpy as np
import pytest

from rlgrade.envs import Corridor, NoisyObservations, RandomMDP, Recorder, Scripted, Spy
from rlgrade.rl import record, same_loop
from rlgrade.testing import Failure, expect_close, grades, mismatch, same_result, unpack

from ..strategies import LONG_RUN

PARTS = ("states", "actions", "rewards", "terminated")
ENDINGS = ("terminated", "truncated", "both")


def expect_same(only, student, solution, env, answer, max_steps, seed=0):
    """`answer` also gets the number of earlier calls, so that asking twice for one step shows."""
    args = (Recorder(env, seed), Spy(answer), max_steps)
    same_loop(student.rollout, solution.rollout, *args, returns=PARTS, only=only, draws=0)


def varying(t, observation):
    return (t + observation) % 3


def three_steps(ending):
    return Scripted(5, 3, [([2, 0, 4, 1], [1.5, 0, -2], ending)], bonus=0.25)


@grades("rollout", weight=2)
@pytest.mark.parametrize(
    "env",
    [
        three_steps("terminated"),
        Scripted(2, 3, [([1, 0], [4], "terminated")]),
        Scripted(4, 3, [([0, 1, 1, 0, 3, 3], [-1, 1, 0, 20, 0], "terminated")]),
        RandomMDP(5, 3, ending=0.3),
        RandomMDP(5, 3, ending=0.1),
    ],
)
def test_whole_episode(student, solution, seed, env):
    """An episode that terminates is played and returned in full"""
    expect_same("result", student, solution, env, varying, 500, seed)


@grades("rollout", weight=2)
@pytest.mark.parametrize("part", ["states", "actions", "rewards"])
@pytest.mark.parametrize(
    "ending, max_steps", [("terminated", 2), ("terminated", 3), ("truncated", 3), ("truncated", 4), ("both", 9)]
)
def test_running_out_of_time(student, solution, part, ending, max_steps):
    """The steps are played and returned up to truncation or max_steps, and no further"""
    expect_same(part, student, solution, three_steps(ending), varying, max_steps)


@grades("rollout")
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("max_steps", [2, 3, 4])
def test_terminated(student, solution, ending, max_steps):
    """It stops at the right step, and reports that step's terminated"""
    expect_same("terminated", student, solution, three_steps(ending), varying, max_steps)


@grades("rollout")
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("max_steps", [2, 3, 9])
def test_act(student, solution, ending, max_steps):
    """act is called once for each step that is due, with the latest observation"""
    expect_same("callbacks", student, solution, three_steps(ending), varying, max_steps)


@grades("rollout", weight=0.5)
@pytest.mark.parametrize("env", [three_steps("terminated"), *(Scripted(2, 3, [([1, 0], [4], end)]) for end in ENDINGS)])
def test_single_step(student, solution, env):
    """max_steps of 1"""
    same_result(student.rollout, solution.rollout, Recorder(env, 0), Spy(varying), 1)


@grades("rollout")
@pytest.mark.parametrize(
    "env, answer, max_steps",
    [
        (NoisyObservations((2,), "float64", ending=0, time_limit=6), lambda t, observation: t % 3, 4),
        (NoisyObservations((12, 16, 3), "uint8", ending=0, time_limit=4), lambda t, image: int(image[0, 0, 0] % 3), 6),
        ("CartPole-v1", lambda t, observation: int(observation[2] < 0), 100),
        ("Pendulum-v1", lambda t, observation: np.float32([observation[0] - t % 2]), 5),
        (RandomMDP(500, 6, ending=0, time_limit=300), lambda t, observation: (t + observation) % 6, 350),
        (Scripted(3, 3, [([0, 1, 0, 1, 2], [-1, -100, -1, -1], "terminated")]), varying, 6),
    ],
)
def test_other_environments(student, solution, seed, env, answer, max_steps):
    """Episodes with vectors, images, continuous actions, many steps or a fall"""
    expect_same(None, student, solution, gym.make(env) if isinstance(env, str) else env, answer, max_steps, seed)


@grades("rollout", weight=0.5, diagnose=False)
@pytest.mark.parametrize("ending, max_steps", [("terminated", 9), ("truncated", 3), ("terminated", 2)])
def test_reset(student, ending, max_steps):
    """It resets the environment once, without a seed"""
    run = record(student.rollout, three_steps(ending), lambda observation: 1, max_steps)
    if not run.episodes:
        raise Failure("It took no step.")
    if any(seed is not None for seed in run.resets):
        raise Failure("It passed a seed of its own to env.reset, but the environment arrives seeded.", "reseeds")
    if len(run.resets) > 1:
        raise mismatch("It reset the environment too often.", len(run.resets), 1, "spare-reset")


@grades("rollout", weight=0.5, slow=True, diagnose=False)
def test_long_episode(student):
    """A very long episode is played and returned in full"""
    outcome = student.rollout.outcome(Recorder(Corridor(LONG_RUN), 0), lambda observation: 0, 2 * LONG_RUN)
    n_steps = sum(len(actions) for _, actions in outcome.logs[0])
    if 0 < n_steps < LONG_RUN:
        raise mismatch("It left the episode before it was over.", n_steps, LONG_RUN, "episode-cut-short")
    expected = (np.arange(LONG_RUN + 1), np.zeros(LONG_RUN), -np.ones(LONG_RUN), True)
    try:
        for name, got, due in zip(PARTS, unpack(outcome.value, *PARTS), expected, strict=True):
            expect_close(got, due, name)
    except Failure as failure:
        failure.symptom = None  # the shorter episodes tell better what is wrong
        raise
