"""Mistakes in prioritized sweeping."""

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import updates
from . import parts
from .parts import Entry, Step, dequeue, error_of, leading_to, offer, record_outcome
from .parts import PrioritizedSweeping as Agent


@mistake("sweep-signed-priority", MISCONCEPTION, parts.priority_of)
def signed(error: float) -> float:
    """Your priority is the error with its sign, so values that are too high are never corrected. It is the size."""
    return error


@mistake("sweep-squared-priority", SLIP, parts.priority_of)
def squared(error: float) -> float:
    """You compare the square of the error with theta. The priority is its absolute value."""
    return error**2


@mistake("sweep-priority-times-alpha", MISCONCEPTION, parts.error_for_priority)
def size_of_the_change(agent: Agent, step: Step) -> float:
    """Your priority is alpha times the error. It is the size of the error itself."""
    return agent.alpha * error_of(agent, step)


@mistake("sweep-priority-is-target", MISCONCEPTION, parts.error_for_priority)
def target_alone(agent: Agent, step: Step) -> float:
    """Your priority is the size of the target. It is that of the error: the target minus Q[s, a]."""
    return error_of(agent, step) + agent.Q[step.pair]


@mistake("sweep-priority-not-masked", SLIP, parts.error_for_priority)
def priority_not_masked(agent: Agent, step: Step) -> float:
    """Your priority bootstraps from outcomes that were terminated. It uses the same error as the update."""
    return error_of(agent, step._replace(terminated=False))


@mistake("sweep-priority-no-gamma", MISCONCEPTION, parts.error_for_priority)
def priority_without_gamma(agent: Agent, step: Step) -> float:
    """Gamma is missing from your priority. It uses the same error as the update."""
    return parts.q_target(agent.Q, step, 1.0) - agent.Q[step.pair]


@mistake("sweep-threshold-included", SLIP, parts.is_worth_queueing)
def at_the_threshold(agent: Agent, entry: Entry) -> bool:
    """You queue a pair whose priority equals theta. It must be above."""
    return entry.priority >= agent.theta


@mistake("sweep-no-threshold", MISCONCEPTION, parts.is_worth_queueing, each=[-1, 0])
def no_threshold(agent: Agent, entry: Entry, bound: float) -> bool:
    """You queue pairs whose priority is not above theta."""
    return entry.priority > bound


@no_threshold.also(parts.offer_real_step)
def real_step_always_queued(agent: Agent, real: Step) -> None:
    _offer_regardless(agent, real)


@no_threshold.also(parts.offer_predecessor)
def predecessors_always_queued(agent: Agent, earlier: Step, removed: Entry) -> None:
    _offer_regardless(agent, earlier)


def _offer_regardless(agent: Agent, step: Step) -> None:
    error = parts.error_for_priority(agent, step)
    parts.enqueue(agent, Entry(parts.priority_of(error), step, error))


@mistake("sweep-threshold-reversed", MISCONCEPTION, parts.is_worth_queueing)
def below_the_threshold(agent: Agent, entry: Entry) -> bool:
    """You queue the pairs whose priority is below theta, not those above."""
    return entry.priority < agent.theta


@mistake("sweep-newer-priority", SLIP, parts.entry_to_keep)
def newer(old: Entry, new: Entry) -> Entry:
    """When a queued pair is offered again, it gets the new priority even if that is smaller. It keeps the larger."""
    return new


@mistake("sweep-older-priority", SLIP, parts.entry_to_keep)
def older(old: Entry, new: Entry) -> Entry:
    """When a queued pair is offered again, its priority stays even if the new one is larger. It keeps the larger."""
    return old


@mistake("sweep-smaller-priority", SLIP, parts.entry_to_keep)
def smaller(old: Entry, new: Entry) -> Entry:
    """When a queued pair is offered again, you keep the smaller priority. It keeps the larger."""
    return new if new.priority < old.priority else old


@mistake("sweep-priorities-added", MISCONCEPTION, parts.entry_to_keep)
def added(old: Entry, new: Entry) -> Entry:
    """When a queued pair is offered again, you add the two priorities. It keeps the larger."""
    return new._replace(priority=old.priority + new.priority)


@mistake("sweep-duplicates", SLIP, parts.enqueue)
def duplicates(agent: Agent, entry: Entry) -> None:
    """A pair can be in your queue more than once, and each entry uses up a planning update. It has at most one."""
    agent.queue.append(entry)


@mistake("sweep-enters-once", MISCONCEPTION, parts.is_worth_queueing)
def enters_once(agent: Agent, entry: Entry) -> bool:
    """A pair that has left your queue cannot enter it again. It can, whenever its error is large enough."""
    is_queued = any(each.step.pair == entry.step.pair for each in agent.queue)
    if entry.priority <= agent.theta or (entry.step.pair in agent.notes and not is_queued):
        return False
    agent.notes[entry.step.pair] = True
    return True


