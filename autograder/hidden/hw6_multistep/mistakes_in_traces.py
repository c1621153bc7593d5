"""Mistakes in TD(lambda) and SARSA(lambda). A loop that inlines `sarsa_lambda_step` is diagnosed from here too."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import updates
from . import parts
from .mistakes_in_n_step_loops import learn_from_whole_returns
from .parts import (
    Entry,
    Learner,
    Transition,
    Update,
    decay,
    delta_of,
    learn_sarsa_lambda,
    sarsa_lambda_update,
    spread,
    td_lambda_update,
)

TD = ["td_lambda_prediction"]
STEP = ["sarsa_lambda_step"]
LOOPS = ["td_lambda_prediction", "train_sarsa_lambda"]

# The TD error


@mistake("q-current-state", MISCONCEPTION, parts.next_value)
def current_state(u: Update) -> float:
    """You bootstrap from the state just left, not from the next one."""
    return u.table[u.entry[0], *u.next_entry[1:]]


@mistake("q-no-bootstrap", OTHER_ALGORITHM, parts.next_value)
def no_bootstrap(u: Update) -> float:
    """Your target is the reward alone, on every step. The value of what follows plays no part."""
    return 0.0


@mistake("q-same-action", MISCONCEPTION, parts.next_value, not_in=TD)
def same_action(u: Update) -> float:
    """You bootstrap from the action just taken, in the next state. SARSA uses the one that it takes next."""
    return u.table[u.next_entry[0], u.entry[1]]


@mistake("sarsa-is-q", OTHER_ALGORITHM, parts.next_value, not_in=TD)
def best_action(u: Update) -> float:
    """You bootstrap from the best next action, as Q-learning does. SARSA uses the one that it takes next."""
    return u.table[u.next_entry[0]].max()


@mistake("sarsa-is-expected", OTHER_ALGORITHM, parts.next_value, not_in=TD)
def mean_over_actions(u: Update) -> float:
    """You bootstrap from the mean over the next actions. SARSA uses the one that it takes next."""
    return u.table[u.next_entry[0]].mean()


@mistake("q-terminal-old-value-lost", SLIP, parts.delta_of)
def terminal_old_value_lost(u: Update) -> float:
    """On a terminal step you do not subtract the old value. Only the bootstrap term goes."""
    return u.r if u.terminated else delta_of(u)


@mistake("q-gamma-on-difference", MISCONCEPTION, parts.delta_of)
def gamma_on_difference(u: Update) -> float:
    """A bracket puts the old value under gamma. Only the next value is discounted."""
    return delta_of(u) + (1 - u.gamma) * u.table[u.entry]


@mistake("trace-lambda-in-target", MISCONCEPTION, parts.delta_of)
def lambda_in_the_target(u: Update) -> float:
    """Your TD error discounts by gamma * lam. lam belongs only in the decay of the traces."""
    return delta_of(u._replace(gamma=u.gamma * u.lam))


@mistake("trace-lambda-for-gamma", SLIP, parts.delta_of)
def lambda_for_gamma(u: Update) -> float:
    """In your TD error, lam stands where gamma belongs. Have the two changed places?"""
    return delta_of(u._replace(gamma=u.lam))


# Marking a visit


@mistake("trace-replacing", MISCONCEPTION, parts.accumulate)
def replacing(u: Update) -> None:
    """A visit sets its trace to 1, which is a replacing trace. Here traces accumulate: a visit adds 1."""
    parts.replace(u)


@mistake("trace-accumulating", MISCONCEPTION, parts.replace)
def accumulating(u: Update) -> None:
    """A visit adds 1 to its trace, which is an accumulating trace. Here traces are replacing: a visit sets it to 1."""
    parts.accumulate(u)


@mistake("trace-dutch", MISCONCEPTION, parts.accumulate)
def dutch(u: Update) -> None:
    """A visit shrinks its trace by 1 - alpha and adds 1, which is a dutch trace. That is not the kind asked for."""
    u.traces[u.entry] = (1 - u.alpha) * u.traces[u.entry] + 1


@mistake("trace-row-cleared", SLIP, parts.replace)
def other_actions_cleared(u: Update) -> None:
    """A visit clears the traces of the state's other actions, as some texts do. Here they are kept."""
    u.traces[u.entry[0]] = 0
    u.traces[u.entry] = 1


