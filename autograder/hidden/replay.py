"""Runs a reference loop on the very experience that a student's loop had.

A Playback stands in for both `env` and `rng`: steps return what the student saw, and draws return what the student
did. A correct student ends with the reference's table, whichever random numbers they used. The probabilities that
the reference asked for then show whether the student's actions were likely.
"""

from dataclasses import dataclass

import numpy as np

from rlgrade.testing import Failure, as_numbers, mismatch


@dataclass(slots=True)
class Draw:
    probabilities: np.ndarray
    action: int
    episode: int
    t: int
    """How many steps of the episode came before it."""
    taken: bool = False


class Playback:
    """A draw that the environment never saw, because the episode was over or it is in `unseen`, returns `guess`."""

    def __init__(self, env, episodes, guess=0, unseen=()):
        self.observation_space, self.action_space = env.observation_space, env.action_space
        self.episodes, self.draws = episodes, []
        self._guess, self._unseen = guess, unseen
        self._episode, self._steps, self._t = -1, [], 0

    def reset(self):
        self._episode += 1
        self._steps, self._t = self.episodes[self._episode], 0
        return self._steps[0].s, {}

    def choice(self, n, p):
        seen = self._t < len(self._steps) and len(self.draws) not in self._unseen
        action = self._steps[self._t].a if seen else self._guess
        self.draws.append(Draw(p, action, self._episode, self._t))
        return action

    def step(self, action):
        step = self._steps[self._t]
        if action != step.a:
            raise Failure(f"At step {self._t} of episode {self._episode} it took an action that it should not have.")
        self.draws[-1].taken = True
        self._t += 1
        return step.s_next, step.r, step.terminated, step.truncated, {}


def expect_same_table(got, expected, episodes, name, tolerance=0.0):
    """Points to the earliest moment at which the student's table is known to be wrong."""
    if getattr(got, "dtype", None) == np.float32:
        raise mismatch(f"Its {name} has the wrong type.", "float32", "float64", "float32-table")
    got = as_numbers(got, expected.shape, name)
    wrong = ~(np.abs(got - expected) <= tolerance + 1e-9 * np.abs(expected).max())
    if not wrong.any():
        return
    last_visits = {
        (step.s, step.a)[: expected.ndim]: (episode, t)
        for episode, steps in enumerate(episodes)
        for t, step in enumerate(steps)
    }
    entry = min(map(tuple, np.argwhere(wrong).tolist()), key=lambda entry: last_visits.get(entry, (np.inf, 0)))
    place = f"{name}{list(entry)}"
    if entry not in last_visits:
        raise mismatch(f"{place} was never visited, so it should still be 0.", got[entry], expected[entry])
    episode, t = last_visits[entry]
    shown = [f"    {_describe(episodes[episode][i], i)}" for i in range(max(t - 2, 0), t + 1)]
    text = f"{place} does not follow from the steps it took. It was last updated at step {t} of episode {episode}:"
    raise mismatch("\n".join([text, *shown]), got[entry], expected[entry])


def _describe(step, t):
    ending = ", terminated" if step.terminated else ", truncated" if step.truncated else ""
    return f"step {t}: s={step.s}, a={step.a}, r={step.r:.6g}, s_next={step.s_next}{ending}"
