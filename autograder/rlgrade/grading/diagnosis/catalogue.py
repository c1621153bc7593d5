"""How a course declares its known mistakes: each is an edit to the reference, a name and an explanation."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from rlgrade.course.layout import Assignment
from rlgrade.course.stubs import SOLUTION_BLOCK
from rlgrade.errors import GraderFault
from rlgrade.grading.collect import import_file


@dataclass(frozen=True)
class Edit:
    functions: tuple[str, ...]
    changes: Mapping[str, str] = field(default_factory=dict)
    body: str | None = None
    inside: str | None = None

    def definition(self, source: str, function: str) -> tuple[str, str]:
        """The source of the function that is edited, before and after."""
        name = self.inside or function
        found = re.search(rf"^def {name}\(.*?(?=^[^\s)]|\Z)", source, re.MULTILINE | re.DOTALL)
        if not found:
            raise GraderFault(f"a mistake edits {name}, which the solution does not define")
        before = found[0]
        block = SOLUTION_BLOCK.search(before)
        head, body = (before[: block.start()], block["body"]) if block else ("", before)
        if self.body is not None:
            body = textwrap.indent(textwrap.dedent(self.body).strip(), "    ") + "\n"
        for old, new in self.changes.items():
            if old not in body:
                raise GraderFault(f"a mistake replaces {old!r}, which is not in the solution of {name}")
            body = body.replace(old, new)
        return before, f"{head}{body}\n\n"


def edit(functions: str, changes: Mapping[str, str], *, inside: str | None = None) -> Edit:
    """Replaces text in the solution of each of these functions, or `inside` a helper that only they use."""
    return Edit(tuple(functions.split()), changes, inside=inside)


def rewrite(functions: str, body: str) -> Edit:
    """Replaces the whole solution of each of these functions."""
    return Edit(tuple(functions.split()), body=body)


class Mistake:
    """A student has made it if they pass the checks once the edited reference takes the real one's place.

    symptom: for one that is not told by its results, the symptom that gives it away, such as "input-changed".
    alike: for one that cannot be told from another, the id that both get.
    """

    def __init__(
        self, id: str, message: str, *edits: Edit, symptom: str | None = None, alike: str | None = None
    ) -> None:
        self.id, self.message, self.edits, self.symptom, self.alike = id, message, edits, symptom, alike

    def variants(self, solution: str) -> Iterator[tuple[str, str]]:
        """Submissions that make this mistake: the function it is in, and the whole file."""
        for change in self.edits:
            for function in change.functions:
                yield function, solution.replace(*change.definition(solution, function))


def _declared(assignment: Assignment, name: str) -> list[Any]:
    path = assignment.hidden / "mistakes.py"
    return list(getattr(import_file(path), name, ())) if path.is_file() else []


def load_mistakes(assignment: Assignment) -> list[Mistake]:
    return _declared(assignment, "MISTAKES")


def parameters_that_may_be_ignored(assignment: Assignment) -> list[str]:
    return _declared(assignment, "MAY_IGNORE")
