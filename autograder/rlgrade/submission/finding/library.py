"""The files that a submission may import."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from rlgrade.course.layout import Assignment
from rlgrade.submission.finding.files import Parts, files_at, refused
from rlgrade.submission.finding.limits import Allowance
from rlgrade.submission.finding.modules import Module
from rlgrade.submission.finding.names import kind_of, plain_stem
from rlgrade.submission.finding.unpacking import unpacked

Library = Callable[[str], list[Module]]
"""The .py files that could belong to the top-level module or package of a given name."""

NOT_HANDED_IN = "holds answers and was not handed in. If it is part of the work, grade the whole folder."


def make_library(
    modules: list[Module], beside: Path | None, assignments: Sequence[Assignment], parsing: Allowance
) -> Library | None:
    """The student's `modules` and, for a lone file, the folder `beside` it. None if there is nothing to import."""
    if len(modules) < 2 and not beside:
        return None
    by_name: dict[str, list[Module]] = {}
    for module in modules:
        if not module.is_notebook:
            for name in set(import_path(module)):
                by_name.setdefault(name, []).append(module)

    def library(name: str) -> list[Module]:
        if name not in by_name:
            by_name[name] = list(_neighbours(beside, name, assignments, parsing)) if beside else []
        return by_name[name]

    return library


def import_path(module: Module) -> Parts:
    return (*module.file.parts[:-1], plain_stem(module.file.name))


def _neighbours(folder: Path, name: str, assignments: Sequence[Assignment], parsing: Allowance) -> Iterator[Module]:
    """The module or package `name` in `folder`, where the course's secrets or a classmate's file may lie too."""
    secrets = {secret for each in assignments for secret in (each.solution.parent, each.hidden.parent)}
    python = assignments[0].python
    files = (file for entry in (f"{name}.py", name) for file in files_at(folder / entry, (entry,)))
    for file in unpacked(file for file in files if kind_of(file.name) == "python" and not file.refusal):
        if secrets.isdisjoint(folder.joinpath(*file.parts).parents):
            module = Module(file, parsing, python)
            is_answer = any(is_most_of(each, module.code.defined) for each in assignments)
            yield Module(refused(file.parts, NOT_HANDED_IN), parsing, python) if is_answer else module


def is_most_of(assignment: Assignment, names: Iterable[str]) -> bool:
    """One shared function shows nothing: `rollout` is a natural helper in later assignments."""
    return 2 * len(assignment.points.keys() & names) > len(assignment.points)
