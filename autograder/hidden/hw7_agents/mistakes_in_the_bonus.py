"""Mistakes in what Dyna-Q+ adds to Dyna-Q: the bonus, its clock and the untried actions."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import DynaQPlus, Step, bonus_for, plan_with_bonus, remember_with_untried, states_to_fill, waiting_time


@mistake("plus-no-bonus", OTHER_ALGORITHM, parts.bonus)
def no_bonus(kappa: float, waited: float) -> float:
    """Your planning updates get no bonus, so nothing draws the agent back to a pair that it has long left alone."""
    return 0.0


@mistake("plus-constant-bonus", OTHER_ALGORITHM, parts.bonus)
def constant_bonus(kappa: float, waited: float) -> float:
    """Your bonus is the same for every pair. It grows with the time since the pair was tried."""
    return kappa


@mistake("plus-no-root", MISCONCEPTION, parts.bonus, each=[1, 2])
def no_root(kappa: float, waited: float, power: int) -> float:
    """Your bonus lacks the square root."""
    return kappa * waited**power


@mistake("plus-kappa-under-root", SLIP, parts.bonus)
def kappa_under_root(kappa: float, waited: float) -> float:
    """Kappa is under your square root. It multiplies the root."""
    return np.sqrt(kappa * waited)


@mistake("plus-bonus-subtracted", MISCONCEPTION, parts.bonus)
def subtracted(kappa: float, waited: float) -> float:
    """You subtract the bonus, which keeps the agent away from what it has not tried. It is added."""
    return -kappa * np.sqrt(waited)


@mistake("plus-clock-off-by-one", SLIP, parts.waiting_time)
def one_too_long(agent: DynaQPlus, step: Step) -> float:
    """Your now - last is off by one. The pair just tried has 0, and one never tried has now, counted from 1."""
    return waiting_time(agent, step) + 1


@one_too_long.also(parts.waiting_time)
def last_noted_before_the_tick(agent: DynaQPlus, step: Step) -> float:
    return waiting_time(agent, step) + bool(agent.last.get(step.pair))


@one_too_long.also(parts.untried_last)
def counted_from_zero(agent: DynaQPlus) -> int:
    return 1


@mistake("plus-last-never-set", MISCONCEPTION, parts.note_tried)
def last_never_set(agent: DynaQPlus, real: Step) -> None:
    """Your bonus grows with the number of steps alone. A real step sets its pair's last, which takes the bonus away."""


@mistake("plus-last-for-waiting-time", MISCONCEPTION, parts.waiting_time)
def last_itself(agent: DynaQPlus, step: Step) -> float:
    """Your bonus grows with last, the step at which the pair was tried. It grows with the time since: now - last."""
    return agent.last.get(step.pair, 0)


@mistake("plus-waiting-time-reversed", SLIP, parts.waiting_time)
def reversed_difference(agent: DynaQPlus, step: Step) -> float:
    """You take the root of last - now, which is negative."""
    return -waiting_time(agent, step)


@mistake("plus-last-set-once", MISCONCEPTION, parts.note_tried)
def first_try(agent: DynaQPlus, real: Step) -> None:
    """Your last is the first step that tried the pair. Every try sets it anew."""
    agent.last[real.pair] = agent.last.get(real.pair) or agent.now


@mistake("plus-last-per-state", SLIP, parts.note_tried)
def whole_row(agent: DynaQPlus, real: Step) -> None:
    """A real step sets your last for every action of its state. Each pair has its own."""
    agent.last.update({(real.s, a): agent.now for a in range(agent.n_actions)})


@mistake("plus-last-of-real-step", SLIP, parts.waiting_time, each=["state", "action"])
def mixed_pair(agent: DynaQPlus, step: Step, from_the_real_step: str) -> float:
    """Your bonus looks up last with the real step's state or action. Both are those of the pair being planned."""
    real_s, real_a = max(agent.last, key=agent.last.__getitem__, default=step.pair)
    pair = (real_s, step.a) if from_the_real_step == "state" else (step.s, real_a)
    return agent.now - agent.last.get(pair, 0)


@mistake("plus-last-set-late", SLIP, parts.remember_with_untried)
def after_planning(agent: DynaQPlus, real: Step) -> None:
    """You set last only after planning, so the pair that was just tried still gets its old bonus."""
    if "tried" in agent.notes:
        agent.last[agent.notes["tried"]] = agent.now - 1
    earlier = agent.last.get(real.pair, 0)
    remember_with_untried(agent, real)
    agent.last[real.pair], agent.notes["tried"] = earlier, real.pair


@mistake("plus-planning-sets-last", MISCONCEPTION, parts.after_planning_update)
def planning_counts_as_trying(agent: DynaQPlus, step: Step) -> None:
    """A planning update sets your last. Only a real step tries a pair."""
    agent.last[step.pair] = agent.now


@mistake("plus-planning-ticks", MISCONCEPTION, parts.after_planning_update)
def planning_ticks(agent: DynaQPlus, step: Step) -> None:
    """Your clock counts planning updates too. It counts real steps."""
    agent.now += 1


@mistake("plus-bonus-stored", MISCONCEPTION, parts.after_planning_update)
def stored(agent: DynaQPlus, step: Step) -> None:
    """The bonus goes back into your model's reward, so it piles up. The model keeps the real reward."""
    agent.model.add(*step._replace(r=step.r + parts.bonus_for(agent, step)))


