"""The /autograder folder that Gradescope provides, and that Otter rebuilds."""

import shutil
from dataclasses import dataclass
from pathlib import Path

PLUGIN_MODULE = "otter.plugins.rlgrade"
"""Not a real part of Otter: rlgrade_otter.py says why the plugin goes by this name."""
PLUGIN = f"{PLUGIN_MODULE}.Plugin"
PAYLOAD, COURSE, ENGINE = "rlgrade_bundle", "course", "engine"


@dataclass(frozen=True)
class Autograder:
    root: Path

    @property
    def payload(self) -> Path:
        return self.root / "source" / "files" / PAYLOAD

    @property
    def submission(self) -> Path:
        """Otter's working folder: it imports, runs and unpickles what it finds here."""
        return self.root / "submission"

    @property
    def handed_in(self) -> Path:
        """Where the student's files are kept out of Otter's way."""
        return self.root / "handed_in"

    @property
    def results(self) -> Path:
        return self.root / "results" / "results.json"

    @property
    def metadata(self) -> Path:
        return self.root / "submission_metadata.json"


def move_contents(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for entry in list(source.iterdir()):
        shutil.move(entry, target / entry.name)
