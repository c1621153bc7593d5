"""Mistakes in run_bandit."""

from collections.abc import Iterable

import gymnasium as gym
import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Choose, Decision, decide, pull, run_bandit


@mistake("bandit-no-update", OTHER_ALGORITHM, parts.learn)
def nothing_learned(counts: np.ndarray, means: np.ndarray, arm: int, reward: float) -> None:
    """Your counts and means never change, so choose always sees zeros."""


@mistake("bandit-means-not-updated", MISCONCEPTION, parts.learn)
def only_counted(counts: np.ndarray, means: np.ndarray, arm: int, reward: float) -> None:
    """The counts that choose sees go up, but the means stay at zero."""
    counts[arm] += 1


@mistake("bandit-sums-for-means", MISCONCEPTION, parts.learn)
def summed(counts: np.ndarray, means: np.ndarray, arm: int, reward: float) -> None:
    """You give choose each arm's sum of rewards, where it takes their mean."""
    counts[arm] += 1
    means[arm] += reward


@mistake("bandit-counted-twice", SLIP, parts.learn)
def counted_twice(counts: np.ndarray, means: np.ndarray, arm: int, reward: float) -> None:
    """Each pull is counted twice. update_estimates counts it already."""
    counts[arm] += 1
    parts.update_estimates(counts, means, arm, reward)


@counted_twice.also(parts.learn)
def counted_again_afterwards(counts: np.ndarray, means: np.ndarray, arm: int, reward: float) -> None:
    parts.update_estimates(counts, means, arm, reward)
    counts[arm] += 1


@mistake("bandit-int-means", SLIP, parts.new_means)
def integer_means(n_arms: int) -> np.ndarray:
    """Your means are an integer array, which swallows their fractions."""
    return np.zeros(n_arms, dtype=int)


@mistake("bandit-float-counts", SLIP, parts.new_counts, each=[float, np.int16], symptom="float-counts")
def counts_of_another_dtype(n_arms: int, dtype: type) -> np.ndarray:
    """Your counts are floats, or integers so small that they overflow. Use dtype=int."""
    return np.zeros(n_arms, dtype=dtype)


@mistake("bandit-nonzero-start", SLIP, parts.new_counts)
def counts_from_one(n_arms: int) -> np.ndarray:
    """Your counts or means do not start at zero."""
    return np.ones(n_arms, dtype=int)


@counts_from_one.also(parts.new_means)
def means_from_one(n_arms: int) -> np.ndarray:
    return np.ones(n_arms)


@mistake("bandit-horizon", SLIP, parts.pull_numbers, each=[-1, 1])
def horizon_one_off(horizon: int, off: int) -> Iterable[int]:
    """You pull one time too few or too many."""
    return range(horizon + off)


@mistake("loop-step-cap", SLIP, parts.pull_numbers, each=[1000, 10_000], symptom="run-cut-short")
def capped_horizon(horizon: int, cap: int) -> Iterable[int]:
    """You stop a long run early. Make all `horizon` pulls, however many that is."""
    return range(min(horizon, cap))


@mistake("bandit-reset-every-pull", SLIP, parts.pull, symptom="spare-reset")
def reset_before_every_pull(env: gym.Env, arm: int, t: int) -> float:
    """You reset the environment more than once. Reset it only before the first pull."""
    if t > 0:
        env.reset()
    return pull(env, arm, t)


@mistake("loop-old-api", SLIP, parts.pull, symptom="loop-old-api")
def old_step(env: gym.Env, arm: int, t: int) -> float:
    """You use the old gym API. In gymnasium, step returns five things: (observation, reward, terminated, truncated,
    info)."""
    _, reward, _, _ = env.step(arm)  # type: ignore[misc]
    return float(reward)


@mistake("bandit-observation-for-reward", SLIP, parts.pull)
def observation_for_reward(env: gym.Env, arm: int, t: int) -> float:
    """Your rewards are always 0, like the observation. The reward is the second thing that step returns."""
    return env.step(arm)[0]


@mistake("loop-reseed", SLIP, parts.start, symptom="reseeds")
def own_seed(env: gym.Env) -> None:
    """You pass a seed to reset, which overrides the one that the environment arrives with."""
    env.reset(seed=0)


@mistake("bandit-own-first-round", MISCONCEPTION, parts.decide)
def own_first_round(choose: Choose, counts: np.ndarray, means: np.ndarray, t: int) -> Decision:
    """You pull each arm once before asking choose. Every pull is choose's to make."""
    return Decision(t, t) if t < len(counts) else decide(choose, counts, means, t)


@mistake("bandit-chooses-twice", SLIP, parts.decide)
def asked_again_for_the_pull(choose: Choose, counts: np.ndarray, means: np.ndarray, t: int) -> Decision:
    """You call choose twice for one pull. A random rule then gives two different arms: call it once."""
    return Decision(recorded=parts.ask(choose, counts, means), pulled=parts.ask(choose, counts, means))


@asked_again_for_the_pull.also(parts.run_bandit)
def asked_first_for_the_record(env: gym.Env, choose: Choose, horizon: int) -> tuple[list, list]:
    recorded = []

    def ask_twice(counts: np.ndarray, means: np.ndarray) -> int:
        recorded.append(choose(counts, means))
        return choose(counts, means)

    _, rewards = run_bandit(env, ask_twice, horizon)
    return recorded, rewards


@mistake("bandit-arguments-swapped", SLIP, parts.ask)
def means_first(choose: Choose, counts: np.ndarray, means: np.ndarray) -> int:
    """You pass means and counts to choose in the wrong order."""
    return choose(means, counts)
