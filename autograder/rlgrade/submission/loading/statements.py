"""Splits a module into top-level statements, and works out which names each one defines, reads and changes."""

import __future__

import ast
import marshal
import symtable
import warnings
from collections.abc import Iterator
from functools import cached_property

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Statement:
    def __init__(self, node: ast.stmt, filename: str, text: str) -> None:
        self.node, self.filename, self.text, self.line = node, filename, text, node.lineno
        self.binds: set[str] = set()
        self.reads: set[str] = set()
        self.rebinds_later: set[str] = set()
        """Names that a function defined here declares global and assigns."""
        self._scan(symtable.symtable(text, filename, "exec"), top=True)

    def _scan(self, table: symtable.SymbolTable, top: bool) -> None:
        for symbol in table.get_symbols():
            name, assigned = symbol.get_name(), symbol.is_assigned() or symbol.is_imported()
            if top or symbol.is_global():
                if symbol.is_referenced():
                    self.reads.add(name)
                if assigned:
                    (self.binds if top else self.rebinds_later).add(name)
        for child in table.get_children():
            self._scan(child, top=False)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def changes(self) -> set[str]:
        """Global names whose objects this code may change: `x[0] = 1`, `x.append(1)`, `fill(x)`."""
        touched: list[ast.AST] = []
        for node in self.nodes:
            if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
                touched.append(node)
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                call = node.value
                if isinstance(call.func, ast.Attribute):
                    touched.append(call.func)
                if _root(call.func) != "print":
                    touched += call.args
        return {_root(node) for node in touched} & self.reads

    @cached_property
    def calls(self) -> set[str]:
        return {_root(node.func) for node in self.nodes if isinstance(node, ast.Call)}

    @property
    def assigns_constant(self) -> bool:
        return isinstance(self.node, ast.Assign | ast.AnnAssign) and isinstance(self.node.value, ast.Constant)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS)

    @property
    def is_star_import(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    @property
    def is_main_block(self) -> bool:
        node = self.node
        return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"

    @cached_property
    def does_work(self) -> bool:
        """Whether running it does more than give names to things."""
        return not self.is_definition and any(isinstance(node, ast.Call | ast.While | ast.For) for node in self.nodes)

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(_is_filler(node) for node in self.node.body)

    @cached_property
    def compiled(self) -> bytes:
        # Lazy annotations: a type from a package that is not installed must not cost the function.
        flags = __future__.annotations.compiler_flag
        with warnings.catch_warnings(action="ignore"):
            return marshal.dumps(compile(ast.Module([self.node], []), self.filename, "exec", flags, dont_inherit=True))


def split(source: str, filename: str) -> Iterator[Statement]:
    lines = source.replace("\r\n", "\n").replace("\r", "\n").encode().split(b"\n")
    with warnings.catch_warnings(action="ignore"):
        for node in ast.parse(source, filename).body:
            if isinstance(node, ast.Import):  # in `import torch, numpy`, the one must not cost the other
                for single in (ast.copy_location(ast.Import([alias]), node) for alias in node.names):
                    yield Statement(single, filename, ast.unparse(single))
            elif not (isinstance(node, ast.ImportFrom) and node.module == "__future__"):
                yield Statement(node, filename, _text(node, lines))


def _text(node: ast.stmt, lines: list[bytes]) -> str:
    if node.col_offset or getattr(node, "decorator_list", None):
        return ast.unparse(node)
    # Slicing is several times quicker than unparsing. Column offsets count bytes.
    *first, last = lines[node.lineno - 1 : node.end_lineno]
    return b"\n".join([*first, last[: node.end_col_offset]]).decode()


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return node.exc is not None and _root(node.exc) == "NotImplementedError"
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
