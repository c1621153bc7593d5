"""Mistakes in the scores of a normal distribution."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from . import parts
from .parts import gaussian_score, log_std_score, mean_score, squared_z


@mistake("gauss-no-exp", MISCONCEPTION, parts.std_of)
def log_taken_for_std(log_std: np.ndarray) -> np.ndarray:
    """You use log_std as if it were the standard deviation. It is its log."""
    return log_std.astype(float)


@mistake("gauss-std-ignored", MISCONCEPTION, parts.std_of)
def unit_std(log_std: np.ndarray) -> np.ndarray:
    """Your scores are those of a standard deviation of 1, whatever log_std is."""
    return np.ones(len(log_std))


@mistake("gauss-std-clipped", SLIP, parts.std_of, each=[(-20, 2), (-5, 2)])
def log_std_clipped(log_std: np.ndarray, bounds: tuple[float, float]) -> np.ndarray:
    """You clip log_std. Use it as it is given."""
    return np.exp(np.clip(log_std, *bounds))


@mistake("gauss-one-std", SLIP, parts.std_of)
def first_std_for_all(log_std: np.ndarray) -> np.ndarray:
    """You use the first coordinate's standard deviation for all of them. Each has its own."""
    return np.full(len(log_std), np.exp(log_std[0]))


@mistake("gauss-epsilon", SLIP, parts.variance_of, each=[1e-8, 1e-6])
def variance_with_a_guard(std: np.ndarray, guard: float) -> np.ndarray:
    """You add a small constant to the variance or the standard deviation, which spoils a narrow normal's scores."""
    return std**2 + guard


@variance_with_a_guard.also(parts.std_of, each=[1e-8, 1e-6])
def std_with_a_guard(log_std: np.ndarray, guard: float) -> np.ndarray:
    return np.exp(log_std) + guard


@mistake("gauss-std-for-variance", SLIP, parts.variance_of, each=[1, 4, -2])
def wrong_power(std: np.ndarray, power: int) -> np.ndarray:
    """You divide by the wrong power of the standard deviation. The variance is exp(2 * log_std)."""
    return std**power


@mistake("gauss-mean-power", SLIP, parts.mean_score)
def mean_over_std(gap: np.ndarray, std: np.ndarray) -> np.ndarray:
    """The mean's score is divided by the standard deviation once. It is divided by the variance."""
    return gap / std


@mistake("gauss-mean-unscaled", MISCONCEPTION, parts.mean_score)
def mean_not_divided(gap: np.ndarray, std: np.ndarray) -> np.ndarray:
    """The mean's score is just action - mean in your result. It depends on the variance too."""
    return gap


@mistake("gauss-mean-sign", SLIP, parts.deviation)
def gap_reversed(mean: np.ndarray, action: np.ndarray) -> np.ndarray:
    """The mean's score has the wrong sign. It points from the mean towards the action."""
    return mean - action


@mistake("gauss-factor-two", SLIP, parts.mean_score, each=[0.5, 2])
def mean_scaled(gap: np.ndarray, std: np.ndarray, factor: float) -> np.ndarray:
    """A term is off by a factor of 2. The 2 from differentiating a square cancels the density's 1/2."""
    return factor * mean_score(gap, std)


@mean_scaled.also(parts.squared_z, each=[0.5, 2])
def square_scaled(gap: np.ndarray, std: np.ndarray, factor: float) -> np.ndarray:
    return factor * squared_z(gap, std)


@mean_scaled.also(parts.variance_of)
def variance_doubled(std: np.ndarray) -> np.ndarray:
    return 2 * std**2


@mistake("gauss-square-missing", SLIP, parts.squared_z, each=[(1, 1), (1, 2), (2, 1)])
def square_missing(gap: np.ndarray, std: np.ndarray, powers: tuple[int, int]) -> np.ndarray:
    """A square is missing from log_std's score. Both action - mean and the standard deviation are squared."""
    return gap ** powers[0] / std ** powers[1]


