"""Keeps each top-level statement that Python can read, on its own line, so that one slip costs one function."""

import re
from collections.abc import Callable
from dataclasses import replace

from rlgrade.submission.reading.extents import Extents
from rlgrade.submission.reading.guessing import definition_in, is_code, names_in
from rlgrade.submission.reading.parsing import cause_of
from rlgrade.submission.record import Slip

Reader = Callable[[list[str]], list[str]]
"""Gives the same number of lines back as plain Python, or raises SyntaxError."""

UNREADABLE = "the course's Python cannot read it"
BLOCK = re.compile(r"(?:if|try|for|while|with)\b")
IMPORT = re.compile(r"(?:import|from)\s")


def recover(lines: list[str], read: Reader) -> tuple[list[str], list[Slip]]:
    try:
        return read(lines), []
    except SyntaxError:
        return _Recovery(lines, read).run()


class _Recovery:
    def __init__(self, lines: list[str], read: Reader) -> None:
        self._lines, self._read, self._extents = lines, read, Extents(lines)
        self._kept: list[str] = []
        self._slips: list[Slip] = []
        self._previous: str | None = None
        """The name that the statement before this one defines."""

    def run(self) -> tuple[list[str], list[Slip]]:
        while len(self._kept) < len(self._lines):
            self._take_statement(len(self._kept))
        return self._kept, self._slips

    def _take_statement(self, start: int) -> None:
        end = self._extents.by_brackets(start)
        if end is not None:
            error = self._keep(self._lines[start:end])
            if error is None or self._keep_above_stray_line(self._lines[start:end], error):
                return
        if end is None or self._extents.swallows_a_statement(start, end):
            end = self._extents.by_indentation(start)
        lines = self._lines[start:end]
        if error := self._keep(lines):
            self._salvage(lines, error)

    def _keep(self, lines: list[str]) -> SyntaxError | None:
        """Keeps the lines, or gives the reason why not."""
        try:
            self._kept += self._read(lines)
        except SyntaxError as error:
            return error
        if any(map(is_code, lines)):
            definition = definition_in(lines)
            self._previous = definition[1] if definition else None
        return None

    def _keep_above_stray_line(self, lines: list[str], error: SyntaxError) -> bool:
        bad, previous = _bad_line(lines, error), self._previous
        if not _is_stray(lines, bad) or self._keep(lines[:bad]):
            return False
        if any(line.lstrip().startswith("return") for line in lines[bad:]):
            self._previous = self._previous or previous  # what was kept may be a line of that function
        return True

    def _salvage(self, lines: list[str], error: SyntaxError) -> None:
        if self._keep_above_stray_line(lines, error):
            return
        bad = _bad_line(lines, error)
        slip = Slip(len(self._kept) + bad + 1, lines[bad][:200], f"{UNREADABLE}: {cause_of(error)}")
        if bad and BLOCK.match(lines[0]) and not self._keep([*lines[:bad], _passing(lines[bad]), *lines[bad + 1 :]]):
            self._slips.append(replace(slip, names=names_in(lines[bad : bad + 1])))
            return
        self._leave_out(lines, slip, is_misplaced=isinstance(error, IndentationError) or "outside" in error.msg)

    def _leave_out(self, lines: list[str], slip: Slip, is_misplaced: bool) -> None:
        start, names = len(self._kept), names_in(lines)
        left = [""] * len(lines)
        if definition := definition_in(lines):
            # Without a placeholder, a stub or an earlier version would be graded in its place.
            index, name = definition
            left[index] = f"def {name}(*args, **kwargs): raise SyntaxError"
            slip, self._previous = replace(slip, placeholder=start + index + 1), name
        else:
            if not BLOCK.match(lines[0]):
                left = [self._imports_in(line) for line in lines]
            if self._previous and (is_misplaced or lines[0][:1].isspace()):
                names = (*names, self._previous)  # it may be the rest of that function
        self._kept += left
        self._slips.append(replace(slip, names=names))

    def _imports_in(self, line: str) -> str:
        """Every function may need an import, so a stray space or a neighbour on its line must not cost it."""
        parts = [" ".join(part.split()) for part in line.split(";")]
        imports = "; ".join(part for part in parts if IMPORT.match(part))
        try:
            return self._read([imports])[0] if imports else ""
        except SyntaxError:
            return ""


def _bad_line(lines: list[str], error: SyntaxError) -> int:
    return min(max(error.lineno or 1, 1), len(lines)) - 1


def _is_stray(lines: list[str], bad: int) -> bool:
    """Whether the bad line is indented too little to be a part of the statement above it."""
    above = [line for line in lines[:bad] if is_code(line)]
    if not above:
        return False
    if not (definition_in(lines) or BLOCK.match(above[0])):
        return True
    body = [_indent(line) for line in above if _indent(line)]
    return not body or _indent(lines[bad]) < min(body)


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _passing(line: str) -> str:
    return line[: len(line) - len(line.lstrip())] + "pass"
