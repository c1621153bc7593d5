"""Finds every result that a reference loop can reach on the steps that a student's loop took.

A running loop cannot be copied, so each branch of the hidden draws is run again from the start. Branches are stopped at
the step after a hidden draw, and those whose variables are then equal go on as one.
"""

import io
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

import cloudpickle
import numpy as np

from rlgrade.envs.probes import callers_variables
from rlgrade.rl.dice import TooManyBranches
from rlgrade.rl.outcomes import Branch
from rlgrade.rl.playback import Arrival, Playback, Stop
from rlgrade.rl.recording import Step
from rlgrade.testing.failure import Failure
from rlgrade.testing.leniency import leniency

SPARE_STEPS = 100_000
"""How much work hidden draws may add to a replay."""
SPARE_STEPS_IN_DIAGNOSIS = 400
SPARE_STEPS_IN_A_RETRIAL = 1200
"""For all its replays together."""


@dataclass
class Replay:
    branches: list[Branch]
    """Those that took all the student's actions."""
    policies: list[Any]
    """For each step, the probabilities of the actions, or None where the reference had no choice."""
    extra_steps: int = 0
    """Those that it took to follow the hidden draws."""


@dataclass
class _Waiting:
    script: list[int]
    log_probability: float
    """Of all the branches that have come together in it."""
    own_log_probability: float


@dataclass
class _Search:
    run: Callable[[Playback], Any]
    env: Any
    episodes: list[list[Step]]
    steps_left: int
    waiting: dict[int, dict[bytes, _Waiting]] = field(default_factory=lambda: defaultdict(dict))
    """By the step at which they were stopped, and by their variables."""
    arrivals: dict[int, list[tuple[float, Arrival]]] = field(default_factory=lambda: defaultdict(list))
    ends: list[tuple[float, Branch]] = field(default_factory=list)
    furthest: tuple[int, Failure] | None = None

    def explore(self, start: _Waiting, stopped_at: int) -> None:
        """Follows all branches that go on from `start`, each to its next stop or to the end."""
        scripts = [start.script]
        while scripts:
            scripts += self._follow(scripts.pop(), stopped_at, start.log_probability - start.own_log_probability)

    def _follow(self, script: list[int], stopped_at: int, extra: float) -> list[list[int]]:
        """`extra` is what merged branches add to the log of its probability. Gives the branches that leave this one."""
        reached = 0

        def on_step(arrival: Arrival, step: Step) -> None:
            nonlocal reached
            reached = arrival.number
            if arrival.number <= stopped_at or len(playback.rolls) < len(script):
                return  # another branch has been through here
            self.arrivals[arrival.number].append((arrival.log_probability + extra, arrival))
            if arrival.follows_hidden_draw and np.array_equal(arrival.action, step.a):
                self._wait(arrival, playback, extra)
                raise Stop

        playback = Playback(self.env, self.episodes, script, on_step)
        try:
            result = self.run(playback)
            self.ends.append((playback.finish() + extra, Branch(0, playback.rolls, result)))
        except Stop:
            pass
        except Failure as failure:
            if not self.furthest or reached > self.furthest[0]:
                self.furthest = reached, failure
        self.steps_left -= reached + 1
        if self.steps_left < 0:
            raise TooManyBranches
        return list(playback.other_scripts())

    def _wait(self, arrival: Arrival, playback: Playback, extra: float) -> None:
        script = [roll.option for roll in playback.rolls]
        branch = _Waiting(script, arrival.log_probability + extra, arrival.log_probability)
        try:
            state = _fingerprint([value for _, value in callers_variables() if not callable(value)])
        except TypeError:  # such as a generator: this branch is merged with no other
            state = repr(script).encode()
        twin = self.waiting[arrival.number].setdefault(state, branch)
        if twin is not branch:
            twin.log_probability = float(np.logaddexp(twin.log_probability, branch.log_probability))


def replay(run: Callable[[Playback], Any], env: Any, episodes: list[list[Step]]) -> Replay:
    """`run` calls the reference with its argument as both `env` and `rng`. Fails if no branch takes these steps."""
    n_steps = sum(map(len, episodes))
    retrial = leniency.get()
    spare = SPARE_STEPS
    if retrial.diagnosing:
        retrial.steps_allowed += 2 * retrial.usual_steps
        left = SPARE_STEPS_IN_A_RETRIAL + retrial.steps_allowed - retrial.extra_steps
        spare = min(SPARE_STEPS_IN_DIAGNOSIS + 2 * retrial.usual_steps, left)
    search = _Search(run, env, episodes, steps_left=4 * n_steps + spare)
    search.explore(_Waiting([], 0.0, 0.0), stopped_at=-1)
    while search.waiting:
        step = min(search.waiting)
        for branch in search.waiting.pop(step).values():
            search.explore(branch, step)
    extra_steps = max(spare - search.steps_left, 0)
    if retrial.diagnosing:
        retrial.extra_steps += extra_steps
    if not search.ends:
        assert search.furthest
        raise search.furthest[1]
    best = max(log_probability for log_probability, _ in search.ends)
    for log_probability, end in search.ends:
        end.probability = math.exp(log_probability - best)
    n_actions = getattr(env.action_space, "n", 0)
    policies = [_policy(search.arrivals[step], n_actions) for step in range(n_steps)]
    return Replay([end for _, end in search.ends], policies, extra_steps)


class _DataPickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        is_local_function = isinstance(value, FunctionType) and "<" in value.__qualname__  # slow to pickle whole
        return (int, (id(value),)) if is_local_function else super().reducer_override(value)


def _fingerprint(variables: list[Any]) -> bytes:
    stream = io.BytesIO()
    _DataPickler(stream).dump(variables)
    return stream.getvalue()


def _policy(arrivals: list[tuple[float, Arrival]], n_actions: int) -> Any:
    """The chance of each action, over all the branches that got as far as this step."""
    if len(arrivals) == 1 or not n_actions:
        return arrivals[0][1].probabilities
    best = max(log_probability for log_probability, _ in arrivals)
    chances = np.zeros(n_actions)
    for log_probability, arrival in arrivals:
        own = arrival.probabilities or np.arange(n_actions) == arrival.action
        chances += math.exp(log_probability - best) * np.asarray(own)
    return (chances / chances.sum()).tolist()
