"""Mistakes in one n-step return. They show in `n_step_returns` and in the two n-step loops."""

import sys
from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Lookahead, bootstraps, n_step_return, n_step_returns

LOOPS = ["n_step_td_prediction", "train_n_step_sarsa"]

# How far it looks


@mistake("n-step-off-by-one", SLIP, parts.steps_ahead, each=[1, -1])
def n_off_by_one(n: int, shift: int) -> int:
    """You look one step more or fewer than n ahead. The return has n rewards, and then the bootstrap."""
    return n + shift


@n_off_by_one.also(parts.steps_ahead)
def one_fewer_but_at_least_one(n: int) -> int:
    return max(n - 1, 1)


@mistake("n-step-is-one-step", OTHER_ALGORITHM, parts.steps_ahead)
def one_step(n: int) -> int:
    """You look one step ahead whatever n is, which is the one-step method."""
    return 1


@mistake("n-step-is-monte-carlo", OTHER_ALGORITHM, parts.steps_ahead)
def to_the_end(n: int) -> int:
    """You use all the rewards to the end of the episode whatever n is, which is Monte Carlo."""
    return sys.maxsize


@mistake("n-step-is-monte-carlo", OTHER_ALGORITHM, parts.n_step_return, not_in=LOOPS)
def whole_return(look: Lookahead) -> float:
    """You add up all the rewards to the end of the episode and never bootstrap, which is Monte Carlo."""
    return parts.reward_sum(look, len(look.rewards))


@mistake("n-step-stops-early", SLIP, parts.time_reached)
def stops_before_the_end(look: Lookahead) -> int:
    """Your returns stop one step before the end of the episode, so the last reward is in none of them."""
    return min(look.t + look.n, len(look.rewards) - look.has_ended)


# The rewards


@mistake("n-step-reward-range", SLIP, parts.rewards_used)
def last_reward_left_out(look: Lookahead, reached: int) -> Any:
    """Your sum covers the wrong rewards, by one place at its start or end. It runs from rewards[t] to the one that
    leads into the state that you bootstrap from."""
    return look.rewards[look.t : reached - 1]


@last_reward_left_out.also(parts.rewards_used)
def n_minus_one_rewards(look: Lookahead, reached: int) -> Any:
    return look.rewards[look.t : look.t + look.n - 1]


@last_reward_left_out.also(parts.rewards_used)
def episodes_last_reward_left_out(look: Lookahead, reached: int) -> Any:
    return look.rewards[look.t : min(reached, len(look.rewards) - look.has_ended)]


@last_reward_left_out.also(parts.rewards_used)
def one_place_late(look: Lookahead, reached: int) -> Any:
    return look.rewards[look.t + 1 : reached + 1]


@last_reward_left_out.also(parts.rewards_used)
def one_place_early(look: Lookahead, reached: int) -> Any:
    return look.rewards[look.t - 1 : reached - 1] if look.t else [0.0, *look.rewards[: reached - 1]]


@mistake("n-step-reward-range", SLIP, parts.rewards_used, not_in=LOOPS)
def one_reward_too_many(look: Lookahead, reached: int) -> Any:
    """Your sum has one reward too many: the one that follows the state that you bootstrap from."""
    return look.rewards[look.t : reached + 1]


@mistake("n-step-first-rewards", SLIP, parts.rewards_used)
def rewards_from_the_start(look: Lookahead, reached: int) -> Any:
    """Every return takes its rewards from the start of the episode. They start at rewards[t]."""
    return look.rewards[: reached - look.t]


@mistake("n-step-one-reward", MISCONCEPTION, parts.rewards_used, each=["first", "last"])
def one_reward(look: Lookahead, reached: int, which: str) -> Any:
    """Only one of the n rewards is in your return. All of them are, each with its discount."""
    return [look.rewards[look.t if which == "first" else reached - 1]]


@mistake("n-step-rewards-undiscounted", MISCONCEPTION, parts.reward_discounts)
def rewards_undiscounted(look: Lookahead, count: int) -> list[float]:
    """You add the n rewards without discounting them. The k-th, counted from 0, is multiplied by gamma^k."""
    return [1.0] * count


