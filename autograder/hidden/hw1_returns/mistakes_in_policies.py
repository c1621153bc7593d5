"""Mistakes in deterministic_policy, sample_action and random_action."""

from typing import Any

import gymnasium as gym
import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts


def normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


@mistake("policy-width-from-actions", SLIP, parts.n_columns)
def as_wide_as_the_largest_action(actions: np.ndarray, n_actions: int) -> int:
    """You size the table from the actions that occur. It has n_actions columns, taken or not."""
    return actions.max() + 1


@mistake("policy-whole-columns", SLIP, parts.mark_actions)
def whole_columns(policy: np.ndarray, actions: np.ndarray) -> None:
    """Every row gets the actions of all states. Index with a row and a column together, and share no row."""
    policy[:, actions] = 1.0


@mistake("policy-zero-falsy", SLIP, parts.mark_actions)
def action_zero_unmarked(policy: np.ndarray, actions: np.ndarray) -> None:
    """States whose action is 0 get no action at all. Is 0 being read as false?"""
    policy[np.arange(len(actions)), actions] = actions > 0


@mistake("policy-action-for-probability", SLIP, parts.mark_actions)
def marked_with_the_action(policy: np.ndarray, actions: np.ndarray) -> None:
    """Your table holds the action's number where its probability, 1, belongs."""
    policy[np.arange(len(actions)), actions] = actions


@mistake("policy-actions-from-one", SLIP, parts.mark_actions)
def marked_one_to_the_left(policy: np.ndarray, actions: np.ndarray) -> None:
    """Each 1 stands one column too far left. Actions count from 0."""
    policy[np.arange(len(actions)), actions - 1] = 1.0


@mistake("policy-transposed", SLIP, parts.one_row_per_state)
def one_row_per_action(policy: np.ndarray) -> np.ndarray:
    """Your table has a row per action. It should have a row per state."""
    return policy.T


@mistake("policy-squeezed", SLIP, parts.one_row_per_state)
def squeezed(policy: np.ndarray) -> np.ndarray:
    """With a single state or action your table loses an axis, as squeeze would make it. It always has two."""
    return policy.squeeze()


@mistake("sample-wrong-row", SLIP, parts.row_of)
def first_row(policy: np.ndarray, state: int) -> np.ndarray:
    """You draw from the first state's row, whatever the state."""
    return policy[0]


@mistake("sample-argmax", OTHER_ALGORITHM, parts.action_chances)
def likeliest(row: np.ndarray) -> np.ndarray:
    """You return the likeliest action. Draw one, so that each has its probability."""
    return np.eye(len(row))[row.argmax()]


@mistake("sample-uniform", OTHER_ALGORITHM, parts.action_chances)
def uniform(row: np.ndarray) -> np.ndarray:
    """You draw uniformly, ignoring how large the probabilities are."""
    return normalised(np.ones(len(row)))


@uniform.also(parts.action_chances)
def uniform_over_the_possible(row: np.ndarray) -> np.ndarray:
    return normalised(row > 0)


@mistake("sample-softmax", MISCONCEPTION, parts.action_chances)
def softmax(row: np.ndarray) -> np.ndarray:
    """You put the row through a softmax, but it holds probabilities already."""
    return normalised(np.exp(row))


@mistake("sample-redraws", MISCONCEPTION, parts.action_chances)
def redrawn_for_each_action(row: np.ndarray) -> np.ndarray:
    """You draw a new random number for each action that you consider, which favours some. Draw one, and compare it
    with the running sum."""
    stops = row.cumsum().round(15).clip(0, 1)
    return stops * np.append(1, (1 - stops[:-1]).cumprod())


@mistake("sample-scaled-noise", MISCONCEPTION, parts.action_chances)
def largest_after_scaling_by_noise(row: np.ndarray) -> np.ndarray:
    """Likely actions come up too often, as when each probability is multiplied by noise and the largest wins."""
    possible = row[row > 0]
    scores = np.outer(possible, np.linspace(0.005, 0.995, 100))
    beats = np.minimum(scores[:, :, None] / possible, 1)
    chances = np.zeros(len(row))
    # The product takes in the chance of beating itself, which is divided out.
    chances[row > 0] = (beats.prod(axis=2) * possible[:, None] / scores).sum(axis=1)
    return normalised(chances)


