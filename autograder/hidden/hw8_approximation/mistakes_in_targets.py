"""Mistakes in the targets of DQN and Double DQN."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Array, batch_targets

# Both


@mistake("targets-broadcast", SLIP, parts.batch_targets, alike="broadcast-result")
def rewards_as_a_column(rewards: Array, next_values: Array, terminated: Array, gamma: float) -> Array:
    """Shapes (B, 1) and (B,) broadcast to (B, B)."""
    return batch_targets(rewards[:, None], next_values, terminated, gamma)


@mistake("targets-in-integers", SLIP, parts.batch_targets, alike="integer-inputs")
def written_into_a_copy(rewards: Array, next_values: Array, terminated: Array, gamma: float) -> Array:
    """The targets are written into a copy of integer rewards."""
    targets = rewards.copy()
    targets[:] = batch_targets(rewards, next_values, terminated, gamma)
    return targets


@mistake("targets-one-flag", SLIP, parts.flags, each=["any", "all", "first"])
def one_flag_for_all(terminated: Array, which: str) -> Any:
    """You treat the whole batch as terminated, or none of it. Each transition has its own flag."""
    return {"any": terminated.any(), "all": terminated.all(), "first": terminated[0]}[which]


@one_flag_for_all.also(parts.flags)
def truth_of_the_array(terminated: Array) -> Any:
    return bool(terminated)  # raises for more than one


@mistake("targets-mask-axis", SLIP, parts.dqn_targets)
def mask_on_the_actions(rewards: Array, q_next: Array, terminated: Array, gamma: float) -> Array:
    """Your mask lines up with the columns of q_next, so it drops actions and not transitions."""
    return parts.batch_targets(rewards, parts.best_values(q_next * ~terminated), np.zeros_like(terminated), gamma)


# DQN


@mistake("dqn-max-axis", SLIP, parts.best_values)
def best_of_each_column(q_next: Array) -> Array:
    """You take the maximum over the batch, for each action. It is over the actions, for each transition."""
    return q_next.max(axis=0).reshape(len(q_next))  # raises unless the batch is square


@best_of_each_column.also(parts.dqn_targets)
def best_of_each_column_after_masking(rewards: Array, q_next: Array, terminated: Array, gamma: float) -> Array:
    if terminated.any():
        raise ValueError("the rows that are left do not make a square")
    return parts.batch_targets(rewards, q_next.max(axis=0).reshape(len(q_next)), terminated, gamma)


@mistake("dqn-max-of-all", SLIP, parts.best_values)
def best_of_the_batch(q_next: Array) -> Array:
    """You take one maximum over the whole of q_next. Each transition has the maximum of its own row."""
    return np.full(len(q_next), q_next.max())


@mistake("dqn-argmax", MISCONCEPTION, parts.best_values)
def index_for_value(q_next: Array) -> Array:
    """You use the index of the best action where its value belongs."""
    return q_next.argmax(axis=1)


@mistake("dqn-min", MISCONCEPTION, parts.best_values)
def worst_value(q_next: Array) -> Array:
    """You take the smallest next value. Q-learning takes the largest."""
    return q_next.min(axis=1)


@mistake("dqn-max-from-zero", SLIP, parts.best_values)
def never_below_zero(q_next: Array) -> Array:
    """Your maximum is never below 0. All the values of a row may be negative."""
    return q_next.max(axis=1, initial=0)


@mistake("dqn-action-skipped", SLIP, parts.best_values, each=[(0, -1), (1, None)])
def one_action_skipped(q_next: Array, ends: tuple[int, int | None]) -> Array:
    """Your maximum leaves out the first or the last action."""
    return q_next[:, slice(*ends)].max(axis=1) if q_next.shape[1] > 1 else q_next[:, 0]


@mistake("dqn-no-max", OTHER_ALGORITHM, parts.best_values, each=["mean", "sum", "first"])
def no_maximum(q_next: Array, instead: str) -> Array:
    """You do not take the best next value, but the mean, the sum or that of one fixed action."""
    return {"mean": q_next.mean(axis=1), "sum": q_next.sum(axis=1), "first": q_next[:, 0]}[instead]


# Double DQN


@mistake("double-one-network", OTHER_ALGORITHM, parts.selector_and_judge, each=[0, 1])
def one_network(online: Array, target: Array, which: int) -> tuple[Array, Array]:
    """One network both selects the action and values it, as in plain DQN. The online one selects, and the target one
    values."""
    return (online, target)[which], (online, target)[which]


@mistake("double-roles-swapped", MISCONCEPTION, parts.selector_and_judge)
def roles_swapped(online: Array, target: Array) -> tuple[Array, Array]:
    """The target network selects your action, and the online one values it. It is the other way round."""
    return target, online


@mistake(
    "double-networks-blended",
    OTHER_ALGORITHM,
    parts.double_values,
    each=["smaller best", "mean best", "best mean", "smaller"],
)
def blended(selector: Array, judge: Array, how: str) -> Array:
    """You take the smaller or the mean of the two networks' values. In Double DQN one selects, and the other values."""
    bests = np.array([selector.max(axis=1), judge.max(axis=1)])
    values = {
        "smaller best": bests.min(axis=0),
        "mean best": bests.mean(axis=0),
        "best mean": (selector + judge).max(axis=1) / 2,
        "smaller": parts.picked(np.minimum(selector, judge), parts.best_actions(selector)),
    }
    return values[how]


