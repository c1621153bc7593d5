"""Turns one notebook cell into plain Python. Every line keeps its number."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from rlgrade.submission.reading.guessing import is_code, names_in
from rlgrade.submission.reading.parsing import parse, readable
from rlgrade.submission.reading.recovery import recover
from rlgrade.submission.record import Slip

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
    slips: list[Slip] = field(default_factory=list)
    writes: str | None = None
    """With %%writefile, the file that `lines` go to."""
    appends: bool = False


def convert(text: str, python: str) -> Cell:
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if magic := CELL_MAGIC.match(line):
            lines[number] = ""
            arguments = magic["arguments"].split()
            if magic["name"] in WRITE_THEIR_BODY and arguments:
                appends = arguments[0] in ("-a", "--append")
                return Cell(lines[number + 1 :], writes=arguments[-1].strip("'\""), appends=appends)
            if magic["name"] not in RUN_THEIR_BODY:
                names = tuple(name for each in lines if not each[:1].isspace() for name in names_in([each]))
                reason = f"a %%{magic['name'][:30]} cell defines nothing for later cells."
                return Cell([""] * len(lines), [Slip(number + 1, line[:200], reason, names)])
        elif is_code(line):
            if line[0] in " \t":  # IPython accepts a cell that is indented as a whole
                lines[number:] = textwrap.dedent("\n".join(lines[number:])).split("\n")
            break
    return Cell(*recover(lines, lambda some: _as_python(some, python)))


def _as_python(cell_lines: list[str], python: str) -> list[str]:
    lines = list(cell_lines)
    for statement in _parse_without_magics(lines).body:
        # These are fine in a cell of their own, and not in the middle of a module.
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if is_future or isinstance(statement, ast.Global):
            start, end = statement.lineno - 1, statement.end_lineno or statement.lineno
            lines[start:end] = [""] * (end - start)
    return readable(lines, python)


def _parse_without_magics(lines: list[str]) -> ast.Module:
    # Only lines that Python rejects are touched, so a % or ! inside a string or a formula is safe.
    for _ in range(min(MOST_MAGICS, REPARSED_LINES // len(lines))):
        try:
            return parse("\n".join(lines), must_compile=False)
        except SyntaxError as error:
            if not _replace_magic(lines, (error.lineno or 0) - 1):
                raise
    return parse("\n".join(lines), must_compile=False)


def _replace_magic(lines: list[str], index: int) -> bool:
    line = lines[index] if 0 <= index < len(lines) else ""
    code = line.lstrip()
    indent = line[: len(line) - len(code)]
    if timed := TIMED_STATEMENT.match(code):
        lines[index] = indent + timed[1]
    elif (run := RUN_FILE.match(code)) and not indent:
        lines[index] = f"from {run[1]} import *"
    elif NOT_PYTHON.match(code):
        end = index + 1
        while lines[end - 1].endswith("\\") and end < len(lines):
            end += 1
        lines[index:end] = [f"{indent}pass" if indent else "", *[""] * (end - index - 1)]
    else:
        return False
    return True
