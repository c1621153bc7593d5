"""Mistakes that several of the agents can have: in the table, the Q-learning target, the model and the planning."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Step


@mistake("wrong-shape", SLIP, parts.table_shape)
def transposed(n_states: int, n_actions: int) -> tuple[int, int]:
    """Your table has shape (n_actions, n_states). It has one row for each state."""
    return n_actions, n_states


@mistake("shared-state", SLIP, parts.own_dict, symptom="shared-state")
def shared_dict(*_: Any, shared: dict[Any, Any] = {}) -> dict[Any, Any]:  # noqa: B006 - that is the mistake
    """Two of your objects share something: a list, dict or counter in the class body, in a default argument or in the
    module. Create it in __init__, so that each object has its own."""
    return shared


@mistake("values-not-the-row", SLIP, parts.row_of, each=[lambda Q, s: Q, lambda Q, s: Q[s].max()])
def not_the_row(Q: np.ndarray, s: int, wrong: Any) -> Any:
    """Your values(s) does not return a row of Q. It gives one value for each action."""
    return wrong(Q, s)


@mistake("q-argmax-for-max", SLIP, parts.next_value)
def argmax_for_max(Q: np.ndarray, step: Step) -> float:
    """Your target uses the index of the best next action, not its value."""
    return Q[step.s_next].argmax()


@mistake("q-max-of-own-row", SLIP, parts.next_value)
def own_row(Q: np.ndarray, step: Step) -> float:
    """Your target takes the maximum of the row of s. It looks ahead, to s_next."""
    return Q[step.s].max()


@mistake("q-max-over-other-entries", SLIP, parts.next_value)
def whole_table(Q: np.ndarray, step: Step) -> float:
    """Your target takes its maximum over other entries than the row of s_next. Check the index and the axis."""
    return Q.max()


@whole_table.also(parts.next_value)
def column(Q: np.ndarray, step: Step) -> float:
    return Q[:, step.a].max()


@mistake("q-max-from-zero", SLIP, parts.next_value)
def never_negative(Q: np.ndarray, step: Step) -> float:
    """Your maximum is never below 0, though every value of a row may be. Does your search for it start at 0?"""
    return max(Q[step.s_next].max(), 0.0)


@mistake("q-min-for-max", MISCONCEPTION, parts.next_value)
def smallest(Q: np.ndarray, step: Step) -> float:
    """Your target uses the smallest next value, not the largest."""
    return Q[step.s_next].min()


@mistake("q-no-max", OTHER_ALGORITHM, parts.next_value)
def same_action(Q: np.ndarray, step: Step) -> float:
    """Your target takes no maximum over the next actions, so it is not Q-learning's."""
    return Q[step.s_next, step.a]


@same_action.also(parts.next_value)
def mean_value(Q: np.ndarray, step: Step) -> float:
    return Q[step.s_next].mean()


@mistake("model-keeps-first", MISCONCEPTION, parts.outcome_to_keep)
def first_outcome(old: Step | None, new: Step) -> Step:
    """Your model keeps the first outcome of a pair. The latest replaces it, or the model could never be corrected."""
    return old or new


@mistake("model-averages", MISCONCEPTION, parts.outcome_to_keep)
def averaged(old: Step | None, new: Step) -> Step:
    """Your model mixes the rewards of a pair. It keeps only the latest."""
    return new._replace(r=(old.r + new.r) / 2) if old else new


@mistake("model-partly-replaced", SLIP, parts.outcome_to_keep, each=["r", "s_next", "terminated"])
def partly_replaced(old: Step | None, new: Step, field: str) -> Step:
    """When a pair is seen again, your model keeps a part of its old outcome. Reward, s_next and terminated are all
    replaced."""
    return new._replace(**{field: getattr(old or new, field)})


@mistake("model-whole-rewards", SLIP, parts.as_stored)
def whole_rewards(step: Step) -> Step:
    """Your model loses the fractions of its rewards. Look for an integer array or conversion."""
    return step._replace(r=int(step.r))


@mistake("plan-count", SLIP, parts.planning_steps, each=[-1, 1])
def one_off(agent: Any, real: Step, extra: int) -> int:
    """You make one planning update too few or too many. Check the loop's range."""
    return agent.n_planning + extra


@mistake("plan-at-least-once", SLIP, parts.planning_steps)
def at_least_once(agent: Any, real: Step) -> int:
    """With n_planning = 0 you still plan."""
    return agent.n_planning or 1


@mistake("plan-once", MISCONCEPTION, parts.planning_steps, each=[False, True])
def only_once(agent: Any, real: Step, even_with_none: bool) -> int:
    """You make one planning update for each real step, however large n_planning is."""
    return 1 if even_with_none else min(agent.n_planning, 1)


@mistake("plan-skipped-at-the-end", SLIP, parts.planning_steps)
def not_after_the_end(agent: Any, real: Step) -> int:
    """You do not plan after a terminated step. Every real step is followed by planning."""
    return 0 if real.terminated else agent.n_planning


@mistake("plan-only-at-the-end", MISCONCEPTION, parts.planning_steps)
def only_after_the_end(agent: Any, real: Step) -> int:
    """You plan only after a terminated step. Every real step is followed by planning."""
    return agent.n_planning if real.terminated else 0


@mistake("plan-no-terminal-flag", SLIP, parts.planned_ending)
def never_terminated(planned: Step, real: Step) -> bool:
    """Your planning updates bootstrap from outcomes that were terminated. They need the modelled flag too."""
    return False


@mistake("plan-real-terminal-flag", SLIP, parts.planned_ending)
def real_flag(planned: Step, real: Step) -> bool:
    """Your planning updates use the real step's terminated, not that of the modelled outcome."""
    return real.terminated


@mistake("plan-real-reward", SLIP, parts.planned_step)
def real_reward(planned: Step, real: Step) -> Step:
    """Your planning updates use the real step's reward, not that of the modelled outcome."""
    return planned._replace(r=real.r)


@mistake("plan-real-next-state", SLIP, parts.planned_step)
def real_next_state(planned: Step, real: Step) -> Step:
    """Your planning updates use the real step's s_next, not that of the modelled outcome."""
    return planned._replace(s_next=real.s_next)


@mistake("plan-real-pair", SLIP, parts.planned_step, each=[("s", "a"), ("a",), ("s",)])
def real_pair(planned: Step, real: Step, fields: tuple[str, ...]) -> Step:
    """Your planning updates change the entry of the real step's state or action, not that of the modelled pair."""
    return planned._replace(**{field: getattr(real, field) for field in fields})


@mistake("plan-no-gamma", MISCONCEPTION, parts.planning_rates, not_in=["PrioritizedSweeping"])
def no_gamma(agent: Any) -> tuple[float, float]:
    """Gamma is missing from the target of your planning updates."""
    return agent.alpha, 1.0


@mistake("plan-no-alpha", MISCONCEPTION, parts.planning_rates, not_in=["PrioritizedSweeping"])
def no_alpha(agent: Any) -> tuple[float, float]:
    """Your planning updates jump all the way to the target. They use alpha, like the real one."""
    return 1.0, agent.gamma
