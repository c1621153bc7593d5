"""Mistakes in ucb1_arm and confidence_bound_arm."""

from statistics import NormalDist
from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Formula, ucb1_bounds, untried_first, z_score


@mistake("ucb-untried-by-mean", SLIP, parts.untried)
def untried_by_mean(counts: np.ndarray, means: np.ndarray) -> np.ndarray:
    """You take an arm whose mean is 0 for one that is untried. Only its count says that."""
    return means == 0


@mistake("ucb-count-plus-one", SLIP, parts.untried_first)
def plus_one_in_place_of_a_check(counts: np.ndarray, means: np.ndarray, formula: Formula) -> np.ndarray:
    """You add one to the counts, which changes every bonus. Handle untried arms separately, and leave the counts be."""
    return formula(counts + 1) if counts.any() else means


@plus_one_in_place_of_a_check.also(parts.pulls_in_bonus)
def plus_one_after_the_check(counts: np.ndarray) -> np.ndarray:
    return counts + 1


@plus_one_in_place_of_a_check.also(parts.ucb1_bounds)
def plus_one_on_the_clock_too(counts: np.ndarray, means: np.ndarray, c: float) -> np.ndarray:
    return parts.optimistic(means, parts.ucb1_bonus(counts.sum() + 1, counts + 1, parts.bonus_weight(c)))


@mistake("ucb-untried-zero", SLIP, parts.untried_first)
def untried_score_zero(counts: np.ndarray, means: np.ndarray, formula: Formula) -> np.ndarray:
    """An untried arm gets an ordinary score, so it can lose to the others. It always comes first."""
    return np.where(counts == 0, 0, formula(np.maximum(counts, 1))) if counts.any() else means


@untried_score_zero.also(parts.untried_first)
def untried_as_if_pulled_once(counts: np.ndarray, means: np.ndarray, formula: Formula) -> np.ndarray:
    return formula(np.maximum(counts, 1)) if counts.any() else means


@mistake("ucb-untried-finite", SLIP, parts.untried_first, each=[1e3, 1e6, 1e9])
def untried_score_large(counts: np.ndarray, means: np.ndarray, formula: Formula, score: float) -> np.ndarray:
    """An untried arm loses to one with a very large mean. No finite score is enough to put it first."""
    return formula(counts) if counts.all() else np.where(counts == 0, score, means)


@mistake("ucb-nan", SLIP, parts.untried_first)
def divided_by_zero(counts: np.ndarray, means: np.ndarray, formula: Formula) -> np.ndarray:
    """You leave untried arms to a division by zero, or by nearly zero, and that does not always put them first.
    Handle them before the formula."""
    return np.nan_to_num(formula(counts), nan=-np.inf) if counts.any() else means


@divided_by_zero.also(parts.untried_first, each=[1e-9, 1e-5])
def divided_by_nearly_zero(counts: np.ndarray, means: np.ndarray, formula: Formula, tiny: float) -> np.ndarray:
    return formula(counts + tiny) if counts.any() else means


@mistake("ucb-arm-zero-missed", SLIP, parts.untried_first)
def arm_zero_missed(counts: np.ndarray, means: np.ndarray, formula: Formula) -> np.ndarray:
    """When arm 0 is the only untried arm, you do not put it first. Is the index 0 being read as false?"""
    if np.flatnonzero(counts == 0).tolist() == [0]:
        return formula(np.maximum(counts, 1))
    return untried_first(counts, means, formula)


@mistake("ucb-first-round-in-order", SLIP, parts.untried_first)
def first_round_in_order(counts: np.ndarray, means: np.ndarray, formula: Formula) -> np.ndarray:
    """After t pulls you take arm t for the untried one. Arms may have been pulled in any order: look at the counts."""
    if counts.sum() < len(counts):
        return np.where(np.arange(len(counts)) == counts.sum(), np.inf, means)
    return untried_first(counts, means, formula)


