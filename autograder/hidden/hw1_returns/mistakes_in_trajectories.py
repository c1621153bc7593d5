"""Mistakes in rollout and trajectory_probability."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from ..parts import episodes
from ..parts.episodes import Run
from . import parts
from .parts import Act, Decision, Move, moves, play, product


@mistake("loop-reseed", SLIP, episodes.reset, symptom="reseeds")
def own_seed(run: Run) -> Any:
    """You pass a seed to reset, which overrides the one that the environment arrives with."""
    observation, _ = run.env.reset(seed=0)
    return observation


@mistake("loop-spare-reset", SLIP, episodes.reset, symptom="spare-reset")
def reset_twice(run: Run) -> Any:
    """You reset the environment more than once. Keep the observation that the first reset returns."""
    run.env.reset()
    observation, _ = run.env.reset()
    return observation


@mistake("loop-step-cap", SLIP, parts.step_limit, each=[1000, 10_000], symptom="episode-cut-short")
def own_cap(max_steps: int, cap: int) -> int:
    """You stop before the episode is over and before max_steps actions have been taken."""
    return min(max_steps, cap)


@mistake("rollout-step-limit", SLIP, parts.step_limit, each=[1, -1])
def limit_one_off(max_steps: int, off: int) -> int:
    """Your step limit is one off. An episode that does not end sooner has exactly max_steps actions."""
    return max_steps + off


@limit_one_off.also(parts.step_limit)
def limit_counts_states(max_steps: int) -> int:
    return max(max_steps - 1, 1)


@mistake("rollout-no-step-limit", MISCONCEPTION, parts.step_limit)
def no_limit(max_steps: int) -> int:
    """You play on past max_steps. Is it left out of the loop's condition, or does your counter never go up?"""
    return 100_000


@mistake("rollout-truncation-as-termination", MISCONCEPTION, parts.reported_ending)
def truncated_counts(run: Run, max_steps: int) -> bool:
    """You report terminated when the episode only ran out of time. Return the last step's terminated alone."""
    return run.terminated or run.truncated


@truncated_counts.also(parts.reported_ending)
def max_steps_counts(run: Run, max_steps: int) -> bool:
    return run.terminated or run.t == max_steps


@truncated_counts.also(parts.reported_ending)
def always_terminated(run: Run, max_steps: int) -> bool:
    return True


@mistake("rollout-termination-lost", SLIP, parts.reported_ending)
def hidden_by_truncation(run: Run, max_steps: int) -> bool:
    """You report False when the episode terminates on the very step that time runs out. Return the last step's
    terminated."""
    return run.terminated and not run.truncated


@hidden_by_truncation.also(parts.reported_ending)
def hidden_by_max_steps(run: Run, max_steps: int) -> bool:
    return run.terminated and run.t < max_steps


@mistake("rollout-termination-unreported", MISCONCEPTION, parts.reported_ending)
def never_terminated(run: Run, max_steps: int) -> bool:
    """You report False for an episode that terminates in good time. Return the last step's terminated."""
    return False


@never_terminated.also(parts.reported_ending)
def flags_swapped(run: Run, max_steps: int) -> bool:
    return run.truncated


@mistake("rollout-last-state-missing", SLIP, parts.reported_states)
def last_state_missing(states: list) -> list:
    """The last observation is missing from states. There is one more state than actions."""
    return states[:-1]


@mistake("mc-start-dropped", SLIP, parts.reported_states)
def first_state_missing(states: list) -> list:
    """The first observation is missing from states. They start with the one from reset."""
    return states[1:]


@mistake("rollout-first-state-twice", SLIP, parts.reported_states)
def states_lag(states: list) -> list:
    """The first observation is in states twice. After each step, store the observation that it returned."""
    return [states[0], *states[:-1]]


@states_lag.also(parts.reported_states)
def first_state_twice(states: list) -> list:
    return [states[0], *states]


@mistake("rollout-rewards-summed", MISCONCEPTION, parts.reported_rewards)
def total_reward(rewards: list) -> Any:
    """You add the rewards up. Return each step's own."""
    return sum(rewards)


@total_reward.also(parts.reported_rewards)
def running_total(rewards: list) -> Any:
    return np.cumsum(rewards)


@mistake("rollout-last-step-missing", SLIP, parts.is_recorded)
def last_step_unrecorded(run: Run) -> bool:
    """The step that ends the episode is not recorded. Store it before you leave the loop."""
    return not (run.terminated or run.truncated)


@mistake("rollout-acts-twice", SLIP, parts.decide)
def asked_again_for_the_record(run: Run, act: Act) -> Decision:
    """You call act twice in a step. A random policy then gives two different actions: call it once."""
    return Decision(taken=act(run.s), recorded=act(run.s))


@asked_again_for_the_record.also(parts.decide)
def asked_again_for_the_step(run: Run, act: Act) -> Decision:
    return Decision(recorded=act(run.s), taken=act(run.s))


@mistake("rollout-acts-once", MISCONCEPTION, parts.decide)
def first_action_repeated(run: Run, act: Act) -> Decision:
    """You call act only at the start, and repeat that action. Ask again at each step."""
    if run.t == 0:
        run.notes["action"] = act(run.s)
    return Decision(run.notes["action"], run.notes["action"])


