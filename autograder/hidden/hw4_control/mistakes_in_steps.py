"""Mistakes in one update, or in the probabilities. A training loop that inlines one is diagnosed from here too."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import exploration, updates
from . import parts
from .parts import Update, learn

LOOPS = ("train_sarsa", "train_q_learning", "train_expected_sarsa", "train_mc_control")


@mistake("q-state-zero-falsy", SLIP, parts.target_of)
def state_zero_falsy(u: Update, next_value: float) -> float:
    """When the next state is 0 you do not bootstrap: 0 is false in Python."""
    return updates.td_target(u.r, next_value, u.terminated or not u.s_next, u.gamma)


@mistake("q-alpha-as-gamma", MISCONCEPTION, parts.target_of)
def alpha_as_gamma(u: Update, next_value: float) -> float:
    """The step size stands where the discount belongs."""
    return updates.td_target(u.r, next_value, u.terminated, u.alpha)


@mistake("q-gamma-on-difference", MISCONCEPTION, parts.target_of, each=[True, False])
def gamma_on_difference(u: Update, next_value: float, at_the_end_too: bool) -> float:
    """A bracket puts the old value under gamma. Only the next value is discounted."""
    target = updates.td_target(u.r, next_value, u.terminated, u.gamma)
    return target + (1 - u.gamma) * u.Q[u.s, u.a] if at_the_end_too or not u.terminated else target


@mistake("q-terminal-old-value-lost", SLIP, parts.target_of)
def terminal_old_value_lost(u: Update, next_value: float) -> float:
    """On a terminal step you do not subtract the old value. Only the bootstrap term goes."""
    return u.r + u.Q[u.s, u.a] if u.terminated else updates.bootstrapped(u.r, u.gamma, next_value)


@mistake("q-no-bootstrap", OTHER_ALGORITHM, parts.target_of)
def no_bootstrap(u: Update, next_value: float) -> float:
    """Your target is the reward alone, on every step. The value of what follows plays no part."""
    return u.r


@mistake("q-current-state", MISCONCEPTION, parts.next_row)
def current_state(u: Update) -> np.ndarray:
    """You bootstrap from the state just left, not from the next one."""
    return u.Q[u.s]


@mistake("q-self-loop", SLIP, parts.next_row)
def self_loop(u: Update) -> np.ndarray:
    """When s_next equals s, you bootstrap from a value that you have already changed. Work out the target first."""
    shrunk = u.Q.copy()
    shrunk[u.s, u.a] *= 1 - u.alpha
    return shrunk[u.s_next]


@mistake("q-same-action", MISCONCEPTION, parts.sampled_value)
def same_action(u: Update, a_next: int) -> float:
    """You bootstrap from the action just taken, in the next state. Look again at which next value this method uses."""
    return parts.next_row(u)[u.a]


@same_action.also(parts.best_value)
def same_action_for_best(u: Update) -> float:
    return parts.next_row(u)[u.a]


@mistake("q-argmax-as-value", MISCONCEPTION, parts.largest)
def index_as_value(row: np.ndarray) -> float:
    """You bootstrap from the index of the best action, not from its value."""
    return float(row.argmax())


@mistake("q-max-from-zero", SLIP, parts.largest)
def maximum_from_zero(row: np.ndarray) -> float:
    """Your maximum over the next state is never below zero. Start it from the first value, not from 0."""
    return row.max(initial=0)


@mistake("q-max-over-wrong-entries", MISCONCEPTION, parts.best_value)
def maximum_of_the_table(u: Update) -> float:
    """Your maximum covers the wrong entries. It is over all actions in the row of the next state."""
    return u.Q.max()


@maximum_of_the_table.also(parts.best_value)
def maximum_of_the_column(u: Update) -> float:
    return u.Q[:, u.a].max()


@maximum_of_the_table.also(parts.best_value)
def maximum_without_the_last(u: Update) -> float:
    return parts.next_row(u)[:-1].max()


@maximum_of_the_table.also(parts.best_value)
def best_action_of_the_old_state(u: Update) -> float:
    return parts.next_row(u)[u.Q[u.s].argmax()]


@mistake("q-not-the-max", OTHER_ALGORITHM, parts.best_value, each=[np.mean, np.min, np.sum])
def not_the_maximum(u: Update, summary: np.ufunc) -> float:
    """You bootstrap from the next state's mean, minimum or sum. Q-learning takes the maximum."""
    return summary(parts.next_row(u))


