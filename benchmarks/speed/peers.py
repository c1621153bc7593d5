"""Otter and nbgrader on an assignment of two asserts."""

import sys
from pathlib import Path
from typing import Any

import nbformat
from timing import Command, seconds

ASSERTS = "assert double(1) == 2; assert double(2) == 4"
OTTER_TEST = f"""from otter.test_files import test_case
OK_FORMAT = False
name = "double"
@test_case(points=1)
def test(double):
    {ASSERTS}
"""


def install(folder: Path, *packages: str) -> Command:
    """A new environment, as the prefix that runs a command in it."""
    seconds([sys.executable, "-m", "venv", folder])
    seconds([folder / "bin" / "pip", "install", "otter-grader==7.0.0", "ipykernel", *packages])
    return ["env", f"PATH={folder / 'bin'}:/usr/bin:/bin"]


def otter_command(inside: Command, folder: Path) -> Command:
    (folder / "tests").mkdir(parents=True)
    (folder / "tests" / "double.py").write_text(OTTER_TEST)
    (folder / "answer.py").write_text("def double(x):\n    return 2 * x\n")
    seconds([*inside, "otter", "generate"], folder)
    command: Command = [*inside, "otter", "run", "-a", folder / "autograder.zip", "-o", folder, folder / "answer.py"]
    seconds(command)  # the first run compiles its modules
    return command


def nbgrader_seconds(inside: Command, folder: Path, students: int = 6) -> tuple[float, float]:
    """For one student, and for each further one."""

    def cell(source: str, **marks: Any) -> Any:
        marks = {"grade": False, "solution": False, "locked": False, "schema_version": 3, **marks}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})

    cells = [
        cell("def double(x):\n    return 2 * x", solution=True, grade_id="answer"),
        cell(ASSERTS, grade=True, grade_id="test", points=1),
    ]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": ""}})
    for place in ("source", *(f"submitted/s{number}" for number in range(students))):
        (folder / place / "hw").mkdir(parents=True)
        nbformat.write(notebook, folder / place / "hw" / "hw.ipynb")
    seconds([*inside, "nbgrader", "generate_assignment", "hw"], folder)
    one = seconds([*inside, "nbgrader", "autograde", "hw", "--student", "s0"], folder)
    return one, (seconds([*inside, "nbgrader", "autograde", "hw", "--force"], folder) - one) / (students - 1)
