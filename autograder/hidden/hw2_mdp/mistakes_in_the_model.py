"""Mistakes in reading P and R from an environment's table."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from . import parts
from .parts import Model, Outcome, Table


def endings(table: Table) -> list[tuple[int, float]]:
    """The next state and the reward of every outcome that ends the episode."""
    outcomes = [outcome for row in table.values() for listed in row.values() for outcome in listed]
    return [(s_next, reward) for _, s_next, reward, terminated in outcomes if terminated]


@mistake("dp-outcomes-merged", SLIP, parts.listed_outcomes)
def equal_outcomes_merged(table: Table, s: int, a: int) -> list[Outcome]:
    """Outcomes that are listed twice count only once. Each entry of the list adds its probability."""
    return list(dict.fromkeys(table[s][a]))


@mistake("dp-last-outcome", MISCONCEPTION, parts.expected_reward)
def last_share_of_reward(outcomes: list[Outcome]) -> float:
    """Only the last outcome of each action counts in your R. The expected reward is a sum over all of them."""
    probability, _, reward, terminated = outcomes[-1]
    return probability * parts.counted_reward(reward, terminated)


@last_share_of_reward.also(parts.expected_reward)
def last_reward(outcomes: list[Outcome]) -> float:
    _, _, reward, terminated = outcomes[-1]
    return parts.counted_reward(reward, terminated)


@last_share_of_reward.also(parts.listed_outcomes)
def last_outcome(table: Table, s: int, a: int) -> list[Outcome]:
    return table[s][a][-1:]


@mistake("dp-first-outcome", MISCONCEPTION, parts.listed_outcomes)
def first_outcome(table: Table, s: int, a: int) -> list[Outcome]:
    """You read only the first outcome of each action. Go through the whole list."""
    return table[s][a][:1]


@mistake("dp-duplicate-overwrite", SLIP, parts.gathered)
def probability_overwritten(so_far: float, probability: float) -> float:
    """When a next state is listed twice, the later probability overwrites the earlier. They add up."""
    return probability


@mistake("dp-reward-unweighted", MISCONCEPTION, parts.expected_reward)
def rewards_summed(outcomes: list[Outcome]) -> float:
    """Your rewards are not weighted by their probabilities."""
    return sum(parts.counted_reward(reward, terminated) for _, _, reward, terminated in outcomes)


@rewards_summed.also(parts.expected_reward)
def rewards_averaged(outcomes: list[Outcome]) -> float:
    return sum(parts.counted_reward(reward, terminated) for _, _, reward, terminated in outcomes) / len(outcomes)


@rewards_summed.also(parts.expected_reward)
def first_reward(outcomes: list[Outcome]) -> float:
    _, _, reward, terminated = outcomes[0]
    return parts.counted_reward(reward, terminated)


@mistake("dp-ignores-terminated", MISCONCEPTION, parts.chance_after)
def endings_kept(so_far: float, probability: float, terminated: bool) -> float:
    """Outcomes that end the episode still count in your P, so values would bootstrap past the end."""
    return parts.gathered(so_far, probability)


@mistake("dp-ending-erases", SLIP, parts.chance_after)
def ending_erases(so_far: float, probability: float, terminated: bool) -> float:
    """An outcome that ends the episode wipes out other outcomes with the same next state. Leave only that one outcome
    out of P."""
    return 0.0 if terminated else parts.gathered(so_far, probability)


@ending_erases.also(parts.finished_model)
def terminal_columns_cleared(table: Table, P: np.ndarray, R: np.ndarray) -> Model:
    for s_next, _ in endings(table):
        P[:, :, s_next] = 0.0
    return P, R


@mistake("dp-terminal-reward-lost", MISCONCEPTION, parts.counted_reward)
def last_reward_lost(reward: float, terminated: bool) -> float:
    """You drop the reward of outcomes that end the episode. They count in R, just not in P."""
    return 0.0 if terminated else reward


@mistake("dp-terminal-counted-twice", MISCONCEPTION, parts.counted_reward)
def last_reward_doubled(reward: float, terminated: bool) -> float:
    """The reward for ending the episode is paid twice. It counts once, for the action that earns it."""
    return 2 * reward if terminated else reward


@last_reward_doubled.also(parts.finished_model)
def paid_again_in_terminal_state(table: Table, P: np.ndarray, R: np.ndarray) -> Model:
    for s_next, reward in endings(table):
        R[s_next] = reward
    return P, R


@mistake("dp-terminal-rows-skipped", SLIP, parts.finished_model)
def terminal_rows_cleared(table: Table, P: np.ndarray, R: np.ndarray) -> Model:
    """You leave out outcomes that are listed for a state in which an episode can end. Use every row as listed."""
    for s_next, _ in endings(table):
        P[s_next], R[s_next] = 0.0, 0.0
    return P, R


@terminal_rows_cleared.also(parts.listed_outcomes)
def ending_self_loops_skipped(table: Table, s: int, a: int) -> list[Outcome]:
    return [(p, s_next, r, terminated) for p, s_next, r, terminated in table[s][a] if not (terminated and s_next == s)]


@mistake("dp-rows-normalised", MISCONCEPTION, parts.finished_model)
def rows_normalised(table: Table, P: np.ndarray, R: np.ndarray) -> Model:
    """You scale the rows of P to sum to 1. What is missing from a row is the chance that the episode ends."""
    totals = P.sum(axis=2, keepdims=True)
    return P / np.where(totals > 0, totals, 1.0), R


@rows_normalised.also(parts.expected_next_value)
def next_value_normalised(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    totals = P.sum(axis=2)
    return P @ V / np.where(totals > 0, totals, 1.0)


@mistake("dp-whole-rewards", SLIP, parts.new_rewards)
def integer_rewards(n_states: int, n_actions: int) -> np.ndarray:
    """Your R loses its fractions. Look for an integer array or conversion."""
    return np.zeros((n_states, n_actions), dtype=int)
