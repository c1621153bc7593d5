"""Mistakes in setting up and solving LSTD's system."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..mistakes.updates import mask_flipped, next_value_subtracted, no_terminal_mask
from . import parts
from .parts import Array, Batch, system

System = tuple[Array, Array]


@no_terminal_mask.also(parts.counted_next)
def every_next_state(batch: Batch) -> Array:
    return batch.X_next


@mask_flipped.also(parts.counted_next)
def only_terminal_states(batch: Batch) -> Array:
    return batch.X_next * batch.terminated[:, None]


@mistake("lstd-mask-axis", SLIP, parts.counted_next)
def mask_on_the_columns(batch: Batch) -> Array:
    """Your mask lines up with the columns of X_next, so it drops features and not transitions."""
    return batch.X_next * ~batch.terminated


@mistake("lstd-next-changed", SLIP, parts.counted_next, alike="input-changed")
def zeros_written(batch: Batch) -> Array:
    """You write zeros into the caller's X_next."""
    batch.X_next[batch.terminated] = 0
    return batch.X_next


@mistake("lstd-terminal-dropped", MISCONCEPTION, parts.transitions_used)
def terminal_transitions_dropped(batch: Batch) -> Batch:
    """A terminated transition is left out of a sum. It counts in both, with zeros for x_next."""
    return Batch(*(array[~batch.terminated] for array in batch))


@terminal_transitions_dropped.also(parts.differences)
def whole_difference_masked(batch: Batch, gamma: float) -> Array:
    return (batch.X - gamma * batch.X_next) * ~batch.terminated[:, None]


@terminal_transitions_dropped.also(parts.reward_vector)
def terminal_rewards_dropped(batch: Batch) -> Array:
    return batch.X.T @ (batch.rewards * ~batch.terminated)


@mistake("lstd-first-episode", MISCONCEPTION, parts.transitions_used)
def first_episode_only(batch: Batch) -> Batch:
    """You stop at the first terminated transition. A batch may hold several episodes."""
    end = batch.terminated.argmax() + 1 if batch.terminated.any() else None
    return Batch(*(array[:end] for array in batch))


@mistake("lstd-transition-skipped", SLIP, parts.transitions_used, each=[(0, -1), (1, None)])
def one_transition_skipped(batch: Batch, ends: tuple[int, int | None]) -> Batch:
    """You leave out the first or the last transition. Check the loop's range."""
    return Batch(*(array[slice(*ends)] for array in batch))


@next_value_subtracted.also(parts.differences)
def next_features_added(batch: Batch, gamma: float) -> Array:
    return batch.X + gamma * parts.counted_next(batch)


@mistake("lstd-sign", MISCONCEPTION, parts.outer_products)
def difference_reversed(X: Array, D: Array) -> Array:
    """Your sum of outer products has the wrong sign. The difference is x - gamma x_next."""
    return -X.T @ D


@mistake("lstd-gamma-bracket", SLIP, parts.differences)
def gamma_on_both(batch: Batch, gamma: float) -> Array:
    """Gamma multiplies x in your difference. It discounts only x_next."""
    return gamma * (batch.X - parts.counted_next(batch))


@gamma_on_both.also(parts.differences)
def gamma_on_this_state(batch: Batch, gamma: float) -> Array:
    return gamma * batch.X - parts.counted_next(batch)


@mistake("lstd-transposed", SLIP, parts.outer_products)
def transposed(X: Array, D: Array) -> Array:
    """Your matrix is transposed. In each outer product, x comes first and gives the rows."""
    return D.T @ X


@mistake("lstd-not-outer", MISCONCEPTION, parts.outer_products)
def inner_products(X: Array, D: Array) -> Array:
    """You do not take the outer product. For vectors, .T does nothing, @ gives a number and * a vector."""
    return np.sum(X * D)


@inner_products.also(parts.outer_products)
def elementwise_products(X: Array, D: Array) -> Array:
    return np.sum(X * D, axis=0)


@mistake("lstd-last-only", MISCONCEPTION, parts.reward_vector)
def last_reward_only(batch: Batch) -> Array:
    """One of your sums keeps only the last transition. Look for = where += belongs."""
    return batch.rewards[-1] * batch.X[-1]


@last_reward_only.also(parts.system)
def last_product_only(batch: Batch, gamma: float, ridge: float) -> System:
    product = np.outer(batch.X[-1], parts.differences(batch, gamma)[-1])
    return parts.ridge_term(ridge, *batch.X.shape) + product, parts.reward_vector(batch)


@mistake("lstd-rewards-misplaced", MISCONCEPTION, parts.reward_vector)
def rewards_on_next_features(batch: Batch) -> Array:
    """Your right-hand side does not weight each reward by x, the features of the state in which it was earned."""
    return batch.X_next.T @ batch.rewards


@rewards_on_next_features.also(parts.reward_vector)
def rewards_on_counted_next_features(batch: Batch) -> Array:
    return parts.counted_next(batch).T @ batch.rewards


