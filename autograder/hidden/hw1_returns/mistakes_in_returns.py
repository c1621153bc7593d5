"""Mistakes in discounted_return and returns_to_go."""

from collections.abc import Iterable

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import discounted_return, filled, returns_to_go


@mistake("ret-gamma-unused", MISCONCEPTION, parts.discount)
def undiscounted(gamma: float) -> float:
    """You add up the rewards without discounting them."""
    return 1.0


@mistake("ret-zero-gamma-falsy", SLIP, parts.discount, each=[1.0, 0.99, 0.9])
def default_for_zero(gamma: float, default: float) -> float:
    """With gamma = 0 you use another gamma. Is 0 being read as 'not given'?"""
    return gamma or default


@mistake("ret-zero-gamma-lost", SLIP, parts.weights)
def nothing_at_zero(gamma: float, delays: np.ndarray) -> np.ndarray:
    """With gamma = 0 you lose the immediate reward. It still counts in full, as 0 to the power 0 is 1."""
    return gamma**delays if gamma else np.zeros(len(delays))


@nothing_at_zero.also(parts.weights)
def through_a_logarithm(gamma: float, delays: np.ndarray) -> np.ndarray:
    return np.exp(delays * np.log(gamma))


@mistake("ret-first-discounted", SLIP, parts.delays)
def delays_from_one(n_rewards: int) -> np.ndarray:
    """You discount the immediate reward too. It counts in full: the first power of gamma is 0."""
    return np.arange(1, n_rewards + 1)