@mistake("trace-wrong-entry", SLIP, parts.entry_to_mark)
def next_entry_marked(u: Update) -> Any:
    """You mark the wrong trace. It is that of the step just taken, not of where it led."""
    return u.next_entry


@mistake("trace-wrong-entry", SLIP, parts.entry_to_mark, not_in=TD)
def whole_row_marked(u: Update) -> Any:
    """You mark the traces of all the state's actions. Only that of the action taken is set."""
    return u.entry[0]


@mistake("trace-wrong-entry", SLIP, parts.entry_to_mark, each=["(a, s)", "(s, a_next)"], not_in=TD)
def other_index(u: Update, index: str) -> Any:
    """You mark the wrong trace. It is Z[s, a]."""
    return u.entry[::-1] if index == "(a, s)" else (u.entry[0], u.next_entry[1])


# The decay


@mistake("trace-no-gamma", MISCONCEPTION, parts.decay_rate)
def no_gamma(u: Update) -> float:
    """Your traces decay by lam alone. They decay by gamma * lam."""
    return u.lam


@mistake("trace-no-lambda", MISCONCEPTION, parts.decay_rate)
def no_lambda(u: Update) -> float:
    """Your traces decay by gamma alone. They decay by gamma * lam."""
    return u.gamma


@mistake("trace-wrong-decay", MISCONCEPTION, parts.decay_rate, each=["gamma (1 - lam)", "alpha lam", "1 - gamma lam"])
def other_rate(u: Update, rate: str) -> float:
    """Your traces decay at the wrong rate. Each step multiplies them by gamma * lam, once."""
    rates = {"gamma (1 - lam)": u.gamma * (1 - u.lam), "alpha lam": u.alpha * u.lam}
    return rates.get(rate, 1 - u.gamma * u.lam)


@other_rate.also(parts.decay_rate)
def decayed_twice(u: Update) -> float:
    return (u.gamma * u.lam) ** 2


@mistake("trace-never-decays", MISCONCEPTION, parts.decay_rate, not_in=STEP)
def never_decays(u: Update) -> float:
    """Your traces never decay. Each step multiplies all of them by gamma * lam."""
    return 1.0


@mistake("trace-decay-not-kept", SLIP, parts.decay, not_in=LOOPS)
def decay_not_kept(u: Update) -> None:
    """The caller's traces do not decay. Multiply them in place: `Z = Z * ...` makes a new array that nobody sees."""


@mistake("trace-decays-one-entry", MISCONCEPTION, parts.decay)
def one_trace_decays(u: Update) -> None:
    """Only the trace of the entry just visited decays. All of them do, at every step."""
    u.traces[u.entry] *= parts.decay_rate(u)


@mistake("trace-terminal-decay", SLIP, parts.decay, each=[1.0, 0.0], not_in=LOOPS)
def no_terminal_decay(u: Update, factor: float) -> None:
    """On a terminal step you leave the traces as they are, as the book does, or clear them. Here they decay as on any
    other step."""
    u.traces[...] *= factor if u.terminated else parts.decay_rate(u)


@mistake("trace-cleared-early", SLIP, parts.td_lambda_update)
def cleared_before_the_last_update(u: Update) -> None:
    """You clear the traces before a terminal step's update, so its error reaches only the last state."""
    if u.terminated:
        u.traces[...] = 0
    td_lambda_update(u)


@mistake("trace-terminal-one-entry", SLIP, parts.sarsa_lambda_update, each=["untouched", "updated"])
def one_entry_at_the_end(u: Update, traces: str) -> None:
    """On a terminal step you update only Q[s, a]. That error reaches every entry too, by its trace."""
    if not u.terminated:
        return sarsa_lambda_update(u)
    u.table[u.entry] += updates.step_size(u.alpha) * parts.delta_of(u)
    if traces == "updated":
        parts.replace(u)
        parts.decay(u)


@mistake("trace-cut-off", SLIP, parts.decay, each=[1e-2, 1e-3, 1e-4])
def small_traces_dropped(u: Update, threshold: float) -> None:
    """You drop traces once they are small. Keep them all."""
    decay(u)
    u.traces[u.traces < threshold] = 0


