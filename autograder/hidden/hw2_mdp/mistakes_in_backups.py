"""Mistakes in looking one step ahead, and in averaging or choosing among the actions."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts

# Looking ahead


@mistake("dp-zero-gamma-falsy", SLIP, parts.discount)
def zero_read_as_missing(gamma: float) -> float:
    """With gamma = 0 you use another gamma. Is 0 being read as 'not given'?"""
    return gamma or 1.0


@mistake("dp-no-gamma", MISCONCEPTION, parts.discount)
def no_gamma(gamma: float) -> float:
    """Gamma is missing from your look-ahead: the next state's value is not discounted."""
    return 1.0


@no_gamma.also(parts.action_scores)
def undiscounted_scores(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return parts.q_from_v(P, R, V, 1.0)


@mistake("dp-gamma-on-reward", MISCONCEPTION, parts.immediate_reward)
def reward_discounted(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    """Gamma multiplies the reward too. It discounts only the value of the next state, not the reward."""
    return gamma * R


@mistake("dp-gamma-twice", MISCONCEPTION, parts.discount)
def gamma_twice(gamma: float) -> float:
    """You discount the next state's value twice."""
    return gamma**2


@mistake("dp-reward-weighted-again", MISCONCEPTION, parts.immediate_reward)
def reward_weighted_again(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    """You put R inside the sum over next states, so you lose the reward of steps that end the episode. R is an
    expectation already."""
    return R * P.sum(axis=2)


@mistake("dp-reward-per-next-state", MISCONCEPTION, parts.immediate_reward)
def reward_per_next_state(P: np.ndarray, R: np.ndarray, gamma: float) -> np.ndarray:
    """You add the reward once for every next state. It counts once per action."""
    return R * len(P)


@mistake("dp-last-outcome", MISCONCEPTION, parts.expected_next_value)
def last_next_state(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    """You keep only the last next state. The look-ahead is a sum over all of them."""
    return P[:, :, -1] * V[-1]


@mistake("dp-own-state-value", MISCONCEPTION, parts.expected_next_value)
def own_state_value(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    """You bootstrap from the value of the state just left, not of the next state."""
    return P.sum(axis=2) * V[:, None]


# This adds the same to every action, so in a choice of actions it shows as dp-greedy-on-reward.
@mistake("dp-own-state-value", MISCONCEPTION, parts.expected_next_value, not_in=["policy_from_v", "policy_iteration"])
def own_state_value_unweighted(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    """You bootstrap from the value of the state just left, not of the next state."""
    return np.broadcast_to(V[:, None], P.shape[:2])


@mistake("dp-transposed", SLIP, parts.expected_next_value)
def transposed(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    """You read the transitions backwards, from the next state to this one. The next state is the last axis."""
    return P.transpose(2, 1, 0) @ V


@transposed.also(parts.evaluation_backup)
def chain_transposed(P: np.ndarray, R: np.ndarray, policy: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return parts.v_from_q(R, policy) + gamma * V @ np.einsum("sa,sat->st", policy, P)


@mistake("dp-likeliest-outcome", MISCONCEPTION, parts.expected_next_value)
def likeliest_next_state(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    """You look only at the likeliest next state. Weight them all by their probabilities."""
    return V[P.argmax(axis=2)]


@likeliest_next_state.also(parts.expected_next_value)
def likeliest_unless_it_ends(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    return P.sum(axis=2) * V[P.argmax(axis=2)]


@mistake("dp-small-chances-dropped", SLIP, parts.expected_next_value)
def unlikely_next_states_dropped(P: np.ndarray, V: np.ndarray) -> np.ndarray:
    """You leave out terms with a small probability. They all count."""
    return np.where(P > 1e-3, P, 0.0) @ V


@unlikely_next_states_dropped.also(parts.action_weights)
def unlikely_actions_dropped(policy: np.ndarray) -> np.ndarray:
    return np.where(policy > 1e-3, policy, 0.0)


# Averaging over the policy


@mistake("dp-eval-takes-max", OTHER_ALGORITHM, parts.v_from_q)
def best_for_average(Q: np.ndarray, policy: np.ndarray) -> np.ndarray:
    """You ignore the policy's probabilities. Evaluation weights each action by how often the policy takes it."""
    return Q.max(axis=1)


@best_for_average.also(parts.action_weights)
def equal_weights(policy: np.ndarray) -> np.ndarray:
    return np.full(policy.shape, 1 / policy.shape[1])


@best_for_average.also(parts.action_weights)
def no_weights(policy: np.ndarray) -> np.ndarray:
    return np.ones(policy.shape)


@mistake("dp-likeliest-action", MISCONCEPTION, parts.action_weights)
def likeliest_action(policy: np.ndarray) -> np.ndarray:
    """You use only the policy's likeliest action. Weight every action by its probability."""
    return np.eye(policy.shape[1])[policy.argmax(axis=1)]


@mistake("dp-possible-actions-equal", MISCONCEPTION, parts.action_weights)
def possible_actions_equal(policy: np.ndarray) -> np.ndarray:
    """You give the same weight to every action that the policy can take. Weight each by its probability."""
    possible = policy > 0
    return possible / possible.sum(axis=1, keepdims=True)


@mistake("dp-mean-for-sum", SLIP, parts.total_per_state)
def mean_for_sum(weighted: np.ndarray) -> np.ndarray:
    """You average the weighted values. The weights sum to 1 already, so add them up."""
    return weighted.mean(axis=1)


@mistake("dp-last-action", MISCONCEPTION, parts.total_per_state)
def last_term(weighted: np.ndarray) -> np.ndarray:
    """Only the last action counts in a state's value. Every action has to be taken into account."""
    return weighted[:, -1]


@last_term.also(parts.best_values)
def last_action_value(Q: np.ndarray) -> np.ndarray:
    return Q[:, -1]


@mistake("dp-wrong-axis", SLIP, parts.total_per_state)
def total_per_action(weighted: np.ndarray) -> np.ndarray:
    """You reduce over states where you should reduce over actions."""
    return weighted.sum(axis=0)


@total_per_action.also(parts.best_actions)
def best_states(Q: np.ndarray) -> np.ndarray:
    return Q.argmax(axis=0)


# Choosing the best


@mistake("dp-greedy-no-reward", MISCONCEPTION, parts.action_scores)
def next_value_alone(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """You rank actions by the value of the next state alone. The look-ahead includes the reward."""
    return parts.expected_next_value(P, V)


@next_value_alone.also(parts.action_scores)
def discounted_next_value_alone(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    return gamma * parts.expected_next_value(P, V)


@mistake("dp-greedy-on-reward", OTHER_ALGORITHM, parts.action_scores)
def reward_alone(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """Your choice follows the immediate reward alone: the value of the next state plays no part in it."""
    return R


@mistake("dp-max-from-zero", SLIP, parts.best_values, each=[0.0, -1.0])
def best_value_from(Q: np.ndarray, start: float) -> np.ndarray:
    """When all values are far enough below zero you miss the best one, as a running maximum does that starts at a
    number such as 0 or -1. It must start at -inf."""
    return Q.max(axis=1, initial=start)


@best_value_from.also(parts.compared_values, each=[0.0, -1.0, -1e9])
def best_action_from(Q: np.ndarray, start: float) -> np.ndarray:
    return np.maximum(Q, start)


@mistake("dp-argmin", OTHER_ALGORITHM, parts.best_actions)
def worst_actions(Q: np.ndarray) -> np.ndarray:
    """You pick the worst action."""
    return Q.argmin(axis=1)


@worst_actions.also(parts.best_values)
def worst_values(Q: np.ndarray) -> np.ndarray:
    return Q.min(axis=1)


@mistake("dp-average-for-max", OTHER_ALGORITHM, parts.best_values)
def average_values(Q: np.ndarray) -> np.ndarray:
    """You average over the actions, which evaluates a random policy. Value iteration takes the best action."""
    return Q.mean(axis=1)


@mistake("dp-value-for-action", MISCONCEPTION, parts.best_actions)
def value_for_action(Q: np.ndarray) -> np.ndarray:
    """You return the best value where the best action is asked for."""
    return Q.max(axis=1)


@mistake("dp-action-for-value", MISCONCEPTION, parts.best_values)
def action_for_value(Q: np.ndarray) -> np.ndarray:
    """You take the number of the best action where its value is asked for."""
    return Q.argmax(axis=1).astype(float)


@mistake("dp-largest-magnitude", MISCONCEPTION, parts.compared_values)
def magnitudes(Q: np.ndarray) -> np.ndarray:
    """You rank actions by the size of their values, ignoring the sign."""
    return np.abs(Q)


# In policy iteration this shows as dp-wide-margin.
@mistake("dp-values-rounded", SLIP, parts.compared_values, each=[1, 2, 3, 4], not_in=["policy_iteration"])
def rounded(Q: np.ndarray, digits: int) -> np.ndarray:
    """Close calls go wrong: you treat different values as equal, as rounding them or a wide margin for ties does."""
    return Q.round(digits)


@rounded.also(parts.compared_values)
def wide_ties(Q: np.ndarray) -> np.ndarray:
    best = Q.max(axis=1, keepdims=True)
    return np.where(np.isclose(Q, best, rtol=1e-3), best, Q)


@mistake("dp-tied-actions-added", SLIP, parts.best_actions)
def tied_actions_added(Q: np.ndarray) -> np.ndarray:
    """When actions tie, you return the sum of their numbers. Pick one of them."""
    is_best = np.equal(Q, Q.max(axis=1, keepdims=True))
    return is_best @ np.arange(Q.shape[1])


@mistake("dp-policy-table", SLIP, parts.policy_from_q, not_in=["policy_iteration"])
def table_of_probabilities(Q: np.ndarray) -> np.ndarray:
    """You return a table of probabilities, where one action per state is asked for."""
    return np.eye(Q.shape[1])[parts.best_actions(parts.compared_values(Q))]
