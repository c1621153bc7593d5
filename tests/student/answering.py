"""Fills in released notebooks as a student would."""

import ast
import re

import nbformat


def fill_in(notebook_file, source):
    """The notebook, with each exercise of `source` in its own cell, and the rest after the imports."""
    notebook = nbformat.read(notebook_file, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for node in ast.parse(source).body:
        text, name = ast.get_source_segment(source, node), getattr(node, "name", None)
        own = [cell for cell in code if name and re.match(rf"(def|class) {name}\b", cell.source)]
        if own:
            own[0].source = text
        elif not isinstance(node, ast.Expr):
            code[1].source += f"\n\n\n{text}"
    return notebook


def answer_in(notebook_file, source):
    notebook_file.write_text(nbformat.writes(fill_in(notebook_file, source)), encoding="utf-8")