# The order of the three lines


@mistake("trace-order", SLIP, parts.td_lambda_update)
def decays_the_new_trace(u: Update) -> None:
    """Your traces decay after the visit is marked and before the update, so the new mark is already below 1."""
    delta = parts.delta_of(u)
    parts.accumulate(u)
    parts.decay(u)
    parts.spread(u, delta)


@decays_the_new_trace.also(parts.sarsa_lambda_update)
def decays_the_new_replacing_trace(u: Update) -> None:
    delta = parts.delta_of(u)
    parts.replace(u)
    parts.decay(u)
    parts.spread(u, delta)


@mistake("trace-order", SLIP, parts.sarsa_lambda_update, not_in=LOOPS)
def decays_first(u: Update) -> None:
    """You decay the traces before you mark the visit, as TD(lambda) does. In this step the decay comes last."""
    delta = parts.delta_of(u)
    parts.decay(u)
    parts.replace(u)
    parts.spread(u, delta)


@mistake("trace-marked-late", SLIP, parts.td_lambda_update, each=["before", "after"])
def marked_late(u: Update, decays: str) -> None:
    """You update the table before you mark the visit, so a step's own error misses it."""
    if decays == "before":
        parts.decay(u)
    parts.spread(u, parts.delta_of(u))
    if decays == "after":
        parts.decay(u)
    parts.accumulate(u)


@marked_late.also(parts.sarsa_lambda_update, each=["before", "after"])
def replaced_late(u: Update, decays: str) -> None:
    parts.spread(u, parts.delta_of(u))
    for change in (parts.decay, parts.replace) if decays == "before" else (parts.replace, parts.decay):
        change(u)


# The update


@mistake("trace-one-step", OTHER_ALGORITHM, parts.spread)
def one_entry_updated(u: Update, delta: float) -> None:
    """Each TD error changes only the entry just visited, as in the one-step method. It changes every entry, by its
    trace."""
    u.table[u.entry] += updates.step_size(u.alpha) * delta * u.traces[u.entry]


@mistake("trace-one-step", OTHER_ALGORITHM, parts.sarsa_lambda_update)
def traces_untouched(u: Update) -> None:
    """You make a one-step SARSA update, in which the traces play no part."""
    u.table[u.entry] += updates.step_size(u.alpha) * parts.delta_of(u)


@mistake("trace-one-step", OTHER_ALGORITHM, parts.replace)
def all_others_cleared(u: Update) -> None:
    """Each TD error changes only the entry just visited, as in the one-step method. Keep the other traces."""
    u.traces[...] = 0
    u.traces[u.entry] = 1


@mistake("trace-one-step", OTHER_ALGORITHM, parts.clears_traces)
def cleared_every_step(learner: Learner) -> bool:
    """Each TD error changes only the entry just visited, as in the one-step method. Traces last for the episode."""
    return True


@mistake("trace-one-row", MISCONCEPTION, parts.spread, not_in=TD)
def one_row_updated(u: Update, delta: float) -> None:
    """You update only the row of the state just left. Every entry changes, by its trace."""
    u.table[u.entry[0]] += updates.step_size(u.alpha) * delta * u.traces[u.entry[0]]


@mistake("trace-not-in-update", MISCONCEPTION, parts.spread, each=["all", "marked", "all, by the visit's trace"])
def traces_not_used(u: Update, delta: float, entries: str) -> None:
    """Your entries all move by the same amount. Each moves in proportion to its own trace."""
    weights: Any = {"all": 1.0, "marked": u.traces > 0}.get(entries, u.traces[u.entry])
    u.table[...] += updates.step_size(u.alpha) * delta * weights


@mistake("q-assign-delta", MISCONCEPTION, parts.spread)
def increment_kept(u: Update, delta: float) -> None:
    """You keep the increment in place of adding it to the old values."""
    u.table[...] = updates.step_size(u.alpha) * delta * u.traces