@mistake("ret-gamma-on-reward", MISCONCEPTION, parts.reward_discounts)
def same_discount_for_all(look: Lookahead, count: int) -> list[float]:
    """Every reward is multiplied by gamma just once, however far away it is."""
    return [look.gamma] * count


@mistake("ret-first-discounted", SLIP, parts.reward_discounts, each=[1, -1])
def powers_shifted(look: Lookahead, count: int, shift: int) -> list[float]:
    """The powers of gamma on your rewards are one off. The first reward is not discounted."""
    return [look.gamma ** (k + shift) for k in range(count)]


@powers_shifted.also(parts.n_step_return)
def whole_return_discounted(look: Lookahead) -> float:
    return look.gamma * n_step_return(look)


@mistake("ret-discount-from-start", MISCONCEPTION, parts.reward_discounts)
def discounted_from_the_start(look: Lookahead, count: int) -> list[float]:
    """You discount from the start of the episode. In G_t, the powers of gamma count from step t."""
    return [look.gamma ** (look.t + k) for k in range(count)]


@discounted_from_the_start.also(parts.n_step_return)
def bootstrap_discounted_from_the_start_too(look: Lookahead) -> float:
    return look.gamma**look.t * n_step_return(look)


@mistake("n-step-discounts-reversed", SLIP, parts.reward_discounts)
def discounts_reversed(look: Lookahead, count: int) -> list[float]:
    """Your rewards meet their discounts in reverse order: the earliest is discounted most."""
    return [look.gamma**k for k in reversed(range(count))]


# Whether it bootstraps


@mistake("q-no-terminal-mask", SLIP, parts.bootstraps_after_termination)
def terminal_state_read(look: Lookahead) -> bool:
    """You bootstrap from the last state of an episode that terminated. It is worth 0, whatever its estimate."""
    return True


@terminal_state_read.also(parts.bootstraps_after_termination)
def terminal_state_read_at_exactly_n(look: Lookahead) -> bool:
    return look.t + look.n == len(look.rewards)


@mistake("q-mask-truncation", MISCONCEPTION, parts.bootstraps_after_truncation, not_in=LOOPS)
def truncation_as_termination(look: Lookahead) -> bool:
    """You take the end of the episode to be worth 0 even when it did not terminate. It is then worth values[T]."""
    return False


@mistake("n-step-truncated-tail", SLIP, parts.bootstraps_after_truncation)
def only_full_returns_bootstrap(look: Lookahead) -> bool:
    """After a truncation, your returns with fewer than n rewards do not bootstrap. They do, from the last state."""
    return look.t + look.n == len(look.rewards)


@mistake("n-step-truncated-tail", SLIP, parts.bootstraps_after_truncation, not_in=LOOPS)
def only_short_returns_bootstrap(look: Lookahead) -> bool:
    """After a truncation, the return whose n rewards just reach the last state does not bootstrap from it."""
    return look.t + look.n > len(look.rewards)


@mistake("n-step-no-bootstrap", OTHER_ALGORITHM, parts.bootstraps)
def no_bootstrap(look: Lookahead, reached: int) -> bool:
    """Your return is the rewards alone. The discounted estimate of the state reached stands for all that follows."""
    return False


@mistake("n-step-terminated-everywhere", MISCONCEPTION, parts.bootstraps, not_in=LOOPS)
def terminated_everywhere(look: Lookahead, reached: int) -> bool:
    """When the episode terminated, none of your returns bootstraps. That holds only for those that reach its end."""
    return not look.terminated


@mistake("n-step-masks-early", SLIP, parts.bootstraps, each=["terminated", "any"], not_in=LOOPS)
def masks_early(look: Lookahead, reached: int, ending: str) -> bool:
    """You do not bootstrap from the last state but one. With T rewards, the end is state number T."""
    return bootstraps(look, reached) and not (reached == len(look.rewards) - 1 and (look.terminated or ending == "any"))


@mistake("q-mask-flipped", MISCONCEPTION, parts.bootstraps)
def mask_flipped(look: Lookahead, reached: int) -> bool:
    """You bootstrap from the last state only if the episode terminated. It is the other way round."""
    return bootstraps(look._replace(terminated=not look.terminated), reached)


