"""Otter, in an environment of its own, on an assignment of two asserts."""

import sys
from pathlib import Path

from timing import Command, seconds

ASSERTS = "assert double(1) == 2; assert double(2) == 4"
OTTER_TEST = f"""from otter.test_files import test_case
OK_FORMAT = False
name = "double"
@test_case(points=1)
def test(double):
    {ASSERTS}
"""


def install(folder: Path) -> Command:
    """A new environment, as the prefix that runs a command in it."""
    seconds([sys.executable, "-m", "venv", folder])
    seconds([folder / "bin" / "pip", "install", "otter-grader==7.0.0", "ipykernel"])
    return ["env", f"PATH={folder / 'bin'}:/usr/bin:/bin"]


def otter_command(inside: Command, folder: Path) -> Command:
    (folder / "tests").mkdir(parents=True)
    (folder / "tests" / "double.py").write_text(OTTER_TEST)
    (folder / "answer.py").write_text("def double(x):\n    return 2 * x\n")
    seconds([*inside, "otter", "generate"], folder)
    command: Command = [*inside, "otter", "run", "-a", folder / "autograder.zip", "-o", folder, folder / "answer.py"]
    seconds(command)  # the first run compiles its modules
    return command
