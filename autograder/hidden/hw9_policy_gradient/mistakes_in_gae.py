"""Mistakes in generalised advantage estimation. Its TD errors also have those of actor-critic's."""

from collections.abc import Iterable

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Batch, accumulated, deltas_of
from .standardising import USUAL_WAYS, standardised


def _from_step(flags: np.ndarray, offset: int, beyond: str = "unset") -> np.ndarray:
    """`flags[t + offset]` for every t. `beyond` says what is read past either end of the batch."""
    if beyond == "wrapped":
        return np.roll(flags, -offset)
    padded = np.pad(flags, 1, mode="edge" if beyond == "its own" else "constant")
    return padded[1 + offset : 1 + offset + len(flags)]


# The TD errors


@mistake("gae-values-for-next-values", MISCONCEPTION, parts.values_reached, each=["given", "zero", "its own"])
def next_entry_of_values(batch: Batch, at_the_end: str) -> np.ndarray:
    """You bootstrap from values[t + 1], which after a truncation belongs to another episode. Use next_values[t]."""
    last = {"given": batch.next_values[-1], "zero": 0, "its own": batch.values[-1]}[at_the_end]
    return np.append(batch.values[1:], last)


@mistake("gae-next-values-shifted", SLIP, parts.values_reached)
def next_values_a_step_late(batch: Batch) -> np.ndarray:
    """You read next_values one step ahead. next_values[t] is already the value of the state that step t reached."""
    return np.append(batch.next_values[1:], batch.next_values[-1])


@mistake("q-current-state", MISCONCEPTION, parts.values_reached)
def own_value_reached(batch: Batch) -> np.ndarray:
    """You bootstrap from the state just left, not from the next one."""
    return batch.values


@mistake("q-no-bootstrap", OTHER_ALGORITHM, parts.values_reached)
def nothing_reached(batch: Batch) -> np.ndarray:
    """Your TD errors have no term for the next state's value, on any step."""
    return np.zeros(len(batch.values))


@mistake("q-mask-truncation", MISCONCEPTION, parts.bootstrap_ends)
def truncation_as_termination(batch: Batch) -> np.ndarray:
    """You drop the next value from the TD error at a truncation. Either flag stops the sum, but only terminated
    removes the bootstrap."""
    return batch.terminated | batch.truncated


@mistake("q-truncation-hides-termination", SLIP, parts.bootstrap_ends)
def truncation_hides_termination(batch: Batch) -> np.ndarray:
    """When a step is both terminated and truncated, you still bootstrap. Terminated removes the bootstrap in any
    case."""
    return batch.terminated & ~batch.truncated


@mistake("gae-batch-end-terminal", SLIP, parts.bootstrap_ends)
def batch_end_as_termination(batch: Batch) -> np.ndarray:
    """You drop the next value at the last step of the batch. The sum stops there, but the episode need not."""
    return np.append(batch.terminated[:-1], True)


@mistake("gae-lam-in-delta", MISCONCEPTION, parts.deltas_of, each=["beside gamma", "for gamma"])
def lam_in_the_error(batch: Batch, place: str) -> np.ndarray:
    """lam is in your TD error. There the next value is discounted by gamma alone."""
    return deltas_of(batch._replace(gamma=batch.lam * (batch.gamma if place == "beside gamma" else 1)))


@mistake("gae-int-dtype", SLIP, parts.new_advantages, each=["rewards", "values"])
def advantages_like_an_input(batch: Batch, name: str) -> np.ndarray:
    """With integer inputs your advantages lose their fractions: an array of yours has inherited the integer type."""
    return np.zeros_like(getattr(batch, name))


@advantages_like_an_input.also(parts.accumulated)
def integer_advantages_read_back(batch: Batch, deltas: np.ndarray, carried: np.ndarray) -> np.ndarray:
    advantages = np.zeros(len(deltas) + 1, dtype=batch.rewards.dtype)
    for t in parts.latest_first(len(deltas)):
        advantages[t] = deltas[t] + carried[t] * advantages[t + 1]
    return advantages[:-1]


# Where the sum stops


@mistake("gae-across-truncation", MISCONCEPTION, parts.sum_goes_on)
def runs_across_truncation(batch: Batch) -> np.ndarray:
    """Your sum runs on across a truncation, into the next episode's advantages. It stops at either flag."""
    return ~batch.terminated


@mistake("gae-across-termination", MISCONCEPTION, parts.sum_goes_on)
def runs_across_termination(batch: Batch) -> np.ndarray:
    """Your sum runs on across a termination, into the next episode's advantages. It stops at either flag."""
    return ~batch.truncated


@mistake("gae-across-episodes", MISCONCEPTION, parts.sum_goes_on, each=["never", "at both flags"])
def runs_across_episodes(batch: Batch, stops: str) -> np.ndarray:
    """Your sum runs on from one episode into the next. It stops at either flag, even if only one is set."""
    return ~(batch.terminated & batch.truncated & (stops == "at both flags"))


@mistake("gae-both-flags", SLIP, parts.sum_goes_on, each=[1, -1])
def both_flags_cancel(batch: Batch, mask_at_both: int) -> np.ndarray:
    """When both flags are set, your sum does not stop. Are they added, or joined by an exclusive or?"""
    return np.where(batch.terminated & batch.truncated, mask_at_both, ~(batch.terminated | batch.truncated))


