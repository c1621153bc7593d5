"""The files of a student's folder that updates depend on."""

from pathlib import Path

TOP = "student"
"""The one folder in a release's zip."""
BLANKS = "blanks.zip"
"""The files that students work in, as released. The zip has them only here, so unpacking it replaces no answer."""
REQUIREMENTS = "engine/requirements.txt"
MANIFEST = ".rlgrade/released.json"
"""The fingerprint of every other file in the release's zip."""

# These are never in the zip.
USED_BLANKS = ".rlgrade/used-blanks.zip"
"""The blanks as they were when the working files were last brought up to date."""
HISTORY = ".rlgrade/history.txt"
"""A line for each release that the folder has had."""
INSTALLED = ".venv/.installed"
"""The requirements as they were at the last set-up."""
KEPT = ".rlgrade/kept"
CHANGES = ".rlgrade/changes.txt"


def folder_around(start: Path) -> Path | None:
    """The student's folder that `start` lies in, if any."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / "course.toml").is_file():
            return folder if (folder / "install.py").is_file() and (folder / "engine").is_dir() else None
    return None


def stays_inside(path: str) -> bool:
    """Whether a path from a zip names a file in the folder."""
    return not Path(path).anchor and ".." not in Path(path).parts
