"""Whether the actions in a replay were likely under the policy of each moment.

The probabilities change as the table does, so counts are compared by a martingale. For an event with chance p at
each draw and any tilt x, the product of exp(x * happened) / (1 - p + p * exp(x)) has mean 1 for correct code. So has
its average over a few tilts, which by Markov's inequality exceeds 1 / FALSE_ALARM with probability FALSE_ALARM at most.
"""

import numpy as np

from rlgrade.testing import mismatch
from rlgrade.testing.chance import CONVICTION

TILTS = np.array([-5, -2, -0.8, -0.3, -0.12, 0.12, 0.3, 0.8, 2, 5])
TOO_FEW = 12
"""Fewer draws than this can hardly convict, so they are not compared."""
SUSPICION = 4.0


def impossible_draw(draws):
    return next((draw for draw in draws if not draw.probabilities[draw.action] > 0), None)


def evidence(events, chances, groups):
    """The log of the martingale for each group of draws (rows) and each event (columns)."""
    normalisers = np.log1p(chances[:, :, None] * np.expm1(TILTS))
    growth = (events[:, :, None] * TILTS - normalisers).reshape(len(events), -1)
    logs = (groups @ growth).reshape(len(groups), -1, len(TILTS))
    return np.logaddexp.reduce(logs, axis=2) - np.log(len(TILTS))


def expect_likely(draws, policy=None):
    """Fails if the actions are far from their probabilities. Returns True if they are suspicious, short of that.

    `policy` has a row per draw, and decides which events are counted. Diagnosis needs it to be the real policy:
    seen through a mistaken one that is uniform, any behaviour would look alike.
    """
    if draw := impossible_draw(draws):
        text = f"After {draw.t} steps of episode {draw.episode} it chose an action that has probability 0 there."
        raise mismatch(text, draw.action, f"one of {np.flatnonzero(draw.probabilities > 0).tolist()}")
    if len(draws) < TOO_FEW:
        return False
    p, actions = np.array([draw.probabilities for draw in draws]), np.array([draw.action for draw in draws])
    policy = p if policy is None else policy
    sets, groups = _action_sets(policy, actions), _groups(policy, draws)
    members = np.stack(list(sets.values()), axis=1)
    events = members[np.arange(len(p)), :, actions]
    chances = np.minimum((members * p[:, None, :]).sum(axis=2), 1)
    scores = evidence(events, chances, np.array(list(groups.values()), dtype=float))
    group, event = np.unravel_index(scores.argmax(), scores.shape)
    if scores[group, event] > CONVICTION:
        name, chosen = list(groups.items())[group]
        text = f"Of {chosen.sum():,} choices{name}, the wrong share went to {list(sets)[event]}."
        raise mismatch(text, round(events[chosen, event].mean(), 3), round(chances[chosen, event].mean(), 3))
    return scores.max() > SUSPICION


def _action_sets(p, actions):
    """For each kind of event, the actions that count as it at each draw."""
    each, likeliest = np.arange(p.shape[1]), p == p.max(axis=1, keepdims=True)
    return {
        "a likeliest action": likeliest,
        "the first of the likeliest actions": each == likeliest.argmax(axis=1)[:, None],
        "the last of the likeliest actions": each == each[-1] - likeliest[:, ::-1].argmax(axis=1)[:, None],
        "the same action as the choice before": each == np.append(0, actions[:-1])[:, None],
        **{f"action {a}": np.broadcast_to(each == a, p.shape) for a in each},
    }


def _groups(p, draws):
    """Draws that may be wrong together. Membership never depends on the draw's own result."""
    lowest, tied = p.min(axis=1).round(9), (p == p.max(axis=1, keepdims=True)).sum(axis=1)
    return {
        "": np.ones(len(p), dtype=bool),
        " at the start of an episode": np.array([draw.t == 0 for draw in draws]),
        " made for the target at truncation": np.array([not draw.taken for draw in draws]),
        " between some tied actions": (tied > 1) & (tied < p.shape[1]),
        **{
            f" in which the rarest action had probability {value:.3g}": lowest == value for value in sorted(set(lowest))
        },
    }
