"""Imports a course's own Python files: its tests, parts, mistakes and solutions."""

import importlib
import importlib.machinery
import importlib.util
import re
import sys
import threading
import zlib
from pathlib import Path
from types import ModuleType

import cloudpickle

from rlgrade.errors import GraderFault

PREFIX = "rlgrade_course_"
_SOLUTION = f"{PREFIX}solution"
_HOLDS_ANSWERS = re.compile(rf"{_SOLUTION}\b|{PREFIX}\w+\.(.*\.)?(parts|mistakes\w*|styles)(\.|$)")
_lock = threading.RLock()


def holds_answers(module_name: str | None) -> bool:
    return bool(_HOLDS_ANSWERS.match(module_name or ""))


def import_file(path: Path, copy: str = "") -> ModuleType:
    """Imports `hidden/ID/file.py` as part of its package, under a name that no other course shares.

    Each `copy` of the package has modules of its own, so one copy can be altered while another is in use.
    """
    top = path.parents[1]
    package = f"{PREFIX}{zlib.crc32(bytes(top)):x}{copy}"
    try:
        with _lock:
            if package not in sys.modules:
                _import_package(package, top)
            return importlib.import_module(f"{package}.{path.parent.name}.{path.stem}")
    except Exception as error:
        raise GraderFault(f"{path} cannot be imported: {type(error).__name__}: {error}") from error


def _import_package(name: str, folder: Path) -> None:
    if (folder / "__init__.py").exists():
        spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    else:
        spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    cloudpickle.register_pickle_by_value(module)  # a worker cannot import the course
    if spec.loader:
        spec.loader.exec_module(module)


def import_solution(path: Path) -> ModuleType:
    """A new copy each time."""
    module = ModuleType(_SOLUTION)
    module.__file__ = str(path)
    with _lock:
        sys.modules[_SOLUTION] = module  # dataclasses look their module up there
        try:
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        except Exception as error:
            raise GraderFault(f"{path} does not load: {error!r}") from error
        finally:
            del sys.modules[_SOLUTION]
    return module
