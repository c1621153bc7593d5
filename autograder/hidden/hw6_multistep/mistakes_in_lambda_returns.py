"""Mistakes in `lambda_returns`. Those in the array of results are with the n-step returns."""

from collections.abc import Iterable

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Blend, lambda_returns, lambda_target

# The end of the episode


@mistake("q-no-terminal-mask", SLIP, parts.worth_of_the_end)
def terminal_state_read(values: np.ndarray, terminated: bool) -> float:
    """You bootstrap from the last state of an episode that terminated. It is worth 0, whatever its estimate."""
    return values[-1]


@mistake("q-mask-truncation", MISCONCEPTION, parts.worth_of_the_end)
def truncation_as_termination(values: np.ndarray, terminated: bool) -> float:
    """You take the end of the episode to be worth 0 even when it did not terminate. It is then worth values[T]."""
    return 0.0


@mistake("q-mask-flipped", MISCONCEPTION, parts.worth_of_the_end)
def mask_flipped(values: np.ndarray, terminated: bool) -> float:
    """You bootstrap from the last state only if the episode terminated. It is the other way round."""
    return values[-1] if terminated else 0.0


@mistake("lambda-end-index", SLIP, parts.worth_of_the_end)
def state_before_the_end(values: np.ndarray, terminated: bool) -> float:
    """You take the worth of the end from values[T - 1]. With T rewards, the last state is number T."""
    return 0.0 if terminated else values[len(values) - 2]


@mistake("lambda-last-bracket", SLIP, parts.start_of_the_recursion)
def terminal_estimate_leaks(values: np.ndarray, worth: float) -> tuple[float, float]:
    """At the last step, only one of the two terms in your bracket is the worth of the end. The whole bracket is: 0 if
    the episode terminated, and values[T] if not."""
    return values[-1], worth


@terminal_estimate_leaks.also(parts.start_of_the_recursion)
def terminal_return_leaks(values: np.ndarray, worth: float) -> tuple[float, float]:
    return worth, values[-1]


@terminal_estimate_leaks.also(parts.start_of_the_recursion, each=[True, False])
def starts_from_zero(values: np.ndarray, worth: float, masks_the_estimate: bool) -> tuple[float, float]:
    return worth if masks_the_estimate else values[-1], 0.0


# The bracket


@mistake("lambda-current-value", SLIP, parts.next_estimates, each=["never", "unless terminated", "always"])
def current_values(values: np.ndarray, last_estimate: float, terminated: bool, at_the_end: str) -> list[float]:
    """Your bracket uses values[t], the state just left. It takes values[t + 1]."""
    if at_the_end == "always" or (at_the_end == "unless terminated" and not terminated):
        return list(values[:-1])
    return [*values[:-2], last_estimate]


@mistake("lambda-terminated-everywhere", MISCONCEPTION, parts.next_estimates)
def terminated_everywhere(values: np.ndarray, last_estimate: float, terminated: bool) -> list[float]:
    """When the episode terminated, you drop the estimates of all its states. Only its end is worth 0."""
    return [*values[1:-1] * (not terminated), last_estimate]


@mistake("lambda-weights-swapped", MISCONCEPTION, parts.bracket_weights)
def weights_swapped(blend: Blend) -> tuple[float, float]:
    """lam and 1 - lam have changed places. lam is the weight of the later return, so lam = 1 is Monte Carlo."""
    return blend.lam, 1 - blend.lam


@mistake("lambda-weight-missing", MISCONCEPTION, parts.bracket_weights, each=[True, False])
def estimate_unweighted(blend: Blend, at_the_end_too: bool) -> tuple[float, float]:
    """The two weights in your bracket do not add up to 1. The estimate has 1 - lam, and the later return lam."""
    return (1, blend.lam) if at_the_end_too or not blend.is_last else (1, 0)


@estimate_unweighted.also(parts.bracket_weights, each=[True, False])
def later_return_unweighted(blend: Blend, at_the_end_too: bool) -> tuple[float, float]:
    return (1 - blend.lam, 1) if at_the_end_too or not blend.is_last else (1, 0)


@mistake("lambda-no-estimates", OTHER_ALGORITHM, parts.bracket_weights, each=[True, False])
def estimates_left_out(blend: Blend, at_the_end_too: bool) -> tuple[float, float]:
    """The estimates along the way play no part, so you have a Monte Carlo return discounted by gamma * lam."""
    return (0, blend.lam) if at_the_end_too or not blend.is_last else (1, 0)


@mistake("lambda-is-one-step", OTHER_ALGORITHM, parts.bracket_weights)
def one_step(blend: Blend) -> tuple[float, float]:
    """You return the TD(0) targets whatever lam is. The later return belongs in the bracket too."""
    return 1, 0


@mistake("lambda-is-monte-carlo", OTHER_ALGORITHM, parts.bracket_weights)
def monte_carlo(blend: Blend) -> tuple[float, float]:
    """You return the Monte Carlo returns whatever lam is. The next state's estimate belongs in the bracket too."""
    return 0, 1


