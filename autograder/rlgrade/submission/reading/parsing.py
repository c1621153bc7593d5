"""Checks that Python can compile a text, without running it."""

import ast
import warnings
from importlib.util import decode_source

from rlgrade.submission.finding.limits import Unusable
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


def describe(error: SyntaxError, source: str) -> str:
    """The error's line and cause, then the code on that line."""
    cause = f"{type(error).__name__}: {clipped(printable(error.msg), 200)}"
    if not error.lineno:
        return cause
    code = "".join(source.split("\n")[error.lineno - 1 : error.lineno]).strip()
    return f"line {error.lineno}: {cause}" + (f"\n    {printable(clipped(code, 120))}" if code else "")
