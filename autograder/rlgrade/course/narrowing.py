"""Breaks a stub's long docstrings and signatures, as a notebook's cell cuts off what an editor would show."""

import ast
import re
import textwrap
from itertools import accumulate

WIDTH = 96
"""What JupyterLab shows in a window of 1280 pixels, with its file list open."""
BULLET = re.compile(r" *([-*]|\d+\.) ")
KEPT_SPACE = "\0"


def narrowed(source: str) -> str:
    """Only the layout changes, and a second call changes nothing. Raises SyntaxError as `ast.parse` does."""
    lines = source.split("\n")
    kinds = ast.Module | ast.ClassDef | ast.FunctionDef
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds) and node.body]
    for node in sorted(nodes, key=lambda node: node.body[0].lineno, reverse=True):  # so that line numbers stay true
        first = node.body[0]
        start = first.lineno - 1
        if ast.get_docstring(node) and lines[start].lstrip().startswith(('"""', 'r"""')):
            lines[start : first.end_lineno] = _narrow_docstring(lines[start : first.end_lineno])
        if isinstance(node, ast.FunctionDef) and lines[start - 1].endswith(":"):  # the body is on its own lines
            lines[node.lineno - 1 : start] = _narrow_signature(node, lines[node.lineno - 1 : start])
    return "\n".join(lines)


def _narrow_signature(function: ast.FunctionDef, lines: list[str]) -> list[str]:
    parameters = [ast.unparse(parameter) for parameter in function.args.args]
    is_plain = ast.unparse(function.args) == ", ".join(parameters) and "#" not in "".join(lines)
    if _fits(lines) or not is_plain:
        return lines
    indent = " " * function.col_offset
    returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    text = ", ".join(parameter.replace(" ", KEPT_SPACE) for parameter in parameters)
    inner = indent + "    "
    return [f"{indent}def {function.name}(", *_wrapped(text, inner, inner), f"{indent}){returns}:"]


def _narrow_docstring(lines: list[str]) -> list[str]:
    result = []
    for paragraph in _paragraphs(lines):
        if paragraph[0].lstrip().startswith(">>>"):
            result += _narrow_example(paragraph[0]) + paragraph[1:]
        elif _fits(paragraph) or any(line.endswith("\\") for line in paragraph):
            result += paragraph
        else:
            text = " ".join(line.strip() for line in paragraph)
            text = re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", KEPT_SPACE), text)
            result += _wrapped(text, _indent(paragraph[0]), _hanging_indent(paragraph[0]))
    return result


def _narrow_example(line: str) -> list[str]:
    """Moves a long call's arguments to a line of their own, in doctest's way. Comments and strings cannot break."""
    opening, _, arguments = line.partition("(")
    depths = list(accumulate((character == "(") - (character == ")") for character in arguments))
    is_one_call = -1 in depths and depths.index(-1) == len(arguments) - 1
    if _fits([line]) or not is_one_call or re.search(r"""[#"']""", line):
        return [line]
    more = _indent(line) + "... "
    return [f"{opening}(", *_wrapped(arguments[:-1], more + "    ", more + "    "), f"{more})"]


def _paragraphs(lines: list[str]) -> list[list[str]]:
    """Each item of a list is one, and so is an empty line, and each line that is set in further, as a formula is."""
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        opening = paragraphs[-1][0]
        stands_alone = line.strip() in ("", '"""') or line.lstrip().startswith(">>>") or BULLET.match(line)
        is_in_text = BULLET.match(opening) or _indent(opening) == _indent(lines[0])
        if opening.strip() and is_in_text and not stands_alone and _indent(line) == _hanging_indent(opening):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _wrapped(text: str, first: str, later: str) -> list[str]:
    lines = textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace(KEPT_SPACE, " ") for line in lines]


def _fits(lines: list[str]) -> bool:
    return all(len(line) <= WIDTH for line in lines)


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _hanging_indent(line: str) -> str:
    bullet = BULLET.match(line)
    return " " * bullet.end() if bullet else _indent(line)
