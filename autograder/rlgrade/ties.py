"""How a reference says that any of several options is right."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar

Option = TypeVar("Option")
tie_rule: ContextVar[Callable[[int], int]] = ContextVar("tie_rule", default=lambda n_options: 0)
"""From the number of options to the position of the one to take."""


def any_of(options: Sequence[Option]) -> Option:
    """The first option. `same_agent` follows every one, and does not ask how often a student takes each."""
    return options[tie_rule.get()(len(options)) if len(options) > 1 else 0]