@delays_from_one.also(parts.backed_up)
def reward_inside_the_bracket(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    return gamma * (rewards[t] + G)


@mistake("ret-forward", MISCONCEPTION, parts.weighted)
def last_reward_first(rewards: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """You discount the past, not the future. A return is built from the last reward backwards."""
    return weights * rewards[::-1]


@last_reward_first.also(parts.steps_to_fill)
def forwards(n_rewards: int) -> Iterable[int]:
    return range(n_rewards)


@mistake("ret-discount-not-compounded", MISCONCEPTION, parts.delays)
def one_delay_for_all(n_rewards: int) -> np.ndarray:
    """Your discount does not grow with the delay. The reward k steps ahead counts gamma^k."""
    return np.minimum(np.arange(n_rewards), 1)


@one_delay_for_all.also(parts.delays)
def one_delay_for_the_first_too(n_rewards: int) -> np.ndarray:
    return np.ones(n_rewards)


@one_delay_for_all.also(parts.backed_up)
def later_rewards_discounted_once(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    return rewards[t] + gamma * rewards[t + 1 :].sum()


@one_delay_for_all.also(parts.backed_up)
def each_reward_discounted_once(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    return gamma * rewards[t] + G


@mistake("ret-times-for-power", MISCONCEPTION, parts.weights)
def times_for_power(gamma: float, delays: np.ndarray) -> np.ndarray:
    """You multiply gamma by the step where it should be raised to that power."""
    return gamma * delays


@mistake("ret-last-reward-dropped", SLIP, parts.total)
def last_term_dropped(terms: np.ndarray) -> float:
    """The last reward is left out. Check the end of your range."""
    return float(terms[:-1].sum())


@last_term_dropped.also(parts.steps_to_fill)
def last_step_unfilled(n_rewards: int) -> Iterable[int]:
    return reversed(range(n_rewards - 1))


@mistake("ret-first-step-dropped", SLIP, parts.total)
def first_term_dropped(terms: np.ndarray) -> float:
    """The first step is left out. Steps count from 0, and a range that counts down stops before its end value."""
    return float(terms[1:].sum())


@first_term_dropped.also(parts.steps_to_fill)
def first_step_unfilled(n_rewards: int) -> Iterable[int]:
    return reversed(range(1, n_rewards))


@mistake("ret-one-term-only", MISCONCEPTION, parts.total)
def last_term_only(terms: np.ndarray) -> float:
    """Only one reward counts. Look for = where += belongs, or a return inside the loop."""
    return float(terms[-1:].sum())


@last_term_only.also(parts.total)
def first_term_only(terms: np.ndarray) -> float:
    return float(terms[:1].sum())


@mistake("ret-no-suffix-sum", OTHER_ALGORITHM, parts.backed_up)
def only_scaled(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    """You scale each reward by gamma^t but never add up the later ones. G_t is a sum over all that follows."""
    return gamma**t * rewards[t]


@mistake("ret-one-step-only", MISCONCEPTION, parts.backed_up)
def next_reward_for_next_return(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    """Each return looks only one step ahead. It builds on the next return, not on the next reward."""
    return rewards[t] + gamma * rewards[t + 1 : t + 2].sum()


@mistake("ret-discount-from-start", MISCONCEPTION, parts.backed_up)
def discounted_from_the_start(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    """You discount from the start of the episode. In G_t, the powers of gamma count from step t."""
    return G + gamma**t * rewards[t]


@mistake("ret-plus-equals", MISCONCEPTION, parts.backed_up)
def added_to_the_return(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    """Your recursion adds to the running return where it should replace it, so later rewards count again and again."""
    return G + rewards[t] + gamma * G


@added_to_the_return.also(parts.discounted_return)
def added_to_the_total(rewards: np.ndarray, gamma: float) -> float:
    G = 0.0
    for reward in rewards[::-1]:
        G += reward + gamma * G
    return G


@mistake("ret-int-dtype", SLIP, parts.new_returns)
def dtype_of_the_rewards(rewards: np.ndarray) -> np.ndarray:
    """With integer rewards your returns lose their fractions: an array of yours has inherited the integer type."""
    return np.zeros_like(rewards)


@dtype_of_the_rewards.also(parts.backed_up)
def cut_at_every_step(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    return rewards.dtype.type(rewards[t] + gamma * G)


@dtype_of_the_rewards.also(parts.weighted)
def whole_weights(rewards: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights.astype(rewards.dtype) * rewards


@mistake("ret-reverse-in-loop", SLIP, parts.in_time_order)
def reversed_on_every_pass(returns: np.ndarray) -> np.ndarray:
    """Your returns are in a jumbled order, as if you reversed the list on every pass. Do it once, after the loop."""
    jumbled: list[float] = []
    for G in returns[::-1]:
        jumbled.append(G)
        jumbled.reverse()
    return np.array(jumbled)


@mistake("ret-not-reversed", SLIP, parts.in_time_order)
def last_return_first(returns: np.ndarray) -> np.ndarray:
    """Your returns are in reverse order: entry 0 should be G_0."""
    return returns[::-1]


@mistake("ret-shifted", SLIP, parts.in_time_order)
def stored_early(returns: np.ndarray) -> np.ndarray:
    """Your returns are stored one step off. G_t starts with rewards[t]."""
    return np.append(returns, 0.0)[1:]


@stored_early.also(parts.in_time_order)
def stored_late(returns: np.ndarray) -> np.ndarray:
    return np.append(0.0, returns)[:-1]


@mistake("ret-final-zero-kept", SLIP, parts.in_time_order)
def final_zero_kept(returns: np.ndarray) -> np.ndarray:
    """Your result has one entry too many: the 0 that follows the last step. Return one entry per reward."""
    return np.append(returns, 0.0)


@mistake("ret-divides-by-discount", SLIP, parts.filled)
def divided_by_the_discount(returns: np.ndarray, rewards: np.ndarray, gamma: float) -> np.ndarray:
    """You divide by gamma^t, which is 0 when gamma is 0 and underflows in long episodes. Use the backward recursion."""
    weights = gamma ** np.arange(len(rewards))
    return np.cumsum((weights * rewards)[::-1])[::-1] / weights


@divided_by_the_discount.also(parts.filled)
def divided_unless_gamma_is_zero(returns: np.ndarray, rewards: np.ndarray, gamma: float) -> np.ndarray:
    if gamma == 0:
        return filled(returns, rewards, gamma)
    weights = gamma ** np.arange(len(rewards))
    return np.cumsum((weights * rewards)[::-1])[::-1] / weights


@mistake("ret-horizon-cut", SLIP, parts.total, each=[50, 100, 200, 256, 500, 512, 1000, 1024])
def first_terms_only(terms: np.ndarray, cap: int) -> float:
    """You stop adding up after a while. Every reward counts, however distant."""
    return float(terms[:cap].sum())


@first_terms_only.also(parts.weighted, each=[1e-3, 1e-4, 1e-6, 1e-8])
def small_weights_dropped(rewards: np.ndarray, weights: np.ndarray, least: float) -> np.ndarray:
    return np.where(weights >= least, weights * rewards, 0.0)


@first_terms_only.also(parts.backed_up, each=[100, 500, 1000])
def window_of_rewards(rewards: np.ndarray, t: int, gamma: float, G: float, width: int) -> float:
    leaving_the_window = rewards[t + width] if t + width < len(rewards) else 0.0
    return rewards[t] + gamma * G - gamma**width * leaving_the_window


@mistake("ret-empty-crash", SLIP, parts.returns_to_go)
def starts_from_the_last_reward(rewards: np.ndarray, gamma: float) -> np.ndarray:
    """With no rewards you read an entry that is not there. An empty episode is allowed."""
    _ = rewards[-1]
    return returns_to_go(rewards, gamma)


@starts_from_the_last_reward.also(parts.discounted_return, each=[0, -1])
def starts_from_one_reward(rewards: np.ndarray, gamma: float, index: int) -> float:
    _ = rewards[index]
    return discounted_return(rewards, gamma)


@mistake("ret-mutates-input", SLIP, parts.new_returns, symptom="input-changed")
def written_over_the_rewards(rewards: np.ndarray) -> np.ndarray:
    """You change the caller's rewards. Work on a copy, or write the returns into a new array."""
    return np.asarray(rewards, dtype=float)


@written_over_the_rewards.also(parts.weighted)
def reversed_in_place(rewards: np.ndarray, weights: np.ndarray) -> np.ndarray:
    rewards[:] = rewards[::-1]
    return weights * rewards[::-1]
