"""Says how a new stub differs from the one that a student started from."""

import ast
import difflib
from collections.abc import Iterator

from rlgrade.course.narrowing import narrowed
from rlgrade.student.folder.contents import cells_of

Definition = ast.FunctionDef | ast.ClassDef
OUTSIDE = "the text outside the functions"


def stub_changes(path: str, old: bytes, new_stub: bytes, *, is_blank: bool) -> list[str]:
    """`old` is a .py file or a notebook. If it is the student's work, only signatures and docstrings are compared."""
    narrow = path.endswith(".ipynb")  # a notebook breaks the stub's long lines, which is no change
    before = _parts(_sources(path, old), headers_only=not is_blank, narrow=narrow)
    after = _parts([new_stub.decode()], headers_only=not is_blank, narrow=narrow)
    if not before:
        return ["Python cannot read your file, so compare it with the new blank yourself."]
    lines = []
    for name, text in after.items():
        if name not in before:
            lines += [f"New, for you to add: {name}", *(f"    + {line}" for line in text)]
        elif text != before[name]:
            lines += [f"Changed: {name}", *changed_lines(before[name], text)]
    if is_blank:
        lines += [f"No longer in the stub: {name}" for name in before if name not in after]
    return lines or ["No exercise has changed."]


def changed_lines(old: list[str], new: list[str]) -> list[str]:
    difference = list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:]  # after the two file names
    return [f"    {line[0]} {line[1:]}" for line in difference if line[0] != "@"]


def _sources(path: str, data: bytes) -> list[str]:
    if path.endswith(".ipynb"):
        return [text for kind, text in cells_of(data) if kind == "code"]
    return [data.decode("utf-8-sig", errors="replace")]


def _parts(sources: list[str], headers_only: bool, narrow: bool) -> dict[str, list[str]]:
    """The lines of each function and class, and those outside them. Empty lines are left out."""
    parts: dict[str, list[str]] = {}
    for written in sources:
        try:
            source = narrowed(written) if narrow else written
            tree = ast.parse(source)
        except (SyntaxError, ValueError):  # a cell of magics, or a slip
            continue
        lines = source.replace("\r\n", "\n").split("\n")
        outside = dict(enumerate(lines))
        for node in tree.body:
            if isinstance(node, Definition):
                span = range(min(part.lineno for part in (node, *node.decorator_list)) - 1, node.end_lineno or 0)
                parts[node.name] = list(_header(node)) if headers_only else [lines[number] for number in span]
                for number in span:
                    outside.pop(number, None)
        if not headers_only:
            parts.setdefault(OUTSIDE, []).extend(outside.values())
        elif rules := ast.get_docstring(tree):
            parts.setdefault(OUTSIDE, rules.splitlines())
    return {name: [line.rstrip() for line in text if line.strip()] for name, text in parts.items()}


def _header(node: Definition) -> Iterator[str]:
    if isinstance(node, ast.ClassDef):
        yield f"class {node.name}:"
    else:
        returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        yield f"def {node.name}({ast.unparse(node.args)}){returns}:"
    inside = (ast.get_docstring(node) or "").splitlines()
    if isinstance(node, ast.ClassDef):
        inside += [line for method in node.body if isinstance(method, Definition) for line in _header(method)]
    yield from (f"    {line}" for line in inside)