# The bootstrap


@mistake("n-step-tail-discount", SLIP, parts.bootstrap_discount)
def always_gamma_to_the_n(look: Lookahead, reached: int) -> float:
    """You discount the bootstrap by gamma^n even where fewer than n rewards remain. The power is their number."""
    return look.gamma**look.n


@mistake("n-step-bootstrap-power", SLIP, parts.bootstrap_discount, each=[1, -1])
def power_off_by_one(look: Lookahead, reached: int, shift: int) -> float:
    """The power of gamma on your bootstrap is one off. It is the number of rewards before it."""
    return look.gamma ** (reached - look.t + shift)


@mistake("n-step-bootstrap-discount", MISCONCEPTION, parts.bootstrap_discount, each=[0, 1])
def fixed_power(look: Lookahead, reached: int, power: int) -> float:
    """You discount the bootstrap once or not at all. It is discounted once for each reward before it."""
    return look.gamma**power


@mistake("n-step-bootstrap-clock", SLIP, parts.bootstrap_discount)
def power_from_the_start(look: Lookahead, reached: int) -> float:
    """The power of gamma on your bootstrap counts from the start of the episode. It counts from step t."""
    return look.gamma**reached


@mistake("n-step-bootstrap-index", SLIP, parts.bootstrap_value)
def one_state_early(look: Lookahead, reached: int) -> float:
    """You bootstrap from the wrong step of the episode. After the rewards t to t + n - 1 comes step t + n, or the last
    one if that is sooner."""
    return look.worth(reached - 1)


@one_state_early.also(parts.bootstrap_value)
def last_state_never_read(look: Lookahead, reached: int) -> float:
    return look.worth(min(reached, len(look.rewards) - look.has_ended))


@one_state_early.also(parts.bootstrap_value, each=[0, 1])
def state_at_the_start(look: Lookahead, reached: int, steps: int) -> float:
    return look.worth(look.t + steps)


@mistake("n-step-bootstrap-index", SLIP, parts.bootstrap_value, each=[1, sys.maxsize], not_in=LOOPS)
def later_state(look: Lookahead, reached: int, steps: int) -> float:
    """You bootstrap from a later state than the one that your rewards lead to."""
    return look.worth(min(reached + steps, len(look.rewards)))


# The array of returns, for lambda-returns too


@mistake("ret-integer-array", SLIP, parts.stored_returns, each=["rewards", "values"])
def stored_like_an_argument(returns: list[float], rewards: np.ndarray, values: np.ndarray, like: str) -> np.ndarray:
    """With integer inputs, your returns lose their fractions. An array made like an argument takes on its dtype."""
    return np.array(returns).astype(rewards.dtype if like == "rewards" else values.dtype)


@mistake("ret-extra-entry", SLIP, parts.stored_returns)
def one_for_each_state(returns: list[float], rewards: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Your result has an entry for the last state too. There is one for each reward."""
    return np.array([*returns, 0.0])


@mistake("ret-end-missed", SLIP, parts.stored_returns, each=[0, -1])
def one_end_missed(returns: list[float], rewards: np.ndarray, values: np.ndarray, position: int) -> np.ndarray:
    """Your first or last return is never filled in. Check where your loop starts and stops."""
    stored = np.array(returns, dtype=float)
    if returns:
        stored[position] = 0
    return stored


@mistake("no-steps", SLIP, parts.stored_returns, symptom="no-steps")
def needs_a_step(returns: list[float], rewards: np.ndarray, values: np.ndarray) -> np.ndarray:
    """You fail on an episode with no steps. Its result is empty."""
    return np.array([*returns[:-1], returns[-1]])


@mistake("n-step-tail-dropped", MISCONCEPTION, parts.n_step_returns, each=["left out", "zero"])
def full_ones_only(
    rewards: np.ndarray, values: np.ndarray, terminated: bool, n: int, gamma: float, others: str
) -> np.ndarray:
    """Steps that have fewer than n rewards left get no return. They use as many as remain."""
    returns, has_n = n_step_returns(rewards, values, terminated, n, gamma), np.arange(len(rewards)) + n <= len(rewards)
    return returns[has_n] if others == "left out" else returns * has_n
