"""Mistakes in the Huber loss and its gradient. Many can be made in the loss, in the gradient or in both."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Array, Piece, huber_loss, joined, scattered

# The errors


@mistake("huber-sign", MISCONCEPTION, parts.errors_of)
def error_reversed(predicted: Array, targets: Array) -> Array:
    """Your gradient has the wrong sign. The error is the prediction minus the target."""
    return targets - predicted


@mistake("huber-best-action", MISCONCEPTION, parts.predictions)
def best_value(q: Array, actions: Array) -> Array:
    """You compare the target with the largest value of its row. It is for the action that was taken."""
    return q.max(axis=1)


@best_value.also(parts.huber_loss)
def best_action_throughout(q: Array, actions: Array, targets: Array, delta: float) -> tuple[float, Array]:
    return huber_loss(q, q.argmax(axis=1), targets, delta)


@mistake("huber-every-action", MISCONCEPTION, parts.huber_loss, each=["entries", "rows"])
def every_action(q: Array, actions: Array, targets: Array, delta: float, mean_over: str) -> tuple[float, Array]:
    """You compare every action's value with the target. Only the action that was taken has an error."""
    losses, slopes = parts.joined(q - targets[:, None], delta)
    divisor = q.size if mean_over == "entries" else len(q)
    return losses.sum() / divisor, slopes / divisor


@mistake("huber-broadcast", SLIP, parts.huber_loss, each=["columns", "targets"])
def square_of_errors(q: Array, actions: Array, targets: Array, delta: float, cause: str) -> tuple[float, Array]:
    """Your errors form a (B, B) table, which compares each prediction with every target. Look for q[:, actions], or
    for shapes (B,) and (B, 1) that broadcast."""
    predicted = q[:, actions] if cause == "columns" else parts.picked(q, actions)[:, None]
    losses, slopes = parts.joined(predicted - targets, delta)
    gradient = np.zeros(q.shape)
    if cause == "columns":
        gradient[:, actions] = slopes / len(q)
    else:
        gradient[np.arange(len(q)), actions] = np.diagonal(slopes) / len(q)
    return losses.mean(), gradient


# The two pieces


@mistake("huber-half", SLIP, parts.quadratic_loss)
def square_not_halved(e: Array) -> Array:
    """For small errors a factor of 2 is wrong. The loss there is half the square, and the gradient must match it."""
    return e**2


@square_not_halved.also(parts.quadratic_slope, each=[2, 0.5])
def slope_of_another_square(e: Array, factor: float) -> Array:
    return factor * e


@square_not_halved.also(parts.quadratic)
def square_not_halved_in_both(e: Array) -> Piece:
    return e**2, 2 * e


@mistake("huber-linear-piece", SLIP, parts.linear_loss, each=["no offset", "whole delta", "bracket", "half", "plus"])
def other_offset(e: Array, delta: float, which: str) -> Array:
    """For large errors your loss is off by a constant, so the two pieces do not meet at delta."""
    offsets = {"no offset": 0, "whole delta": delta**2, "bracket": delta / 2, "half": 0.5, "plus": -(delta**2) / 2}
    return delta * np.abs(e) - offsets[which]


@mistake("huber-delta-factor", SLIP, parts.linear_loss, each=[True, False])
def loss_without_delta(e: Array, delta: float, offset_has_delta: bool) -> Array:
    """For large errors the factor delta is missing, from the loss or the gradient. That shows only if delta is not
    1."""
    return np.abs(e) - (delta / 2 if offset_has_delta else 0.5)


@loss_without_delta.also(parts.linear_slope)
def slope_without_delta(e: Array, delta: float) -> Array:
    return np.sign(e)


@loss_without_delta.also(parts.linear, each=[True, False])
def both_without_delta(e: Array, delta: float, offset_has_delta: bool) -> Piece:
    return np.abs(e) - (delta / 2 if offset_has_delta else 0.5), np.sign(e)


