"""Mistakes in the softmax and its score. A function that inlines either is diagnosed from here too."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import exponentials, row_weights, shifted

CALLERS = ["softmax_score", "reinforce_gradient", "train_reinforce", "train_actor_critic"]
"""Here they take the softmax of one float vector at a time, so a wrong axis or dtype does no harm."""

# The softmax


@mistake("softmax-overflow", SLIP, parts.peak)
def not_shifted(preferences: np.ndarray) -> Any:
    """With very large preferences, exp overflows or underflows. Subtract each row's maximum first."""
    return 0.0


@mistake("softmax-overflow", SLIP, parts.peak, each=[np.mean, np.min], symptom="overflow")
def badly_shifted(preferences: np.ndarray, reduce: Callable[..., Any]) -> np.ndarray:
    """With very large preferences, exp overflows or underflows. Subtract each row's maximum first."""
    return parts.along_rows(reduce, preferences)


@mistake("softmax-global-max", SLIP, parts.peak, not_in=CALLERS)
def one_peak_for_all_rows(preferences: np.ndarray) -> np.ndarray:
    """You subtract one maximum from all rows, so a row far below it becomes 0 / 0. Each row needs its own."""
    return preferences.max()


@mistake("softmax-wrong-axis", SLIP, parts.along_rows, each=[0, 1, None], not_in=CALLERS)
def wrong_axis(reduce: Callable[..., Any], array: np.ndarray, axis: int | None) -> np.ndarray:
    """Your maximum or your sum does not always run along the last axis, and that alone."""
    return reduce(array, axis=axis, keepdims=True)


@wrong_axis.also(parts.along_rows)
def two_axes_at_most(reduce: Callable[..., Any], array: np.ndarray) -> np.ndarray:
    return reduce(array, axis=min(array.ndim - 1, 1), keepdims=True)


@wrong_axis.also(parts.row_total, each=[0, None])
def total_along_the_wrong_axis(weights: np.ndarray, axis: int | None) -> np.ndarray:
    return weights.sum(axis=axis, keepdims=True)


@wrong_axis.also(parts.peak)
def peak_along_the_first_axis(preferences: np.ndarray) -> np.ndarray:
    return preferences.max(axis=0, keepdims=True)


@mistake("softmax-no-keepdims", SLIP, parts.along_rows, not_in=CALLERS)
def axis_dropped(reduce: Callable[..., Any], array: np.ndarray) -> np.ndarray:
    """The rows' maxima or sums lose an axis, and so are lined up with the columns. Look at keepdims."""
    return reduce(array, axis=-1)


@axis_dropped.also(parts.row_total)
def axis_dropped_from_total(weights: np.ndarray) -> np.ndarray:
    return weights.sum(axis=-1)


@axis_dropped.also(parts.peak)
def axis_dropped_from_peak(preferences: np.ndarray) -> np.ndarray:
    return preferences.max(axis=-1)


@mistake("softmax-fixed-axes", SLIP, parts.along_rows, each=["matrices", "vectors too"], not_in=CALLERS)
def written_for_matrices(reduce: Callable[..., Any], array: np.ndarray, handles: str) -> np.ndarray:
    """Your softmax works only for some numbers of axes. It must take any, and work along the last."""
    if array.ndim == 1 and handles == "vectors too":
        return reduce(array)
    return reduce(array, axis=-1)[:, None]


@written_for_matrices.also(parts.exponentials)
def written_for_vectors(preferences: np.ndarray) -> np.ndarray:
    top = max(preferences)
    return np.array([math.exp(each - top) for each in preferences])


@mistake("softmax-clipped", SLIP, parts.shifted, each=[20, 30, 50, 100, 500, 700], not_in=CALLERS)
def clipped(preferences: np.ndarray, bound: float) -> np.ndarray:
    """You clip the preferences, which makes large ones equal. Shift them: that changes no probability."""
    return shifted(np.clip(preferences, -bound, bound))


@mistake("softmax-scaled", MISCONCEPTION, parts.shifted)
def divided_by_peak(preferences: np.ndarray) -> np.ndarray:
    """You divide the preferences by their maximum, which changes the probabilities. To subtract it does not."""
    return preferences / parts.peak(preferences)


