"""What a module defines, read from its syntax tree."""

import ast
from collections.abc import Iterable, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def top_level(node: ast.AST) -> Iterator[ast.stmt]:
    """The statements outside functions and classes, in order, including those under `if` or `try`."""
    pending = list(ast.iter_child_nodes(node))[::-1]
    while pending:
        child = pending.pop()
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, (*FUNCTIONS, ast.ClassDef, ast.expr)):
            pending += list(ast.iter_child_nodes(child))[::-1]


def definitions(tree: ast.Module) -> dict[str, ast.stmt]:
    """The last statement that defines each name. Imports do not count."""
    found: dict[str, ast.stmt] = {}
    for statement in top_level(tree):
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            found[statement.name] = statement
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            found.update((name, statement) for target in targets for name in names_with(target, ast.Store))
    return found


def work_in(definition: ast.stmt) -> list[ast.stmt]:
    """The statements that do something: none, for a function or class that is still a blank."""
    if isinstance(definition, ast.ClassDef):
        methods = [member for member in definition.body if isinstance(member, FUNCTIONS)]
        if methods:
            return [statement for method in methods for statement in work_in(method)]
        if definition.bases:  # it may inherit all that it needs
            return [definition]
    body = definition.body if isinstance(definition, (*FUNCTIONS, ast.ClassDef)) else [definition]
    return [statement for statement in body if not is_filler(statement)]


def outline(statements: Iterable[ast.stmt]) -> list[str]:
    """Equal for code that differs only in layout and comments."""
    return [_label(node) for statement in statements for node in ast.walk(statement)]


def essence(defined: dict[str, ast.stmt], exercises: Iterable[str]) -> dict[str, list[str]]:
    """The outline of the exercises and of every definition that they use."""
    found: dict[str, list[str]] = {}
    pending = list(exercises)
    while pending:
        name = pending.pop()
        if name in defined and name not in found:
            found[name] = outline([defined[name]])
            pending += names_with(defined[name], ast.Load)
    return found


def _label(node: ast.AST) -> str:
    # Not ast.dump, which recurses and so fails on deeply nested code that Python accepts.
    def shape(value: object) -> object:
        if isinstance(value, list):
            return [shape(item) for item in value]
        return hex(value) if isinstance(value, int) else type(value) if isinstance(value, ast.AST) else value

    return repr((type(node), [shape(value) for _, value in ast.iter_fields(node)]))


def names_with(node: ast.AST, context: type[ast.expr_context]) -> list[str]:
    return [name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)]


def is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id="NotImplementedError") | ast.Call(func=ast.Name(id="NotImplementedError"))):
            return True
    return False
