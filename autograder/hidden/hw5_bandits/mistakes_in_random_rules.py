"""Mistakes in thompson_arm, and those in epsilon_greedy_arm that are not among the shared ones."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import exploration
from ..parts.exploration import best_actions
from . import parts

Pair = tuple[np.ndarray, np.ndarray]


@mistake("eg-ends-halved", SLIP, exploration.exploring_shares)
def rounded_float(best: np.ndarray) -> np.ndarray:
    """You explore the first and last arms half as often as the others. Draw an integer, not a float to round."""
    weights = np.ones(len(best))
    weights[[0, -1]] = 0.5
    return weights / weights.sum()


@mistake("eg-large-ties-unbroken", SLIP, exploration.best_actions)
def noise_lost_in_rounding(q: np.ndarray) -> np.ndarray:
    """Among very large means, ties go to the lowest index. Tiny noise is lost in rounding there: draw among the tied
    arms."""
    return best_actions(q) if abs(q.max()) < 1e6 else np.arange(len(q)) == q.argmax()


@mistake("eg-ties-by-spacing", SLIP, exploration.greedy_shares)
def first_tie_after_a_random_start(best: np.ndarray) -> np.ndarray:
    """A tied arm is likelier the more worse arms stand just before it. Draw evenly among the tied arms."""
    tied = np.flatnonzero(best)
    shares = np.zeros(len(best))
    shares[tied] = np.diff(tied, prepend=tied[-1] - len(best)) / len(best)
    return shares


@mistake("ts-untried-first", SLIP, parts.contenders)
def first_untried(successes: np.ndarray, failures: np.ndarray) -> np.ndarray:
    """You always pick an untried arm first. Thompson sampling draws for it like any other."""
    untried = np.flatnonzero(successes + failures == 0)
    return untried[:1] if untried.size else np.arange(len(successes))


@first_untried.also(parts.contenders)
def any_untried(successes: np.ndarray, failures: np.ndarray) -> np.ndarray:
    untried = np.flatnonzero(successes + failures == 0)
    return untried if untried.size else np.arange(len(successes))


@mistake("ts-posterior-mean", OTHER_ALGORITHM, parts.contenders)
def best_posterior_mean(successes: np.ndarray, failures: np.ndarray) -> np.ndarray:
    """You choose by the posterior mean, with no draw, so you never explore."""
    return np.array([((1 + successes) / (2 + successes + failures)).argmax()])


@mistake("ts-pulls-as-failures", MISCONCEPTION, parts.evidence)
def pulls_as_failures(successes: np.ndarray, failures: np.ndarray) -> Pair:
    """Your second Beta parameter counts all pulls. It counts the failures."""
    return successes, successes + failures


@mistake("ts-swapped", MISCONCEPTION, parts.evidence)
def swapped(successes: np.ndarray, failures: np.ndarray) -> Pair:
    """You favour the arms that fail: successes and failures have changed places, or you take the lowest draw."""
    return failures, successes


@mistake("ts-counts-ignored", OTHER_ALGORITHM, parts.evidence)
def prior_alone(successes: np.ndarray, failures: np.ndarray) -> Pair:
    """Every arm is equally likely, whatever its successes and failures."""
    return np.zeros_like(successes), np.zeros_like(failures)


@mistake("ts-no-prior", MISCONCEPTION, parts.with_prior)
def no_prior(successes: np.ndarray, failures: np.ndarray) -> Pair:
    """Your Beta parameters are the bare counts. The Beta(1, 1) prior adds 1 to each."""
    return successes, failures


@no_prior.also(parts.with_prior)
def floored_at_one(successes: np.ndarray, failures: np.ndarray) -> Pair:
    return np.maximum(successes, 1), np.maximum(failures, 1)


@mistake("ts-other-prior", SLIP, parts.with_prior, each=[(0.5, 0.5), (2, 2), (1, 2), (2, 1)])
def other_prior(successes: np.ndarray, failures: np.ndarray, prior: tuple[float, float]) -> Pair:
    """You use another prior. Beta(1, 1) adds exactly 1 to the successes and 1 to the failures."""
    return prior[0] + successes, prior[1] + failures
