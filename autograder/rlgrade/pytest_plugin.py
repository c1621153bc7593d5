"""Lets plain `pytest` run a course's tests. It is loaded into every pytest run, so it does nothing outside a course."""

from pathlib import Path
from types import FunctionType
from typing import Any

import pytest


def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    here = early_config.invocation_params.dir
    places = [here, *(here / name.partition("::")[0] for name in early_config.known_args_namespace.file_or_dir)]
    if any(_is_course(folder) for place in places for folder in (place, *place.parents)):
        group = parser.getgroup("rlgrade")
        add = group.addoption
        add("--submission", dest="rlgrade_submission", type=Path, help="the work to test, in place of the reference")
        add("--course-seed", dest="rlgrade_seed", type=int, help="in place of the course's seed")


def _is_course(folder: Path) -> bool:
    try:
        return (folder / "assignments").is_dir() and b"points" in (folder / "course.toml").read_bytes()
    except OSError:
        return False


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    """A course's tests are run by the grader's own code, so that examples, verdicts and refusals are the same."""
    folder = collector.path.parent
    is_hidden_test = name.startswith("test") and folder.parent.name == "hidden" and _is_course(folder.parents[2])
    if not isinstance(obj, FunctionType) or not (is_hidden_test or "rlgrade" in vars(obj)):
        return None
    from rlgrade.grading.pytest_items import items_for

    return items_for(collector, name, obj)
