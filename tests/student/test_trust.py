"""On a machine that cannot confine code, only one's own work runs."""

import pytest

from rlgrade.sandbox import launcher
from rlgrade.sandbox.trust import confinement_for

COMMANDS = [["check", "hw1_returns"], ["pack", "hw1_returns"], ["plot", "hw1_returns"]]
WORK = (
    "def discounted_return(rewards, gamma):\n    return 0.0\n\ndef returns_to_go(rewards, gamma):\n    return rewards\n"
)


@pytest.fixture(autouse=True)
def _as_on_macos(monkeypatch):
    monkeypatch.setattr(launcher, "FORKS", False)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_students_own_file_runs_and_another_needs_the_option(handout, rlgrade, command):
    for folder in (handout, handout.parent):
        (folder / "hw1_returns.py").write_text(WORK)
    assert rlgrade(*command, "hw1_returns.py")[0] == 0
    status, output = rlgrade(*command, "../hw1_returns.py")
    assert (status, "cannot be confined" in output) == (2, True)
    assert rlgrade(*command, "../hw1_returns.py", "--unconfined")[0] == 0


def test_a_link_does_not_make_a_file_ones_own(handout, rlgrade):
    (handout.parent / "theirs.py").write_text(WORK)
    (handout / "hw1_returns.py").symlink_to(handout.parent / "theirs.py")
    assert "cannot be confined" in rlgrade("check", "hw1_returns.py")[1]


def test_an_instructors_own_work_is_in_two_folders(course):
    paths = ["assignments/hw1_returns", "solutions", "downloads/ann.py", "solutions/../ann.py"]
    found = [confinement_for(course, course.root / path) for path in paths]
    assert found == ["if-possible", "if-possible", "full", "full"]


def test_check_solutions_follows_the_rule(course, tmp_path, rlgrade, monkeypatch):
    asked = []
    monkeypatch.setattr("rlgrade.cli.check_solutions.grade_all", lambda *arguments: asked.append(arguments[-1]) or [])
    (tmp_path / "hw1_returns.py").write_text(WORK)
    rlgrade("check-solutions", tmp_path / "hw1_returns.py")
    rlgrade("check-solutions", tmp_path / "hw1_returns.py", "--unconfined")
    rlgrade("check-solutions", course.root / "solutions")
    assert asked == ["full", "if-possible", "if-possible"]
