"""Finds the first update of a loop that went wrong, by watching the student's table and the reference's."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from rlgrade.envs import Chooser, Recorder
from rlgrade.envs.probes import Peeker, TableWatch
from rlgrade.rl.playback import Playback
from rlgrade.rl.recording import Step
from rlgrade.rl.replay import replay
from rlgrade.testing.failure import Failure, mismatch
from rlgrade.testing.showing import show
from rlgrade.testing.student import StudentFunction

MOST_NUMBERS = 200_000
MOST_BRANCHES = 2000
STEPS_SHOWN = 8


def first_wrong_update(
    theirs: StudentFunction,
    args: list[Any],
    episodes: list[list[Step]],
    returned: Any,
    reference: Callable[[Playback], Any],
    name: str,
) -> str | None:
    """Says where the table `returned` first went wrong, or gives None if it cannot be watched."""
    final = np.asarray(returned, dtype=float)
    moments = [(episode, t) for episode, steps in enumerate(episodes) for t in range(len(steps))]
    if final.size * len(moments) > MOST_NUMBERS:
        return None
    position = next(i for i, arg in enumerate(args) if isinstance(arg, Recorder))
    with suppress(Failure, KeyError, TypeError, ValueError):
        watched = [Peeker(arg, final.shape) if i == position else arg for i, arg in enumerate(args)]
        logs = theirs.outcome(*watched).logs
        got = _history(logs[position], final)
        branches = replay(reference, args[position], episodes).branches
        if len(branches) > MOST_BRANCHES:  # the student may have been right in one that is left out
            return None
        scripts = [[roll.option for roll in branch.rolls] for branch in branches]
        histories = [_reference_history(reference, args[position], episodes, each, final.shape) for each in scripts]
        expected = max(histories, key=lambda history: _likeness(got, history))
        moment = _first_difference(got, expected)
        if moment == 0:
            return mismatch(f"Before the first step, its {name} is wrong.", got[0], expected[0]).text
        episode, t = moments[moment - 1]
        steps = episodes[episode][: t + 1]
        calls = [call for i, arg in enumerate(args) if isinstance(arg, Chooser) for call in logs[i]]
        chosen = _chosen_after(steps[-1], moment, calls)
        text = _describe(name, steps, episode, chosen, got[moment - 1], got[moment], expected[moment])
        return text + ("\nOther random draws would give other values, but none gives yours." if scripts[1:] else "")
    return None


def _reference_history(
    reference: Callable[[Playback], Any], env: Any, episodes: list[list[Step]], script: list[int], shape: Any
) -> list[np.ndarray]:
    watch = TableWatch(shape)
    final = reference(Playback(env, episodes, script, lambda *_: watch.look()))
    return _history(watch.log, final)


def _history(seen: list[dict[str, np.ndarray]], final: np.ndarray) -> list[np.ndarray]:
    """The table before each step and at the end. Of several variables, it is the one that ends up most like `final`."""
    always_there = [name for name in seen[-1] if all(name in tables for tables in seen)]
    name = min(always_there, key=lambda name: (seen[-1][name] != final).sum())
    return [*(tables[name] for tables in seen[:-1]), final]


def _first_difference(got: list[np.ndarray], expected: list[np.ndarray]) -> int:
    agreements = [np.allclose(theirs, ours, rtol=1e-9, atol=1e-12) for theirs, ours in zip(got, expected, strict=True)]
    return agreements.index(False)


def _likeness(got: list[np.ndarray], expected: list[np.ndarray]) -> tuple[int, bool]:
    """Of the branches that agree for longest, the one to show changes the same entries as the student's code."""
    moment = _first_difference(got, expected)
    theirs, ours = (history[moment] != history[moment - 1] for history in (got, expected))
    return moment, np.array_equal(theirs, ours)


def _chosen_after(step: Step, n_steps: int, calls: list[Any]) -> list[int]:
    """What a Chooser answered next. An on-policy update cannot be redone by hand without it."""
    return [] if step.terminated else [answer for *moment, _, answer in calls if moment == [n_steps, step.truncated]]


def _describe(
    name: str,
    steps: list[Step],
    episode: int,
    chosen: list[int],
    before: np.ndarray,
    got: np.ndarray,
    expected: np.ndarray,
) -> str:
    entry = np.unravel_index(np.isclose(got, expected, rtol=1e-9, atol=1e-12).argmin(), got.shape)
    first_shown = max(len(steps) - STEPS_SHOWN, 0)
    lines = [f"Its {name} is right until step {len(steps) - 1} of episode {episode}, which went:"]
    lines += [f"    step {t}: {step}" for t, step in enumerate(steps) if t >= first_shown]
    lines += [f"    then choose gave {action}" for action in chosen]
    lines.append("Before that step's update:")
    last = steps[-1]
    if before.size > 12 and isinstance(last.s, int | np.integer) and max(last.s, last.s_next) < len(before):
        lines += [f"    {name}[{row}] = {show(before[row])}" for row in dict.fromkeys([last.s, last.s_next, entry[0]])]
    else:
        lines.append(f"    {name} = {show(before)}")
    lines.append(f"After it, {name}{[int(i) for i in entry]} is wrong.")
    return mismatch("\n".join(lines), got[entry], expected[entry]).text