@mistake("gae-mask-flipped", MISCONCEPTION, parts.sum_goes_on)
def goes_on_only_at_the_end(batch: Batch) -> np.ndarray:
    """Your sum goes on only where an episode ends. It is the other way round."""
    return batch.terminated | batch.truncated


@mistake("gae-flags-off-by-one", SLIP, parts.sum_goes_on, each=[(1, "unset"), (-1, "unset"), (-1, "wrapped")])
def stops_a_step_off(batch: Batch, shift: tuple[int, str]) -> np.ndarray:
    """Your episodes end one step off. The flags at t are about step t, and cut it off from step t + 1."""
    return ~_from_step(batch.terminated | batch.truncated, *shift)


@stops_a_step_off.also(parts.with_flags_lined_up, each=[(1, "unset"), (1, "its own"), (-1, "wrapped")])
def flags_a_step_off(batch: Batch, shift: tuple[int, str]) -> Batch:
    terminated, truncated = _from_step(batch.terminated, *shift), _from_step(batch.truncated, *shift)
    return batch._replace(terminated=terminated, truncated=truncated)


@mistake("gae-seeded-with-a-value", MISCONCEPTION, parts.advantage_after_the_batch)
def value_after_the_batch(batch: Batch) -> float:
    """Your sum starts from the last next value. That is in the last TD error already, and no advantage follows."""
    return batch.next_values[-1]


# The sum


@mistake("gae-no-gamma-in-sum", MISCONCEPTION, parts.decay)
def decay_without_gamma(gamma: float, lam: float) -> float:
    """You scale the next advantage by lam alone. It is discounted by gamma too."""
    return lam


@mistake("gae-no-lam", OTHER_ALGORITHM, parts.decay, each=["gamma", "nothing"])
def decay_without_lam(gamma: float, lam: float, factor: str) -> float:
    """lam plays no part: every later TD error counts, as in the Monte Carlo advantage."""
    return gamma if factor == "gamma" else 1.0


@mistake("gae-one-step", OTHER_ALGORITHM, parts.decay)
def errors_alone(gamma: float, lam: float) -> float:
    """You return the one-step TD errors. Each advantage also sums the later ones."""
    return 0.0


@mistake("gae-next-delta", MISCONCEPTION, parts.accumulated)
def two_errors_only(batch: Batch, deltas: np.ndarray, carried: np.ndarray) -> np.ndarray:
    """Each advantage looks only one step ahead. It builds on the next advantage, not on the next TD error."""
    return deltas + carried * np.append(deltas[1:], 0.0)


@mistake("gae-plus-equals", MISCONCEPTION, parts.accumulated)
def added_to_the_running_sum(batch: Batch, deltas: np.ndarray, carried: np.ndarray) -> np.ndarray:
    """Your recursion adds to the running advantage where it should replace it."""
    return accumulated(batch, deltas, 1 + carried)


@mistake("gae-forward", MISCONCEPTION, parts.latest_first)
def earliest_first(n_steps: int) -> Iterable[int]:
    """Your sum runs forwards, so each advantage holds earlier TD errors. Work from the last step backwards."""
    return range(n_steps)


@earliest_first.also(parts.accumulated)
def forwards_within_episodes(batch: Batch, deltas: np.ndarray, carried: np.ndarray) -> np.ndarray:
    return accumulated(batch, deltas[::-1], np.roll(carried, 1)[::-1])[::-1]


@mistake("gae-step-dropped", SLIP, parts.latest_first, each=[(1, 0), (0, -1)])
def step_dropped(n_steps: int, shifts: tuple[int, int]) -> Iterable[int]:
    """The first step of the batch, or the last, gets no advantage. Check the ends of your range."""
    return reversed(range(shifts[0], n_steps + shifts[1]))


@mistake("gae-last-delta-masked", SLIP, parts.deltas_of)
def error_masked_too(batch: Batch) -> np.ndarray:
    """The last step of an episode gets an advantage of 0. It keeps its own TD error: only what follows is cut off."""
    return np.where(batch.terminated | batch.truncated, 0.0, deltas_of(batch))


# The result


@mistake("gae-returns", MISCONCEPTION, parts.finished)
def values_added_back(batch: Batch, advantages: np.ndarray) -> np.ndarray:
    """You return the lambda-returns. The advantages are those less the values."""
    return advantages + batch.values


@mistake("gae-values-twice", MISCONCEPTION, parts.finished)
def values_subtracted_again(batch: Batch, advantages: np.ndarray) -> np.ndarray:
    """You subtract the values from the finished sum. They are subtracted in the TD errors already."""
    return advantages - batch.values


@mistake("gae-one-minus-lam", MISCONCEPTION, parts.finished)
def scaled_like_an_average(batch: Batch, advantages: np.ndarray) -> np.ndarray:
    """Your advantages are scaled by 1 - lam. That factor weights n-step returns, and cancels in a sum of TD errors."""
    return (1 - batch.lam) * advantages


@mistake("pg-standardised", MISCONCEPTION, parts.finished, each=USUAL_WAYS)
def advantages_standardised(batch: Batch, advantages: np.ndarray, way: tuple[float, int]) -> np.ndarray:
    """You standardise the advantages. Return them as they are."""
    return standardised(advantages, way)
