"""A correct homework 1, cut into small parts so that each mistake can replace one. The tests compare with this."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from ..parts.episodes import Run, advance, begin, generator, is_over, take

Act = Callable[[Any], Any]


# Returns


def discount(gamma: float) -> float:
    return gamma


def delays(n_rewards: int) -> np.ndarray:
    return np.arange(n_rewards)


def weights(gamma: float, delays: np.ndarray) -> np.ndarray:
    return gamma**delays


def weighted(rewards: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights * rewards


def total(terms: np.ndarray) -> float:
    return float(terms.sum())


def discounted_return(rewards: np.ndarray, gamma: float) -> float:
    return total(weighted(rewards, weights(discount(gamma), delays(len(rewards)))))


def new_returns(rewards: np.ndarray) -> np.ndarray:
    return np.zeros(len(rewards))


def steps_to_fill(n_rewards: int) -> Iterable[int]:
    return reversed(range(n_rewards))


def backed_up(rewards: np.ndarray, t: int, gamma: float, G: float) -> float:
    return rewards[t] + gamma * G


def filled(returns: np.ndarray, rewards: np.ndarray, gamma: float) -> np.ndarray:
    G = 0.0
    for t in steps_to_fill(len(rewards)):
        G = backed_up(rewards, t, gamma, G)
        returns[t] = G
    return returns


def in_time_order(returns: np.ndarray) -> np.ndarray:
    return returns


def returns_to_go(rewards: np.ndarray, gamma: float) -> np.ndarray:
    return in_time_order(filled(new_returns(rewards), rewards, discount(gamma)))


# Policies


def n_columns(actions: np.ndarray, n_actions: int) -> int:
    return n_actions


def mark_actions(policy: np.ndarray, actions: np.ndarray) -> None:
    policy[np.arange(len(actions)), actions] = 1.0


def one_row_per_state(policy: np.ndarray) -> np.ndarray:
    return policy


def deterministic_policy(actions: np.ndarray, n_actions: int) -> np.ndarray:
    policy = np.zeros((len(actions), n_columns(actions, n_actions)))
    mark_actions(policy, actions)
    return one_row_per_state(policy)


def row_of(policy: np.ndarray, state: int) -> np.ndarray:
    return policy[state]


def action_chances(row: np.ndarray) -> np.ndarray:
    return row


def sample_action(policy: np.ndarray, state: int, rng: np.random.Generator) -> int:
    chances = action_chances(row_of(policy, state))
    return int(generator(rng).choice(len(chances), p=chances))


# Spaces


def first_action(space: gym.spaces.Discrete) -> int:
    return int(space.start)


def drawn_offset(n: int, rng: np.random.Generator) -> int:
    return int(rng.integers(n))


def discrete_action(space: gym.spaces.Discrete, rng: np.random.Generator) -> int:
    return first_action(space) + drawn_offset(int(space.n), rng)


def drawn_fractions(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    return rng.random(shape)


def box_bounds(space: gym.spaces.Box) -> tuple[np.ndarray, np.ndarray]:
    return space.low.astype(float), space.high.astype(float)


def box_dtype(space: gym.spaces.Box) -> Any:
    return space.dtype


def box_action(space: gym.spaces.Box, rng: np.random.Generator) -> np.ndarray:
    low, high = box_bounds(space)
    return np.asarray(low + drawn_fractions(space.shape, rng) * (high - low), dtype=box_dtype(space))


def random_action(space: gym.spaces.Discrete | gym.spaces.Box, rng: np.random.Generator) -> Any:
    if isinstance(space, gym.spaces.Discrete):
        return discrete_action(space, generator(rng))
    return box_action(space, generator(rng))


# Rollouts


class Decision(NamedTuple):
    taken: Any
    recorded: Any


def decide(run: Run, act: Act) -> Decision:
    action = act(run.s)
    return Decision(action, action)


def step_limit(max_steps: int) -> int:
    return max_steps


def is_recorded(run: Run) -> bool:
    return True


def play(run: Run, act: Act, limit: int) -> tuple[list, list, list]:
    states, actions, rewards = [run.s], [], []
    while run.t < limit and not is_over(run):
        decision = decide(run, act)
        take(run, decision.taken)
        if is_recorded(run):
            states.append(run.s_next)
            actions.append(decision.recorded)
            rewards.append(run.r)
        advance(run)
    return states, actions, rewards


def reported_states(states: list) -> list:
    return states


def reported_rewards(rewards: list) -> Any:
    return rewards


def reported_ending(run: Run, max_steps: int) -> bool:
    return run.terminated


def rollout(env: gym.Env, act: Act, max_steps: int) -> tuple[list, list, list, bool]:
    run = Run(env)
    begin(run, 0)
    states, actions, rewards = play(run, act, step_limit(max_steps))
    return reported_states(states), actions, reported_rewards(rewards), reported_ending(run, max_steps)


# Trajectories


class Move(NamedTuple):
    s: int
    a: int
    s_next: int


def moves(states: np.ndarray, actions: np.ndarray) -> list[Move]:
    return [Move(states[t], a, states[t + 1]) for t, a in enumerate(actions)]


def policy_factor(policy: np.ndarray, move: Move) -> float:
    return policy[move.s, move.a]


def transition_factor(P: np.ndarray, move: Move) -> float:
    return P[move.s, move.a, move.s_next]


def step_probability(of_action: float, of_transition: float) -> float:
    return of_action * of_transition


def product(factors: list[float]) -> float:
    return float(np.prod(factors))


def trajectory_probability(P: np.ndarray, policy: np.ndarray, states: np.ndarray, actions: np.ndarray) -> float:
    steps = moves(states, actions)
    return product([step_probability(policy_factor(policy, move), transition_factor(P, move)) for move in steps])
