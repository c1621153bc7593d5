"""Finds the checks in a folder of pytest files, without starting pytest."""

import importlib
import importlib.machinery
import importlib.util
import inspect
import itertools
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from rlgrade.errors import GraderFault

FIXTURES = ("student", "solution", "seed", "exercise")


@dataclass(eq=False)
class Check:
    exercise: str
    test: Callable[..., None]
    body: Callable[..., None]
    """The test without hypothesis around it. It is kept here, as making examples swaps it out of `test` for a while."""
    variants: list[dict[str, Any]]
    """The values that `pytest.mark.parametrize` gives, one dict per run."""
    fixtures: list[str]
    weight: float
    slow: bool
    diagnose: bool

    @property
    def title(self) -> str:
        return (self.test.__doc__ or self.test.__name__).strip().partition("\n")[0].rstrip(".")

    @property
    def id(self) -> str:
        return f"{self.test.__module__.rpartition('.')[2]}::{self.test.__name__}[{self.exercise}]"

    @property
    def is_property(self) -> bool:
        return hasattr(self.test, "hypothesis")


def import_file(path: Path) -> ModuleType:
    """Imports `hidden/ID/file.py` as part of its package, under a name that no other course shares."""
    top = path.parents[1]
    package = f"rlgrade_{top.name}_{zlib.crc32(bytes(top)):x}"
    try:
        if package not in sys.modules:
            if (top / "__init__.py").exists():
                spec = importlib.util.spec_from_file_location(package, top / "__init__.py")
            else:
                spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
                spec.submodule_search_locations = [str(top)]
            assert spec
            sys.modules[package] = importlib.util.module_from_spec(spec)
            if spec.loader:
                spec.loader.exec_module(sys.modules[package])
        return importlib.import_module(f"{package}.{path.parent.name}.{path.stem}")
    except Exception as error:
        raise GraderFault(f"{path} cannot be imported: {type(error).__name__}: {error}") from error


def collect(folder: Path, *, only_graded: bool = False) -> list[Check]:
    """`only_graded` passes over other tests, which a student may keep beside the public ones."""
    checks: list[Check] = []
    for path in [folder / f"test_{folder.name}.py"] if only_graded else sorted(folder.glob("test_*.py")):
        for name, test in vars(import_file(path)).items():
            marks = getattr(test, "pytestmark", [])
            if name.startswith("test") and any(mark.name == "check" for mark in marks):
                checks += _checks(test, marks)
            elif name.lower().startswith("test") and callable(test) and not only_graded:
                raise GraderFault(f"{path.name}: {name} must be a function with the @grades decorator")
    return sorted(checks, key=lambda check: check.slow and not check.diagnose)  # convergence says least, so it is last


def _checks(test: Callable[..., None], marks: list[Any]) -> Iterator[Check]:
    options = next(mark.kwargs for mark in marks if mark.name == "check")
    tables = [_table(*mark.args) for mark in marks if mark.name == "parametrize"]
    rows = [{name: value for part in parts for name, value in part.items()} for parts in itertools.product(*tables)]
    fixtures = [name for name in inspect.signature(test).parameters if name in FIXTURES or name not in rows[0]]
    if unknown := [name for name in fixtures if name not in FIXTURES]:
        raise GraderFault(
            f"{test.__name__} asks for {unknown[0]!r}; a check can use the fixtures {', '.join(FIXTURES)}"
        )
    body = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
    by_exercise: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        by_exercise.setdefault(row.pop("exercise"), []).append(row)
    for exercise, variants in by_exercise.items():
        yield Check(exercise, test, body, variants, fixtures, **options)


def _table(names: Any, rows: Any) -> list[dict[str, Any]]:
    single = isinstance(names, str) and "," not in names
    names = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
    values = [row.values if hasattr(row, "marks") else [row] if single else row for row in rows]
    return [dict(zip(names, row, strict=True)) for row in values]
