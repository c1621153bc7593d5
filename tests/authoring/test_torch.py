"""A course that declares torch can grade with it and release it."""

from importlib import metadata

import pytest
import yaml

from rlgrade.cli.main import main
from rlgrade.course.layout import load_course
from rlgrade.release.build import release
from rlgrade.zipping import unzipped

SOLUTION = '''
import torch


def td_gradient(w: np.ndarray, x: np.ndarray, target: float) -> np.ndarray:
    """The gradient of half the squared error of `w @ x`, with respect to `w`."""
    # BEGIN SOLUTION
    weights = torch.tensor(w, requires_grad=True)
    (0.5 * (target - weights @ torch.tensor(x)) ** 2).backward()
    return weights.grad.numpy()
    # END SOLUTION
'''
TEST = '''
@grades("td_gradient")
@pytest.mark.parametrize("target", [3.0, -1.0])
def test_gradient(student, solution, target):
    """The gradient"""
    same_result(student.td_gradient, solution.td_gradient, np.array([1.0, 2.0]), np.array([0.5, -4.0]), target)
'''
ANSWER = """
import torch
def td_gradient(w, x, target):
    w = torch.tensor(w, requires_grad=True)
    return torch.autograd.grad(SIGN * (w @ torch.tensor(x) - target) ** 2 / 2, w)[0]
"""


@pytest.mark.long
def test_a_torch_exercise_is_graded_and_released(own, tmp_path):
    own.write(SOLUTION, TEST, "td_gradient", settings='packages = ["numpy", "torch"]')
    (right,), (wrong,) = (own.grade(ANSWER.replace("SIGN", sign)) for sign in ("1", "-1"))
    assert (right.score, wrong.score, wrong.mistakes) == (10, 5, ["wrong-sign"]), right.message + wrong.message

    folder = own.root / "assignments/lab"
    (folder / "README.md").write_text("# Lab\n\n### `td_gradient` (10 points)\n")
    imports = "import numpy as np\nimport pytest\nfrom rlgrade.testing import grades, same_result\n"
    (folder / "test_lab.py").write_text(imports + TEST.replace("[1.0, 2.0]", "[2.0, 0.0]"))
    assert main(["stubs", "--course", str(own.root)]) == 0
    made = release(load_course(own.root), tmp_path / "out")
    assert "torch" in (tmp_path / "out/student/engine/requirements.txt").read_text().splitlines()
    environment = yaml.safe_load(unzipped(made.bundles[0].read_bytes())["environment.yml"])
    # A local version, such as +cpu, is on no index that the bundle installs from.
    assert f"torch=={metadata.version('torch').partition('+')[0]}" in environment["dependencies"][-1]["pip"]
