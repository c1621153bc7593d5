"""One possible cause of a failure, and how to try it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rlgrade.results import Kind
from rlgrade.testing.conversation import Answer

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Suspect:
    id: str
    kind: Kind
    message: str
    is_general: bool = False
    """Whether any function could have it. A declared mistake that fits as well is preferred."""
    change: Any = None
    """What the lineup needs to make this mistake in the reference."""
    distort: Callable[[Function], Function] | None = None
    """Makes the mistake around the reference, in its arguments or its result."""
    repair: Callable[[Answer], Answer] | None = None
    """Undoes the mistake around the student's code, so that the checks can see whether the rest is right."""
    slack: tuple[float, float] = (0.0, 0.0)
    """An absolute and a relative tolerance, for a loss of precision."""
    symptom: str | None = None
    """It accounts for any case that fails in this way."""
    ignores: int | None = None
    """The position of an argument that, if this is the mistake, makes no difference."""

    @property
    def alters_reference(self) -> bool:
        return self.change is not None or self.distort is not None


CLOSER_LOOK = Suspect("", "slip", "")
"""No mistake. A theory that has it is tried on more random choices."""

Theory = tuple[Suspect, ...]
"""Mistakes that a function may have together."""
