"""Finds the student's own modules that a file imports."""

import ast
import sys
from collections.abc import Iterator

from rlgrade.submission.finding.files import Parts
from rlgrade.submission.finding.library import Library, import_path
from rlgrade.submission.finding.modules import Module

PROVIDED = {"numpy", "gymnasium", "rlgrade", *sys.stdlib_module_names}


def find_helpers(main: Module, library: Library) -> dict[str, Module | None]:
    """By dotted name, all that `main` imports, directly or not. None is a package with no __init__.py."""
    helpers: dict[str, Module | None] = {}
    packages: dict[str, dict[str, Module | None]] = {}
    pending = list(_imports(main.code.tree, ""))
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if top not in packages:
            packages[top] = {} if top in PROVIDED else _nearest_package(top, main, library(top))
        if name in helpers or name not in packages[top]:
            continue
        helpers[name] = module = packages[top][name]
        parent = name.rpartition(".")[0]
        pending += [parent] if parent else []
        if module:
            pending += _imports(module.code.tree, name if module.file.name == "__init__.py" else parent)
    return dict(sorted(helpers.items()))


def _nearest_package(top: str, main: Module, modules: list[Module]) -> dict[str, Module | None]:
    """The module or package `top` beside `main`. Failing that the nearest, as students extend sys.path."""
    home = main.file.parts[:-1]
    by_root: dict[Parts, dict[str, Module | None]] = {}
    # Numbered copies come first, so that a file with the exact name replaces them.
    for module in sorted(modules, key=lambda module: module.file.name == f"{import_path(module)[-1]}.py"):
        path = import_path(module)
        for start in (index for index, part in enumerate(path) if part == top and module is not main):
            package = by_root.setdefault(path[:start], {})
            for end in range(start + 1, len(path)):
                package.setdefault(".".join(path[start:end]), None)
            package[".".join(path[start:]).removesuffix(".__init__")] = module

    def closeness(root: Parts) -> tuple[bool, bool, int, int]:
        shared = sum(root[:end] == home[:end] for end in range(1, len(root) + 1))
        return by_root[root].get(top) is not None, root == main.file.parts, shared, -len(root)

    return by_root[max(by_root, key=closeness)] if by_root else {}


def _imports(tree: ast.Module, package: str) -> Iterator[str]:
    """Every dotted name that could be an imported module, in a file that belongs to `package`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            anchor = package.rsplit(".", node.level - 1)[0] if node.level else ""
            if base := ".".join(filter(None, [anchor, node.module])):
                yield base
                yield from (f"{base}.{alias.name}" for alias in node.names)
