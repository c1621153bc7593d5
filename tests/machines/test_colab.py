"""A notebook on Colab's Python and packages, as listed by googlecolab/backend-info in August 2026."""

import nbformat
import pytest

import rlgrade

from ..release.test_whole_way import shell
from ..student.answering import answer_in

pytestmark = pytest.mark.machines
COLAB = ["ipython==7.34.0", "numpy==2.1.3", "gymnasium==1.3.0", "psutil==5.9.5"]
RUN_NOTEBOOK = "import sys; from nbclient.cli import main; sys.exit(main())"


def test_a_notebook_checks_and_plots_with_no_package_replaced(course, home, tmp_path):
    conda = ("micromamba", "create", "--yes", "--channel", "conda-forge")
    shell(tmp_path, *conda, "--prefix", tmp_path / "colab", "python=3.13", "pip")
    python = tmp_path / "colab/bin/python"
    shell(home, python, "-m", "pip", "install", *COLAB, "ipykernel<7", "nbclient", "matplotlib")
    before = set(shell(home, python, "-m", "pip", "freeze").lower().splitlines())
    shell(home, python, "-m", "pip", "install", "--requirement", "engine/requirements.txt")
    # To replace a package that the kernel has loaded would force a restart.
    assert set(COLAB) <= before <= set(shell(home, python, "-m", "pip", "freeze").lower().splitlines())

    file = home / "assignments/hw1_returns/hw1_returns.ipynb"
    shell(home, python.with_name("rlgrade"), "check")  # makes the files to answer in
    answer_in(file, course.assignment("hw1_returns").solution.read_text())
    shell(file.parent, python, "-c", RUN_NOTEBOOK, "--inplace", file, PATH=f"{python.parent}:/usr/bin:/bin")
    outputs = [output for cell in nbformat.read(file, 4).cells for output in cell.get("outputs", [])]
    assert sum("passes its public tests" in str(output) for output in outputs) == 7
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2
    assert any("image/gif" in str(output) for output in outputs)
    (result,) = rlgrade.grade(file)
    assert result.score == 100
