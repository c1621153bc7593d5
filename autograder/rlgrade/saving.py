"""Writes files so that a kill leaves the old one or the new one, never half of either."""

import os
from contextlib import suppress
from pathlib import Path

from rlgrade.errors import UsageError


def save(path: Path, data: bytes) -> None:
    unfinished = path.with_name(f".unfinished-{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        hint = " Close it if a spreadsheet has it open." if isinstance(error, PermissionError) and path.exists() else ""
        raise UsageError(f"{path} cannot be written: {error.strerror}.{hint}") from None
