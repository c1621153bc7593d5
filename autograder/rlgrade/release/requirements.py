"""Holds a release to the Python and the packages that the course declares."""

import ast
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from rlgrade.course.layout import Course
from rlgrade.course.packages import may_import, requirements
from rlgrade.course.settings import Settings
from rlgrade.errors import UsageError
from rlgrade.release.engine import NAME
from rlgrade.submission.reading.versions import too_new


def require_declared_imports(course: Course) -> None:
    """A solution that needs more than the settings declare sets a task that students are not allowed to solve."""
    problems: list[str] = []
    for assignment in course.assignments.values():
        problems += _problems_in(assignment.solution, course.settings)
    if problems:
        opening = "Nothing was written, because the solutions need more than the settings give students:"
        raise UsageError("\n  ".join([opening, *problems]))


def _problems_in(solution: Path, settings: Settings) -> Iterator[str]:
    try:
        source = solution.read_text(encoding="utf-8-sig")
        tree = ast.parse(source)
    except (OSError, SyntaxError, ValueError):  # loading the solution reports these
        return
    if error := too_new(source, settings.python):
        yield f"{solution.name}, line {error.lineno}, is too new for Python {settings.python}: {error.msg}."
    for line, module in _imports(tree):
        if not may_import(settings, module):
            yield f"{solution.name}, line {line}, imports {module}. Add its package to `packages`."


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name.partition(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.lineno, node.module.partition(".")[0]


def pinned_requirements(settings: Settings) -> list[str]:
    """The engine's libraries and the course's packages at the versions installed here, so that grades are the same."""
    container = {
        "python_version": settings.python,
        "python_full_version": f"{settings.python}.0",
        "os_name": "posix",
        "sys_platform": "linux",
        "platform_system": "Linux",
        "extra": "",
    }
    wanted = [*map(Requirement, metadata.requires(NAME) or []), *requirements(settings)]
    needed = [each for each in wanted if each.marker is None or each.marker.evaluate(container)]
    return list(dict.fromkeys(_pinned(each, settings.python) for each in needed))


def _pinned(requirement: Requirement, python: str) -> str:
    extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    if requirement.url:
        return f"{requirement.name}{extras} @ {requirement.url}"
    try:
        installed = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:  # such as a library for Linux only, when this is not Linux
        return f"{requirement.name}{extras}{requirement.specifier}"
    found = f"{requirement.name} {installed.version}, which is installed here,"
    if not requirement.specifier.contains(installed.version, prereleases=True):
        raise UsageError(f"Nothing was written: {found} is not {requirement}. Install a version that is.")
    # Not "3.11" itself, which counts as 3.11.0: the container gets the latest 3.11.
    if f"{python}.99" not in SpecifierSet(",".join(installed.metadata.get_all("Requires-Python", []))):
        raise UsageError(
            f"Nothing was written: {found} does not run on the course's Python {python}. "
            f"Make the release with Python {python}, or change `python` in the settings."
        )
    version = Version(installed.version).public  # an index has no local builds, such as 2.5+cpu
    return f"{requirement.name}{extras}=={version}"
