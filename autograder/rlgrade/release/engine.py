"""The running engine, packaged for a machine that has no other way to get it."""

import base64
import hashlib
from importlib import metadata

from rlgrade.course.layout import ENGINE
from rlgrade.release.sources import files_in
from rlgrade.zipping import Files, within, zipped

NAME = ENGINE.name
KEPT_FIELDS = ("Metadata-Version", "Name", "Version", "Summary", "Requires-Python", "Requires-Dist", "Provides-Extra")


def engine_files() -> Files:
    """Without the sample assignment's templates, which hold its solution."""
    files = {path: data for path, data in files_in(ENGINE).items() if not path.startswith("authoring/templates/")}
    return within(NAME, files)


def wheel_name() -> str:
    return f"{NAME}-{metadata.version(NAME)}-py3-none-any.whl"


def engine_wheel() -> bytes:
    """Unlike the project's own wheel, it has no course. An installation keeps no build files, so it is made here."""
    installed = metadata.distribution(NAME)
    fields = [f"{field}: {value}\n" for field in KEPT_FIELDS for value in installed.metadata.get_all(field, [])]
    about = {
        "METADATA": "".join(fields).encode(),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: true\nTag: py3-none-any\n".encode(),
        "entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    folder = f"{NAME}-{installed.version}.dist-info"
    files = engine_files() | within(folder, about)
    record = "".join(f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items())
    return zipped(files | {f"{folder}/RECORD": f"{record}{folder}/RECORD,,\n".encode()})


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