@mistake("ucb-greedy-at-zero", SLIP, parts.ucb1_bounds)
def greedy_at_zero(counts: np.ndarray, means: np.ndarray, c: float) -> np.ndarray:
    """With c = 0 you choose by the means alone. An untried arm still comes first."""
    return ucb1_bounds(counts, means, c) if c else means


@mistake("ucb-pessimistic", OTHER_ALGORITHM, parts.optimistic)
def pessimistic(means: np.ndarray, bonus: np.ndarray) -> np.ndarray:
    """You subtract the bonus. Optimism adds it."""
    return means - bonus


@mistake("ucb-no-bonus", OTHER_ALGORITHM, parts.optimistic)
def no_bonus(means: np.ndarray, bonus: np.ndarray) -> np.ndarray:
    """Among arms that have been pulled you choose the best mean. Your bonus is missing, or the same for every arm."""
    return means


@mistake("ucb-means-ignored", OTHER_ALGORITHM, parts.optimistic)
def bonus_alone(means: np.ndarray, bonus: np.ndarray) -> np.ndarray:
    """You choose by the bonus alone. The bound is the mean plus the bonus."""
    return bonus


@mistake("ucb-argmin", OTHER_ALGORITHM, parts.optimistic)
def lowest_bound(means: np.ndarray, bonus: np.ndarray) -> np.ndarray:
    """You choose the arm with the lowest bound."""
    return -(means + bonus)


@mistake("eg-argmax-from-zero", SLIP, parts.best_arm)
def maximum_from_zero(bounds: np.ndarray) -> Any:
    """When all bounds are negative you miss the best arm. Start your running maximum at -inf, not at 0."""
    return int(bounds.clip(min=0).argmax())


@mistake("ucb-bound-for-arm", SLIP, parts.best_arm)
def bound_for_arm(bounds: np.ndarray) -> Any:
    """You return the highest bound. Return the arm that has it."""
    return bounds.max() if np.isfinite(bounds).all() else int(bounds.argmax())


@mistake("ucb-log-zero", SLIP, parts.clock)
def clock_behind(counts: np.ndarray) -> Any:
    """Your clock is one behind. t is the total number of pulls so far."""
    return counts.sum() - 1


@mistake("ucb-clock-ahead", SLIP, parts.clock)
def clock_ahead(counts: np.ndarray) -> Any:
    """Your clock is one ahead. t counts the pulls so far, not the one being chosen."""
    return counts.sum() + 1


@mistake("ucb-wrong-clock", MISCONCEPTION, parts.clock)
def largest_count(counts: np.ndarray) -> Any:
    """Your t is not the total number of pulls."""
    return counts.max()


@largest_count.also(parts.clock)
def number_of_arms(counts: np.ndarray) -> Any:
    return len(counts)


@largest_count.also(parts.clock)
def own_count(counts: np.ndarray) -> Any:
    return counts


@mistake("ucb-log-base", SLIP, parts.logarithm, each=[2, 10])
def other_base(t: Any, base: int) -> Any:
    """Your logarithm has base 2 or 10, or your bonus is scaled as if it had. It is the natural one."""
    return np.log(t) / np.log(base)


@mistake("ucb-no-log", MISCONCEPTION, parts.logarithm)
def no_time(t: Any) -> Any:
    """Your bonus does not grow with the logarithm of time."""
    return 1


@no_time.also(parts.logarithm)
def time_itself(t: Any) -> Any:
    return t