@mistake("softmax-negated", MISCONCEPTION, parts.shifted)
def negated(preferences: np.ndarray) -> np.ndarray:
    """The exponent has the wrong sign, so the least preferred action is the likeliest."""
    return shifted(-preferences)


@negated.also(parts.shifted)
def subtracted_from_peak(preferences: np.ndarray) -> np.ndarray:
    return -shifted(preferences)


@mistake(
    "softmax-no-exp", OTHER_ALGORITHM, parts.exponentials, each=["as given", "less the max", "less the min", "abs"]
)
def no_exponential(preferences: np.ndarray, form: str) -> np.ndarray:
    """You scale the preferences themselves to sum to 1. The softmax takes their exponentials first."""
    if form == "less the max":
        return parts.shifted(preferences)
    if form == "less the min":
        return preferences - parts.along_rows(np.min, preferences)
    return np.abs(preferences) if form == "abs" else preferences


@mistake("softmax-is-argmax", OTHER_ALGORITHM, parts.exponentials, each=["first", "shared"], not_in=CALLERS)
def hard_maximum(preferences: np.ndarray, ties: str) -> np.ndarray:
    """You give all the probability to the largest preference. The softmax gives every action some."""
    if ties == "shared":
        return (parts.shifted(preferences) == 0).astype(float)
    return np.eye(preferences.shape[-1])[preferences.argmax(axis=-1)]


@mistake("softmax-is-sigmoid", OTHER_ALGORITHM, parts.softmax, each=[False, True], not_in=CALLERS)
def sigmoid(preferences: np.ndarray, sums_to_one: bool) -> np.ndarray:
    """You put each preference through the logistic function. The softmax compares exponentials along the row."""
    weights = 1 / (1 + np.exp(-preferences))
    return parts.normalised(weights, preferences) if sums_to_one else weights


@mistake("softmax-epsilon", SLIP, parts.row_total, each=[1e-8, 1e-7, 1e-6, 1e-5], not_in=CALLERS)
def total_with_a_guard(weights: np.ndarray, guard: float) -> np.ndarray:
    """You add a small constant to the sum, so the probabilities fall short of 1. After the shift, the sum is at
    least 1 anyway."""
    return parts.along_rows(np.sum, weights) + guard


@mistake("softmax-not-normalised", MISCONCEPTION, parts.normalised)
def not_normalised(weights: np.ndarray, preferences: np.ndarray) -> np.ndarray:
    """You do not divide the exponentials by their sum, so they are not probabilities."""
    return weights


@not_normalised.also(parts.normalised)
def divided_by_the_preferences(weights: np.ndarray, preferences: np.ndarray) -> np.ndarray:
    return weights / parts.row_total(preferences)


@mistake("softmax-half-shifted", SLIP, parts.normalised, each=["above", "below"], not_in=CALLERS)
def half_shifted(weights: np.ndarray, preferences: np.ndarray, shift: str) -> np.ndarray:
    """You subtract the maximum on only one side of the fraction. Divide by the sum of the very same exponentials."""
    plain = np.exp(preferences)
    return weights / parts.row_total(plain) if shift == "above" else plain / parts.row_total(weights)


@mistake("softmax-returns-logs", MISCONCEPTION, parts.softmax, not_in=CALLERS)
def log_softmax(preferences: np.ndarray) -> np.ndarray:
    """You return the logs of the probabilities."""
    return parts.shifted(preferences) - np.log(parts.row_total(exponentials(preferences)))


@mistake("softmax-int-dtype", SLIP, parts.normalised, not_in=CALLERS)
def result_like_the_input(weights: np.ndarray, preferences: np.ndarray) -> np.ndarray:
    """With integer preferences your result loses its fractions: an array of yours has inherited the integer type."""
    return (weights / parts.row_total(weights)).astype(preferences.dtype)


# Its score


