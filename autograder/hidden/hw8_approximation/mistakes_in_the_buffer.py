"""Mistakes in the replay buffer. Those with a symptom are seen directly by one of the checks."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from . import parts
from .parts import Array, ReplayBuffer, Transition, as_batches

Generator = np.random.Generator
SHARED: list[Transition] = []

# What it holds


@mistake("buffer-capacity-off-by-one", SLIP, parts.room_for, each=[1, -1])
def capacity_off_by_one(capacity: int, extra: int) -> int:
    """Your buffer holds one transition more or fewer than its capacity. Check the comparison that says when it is
    full."""
    return capacity + extra


@mistake("buffer-never-forgets", MISCONCEPTION, parts.store)
def never_full(buffer: ReplayBuffer, transition: Transition) -> None:
    """Your buffer keeps growing past its capacity. When it is full, the oldest transition goes."""
    buffer.slots.append(transition)


@mistake("buffer-wrong-slot", SLIP, parts.slot_to_overwrite, each=["first", "last", "next", "previous", "short lap"])
def wrong_slot(buffer: ReplayBuffer, which: str) -> int:
    """When your buffer is full, a new transition does not always replace the oldest one. Check which end or slot it
    takes, and how the write position moves on."""
    n, capacity = buffer.n_added, buffer.capacity
    slots = {"first": 0, "last": -1, "next": n + 1, "previous": n - 1, "short lap": n % max(capacity - 1, 1)}
    return slots[which] % capacity


@mistake("buffer-ignores-new", MISCONCEPTION, parts.store)
def new_ones_dropped(buffer: ReplayBuffer, transition: Transition) -> None:
    """Once your buffer is full, new transitions are never drawn. It is the oldest that must go."""
    if len(buffer.slots) < buffer.capacity:
        buffer.slots.append(transition)


@mistake("buffer-position-for-length", SLIP, parts.number_held, each=[0, 1])
def position_for_length(buffer: ReplayBuffer, wraps_late: int) -> int:
    """Your count of transitions starts again when the buffer fills up. In a ring, the write position goes back to 0
    but the number held stays at the capacity."""
    return (buffer.n_added - wraps_late) % buffer.capacity + wraps_late if buffer.n_added else 0


@position_for_length.also(parts.reported_length)
def position_in_len(buffer: ReplayBuffer) -> int:
    return buffer.n_added % buffer.capacity


@position_for_length.also(parts.candidates)
def position_in_sample(buffer: ReplayBuffer) -> list[Transition]:
    return buffer.slots[: buffer.n_added % buffer.capacity]


@mistake("buffer-length-uncapped", SLIP, parts.reported_length)
def every_add_counted(buffer: ReplayBuffer) -> int:
    """Your len counts every transition ever added. It counts those held, so it stops at the capacity."""
    return buffer.n_added


@mistake("buffer-length-is-capacity", SLIP, parts.reported_length)
def capacity_in_len(buffer: ReplayBuffer) -> int:
    """Your len is the capacity, however few transitions were added."""
    return buffer.capacity


@mistake("buffer-empty-slots", SLIP, parts.candidates)
def empty_slots_drawn(buffer: ReplayBuffer) -> list[Transition]:
    """You draw from slots that have not been written yet. Draw among the transitions held."""
    blank = tuple(np.zeros_like(field) for field in buffer.slots[0])
    return buffer.slots + [blank] * (buffer.capacity - len(buffer.slots))


@mistake("buffer-first-slot-skipped", SLIP, parts.candidates)
def first_slot_skipped(buffer: ReplayBuffer) -> list[Transition]:
    """Until your buffer is full, an empty slot is drawn in place of the newest transition. Write first, and then move
    the position on."""
    blank = tuple(np.zeros_like(field) for field in buffer.slots[0])
    return buffer.slots if len(buffer.slots) == buffer.capacity else [blank, *buffer.slots[:-1]]


@mistake("buffer-one-never-drawn", SLIP, parts.candidates, each=[(0, -1), (1, None)])
def one_slot_never_drawn(buffer: ReplayBuffer, ends: tuple[int, int | None]) -> list[Transition]:
    """One of the transitions held is never drawn. Check the range of your indices: rng.integers includes its lower end
    and excludes its upper."""
    return buffer.slots[slice(*ends)]


@one_slot_never_drawn.also(parts.candidates, each=[(0, -1), (1, None)])
def newest_or_oldest_never_drawn(buffer: ReplayBuffer, ends: tuple[int, int | None]) -> list[Transition]:
    return oldest_first(buffer)[slice(*ends)]


def oldest_first(buffer: ReplayBuffer) -> list[Transition]:
    oldest = buffer.n_added % len(buffer.slots)
    return buffer.slots[oldest:] + buffer.slots[:oldest]


@mistake("buffer-part-full", SLIP, parts.candidates, symptom="buffer-part-full")
def unwritten_slots_crash(buffer: ReplayBuffer) -> list[Transition]:
    """Your buffer works when it is exactly full, but sample goes wrong before that. Draw among the transitions added
    so far, and all of them."""
    return [buffer.slots[i] for i in range(buffer.capacity)]


@mistake("buffer-past-capacity", SLIP, parts.slot_to_overwrite, symptom="buffer-past-capacity")
def never_wraps(buffer: ReplayBuffer) -> int:
    """Your buffer works until it is full, and goes wrong once more transitions are added. Each new one replaces the
    oldest, in all five arrays, and the number held stays at the capacity."""
    return buffer.n_added


@mistake("buffer-shared", SLIP, parts.new_storage, symptom="buffer-shared")
def one_list_for_all() -> list[Transition]:
    """Your buffers share their storage. Make it in __init__, not in the class's body or a default argument."""
    SHARED.clear()
    return SHARED


