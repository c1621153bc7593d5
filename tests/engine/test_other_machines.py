"""What differs on other systems, as far as it can be staged on Linux. tests/machines has the real ones."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from rlgrade.errors import GraderFault, UsageError
from rlgrade.grading.grader import Grader
from rlgrade.sandbox import launcher, seatbelt, watchdog

ENDLESS = "def discounted_return(rewards, gamma):\n    while True: pass"

# Stands in for sandbox-exec: it holds the command to the paths that it was given, with Linux's means.
HOLDING = """
import ctypes, errno, os, sys
import pyseccomp
from landlock import FSAccess, Ruleset

end = sys.argv.index("--")
profile, paths = sys.argv[2], dict(each[2:].split("=", 1) for each in sys.argv[3:end])
ctypes.set_errno(0)
rules = Ruleset()
rules.allow(paths.pop("SCRATCH"))
rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
rules.allow(paths.pop("ABOVE_ENGINE"), rules=FSAccess.READ_DIR)
paths.pop("PYTHON")
for name, path in paths.items():
    if f'(require-all (subpath (param "{name}"))' in profile:
        rules.allow(path, rules=FSAccess.READ_DIR)
    elif os.path.exists(path):
        rules.allow(path, rules=FSAccess.READ_FILE | FSAccess.EXECUTE)
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in ("bind", "kill", "clone", "clone3"):
    calls.add_rule(pyseccomp.ERRNO(errno.EPERM), name)
rules.apply()
calls.load()
os.execv(sys.argv[end + 1], sys.argv[end + 1 :])
"""
LEAKING = "import os, sys\nend = sys.argv.index('--')\nos.execv(sys.argv[end + 1], sys.argv[end + 1 :])"


@pytest.fixture
def on_macos(monkeypatch, tmp_path):
    def on_macos(script):
        program = tmp_path / "sandbox-exec"
        if script:
            program.write_text(f"#!{sys.executable}\n{script}")
            program.chmod(0o755)
        monkeypatch.setattr(seatbelt, "PROGRAM", program)
        monkeypatch.setattr(launcher, "FORKS", False)
        monkeypatch.setattr(launcher, "IS_MACOS", True)

    return on_macos


def test_macos_grades_behind_a_sandbox_that_holds(on_macos, course, amended):
    on_macos(HOLDING)
    code = f"def discounted_return(rewards, gamma):\n    open({str(course.root / 'course.toml')!r})"
    with Grader(course) as grader:
        prying, right = grader.grade(amended(code), ["discounted_return", "returns_to_go"]).exercises
        assert grader.launcher.method == "seatbelt"
    assert "PermissionError" in prying.message
    assert right.status == "passed"


@pytest.mark.parametrize(
    "script, reason",
    [(LEAKING, "could still open a socket, read the solutions"), ("raise SystemExit(71)", "71"), (None, "is missing")],
)
def test_macos_refuses_unless_the_probe_holds(on_macos, course, amended, script, reason):
    on_macos(script)
    with Grader(course) as grader, pytest.raises(UsageError, match=reason):
        grader.grade(amended(""))


def test_a_path_cannot_change_the_sandboxs_profile():
    odd = '/a")) (allow default) ;'
    _, _, profile, *parameters = seatbelt.seatbelt_command(odd, [odd])
    assert "allow default" not in profile
    assert f"-DREAD0={odd}" in parameters


def test_workers_start_when_pythons_folder_is_named_through_a_link(course, amended, tmp_path, monkeypatch):
    """As with Homebrew."""
    (tmp_path / "opt").symlink_to(sys.base_prefix)
    linked = tmp_path / "opt" / Path(sysconfig.get_path("stdlib")).relative_to(sys.base_prefix)
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(linked))
    with Grader(course) as grader:
        assert grader.grade(amended(""), ["returns_to_go"]).exercises[0].status == "passed"


def fail(*_):
    raise ValueError("unreadable")


def deny(*_):
    raise psutil.AccessDenied


@pytest.mark.parametrize("io_counters", [fail, deny])
def test_an_endless_loop_is_stopped_where_disk_use_is_not_counted(mark, monkeypatch, io_counters):
    monkeypatch.setattr(psutil.Process, "io_counters", io_counters)
    assert mark(ENDLESS, "discounted_return")["discounted_return"].mistake == "never-ends"


def test_a_watchdog_that_fails_stops_the_grading(mark, monkeypatch):
    monkeypatch.setattr(psutil.Process, "cpu_times", fail)
    with pytest.raises(GraderFault, match="cannot be watched"):
        mark(ENDLESS, "discounted_return")


@pytest.mark.parametrize("idle_in_a_poll, verdict", [(0, None), (watchdog.POLL_SECONDS, "asleep")])
def test_on_windows_waiting_for_a_core_is_not_sleep(monkeypatch, idle_in_a_poll, verdict):
    budget = watchdog.Budget(0, seconds=1, cpu_at_start=0, memory_mb=100, request=1)
    starved = SimpleNamespace(threads=list, memory_info=lambda: SimpleNamespace(rss=0))
    monkeypatch.setattr(watchdog, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(psutil, "cpu_times", lambda: SimpleNamespace(idle=budget.machine_idle + idle_in_a_poll))
    assert [watchdog._overrun(budget, starved) for _ in range(30)][-1] == verdict


def test_a_spawned_worker_has_a_home(course, amended, monkeypatch):
    monkeypatch.setattr(launcher, "FORKS", False)
    code = "import os\ndef discounted_return(rewards, gamma):\n    raise OSError(os.environ['USERPROFILE'])"
    with Grader(course, confinement="if-possible") as grader:
        assert "rlgrade-" in grader.grade(amended(code), ["discounted_return"]).exercises[0].message


def test_a_greek_name_does_not_crash_an_output_that_cannot_hold_it(tmp_path):
    work = tmp_path / "hw1_returns.py"
    work.write_text("def discounted_return(rewards, \u03b3):\n    return sum(rewards)\n", encoding="utf-8")
    command = [Path(sys.executable).with_name("rlgrade"), "grade", work]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"\\u03b3=" in done.stdout
