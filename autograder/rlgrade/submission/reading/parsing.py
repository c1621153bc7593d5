"""Checks that Python can compile a text, without running it."""

import ast
import re
import warnings
from importlib.util import decode_source

from rlgrade.submission.finding.limits import Unusable
from rlgrade.submission.reading.versions import too_new
from rlgrade.text import clipped, printable


def parse(source: str, *, must_compile: bool = True) -> ast.Module:
    """The syntax tree of `source`. Every way to fail is a SyntaxError."""
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        raise SyntaxError("it holds a NUL byte, so it is not plain UTF-8 text", ("", line, 1, ""))
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
            if must_compile:  # `return` outside a function, for one, parses and does not compile
                compile(tree, "<submission>", "exec", dont_inherit=True)
        except (RecursionError, MemoryError):
            lines = source.split("\n")
            longest = lines.index(max(lines, key=len)) + 1
            raise SyntaxError("code is nested too deep, probably here", ("", longest, 1, "")) from None
        except ValueError as error:
            raise SyntaxError(str(error)) from None
    return tree


def readable(lines: list[str], python: str) -> list[str]:
    """The same lines. Raises SyntaxError unless both this Python and the course's can compile them."""
    source = "\n".join([*lines, ""])
    parse(source)
    if error := too_new(source, python):
        raise error
    return lines


def decode(data: bytes) -> str:
    """The text of a .py file, read as Python reads it: as UTF-8, unless a coding line says otherwise."""
    try:
        return decode_source(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not {error.encoding.upper()} text"
    except (SyntaxError, LookupError, ValueError):
        cause = "line 1 or 2 is not UTF-8 text, or declares an encoding that Python cannot use"
    raise Unusable(f"cannot be read by Python: {cause}. Save it again as UTF-8.")


def cause_of(error: SyntaxError) -> str:
    # A line number inside the message counts from the start of the statement, which would mislead.
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    return f"{type(error).__name__}: {clipped(printable(message), 200)}"
