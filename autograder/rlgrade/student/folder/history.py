"""Remembers the releases that a folder has had. A release carries no date, so only this tells an old one."""

import hashlib
from pathlib import Path

from rlgrade.saving import save
from rlgrade.student.folder.layout import HISTORY


def has_had(root: Path, blanks: bytes) -> bool:
    """A release is known by its blanks.zip, which differs between any two."""
    return _digest(blanks) in _history(root)


def remember(root: Path, blanks: bytes) -> None:
    if not has_had(root, blanks):
        save(root / HISTORY, b"\n".join([*_history(root), _digest(blanks), b""]))


def _history(root: Path) -> list[bytes]:
    return (root / HISTORY).read_bytes().split() if (root / HISTORY).is_file() else []


def _digest(blanks: bytes) -> bytes:
    return hashlib.sha256(blanks).hexdigest().encode()