@mistake("sweep-lowest-first", SLIP, parts.next_position)
def lowest_first(queue: list[Entry]) -> int:
    """You remove the pair of lowest priority. If you use heapq, note that it gives the smallest item first."""
    return parts.a_best_action(-np.array([entry.priority for entry in queue]))


@mistake("sweep-no-priorities", OTHER_ALGORITHM, parts.next_position, each=[0, -1])
def by_arrival(queue: list[Entry], position: int) -> int:
    """You take pairs from the queue in an order that ignores their priorities. The highest comes first."""
    return position


@by_arrival.also(parts.next_position)
def by_key(queue: list[Entry]) -> int:
    return max(range(len(queue)), key=lambda position: queue[position].step.pair)


@mistake("sweep-not-removed", SLIP, parts.dequeue)
def not_removed(agent: Agent) -> Entry:
    """The pair that you update stays in the queue."""
    entry = dequeue(agent)
    agent.queue.append(entry)
    return entry


@mistake("sweep-queue-cleared", MISCONCEPTION, parts.queue_for_next_call)
def cleared(queue: list[Entry], real: Step) -> list[Entry]:
    """Your queue starts empty in each call. What is left in it waits for the next."""
    return []


@mistake("sweep-queue-cleared-at-the-end", MISCONCEPTION, parts.queue_for_next_call)
def cleared_at_the_end(queue: list[Entry], real: Step) -> list[Entry]:
    """You empty the queue when an episode ends. What is left in it waits for the next call."""
    return [] if real.terminated else queue


@mistake("sweep-until-empty", MISCONCEPTION, parts.planning_steps, not_in=["DynaQ", "DynaQPlus"])
def until_empty(agent: Agent, real: Step) -> int:
    """You go on until the queue is empty. One call makes n_planning updates at most."""
    return 100  # enough to empty it in the tests that have a threshold


@mistake("sweep-real-update", MISCONCEPTION, parts.offer_real_step)
def updated_then_offered(agent: Agent, real: Step) -> None:
    """You give the real step an update of its own, as Dyna-Q does. Here it is only offered to the queue."""
    parts.q_update(agent.Q, real, agent.alpha, agent.gamma)
    parts.offer(agent, real)


@updated_then_offered.also(parts.offer_real_step)
def offered_then_updated(agent: Agent, real: Step) -> None:
    parts.offer(agent, real)
    parts.q_update(agent.Q, real, agent.alpha, agent.gamma)


@mistake("sweep-model-only-if-queued", SLIP, parts.record_outcome)
def modelled_only_if_queued(agent: Agent, real: Step) -> None:
    """A step enters your model only if it is queued. Every step does, or it could not be found as a predecessor."""
    if abs(error_of(agent, real)) > agent.theta:
        record_outcome(agent, real)


@mistake("sweep-old-outcome", SLIP, parts.outcome_to_sweep)
def outcome_in_the_queue(agent: Agent, entry: Entry) -> Step:
    """You update a pair on the outcome that it had when it was queued. Use the model's latest."""
    return entry.step


@mistake("sweep-priority-as-error", MISCONCEPTION, parts.sweeping_update)
def priority_as_error(agent: Agent, entry: Entry, step: Step) -> None:
    """You use the priority as the error. It has lost its sign and may be out of date, so work the error out afresh."""
    agent.Q[step.pair] += updates.step_size(agent.alpha) * entry.priority


@mistake("sweep-old-error", MISCONCEPTION, parts.sweeping_update)
def old_error(agent: Agent, entry: Entry, step: Step) -> None:
    """You update with the error that the pair had when it was queued. Work it out afresh, from the current Q."""
    agent.Q[step.pair] += updates.step_size(agent.alpha) * entry.error


@mistake("sweep-size-as-error", MISCONCEPTION, parts.sweeping_update)
def size_as_error(agent: Agent, entry: Entry, step: Step) -> None:
    """You update with the size of the error, so no value ever falls. Only the priority drops the sign."""
    agent.Q[step.pair] += updates.step_size(agent.alpha) * abs(error_of(agent, step))


@mistake("sweep-no-predecessors", OTHER_ALGORITHM, parts.offer_predecessors)
def no_predecessors(agent: Agent, removed: Entry, swept: Step, real: Step) -> None:
    """After an update, no pair that leads to its state is queued, so nothing is swept backwards."""


@mistake("sweep-forwards", OTHER_ALGORITHM, parts.offer_predecessors, each=["s_next", "s"])
def successors(agent: Agent, removed: Entry, swept: Step, real: Step, field: str) -> None:
    """After an update you offer the pairs that start in a state, not those that lead to the updated pair's state."""
    for step in agent.steps.values():
        if step.s == getattr(swept, field):
            parts.offer(agent, step)