@mistake("rollout-spare-act", SLIP, parts.play)
def asked_after_the_end(run: Run, act: Act, limit: int) -> tuple[list, list, list]:
    """You call act once more after the last step, for an action that is never taken."""
    episode = play(run, act, limit)
    act(run.s)
    return episode


@asked_after_the_end.also(parts.play)
def asked_after_max_steps(run: Run, act: Act, limit: int) -> tuple[list, list, list]:
    episode = play(run, act, limit)
    if not episodes.is_over(run):
        act(run.s)
    return episode


@mistake("trajectory-no-policy", MISCONCEPTION, parts.policy_factor)
def no_policy(policy: np.ndarray, move: Move) -> float:
    """You leave out the policy's probability of each action."""
    return 1.0


@mistake("trajectory-no-transition", MISCONCEPTION, parts.transition_factor)
def no_transition(P: np.ndarray, move: Move) -> float:
    """You leave out the probability of each transition."""
    return 1.0


@mistake("trajectory-wrong-state", MISCONCEPTION, parts.transition_factor)
def transition_backwards(P: np.ndarray, move: Move) -> float:
    """You index with the wrong state. A step uses policy[s, a] and P[s, a, s_next]."""
    return P[move.s_next, move.a, move.s]


@transition_backwards.also(parts.transition_factor)
def transition_to_itself(P: np.ndarray, move: Move) -> float:
    return P[move.s, move.a, move.s]


@transition_backwards.also(parts.policy_factor)
def policy_of_the_next_state(policy: np.ndarray, move: Move) -> float:
    return policy[move.s_next, move.a]


@transition_backwards.also(parts.moves)
def always_from_the_start(states: np.ndarray, actions: np.ndarray) -> list[Move]:
    return [move._replace(s=states[0]) for move in moves(states, actions)]


@mistake("trajectory-last-step-dropped", SLIP, parts.moves)
def last_move_dropped(states: np.ndarray, actions: np.ndarray) -> list[Move]:
    """The last step is left out. There is one step per action."""
    return moves(states, actions)[:-1]


@mistake("trajectory-first-step-dropped", SLIP, parts.moves)
def first_move_dropped(states: np.ndarray, actions: np.ndarray) -> list[Move]:
    """The first step is left out. Only its state is given: its action and its outcome still count."""
    return moves(states, actions)[1:]


@mistake("trajectory-zeros-as-empty", SLIP, parts.moves)
def zeros_taken_for_none(states: np.ndarray, actions: np.ndarray) -> list[Move]:
    """When every action is 0 you return 1, as if there were no actions. Test the length, not the values."""
    return moves(states, actions) if actions.any() else []


@mistake("trajectory-sum", MISCONCEPTION, parts.product)
def added_to_one(factors: list[float]) -> float:
    """You add probabilities that should be multiplied."""
    return 1 + sum(factors)


@added_to_one.also(parts.product, each=[1.0, 0.0])
def added_up(factors: list[float], if_empty: float) -> float:
    return sum(factors) if factors else if_empty


@added_to_one.also(parts.step_probability)
def added_within_a_step(of_action: float, of_transition: float) -> float:
    return of_action + of_transition


@mistake("trajectory-last-step-only", MISCONCEPTION, parts.product)
def last_factor_only(factors: list[float]) -> float:
    """Only the last step counts: you overwrite the product where you should multiply into it."""
    return product(factors[-1:])


@mistake("trajectory-first-step-only", MISCONCEPTION, parts.product)
def first_factor_only(factors: list[float]) -> float:
    """Only the first step counts. Is your return inside the loop?"""
    return product(factors[:1])


@mistake("trajectory-empty-is-zero", SLIP, parts.product)
def empty_is_impossible(factors: list[float]) -> float:
    """With no actions you return 0. Such a trajectory is certain."""
    return product(factors) if factors else 0.0


@mistake("trajectory-tiny-to-zero", SLIP, parts.product, each=[1e-8, 1e-10, 1e-12, 1e-15, 2.2e-16, 1e-30, 1e-100])
def tiny_is_impossible(factors: list[float], least: float) -> float:
    """You return 0 for a trajectory that is only very unlikely. Keep the product, however small."""
    return product(factors) if product(factors) >= least else 0.0


@mistake("trajectory-zero-skipped", SLIP, parts.step_probability)
def impossible_step_skipped(of_action: float, of_transition: float) -> float:
    """You pass over a step with probability 0. One impossible step makes the whole trajectory impossible."""
    return of_action * of_transition or 1.0


@mistake("trajectory-zero-smoothed", SLIP, parts.step_probability, each=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15])
def floored(of_action: float, of_transition: float, tiny: float) -> float:
    """An impossible step gets a tiny probability, as from a guard inside a logarithm. It should be exactly 0."""
    return max(of_action * of_transition, tiny)


@floored.also(parts.step_probability, each=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15])
def raised_a_little(of_action: float, of_transition: float, tiny: float) -> float:
    return of_action * of_transition + tiny
