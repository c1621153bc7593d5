"""Mistakes in PPO's objective and its gradient. Most can be made in either one, or in both."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Terms, ppo_objective, sample_gradients
from .standardising import USUAL_WAYS, standardised

# The ratio


@mistake("ppo-ratio-inverted", SLIP, parts.ratio_of)
def old_over_new(log_probs: np.ndarray, old_log_probs: np.ndarray) -> np.ndarray:
    """Your ratio is the old probability over the new one. It is the other way round."""
    return np.exp(old_log_probs - log_probs)


@mistake("ppo-ratio-of-logs", MISCONCEPTION, parts.ratio_of, each=["quotient", "exp of quotient", "difference", "exps"])
def not_a_ratio(log_probs: np.ndarray, old_log_probs: np.ndarray, form: str) -> np.ndarray:
    """Your ratio is not that of the two probabilities. From their logs, it is the exp of the difference."""
    if form == "difference":
        return (log_probs - old_log_probs).astype(float)
    if form == "exps":
        return np.exp(log_probs) - np.exp(old_log_probs)
    return log_probs / old_log_probs if form == "quotient" else np.exp(log_probs / old_log_probs)


@mistake("ppo-is-reinforce", OTHER_ALGORITHM, parts.ppo_objective)
def plain_policy_gradient(
    log_probs: np.ndarray, old_log_probs: np.ndarray, advantages: np.ndarray, clip: float
) -> tuple[float, np.ndarray]:
    """You weight the log probabilities by the advantages, as the plain policy gradient does. PPO clips a ratio."""
    return parts.to_maximise(*parts.averaged(log_probs * advantages, advantages))


@mistake("pg-standardised", MISCONCEPTION, parts.advantages_to_use, each=USUAL_WAYS)
def advantages_standardised(advantages: np.ndarray, way: tuple[float, int]) -> np.ndarray:
    """You standardise the advantages. Use them as they are given."""
    return standardised(advantages, way)


# The clip


@mistake("ppo-one-edge", MISCONCEPTION, parts.edges, each=["lower", "upper"])
def one_edge(clip: float, kept: str) -> tuple[float, float]:
    """You clip the ratio on one side only. The upper edge matters for positive advantages, the lower for negative."""
    return (1 - clip, np.inf) if kept == "lower" else (-np.inf, 1 + clip)


@mistake("ppo-wrong-edges", SLIP, parts.edges, each=["round 0", "in logs", "reciprocal", "halved", "swapped"])
def wrong_edges(clip: float, form: str) -> tuple[float, float]:
    """You clip the ratio to the wrong range. It runs from 1 - clip up to 1 + clip."""
    return {
        "round 0": (-clip, clip),
        "in logs": (np.exp(-clip), np.exp(clip)),
        "reciprocal": (1 / (1 + clip), 1 + clip),
        "halved": (1 - clip / 2, 1 + clip / 2),
        "swapped": (1 + clip, 1 - clip),
    }[form]


@mistake("ppo-clip-ignored", MISCONCEPTION, parts.edges)
def usual_edges(clip: float) -> tuple[float, float]:
    """You always clip at 0.8 and 1.2, whatever clip is."""
    return 0.8, 1.2


@mistake("ppo-product-clipped", MISCONCEPTION, parts.clipped_term)
def product_clipped(ratio: np.ndarray, advantages: np.ndarray, clip: float) -> np.ndarray:
    """You clip the ratio times the advantage. Clip the ratio alone, and then multiply."""
    return np.clip(ratio * advantages, *parts.edges(clip))


@mistake("ppo-clipped-no-advantage", SLIP, parts.clipped_term)
def advantage_left_out(ratio: np.ndarray, advantages: np.ndarray, clip: float) -> np.ndarray:
    """Your clipped ratio is not multiplied by the advantage. Both sides of the minimum are."""
    return np.clip(ratio, *parts.edges(clip))


# The minimum


def _is_inside(terms: Terms) -> np.ndarray:
    low, high = parts.edges(terms.clip)
    return (low <= terms.ratio) & (terms.ratio <= high)


@mistake("ppo-no-clip", OTHER_ALGORITHM, parts.plain_counts)
def never_clipped(terms: Terms) -> np.ndarray:
    """Nothing is ever clipped: you return the plain mean of ratio times advantage, which PPO is there to limit."""
    return np.full(len(terms.ratio), True)


@mistake("ppo-no-min", MISCONCEPTION, parts.plain_counts)
def always_clipped(terms: Terms) -> np.ndarray:
    """You use the clipped term without the minimum. A ratio that has moved the wrong way must count in full."""
    return _is_inside(terms)


@always_clipped.also(parts.sample_objectives)
def objective_always_clipped(terms: Terms) -> np.ndarray:
    return terms.clipped


@mistake("ppo-max-for-min", MISCONCEPTION, parts.plain_counts)
def larger_term(terms: Terms) -> np.ndarray:
    """You take the larger of the two terms, as for a loss. The objective takes the smaller."""
    return terms.plain >= terms.clipped


@larger_term.also(parts.sample_objectives)
def larger_term_in_the_objective(terms: Terms) -> np.ndarray:
    return np.maximum(terms.plain, terms.clipped)


@mistake("ppo-min-of-ratios", MISCONCEPTION, parts.plain_counts)
def smaller_ratio(terms: Terms) -> np.ndarray:
    """You choose the smaller ratio whatever the advantage's sign. With a negative one, that gives the larger term."""
    return terms.ratio <= parts.edges(terms.clip)[1]


@smaller_ratio.also(parts.has_gradient)
def smaller_ratio_in_the_gradient(terms: Terms) -> np.ndarray:
    return terms.ratio <= parts.edges(terms.clip)[1]