@mistake("plus-clock-reset", MISCONCEPTION, parts.after_real_step, each=[True, False])
def clock_reset(agent: DynaQPlus, real: Step, last_too: bool) -> None:
    """Your clock starts again when an episode ends. Steps are counted across episodes."""
    if real.terminated:
        agent.now, agent.last = 0, {} if last_too else agent.last


@mistake("plus-bonus-in-real-update", MISCONCEPTION, parts.bonus_of_real_step)
def real_bonus(agent: DynaQPlus, real: Step) -> float:
    """Your update on the real step gets the bonus too. Only planning does."""
    return parts.bonus_for(agent, real)


@mistake("plus-bonus-in-values", MISCONCEPTION, parts.row_without_bonus)
def bonus_in_values(agent: DynaQPlus, row: np.ndarray, s: int) -> np.ndarray:
    """Your values adds a bonus to the row of Q. The bonus belongs to planning."""
    return row + [agent.kappa * np.sqrt(agent.now - agent.last.get((s, a), 0)) for a in range(agent.n_actions)]


@mistake("plus-no-bonus-at-the-end", SLIP, parts.bonus_for)
def not_when_terminated(agent: DynaQPlus, step: Step) -> float:
    """You leave the bonus out for terminated outcomes. It is a part of the reward, so they get it too."""
    return 0.0 if step.terminated else bonus_for(agent, step)


@mistake("plus-bonus-discounted", SLIP, parts.bonus_for)
def discounted(agent: DynaQPlus, step: Step) -> float:
    """Your bonus is added to the next value, and so is discounted. It is added to the reward."""
    return 0.0 if step.terminated else agent.gamma * bonus_for(agent, step)


@mistake("plus-bonus-of-next-state", SLIP, parts.bonus_for)
def other_pair(agent: DynaQPlus, step: Step) -> float:
    """Your bonus uses the last of s_next, not that of the pair being planned."""
    return bonus_for(agent, step._replace(s=step.s_next))


@mistake("plus-bonus-added-to-q", MISCONCEPTION, parts.plan_with_bonus)
def outside_the_update(agent: DynaQPlus, step: Step) -> None:
    """You add the bonus straight to Q. It is a part of the reward, so alpha scales it."""
    parts.q_update(agent.Q, step, *parts.planning_rates(agent))
    agent.Q[step.pair] += parts.bonus_for(agent, step)


@mistake("plus-bonus-replaces-reward", SLIP, parts.plan_with_bonus)
def in_place_of_the_reward(agent: DynaQPlus, step: Step) -> None:
    """Your planning uses the bonus in place of the modelled reward. It is added to it."""
    plan_with_bonus(agent, step._replace(r=0.0))


@mistake("plus-no-untried", MISCONCEPTION, parts.states_to_fill)
def no_untried(agent: DynaQPlus, real: Step) -> list[int]:
    """Actions that were never tried do not enter your model, so they get no bonus."""
    return []


@mistake("plus-untried-again", MISCONCEPTION, parts.states_to_fill)
def at_every_visit(agent: DynaQPlus, real: Step) -> list[int]:
    """At every visit you enter the state's other actions as untried, which wipes out their real outcomes."""
    return [real.s]


@at_every_visit.also(parts.states_to_fill)
def at_every_new_action(agent: DynaQPlus, real: Step) -> list[int]:
    return [] if agent.last.get(real.pair) else [real.s]


@at_every_visit.also(parts.remember_with_untried)
def at_every_visit_but_last_stays(agent: DynaQPlus, real: Step) -> None:
    for a in range(agent.n_actions):
        agent.model.add(*parts.untried_step(real.s, a, real))
    remember_with_untried(agent, real)


@mistake("plus-untried-elsewhere", MISCONCEPTION, parts.states_to_fill)
def on_arrival(agent: DynaQPlus, real: Step) -> list[int]:
    """Your model gets untried actions for states that have not been acted in. They enter on acting there."""
    return [s for s in dict.fromkeys([real.s, real.s_next]) if s not in agent.filled]


@on_arrival.also(parts.states_to_fill)
def all_states(agent: DynaQPlus, real: Step) -> list[int]:
    return list(range(agent.n_states)) if states_to_fill(agent, real) and not agent.filled else []


@mistake("plus-untried-replaces-real", SLIP, parts.remember_with_untried)
def real_outcome_lost(agent: DynaQPlus, real: Step) -> None:
    """On the first visit to a state, the action taken is entered as untried too, in place of its real outcome."""
    is_first = real.s not in agent.filled
    remember_with_untried(agent, real)
    if is_first:
        agent.model.add(*parts.untried_step(real.s, real.a, real))


@mistake("plus-untried-outcome", SLIP, parts.untried_step, each=["s_next", "r", "terminated"])
def like_the_real_step(s: int, a: int, real: Step, field: str) -> Step:
    """Your untried actions have the wrong outcome. It is reward 0, back to the same state, and not terminated."""
    return Step(s, a, 0.0, s, False)._replace(**{field: getattr(real, field)})


@like_the_real_step.also(parts.untried_step, each=[{"terminated": True}, {"s_next": 0}])
def fixed_outcome(s: int, a: int, real: Step, changes: dict[str, Any]) -> Step:
    return Step(s, a, 0.0, s, False)._replace(**changes)


@mistake("plus-untried-last-is-now", SLIP, parts.untried_last)
def entered_as_just_tried(agent: DynaQPlus) -> int:
    """Your untried actions enter the model as if they had just been tried. Their last is 0."""
    return agent.now