@mistake("score-theta-transposed", SLIP, parts.preferences_at)
def theta_transposed(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """You multiply x by the columns of theta. Each action's preference comes from its row."""
    return x @ theta


@theta_transposed.also(parts.preferences_at)
def theta_transposed_on_the_left(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    return theta.T @ x


@mistake("score-no-softmax", MISCONCEPTION, parts.probabilities_in_score)
def preferences_for_probabilities(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Your score uses the preferences, or the logs of the probabilities, where the probabilities belong."""
    return parts.preferences_at(theta, x)


@preferences_for_probabilities.also(parts.expected_indicator)
def logs_for_probabilities(probabilities: np.ndarray, a: int) -> np.ndarray:
    return np.log(probabilities)


@mistake("score-uniform-policy", MISCONCEPTION, parts.probabilities_in_score)
def uniform_probabilities(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Your score takes all actions to be equally likely. Use the policy's probabilities at the current theta."""
    return np.full(len(theta), 1 / len(theta))


@mistake("score-wrong-row", SLIP, parts.indicator, each=[1, -1])
def neighbouring_row(probabilities: np.ndarray, a: int, shift: int) -> np.ndarray:
    """Your score credits the row next to that of the action. Actions count from 0."""
    return np.eye(len(probabilities))[(a + shift) % len(probabilities)]


@mistake("score-of-the-greedy-action", MISCONCEPTION, parts.indicator)
def likeliest_row(probabilities: np.ndarray, a: int) -> np.ndarray:
    """You take the score of the likeliest action, not of the action given."""
    return np.eye(len(probabilities))[probabilities.argmax()]


@mistake("score-no-indicator", MISCONCEPTION, parts.indicator, each=[0.0, 1.0])
def all_rows_alike(probabilities: np.ndarray, a: int, value: float) -> np.ndarray:
    """Your score treats the row of the action taken like all the others. That row alone has the extra x."""
    return np.full(len(probabilities), value)


@mistake("score-no-expectation", MISCONCEPTION, parts.expected_indicator)
def nothing_subtracted(probabilities: np.ndarray, a: int) -> np.ndarray:
    """Your score is the gradient of the action's preference alone. The softmax's denominator has a gradient too."""
    return np.zeros(len(probabilities))


@mistake("score-one-row-only", MISCONCEPTION, parts.expected_indicator)
def own_row_only(probabilities: np.ndarray, a: int) -> np.ndarray:
    """Only the row of the action taken has a gradient in your score. The other rows change its probability too."""
    return np.where(np.arange(len(probabilities)) == a, probabilities, 0.0)


@mistake("score-row-overwritten", SLIP, parts.expected_indicator)
def own_row_overwritten(probabilities: np.ndarray, a: int) -> np.ndarray:
    """In your score, the row of the action taken is x alone: it has lost its -pi(a) x. Is there = for +=?"""
    return np.where(np.arange(len(probabilities)) == a, 0.0, probabilities)


@mistake("score-wrong-probability", SLIP, parts.expected_indicator)
def one_probability_for_all(probabilities: np.ndarray, a: int) -> np.ndarray:
    """Every row of your score uses the probability of the action taken. Row b uses that of b."""
    return np.full(len(probabilities), probabilities[a])


@mistake("score-term-sign", SLIP, parts.expected_indicator, each=["all rows", "the other rows"])
def probabilities_added(probabilities: np.ndarray, a: int, rows: str) -> np.ndarray:
    """Your score adds pi(b) x where it should subtract it. Its rows must sum to zero."""
    keeps_its_sign = (np.arange(len(probabilities)) == a) & (rows == "the other rows")
    return np.where(keeps_its_sign, probabilities, -probabilities)


@mistake("pg-sign", MISCONCEPTION, parts.row_weights)
def score_of_a_loss(probabilities: np.ndarray, a: int) -> np.ndarray:
    """Your score has the wrong sign, as for a loss. It points the way that makes the action more likely."""
    return -row_weights(probabilities, a)


@mistake("score-of-the-probability", MISCONCEPTION, parts.log_slope)
def no_logarithm(probability: float) -> float:
    """You take the gradient of the probability, not of its log: your score is pi(a) times too small."""
    return probability


@mistake("score-divided-twice", MISCONCEPTION, parts.log_slope)
def divided_again(probability: float) -> float:
    """You divide the score by pi(a). The gradient of the log has that division in it already."""
    return 1 / probability


@mistake("score-no-features", MISCONCEPTION, parts.times_features)
def features_left_out(weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Your score is the gradient with respect to the preferences. For theta, the chain rule brings in x."""
    return np.outer(weights, np.ones(len(x)))


@features_left_out.also(parts.times_features, each=["vector", "column"])
def weights_alone(weights: np.ndarray, x: np.ndarray, form: str) -> np.ndarray:
    return weights if form == "vector" else weights[:, None]
