"""Compares results, accepting any reasonable container or number type."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rlgrade.sandbox.worker.calls import Live
from rlgrade.testing.failure import Failure, mismatch
from rlgrade.testing.showing import show
from rlgrade.testing.student import StudentFunction

RELATIVE = 1e-9
"""Far above what the order of float64 operations changes, and below float32 or any deliberate rounding."""
ABSOLUTE = 1e-12


def _expect_something(got: Any) -> None:
    if got is None:
        raise Failure("It returned None.", "nothing-returned")


def as_numbers(got: Any, shape: tuple[int, ...], what: str = "result") -> np.ndarray:
    """`got` as a float64 array of this shape."""
    __tracebackhide__ = True
    if what == "result":
        _expect_something(got)
    wanted = f"shape {shape}" if shape else "a single number"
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
        raise mismatch(
            f"Its {what} is not a valid choice.", got, f"whole numbers from {valid.start} to {valid.stop - 1}"
        )
    return array.astype(int)


def as_index(got: Any, valid: range) -> int:
    __tracebackhide__ = True
    return got if type(got) is int and got in valid else int(as_indices(got, (), valid))


def unpack(got: Any, *names: str) -> Sequence[Any]:
    """The parts of a result that should be a tuple of these."""
    __tracebackhide__ = True
    _expect_something(got)
    if not isinstance(got, list | np.ndarray) or not getattr(got, "ndim", 1) or len(got) != len(names):
        raise mismatch(f"It should return {len(names)} things.", show(got), f"({', '.join(names)})", "wrong-shape")
    return list(got)


def expect_close(
    got: Any, expected: Any, what: str = "result", *, atol: float = ABSOLUTE, hints: Mapping[str, Any] | None = None
) -> None:
    """Fails unless `got` has the shape and values of `expected`. `hints` maps a hint to the wrong value it is for."""
    __tracebackhide__ = True
    if type(got) is float and isinstance(expected, float) and abs(got - expected) <= atol + RELATIVE * abs(expected):
        return
    expected = np.asarray(expected, dtype=float)
    array = as_numbers(got, expected.shape, what)
    if array.tobytes() == expected.tobytes():
        return
    wrong = ~(np.abs(array - expected) <= atol + RELATIVE * np.abs(expected))
    if not wrong.any():
        return
    matching = [h for h, value in (hints or {}).items() if np.shape(value) == array.shape and np.allclose(value, array)]
    hint = matching[0] if matching else ""
    if expected.size <= 8 and expected.ndim <= 1:
        raise mismatch(f"Its {what} is wrong.", got, expected, hint=hint)
    index = np.unravel_index(wrong.argmax(), wrong.shape)
    others = f", and at {wrong.sum() - 1:,} more" if wrong.sum() > 1 else ""
    raise mismatch(f"Its {what} is wrong at {show(list(index))}{others}.", array[index], expected[index], hint=hint)


def own_copies(args: Sequence[Any]) -> list[Any]:
    """Arguments for a reference function. Examples are shared between students, so it must not change them."""
    return [arg.copy() if type(arg) is np.ndarray else arg.build() if type(arg) is Live else arg for arg in args]


def _rounding(args: Sequence[Any]) -> float:
    """When large inputs cancel, rounding is relative to them and not to the result."""
    numbers = [arg for arg in args if isinstance(arg, np.ndarray | float)]
    return ABSOLUTE * (1 + max((float(np.abs(number).sum()) for number in numbers), default=0))


def same_result(theirs: StudentFunction, ours: Callable[..., Any], *args: Any) -> None:
    """Fails unless both functions return the same numbers."""
    __tracebackhide__ = True
    got, copies = theirs(*args), own_copies(args)
    expected = ours(*copies)
    try:
        expect_close(got, expected)
    except Failure:
        expect_close(got, expected, atol=_rounding(copies))


def same_update(theirs: StudentFunction, ours: Callable[..., Any], *args: Any) -> None:
    """Fails unless both functions leave their arrays with the same numbers."""
    __tracebackhide__ = True
    changed, copies = theirs.outcome(*args, may_change=True).changed, own_copies(args)
    ours(*copies)
    for position, expected in enumerate(copies):
        if type(expected) is np.ndarray:
            got = changed.get(position, args[position])
            if type(got) is not np.ndarray or got.shape != expected.shape or got.tobytes() != expected.tobytes():
                expect_close(got, expected, "table afterwards", atol=_rounding(args))
