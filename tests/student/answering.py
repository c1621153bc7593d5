"""Fills in released notebooks as a student would."""

import ast

import nbformat


def fill_in(notebook_file, source):
    """The notebook, with each function of `source` in its own cell, and other helpers after the imports."""
    notebook = nbformat.read(notebook_file, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            text = ast.get_source_segment(source, node)
            own = [cell for cell in code if cell.source.startswith(f"def {node.name}(")]
            if own:
                own[0].source = text
            else:
                code[1].source += f"\n\n\n{text}"
    return notebook


def answer_in(notebook_file, source):
    notebook_file.write_text(nbformat.writes(fill_in(notebook_file, source)), encoding="utf-8")