@mistake("sample-rare-actions", SLIP, parts.action_chances)
def rare_actions_dropped(row: np.ndarray) -> np.ndarray:
    """Actions with a very small probability do not get their share. Do not round the probabilities or cut them off."""
    return normalised(np.where(row < 0.01, 0, row))


@rare_actions_dropped.also(parts.action_chances)
def whole_percents(row: np.ndarray) -> np.ndarray:
    return normalised(row.round(2))


@rare_actions_dropped.also(parts.action_chances)
def draw_with_a_hundred_levels(row: np.ndarray) -> np.ndarray:
    actions = np.searchsorted(row.cumsum(), np.arange(100) / 100, side="right")
    return normalised(np.bincount(actions, minlength=len(row)))


@mistake("space-start-ignored", SLIP, parts.first_action)
def from_zero(space: gym.spaces.Discrete) -> int:
    """Your Discrete actions count from 0. They should count from space.start."""
    return 0


@mistake("space-n-as-end", SLIP, parts.discrete_action)
def up_to_n(space: gym.spaces.Discrete, rng: np.random.Generator) -> int:
    """You take space.n for the end of the range. It is the number of actions, counted from space.start."""
    return int(rng.integers(space.start, space.n))


@mistake("space-last-missed", SLIP, parts.drawn_offset)
def last_missed(n: int, rng: np.random.Generator) -> int:
    """The last action of a Discrete space never comes up. The upper bound of rng.integers is already exclusive."""
    return int(rng.integers(n - 1))


@last_missed.also(parts.drawn_offset)
def last_missed_unless_alone(n: int, rng: np.random.Generator) -> int:
    return int(rng.integers(max(n - 1, 1)))


@mistake("space-one-too-many", SLIP, parts.drawn_offset)
def one_too_many(n: int, rng: np.random.Generator) -> int:
    """You can draw one action past the end of a Discrete space."""
    return int(rng.integers(n + 1))


@mistake("space-ends-halved", SLIP, parts.drawn_offset)
def rounded_float(n: int, rng: np.random.Generator) -> int:
    """The first and last actions come up half as often as the others. Draw an integer, not a float to round."""
    return (int(rng.integers(max(2 * n - 2, 1))) + 1) // 2


@mistake("space-dtype", SLIP, parts.box_dtype, each=[np.float64, np.float32], symptom="wrong-dtype")
def fixed_dtype(space: gym.spaces.Box, dtype: type) -> Any:
    """Your Box action is not always an array of the space's dtype. Convert it."""
    return dtype


@mistake("space-one-draw", MISCONCEPTION, parts.drawn_fractions, symptom="coordinates-dependent")
def one_draw_for_all(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Coordinates of your Box action move together. Each needs a random number of its own."""
    return np.full(shape, rng.random())


@one_draw_for_all.also(parts.drawn_fractions)
def one_row_for_all(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    return np.broadcast_to(rng.random(shape[-1:]), shape)


@mistake("space-not-uniform", MISCONCEPTION, parts.drawn_fractions, symptom="box-not-uniform")
def clipped_normal(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Your Box actions are not spread evenly over all the values from low to high."""
    return rng.normal(0.5, 0.25, shape).clip(0, 1)


@mistake("space-bounds-ignored", MISCONCEPTION, parts.box_bounds, symptom="outside-box")
def from_minus_one_to_one(space: gym.spaces.Box) -> tuple[np.ndarray, np.ndarray]:
    """Your Box action can leave the space. Each coordinate has its own low and high."""
    return -np.ones(space.shape), np.ones(space.shape)


@from_minus_one_to_one.also(parts.box_bounds)
def high_for_the_width(space: gym.spaces.Box) -> tuple[np.ndarray, np.ndarray]:
    return space.low, space.low + space.high
