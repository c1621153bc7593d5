"""Makes zips that are the same, byte for byte, whenever their contents are."""

import io
import zipfile
from collections.abc import Mapping

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""


def zipped(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip was made
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(data: bytes) -> Files:
    """For zips of our own making. A student's go through `rlgrade.submission.finding`, which has limits."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def within(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{path}": data for path, data in files.items()}