@mistake("ucb-counts-swapped", MISCONCEPTION, parts.ucb1_bonus)
def counts_swapped(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    """The total number of pulls and the arm's own have changed places."""
    return c * np.sqrt(parts.logarithm(pulls) / t)


@mistake("ucb-log-of-ratio", MISCONCEPTION, parts.ucb1_bonus)
def log_of_the_ratio(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    """Your logarithm covers the whole fraction. It covers only t."""
    return c * np.sqrt(parts.logarithm(t / pulls))


@mistake("ucb-root-misplaced", MISCONCEPTION, parts.ucb1_bonus)
def no_root(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    """Your square root is missing, or does not cover the whole of ln(t) / counts."""
    return c * parts.logarithm(t) / pulls


@no_root.also(parts.ucb1_bonus)
def root_of_the_logarithm(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    return c * np.sqrt(parts.logarithm(t)) / pulls


@no_root.also(parts.ucb1_bonus)
def root_of_the_counts(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    return c * parts.logarithm(t) / np.sqrt(pulls)


@mistake("ucb-c-as-exponent", MISCONCEPTION, parts.ucb1_bonus)
def c_as_the_power(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    """You use c as a power or a root. It should scale the bonus."""
    return (parts.logarithm(t) / pulls) ** c


@c_as_the_power.also(parts.ucb1_bonus)
def c_as_the_root(t: Any, pulls: np.ndarray, c: float) -> np.ndarray:
    return (parts.logarithm(t) / pulls) ** (1 / c if c else 0)


@mistake("ucb-c-under-root", MISCONCEPTION, parts.bonus_weight)
def c_under_the_root(c: float) -> float:
    """c stands under the square root. It multiplies the root."""
    return c**0.5


@mistake("ucb-constant-lost", MISCONCEPTION, parts.bonus_weight, each=[1.0, 2**0.5, 2.0])
def fixed_weight(c: float, weight: float) -> float:
    """Your bonus does not use c."""
    return weight


@mistake("ucb-extra-two", SLIP, parts.bonus_weight, each=[2, 1 / 2])
def extra_two(c: float, factor: float) -> float:
    """Your bonus is off by a 2 under the root, as in other forms of UCB1. Here c supplies the whole constant."""
    return c * factor**0.5


@mistake("ucb-zero-c-falsy", SLIP, parts.bonus_weight)
def default_for_zero(c: float) -> float:
    """With c = 0 you still add a bonus. Is 0 being read as 'not given'?"""
    return c or 2**0.5


@mistake("gauss-variance-for-sd", MISCONCEPTION, parts.deviation, each=[2, 0.5])
def variance_for_deviation(sigma: float, power: float) -> float:
    """You square sigma or take its root. It is the standard deviation already."""
    return sigma**power


@mistake("gauss-no-root-n", MISCONCEPTION, parts.standard_error)
def no_root_of_the_count(sigma: float, pulls: np.ndarray) -> np.ndarray:
    """Your bonus does not shrink with the square root of the count. Use the standard error of the mean."""
    return sigma / pulls


@no_root_of_the_count.also(parts.standard_error)
def times_the_root(sigma: float, pulls: np.ndarray) -> np.ndarray:
    return sigma * np.sqrt(pulls)


@mistake("gauss-z", MISCONCEPTION, parts.z_score)
def two_sided(confidence: float) -> float:
    """Your z is wrong. The bound is one-sided: z is the normal quantile at `confidence` itself, from inv_cdf."""
    return z_score((1 + confidence) / 2)


@two_sided.also(parts.z_score)
def confidence_for_z(confidence: float) -> float:
    return confidence


@two_sided.also(parts.z_score, each=[1.96, 1.645])
def fixed_z(confidence: float, z: float) -> float:
    return z


@two_sided.also(parts.z_score)
def cdf_for_its_inverse(confidence: float) -> float:
    return NormalDist().cdf(confidence)


@mistake("gauss-z-inexact", SLIP, parts.z_score, each=[2, 3])
def rounded_z(confidence: float, digits: int) -> float:
    """Your z is rounded or capped. Use inv_cdf(confidence) as it comes."""
    return round(z_score(confidence), digits)


@rounded_z.also(parts.z_score, each=[0.999, 0.9999])
def capped_confidence(confidence: float, cap: float) -> float:
    return z_score(min(confidence, cap))