@mistake("huber-smooth-l1", SLIP, parts.joined)
def smooth_l1(e: Array, delta: float) -> Piece:
    """Your loss and gradient are divided by delta, as in the smooth L1 loss. Huber's is not."""
    losses, slopes = joined(e, delta)
    return losses / delta, slopes / delta


@mistake("huber-negative-errors", SLIP, parts.is_small)
def size_not_taken(e: Array, delta: float) -> Array:
    """Large negative errors go wrong. Check that you use the error's size where it belongs, and keep its sign in the
    gradient."""
    return e <= delta


@size_not_taken.also(parts.joined, each=["loss", "slope"])
def size_not_taken_in_one(e: Array, delta: float, where: str) -> Piece:
    losses, slopes = joined(e, delta)
    if where == "loss":
        return np.where(e < -delta, parts.quadratic_loss(e), losses), slopes
    return losses, np.where(e < -delta, parts.quadratic_slope(e), slopes)


@size_not_taken.also(parts.linear_loss)
def signed_loss(e: Array, delta: float) -> Array:
    return delta * (e - delta / 2)


@size_not_taken.also(parts.linear_slope)
def unsigned_slope(e: Array, delta: float) -> Array:
    return np.full(e.shape, delta)


@mistake("huber-sign-lost", SLIP, parts.errors_of)
def size_for_the_error(predicted: Array, targets: Array) -> Array:
    """Your gradient is never negative. It has the sign of the error."""
    return np.abs(predicted - targets)


@mistake("huber-threshold", SLIP, parts.is_small, each=["one", "square", "half"])
def other_threshold(e: Array, delta: float, which: str) -> Array:
    """You change from the quadratic to the linear piece at the wrong place. It is where abs(e) passes delta."""
    return np.abs(e) <= {"one": 1, "square": delta**0.5, "half": delta / 2}[which]


@mistake("huber-clipped-at-one", SLIP, parts.joined)
def slope_clipped_at_one(e: Array, delta: float) -> Piece:
    """Your gradient clips the error at 1, whatever delta is."""
    return joined(e, delta)[0], np.clip(e, -1, 1)


@mistake("huber-pieces-swapped", MISCONCEPTION, parts.is_small)
def pieces_swapped(e: Array, delta: float) -> Array:
    """Your loss is linear for small errors and quadratic for large ones. It is the other way round."""
    return np.abs(e) > delta


@mistake("huber-one-piece-for-all", MISCONCEPTION, parts.is_small, each=["max", "mean"])
def one_piece_for_the_batch(e: Array, delta: float, summary: str) -> Array:
    """You choose one piece for the whole batch. Each error has its own."""
    return getattr(np, summary)(np.abs(e)) <= delta


@mistake("huber-squared-error", OTHER_ALGORITHM, parts.linear)
def squared_error(e: Array, delta: float) -> Piece:
    """You use the squared error throughout. The point of the Huber loss is that it is linear beyond delta."""
    return parts.quadratic(e)


@squared_error.also(parts.joined)
def plain_square(e: Array, delta: float) -> Piece:
    return e**2, 2 * e


@mistake("huber-absolute-error", OTHER_ALGORITHM, parts.joined)
def absolute_error(e: Array, delta: float) -> Piece:
    """Your loss is linear throughout. The Huber loss is quadratic within delta."""
    return np.abs(e), np.sign(e)


@absolute_error.also(parts.is_small)
def never_small(e: Array, delta: float) -> Array:
    return np.zeros(e.shape, dtype=bool)


@mistake("huber-error-clipped", MISCONCEPTION, parts.linear_loss)
def flat_loss(e: Array, delta: float) -> Array:
    """Beyond delta your loss stops growing, or your gradient is 0. The loss goes on there, as a straight line."""
    return np.full(e.shape, delta**2 / 2)


@flat_loss.also(parts.linear_slope)
def flat_slope(e: Array, delta: float) -> Array:
    return 0 * e


