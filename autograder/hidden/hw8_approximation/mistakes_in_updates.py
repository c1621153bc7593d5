"""Mistakes in one semi-gradient update, on its own or inside SARSA."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..mistakes.updates import bracket, increment_kept
from ..parts import updates
from . import parts
from .parts import Array, Update, learn


@mistake("td-residual-gradient", OTHER_ALGORITHM, parts.direction, each=[True, False])
def residual_gradient(u: Update, is_masked: bool) -> Array:
    """You follow the gradient of the target too, which is the residual-gradient method. A semi-gradient step is along
    x alone."""
    return u.x if u.terminated and is_masked else u.x - u.gamma * u.x_next


@residual_gradient.also(parts.learn)
def residual_gradient_in_both_rows(u: Update) -> None:
    size = parts.size_of_step(u) * parts.td_error(u)
    u.w[...] += size * u.x
    u.w_next[...] -= 0 if u.terminated else size * u.gamma * u.x_next


@mistake("td-along-next", MISCONCEPTION, parts.direction)
def along_the_next_features(u: Update) -> Array:
    """You step along the next state's features. The estimate being corrected is that of x."""
    return u.x_next


@along_the_next_features.also(parts.direction)
def along_the_next_features_or_zeros(u: Update) -> Array:
    return 0 * u.x if u.terminated else u.x_next


@mistake("td-no-gradient", MISCONCEPTION, parts.direction)
def every_weight_alike(u: Update) -> Array:
    """You do not multiply the step by x. Each weight moves in proportion to its feature."""
    return np.ones(len(u.x))


@every_weight_alike.also(parts.direction)
def every_active_weight_alike(u: Update) -> Array:
    return u.x != 0


@every_weight_alike.also(parts.direction)
def every_positive_weight_alike(u: Update) -> Array:
    return u.x > 0


@every_weight_alike.also(parts.direction)
def along_the_weights(u: Update) -> Array:
    return u.w


@mistake("td-elementwise", MISCONCEPTION, parts.estimate)
def elementwise(w: Array, x: Array) -> Array:
    """Each weight gets an error of its own, as w * x multiplies entry by entry. A value is one number, the dot
    product."""
    return w * x


@mistake("td-step-rescaled", MISCONCEPTION, parts.size_of_step, each=["length", "squares", "sum"])
def rescaled_step(u: Update, by: str) -> float:
    """You divide the step by the number or the size of the features. Use alpha as it is."""
    divisor = {"length": len(u.x), "squares": u.x @ u.x, "sum": u.x.sum()}[by]
    return updates.step_size(u.alpha) / (divisor or 1)


@mistake("td-step-doubled", SLIP, parts.size_of_step)
def doubled_step(u: Update) -> float:
    """Your step is twice as large as it should be. The 2 from the squared error is already part of alpha."""
    return 2 * updates.step_size(u.alpha)


@mistake("td-error-recomputed", SLIP, parts.learn, each=[True, False])
def error_for_each_weight(u: Update, target_too: bool) -> None:
    """You work out the error again for each weight, after earlier ones have changed. Work it out once."""
    target = parts.target_of(u)
    for i in range(len(u.w)):
        error = updates.error(parts.target_of(u) if target_too else target, parts.old_value(u))
        u.w[i] += parts.size_of_step(u) * error * parts.direction(u)[i]


@mistake("q-skip-last-update", SLIP, parts.learn)
def nothing_on_a_terminal_step(u: Update) -> None:
    """A terminal step changes nothing. It still moves the estimate, towards the reward."""
    if not u.terminated:
        learn(u)


@mistake("td-terminal-error", SLIP, parts.td_error)
def reward_for_the_error(u: Update) -> float:
    """On a terminal step your error is the reward alone. It is the target that is r; the estimate is still
    subtracted."""
    return u.r if u.terminated else updates.error(parts.target_of(u), parts.old_value(u))


@mistake("td-gamma-bracket", SLIP, parts.td_error)
def gamma_on_both_values(u: Update) -> float:
    """Gamma multiplies the current estimate too. Check your brackets: it discounts only the next value."""
    return updates.error(parts.target_of(u), u.gamma * parts.old_value(u))


@mistake("td-same-state", MISCONCEPTION, parts.next_value)
def next_value_of_this_state(u: Update) -> float:
    """Your target uses the features of the state just left. It needs those of the next."""
    return parts.estimate(u.w_next, u.x)


@bracket.also(parts.increment)
def alpha_on_the_target(u: Update) -> Array:
    return (parts.size_of_step(u) * parts.target_of(u) - parts.old_value(u)) * parts.direction(u)


@mistake("td-features-bracket", SLIP, parts.increment)
def features_on_the_estimate(u: Update) -> Array:
    """x multiplies the estimate but not the target. Put their difference in brackets."""
    return parts.size_of_step(u) * (parts.target_of(u) - parts.old_value(u) * parts.direction(u))


@increment_kept.also(parts.learn)
def weights_replaced(u: Update) -> None:
    u.w[...] = parts.increment(u)


@mistake("td-features-changed", SLIP, parts.semi_gradient_td_update, symptom="input-changed")
def next_features_zeroed(
    w: Array, x: Array, r: float, x_next: Array, terminated: bool, alpha: float, gamma: float
) -> None:
    """You write into x or x_next, which belong to the caller. Only w may change."""
    if terminated:
        x_next[:] = 0
    parts.learn(Update(w, x, r, w, x_next, terminated, alpha, gamma))


@mistake("td-rebound", SLIP, parts.semi_gradient_td_update, alike="copy-updated")
def new_array(w: Array, x: Array, r: float, x_next: Array, terminated: bool, alpha: float, gamma: float) -> None:
    """w = w + ... makes a new array, and the caller's never changes."""
    w = w + parts.increment(Update(w, x, r, w, x_next, terminated, alpha, gamma))
