"""The files in assignments/ that follow from the solutions and course.toml."""

import re
from pathlib import Path

from rlgrade.course.layout import Assignment
from rlgrade.course.stubs import make_stub
from rlgrade.errors import UsageError

EXERCISE_HEADING = re.compile(r"^### `(?P<name>\w+)` \((?P<points>[\d.]+) points?\)", re.MULTILINE)
COSTS = {
    "slip": re.compile(r"^(\| a slip \|.*\| )[\d.]+(?=% \|$)", re.MULTILINE),
    "misconception": re.compile(r"^(\| a misconception \|.*\| )[\d.]+(?=% \|$)", re.MULTILINE),
    "algorithm": re.compile(r"^(\| another algorithm \|.*\| )[\d.]+(?=% \|$)", re.MULTILINE),
    "repeated": re.compile(r"(in a further exercise costs )[\d.]+(?=%)"),
}
"""Where a handout states each setting of [costs]."""


def _require(path: Path, assignment: Assignment) -> None:
    if not path.is_file():
        raise UsageError(
            f"The settings list {assignment.id}, but {path} does not exist. "
            f"Write it, or take the assignment out of the settings and start it with `rlgrade new {assignment.id}`."
        )


def stub_text(assignment: Assignment) -> str:
    _require(assignment.solution, assignment)
    try:
        return make_stub(assignment.solution.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{assignment.solution}: {error}") from None


def handout_text(assignment: Assignment) -> str:
    """The handout, with the points and costs that the settings give."""

    def heading(found: re.Match[str]) -> str:
        return f"### `{found['name']}` ({assignment.points.get(found['name'], 0):g} points)"

    _require(assignment.handout, assignment)
    text = EXERCISE_HEADING.sub(heading, assignment.handout.read_text(encoding="utf-8-sig"))
    for setting, place in COSTS.items():
        text = place.sub(rf"\g<1>{getattr(assignment.costs, setting):g}", text)
    return text


def handout_points(assignment: Assignment) -> dict[str, float]:
    headings = EXERCISE_HEADING.finditer(assignment.handout.read_text(encoding="utf-8-sig"))
    return {found["name"]: float(found["points"]) for found in headings}


def generated_files(assignment: Assignment) -> dict[Path, str]:
    return {assignment.stub: stub_text(assignment), assignment.handout: handout_text(assignment)}
