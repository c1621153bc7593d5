"""From a wheel to a grade, in environments that have never seen this repository."""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile

import yaml

from rlgrade.course.layout import load_course

from ..student.answering import answer_in
from .hosting import graded, lay_out


def shell(folder, *command, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL"))}
    done = subprocess.run(command, cwd=folder, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment_with(folder, *requirements):
    shell(folder.parent, sys.executable, "-m", "venv", folder)
    shell(folder, folder / "bin/pip", "install", "--quiet", "--no-compile", *requirements)
    return folder / "bin"


def test_a_release_from_a_wheel_goes_the_whole_way(tmp_path):
    course = load_course()
    shell(course.root, sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path)
    teacher = environment_with(tmp_path / "teacher", f"{next(tmp_path.glob('*.whl'))}[otter]")
    shell(tmp_path, teacher / "rlgrade", "release", "--out", "release")

    with zipfile.ZipFile(tmp_path / "release/student.zip") as archive:
        archive.extractall(tmp_path / "home")
    home = tmp_path / "home/student"
    assert "Next: write discounted_return" in shell(home, "make", "grade", f"PYTHON={sys.executable}")
    assert not list(home.rglob("solutions")) + list(home.rglob("rlgrade_course"))
    hw1 = course.assignment("hw1_returns").solution.read_text().replace("np.zeros(len(rewards))", "0 * rewards")
    hw4 = course.assignment("hw4_control").solution.read_text().replace("Q[s_next].max()\n", "Q[s_next, a]\n")
    (home / "assignments/hw1_returns/hw1_returns.py").write_text(hw1)
    answer_in(home / "assignments/hw4_control/hw4_control.ipynb", hw4)
    assert "Next: fix returns_to_go" in shell(home, ".venv/bin/rlgrade", "check")
    engine = next(home.glob(".venv/lib/*/site-packages/rlgrade/api.py"))
    for way_in in (["check"], ["update", tmp_path / "release/student.zip"]):
        engine.write_text("# an earlier engine")
        (home / ".venv/.installed").write_text("an earlier release")
        shell(home, ".venv/bin/rlgrade", *way_in)
        assert "def grade" in engine.read_text()
    assert "Drew" in shell(home, "make", "plot", "ASSIGNMENT=hw1_returns")
    shell(home, "make", "pack")

    with zipfile.ZipFile(tmp_path / "release/autograder/hw1_returns.zip") as archive:
        pins = yaml.safe_load(archive.read("environment.yml"))["dependencies"][-1]["pip"]
    container = environment_with(tmp_path / "container", *pins)

    for name in ("hw1_returns", "hw4_control"):
        work, bundle, here = home / f"submit/{name}.zip", tmp_path / f"release/autograder/{name}.zip", tmp_path / name
        (here / "class/s01").mkdir(parents=True)
        shutil.copy(work, here / "class/s01")
        command = (teacher / "rlgrade", "class", "class", "--out", "grades", "--assignment", name, "--json")
        (result,) = json.loads(shell(here, *command, RLGRADE_CACHE=str(here / "class-cache")))["submissions"]
        marks = [(each["name"], each["score"], each["mistake"], each["message"]) for each in result["exercises"]]
        assert 60 < result["score"] < 100
        with (here / "grades/grades.csv").open(encoding="utf-8-sig") as gradebook:
            assert [float(row["score"]) for row in csv.DictReader(gradebook)] == [result["score"]]

        shell(here, teacher / "otter", "run", "-a", bundle, work, RLGRADE_CACHE=str(here / "otter-cache"))
        assert graded(json.loads((here / "results.json").read_text())) == marks

        root = lay_out(here / "autograder", bundle, {work.name: work.read_bytes()})
        script = (root / "source/run_autograder").read_text().replace("/autograder/", f"{root}/")
        # With no mamba here, the script's `python` is the one on this path.
        shell(root, "bash", "-c", script, PATH=f"{container}:/usr/bin:/bin", RLGRADE_CACHE=str(root / "cache"))
        assert graded(json.loads((root / "results/results.json").read_text())) == marks
