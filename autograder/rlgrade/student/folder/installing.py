"""Keeps the folder's .venv in step with its release."""

import subprocess
import sys
from pathlib import Path

from rlgrade.errors import UsageError
from rlgrade.student.folder.layout import INSTALLED, REQUIREMENTS


def is_out_of_date(root: Path) -> bool:
    """Whether .venv was set up for another engine, or other packages, than the folder now holds."""
    installed, wanted = root / INSTALLED, root / REQUIREMENTS
    return installed.is_file() and wanted.is_file() and installed.read_bytes() != wanted.read_bytes()


def runs_from(root: Path) -> bool:
    return Path(sys.prefix).resolve() == (root / ".venv").resolve()


def install(root: Path) -> None:
    # To standard error, as standard output may be meant for JSON.
    done = subprocess.run([sys.executable, root / "install.py", "--again"], stdout=sys.__stderr__, check=False)
    if done.returncode:
        raise UsageError(
            "Your files are up to date, but .venv is not. Once you have dealt with the error above, "
            f"run `python3 install.py` in {root}."
        )
