import json
import pickle
import subprocess
import sys
from importlib import metadata

import nbformat
import pytest
import yaml
from otter.api import grade_submission

import rlgrade
from rlgrade.zipping import unzipped, zipped

from .hosting import expected, graded


class Touch:
    """Unpickling it creates a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_otter_run_gives_the_engines_results_and_runs_no_file_of_the_students(course, bundle, buggy, tmp_path):
    trace = tmp_path / "was run"
    code = f"open({str(trace)!r}, 'w')\n".encode()
    files = {f"{package}/__init__.py": code for package in ("otter", "rlgrade", "nbconvert", "numpy", "ipykernel")}
    files |= {"rlgrade_bundle/engine/rlgrade/__init__.py": code, "rlgrade_bundle/course/course.toml": b""}
    files |= {".OTTER_LOG": pickle.dumps(Touch(trace)), "random.py": buggy.encode()}
    (tmp_path / "work.zip").write_bytes(zipped(files))
    subprocess.run([sys.executable, "-m", "otter", "run", "-a", bundle, "work.zip"], cwd=tmp_path, check=True)
    (result,) = rlgrade.grade(tmp_path / "work.zip", "hw1_returns", course=course)
    assert 80 < result.score < 100
    assert any(exercise.mistake for exercise in result.exercises)
    assert graded(json.loads((tmp_path / "results.json").read_text())) == expected(result)
    assert not trace.exists()


def test_the_api_grades_a_notebook_into_otters_own_classes(course, bundle, buggy, tmp_path):
    file = tmp_path / "Untitled.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(buggy)]), file)
    results = grade_submission(str(file), str(bundle), quiet=True)
    (result,) = rlgrade.grade(file, course=course)
    assert (results.total, results.possible) == (result.score, 100)
    assert [results.get_score(each.name) for each in result.exercises] == [each.score for each in result.exercises]
    assert result.exercises[1].diagnosis in results.summary()
    assert result.exercises[1].diagnosis not in results.summary(public_only=True)
    assert b"rlgrade." not in pickle.dumps(results)


def test_the_bundle_installs_the_versions_that_made_it(course, bundle):
    dependencies = yaml.safe_load(unzipped(bundle.read_bytes())["environment.yml"])["dependencies"]
    assert f"python={course.settings.python}" in dependencies
    pins = dependencies[-1]["pip"]
    assert {f"{name}=={metadata.version(name)}" for name in ("numpy", "gymnasium", "hypothesis")} <= set(pins)
    assert not [pin for pin in pins if pin.startswith("rlgrade")]


FROM_A_REPL = """
import os, sys
from otter.api import grade_submission

class Watcher:
    def find_spec(self, name, path, target=None):
        here = os.getcwd()
        is_searched = "" in sys.path and sys.path_importer_cache.get(here, True) is not None
        if path is None and is_searched and os.path.exists("rlgrade"):
            print("looked among the student's files for", name)

sys.meta_path.insert(0, Watcher())
print(grade_submission("work.zip", sys.argv[1]).total, "" in sys.path)
"""


@pytest.mark.parametrize("name", ["nbconvert.py", "Untitled.ipynb"])
def test_from_a_repl_no_module_is_taken_from_the_students_folder(course, bundle, tmp_path, name):
    trace = tmp_path / "was run"
    code = f"open({str(trace)!r}, 'w')\n".encode()
    packages = ("rlgrade", "rlgrade_otter", "otter", "otter/plugins", "otter/plugins/rlgrade", "nbclient", "zmq")
    files = {f"{package}/__init__.py": code for package in packages}
    answer = course.assignment("hw1_returns").solution.read_text()
    if name.endswith(".ipynb"):  # one that fails validation, for which Otter does more before it loads the plugin
        cell = {"cell_type": "code", "source": answer, "metadata": {}, "unknown": 1}
        answer = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    (tmp_path / "work.zip").write_bytes(zipped(files | {name: answer.encode()}))
    done = subprocess.run([sys.executable, "-c", FROM_A_REPL, bundle], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.endswith("100.0 True\n"), done.stderr
    assert "looked among" not in done.stdout
    assert not trace.exists()
