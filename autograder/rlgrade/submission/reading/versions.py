"""Finds syntax that this Python reads and the course's older Python does not."""

import ast
import io
import sys
import tokenize
import warnings
from dataclasses import dataclass


def too_new(source: str, python: str) -> SyntaxError | None:
    """The first such syntax, for a `python` such as "3.11". None also if this Python cannot read `source` either."""
    major, minor = map(int, python.split("."))
    if (major, minor) >= sys.version_info[:2]:
        return None
    with warnings.catch_warnings(action="ignore"):
        error = _error_in(source, (major, minor))
        if error:
            return None if _error_in(source, None) else error
        return _new_f_string(source) if (major, minor) < (3, 12) <= sys.version_info[:2] else None


def _error_in(source: str, version: tuple[int, int] | None) -> SyntaxError | None:
    try:
        ast.parse(source, feature_version=version)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
    return None


@dataclass
class _FString:
    quote: str
    open_braces: int = 0


def _new_f_string(source: str) -> SyntaxError | None:
    """Python 3.12 lifted the limits on what may stand between the braces, and `feature_version` ignores that."""
    opened: list[_FString] = []
    tokens = list(tokenize.generate_tokens(io.StringIO(source, newline=None).readline))
    for index, token in enumerate(tokens):
        kind = tokenize.tok_name[token.type]
        # An f-string's own text lies between the braces of the outer ones only.
        around = opened[:-1] if kind in ("FSTRING_MIDDLE", "FSTRING_END") else opened
        in_braces = [outer for outer in around if outer.open_braces]
        if in_braces and (what := _novelty(tokens[index - 2 : index + 1], in_braces)):
            message = f"before Python 3.12, the braces of an f-string cannot hold {what}"
            return SyntaxError(message, ("<unknown>", token.start[0], token.start[1] + 1, token.line))
        if kind == "FSTRING_START":
            opened.append(_FString(token.string.lstrip("fFrR")))
        elif kind == "FSTRING_END":
            opened.pop()
        elif opened and kind == "OP":
            opened[-1].open_braces += {"{": 1, "}": -1}.get(token.string, 0)
    return None


def _novelty(last_three: list[tokenize.TokenInfo], around: list[_FString]) -> str | None:
    earlier, previous, token = last_three
    if token.type == tokenize.COMMENT:
        return "a comment"
    if any(outer.quote in token.string for outer in around):
        return "the f-string's own kind of quote"
    if "\\" in token.string:
        return "a backslash"
    if token.end[0] != previous.end[0] and any(len(outer.quote) == 1 for outer in around):
        return "a line break"
    if earlier.type == tokenize.OP and earlier.string == "!" and token.start != previous.end:
        return "a space after !r, !s or !a"
    return None
