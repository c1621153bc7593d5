"""How a check says that the student's code is wrong."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rlgrade.testing.showing import show
from rlgrade.text import clipped, printable

if TYPE_CHECKING:
    from rlgrade.testing.conversation import Call


class Failure(AssertionError):
    """The text is for the student. `symptom` names what was seen, if that alone tells the mistake."""

    is_about_values = False
    """Whether the result had the right form, and other numbers than the reference's."""
    wrong_numbers: Any = None
    """If so, an array of those that differ."""

    def __init__(self, text: str, symptom: str | None = None, hint: str = "") -> None:
        super().__init__(text)
        self.text, self.symptom, self.hint = text, symptom, hint
        self.in_detail: Callable[[], str | None] | None = None
        """Gives a better text, at a cost that is paid only for a failure that is shown."""
        self.script: Callable[[], list[tuple[str, Call]]] | None = None
        """Gives the calls to show, each with a variable for its result, where the check made them in bulk."""


class Runaway(Failure):
    """The code overran a budget or ended its process, so the exercise's other checks are not tried."""


class Unjudged(Failure):
    """Another fault hides what this check is about. It earns nothing, and is not shown as failed."""


class Mismatch(Failure):
    """Diagnosis makes thousands of these and reads none, so the text is put together only when asked for."""

    def __init__(self, words: str, got: Any, expected: Any, symptom: str | None, hint: str) -> None:
        self._words, self._got, self._expected = words, got, expected
        self.symptom, self.hint, self.in_detail, self.script = symptom, hint, None, None

    @property
    def text(self) -> str:  # type: ignore[override]
        got = self._got if isinstance(self._got, str) else show(self._got)
        return f"{self._words}\n    got:      {clipped(printable(got), 300)}\n    expected: {self.expected}"

    @property
    def expected(self) -> str:
        return self._expected if isinstance(self._expected, str) else show(self._expected)

    def __str__(self) -> str:
        return self.text


def mismatch(text: str, got: Any, expected: Any, symptom: str | None = None, hint: str = "") -> Failure:
    """Strings are shown as they are, so pass a student's own value through `show` if it may be one."""
    return Mismatch(text, got, expected, symptom, hint)
