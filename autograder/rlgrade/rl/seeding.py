"""Checks that all of a function's randomness comes from `rng`, and that it remembers nothing between calls."""

from typing import Any

import gymnasium as gym
import numpy as np

from rlgrade.rl.loops import record
from rlgrade.sandbox.worker import wire
from rlgrade.sandbox.worker.calls import rerun_on_one_env
from rlgrade.testing.chance import expect_repeatable, seeded_rng
from rlgrade.testing.failure import Failure, mismatch
from rlgrade.testing.student import StudentFunction, in_worker

IGNORES_RNG = "Two different seeds gave the very same random choices."


def expect_seeded_draws(theirs: StudentFunction, *args: Any, seed: int) -> None:
    """For `theirs(*args, rng)`, with arguments on which no result has a probability above 0.6."""
    __tracebackhide__ = True
    draws = expect_repeatable(lambda: theirs.repeat(100, *args, seeded_rng(seed)))
    if all(np.array_equal(draw, draws[0]) for draw in draws):
        raise mismatch("It gave one result 100 times in a row, so it does not draw from rng.", draws[0], "a variety")
    if wire.encode(draws) == wire.encode(theirs.repeat(100, *args, seeded_rng(seed + 1))):
        raise Failure(IGNORES_RNG, "other-generator")


def expect_seeded_loop(theirs: StudentFunction, env: gym.Env, *args: Any, seed: int) -> None:
    """For `theirs(env, *args, rng)`, over 8 episodes or more and at least 60 actions that are far from certain."""
    __tracebackhide__ = True

    def actions_and_result(attempt: int) -> list[Any]:
        run = record(theirs, env, *args, seeded_rng(seed), attempt=attempt)
        run.expect_fresh_seeds()
        return [[step.a for steps in run.episodes for step in steps], run.result]

    expect_repeatable(lambda: actions_and_result(0))
    first, again, other_luck = in_worker(rerun_on_one_env, theirs, env, seed, *args).value
    expect_repeatable([again, first].pop)
    actions, _ = first
    if not actions:
        raise Failure("It took no step.")
    if len(actions) > 1 and all(np.array_equal(a, actions[0]) for a in actions):
        raise mismatch("It took the same action at every step, so it does not draw from rng.", actions[0], "a variety")
    if wire.encode(first) == wire.encode(other_luck):
        raise Failure(IGNORES_RNG, "other-generator")