@monte_carlo.also(parts.lambda_returns)
def never_bootstraps(rewards: np.ndarray, values: np.ndarray, terminated: bool, gamma: float, lam: float) -> np.ndarray:
    return lambda_returns(rewards, values, True, gamma, 1.0)


@mistake("lambda-gamma-on-one-term", SLIP, parts.lambda_target, each=[True, False])
def later_return_undiscounted(blend: Blend, at_the_end_too: bool) -> float:
    """Gamma multiplies only one of the two terms. It discounts the whole bracket."""
    if blend.is_last and not at_the_end_too:
        return lambda_target(blend)
    return blend.r + blend.gamma * (1 - blend.lam) * blend.estimate + blend.lam * blend.later_return


@later_return_undiscounted.also(parts.lambda_target, each=[True, False])
def estimate_undiscounted(blend: Blend, at_the_end_too: bool) -> float:
    if blend.is_last and not at_the_end_too:
        return lambda_target(blend)
    return blend.r + (1 - blend.lam) * blend.estimate + blend.gamma * blend.lam * blend.later_return


@mistake("ret-first-discounted", SLIP, parts.lambda_target)
def reward_discounted(blend: Blend) -> float:
    """Your return discounts the immediate reward too."""
    return lambda_target(blend._replace(r=blend.gamma * blend.r))


@mistake("lambda-last-undiscounted", SLIP, parts.lambda_target)
def end_undiscounted(blend: Blend) -> float:
    """At the last step you add the worth of the end without discounting it. Gamma multiplies that bracket too."""
    return lambda_target(blend._replace(gamma=1.0) if blend.is_last else blend)


@mistake("q-terminal-reward-lost", MISCONCEPTION, parts.lambda_target)
def last_reward_lost(blend: Blend) -> float:
    """Your last return is the worth of the end alone. It starts with the last reward, like any other."""
    return blend.later_return if blend.is_last else lambda_target(blend)


@mistake("ret-end-missed", SLIP, parts.lambda_target)
def last_step_missed(blend: Blend) -> float:
    """Your last return is never filled in, and the earlier ones build on its 0. Check where your loop starts."""
    return 0.0 if blend.is_last else lambda_target(blend)


@mistake("trace-no-gamma", MISCONCEPTION, parts.lambda_target)
def errors_decay_by_lambda(blend: Blend) -> float:
    """The later TD errors in your return are weighted by lam alone. Each step further weights them by gamma * lam."""
    return blend.r + blend.gamma * blend.estimate + blend.lam * (blend.later_return - blend.estimate)


# The recursion


@mistake("lambda-forwards", MISCONCEPTION, parts.recursion_order)
def forwards(n_steps: int) -> Iterable[int]:
    """Your bracket does not hold G_{t+1}, but an earlier return or nothing. The recursion runs from the last step."""
    return range(n_steps)


@forwards.also(parts.later_return_at, each=[True, False])
def later_return_not_yet_known(returns: list[float], t: int, latest: float, at_the_end_too: bool) -> float:
    return latest if t == len(returns) - 1 and not at_the_end_too else 0.0


@mistake("lambda-leftover-weight", MISCONCEPTION, parts.lambda_returns)
def leftover_weight_lost(
    rewards: np.ndarray, values: np.ndarray, terminated: bool, gamma: float, lam: float
) -> np.ndarray:
    """Your weights on the n-step returns do not add up to 1. The longest return takes all the weight that is left."""
    longest = lambda_returns(rewards, values, terminated, gamma, 1.0)
    return lambda_returns(rewards, values, terminated, gamma, lam) - lam ** np.arange(len(rewards), 0, -1) * longest


@leftover_weight_lost.also(parts.lambda_returns)
def longest_return_left_out(
    rewards: np.ndarray, values: np.ndarray, terminated: bool, gamma: float, lam: float
) -> np.ndarray:
    longest = lambda_returns(rewards, values, terminated, gamma, 1.0)
    return lambda_returns(rewards, values, terminated, gamma, lam) - lam ** np.arange(len(rewards))[::-1] * longest


@mistake("lambda-power", SLIP, parts.lambda_returns, each=["the shorter ones", "all"])
def weights_one_power_off(
    rewards: np.ndarray, values: np.ndarray, terminated: bool, gamma: float, lam: float, returns: str
) -> np.ndarray:
    """The powers of lam in your weights are one too high. The n-step return has (1 - lam) lam^(n - 1)."""
    longest = lam ** np.arange(len(rewards))[::-1] * lambda_returns(rewards, values, terminated, gamma, 1.0)
    shorter = lambda_returns(rewards, values, terminated, gamma, lam) - longest
    return lam * shorter + longest * (lam if returns == "all" else 1)


@mistake("lambda-advantages", MISCONCEPTION, parts.stored_returns, not_in=["n_step_returns"])
def advantages(returns: list[float], rewards: np.ndarray, values: np.ndarray) -> np.ndarray:
    """You return G_t - values[t], the discounted sum of the TD errors. The return is that plus values[t]."""
    return np.array(returns) - values[:-1]