@rewards_on_next_features.also(parts.reward_vector)
def rewards_alone(batch: Batch) -> Array:
    return np.full(batch.X.shape[1], batch.rewards.sum())


@mistake("lstd-no-ridge", MISCONCEPTION, parts.ridge_term)
def no_ridge(ridge: float, n_transitions: int, d: int) -> Array:
    """The ridge is missing from your matrix."""
    return np.zeros((d, d))


@no_ridge.also(parts.lstd)
def pseudo_inverse(X: Array, rewards: Array, X_next: Array, terminated: Array, gamma: float, ridge: float) -> Array:
    A, b = parts.system(parts.transitions_used(Batch(X, rewards, X_next, terminated)), gamma, 0.0)
    return np.linalg.pinv(A) @ b


@mistake("lstd-ridge-repeated", SLIP, parts.ridge_term, each=[0, 1])
def ridge_for_each_transition(ridge: float, n_transitions: int, d: int, extra: int) -> Array:
    """Your ridge weighs too much, by the number of transitions. Add it once, to sums and not to means."""
    return (n_transitions + extra) * ridge * np.eye(d)


@mistake("lstd-ridge-everywhere", SLIP, parts.ridge_term)
def ridge_everywhere(ridge: float, n_transitions: int, d: int) -> Array:
    """You add the ridge to every entry of the matrix. It belongs on the diagonal."""
    return np.full((d, d), ridge)


@mistake("lstd-ridge-inverted", SLIP, parts.ridge_term)
def ridge_inverted(ridge: float, n_transitions: int, d: int) -> Array:
    """You use 1 / ridge where ridge belongs. The matrix starts as ridge * I, and its inverse as I / ridge."""
    return np.eye(d) / ridge


@mistake("lstd-ridge-changed", SLIP, parts.ridge_term, each=[(-1, 1), (2, 1), (1, 2)])
def ridge_changed(ridge: float, n_transitions: int, d: int, factor_and_power: tuple[int, int]) -> Array:
    """Your ridge is subtracted, doubled or squared. Add it once, as it is."""
    factor, power = factor_and_power
    return factor * ridge**power * np.eye(d)


@mistake("lstd-ridge-fixed", SLIP, parts.ridge_term, each=[1e-3, 1e-6])
def ridge_fixed(ridge: float, n_transitions: int, d: int, own: float) -> Array:
    """You use a small constant of your own in place of the ridge that you are given."""
    return own * np.eye(d)


@mistake("lstd-one-mean", SLIP, parts.reward_vector)
def mean_of_rewards(batch: Batch) -> Array:
    """You divide one side of the system by the number of transitions. Both sides are sums."""
    return batch.X.T @ batch.rewards / len(batch.X)


@mean_of_rewards.also(parts.outer_products)
def mean_of_products(X: Array, D: Array) -> Array:
    return X.T @ D / len(X)


@mistake("lstd-residual", OTHER_ALGORITHM, parts.system, each=[True, False])
def residual_minimised(batch: Batch, gamma: float, ridge: float, on_both_sides: bool) -> System:
    """You have x - gamma x_next on both sides of the outer product, as in minimising the squared TD errors. LSTD has x
    on the left."""
    D = parts.differences(batch, gamma)
    b = D.T @ batch.rewards if on_both_sides else parts.reward_vector(batch)
    return parts.ridge_term(ridge, *D.shape) + D.T @ D, b


@mistake("lstd-regression", OTHER_ALGORITHM, parts.system)
def regression_on_rewards(batch: Batch, gamma: float, ridge: float) -> System:
    """You fit the rewards or the returns by ridge regression. LSTD bootstraps from the next state's features."""
    return system(batch, 0.0, ridge)


@regression_on_rewards.also(parts.system)
def regression_on_returns(batch: Batch, gamma: float, ridge: float) -> System:
    returns, G = [], 0.0
    for r, terminated in zip(batch.rewards[::-1], batch.terminated[::-1], strict=True):
        G = r if terminated else r + gamma * G
        returns.append(G)
    return system(batch._replace(rewards=np.array(returns[::-1])), 0.0, ridge)


@mistake("lstd-not-solved", OTHER_ALGORITHM, parts.solved)
def multiplied(A: Array, b: Array) -> Array:
    """You set up the system but do not solve it. That takes the inverse of the whole matrix, or np.linalg.solve."""
    return A @ b


@multiplied.also(parts.solved)
def divided_by_the_diagonal(A: Array, b: Array) -> Array:
    return b / np.diag(A)


@mistake("lstd-elementwise-inverse", MISCONCEPTION, parts.solved)
def times_the_inverse(A: Array, b: Array) -> Array:
    """You multiply or divide entry by entry where a matrix product or a matrix inverse belongs."""
    return np.linalg.inv(A) * b


@times_the_inverse.also(parts.solved)
def inverse_of_each_entry(A: Array, b: Array) -> Array:
    return (1 / A) @ b