@mistake("gauss-no-normaliser", MISCONCEPTION, parts.normaliser_slope)
def normaliser_forgotten(std: np.ndarray) -> np.ndarray:
    """log_std's score lacks its -1, which comes from the -log(std) in the log density."""
    return np.zeros(len(std))


@mistake("gauss-normaliser-slope", SLIP, parts.normaliser_slope, each=["-1", "1/2", "1 / std", "log_std"])
def normaliser_wrong(std: np.ndarray, slope: str) -> np.ndarray:
    """The last term of log_std's score is wrong. It is the derivative of -log_std with respect to log_std."""
    ones = np.ones(len(std))
    return {"-1": -ones, "1/2": ones / 2, "1 / std": 1 / std, "log_std": np.log(std)}[slope]


@mistake("gauss-score-of-std", MISCONCEPTION, parts.log_std_score)
def with_respect_to_std(gap: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Your second score is with respect to the standard deviation. It should be with respect to its log."""
    return log_std_score(gap, std) / std


@mistake("gauss-score-of-variance", MISCONCEPTION, parts.log_std_score, each=["variance", "log variance"])
def with_respect_to_variance(gap: np.ndarray, std: np.ndarray, variable: str) -> np.ndarray:
    """Your second score is with respect to the variance, or its log. It should be with respect to log_std."""
    return log_std_score(gap, std) / (2 * std**2 if variable == "variance" else 2)


@mistake("gauss-log-std-sign", SLIP, parts.log_std_score)
def log_std_negated(gap: np.ndarray, std: np.ndarray) -> np.ndarray:
    """log_std's score has the wrong sign. An action far from the mean calls for a wider normal."""
    return -log_std_score(gap, std)


@mistake("pg-sign", MISCONCEPTION, parts.both_scores)
def scores_of_a_loss(for_mean: np.ndarray, for_log_std: np.ndarray) -> tuple[Any, Any]:
    """Both scores have the wrong sign, as for a loss. They point the way that makes the action more likely."""
    return -for_mean, -for_log_std


@mistake("gauss-summed", SLIP, parts.both_scores, each=["both", "log_std"])
def summed_over_coordinates(for_mean: np.ndarray, for_log_std: np.ndarray, which: str) -> tuple[Any, Any]:
    """You sum a score over the coordinates. Each has its own mean and log_std, and so its own scores."""
    return for_mean.sum() if which == "both" else for_mean, for_log_std.sum()


@mistake("gauss-averaged", SLIP, parts.both_scores)
def averaged_over_coordinates(for_mean: np.ndarray, for_log_std: np.ndarray) -> tuple[Any, Any]:
    """You divide the scores by the number of coordinates. The log density is their sum, not their mean."""
    return for_mean / len(for_mean), for_log_std / len(for_mean)


@mistake("gauss-int-dtype", SLIP, parts.gaussian_score)
def results_like_the_inputs(mean: np.ndarray, log_std: np.ndarray, action: np.ndarray) -> tuple[Any, Any]:
    """With integer arguments your scores lose their fractions: an array of yours has inherited the integer type."""
    for_mean, for_log_std = gaussian_score(mean, log_std, action)
    return for_mean.astype(mean.dtype), for_log_std.astype(log_std.dtype)


@mistake("score-of-the-probability", MISCONCEPTION, parts.gaussian_score, each=["each coordinate", "all together"])
def gradient_of_the_density(mean: np.ndarray, log_std: np.ndarray, action: np.ndarray, of: str) -> tuple[Any, Any]:
    """You take the gradient of the density, not of its log."""
    std = np.exp(log_std)
    densities = np.exp(-(((action - mean) / std) ** 2) / 2) / (std * np.sqrt(2 * np.pi))
    density = densities if of == "each coordinate" else densities.prod()
    for_mean, for_log_std = gaussian_score(mean, log_std, action)
    return density * for_mean, density * for_log_std