@mistake("trace-own-errors", MISCONCEPTION, parts.spread)
def own_errors(u: Update, delta: float) -> None:
    """Each entry moves towards this step's target, by an error of its own. One delta, that of this step, serves all."""
    u.table[...] += updates.step_size(u.alpha) * (delta + u.table[u.entry] - u.table) * u.traces


@mistake("trace-delta-recomputed", SLIP, parts.spread)
def delta_recomputed(u: Update, delta: float) -> None:
    """You work delta out again for each entry, from a table that is half updated. Work it out once, first."""
    for entry in zip(*u.traces.nonzero(), strict=True):
        u.table[entry] += updates.step_size(u.alpha) * parts.delta_of(u) * u.traces[entry]


@mistake("trace-update-not-kept", SLIP, parts.spread, not_in=LOOPS)
def update_not_kept(u: Update, delta: float) -> None:
    """The caller's Q never changes. Add to it in place: `Q = Q + ...` makes a new array that nobody sees."""


@mistake("q-skip-last-update", SLIP, parts.spread, not_in=TD)
def terminal_step_skipped(u: Update, delta: float) -> None:
    """You do not learn from a terminal step. Its reward is often the one that matters most."""
    if not u.terminated:
        spread(u, delta)


# The loops


@mistake("trace-kept-across-episodes", MISCONCEPTION, parts.clears_traces)
def kept_across_episodes(learner: Learner) -> bool:
    """Your traces carry over into the next episode, whose rewards then reach states that had no part in them. Clear
    them for each episode."""
    return False


@mistake("trace-kept-after-truncation", SLIP, parts.clears_traces)
def kept_after_truncation(learner: Learner) -> bool:
    """Your traces are cleared after termination, but not after a truncation. Clear them for every episode."""
    run = learner.run
    follows_termination, run.notes["terminated"] = run.notes.get("terminated", False), run.terminated
    return follows_termination


@mistake("trace-nonzero-start", SLIP, parts.new_traces)
def traces_start_at_one(shape: Entry) -> np.ndarray:
    """Your traces do not start from zeros."""
    return np.ones(shape)


@mistake("trace-offline", MISCONCEPTION, parts.learn_td_lambda)
def offline(learner: Learner, step: Transition) -> None:
    """Your TD errors come from V as it was at the start of the episode. Each step uses the result of the last."""
    if learner.run.t == 1:
        learner.run.notes["V"] = learner.table.copy()
    parts.prepare_traces(learner)
    old = learner.run.notes["V"]
    new = old.copy()
    parts.td_lambda_update(Update(new, learner.traces, *step, learner.alpha, learner.gamma, learner.lam))
    learner.table += new - old


@mistake("trace-forward-view", OTHER_ALGORITHM, parts.learn_td_lambda)
def forward_view(learner: Learner, step: Transition) -> None:
    """You wait for the end of the episode and move each visit towards its lambda-return. TD(lambda) learns at every
    step, through traces."""
    parts.remember(learner, step)
    if learner.run.terminated or learner.run.truncated:
        V, visits = learner.table, [each.entry for each in learner.steps]
        values = np.array([V[entry] for entry in (*visits, step.next_entry)])
        targets = parts.lambda_returns(np.array(learner.rewards), values, step.terminated, learner.gamma, learner.lam)
        for entry, target in zip(visits, targets, strict=True):
            V[entry] += learner.alpha * (target - V[entry])


@mistake("td-is-monte-carlo", OTHER_ALGORITHM, parts.learn_td_lambda, each=["forwards", "backwards"])
def monte_carlo(learner: Learner, step: Transition, order: str) -> None:
    """You wait for the end of the episode and learn from whole returns whatever lam is, which is Monte Carlo."""
    learn_from_whole_returns(learner, step, order)


@mistake("trace-watkins", OTHER_ALGORITHM, parts.learn_sarsa_lambda)
def watkins(learner: Learner, step: Transition) -> None:
    """You bootstrap from the best action and cut the traces after any other, which is Watkins's Q(lambda)."""
    entry, r, (s_next, a_next), terminated = step
    row = learner.table[s_next]
    best = a_next if row[a_next] == row.max() else int(row.argmax())
    learn_sarsa_lambda(learner, Transition(entry, r, (s_next, best), terminated))
    if best != a_next:
        learner.traces[...] = 0
