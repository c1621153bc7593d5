"""The course's list of packages decides, whatever else is installed."""

from dataclasses import replace

import msgspec
import pytest

from rlgrade.course.layout import load_course
from rlgrade.errors import UsageError
from rlgrade.grading.grader import Grader

NAME = "discounted_return"


def using(top, body):
    return f"{top}\nright = {NAME}\ndef {NAME}(r, g):\n    {body}\n    return right(r, g)"


def with_settings(course, **changes):
    return replace(course, settings=msgspec.structs.replace(course.settings, **changes))


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("from tqdm import trange", "list(trange(1))"),
        ("from tqdm.notebook import tqdm", "list(tqdm([1]))"),
        ("import matplotlib.pyplot as plt\nplt.plot([1])\nFIGURE = plt.gcf()", "FIGURE.axes[0]"),
        ("from rlgrade.envs import Cliff", "Cliff"),
        ("import yaml", "pass"),
        ("try:\n    import yaml\nexcept ImportError:\n    yaml = None", "assert yaml is None"),
        ("import importlib.util", "assert importlib.util.find_spec('yaml') is None"),
    ],
)
def test_imports_that_cost_nothing(mark, top, body):
    assert mark(using(top, body), NAME)[NAME].status == "passed"


@pytest.mark.parametrize(
    ("top", "body", "helpers"),
    [
        ("import yaml", "yaml.dump", {}),
        ("", "import yaml", {}),
        ("import importlib", "importlib.import_module('yaml')", {}),
        ("from tools import dump", "dump()", {"tools": "import yaml\ndef dump(): return yaml.dump"}),
    ],
)
def test_an_installed_package_that_is_not_declared_fails_plainly(grader, amended, top, body, helpers):
    result = grader.grade(amended(using(top, body), helpers=helpers), [NAME])
    words = "yaml is not one of this course's packages (numpy, gymnasium, matplotlib, tqdm)"
    assert result.score == 0
    assert words in result.flags[0] and words in result.exercises[0].message


def test_a_package_is_imported_by_its_modules_name(course, amended):
    with Grader(with_settings(course, packages=("numpy", "gymnasium", "PyYAML>=5"))) as grader:
        assert grader.grade(amended(using("import yaml", "yaml.dump")), [NAME]).exercises[0].status == "passed"


def test_a_notebook_has_jupyters_names(grader, amended):
    code = using("from IPython.display import clear_output", "display(r); clear_output(); get_ipython().system('ls')")
    assert grader.grade(amended(code, cells=((1, 1),)), [NAME]).exercises[0].status == "passed"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"packages": ("not-a-real-package",)}, "none is installed"),
        ({"packages": ("numpy<1",)}, "numpy<1"),
        ({"python": "3.99"}, "uses Python 3.99"),
    ],
)
def test_a_machine_that_lacks_what_the_course_declares_is_refused(course, amended, changes, words):
    with Grader(with_settings(course, **changes)) as grader, pytest.raises(UsageError, match=words):
        grader.grade(amended(""))


@pytest.mark.parametrize(
    ("file", "matters"),
    [
        ("autograder/hidden/hw1_returns/table.csv", True),
        ("solutions/weights.npy", True),
        ("assignments/hw1_returns/data/map.txt", True),
        ("solutions/__pycache__/hw1_returns.pyc", False),
    ],
)
def test_the_fingerprint_follows_every_file_but_caches(course_copy, file, matters):
    before = load_course(course_copy).fingerprint
    (course_copy / file).parent.mkdir(exist_ok=True)
    (course_copy / file).write_text("1")
    assert (load_course(course_copy).fingerprint != before) == matters


def test_the_fingerprint_follows_what_is_installed(course, tmp_path, monkeypatch):
    before = with_settings(course, packages=("synthetic",)).fingerprint
    (tmp_path / "synthetic-1.0.dist-info").mkdir()
    (tmp_path / "synthetic-1.0.dist-info/METADATA").write_text("Name: synthetic\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert with_settings(course, packages=("synthetic",)).fingerprint != before
