"""A bundle under gVisor, which has no Landlock and its own /proc."""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml

import rlgrade

from ..release.hosting import expected, graded, lay_out
from ..release.test_whole_way import shell

pytestmark = pytest.mark.machines


def test_an_endless_loop_is_stopped_and_the_rest_is_graded(released, troubled, request):
    folder = Path(tempfile.mkdtemp(dir="/var/tmp"))  # `nobody` must reach it, and runsc has its own /tmp
    request.addfinalizer(lambda: shutil.rmtree(folder))
    folder.chmod(0o755)
    bundle = released / "autograder/hw1_returns.zip"
    with zipfile.ZipFile(bundle) as archive:
        pins = yaml.safe_load(archive.read("environment.yml"))["dependencies"][-1]["pip"]
    shell(folder, "/usr/bin/python3", "-m", "venv", "venv")
    shell(folder, "venv/bin/pip", "install", "--quiet", *pins)
    root = lay_out(folder / "autograder", bundle, {"hw1_returns.py": troubled})

    # What is written inside is lost afterwards, so the results are printed.
    script = f"cd {root} && {folder}/venv/bin/python source/run_otter.py >&2 && cat results/results.json"
    printed = shell(root, "timeout", "300", "runsc", "--network=none", "--ignore-cgroups", "do", "sh", "-c", script)
    marks = graded(json.loads(printed))
    (result,) = rlgrade.grade(root / "submission", "hw1_returns")
    assert marks == expected(result)
    assert marks[-1][2] == "never-ends"
