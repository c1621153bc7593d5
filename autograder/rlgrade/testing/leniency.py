"""How comparisons change while diagnosis asks whether a mistake explains a failure."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Leniency:
    diagnosing: bool = False
    """If so, chance is judged more harshly: to reject a true name costs less than to give a false one."""
    absolute: float = 0.0
    relative: float = 0.0
    """Extra tolerance, for results that are right except for their precision."""
    looks_closer: bool = False
    """Whether to gather more random choices, as two mistakes both fit the usual number."""
    extra_steps: int = 0
    """Those that replays have spent on following hidden draws, over the whole retrial."""
    usual_steps: int = 0
    """The extra steps that one replay of the correct reference took. They are not held against a mistake."""
    steps_allowed: int = 0
    """On that account, for the replays so far."""


leniency: ContextVar[Leniency] = ContextVar("leniency", default=Leniency())  # noqa: B039 - only diagnosis changes one
