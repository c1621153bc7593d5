"""How a check says that the student's code is wrong."""

from typing import Any

from rlgrade.testing.showing import show
from rlgrade.text import clipped, printable


class Failure(AssertionError):
    """The text is for the student. `symptom` names what was seen, if that alone tells the mistake."""

    def __init__(self, text: str, symptom: str | None = None, hint: str = "") -> None:
        super().__init__(text)
        self.text, self.symptom, self.hint = text, symptom, hint


class Runaway(Failure):
    """The code overran a budget or ended its process, so the exercise's other checks are not tried."""


def mismatch(text: str, got: Any, expected: Any, symptom: str | None = None, hint: str = "") -> Failure:
    """Strings are shown as they are, so pass a student's own value through `show` if it may be one."""
    got, expected = (value if isinstance(value, str) else show(value) for value in (got, expected))
    return Failure(f"{text}\n    got:      {clipped(printable(got), 300)}\n    expected: {expected}", symptom, hint)
