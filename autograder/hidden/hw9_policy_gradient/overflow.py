"""Names an overflow however it shows: numpy gives NaN, plain Python raises, and rng.choice refuses the NaN."""

from contextlib import contextmanager

import numpy as np

from rlgrade.testing import Failure, same_result


@contextmanager
def naming_overflow(students_numbers):
    """For a check with very large preferences. After wrong values, `students_numbers()` gives them again."""
    try:
        yield
    except Failure as failure:
        if failure.is_about_values:
            overflowed = not np.isfinite(students_numbers()).all()
        else:
            overflowed = any(words in failure.text for words in ("OverflowError", "ZeroDivisionError", "contain NaN"))
        if overflowed:
            failure.symptom = "overflow"
        raise


def same_without_overflow(theirs, ours, *args):
    with naming_overflow(lambda: theirs(*args)):
        same_result(theirs, ours, *args)
