"""Mistakes in choosing epsilon-greedily."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import exploration


def only(action: int | np.integer, among: np.ndarray) -> np.ndarray:
    return np.arange(len(among)) == action


def evenly(mask: np.ndarray) -> np.ndarray:
    """Over the actions in the mask, or over all if it is empty."""
    return mask / mask.sum() if mask.any() else np.full(len(mask), 1 / len(mask))


@mistake("eg-flipped", MISCONCEPTION, exploration.exploration_rate)
def flipped(epsilon: float) -> float:
    """You explore with probability 1 - epsilon and exploit with epsilon. It is the other way round."""
    return 1 - epsilon


@mistake("eg-always-random", OTHER_ALGORITHM, exploration.exploration_rate)
def always_random(epsilon: float) -> float:
    """Your choice ignores the values: it is always uniform."""
    return 1.0


@mistake("eg-never-explores", OTHER_ALGORITHM, exploration.exploration_rate)
def never_explores(epsilon: float) -> float:
    """You never explore: the choice is greedy whatever epsilon is."""
    return 0.0


@mistake("eg-applied-twice", MISCONCEPTION, exploration.exploration_rate)
def either_of_two_coins(epsilon: float) -> float:
    """You explore as often as if epsilon were applied twice. Either flip a coin or draw from the probabilities."""
    return 2 * epsilon - epsilon**2


@either_of_two_coins.also(exploration.exploration_rate)
def both_of_two_coins(epsilon: float) -> float:
    return epsilon**2


@mistake("eg-half-rate", MISCONCEPTION, exploration.exploration_rate)
def half_rate(epsilon: float) -> float:
    """You explore half as often as epsilon says."""
    return epsilon / 2


@mistake("eg-explores-at-zero", SLIP, exploration.exploration_rate, each=[0.1, 0.05, 0.01, 1.0])
def explores_at_zero(epsilon: float, default: float) -> float:
    """With epsilon = 0 you still explore. Look for a default that replaces 0, a floor, or <= where < belongs."""
    return epsilon or default


@explores_at_zero.also(exploration.exploration_rate, each=[0.1, 0.05, 0.01])
def floor_on_epsilon(epsilon: float, floor: float) -> float:
    return max(epsilon, floor)


@mistake("eg-first-tie", SLIP, exploration.greedy_shares)
def first_tie(best: np.ndarray) -> np.ndarray:
    """Ties go to the lowest index, as argmax gives them. All best actions share the greedy choice equally."""
    return evenly(only(best.argmax(), best))


@first_tie.also(exploration.greedy_shares)
def first_tie_unless_all_equal(best: np.ndarray) -> np.ndarray:
    return evenly(best if best.all() else only(best.argmax(), best))


@mistake("eg-last-tie", SLIP, exploration.greedy_shares)
def last_tie(best: np.ndarray) -> np.ndarray:
    """Ties go to the highest index. All best actions share the greedy choice equally."""
    return evenly(only(np.flatnonzero(best)[-1], best))


@mistake("eg-biased-ties", SLIP, exploration.greedy_shares)
def first_tie_counted_twice(best: np.ndarray) -> np.ndarray:
    """Among tied actions, the first is twice as likely as the others. Is it entered twice in your list of ties?"""
    return evenly(best.astype(float) + only(best.argmax(), best))


@first_tie_counted_twice.also(exploration.greedy_shares)
def action_zero_counted_twice(best: np.ndarray) -> np.ndarray:
    return evenly(best.astype(float) + (best & only(0, best)))


@mistake("eg-coin-flip-ties", SLIP, exploration.greedy_shares)
def coin_flip_ties(best: np.ndarray) -> np.ndarray:
    """With three or more tied actions, later ones are likelier. A coin flip at each tie is not an even choice."""
    first, *others = np.flatnonzero(best)
    shares = evenly(only(first, best))
    for action in others:
        shares = shares / 2 + only(action, best) / 2
    return shares


@mistake("eg-excludes-greedy", MISCONCEPTION, exploration.exploring_shares)
def excludes_the_best(best: np.ndarray) -> np.ndarray:
    """Exploration leaves out the best actions. It is uniform over all actions, the best included."""
    return evenly(~best)


@excludes_the_best.also(exploration.exploring_shares)
def excludes_the_chosen_best(best: np.ndarray) -> np.ndarray:
    return evenly(1 - exploration.greedy_shares(best))


@mistake("eg-last-action-missed", SLIP, exploration.exploring_shares)
def last_action_missed(best: np.ndarray) -> np.ndarray:
    """Exploration never picks the last action. The upper bound of rng.integers is already exclusive."""
    return evenly(~only(len(best) - 1, best))


@mistake("eg-first-action-missed", SLIP, exploration.exploring_shares)
def first_action_missed(best: np.ndarray) -> np.ndarray:
    """Exploration never picks action 0. Actions count from 0."""
    return evenly(~only(0, best))


@mistake("eg-index-vs-value", MISCONCEPTION, exploration.best_actions)
def index_for_value(q: np.ndarray) -> np.ndarray:
    """You look for ties by comparing values with argmax, which is an index. Compare them with the maximum."""
    best = q == q.argmax()
    return best if best.any() else ~best


@mistake("eg-action-zero-falsy", SLIP, exploration.best_actions)
def action_zero_falsy(q: np.ndarray) -> np.ndarray:
    """When the best action is 0 you act at random, as if there were none: 0 is false in Python."""
    return q == q.max() if q.argmax() else np.ones(len(q), dtype=bool)


@action_zero_falsy.also(exploration.greedy_shares)
def drawn_zero_falsy(best: np.ndarray) -> np.ndarray:
    shares = evenly(best)
    return np.where(only(0, best), 0, shares) + shares[0] / len(best)


@mistake("eg-argmax-from-zero", SLIP, exploration.best_actions)
def maximum_from_zero(q: np.ndarray) -> np.ndarray:
    """When all values are negative you miss the best action. Start your running maximum at -inf, not at 0."""
    return q == q.max() if q.max() >= 0 else only(0, q)


@maximum_from_zero.also(exploration.best_actions)
def uniform_when_negative(q: np.ndarray) -> np.ndarray:
    return q == q.max() if q.max() >= 0 else np.ones(len(q), dtype=bool)


@mistake("eg-argmin", OTHER_ALGORITHM, exploration.best_actions)
def argmin(q: np.ndarray) -> np.ndarray:
    """Your greedy choice is the action with the lowest value."""
    return q == q.min()


@mistake("eg-largest-magnitude", MISCONCEPTION, exploration.best_actions)
def largest_magnitude(q: np.ndarray) -> np.ndarray:
    """You rank actions by the size of their values, ignoring the sign."""
    return np.abs(q) == np.abs(q).max()


@mistake("eg-loose-ties", SLIP, exploration.best_actions, each=[1e-2, 1e-3, 1e-4, 1e-6])
def loose_ties(q: np.ndarray, gap: float) -> np.ndarray:
    """You treat clearly different values as tied. Compare them unrounded, and no more loosely than numpy.isclose."""
    return q >= q.max() - gap


@loose_ties.also(exploration.best_actions, each=[2, 3, 4, 6])
def rounded_ties(q: np.ndarray, digits: int) -> np.ndarray:
    return q.round(digits) == q.round(digits).max()
