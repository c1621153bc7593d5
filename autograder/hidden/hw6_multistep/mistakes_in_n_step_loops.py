"""Mistakes in when and where the two n-step loops update."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import episodes, updates
from . import parts
from .parts import Entry, Learner, Lookahead, Transition, estimate_at, remember, update_visits

PREDICTION = ["n_step_td_prediction"]
"""Its policy is fixed, so a late update changes nothing there. And its table has no actions."""

# The end of the episode


@mistake("n-step-tail-dropped", MISCONCEPTION, parts.visits_at_the_end)
def tail_dropped(learner: Learner, waiting: range) -> Sequence[int]:
    """When an episode ends, the visits still waiting are never updated. Each gets its update then, from the rewards
    that remain."""
    return parts.visits_due(learner)


@tail_dropped.also(parts.visits_at_the_end)
def leaves_before_the_last_update(learner: Learner, waiting: range) -> Sequence[int]:
    return []


@mistake("n-step-tail-dropped", MISCONCEPTION, parts.visits_at_the_end)
def only_the_oldest(learner: Learner, waiting: range) -> Sequence[int]:
    """When an episode ends, you update only the oldest of the visits still waiting. Each of them gets its update."""
    return waiting[:1]


@mistake("n-step-tail-dropped", MISCONCEPTION, parts.visits_at_the_end)
def dropped_after_truncation(learner: Learner, waiting: range) -> Sequence[int]:
    """When an episode is truncated, the visits still waiting are never updated. They are, however it ends."""
    return waiting if learner.run.terminated else parts.visits_due(learner)


@mistake("n-step-short-episode", SLIP, parts.visits_at_the_end)
def short_episode_dropped(learner: Learner, waiting: range) -> Sequence[int]:
    """An episode with fewer than n steps gets the wrong updates, or none. Each of its visits gets one, when it ends."""
    return waiting if len(learner.steps) >= learner.n else []


@mistake("n-step-tail-off-by-one", SLIP, parts.visits_at_the_end)
def last_visit_missed(learner: Learner, waiting: range) -> Sequence[int]:
    """When an episode ends, one of the visits still waiting is missed, or is updated twice. Check where that loop
    starts and stops."""
    return waiting[:-1]


@last_visit_missed.also(parts.visits_at_the_end)
def last_short_visit_missed(learner: Learner, waiting: range) -> Sequence[int]:
    return waiting[:-1] if learner.n > 1 else waiting


@last_visit_missed.also(parts.visits_at_the_end)
def first_short_visit_missed(learner: Learner, waiting: range) -> Sequence[int]:
    due = parts.visits_due(learner)
    return [*due, *waiting[len(due) + 1 :]]


@last_visit_missed.also(parts.visits_at_the_end)
def last_full_visit_repeated(learner: Learner, waiting: range) -> Sequence[int]:
    return [*parts.visits_due(learner), *waiting]


@mistake("n-step-tail-order", SLIP, parts.visits_at_the_end, each=[True, False])
def newest_first(learner: Learner, waiting: range, full_one_first: bool) -> Sequence[int]:
    """When an episode ends, you update the visits still waiting newest first. Take the oldest first."""
    first = len(parts.visits_due(learner)) if full_one_first else 0
    return [*waiting[:first], *reversed(waiting[first:])]


@mistake("n-step-carried-over", MISCONCEPTION, parts.learn_n_step)
def carried_over(learner: Learner, step: Transition) -> None:
    """Visits that are waiting when an episode ends go on into the next one, and learn from its rewards. Finish them
    when their own episode ends."""
    window = learner.run.notes.setdefault("window", deque(maxlen=learner.n))
    window.append(step)
    if len(window) == learner.n:
        learner.steps, learner.rewards = list(window), [each.r for each in window]
        parts.update_visits(learner, [0])


# During the episode


@mistake("n-step-first-visit-missed", SLIP, parts.update_visits)
def first_visit_missed(learner: Learner, times: Sequence[int]) -> None:
    """The first visit of each episode is never updated. Time 0 is a time like any other."""
    update_visits(learner, [t for t in times if t > 0])


@mistake("n-step-in-blocks", MISCONCEPTION, parts.learn_n_step, each=["the oldest", "all"])
def in_blocks(learner: Learner, step: Transition, updated: str) -> None:
    """You update only after every n-th step, and then start afresh. The window slides: each visit gets its own n
    rewards."""
    remember(learner, step)
    waiting = range(learner.oldest_waiting, len(learner.steps))
    is_over = episodes.is_over(learner.run)
    if is_over or len(waiting) == learner.n:
        parts.update_visits(learner, waiting if is_over or updated == "all" else waiting[:1])
        learner.oldest_waiting = waiting.stop


@mistake("n-step-late", SLIP, parts.visits_due, not_in=PREDICTION)
def one_step_late(learner: Learner) -> range:
    """Your updates come a step late, so choose sees old values. Update a visit as soon as its n rewards are known."""
    return range(learner.oldest_waiting, len(learner.steps) - learner.n)


@mistake("n-step-at-the-end", MISCONCEPTION, parts.visits_due, not_in=PREDICTION)
def all_at_the_end(learner: Learner) -> range:
    """You update only when the episode is over, so choose sees old values. Update a visit as soon as its n rewards are
    known."""
    return range(0)


@mistake("n-step-offline", MISCONCEPTION, parts.learn_n_step, each=["the target", "the whole error"])
def offline(learner: Learner, step: Transition, stale: str) -> None:
    """Your returns all come from the table as it was at the start of the episode. Each update reads it as it then
    stands."""
    remember(learner, step)
    if episodes.is_over(learner.run):
        before, targets = learner.table.copy(), [parts.target_for(learner, t) for t in range(len(learner.steps))]
        for visit, target in zip(learner.steps, targets, strict=True):
            old = (learner.table if stale == "the target" else before)[visit.entry]
            learner.table[visit.entry] += updates.moved(old, updates.step_size(learner.alpha), target) - old


@mistake("n-step-is-monte-carlo", OTHER_ALGORITHM, parts.learn_n_step, each=["forwards", "backwards"])
def monte_carlo(learner: Learner, step: Transition, order: str) -> None:
    """You wait for the end of the episode and learn from whole returns whatever n is, which is Monte Carlo."""
    learn_from_whole_returns(learner, step, order)


def learn_from_whole_returns(learner: Learner, step: Transition, order: str) -> None:
    remember(learner, step)
    if episodes.is_over(learner.run):
        visits, G = [], 0.0
        for each in reversed(learner.steps):
            G = each.r + learner.gamma * G
            visits.append((each.entry, G))
        for entry, G in visits if order == "backwards" else reversed(visits):
            learner.table[entry] += learner.alpha * (G - learner.table[entry])


# What is read and what is written


@mistake("n-step-stale-bootstrap", SLIP, parts.estimate_at, each=["all of them", "the shorter ones"])
def read_once_for_the_tail(learner: Learner, time: int, shared_by: str) -> float:
    """After a truncation you read the last estimate once, for all the visits still waiting. Each update reads the
    table as it then stands, and may change that very entry."""
    if not episodes.is_over(learner.run) or time < len(learner.steps):
        return estimate_at(learner, time)
    reads = learner.run.notes.setdefault(f"reads in episode {learner.run.episode}", [])
    reads.append(estimate_at(learner, time))
    has_full_one = shared_by == "the shorter ones" and len(learner.steps) >= learner.n
    return reads[:2][-1] if has_full_one else reads[0]


@mistake("n-step-wrong-visit", SLIP, parts.entry_to_update)
def latest_visit(learner: Learner, t: int) -> Entry:
    """You write the update to the wrong visit. It belongs to the one whose reward comes first in the return."""
    return learner.steps[-1].entry


@latest_visit.also(parts.entry_to_update)
def visit_after(learner: Learner, t: int) -> Entry:
    return parts.entry_at(learner, t + 1)


@mistake("n-step-wrong-action", SLIP, parts.entry_to_update, each=["latest", "next", "after"], not_in=PREDICTION)
def wrong_action(learner: Learner, t: int, which: str) -> Entry:
    """You update the right state, but with the action of a later step. Keep each action with its state."""
    latest = learner.steps[-1]
    other = {"latest": latest.entry, "next": latest.next_entry, "after": learner.steps[t].next_entry}[which]
    return learner.steps[t].entry[0], other[1]


@mistake("n-step-bootstrap-action", SLIP, parts.target_for, not_in=PREDICTION)
def own_action_in_the_bootstrap(learner: Learner, t: int) -> float:
    """You bootstrap from the state reached, but with the action that is being updated. Use the one chosen there."""
    last, a = learner.steps[-1], learner.steps[t].entry[1]
    row, ending = learner.table[last.next_entry[0]], (last.terminated, episodes.is_over(learner.run))
    return parts.n_step_return(Lookahead(t, learner.n, learner.gamma, learner.rewards, lambda time: row[a], *ending))


@mistake("sarsa-resample", MISCONCEPTION, parts.estimate_of, not_in=PREDICTION)
def chosen_for_the_target(learner: Learner, entry: Entry) -> float:
    """You call choose again for the target. SARSA bootstraps from the very action that it takes next."""
    return learner.table[entry[0], learner.run.notes["choose"](learner.table[entry[0]])]


@mistake("sarsa-is-expected", OTHER_ALGORITHM, parts.estimate_of, not_in=PREDICTION)
def mean_of_the_row(learner: Learner, entry: Entry) -> float:
    """You bootstrap from the mean over the actions. SARSA uses the one that it takes next."""
    return np.mean(learner.table[entry[0]])


@mistake("n-step-redrawn", SLIP, parts.estimate_of, each=["each visit", "each later visit"], not_in=PREDICTION)
def chosen_again_after_truncation(learner: Learner, entry: Entry, chosen_for: str) -> float:
    """After a truncation you call choose more than once. One action serves all the visits still waiting."""
    run, first_read = learner.run, f"read in episode {learner.run.episode}"
    if not run.truncated or run.terminated:
        return learner.table[entry]
    is_chosen_again = chosen_for == "each visit" or first_read in run.notes
    run.notes[first_read] = True
    return learner.table[entry[0], run.notes["choose"](learner.table[entry[0]]) if is_chosen_again else entry[1]]


@mistake("sarsa-is-q", OTHER_ALGORITHM, parts.estimate_of, not_in=PREDICTION)
def best_of_the_row(learner: Learner, entry: Entry) -> float:
    """You bootstrap from the best action, as Q-learning does. SARSA uses the one that it takes next."""
    return np.max(learner.table[entry[0]])