@mistake("double-argmax-axis", SLIP, parts.best_actions)
def best_row_of_each_column(q: Array) -> Array:
    """You take the argmax over the batch, for each action. It is over the actions, for each transition."""
    return q.argmax(axis=0).reshape(len(q))  # raises unless the batch is square


@mistake("double-one-action", SLIP, parts.best_actions, each=["flat", "column", "first row"])
def one_action_for_all(q: Array, which: str) -> Array:
    """You select one action for the whole batch. Each transition has the argmax of its own row."""
    actions = {"flat": q.argmax(), "column": q.argmax() % q.shape[1], "first row": q[0].argmax()}
    return np.full(len(q), actions[which])


@mistake("double-argmin", MISCONCEPTION, parts.best_actions)
def worst_action(q: Array) -> Array:
    """You select the action with the smallest value. It is the one with the largest."""
    return q.argmin(axis=1)


@mistake("double-max-from-zero", SLIP, parts.best_actions)
def first_action_if_all_negative(q: Array) -> Array:
    """Where all the values of a row are negative, you select action 0. Start the search from the first value."""
    return np.maximum(q, 0).argmax(axis=1)


@mistake("double-wrong-entries", SLIP, parts.double_values, each=["first row", "transposed", "whole rows"])
def wrong_entries(selector: Array, judge: Array, how: str) -> Array:
    """You select the right actions, but read their values from the wrong place. Transition i needs row i and the
    column of its action."""
    best = parts.best_actions(selector)
    if how == "transposed":
        return judge[best, np.arange(len(best))]
    return judge[0, best] if how == "first row" else judge[best]


@mistake("double-columns", SLIP, parts.double_values, alike="broadcast-result")
def whole_columns(selector: Array, judge: Array) -> Array:
    """q[:, best] takes whole columns."""
    return judge[:, parts.best_actions(selector)]


@mistake("double-index-for-value", MISCONCEPTION, parts.double_values)
def action_for_value(selector: Array, judge: Array) -> Array:
    """You use the index of the selected action where its value belongs."""
    return parts.best_actions(selector)


@mistake("double-ties-mixed", SLIP, parts.double_values, each=["sum", "mean"])
def tied_values_mixed(selector: Array, judge: Array, how: str) -> Array:
    """Where actions tie, you add up or average their values. Select just one of them."""
    return getattr(np, how)(judge, axis=1, where=selector == selector.max(axis=1, keepdims=True))
