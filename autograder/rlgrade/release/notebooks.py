"""Weaves an assignment's handout and stub into a notebook."""

import ast
import re
from collections.abc import Collection, Iterator

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rlgrade.authoring.generated import EXERCISE_HEADING
from rlgrade.course.layout import Assignment
from rlgrade.release.engine import wheel_name
from rlgrade.release.sources import template

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def make_notebook(assignment: Assignment, handout: str, stub: str) -> bytes:
    given, functions = _split_stub(stub, assignment.points)
    opening, *sections = _sections(handout)
    cells = [
        new_markdown_cell(opening),
        new_markdown_cell(template("handout/notebook.md", id=assignment.id).strip()),
        new_code_cell(template("handout/notebook_setup.py", wheel=wheel_name()).strip()),
        new_code_cell(given),
    ]
    described = {heading["name"] for section in sections if (heading := EXERCISE_HEADING.match(section))}
    sections += [f"### `{name}` ({assignment.points[name]:g} points)" for name in functions if name not in described]
    for section in sections:
        cells.append(new_markdown_cell(section))
        if (heading := EXERCISE_HEADING.match(section)) and (name := heading["name"]) in functions:
            cells += [new_code_cell(functions.pop(name)), new_code_cell(f"%rlgrade check {assignment.id} {name}")]
    if assignment.experiments.is_file():
        cells += [new_markdown_cell("## Your figures"), new_code_cell(f"%rlgrade plot {assignment.id}")]
    for number, cell in enumerate(cells, start=1):
        cell.id = f"cell-{number}"  # they are random otherwise, and two releases would differ
    return f"{nbformat.writes(new_notebook(cells=cells, metadata=METADATA))}\n".encode()


def _split_stub(stub: str, exercises: Collection[str]) -> tuple[str, dict[str, str]]:
    """The code that is given, and each exercise's function."""
    lines, functions = stub.split("\n"), {}
    for node in reversed(ast.parse(stub).body):
        if isinstance(node, ast.FunctionDef) and node.name in exercises:
            span = slice(min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1, node.end_lineno)
            functions[node.name] = "\n".join(lines[span])
            del lines[span]
    given = re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)).strip()
    return given, dict(reversed(functions.items()))


def _sections(markdown: str) -> Iterator[str]:
    """Each heading with its text. A # inside a code fence is a comment."""
    section: list[str] = []
    fenced = False
    for line in markdown.split("\n"):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if section and not fenced and re.match(r"#+ ", line):
            yield "\n".join(section).strip()
            section = []
        section.append(line)
    yield "\n".join(section).strip()
