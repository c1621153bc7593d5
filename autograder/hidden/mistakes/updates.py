"""Mistakes in moving an estimate towards a target, and in the one-step target."""

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from ..parts import updates


@mistake("q-no-terminal-mask", SLIP, updates.td_target)
def no_terminal_mask(r: float, next_value: float, terminated: bool, gamma: float) -> float:
    """On a terminal step your target still adds gamma times the next value. Nothing follows the end of an episode."""
    return updates.bootstrapped(r, gamma, next_value)


@mistake("q-terminal-reward-lost", MISCONCEPTION, updates.td_target)
def terminal_reward_lost(r: float, next_value: float, terminated: bool, gamma: float) -> float:
    """On a terminal step you drop the reward too. Only the bootstrap term goes."""
    return 0.0 if terminated else updates.bootstrapped(r, gamma, next_value)


@mistake("q-mask-flipped", MISCONCEPTION, updates.td_target)
def mask_flipped(r: float, next_value: float, terminated: bool, gamma: float) -> float:
    """You bootstrap only on terminal steps. It is the other way round."""
    return updates.bootstrapped(r, gamma, next_value) if terminated else r


@mistake("q-no-gamma", MISCONCEPTION, updates.discount)
def no_gamma(gamma: float) -> float:
    """Gamma is missing from your target."""
    return 1.0


@mistake("q-gamma-twice", MISCONCEPTION, updates.discount)
def gamma_twice(gamma: float) -> float:
    """You discount the next value twice."""
    return gamma**2


@mistake("q-zero-gamma-falsy", SLIP, updates.discount, each=[1.0, 0.99, 0.9])
def zero_gamma_falsy(gamma: float, default: float) -> float:
    """With gamma = 0 you use another gamma. Is 0 being read as 'not given'?"""
    return gamma or default


@mistake("q-gamma-on-reward", MISCONCEPTION, updates.bootstrapped)
def gamma_on_reward(r: float, gamma: float, next_value: float) -> float:
    """Gamma multiplies the reward too. It discounts only the next value."""
    return updates.discount(gamma) * (r + next_value)


@gamma_on_reward.also(updates.td_target)
def gamma_on_last_reward_too(r: float, next_value: float, terminated: bool, gamma: float) -> float:
    return gamma * (r if terminated else r + next_value)


@mistake("q-minus-for-times", MISCONCEPTION, updates.bootstrapped, each=[-1, 1])
def gamma_added(r: float, gamma: float, next_value: float, sign: int) -> float:
    """A minus or plus stands between gamma and the next value. They are multiplied."""
    return r + gamma + sign * next_value


@gamma_added.also(updates.td_target)
def gamma_added_at_the_end_too(r: float, next_value: float, terminated: bool, gamma: float) -> float:
    return r + gamma if terminated else r + gamma - next_value


@mistake("q-next-value-subtracted", MISCONCEPTION, updates.bootstrapped)
def next_value_subtracted(r: float, gamma: float, next_value: float) -> float:
    """Your target subtracts the discounted next value. It is added to the reward."""
    return r - updates.discount(gamma) * next_value


@mistake("q-old-not-subtracted", MISCONCEPTION, updates.error)
def old_not_subtracted(target: float, old: float) -> float:
    """You use the target where its difference from the old value belongs."""
    return target


@mistake("q-sign", MISCONCEPTION, updates.error)
def sign(target: float, old: float) -> float:
    """A sign is wrong, so you move away from the target. The error is the target minus the old value."""
    return old - target


@sign.also(updates.moved)
def target_subtracted(old: float, size: float, target: float) -> float:
    return (1 - size) * old - size * target


@mistake("q-error-clipped", MISCONCEPTION, updates.error, each=[1, 10, 100])
def error_clipped(target: float, old: float, bound: float) -> float:
    """You clip the error. Use it as it is."""
    return min(max(target - old, -bound), bound)


@mistake("q-bracket", SLIP, updates.moved)
def bracket(old: float, size: float, target: float) -> float:
    """The step size multiplies the target but not the old value. Put their difference in brackets."""
    return size * target


@mistake("q-assign-delta", MISCONCEPTION, updates.moved)
def increment_kept(old: float, size: float, target: float) -> float:
    """You keep the increment in place of adding it to the old value."""
    return size * updates.error(target, old)


@mistake("q-convex-plus-equals", MISCONCEPTION, updates.moved)
def blend_added(old: float, size: float, target: float) -> float:
    """You add (1 - alpha) * old + alpha * target on top of the old value. That form replaces it."""
    return 2 * old + size * updates.error(target, old)


@mistake("q-no-alpha", MISCONCEPTION, updates.step_size)
def no_alpha(alpha: float) -> float:
    """You jump all the way to the target. Alpha sets how far to go."""
    return 1.0


@mistake("q-alpha-swapped", MISCONCEPTION, updates.step_size)
def alpha_swapped(alpha: float) -> float:
    """Alpha and 1 - alpha have changed places. Alpha is the weight of the target."""
    return 1 - alpha


@mistake("zero-alpha-falsy", SLIP, updates.step_size, each=[1.0, 0.1])
def zero_alpha_falsy(alpha: float, default: float) -> float:
    """With alpha = 0 you use another step size. Is 0 being read as 'not given'?"""
    return alpha or default
