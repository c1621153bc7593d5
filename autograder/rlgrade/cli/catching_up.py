"""What `check`, `debug`, `pack` and `plot` do first, in case a release was just unpacked over the student's folder."""

import subprocess
import sys
from pathlib import Path

from rlgrade.student.folder.blanks import refresh
from rlgrade.student.folder.installing import install, is_out_of_date, runs_from
from rlgrade.student.folder.layout import folder_around
from rlgrade.text import printable


def catch_up(start: Path, argv: list[str]) -> int | None:
    """If that brought a new engine, it runs the command, and its exit status is returned."""
    root = folder_around(start)
    if root is None:
        return None
    if runs_from(root) and is_out_of_date(root):
        install(root)
        return subprocess.call([sys.executable, "-P", "-m", "rlgrade", *argv])
    for line in refresh(root):
        print(printable(line), file=sys.stderr)
    return None