# What a batch holds


@mistake("buffer-keeps-references", SLIP, parts.own_copy, symptom="buffer-keeps-references")
def not_copied(x: Array) -> Array:
    """You store the caller's own array, so a transition changes when the caller reuses it. Store a copy: np.asarray
    does not make one."""
    return x


@mistake(
    "buffer-not-float64",
    SLIP,
    parts.in_float64,
    each=["float32", "as given", "as the first"],
    symptom="buffer-not-float64",
)
def other_type(x: Array, buffer: ReplayBuffer, how: str) -> Array:
    """You do not store the numbers as float64. Convert them, whatever type they come in."""
    first = buffer.slots[0][0] if buffer.slots else x
    return x.astype({"float32": np.float32, "as given": x.dtype, "as the first": first.dtype}[how])


@mistake("buffer-flags-not-boolean", SLIP, parts.packed, symptom="buffer-flags-not-boolean")
def float_flags(x: Array, a: int, r: float, x_next: Array, terminated: bool) -> Transition:
    """Your batch of terminated holds numbers. It must be boolean, so that it can serve as a mask."""
    return x, a, r, x_next, float(terminated)


@mistake("buffer-next-is-same", SLIP, parts.packed)
def one_state_twice(x: Array, a: int, r: float, x_next: Array, terminated: bool) -> Transition:
    """Your batches of x and x_next hold the same state. One of them is stored or read in place of the other."""
    return x, a, r, x, terminated


@one_state_twice.also(parts.packed)
def next_state_twice(x: Array, a: int, r: float, x_next: Array, terminated: bool) -> Transition:
    return x_next, a, r, x_next, terminated


@mistake("buffer-flags-inverted", MISCONCEPTION, parts.packed)
def flags_inverted(x: Array, a: int, r: float, x_next: Array, terminated: bool) -> Transition:
    """Your last batch is true where the episode goes on. It holds terminated itself."""
    return x, a, r, x_next, not terminated


@mistake("buffer-batch-order", SLIP, parts.as_batches, each=["01324", "03124", "01243", "02134", "31204"])
def other_order(transitions: list[Transition], positions: str) -> Any:
    """Your five batches are in another order. It is x, a, r, x_next, terminated."""
    batches = as_batches(transitions)
    return tuple(batches[int(position)] for position in positions)


@mistake("buffer-rows-for-batches", SLIP, parts.as_batches, alike="wrong-shape")
def list_of_transitions(transitions: list[Transition]) -> Any:
    """You return a list of transitions. Return five arrays, one for each part of a transition."""
    return transitions


@mistake("buffer-batch-shape", SLIP, parts.as_batches, alike="wrong-shape")
def extra_axis(transitions: list[Transition]) -> Any:
    """Actions, rewards and flags come back as columns."""
    return tuple(batch.reshape(len(transitions), -1) for batch in as_batches(transitions))