@flat_loss.also(parts.linear)
def flat_in_both(e: Array, delta: float) -> Piece:
    return np.full(e.shape, delta**2 / 2), 0 * e


@mistake("huber-gradient-unlimited", MISCONCEPTION, parts.linear_slope)
def slope_of_the_square(e: Array, delta: float) -> Array:
    """Beyond delta your gradient keeps growing with the error. The linear piece has a constant slope."""
    return e


@slope_of_the_square.also(parts.linear_slope)
def delta_times_the_error(e: Array, delta: float) -> Array:
    return delta * e


# The mean, and the gradient's shape


@mistake("huber-sum", SLIP, parts.divisor)
def sum_for_mean(q: Array) -> int:
    """You sum over the batch where the mean belongs. The 1 / B is in the loss, and so in the gradient too."""
    return 1


@sum_for_mean.also(parts.mean_loss)
def sum_of_losses(losses: Array, q: Array) -> Any:
    return losses.sum()


@sum_for_mean.also(parts.slopes_of_the_mean)
def slopes_of_the_sum(slopes: Array, q: Array) -> Array:
    return slopes


@mistake("huber-divisor", SLIP, parts.divisor, each=["entries", "actions"])
def other_divisor(q: Array, which: str) -> int:
    """You divide by the number of actions, or of all entries of q. The mean is over the B transitions."""
    return q.size if which == "entries" else q.shape[1]


@other_divisor.also(parts.mean_loss)
def loss_over_entries(losses: Array, q: Array) -> Any:
    return losses.sum() / q.size


@other_divisor.also(parts.slopes_of_the_mean, each=["entries", "actions"])
def slopes_over_another_number(slopes: Array, q: Array, which: str) -> Array:
    return slopes / (q.size if which == "entries" else q.shape[1])


@mistake("huber-mean-before-clipping", SLIP, parts.huber_loss)
def divided_then_clipped(q: Array, actions: Array, targets: Array, delta: float) -> tuple[float, Array]:
    """Your gradient divides the error by B before it is limited to delta. Limit it first."""
    e = parts.errors_of(parts.predictions(q, actions), targets)
    return huber_loss(q, actions, targets, delta)[0], parts.scattered(np.clip(e / len(q), -delta, delta), q, actions)


@mistake("huber-no-mean", SLIP, parts.mean_loss)
def loss_of_each(losses: Array, q: Array) -> Any:
    """You return the loss of each transition. Return their mean."""
    return losses


@mistake("huber-gradient-vector", SLIP, parts.scattered)
def gradient_of_the_predictions(slopes: Array, q: Array, actions: Array) -> Array:
    """Your gradient has one entry for each transition. It has the shape of q, with zeros for the actions not taken."""
    return slopes


@mistake("huber-gradient-everywhere", MISCONCEPTION, parts.scattered)
def gradient_for_every_action(slopes: Array, q: Array, actions: Array) -> Array:
    """Actions that were not taken get a gradient too. The loss does not depend on their values."""
    return np.zeros(q.shape) + slopes[:, None]


@gradient_for_every_action.also(parts.scattered)
def written_into_a_copy_of_q(slopes: Array, q: Array, actions: Array) -> Array:
    gradient = q.astype(float)
    gradient[np.arange(len(q)), actions] = slopes
    return gradient


@mistake("huber-gradient-columns", SLIP, parts.scattered)
def whole_columns(slopes: Array, q: Array, actions: Array) -> Array:
    """You write the gradient into whole columns, as gradient[:, actions] does. Each row has one entry."""
    gradient = np.zeros(q.shape)
    gradient[:, actions] = slopes
    return gradient


@mistake("huber-integer-gradient", SLIP, parts.scattered, alike="integer-inputs")
def zeros_like_q(slopes: Array, q: Array, actions: Array) -> Array:
    """zeros_like of an integer q holds integers."""
    return scattered(slopes, q, actions).astype(q.dtype)
