"""Finds what a notebook's function needs that grading will not have, even though this kernel has it."""

import ast
import dis
import inspect
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from rlgrade.course.packages import may_import, requirements
from rlgrade.course.settings import Settings
from rlgrade.submission.reading.versions import too_new
from rlgrade.text import listed

CATCH_A_FAILED_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
IMPORTING_CALLS = {"__import__", "import_module", "importlib.import_module"}


@dataclass(frozen=True)
class _Statement:
    """One at the top level of a cell or a module."""

    text: str
    sets: set[str]
    changes: set[str]
    """The names whose objects it may change, as `table[0] = 1` does."""
    reads: set[str]
    mentions: set[str]
    """Attributes and imported names, any of which may be defined in a module of the student's own."""
    imports: set[str]


def objection(exercise: str, namespace: Mapping[str, Any], cells: Sequence[str], settings: Settings) -> str | None:
    """Why grading would fail the exercise, in words for the student. `cells` are those that were run, in order."""
    statements = [statement for cell in cells for statement in _statements(cell)]
    if not any(exercise in statement.sets for statement in statements):  # as after %run, or in a %%time cell
        statements += _statements(_source_of(namespace.get(exercise)))
    needed, unexplained = _needed(statements, {exercise})
    # No statement names what came from `import *`, so ask the objects themselves.
    modules = {_module_of(namespace[name]) for name in unexplained if name in namespace}
    needed, modules = _with_own_modules(needed, modules - {"", namespace.get("__name__", "")}, exercise)

    packages = {module.partition(".")[0] for module in modules}
    forbidden = sorted(package for package in packages if not may_import(settings, package))
    if forbidden:
        allowed = listed(["the standard library", *(package.name for package in requirements(settings))])
        return (
            f"{exercise} fails: it uses {listed(forbidden)}, which grading does not have, although this notebook may. "
            f"You may use {allowed}."
        )
    for statement in needed:
        if error := too_new(statement.text, settings.python):
            line = statement.text.splitlines()[(error.lineno or 1) - 1].strip()
            opening = f"{exercise} fails: grading uses Python {settings.python}, which cannot read this line"
            return f"{opening} ({error.msg}):\n    {line}"
    return None


def _needed(statements: list[_Statement], names: set[str]) -> tuple[list[_Statement], set[str]]:
    """The statements that give `names` their present values, and the names on the way that no statement sets."""
    needed: dict[int, _Statement] = {}
    unexplained = set()
    pending = [(name, len(statements)) for name in names]
    while pending:
        name, before = pending.pop()
        for position in reversed(range(before)):
            statement = statements[position]
            if name in statement.sets | statement.changes and position not in needed:
                needed[position] = statement
                # In `x = f(x)`, the x that is read is an earlier one.
                pending += [(read, position if read == name else len(statements)) for read in statement.reads]
            if name in statement.sets:
                break
        else:
            if before == len(statements):
                unexplained.add(name)
    return list(needed.values()), unexplained


def _with_own_modules(needed: list[_Statement], modules: set[str], exercise: str) -> tuple[list[_Statement], set[str]]:
    """Follows imports into the student's own modules. Gives all that is needed, and the modules that are not theirs."""
    needed = list(needed)
    followed: set[str] = set()
    foreign: set[str] = set()
    while True:
        imported = modules.union(*(statement.imports for statement in needed))
        if imported <= followed:
            return needed, foreign
        module = min(imported - followed)
        followed.add(module)
        source = _own_source(module)
        if source is None:
            foreign.add(module)
        else:
            names = {exercise}.union(*(statement.reads | statement.mentions for statement in needed))
            needed += _needed(list(_statements(source)), names)[0]


def _own_source(module: str) -> str | None:
    """For a module in the notebook's folder, or one that a cell wrote there."""
    for folder in {Path.cwd(), *(Path(entry) for entry in sys.path if _is_inside_this_folder(entry))}:
        path = folder.joinpath(*module.split("."))
        for file in (path.with_suffix(".py"), path / "__init__.py"):
            if file.is_file():
                return file.read_text(encoding="utf-8-sig", errors="replace")
        if any(path.glob("*.py")):
            return ""
    return None


def _is_inside_this_folder(entry: str) -> bool:
    path = Path(entry).resolve()
    return path.is_relative_to(Path.cwd()) and not path.is_relative_to(Path(sys.prefix).resolve())


def _module_of(value: Any) -> str:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return module if isinstance(module, str) else ""


def _source_of(value: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(value))
    except (OSError, TypeError):
        return ""


@lru_cache(maxsize=4096)
def _statements(source: str) -> tuple[_Statement, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(_described(node, text) for node, text in _top_level(source))
    except (SyntaxError, ValueError):  # so the cell did not run
        return ()


def _top_level(source: str) -> Iterator[tuple[ast.stmt, str]]:
    """Each name of `import a, b` comes by itself, so that the unused one costs nothing."""
    lines = source.split("\n")
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            yield from ((ast.copy_location(ast.Import([alias]), node), "") for alias in node.names)
        else:
            yield node, "\n".join(lines[node.lineno - 1 : node.end_lineno])


def _described(node: ast.stmt, text: str) -> _Statement:
    # Compiled code tells global names from a function's own.
    code = compile(ast.Module([node], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    sets = _names_in([code], "STORE_NAME", "STORE_GLOBAL")
    reads = _names_in(_nested(code), "LOAD_NAME", "LOAD_GLOBAL")
    mentions = _names_in(_nested(code), "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    return _Statement(text, sets, set(_assigned_into(node)), reads, mentions, set(_imports(node)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _names_in(codes: Iterable[CodeType], *operations: str) -> set[str]:
    return {step.argval for code in codes for step in dis.get_instructions(code) if step.opname in operations}


def _assigned_into(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case ast.Attribute(ast.Name(name), _, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _assigned_into(child)


def _imports(node: ast.AST) -> Iterator[str]:
    """The modules that it cannot do without."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Import(aliases):
            yield from (alias.name for alias in aliases)
        case ast.ImportFrom(str(module), _, 0):
            yield module
        case ast.Call(function, [ast.Constant(str(module)), *_]) if ast.unparse(function) in IMPORTING_CALLS:
            yield module
        case ast.Try(body, handlers) if any(map(_has_a_way_without, handlers)):
            children = [child for child in children if child not in body]
    for child in children:
        yield from _imports(child)


def _has_a_way_without(handler: ast.ExceptHandler) -> bool:
    """Whether it catches a failed import and does something in its place."""
    caught = {part.id for part in ast.walk(handler.type) if isinstance(part, ast.Name)} if handler.type else None
    does_something = any(not isinstance(step, ast.Pass | ast.Raise | ast.Expr) for step in handler.body)
    return does_something and (caught is None or bool(caught & CATCH_A_FAILED_IMPORT))