# How it draws


@mistake("buffer-rows-mixed", MISCONCEPTION, parts.ReplayBuffer.sample, symptom="buffer-rows-mixed")
def a_draw_for_each_batch(buffer: ReplayBuffer, batch_size: int, rng: Generator) -> Any:
    """A row of your five batches mixes different transitions. Draw the indices once, and use them for all five."""
    return tuple(parts.as_batches(parts.drawn(buffer, batch_size, rng))[position] for position in range(5))


@mistake("buffer-no-replacement", MISCONCEPTION, parts.drawn_indices, symptom="buffer-no-replacement")
def without_replacement(n: int, batch_size: int, rng: Generator) -> Iterable[int]:
    """You draw without replacement, so no transition comes twice in a batch. Each draw is independent of the
    others."""
    return rng.choice(n, batch_size, replace=False)


@without_replacement.also(parts.drawn_indices)
def replacement_only_if_needed(n: int, batch_size: int, rng: Generator) -> Iterable[int]:
    return rng.choice(n, batch_size, replace=batch_size > n)


@mistake("buffer-batch-limit", SLIP, parts.drawn_indices, symptom="buffer-batch-limit")
def short_batch(n: int, batch_size: int, rng: Generator) -> Iterable[int]:
    """You shorten or refuse a batch that is larger than the buffer. With replacement, any size can be drawn."""
    return rng.integers(n, size=min(batch_size, n))


@mistake("buffer-one-draw", MISCONCEPTION, parts.drawn_indices, symptom="buffer-one-draw")
def one_draw(n: int, batch_size: int, rng: Generator) -> Iterable[int]:
    """Your batch is one transition, repeated. Make a draw for each row."""
    return [int(rng.integers(n))] * batch_size


@mistake("buffer-not-uniform", MISCONCEPTION, parts.drawn_indices, symptom="buffer-not-uniform")
def ends_half_as_likely(n: int, batch_size: int, rng: Generator) -> Iterable[int]:
    """Some transitions or batches come more often than others. Every draw gives each transition held the same
    chance."""
    return np.round(rng.random(batch_size) * (n - 1)).astype(int)


@mistake("buffer-fixed-seed", SLIP, parts.drawn_indices, each=[0, 42])
def own_fixed_seed(n: int, batch_size: int, rng: Generator, seed: int) -> Iterable[int]:
    """Each call of sample makes a new generator from one seed, and so gives the same batch. Draw with rng."""
    return np.random.default_rng(seed).integers(n, size=batch_size)


@mistake("buffer-no-draw", OTHER_ALGORITHM, parts.drawn, each=["latest", "oldest", "latest, repeated", "in turn"])
def no_draw(buffer: ReplayBuffer, batch_size: int, rng: Generator, which: str) -> list[Transition]:
    """Your batch is not drawn at random: it is the latest or the first transitions, in order. That keeps the very
    correlations that a replay buffer is there to break."""
    held = oldest_first(buffer)
    repeated = held * batch_size
    batches = {
        "latest": held[-batch_size:],
        "oldest": held[:batch_size],
        "latest, repeated": repeated[-batch_size:],
        "in turn": repeated[:batch_size],
    }
    return batches[which]


@mistake("buffer-only-latest", OTHER_ALGORITHM, parts.candidates)
def only_the_latest(buffer: ReplayBuffer) -> list[Transition]:
    """Only the latest transition is ever drawn, so nothing is replayed."""
    return oldest_first(buffer)[-1:]


@mistake("buffer-first-few", SLIP, parts.drawn_indices)
def range_of_the_batch(n: int, batch_size: int, rng: Generator) -> Iterable[int]:
    """Your indices stay below batch_size. Their range is the number of transitions held."""
    return rng.integers(min(n, batch_size), size=batch_size)


@mistake("buffer-sample-removes", MISCONCEPTION, parts.drawn)
def drawn_ones_removed(buffer: ReplayBuffer, batch_size: int, rng: Generator) -> list[Transition]:
    """Your sample takes transitions out of the buffer. They stay, to be drawn again."""
    return [buffer.slots.pop(rng.integers(len(buffer.slots))) for _ in range(batch_size)]