@mistake("sarsa-is-q", OTHER_ALGORITHM, parts.sampled_value)
def sarsa_is_q_learning(u: Update, a_next: int) -> float:
    """You bootstrap from the best next action, as Q-learning does. SARSA uses the one that it takes next."""
    return parts.next_row(u).max()


@mistake("sarsa-action-zero-falsy", SLIP, parts.sampled_value, each=["nothing", "best", "same action"])
def action_zero_falsy(u: Update, a_next: int, instead: str) -> float:
    """When the next action is 0 you treat it as missing: 0 is false in Python."""
    row = parts.next_row(u)
    return row[a_next] if a_next else {"nothing": 0.0, "best": row.max(), "same action": row[u.a]}[instead]


@mistake("q-terminal-no-alpha", MISCONCEPTION, parts.learn)
def terminal_no_alpha(u: Update, target: float) -> None:
    """On a terminal step you overwrite the entry with the reward. It is still a step of size alpha."""
    learn(u._replace(alpha=1.0) if u.terminated else u, target)


@mistake("q-skip-last-update", SLIP, parts.learn)
def terminal_step_skipped(u: Update, target: float) -> None:
    """You do not learn from a terminal step. Its reward is often the one that matters most."""
    if not u.terminated:
        learn(u, target)


@mistake("q-terminal-row-zeroed", SLIP, parts.learn, each=["before", "after"])
def terminal_row_zeroed(u: Update, target: float, when: str) -> None:
    """You set the terminal state's row to zero. Only Q[s, a] may change."""
    if u.terminated and when == "before":
        u.Q[u.s_next] = 0
    learn(u, target)
    if u.terminated and when == "after":
        u.Q[u.s_next] = 0


@mistake("q-whole-row", MISCONCEPTION, parts.learn)
def whole_row_shifted(u: Update, target: float) -> None:
    """You update the whole row of the state. Only the action taken changes."""
    u.Q[u.s] += u.alpha * (target - u.Q[u.s, u.a])


@whole_row_shifted.also(parts.learn)
def whole_row_moved(u: Update, target: float) -> None:
    u.Q[u.s] += u.alpha * (target - u.Q[u.s])


@mistake("td-updates-next", MISCONCEPTION, parts.learn)
def next_state_updated(u: Update, target: float) -> None:
    """You write the update to the next state. It belongs to the state just left."""
    u.Q[u.s_next, u.a] += u.alpha * (target - u.Q[u.s, u.a])


@next_state_updated.also(parts.learn)
def next_state_moved(u: Update, target: float) -> None:
    learn(u._replace(s=u.s_next), target)


@mistake("es-divides-by-states", SLIP, parts.expected_value)
def divides_by_states(u: Update, epsilon: float) -> float:
    """You spread epsilon over the number of states. len(Q) counts rows; the actions are its columns."""
    row = parts.next_row(u)
    return epsilon * row.sum() / len(u.Q) + (1 - epsilon) * row.max()


@mistake("es-epsilon-undivided", MISCONCEPTION, parts.expected_value)
def epsilon_undivided(u: Update, epsilon: float) -> float:
    """Each action gets the weight epsilon. It should be epsilon divided by the number of actions."""
    row = parts.next_row(u)
    return epsilon * row.sum() + (1 - epsilon) * row.max()


@mistake("es-other-policy", MISCONCEPTION, parts.expected_value)
def rest_over_other_actions(u: Update, epsilon: float) -> float:
    """Your expectation gives the best action 1 - epsilon and the others the rest. That is not the policy: exploration
    covers the best action too."""
    *others, best = np.sort(parts.next_row(u))
    return epsilon * np.mean(others) + (1 - epsilon) * best if others else best


@rest_over_other_actions.also(parts.expected_value)
def rest_over_worse_actions(u: Update, epsilon: float) -> float:
    row = parts.next_row(u)
    worse = row[row < row.max()]
    return epsilon * worse.mean() + (1 - epsilon) * row.max() if worse.size else row.max()


@rest_over_other_actions.also(parts.expected_value)
def epsilon_for_each_other_action(u: Update, epsilon: float) -> float:
    row = parts.next_row(u)
    return epsilon * (row.sum() - row.max()) + (1 - epsilon) * row.max()


