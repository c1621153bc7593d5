"""The product on the oldest version of each library that pyproject.toml allows."""

import json
import sys
import tomllib

import pytest

from ..release.test_whole_way import environment_with, shell

pytestmark = pytest.mark.machines


def test_the_lower_bounds_grade_plot_and_release(course, troubled, tmp_path):
    declared = tomllib.loads((course.root / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = [requirement.replace(">=", "==") for requirement in declared]
    shell(course.root, sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path)
    wheel = next(tmp_path.glob("*.whl"))
    program = environment_with(tmp_path / "oldest", f"{wheel}[otter]", *oldest) / "rlgrade"

    def run(*arguments):
        return shell(tmp_path, program, *arguments, RLGRADE_CACHE=str(tmp_path / "cache"))

    results = json.loads(run("grade", course.root / "solutions", "--json"))["submissions"]
    assert [result["score"] for result in results] == [100] * len(course.assignments)

    (tmp_path / "class/s01").mkdir(parents=True)
    (tmp_path / "class/s01/hw1_returns.py").write_text(troubled, encoding="utf-8")
    (result,) = json.loads(run("class", "class", "--out", "graded", "--json"))["submissions"]
    wrong = [exercise["name"] for exercise in result["exercises"] if exercise["mistake"]]
    assert wrong == ["returns_to_go", "trajectory_probability"]

    assert "Drew" in run("plot", "hw1_returns", course.root / "solutions")
    run("release", "--out", "release")
    assert "Next: write discounted_return" in shell(tmp_path / "release/student", program, "check")
