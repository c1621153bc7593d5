"""Mistakes in the loop of policy iteration."""

from collections.abc import Iterable

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import chain_values, policy_iteration, states_to_change


@mistake("dp-one-improvement", OTHER_ALGORITHM, parts.round_numbers)
def one_round() -> Iterable[int]:
    """You improve the policy only once. Either there is no loop, or it ends at once, as when the old and new policy
    are one array. Repeat until no state's action improves."""
    return range(1)


@one_round.also(parts.policy_iteration, each=["first action", "best reward", "uniform"])
def no_loop(P: np.ndarray, R: np.ndarray, gamma: float, start: str) -> np.ndarray:
    certain = np.eye(R.shape[1])
    policy = {
        "first action": certain[np.zeros(len(R), dtype=int)],
        "best reward": certain[R.argmax(axis=1)],
        "uniform": np.full(R.shape, 1 / R.shape[1]),
    }[start]
    V = parts.chain_values(np.einsum("sa,sat->st", policy, P), (policy * R).sum(axis=1), gamma)
    return parts.policy_from_q(parts.action_scores(P, R, V, gamma))


@mistake("dp-round-cap", SLIP, parts.round_numbers, each=[2, 3, 5, 10, 20, 30, 50])
def few_rounds(cap: int) -> Iterable[int]:
    """You stop improving the policy after a fixed number of rounds. Repeat until no state's action improves."""
    return range(cap)


@mistake("dp-stable-too-soon", SLIP, parts.is_stable)
def last_state_decides(changed: np.ndarray) -> bool:
    """You stop although some state's action has just changed. The policy is stable only when none has."""
    return not changed[-1]


@last_state_decides.also(parts.is_stable)
def state_zero_overlooked(changed: np.ndarray) -> bool:
    return not np.flatnonzero(changed).any()


@mistake("dp-stable-if-any", SLIP, parts.is_stable)
def any_state_decides(changed: np.ndarray) -> bool:
    """You stop as soon as any one state keeps its action. The policy is stable only when all do."""
    return not changed.all()


@mistake("dp-last-state-skipped", SLIP, parts.states_to_change)
def last_state_skipped(Q: np.ndarray, actions: np.ndarray, best: np.ndarray) -> np.ndarray:
    """The last state's action is never improved. Check the loop's range."""
    changed = states_to_change(Q, actions, best)
    changed[-1] = False
    return changed


@mistake("dp-tie-cycle", SLIP, parts.states_to_change, symptom="cycles-on-ties")
def no_margin(Q: np.ndarray, actions: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Your policy iteration does not end when actions are equally good. Rounding can make each look better in turn,
    so change an action only for one that is clearly better."""
    return best != actions


@mistake("dp-wide-margin", SLIP, parts.margin, each=[1e-2, 1e-3, 1e-5])
def wide_margin(values: np.ndarray, width: float) -> np.ndarray:
    """You pass over small but real improvements. Treat values as tied only if rounding errors could explain the
    difference."""
    return np.full(len(values), width)


@wide_margin.also(parts.margin)
def wide_relative_margin(values: np.ndarray) -> np.ndarray:
    return 1e-3 * (1 + np.abs(values))


@mistake("dp-rough-evaluation", SLIP, parts.chain_values, each=[20, 50, 100, 200])
def few_sweeps(transitions: np.ndarray, rewards: np.ndarray, gamma: float, sweeps: int) -> np.ndarray:
    """Distant rewards count for too little, as when each policy is evaluated with too few sweeps."""
    V = np.zeros(len(rewards))
    for _ in range(sweeps):
        V = rewards + gamma * (transitions @ V)
    return V


@mistake("dp-evaluation-gamma", MISCONCEPTION, parts.chain_values, each=[0.9, 0.99])
def own_gamma(transitions: np.ndarray, rewards: np.ndarray, gamma: float, own: float) -> np.ndarray:
    """You evaluate each policy with a discount of your own, not with gamma."""
    return chain_values(transitions, rewards, own)


@mistake("dp-policy-table", SLIP, parts.policy_iteration)
def table_of_probabilities(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    """You return a table of probabilities, where one action per state is asked for."""
    return np.eye(R.shape[1])[policy_iteration(P, R, gamma)]


@mistake("dp-evaluated-by-one-backup", OTHER_ALGORITHM, parts.chain_values)
def rewards_for_values(transitions: np.ndarray, rewards: np.ndarray, gamma: float) -> np.ndarray:
    """You value each policy by its next reward alone, as one backup from zero does. Evaluate it until it settles."""
    return rewards