@mistake("es-greedy-share-lost", MISCONCEPTION, parts.expected_value)
def best_action_not_explored(u: Update, epsilon: float) -> float:
    """The best action misses its share of the exploration, so your weights sum to less than 1."""
    row = parts.next_row(u)
    return epsilon * (row.sum() - row.max()) / len(row) + (1 - epsilon) * row.max()


@best_action_not_explored.also(parts.expected_value)
def best_actions_not_explored(u: Update, epsilon: float) -> float:
    row = parts.next_row(u)
    return epsilon * row[row < row.max()].sum() / len(row) + (1 - epsilon) * row.max()


@mistake("es-ties-overcounted", SLIP, parts.expected_value)
def ties_overcounted(u: Update, epsilon: float) -> float:
    """Every tied action gets the whole greedy weight, so your weights sum to more than 1. They share it."""
    row = parts.next_row(u)
    return epsilon * row.mean() + (1 - epsilon) * row[row == row.max()].sum()


@mistake("es-uniform", OTHER_ALGORITHM, parts.expected_value)
def plain_mean(u: Update, epsilon: float) -> float:
    """You take the plain mean over actions. Weight them by the epsilon-greedy probabilities."""
    return parts.next_row(u).mean()


@mistake("es-is-q", OTHER_ALGORITHM, parts.expected_value)
def expectation_is_maximum(u: Update, epsilon: float) -> float:
    """Your expectation collapses to the maximum, which is Q-learning. Epsilon must play a part."""
    return parts.next_row(u).max()


@mistake("es-flipped", MISCONCEPTION, parts.expected_value)
def expectation_flipped(u: Update, epsilon: float) -> float:
    """In your expectation, epsilon and 1 - epsilon have changed places."""
    row = parts.next_row(u)
    return (1 - epsilon) * row.mean() + epsilon * row.max()


@mistake("es-policy-of-wrong-state", MISCONCEPTION, parts.expected_value)
def policy_of_the_old_state(u: Update, epsilon: float) -> float:
    """You take the probabilities from the state just left. They belong to the next state."""
    return exploration.action_probabilities(u.Q[u.s], epsilon) @ parts.next_row(u)


@mistake("es-mean-for-sum", SLIP, parts.expected_value)
def mean_for_sum(u: Update, epsilon: float) -> float:
    """You average the weighted values. The weights sum to 1 already, so add them up."""
    row = parts.next_row(u)
    return (epsilon * row.mean() + (1 - epsilon) * row.max()) / len(row)


# These give probabilities that do not sum to 1, so no function can draw from them.
DRAWING = ("epsilon_greedy", *LOOPS)


@mistake("es-ties-overcounted", SLIP, exploration.greedy_shares, not_in=DRAWING)
def each_tie_gets_it_all(best: np.ndarray) -> np.ndarray:
    """Every tied action gets the whole 1 - epsilon, so your probabilities sum to more than 1. They share it."""
    return best.astype(float)


@mistake("es-greedy-share-lost", MISCONCEPTION, exploration.exploring_shares, not_in=DRAWING)
def exploration_share_lost(best: np.ndarray) -> np.ndarray:
    """The best actions miss their share of the exploration, so your probabilities sum to less than 1."""
    return ~best / len(best)


@exploration_share_lost.also(exploration.mixed)
def greedy_share_overwrites(rate: float, exploring: np.ndarray, greedy: np.ndarray) -> np.ndarray:
    return np.where(greedy > 0, (1 - rate) * greedy, rate * exploring)


@mistake("es-epsilon-undivided", MISCONCEPTION, exploration.exploring_shares, not_in=DRAWING)
def each_action_gets_epsilon(best: np.ndarray) -> np.ndarray:
    """Each action gets epsilon. It should be epsilon divided by the number of actions."""
    return np.ones(len(best))


@mistake("eg-greedy-share-undivided", MISCONCEPTION, exploration.greedy_shares, not_in=DRAWING)
def greedy_share_over_all_actions(best: np.ndarray) -> np.ndarray:
    """The greedy share is wrong: it is 1 - epsilon in all, split among the best actions."""
    return best / len(best)


@greedy_share_over_all_actions.also(exploration.mixed)
def only_epsilon_divided(rate: float, exploring: np.ndarray, greedy: np.ndarray) -> np.ndarray:
    return rate * exploring + np.where(greedy > 0, 1 - rate * greedy, 0)
