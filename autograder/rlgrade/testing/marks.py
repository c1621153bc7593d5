"""The decorator that ties a test to its exercises."""

from collections.abc import Callable
from typing import Any, TypeVar

import pytest

SLOW_FACTOR = 5
Test = TypeVar("Test", bound=Callable[..., Any])


def grades(*exercises: str, weight: float = 1, slow: bool = False, diagnose: bool = True) -> Callable[[Test], Test]:
    """Makes a test a check of each of `exercises`. The first line of its docstring is the title students see.

    weight: its share of the exercise's points, against the other checks.
    slow: the student's code gets five times the CPU budget.
    diagnose: False for a check that never consults `solution`, as it cannot tell one mistake from another.
    """

    def decorate(test: Test) -> Test:
        pytest.mark.parametrize("exercise", exercises)(test)
        pytest.mark.check(weight=weight, slow=slow, diagnose=diagnose)(test)
        return test

    return decorate
