"""Tells where top-level statements end, in text that Python may be unable to parse."""

import re
from bisect import bisect_right
from itertools import accumulate

# Not the tokenize module: it gives up at the first slip, and differs from one Python to the next.
TOKEN = re.compile(
    r"""  \#[^\n]*
        | '''(?:[^\\]|\\.)*?(?:'''|\\?\Z)  | \"\"\"(?:[^\\]|\\.)*?(?:\"\"\"|\\?\Z)
        | '(?:[^\\'\n]|\\.)*'?             | "(?:[^\\"\n]|\\.)*"?
        | \\\n | [\n()\[\]{}]
    """,
    re.VERBOSE | re.DOTALL,
)
STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
SURE_START = re.compile(r"(?:async\s+)?def\s|class\s+\w+\s*[(:]|import\s|from\s+[\w.]+\s+import\s")
SCANS_OF_THE_TEXT = 20
"""Each unclosed bracket is followed to the end. This limit keeps a file that is full of them quick."""


class Extents:
    """Lines count from 0, and an end is the first line of the next statement."""

    def __init__(self, lines: list[str]) -> None:
        self._lines, self._text = list(lines), "\n".join(lines)
        self._offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        self._characters_left = SCANS_OF_THE_TEXT * len(self._text)

    def by_brackets(self, start: int) -> int | None:
        """The end as Python sees it. None if a bracket is never closed."""
        if self._characters_left < 0:
            return None
        end = self._scan(self._past_decorators(start))
        self._characters_left -= self._offsets[end or -1] - self._offsets[start]
        return end

    def by_indentation(self, start: int) -> int:
        """The end by the look of the lines, which an unclosed bracket or string does not affect."""
        later = range(self._past_decorators(start) + 1, len(self._lines))
        return next((index for index in later if STATEMENT_START.match(self._lines[index])), len(self._lines))

    def swallows_a_statement(self, start: int, end: int) -> bool:
        return any(SURE_START.match(line) for line in self._lines[self._past_decorators(start) + 1 : end])

    def _past_decorators(self, start: int) -> int:
        if not self._lines[start].startswith("@"):
            return start
        for index in range(start, min(start + 50, len(self._lines))):
            if SURE_START.match(self._lines[index]):
                return index
        return start

    def _scan(self, start: int) -> int | None:
        depth = 0
        for token in TOKEN.finditer(self._text, self._offsets[start]):
            if token[0] in ("(", "[", "{"):
                depth += 1
            elif token[0] in (")", "]", "}"):
                depth = max(depth - 1, 0)
            elif token[0] == "\n" and depth == 0 and STATEMENT_START.match(self._text, token.end()):
                return bisect_right(self._offsets, token.end()) - 1
        return None if depth else len(self._lines)
