"""Lets plain `pytest` run hidden and public tests. It is registered as a plugin, so its imports are lazy."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rlgrade")
    group.addoption("--submission", type=Path, help="the work to test, in place of the reference or the working copy")
    group.addoption("--course-seed", type=int, help="in place of the course's seed")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "check: set by rlgrade's @grades decorator")


@pytest.fixture(scope="module")
def _rlgrade_course(request: pytest.FixtureRequest) -> Any:
    from rlgrade.course.layout import nearest_course

    return nearest_course(request.path.parent)


@pytest.fixture(scope="module")
def _rlgrade_loader(request: pytest.FixtureRequest, _rlgrade_course: Any) -> Iterator[Any]:
    from rlgrade.sandbox.launcher import Launcher
    from rlgrade.submission.finding import find_submissions
    from rlgrade.submission.loading.loader import Loader
    from rlgrade.submission.loading.program import Program

    folder, limits = request.path.parent, _rlgrade_course.settings.limits
    assignment, chosen = _rlgrade_course.assignment(folder.name), request.config.getoption("submission")
    default = assignment.solution if folder.resolve() == assignment.hidden else folder
    (submission,) = find_submissions(chosen or default, [assignment], required=True)
    if submission.problem:
        pytest.fail(submission.problem, pytrace=False)
    with (
        closing(Launcher(_rlgrade_course.secrets, limits.memory_mb, "full" if chosen else "if-possible")) as launcher,
        closing(Loader(Program(submission, assignment.points), launcher, limits.cpu_seconds)) as loader,
    ):
        yield loader


@pytest.fixture
def student(request: pytest.FixtureRequest, exercise: str, _rlgrade_loader: Any, _rlgrade_course: Any) -> Iterator[Any]:
    """The student's functions, in a worker process."""
    from rlgrade.testing.marks import SLOW_FACTOR
    from rlgrade.testing.student import Student

    slow = request.node.get_closest_marker("check").kwargs["slow"]
    with closing(_rlgrade_loader.load()) as worker:
        worker.allow(_rlgrade_course.settings.limits.cpu_seconds * (SLOW_FACTOR if slow else 1))

        def answer(call: Any) -> Any:
            if exercise in _rlgrade_loader.program.unwritten:
                pytest.fail(f"{exercise} is not started.", pytrace=False)
            return worker.request("call", call.name, call.args, call.driver)

        yield Student(answer, _rlgrade_loader.program)


@pytest.fixture(scope="module")
def solution(request: pytest.FixtureRequest, _rlgrade_course: Any) -> Any:
    """The reference functions."""
    from rlgrade.course.solution import Solution

    return Solution.load(_rlgrade_course.assignment(request.path.parent.name).solution)


@pytest.fixture(scope="module")
def seed(request: pytest.FixtureRequest, _rlgrade_course: Any) -> int:
    """The course's seed. Derive every other from it."""
    chosen = request.config.getoption("course_seed")
    return int(_rlgrade_course.settings.seed if chosen is None else chosen)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Any:
    """Adds the failing call, the hint and the student's own output to pytest's report."""
    report = yield
    student = getattr(item, "funcargs", {}).get("student")
    if call.when == "call" and call.excinfo and item.get_closest_marker("check") and student and student.calls:
        from rlgrade.testing.showing import call_as_code

        last, reply = student.calls[-1]
        sections = {
            "Failing call": "\n".join(call_as_code(last.name, last.shown_args, ())) if last.shown_args else "",
            "Hint": getattr(call.excinfo.value, "hint", ""),
            "Printed by your code": str(reply.get("tail", "")),
        }
        report.sections += [(title, text) for title, text in sections.items() if text]
    return report