@smaller_ratio.also(parts.sample_objectives)
def smaller_ratio_in_the_objective(terms: Terms) -> np.ndarray:
    return np.minimum(terms.ratio, parts.edges(terms.clip)[1]) * terms.advantages


@mistake("ppo-min-of-means", MISCONCEPTION, parts.sample_objectives)
def smaller_mean(terms: Terms) -> np.ndarray:
    """You average each term first, and take the minimum of the two means. Take it sample by sample."""
    return min(terms.plain, terms.clipped, key=np.mean)


@mistake("ppo-objective-unclipped", MISCONCEPTION, parts.sample_objectives)
def objective_never_clipped(terms: Terms) -> np.ndarray:
    """Your gradient is clipped, but your objective is the plain mean of ratio times advantage."""
    return terms.plain


# The gradient


@mistake("ppo-gradient-unclipped", MISCONCEPTION, parts.has_gradient)
def gradient_never_clipped(terms: Terms) -> np.ndarray:
    """Your gradient ignores the clip. Where the clipped term is the smaller, the objective is flat."""
    return np.full(len(terms.ratio), True)


@mistake("ppo-gradient-zero-outside", MISCONCEPTION, parts.has_gradient)
def gradient_only_inside(terms: Terms) -> np.ndarray:
    """Your gradient is 0 for every ratio beyond an edge. One that has moved the wrong way is still pulled back."""
    return _is_inside(terms)


@mistake("ppo-gradient-zero-inside", SLIP, parts.has_gradient)
def tie_goes_to_the_clip(terms: Terms) -> np.ndarray:
    """Your gradient is 0 between the edges, where the two terms are equal. Is there < where <= belongs?"""
    return terms.plain < terms.clipped


@mistake("ppo-gradient-mask-flipped", SLIP, parts.has_gradient, each=["only there", "and inside"])
def gradient_where_clipped(terms: Terms, where: str) -> np.ndarray:
    """Your gradient is kept where the clipped term is the smaller, and lost where the plain one is. Turn the
    comparison round."""
    return terms.plain > terms.clipped if where == "only there" else terms.plain >= terms.clipped


@mistake("ppo-gradient-no-ratio", MISCONCEPTION, parts.plain_slope)
def with_respect_to_the_ratio(terms: Terms) -> np.ndarray:
    """Your gradient is with respect to the ratio. For log_probs, the chain rule brings in the ratio itself."""
    return terms.advantages


@mistake("ppo-gradient-no-advantage", MISCONCEPTION, parts.plain_slope)
def ratio_alone(terms: Terms) -> np.ndarray:
    """The advantage is missing from your gradient."""
    return terms.ratio


@mistake("ppo-gradient-of-clipped", MISCONCEPTION, parts.clipped_slope)
def clipped_term_has_a_slope(terms: Terms) -> np.ndarray:
    """Where the clipped term counts, you use it as its own gradient. It is a constant there."""
    return terms.clipped


@mistake("ppo-gradient-clipped-ratio", SLIP, parts.plain_slope)
def clipped_ratio_in_the_slope(terms: Terms) -> np.ndarray:
    """Your gradient uses the clipped ratio even where the plain term counts."""
    return terms.clipped


@mistake("ppo-int-dtype", SLIP, parts.ppo_objective, each=["advantages", "log_probs"])
def gradient_like_an_input(
    log_probs: np.ndarray, old_log_probs: np.ndarray, advantages: np.ndarray, clip: float, name: str
) -> tuple[float, np.ndarray]:
    """With integer inputs your gradient loses its fractions: an array of yours has inherited the integer type."""
    objective, gradient = ppo_objective(log_probs, old_log_probs, advantages, clip)
    return objective, gradient.astype((advantages if name == "advantages" else log_probs).dtype)


@gradient_like_an_input.also(parts.sample_gradients)
def integer_gradient_before_the_mean(terms: Terms) -> np.ndarray:
    return sample_gradients(terms).astype(terms.advantages.dtype)


# The mean


@mistake("ppo-sum-for-mean", SLIP, parts.averaged, each=["gradient", "objective", "both"])
def not_divided(objectives: np.ndarray, gradients: np.ndarray, summed: str) -> tuple[Any, np.ndarray]:
    """Your objective or your gradient is that of a sum over the batch. Both are those of the mean."""
    objective = objectives.mean() if summed == "gradient" else objectives.sum()
    return objective, gradients / len(gradients) if summed == "objective" else gradients


@mistake("ppo-mean-of-the-unclipped", SLIP, parts.averaged)
def divided_by_the_unclipped(objectives: np.ndarray, gradients: np.ndarray) -> tuple[Any, np.ndarray]:
    """You divide the gradient by the number of samples that have one. The mean is over the whole batch."""
    return objectives.mean(), gradients / max(np.count_nonzero(gradients), 1)


@mistake("ppo-not-averaged", SLIP, parts.averaged)
def one_objective_for_each_sample(objectives: np.ndarray, gradients: np.ndarray) -> tuple[Any, np.ndarray]:
    """You return an objective for each sample. Return their mean."""
    return objectives, gradients / len(gradients)


@mistake("pg-sign", MISCONCEPTION, parts.to_maximise, each=[(-1, -1), (1, -1), (-1, 1)])
def as_a_loss(objective: float, gradient: np.ndarray, signs: tuple[int, int]) -> tuple[float, np.ndarray]:
    """Your objective or your gradient has the wrong sign, as for a loss. This objective is to be maximised."""
    return signs[0] * objective, signs[1] * gradient