@mistake("sweep-offers-everything", MISCONCEPTION, parts.leading_to)
def every_pair(agent: Agent, s: int) -> list[Step]:
    """After an update you offer every modelled pair, not only those that lead to its state."""
    return list(agent.steps.values())


@mistake("sweep-predecessors-of-next", SLIP, parts.changed_state)
def of_next_state(swept: Step, real: Step) -> int:
    """You offer the pairs that lead to the updated pair's s_next. It is the value of its s that has changed."""
    return swept.s_next


@mistake("sweep-predecessors-of-real", SLIP, parts.changed_state)
def of_real_state(swept: Step, real: Step) -> int:
    """You always offer the pairs that lead to the real step's state, not to that of the pair just updated."""
    return real.s


@mistake("sweep-one-predecessor", MISCONCEPTION, parts.leading_to, each=[slice(1), slice(-1, None)])
def only_one(agent: Agent, s: int, kept: slice) -> list[Step]:
    """You offer only one of the pairs that lead to a state. There may be many."""
    return leading_to(agent, s)[kept]


@only_one.also(parts.record_outcome)
def the_latest_to_arrive(agent: Agent, real: Step) -> None:
    record_outcome(agent, real)
    agent.predecessors[real.s_next] = {real.pair: None}


@mistake("sweep-stale-predecessors", SLIP, parts.record_outcome, each=[False, True])
def stale_predecessors(agent: Agent, real: Step, with_old_outcome: bool) -> None:
    """When a pair's outcome changes, you still count it as leading to its old s_next."""
    record_outcome(agent, real)
    agent.predecessors.setdefault(real.s_next, {})[real.pair] = real if with_old_outcome else None


@mistake("sweep-skips-terminated", SLIP, parts.is_offered)
def not_the_terminated(earlier: Step, swept: Step) -> bool:
    """You do not offer predecessors whose outcome was terminated. They are offered like any other."""
    return not earlier.terminated


@mistake("sweep-stops-at-terminated", MISCONCEPTION, parts.is_offered)
def not_after_the_terminated(earlier: Step, swept: Step) -> bool:
    """After updating a terminated outcome you offer no predecessors. Its state's value has changed all the same."""
    return not swept.terminated


@mistake("sweep-skips-itself", SLIP, parts.is_offered)
def not_itself(earlier: Step, swept: Step) -> bool:
    """You do not offer pairs that lead from a state back to it. They are its predecessors too."""
    return earlier.pair != swept.pair


@not_itself.also(parts.is_offered)
def not_from_its_state(earlier: Step, swept: Step) -> bool:
    return earlier.s != swept.s


@mistake("sweep-predecessor-outcome", SLIP, parts.as_offered, each=["r", "terminated", "s_next"])
def of_the_updated_pair(earlier: Step, swept: Step, real: Step, field: str) -> Step:
    """A predecessor's priority uses the reward, s_next or terminated of another step. Each has its own outcome."""
    return earlier._replace(**{field: getattr(swept, field)})


@of_the_updated_pair.also(parts.as_offered, each=["r", "terminated"])
def of_the_real_step(earlier: Step, swept: Step, real: Step, field: str) -> Step:
    return earlier._replace(**{field: getattr(real, field)})


@mistake("sweep-predecessor-not-masked", SLIP, parts.as_offered)
def predecessor_not_masked(earlier: Step, swept: Step, real: Step) -> Step:
    """A predecessor's priority bootstraps even if its outcome was terminated."""
    return earlier._replace(terminated=False)


@mistake("sweep-predecessor-signed", SLIP, parts.offer_predecessor)
def predecessor_signed(agent: Agent, earlier: Step, removed: Entry) -> None:
    """You queue a predecessor only if its error is positive. Its priority is the size of the error too."""
    if parts.error_for_priority(agent, earlier) > 0:
        offer(agent, earlier)


@mistake("sweep-priority-handed-down", MISCONCEPTION, parts.offer_predecessor, each=[False, True])
def handed_down(agent: Agent, earlier: Step, removed: Entry, is_discounted: bool) -> None:
    """A predecessor gets its priority from the pair just updated. It is the size of its own error."""
    entry = Entry(removed.priority * (agent.gamma if is_discounted else 1), earlier, 0.0)
    if parts.is_worth_queueing(agent, entry):
        parts.enqueue(agent, entry)


@mistake("sweep-offers-before-update", SLIP, parts.sweep_once)
def offered_first(agent: Agent, real: Step) -> None:
    """You offer the predecessors before the update, so their priorities miss the change."""
    entry = parts.dequeue(agent)
    swept = parts.outcome_to_sweep(agent, entry)
    parts.offer_predecessors(agent, entry, swept, real)
    parts.sweeping_update(agent, entry, parts.as_planned(swept, real))
