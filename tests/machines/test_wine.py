"""A student's whole path on Windows' own Python and packages, under Wine."""

import sys

import pytest

import rlgrade

from ..release.test_whole_way import shell

pytestmark = pytest.mark.machines


def test_a_student_on_windows_sets_up_checks_plots_packs_and_updates(course, released, home, troubled, tmp_path):
    python, wheels = tmp_path / "python", tmp_path / "wheels"
    conda = ("micromamba", "create", "--yes", "--channel", "conda-forge", "--platform", "win-64")
    shell(tmp_path, *conda, "--prefix", python, "python=3.12")
    (python / "DLLs/_wmi.pyd").unlink()  # Wine cannot run it, and Python does without
    for_windows = ("--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:", "--dest", wheels)
    # pip reads markers for this system, so what only Windows needs is named.
    wanted = ("--requirement", "engine/requirements.txt", "colorama", "tzdata")
    shell(home, sys.executable, "-m", "pip", "download", *for_windows, *wanted)
    variables = {"WINEPREFIX": str(tmp_path / "wine"), "WINEDLLOVERRIDES": "ucrtbase=n,b", "WINEDEBUG": "-all"}
    variables |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"Z:{wheels}", "PYTHONIOENCODING": "ascii"}

    def on_windows(*command):
        return shell(home, "wine", *command, **variables)

    assert r".venv\Scripts\rlgrade check" in on_windows(python / "python.exe", "install.py")
    program = ".venv/Scripts/rlgrade.exe"
    assert "Next: write discounted_return" in on_windows(program, "check")

    hw1, hw3 = (home / "assignments" / name / f"{name}.py" for name in ("hw1_returns", "hw3_prediction"))
    hw1.write_text(troubled, encoding="utf-8", newline="\r\n")
    hw3.write_text(course.assignment("hw3_prediction").solution.read_text(), encoding="utf-8-sig")
    report = on_windows(program, "check", "hw1_returns")
    assert "Next: fix returns_to_go" in report
    assert "CPU" in report
    assert "Drew" in on_windows(program, "plot", "hw3_prediction")
    assert list(home.glob("plots/**/*.png"))

    on_windows(program, "update", f"Z:{released / 'student.zip'}")
    assert hw1.read_text(encoding="utf-8") == troubled
    on_windows(program, "pack")
    (result,) = rlgrade.grade(home / "submit/hw3_prediction.zip")
    assert result.score == 100
