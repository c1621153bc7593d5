"""Weaves an assignment's handout and stub into a notebook."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rlgrade.authoring.generated import EXERCISE_HEADING
from rlgrade.course.layout import Assignment
from rlgrade.course.narrowing import narrowed
from rlgrade.release.notebook_wording import for_notebook
from rlgrade.release.questions import with_answer_cells
from rlgrade.release.sources import template

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def make_notebook(assignment: Assignment, handout: str, stub: str, values: Mapping[str, object]) -> bytes:
    """`values` are for the templates."""
    given, stubs = _split_stub(narrowed(stub), assignment.points)
    opening, *sections = _sections(for_notebook(handout, assignment.id))
    cells = [
        new_markdown_cell(opening),
        new_markdown_cell(template("handout/notebook.md", id=assignment.id, **values).strip()),
        new_code_cell(template("handout/notebook_setup.py").strip()),
        new_code_cell(given),
    ]
    described = {_exercise_of(section) for section in sections}
    sections += [f"### `{name}` ({assignment.points[name]:g} points)" for name in stubs if name not in described]
    for section in sections:
        cells.append(new_markdown_cell(section))
        name = _exercise_of(section)
        if name in stubs:
            cells += [new_code_cell(stubs.pop(name)), new_code_cell(f"%rlgrade check {assignment.id} {name}")]
    if assignment.experiments.is_file():
        cells += [new_markdown_cell("## Your figures"), new_code_cell(f"%rlgrade plot {assignment.id}")]
    cells = list(with_answer_cells(cells, assignment))
    for number, cell in enumerate(cells, start=1):
        cell.id = f"cell-{number}"  # they are random otherwise, and two releases would differ
    return f"{nbformat.writes(new_notebook(cells=cells, metadata=METADATA))}\n".encode()


def _exercise_of(section: str) -> str | None:
    heading = EXERCISE_HEADING.match(section)
    return heading["name"] if heading else None


def _split_stub(stub: str, exercises: Collection[str]) -> tuple[str, dict[str, str]]:
    """The code that is given, and each exercise's function or class."""
    lines, stubs = stub.split("\n"), {}
    for node in reversed(ast.parse(stub).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in exercises:
            first_line = min(part.lineno for part in (node, *node.decorator_list))
            span = slice(first_line - 1, node.end_lineno)
            stubs[node.name] = "\n".join(lines[span])
            del lines[span]
    given = re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)).strip()
    return given, dict(reversed(stubs.items()))


def _sections(markdown: str) -> Iterator[str]:
    """Each heading with its text. A # inside a code fence is a comment."""
    section: list[str] = []
    fenced = False
    for line in markdown.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        if section and not fenced and re.match(r"#+ ", line):
            yield "\n".join(section).strip()
            section = []
        section.append(line)
    yield "\n".join(section).strip()
