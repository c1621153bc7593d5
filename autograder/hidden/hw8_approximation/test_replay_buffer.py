"""The buffer. Transitions are numbered, so a batch shows which are held, however they are stored and drawn.

The functions that take `make` run beside the student's code. Most give the same result whatever the draws, so it can
be compared with the reference's. Unless a check is about that, the buffer is exactly full.
"""

from collections import Counter, deque
from contextlib import contextmanager
from itertools import combinations_with_replacement

import numpy as np
import pytest

from rlgrade.testing import (
    Failure,
    Unjudged,
    expect_close,
    expect_distribution,
    expect_repeatable,
    grades,
    in_worker,
    is_close,
    mismatch,
    on_reference,
    unpack,
)
from rlgrade.testing.failure import Runaway

FIELDS = ("x", "a", "r", "x_next", "terminated")


def unshared(make):
    """The class, with its own copy of any list in its body. Then shared storage fails only the check about that."""
    shared = {name: value.copy() for name, value in vars(make).items() if isinstance(value, list | deque)}
    return type(make.__name__, (make,), shared) if shared else make


def filled(make, capacity, n_added):
    buffer = unshared(make)(capacity)
    for i in range(1, n_added + 1):
        buffer.add(np.array([float(i)]), i % 3, -float(i), np.array([i + 100.0]), i % 2 == 1)
    return buffer


def columns(batch):
    """The five arrays, also from a dict or a list of transitions: the form has a check of its own."""
    parts = list(batch.values() if isinstance(batch, dict) else batch)
    return [np.asarray(part) for part in (parts if len(parts) == 5 else zip(*parts, strict=True))]


def draws(make, capacity, n_added, batch_size, times, seed):
    """The numbers of the transitions in each of so many batches."""
    buffer, rng = filled(make, capacity, n_added), np.random.default_rng(seed)
    return [columns(buffer.sample(batch_size, rng))[0].ravel().tolist() for _ in range(times)]


