"""Mistakes in playing episodes and learning from their steps."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, SLIP, mistake

from ..parts import episodes
from ..parts.episodes import Run, take


@mistake("loop-old-api", SLIP, episodes.reset, symptom="loop-old-api")
def old_reset(run: Run) -> Any:
    """You use the old gym API. In gymnasium, reset returns (observation, info), and step returns five things:
    (observation, reward, terminated, truncated, info)."""
    return run.env.reset()


@old_reset.also(episodes.take)
def old_step(run: Run, a: int) -> None:
    run.s_next, reward, done, _ = run.env.step(a)  # type: ignore[misc]
    run.r, run.t, run.clock, run.terminated = float(reward), run.t + 1, run.clock + 1, done


@mistake("loop-precedence", MISCONCEPTION, episodes.is_over, symptom="steps-when-truncated")
def truncation_ignored(run: Run) -> bool:
    """Your loop goes on after truncated=True. An episode ends on terminated or truncated."""
    return run.terminated


@mistake("loop-reseed", SLIP, episodes.reset, symptom="reseeds")
def fixed_seed(run: Run) -> Any:
    """You pass the same seed to every reset, so each episode has the same luck. The environment arrives seeded."""
    observation, _ = run.env.reset(seed=42)
    return observation


@mistake("loop-cliff-ends", MISCONCEPTION, episodes.is_over)
def fall_ends_episode(run: Run) -> bool:
    """You end the episode at a fall. A fall pays -100 and puts the agent back at the start, but the episode goes on."""
    return run.terminated or run.truncated or (run.t > 0 and run.r == -100)


@mistake("loop-step-cap", SLIP, episodes.is_over, each=[1000, 10_000], symptom="episode-cut-short")
def step_cap(run: Run, cap: int) -> bool:
    """You leave an episode before the environment ends it. Play on until terminated or truncated, however long that
    takes."""
    return run.terminated or run.truncated or run.t == cap


@mistake("loop-episode-count", SLIP, episodes.episode_numbers, each=[(0, 1), (1, 0), (0, -1)])
def episode_count(n_episodes: int, shifts: tuple[int, int]) -> Iterable[int]:
    """You play one episode too few or too many. Check the loop's range."""
    return range(shifts[0], n_episodes + shifts[1])


@mistake("loop-array-action", SLIP, episodes.take, symptom="array-action")
def array_action(run: Run, a: int) -> None:
    """You pass an array to step, where it takes a single action. Leave out `size` when you draw."""
    take(run, np.array([a]))  # type: ignore[arg-type]


@mistake("loop-stale-state", SLIP, episodes.advance)
def stale_state(run: Run) -> None:
    """Your state never advances: every step is treated as if it began in the episode's first state."""


@mistake("loop-reward-changed", MISCONCEPTION, episodes.reward_to_learn_from)
def whole_rewards(run: Run) -> float:
    """You learn from clipped or whole-number rewards, not from the rewards as they come."""
    return int(run.r)


@whole_rewards.also(episodes.reward_to_learn_from)
def clipped_rewards(run: Run) -> float:
    return min(max(run.r, -1), 1)


@mistake("td-wrong-reward", MISCONCEPTION, episodes.reward_to_learn_from)
def earlier_reward(run: Run) -> float:
    """You learn from the reward of the step before. Use the one that this step returned."""
    earlier = run.notes["reward"] if run.t > 1 else 0.0
    run.notes["reward"] = run.r
    return earlier


@mistake("q-mask-truncation", MISCONCEPTION, episodes.ends_bootstrap)
def truncation_as_termination(run: Run) -> bool:
    """You drop the bootstrap when an episode is truncated. Only terminated removes it: a time limit does not end the
    task."""
    return run.terminated or run.truncated


@mistake("q-truncation-hides-termination", SLIP, episodes.ends_bootstrap)
def truncation_hides_termination(run: Run) -> bool:
    """When a step is both terminated and truncated, you still bootstrap. Terminated removes the bootstrap in any
    case."""
    return run.terminated and not run.truncated


@mistake("q-skip-last-update", SLIP, episodes.learns_from_step)
def last_step_skipped(run: Run) -> bool:
    """You do not learn from the last step of an episode. Update before you leave the loop."""
    return not (run.terminated or run.truncated)


@last_step_skipped.also(episodes.learns_from_step)
def truncated_step_skipped(run: Run) -> bool:
    return not run.truncated


@last_step_skipped.also(episodes.learns_from_step)
def merely_truncated_step_skipped(run: Run) -> bool:
    return run.terminated or not run.truncated


@mistake("q-self-loop-skipped", MISCONCEPTION, episodes.learns_from_step)
def self_loop_skipped(run: Run) -> bool:
    """You do not learn from steps that stay in the same state."""
    return run.s != run.s_next


@mistake("q-int-table", SLIP, episodes.new_table)
def integer_table(shape: tuple[int, ...]) -> np.ndarray:
    """Your table holds integers, which swallows the fractions of every update."""
    return np.zeros(shape, dtype=int)


@mistake("q-float32-table", SLIP, episodes.new_table, alike="precision-lost")
def float32_table(shape: tuple[int, ...]) -> np.ndarray:
    """Your table is float32. Tables are float64."""
    return np.zeros(shape, dtype=np.float32)


@mistake("q-nonzero-start", SLIP, episodes.new_table, each=[1.0, 0.5, -1.0])
def nonzero_start(shape: tuple[int, ...], value: float) -> np.ndarray:
    """Your table does not start from zeros."""
    return np.full(shape, value)


@mistake("q-table-reset", MISCONCEPTION, episodes.table_for_episode)
def table_reset(table: np.ndarray) -> np.ndarray:
    """Your table starts again with each episode."""
    return episodes.new_table(table.shape)


@mistake("eg-other-rng", SLIP, episodes.generator, symptom="other-generator")
def other_generator(rng: np.random.Generator) -> np.random.Generator:
    """You draw from a generator other than rng (np.random, random, a space's own or a new one), so rng's seed does not
    decide the result. Make every draw with rng."""
    return np.random.default_rng(np.random.randint(2**31))
