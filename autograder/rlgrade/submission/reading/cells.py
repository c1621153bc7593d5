"""Turns one notebook cell into plain Python. Every line keeps its number."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from rlgrade.submission.reading.parsing import describe, parse

CELL_MAGIC = re.compile(r"[ \t]*%%(?P<name>\w+)(?P<arguments>.*)")
RUN_THEIR_BODY = {"time", "capture", "prun"}
WRITE_THEIR_BODY = {"writefile", "file"}
TIMED_STATEMENT = re.compile(r"%time\s+(.+)")
RUN_FILE = re.compile(r"%run\s+(?:-i\s+)?(?:\./)?([^\W\d]\w*)(?:\.py)?\s*$")
NOT_PYTHON = re.compile(
    r"""[%!?]                                   # %magic, !shell, ?help
      | [\w.,\s]+=\s*[%!]                       # files = !ls
      | [\w.*]+\?\??\s*$                        # help?
      | (?:pip3?|conda|cd|ls|cat|mkdir)\s+[^=]  # magics that IPython takes without their %
    """,
    re.VERBOSE,
)
MOST_MAGICS = 100
REPARSED_LINES = 100_000
"""Each magic costs one more parse of its cell, so a huge cell may have fewer."""


@dataclass
class Cell:
    lines: list[str]
    notes: list[str] = field(default_factory=list)
    """Each completes a sentence that starts with the cell's number."""
    futures: set[str] = field(default_factory=set)
    """The `from __future__` imports taken out, because in one source they must come first."""
    writes: str | None = None
    """With %%writefile, the file that `lines` go to."""
    appends: bool = False
    broken: bool = False


def convert(text: str) -> Cell:
    cell = Cell(text.split("\n"))
    for number, line in enumerate(cell.lines):
        if magic := CELL_MAGIC.match(line):
            cell.lines[number] = ""
            arguments = magic["arguments"].split()
            if magic["name"] in WRITE_THEIR_BODY and arguments:
                appends = arguments[0] in ("-a", "--append")
                return Cell(cell.lines[number + 1 :], writes=arguments[-1].strip("'\""), appends=appends)
            if magic["name"] not in RUN_THEIR_BODY:
                return Cell([], [f"was skipped: a %%{magic['name'][:30]} cell defines nothing for later cells."])
        elif line.strip() and not line.lstrip().startswith("#"):
            if line[0] in " \t":  # IPython accepts a cell that is indented as a whole
                cell.lines[number:] = textwrap.dedent("\n".join(cell.lines[number:])).split("\n")
            break
    try:
        _keep_what_compiles(cell, _parse_without_magics(cell))
    except SyntaxError as error:
        return Cell([], [f"was skipped, because Python cannot parse it: {describe(error, text)}"], broken=True)
    return cell


def _parse_without_magics(cell: Cell) -> ast.Module:
    # Only lines that Python rejects are touched, so a % or ! inside a string or a formula is safe.
    for _ in range(min(MOST_MAGICS, REPARSED_LINES // len(cell.lines))):
        try:
            return parse("\n".join(cell.lines), must_compile=False)
        except SyntaxError as error:
            if not _replace_magic(cell, (error.lineno or 0) - 1):
                raise
    return parse("\n".join(cell.lines), must_compile=False)


def _replace_magic(cell: Cell, index: int) -> bool:
    line = cell.lines[index] if 0 <= index < len(cell.lines) else ""
    code = line.lstrip()
    indent = line[: len(line) - len(code)]
    if timed := TIMED_STATEMENT.match(code):
        cell.lines[index] = indent + timed[1]
    elif (run := RUN_FILE.match(code)) and not indent:
        cell.lines[index] = f"from {run[1]} import *"
    elif NOT_PYTHON.match(code):
        end = index + 1
        while cell.lines[end - 1].endswith("\\") and end < len(cell.lines):
            end += 1
        cell.lines[index:end] = [f"{indent}pass" if indent else "", *[""] * (end - index - 1)]
    else:
        return False
    return True


def _keep_what_compiles(cell: Cell, tree: ast.Module) -> None:
    """Blanks the statements that are fine in a cell of their own and not in a module."""
    for statement in tree.body:
        start, end = statement.lineno - 1, statement.end_lineno or statement.lineno
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            cell.futures.update(alias.name for alias in statement.names)
        elif _awaits(statement):
            cell.notes.append(f"has a top-level await on line {start + 1}, which was skipped.")
        elif not isinstance(statement, ast.Global):
            continue
        cell.lines[start:end] = [""] * (end - start)
    parse("\n".join(cell.lines))


def _awaits(statement: ast.stmt) -> bool:
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith) or getattr(node, "is_async", False):
            return True
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            pending.extend(ast.iter_child_nodes(node))
    return False