def rows_drawn(buffer, batch_size, seed):
    """The different rows among 100 draws. With four transitions or fewer, one is missed with a chance below 2e-12."""
    rng, rows = np.random.default_rng(seed), set()
    for _ in range(100 // batch_size):
        rows.update(zip(*(part.ravel().tolist() for part in columns(buffer.sample(batch_size, rng))), strict=False))
    return sorted(map(list, rows))


def transitions_held(make, capacity, n_added, seed):
    return rows_drawn(filled(make, capacity, n_added), min(capacity, n_added, 2), seed)


def numbers_held(make, capacity, n_added, seed):
    return sorted({row[0] for row in transitions_held(make, capacity, n_added, seed)})


def both(function, student, solution, *args):
    """What `function` makes of the student's class, and of the reference's."""
    return in_worker(function, student.ReplayBuffer, *args).value, on_reference(function, solution.ReplayBuffer, *args)


def expect_same(text, function, student, solution, *args):
    got, expected = both(function, student, solution, *args)
    if got != expected:
        raise mismatch(text, got, expected)


@contextmanager
def put_down_to(symptom, student):
    """A failure inside gets this symptom, provided that the buffer works when it is exactly full."""
    try:
        works_when_full = in_worker(numbers_held, student.ReplayBuffer, 3, 3, 0).value == [1, 2, 3]
    except Failure as failure:
        if isinstance(failure, Runaway):
            raise
        works_when_full = False
    try:
        yield
    except Failure as failure:
        if works_when_full and not failure.symptom:
            failure.symptom = symptom
        raise


# What it holds


def lengths(make, capacity, counts):
    return [len(filled(make, capacity, n_added)) for n_added in counts]


@grades("ReplayBuffer")
@pytest.mark.parametrize("capacity", [3, 1, 4])
def test_length_while_filling(student, solution, capacity):
    """Up to the capacity, len counts the transitions added"""
    text = f"After 0 to {capacity} calls of add, its len is wrong."
    expect_same(text, lengths, student, solution, capacity, list(range(capacity + 1)))


@grades("ReplayBuffer", weight=0.5)
@pytest.mark.parametrize("capacity, counts", [(3, [4, 5, 6, 7]), (1, [2, 3])])
def test_length_when_full(student, solution, capacity, counts):
    """Past the capacity, len stays at it"""
    with put_down_to("buffer-past-capacity", student):
        expect_same(f"After {counts} calls of add, its len is wrong.", lengths, student, solution, capacity, counts)


def expect_same_numbers(student, solution, capacity, n_added, seed):
    text = f"With a capacity of {capacity}, after transitions 1 to {n_added}, the wrong ones can be drawn."
    expect_same(text, numbers_held, student, solution, capacity, n_added, seed)


@grades("ReplayBuffer")
@pytest.mark.parametrize("capacity", [3, 1, 4])
def test_exactly_full(student, solution, seed, capacity):
    """When exactly full, it holds every transition"""
    expect_same_numbers(student, solution, capacity, capacity, seed)


@grades("ReplayBuffer")
@pytest.mark.parametrize("capacity, n_added", [(4, 2), (4, 3), (3, 1)])
def test_part_full(student, solution, seed, capacity, n_added):
    """Before it is full, it gives the transitions added and nothing else"""
    with put_down_to("buffer-part-full", student):
        expect_same_numbers(student, solution, capacity, n_added, seed)


@grades("ReplayBuffer", weight=2)
@pytest.mark.parametrize("capacity, n_added", [(3, 4), (3, 5), (3, 6), (3, 7), (4, 10), (1, 3)])
def test_past_capacity(student, solution, seed, capacity, n_added):
    """Once it is full, the oldest transition goes"""
    with put_down_to("buffer-past-capacity", student):
        expect_same_numbers(student, solution, capacity, n_added, seed)


def well_drawn_blocks(make, seed):
    """Of five blocks of 250 transitions, those with at least 20 draws in 400. A block that is held expects 100."""
    counts = Counter((number - 1) // 250 for batch in draws(make, 1000, 1250, 8, 50, seed) for number in batch)
    return [f"{block * 250 + 1} to {block * 250 + 250}" for block in range(5) if counts[block] >= 20]


@grades("ReplayBuffer", weight=0.5)
def test_large_buffer(student, solution, seed):
    """A buffer of a thousand"""
    text = "With a capacity of 1,000, after 1,250 transitions, a batch comes from the wrong ones."
    with put_down_to("buffer-past-capacity", student):
        expect_same(text, well_drawn_blocks, student, solution, seed)


def length_after_sampling(make):
    buffer = filled(make, 3, 3)
    buffer.sample(1, np.random.default_rng(0))
    return len(buffer) - len(filled(make, 3, 3))


def is_moved_by_sampling(make, seed):
    """Whether a call of `sample` before the last `add` changes what can be drawn after it."""
    sampled, left_alone = filled(make, 3, 3), filled(make, 3, 3)
    sampled.sample(1, np.random.default_rng(seed))
    numbers = []
    for buffer in (sampled, left_alone):
        buffer.add(np.array([4.0]), 1, -4.0, np.array([104.0]), False)
        numbers.append({row[0] for row in rows_drawn(buffer, 2, seed)})
    return numbers[0] != numbers[1]


@grades("ReplayBuffer", weight=0.5)
def test_sampling_changes_nothing(student, solution, seed):
    """Sampling leaves the buffer as it is"""
    expect_same("A call of sample changed its len by this much.", length_after_sampling, student, solution)
    with put_down_to("buffer-past-capacity", student):
        expect_same("An earlier call of sample changed what is drawn.", is_moved_by_sampling, student, solution, seed)


def is_shared(make):
    """Whether adding to a second buffer shows in the first."""
    make = unshared(make)
    first, second = make(3), make(3)
    for buffer, value in [(first, 1.0), (second, -7.0)]:
        for _ in range(3):
            buffer.add(np.array([value]), 0, 0.0, np.array([value]), False)
    return any(row[0] == -7 for row in rows_drawn(first, 2, 0))


@grades("ReplayBuffer", weight=0.5)
def test_two_buffers(student):
    """Two buffers share nothing"""
    if in_worker(is_shared, student.ReplayBuffer).value:
        raise Failure("A transition that was added to one buffer was drawn from another.", "buffer-shared")


# What a batch holds


def batch_of_one_transition(make, transition, batch_size, earlier=None):
    """From a full buffer with this transition in every slot. `earlier` is one that it held before."""
    buffer = unshared(make)(4)
    for each in [earlier] * 4 * (earlier is not None) + [transition] * 4:
        buffer.add(*each)
    batch = buffer.sample(batch_size, np.random.default_rng(0))
    return batch if batch is None or isinstance(batch, dict) else list(batch)


@grades("ReplayBuffer", weight=1.5)
@pytest.mark.parametrize("d, batch_size, terminated", [(2, 3, False), (3, 3, True), (1, 2, True), (2, 1, False)])
def test_form_of_a_batch(student, solution, d, batch_size, terminated):
    """A batch is five arrays in the right order and shapes"""
    transition = (np.arange(d) + 5.0, 2, -3.0, np.arange(d) - 9.0, terminated)
    got, expected = both(batch_of_one_transition, student, solution, transition, batch_size)
    for name, theirs, ours in zip(FIELDS, unpack(got, *FIELDS), unpack(expected, *FIELDS), strict=True):
        expect_close(theirs, ours, f"batch of {name}")


def expect_whole_rows(student, solution, n_added, seed):
    got, expected = both(transitions_held, student, solution, 3, n_added, seed)
    if len(got) > len({row[0] for row in got}):
        text = "The same x came with different rows of the other arrays."
        raise mismatch(text, got[:4], expected, "buffer-rows-mixed")
    if got != expected:
        raise mismatch("These rows of (x, a, r, x_next, terminated) are not the transitions held.", got, expected)


@grades("ReplayBuffer")
def test_rows_belong_together(student, solution, seed):
    """Row i of all five arrays is one transition"""
    expect_whole_rows(student, solution, 3, seed)
    with put_down_to("buffer-past-capacity", student):
        expect_whole_rows(student, solution, 5, seed)


def before_and_after_a_change(make):
    """A batch's x and x_next, before and after the caller writes into the arrays that it added."""
    buffer, x, x_next = unshared(make)(2), np.array([1.0, 2.0]), np.array([3.0, 4.0])
    buffer.add(x, 0, 1.0, x_next, False)
    buffer.add(x, 0, 1.0, x_next, False)
    seen = []
    for _ in range(2):
        batch = columns(buffer.sample(1, np.random.default_rng(0)))
        seen.append([*batch[0].ravel().tolist(), *batch[3].ravel().tolist()])
        x[:], x_next[:] = 9.0, 9.0
    return seen


@grades("ReplayBuffer")
def test_copies(student, solution):
    """It keeps copies of the arrays that it is given"""
    (before, after), (expected, _) = both(before_and_after_a_change, student, solution)
    if after != before:
        text = "After the caller wrote 9 into the arrays that it had added, the stored x and x_next changed."
        raise mismatch(text, after, before, "buffer-keeps-references")
    expect_close(before, expected, "x and x_next")


def numbers_of_a_batch(make, transition, earlier):
    batch = columns(batch_of_one_transition(make, transition, 1, earlier))
    return [number for part in batch for number in part.ravel().astype(float).tolist()]


def types_of_a_batch(make, transition, positions):
    batch = columns(batch_of_one_transition(make, transition, 2))
    return [batch[position].dtype.name for position in positions]


@grades("ReplayBuffer", weight=0.5)
@pytest.mark.parametrize("dtype", [None, int, np.float32])
def test_precision(student, solution, dtype):
    """Values keep float64 precision, also after a transition of integers or float32"""
    transition = (np.array([0.1, 123.456789012]), 1, -1 / 3, np.array([-2.7, 1e-5]), False)
    earlier = dtype and (np.array([1, 2], dtype), 0, 1, np.array([3, 4], dtype), False)
    with put_down_to("buffer-past-capacity", student):
        got, expected = both(numbers_of_a_batch, student, solution, transition, earlier)
        if not is_close(got, expected):
            symptom = "buffer-not-float64" if is_close(got, expected, atol=0.99) else None
            raise mismatch("The numbers in a batch are not those that were added.", got, expected, symptom)


@grades("ReplayBuffer", weight=0.5)
@pytest.mark.parametrize("dtype", [int, np.float32])
def test_observation_type(student, solution, dtype):
    """x and x_next come back as float64, whatever their type"""
    transition = (np.array([1, 2], dtype), 0, 1.0, np.array([3, 4], dtype), False)
    got, expected = both(types_of_a_batch, student, solution, transition, [0, 3])
    if got != expected:
        raise mismatch("Its batches of x and x_next have the wrong type.", got, expected, "buffer-not-float64")


@grades("ReplayBuffer", weight=0.5)
def test_flag_type(student, solution):
    """terminated comes back boolean"""
    transition = (np.array([1.0, 2.0]), 0, 1.0, np.array([3.0, 4.0]), True)
    (got,), (expected,) = both(types_of_a_batch, student, solution, transition, [4])
    if got != expected:
        raise mismatch("Its batch of terminated has the wrong type.", got, expected, "buffer-flags-not-boolean")


# How it draws. These checks go by the transitions that it does hold, right or wrong.


def expect_uniform(student, capacity, n_added, batch_size, seed):
    """For batches of one or two. The order within a batch is free."""

    def batches(times, look):
        args = (capacity, n_added, batch_size, times, 10 * seed + look)
        return [tuple(sorted(batch)) for batch in in_worker(draws, student.ReplayBuffer, *args).value]

    first = batches(150, 9)
    if len(set(first)) < 2:
        raise Unjudged("It always gave the same batch.")
    held = sorted({number for batch in first for number in batch})
    possible = list(combinations_with_replacement(held, batch_size))
    chances = [len(set(batch)) / len(held) ** batch_size for batch in possible]  # two numbers come in either order

    def count(times, look):
        counts = Counter(batches(times, look))
        return np.array([counts[batch] for batch in possible])

    repeats = sum(len(set(batch)) < batch_size for batch in first)
    if batch_size > 1 and repeats == 0:
        raise Failure("No transition came twice in any of 150 batches of two.", "buffer-no-replacement")
    if batch_size > 1 and repeats == len(first):
        raise Failure("Each of 150 batches of two held one transition twice.", "buffer-one-draw")
    try:
        expect_distribution(count, chances, 300, lambda i: f"the batch of transitions {[int(n) for n in possible[i]]}")
    except Failure as failure:
        if failure.symptom is None:
            failure.symptom = "buffer-not-uniform"
        raise


@grades("ReplayBuffer")
@pytest.mark.parametrize("n_added", [4, 6])
def test_uniform(student, seed, n_added):
    """Every transition held is equally likely"""
    with put_down_to("buffer-past-capacity" if n_added > 4 else None, student):
        expect_uniform(student, 4, n_added, 1, seed)


@grades("ReplayBuffer")
def test_replacement(student, seed):
    """The draws of a batch are independent, so a transition may come twice"""
    expect_uniform(student, 4, 4, 2, seed)


def size_of_a_large_batch(make):
    return len(draws(make, 3, 3, 7, 1, 0)[0])


@grades("ReplayBuffer", weight=0.5)
def test_large_batch(student, solution):
    """A batch may be larger than the buffer"""
    pairs = in_worker(draws, student.ReplayBuffer, 3, 3, 2, 60, 0).value
    has_repeats = any(len(set(pair)) == 1 for pair in pairs)
    with put_down_to("buffer-batch-limit" if has_repeats else "buffer-no-replacement", student):
        expect_same(
            "Asked for 7 of its 3 transitions, it gave another number.", size_of_a_large_batch, student, solution
        )


@grades("ReplayBuffer", weight=0.5, diagnose=False)
def test_is_seeded(student, seed):
    """All its randomness comes from rng"""
    first = expect_repeatable(lambda: in_worker(draws, student.ReplayBuffer, 4, 4, 2, 30, seed).value)
    if all(batch == first[0] for batch in first):
        raise Unjudged("It always gave the same batch.")
    if first == in_worker(draws, student.ReplayBuffer, 4, 4, 2, 30, seed + 1).value:
        raise Failure("Two different seeds gave the very same batches.", "other-generator")
