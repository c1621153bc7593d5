"""What a student's loop did to its environment.

The worker reports only the actions and reset seeds. The episodes are rebuilt here, on a fresh copy of the environment,
so nothing that the worker says about states or rewards is believed.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rlgrade.testing import Failure, Live, expect_close, expect_repeatable, mismatch, seeded_rng


class Step(NamedTuple):
    s: int
    a: int
    r: float
    s_next: int
    terminated: bool
    truncated: bool


def recorded(env, seed, step_budget=25_000):
    """`env` is an expression, such as "RandomWalk()"."""
    return Live(f"Recorder({env}, seed={seed}, step_budget={step_budget})")


def episodes_played(log, env, n_episodes):
    """A list of Steps for each episode. Fails unless there were `n_episodes`, each played to its end."""
    seeds = Counter(seed for seed, _ in log if seed is not None)
    if seeds and len(log) >= 8 and max(seeds.values()) > len(log) * 0.75:
        raise Failure(f"It passed the same seed to {max(seeds.values())} of its {len(log)} resets.", "reseeds")
    env, episodes = env.build(), []
    for seed, actions in log:
        s, _ = env.reset(seed=None if seed is None else int(seed))
        steps = []
        for a in actions:
            s_next, r, terminated, truncated, _ = env.step(a)
            steps.append(Step(s, a, r, s_next, terminated, truncated))
            s = s_next
        if steps:  # a spare reset does no harm
            _expect_finished(steps, len(episodes))
            episodes.append(steps)
    if len(episodes) != n_episodes:
        symptom = "episode-count" if episodes else None
        raise mismatch("It played the wrong number of episodes.", len(episodes), n_episodes, symptom)
    return episodes


def _expect_finished(steps, episode):
    last = steps[-1]
    if not (last.terminated or last.truncated):
        text = f"It left episode {episode} after {len(steps)} steps, before it was terminated or truncated."
        raise Failure(text, "fall-ends" if last.r == -100 else "episode-cut-short")


def expect_same_play(logs, env, callback):
    """For a loop with no rng. It must use the environment at position 0 and the Spy at 1 as the reference just did."""
    resets = logs[0]
    if len(resets) != len(env.log):
        raise mismatch("It reset the environment the wrong number of times.", len(resets), len(env.log))
    for (seed, actions), (_, expected_actions) in zip(resets, env.log, strict=True):
        if seed is not None:
            raise Failure("It passed a seed of its own to env.reset, but the environment arrives seeded.", "reseeds")
        if len(actions) != len(expected_actions):
            raise mismatch("It took the wrong number of steps.", len(actions), len(expected_actions))
    calls = logs[1]
    if len(calls) != len(callback.log):
        raise mismatch("It did not call the function it was given once per step.", len(calls), len(callback.log))
    try:
        for position in range(len(callback.log[0]) if calls else 0):
            got, expected = ([call[position] for call in log] for log in (calls, callback.log))
            expect_close(got, expected, f"argument {position + 1} to the function it was given, listed call by call,")
        expect_close(resets[0][1], env.log[0][1], "list of actions passed to env.step")
    except Failure as failure:
        failure.symptom = None  # a wrong shape here is not that of its result
        raise


def _twice_on_one_env(train, env, seed, *settings):
    """Runs in the worker."""
    from copy import deepcopy

    results = []
    for _ in range(2):
        env.reset(seed=seed)
        results.append(deepcopy(train(env, *settings, np.random.default_rng(seed))))
    return results


def expect_no_memory(theirs, env, seed, *settings):
    """Equal seeds must give equal results, on a new environment or on one that has been used before."""

    def run():
        outcome = theirs.outcome(recorded(env, seed), *settings, seeded_rng(seed))
        return [outcome.logs[0], outcome.value]

    expect_repeatable(run)
    expect_repeatable(list(theirs.drive(_twice_on_one_env, Live(env), seed, *settings).value).pop)
