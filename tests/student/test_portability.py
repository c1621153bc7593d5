"""A check cell objects to what grading will not have, and to nothing else."""

from types import SimpleNamespace

import msgspec
import pytest

from rlgrade.student.portability import objection


def judged(settings, *cells):
    namespace = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, namespace)
    return objection("f", namespace, cells, settings)


USES_YAML = [
    ["import yaml", "def f(): return yaml.dump(1)"],
    ["def f():\n    from yaml.error import Mark\n    return Mark"],
    ["from yaml import dump as d", "def g(): return d(1)", "def f(): return [g() for _ in 'a']"],
    ["from yaml import *", "def f(): return dump(1)"],
    ["import yaml\nZ = yaml.safe_load('1.5')", "Z = Z + 1", "def f(): return Z"],
    ["import yaml\nT = {}\nT['a'] = yaml.safe_load('1')", "def f(): return T"],
    ["import yaml", "class Base:\n    def act(self): return yaml.dump(1)", "class f(Base): pass"],
    ["import yaml", "def f(dump=yaml.dump): return dump(1)"],
    ["import importlib", "def f(): return importlib.import_module('yaml')"],
    ["try:\n    import yaml\nexcept ImportError:\n    pass", "def f(): return yaml.dump(1)"],
]
DOES_NOT = [
    ["import math, yaml", "def f(): return math.pi"],
    ["import yaml", "def g(): return yaml.dump(1)", "def f(yaml): return yaml"],
    ["import yaml", "def f(): return yaml.dump(1)", "def f(): return 1"],
    ["from yaml import dump", "dump = str", "def f(): return dump(1)"],
    ["from tqdm import trange\nimport numpy as np\nfrom numpy import *", "def f(): return trange(1), np.e, zeros(1)"],
    ["try:\n    from yaml import dump\nexcept ImportError:\n    dump = str", "def f(): return dump(1)"],
]


@pytest.mark.parametrize("cells", USES_YAML)
def test_a_package_outside_the_list(course, cells):
    assert judged(course.settings, *cells).startswith("f fails: it uses yaml, which grading does not have")
    assert judged(msgspec.structs.replace(course.settings, packages=("pyyaml",)), *cells) is None


@pytest.mark.parametrize("cells", DOES_NOT)
def test_what_the_exercise_does_not_need_costs_nothing(course, cells):
    assert judged(course.settings, *cells) is None


def test_own_modules_are_allowed_and_looked_into(course, tmp_path, monkeypatch):
    (tmp_path / "my_tools.py").write_text("import yaml\ndef plain(): return 1\ndef fancy(): return yaml.dump(1)\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert judged(course.settings, "import my_tools", "def f(): return my_tools.plain()") is None
    assert "it uses yaml" in judged(course.settings, "import my_tools", "def f(): return my_tools.fancy()")


def test_syntax_newer_than_the_courses_python():
    older = SimpleNamespace(python="3.9", packages=())  # real settings start at 3.11, which may be this Python
    newer = "def g(x):\n    match x:\n        case _: pass"
    assert "grading uses Python 3.9, which cannot read" in judged(older, newer, "def f(): return g(1)")
    assert judged(older, newer, "def f(): return 1") is None
