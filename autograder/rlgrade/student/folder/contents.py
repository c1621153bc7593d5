"""Tells whether a student has changed a file."""

import hashlib
import json
from functools import cache
from importlib import resources


def fingerprint(path: str, data: bytes) -> str:
    """It stays the same when an editor changes the line ends, or a notebook is run and saved."""
    if path.endswith(".ipynb") and (cells := cells_of(data)):
        data = json.dumps(cells).encode()
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def cells_of(notebook: bytes) -> list[tuple[str, str]]:
    """Each cell's type and text. A damaged notebook has none."""
    try:
        return [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(notebook)["cells"]]
    except (ValueError, KeyError, TypeError):
        return []


@cache
def first_release() -> dict[str, str]:
    """The fingerprints of the first release of the shipped course, whose folders keep no record of their own."""
    fingerprints: dict[str, str] = json.loads(resources.files(__package__).joinpath("first_release.json").read_bytes())
    return fingerprints
