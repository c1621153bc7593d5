"""Reads a student's result in any reasonable container or number type, or says what is wrong with its form."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlgrade.testing.failure import Failure, mismatch
from rlgrade.testing.showing import Unshowable, show


def expect_something(got: Any) -> None:
    if got is None:
        raise Failure("It returned None.", "nothing-returned")


def as_numbers(got: Any, shape: tuple[int, ...], what: str = "result") -> np.ndarray:
    """`got` as a float64 array of this shape."""
    __tracebackhide__ = True
    if what == "result":
        expect_something(got)
    wanted = f"an array of shape {shape}" if shape else "a single number"
    if isinstance(got, dict | Unshowable):
        raise mismatch(f"Its {what} has the wrong form.", got, wanted, "wrong-shape")
    try:
        array = np.asarray(got)
    except ValueError:
        raise mismatch(f"The rows of its {what} differ in length.", got, wanted, "wrong-shape") from None
    if array.dtype.kind not in "biuf":
        raise mismatch(f"Its {what} is not made of numbers.", show(got), wanted)
    if array.shape != shape:
        has = f"has shape {array.shape}" if array.shape else "is a single number"
        raise mismatch(f"Its {what} {has}.", got, wanted, "wrong-shape")
    return array.astype(float, copy=False)


def as_indices(got: Any, shape: tuple[int, ...], valid: range, what: str = "result") -> np.ndarray:
    """`got` as an integer array of this shape, with every entry in `valid`."""
    __tracebackhide__ = True
    array = as_numbers(got, shape, what)
    if not ((array >= valid.start) & (array < valid.stop) & (array == np.floor(array))).all():
        wanted = f"whole numbers from {valid.start} to {valid.stop - 1}"
        raise mismatch(f"Its {what} is not a valid choice.", got, wanted)
    return array.astype(int)


def as_index(got: Any, valid: range) -> int:
    __tracebackhide__ = True
    return got if type(got) is int and got in valid else int(as_indices(got, (), valid))


def has_length(got: Any, length: int) -> bool:
    is_sequence = isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim > 0)
    return is_sequence and len(got) == length


def unpack(got: Any, *names: str) -> Sequence[Any]:
    """The parts of a result that should be a tuple of these."""
    __tracebackhide__ = True
    expect_something(got)
    if not has_length(got, len(names)):
        raise mismatch(f"It should return {len(names)} things.", show(got), f"({', '.join(names)})", "wrong-shape")
    return list(got)
